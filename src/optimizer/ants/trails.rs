//! The pheromone on a permutation's positions and neighbours.

use crate::Rng;

/// What an ant goes by when it picks the next item.
#[derive(Clone, Copy, Debug)]
pub(super) enum Scent {
    /// Which item has done well at this position, as in an assignment.
    Position,
    /// Which item has done well beside the last one, as in a tour.
    Neighbour,
}

/// Two square tables, each of whose rows sums to about 1.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Trails {
    items: usize,
    at_position: Vec<f32>,
    beside: Vec<f32>,
}

impl Trails {
    pub fn even(items: usize) -> Self {
        let table = vec![1.0 / items as f32; items * items];
        Self { items, at_position: table.clone(), beside: table }
    }

    /// Weakens every trail, down to a floor at which an ant still strays now and then.
    pub fn evaporate(&mut self, share: f64) {
        let floor = 1.0 / (self.items * self.items) as f32;
        for trail in self.at_position.iter_mut().chain(&mut self.beside) {
            *trail = (*trail * (1.0 - share) as f32).max(floor);
        }
    }

    pub fn deposit(&mut self, order: &[usize], amount: f64) {
        for (position, &item) in order.iter().enumerate() {
            self.at_position[position * self.items + item] += amount as f32;
        }
        for pair in order.windows(2) {
            self.beside[pair[0] * self.items + pair[1]] += amount as f32 / 2.0;
            self.beside[pair[1] * self.items + pair[0]] += amount as f32 / 2.0;
        }
    }

    /// One ant's order: each next item is drawn from the unused ones in proportion to its trail.
    pub fn follow(&self, scent: Scent, rng: &mut Rng) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.items).collect();
        for position in 0..self.items {
            let trails = match scent {
                Scent::Neighbour if position > 0 => {
                    &self.beside[order[position - 1] * self.items..]
                }
                _ => &self.at_position[position * self.items..],
            };
            let weights = order[position..].iter().map(|&item| f64::from(trails[item]));
            let mut rest = rng.unit() * weights.clone().sum::<f64>();
            let passed = weights.take_while(|weight| {
                rest -= weight;
                rest >= 0.0
            });
            let chosen = (position + passed.count()).min(self.items - 1);
            order.swap(position, chosen);
        }
        order
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share_of(order: [usize; 3], trails: &Trails, scent: Scent) -> f64 {
        let mut rng = Rng::new(0);
        (0..20_000).filter(|_| trails.follow(scent, &mut rng) == order).count() as f64 / 2e4
    }

    #[test]
    fn ants_choose_in_proportion_to_the_trails() {
        let mut trails = Trails::even(3);
        assert!((share_of([2, 0, 1], &trails, Scent::Position) - 1.0 / 6.0).abs() < 0.01);
        trails.deposit(&[2, 0, 1], 2.0);
        // Against a third for each other item: 7/3 at a position, and 4/3 beside a neighbour.
        for (scent, second) in [(Scent::Position, 7.0 / 8.0), (Scent::Neighbour, 4.0 / 5.0)] {
            assert!((share_of([2, 0, 1], &trails, scent) - 7.0 / 9.0 * second).abs() < 0.01);
        }
    }

    #[test]
    fn no_trail_evaporates_entirely() {
        let mut trails = Trails::even(3);
        trails.evaporate(1.0);
        trails.deposit(&[0, 1, 2], 1.0);
        assert!(share_of([2, 1, 0], &trails, Scent::Position) > 0.01);
    }
}
