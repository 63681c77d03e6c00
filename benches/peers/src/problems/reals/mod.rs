//! Scalable functions of real variables, all minimised, with a known optimum in a box.

mod frame;
mod shapes;
mod suite;

use std::ops::RangeInclusive;

use super::generate::Draws;
use frame::{Frame, Layout};
use shapes::{Shape, Terrain};
pub use suite::{Group, LANDSCAPES};

/// A function before its dimensions and its seed are chosen.
pub struct Landscape {
    /// The name in tables.
    pub name: &'static str,
    /// What makes it hard.
    pub group: Group,
    shape: Shape,
    /// The ratio of the largest weight of an axis to the smallest.
    condition: f64,
    layout: Layout,
}

impl Landscape {
    /// The instance that `seed` makes in two or more `dimensions`.
    pub fn instance(&self, dimensions: usize, seed: u64) -> Instance {
        // An optimizer gets `seed` too, and must not draw the optimum from the same stream.
        let parts = self.name.bytes().map(u64::from).chain([dimensions as u64, seed]);
        let stream = parts.fold(0_u64, |sum, part| sum.wrapping_mul(1_000_003).wrapping_add(part));
        let mut draws = Draws::new(stream);
        let frame = Frame::new(self.layout, self.group != Group::Separable, dimensions, &mut draws);
        let terrain = Terrain::new(self.condition, &frame, &mut draws);
        Instance { optimum: draws.real(-100.0..=100.0), shape: self.shape, frame, terrain }
    }
}

/// A shape that is shifted, scaled and perhaps rotated into a box.
pub struct Instance {
    /// The lowest value.
    pub optimum: f64,
    shape: Shape,
    frame: Frame,
    terrain: Terrain,
}

impl Instance {
    /// The range of each variable.
    pub fn bounds(&self) -> &[RangeInclusive<f64>] {
        &self.frame.bounds
    }

    /// The value at a point within the bounds.
    pub fn value(&self, point: &[f64]) -> f64 {
        let height = (self.shape)(self.frame.coordinates(point).as_slice(), &self.terrain);
        self.optimum + (height + self.frame.distance_from_active_bounds(point))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_optimum_is_in_the_box_and_no_sample_is_lower() {
        let mut draws = Draws::new(1);
        for landscape in LANDSCAPES {
            for (dimensions, seed) in [(2, 1), (2, 2), (5, 3), (40, 4)] {
                let (name, instance) = (landscape.name, landscape.instance(dimensions, seed));
                let best = &instance.frame.origin;
                assert!(instance.bounds().iter().zip(best).all(|(b, x)| b.contains(x)), "{name}");
                assert_eq!(instance.value(best), instance.optimum, "{name}");
                let mut highest = instance.optimum;
                for reach in [1.0, 0.1, 1e-3, 1e-6].repeat(25) {
                    let towards = |(&x, range): (&f64, &RangeInclusive<f64>)| {
                        x + reach * (draws.real(range.clone()) - x)
                    };
                    let point: Vec<f64> = best.iter().zip(instance.bounds()).map(towards).collect();
                    let value = instance.value(&point);
                    assert!(value >= instance.optimum, "{name} at {point:?}");
                    highest = highest.max(value);
                }
                assert!(highest > instance.optimum + 1.0, "{name} is flat");
            }
        }
    }

    #[test]
    fn a_seed_makes_its_own_instance_every_time() {
        let [a, again, b] = [1, 1, 2].map(|seed| LANDSCAPES[0].instance(3, seed).frame.origin);
        assert_eq!(a, again);
        assert_ne!(a, b);
    }

    #[test]
    fn only_the_separable_group_is_a_sum_over_variables() {
        for landscape in LANDSCAPES {
            let instance = landscape.instance(6, 1);
            let at = |shares: [f64; 2]| {
                let ranges = instance.bounds().iter().zip(shares.repeat(3));
                let point = ranges.map(|(b, share)| b.start() + share * (b.end() - b.start()));
                instance.value(&point.collect::<Vec<_>>())
            };
            let coupling = at([0.2, 0.3]) + at([0.7, 0.9]) - at([0.2, 0.9]) - at([0.7, 0.3]);
            let separable = landscape.group == Group::Separable;
            assert_eq!(coupling.abs() < 1e-6, separable, "{}", landscape.name);
        }
    }
}
