//! The membranes, their particles, and the rules that move solutions between them.
//!
//! `T` is always a [`Solution`]; naming it so lets the state derive its traits.

use crate::{Cost, Point, Score, Solution};

/// The outer membrane, which holds the others.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Skin<T> {
    membranes: Vec<Membrane<T>>,
    iteration: u64,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Membrane<T> {
    /// The first is the leader, whose best is the membrane's.
    particles: Vec<Particle<T>>,
    age: u64,
    age_at_last_gain: u64,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Particle<T> {
    pub position: T,
    pub best: T,
}

impl<P: ?Sized + Point, C: Cost> Skin<Solution<P, C>> {
    /// Deals `starts` out to `count` membranes.
    pub(super) fn new(count: usize, starts: impl Iterator<Item = Solution<P, C>>) -> Self {
        let mut membranes = vec![Membrane::empty(); count];
        for (index, start) in (0..count).cycle().zip(starts) {
            membranes[index].add(start);
        }
        Self { membranes, iteration: 0 }
    }

    pub(super) fn iteration(&self) -> u64 {
        self.iteration
    }

    /// How many particles are missing, if each membrane is to hold `size`.
    pub(super) fn vacancies(&self, size: usize) -> usize {
        self.membranes.iter().map(|membrane| size.saturating_sub(membrane.particles.len())).sum()
    }

    pub(super) fn fill(&mut self, size: usize, newcomers: Vec<Solution<P, C>>) {
        let mut newcomers = newcomers.into_iter();
        for membrane in &mut self.membranes {
            let vacancies = size.saturating_sub(membrane.particles.len());
            newcomers.by_ref().take(vacancies).for_each(|newcomer| membrane.add(newcomer));
        }
    }

    pub(super) fn particles_with_leaders(
        &self,
    ) -> impl Iterator<Item = [&Particle<Solution<P, C>>; 2]> {
        self.membranes.iter().flat_map(|Membrane { particles, .. }| {
            particles.iter().map(|particle| [particle, &particles[0]])
        })
    }

    /// Puts the particles, in order, at their new positions.
    pub(super) fn advance(&mut self, positions: Vec<Solution<P, C>>) {
        self.iteration += 1;
        let mut positions = positions.into_iter();
        for membrane in &mut self.membranes {
            membrane.advance(&mut positions);
        }
    }

    /// Sends the best point of all to the worst membrane.
    pub(super) fn communicate(&mut self) {
        let bests = self.membranes.iter().filter_map(Membrane::best);
        if let Some(best) = bests.min_by_key(|best| best.score()).cloned() {
            self.take_in(&best);
        }
    }

    /// Replaces the worst particle of the worst membrane, if `migrant` beats that membrane's best.
    pub(super) fn take_in(&mut self, migrant: &Solution<P, C>) {
        let worst = self.membranes.iter_mut().max_by(|a, b| a.score().cmp(&b.score()));
        if let Some(membrane) = worst.filter(|worst| Some(migrant.score()) < worst.score()) {
            membrane.particles.sort_by(|a, b| a.best.score().cmp(b.best.score()));
            membrane.particles.pop();
            membrane.add(migrant.clone());
        }
    }

    /// Empties each membrane that has gained nothing for `patience` iterations, nor for as long as
    /// its last gain took.
    pub(super) fn dissolve_stale(&mut self, patience: u64) {
        for membrane in &mut self.membranes {
            let idle = membrane.age.saturating_sub(membrane.age_at_last_gain);
            if idle >= patience.max(membrane.age_at_last_gain) {
                *membrane = Membrane::empty();
            }
        }
    }
}

impl<P: ?Sized + Point, C: Cost> Membrane<Solution<P, C>> {
    fn empty() -> Self {
        Self { particles: Vec::new(), age: 0, age_at_last_gain: 0 }
    }

    fn best(&self) -> Option<&Solution<P, C>> {
        self.particles.first().map(|leader| &leader.best)
    }

    fn score(&self) -> Option<&Score<C>> {
        self.best().map(Solution::score)
    }

    fn add(&mut self, solution: Solution<P, C>) {
        let leads = Some(solution.score()) < self.score();
        let index = if leads { 0 } else { self.particles.len() };
        self.particles.insert(index, Particle { position: solution.clone(), best: solution });
    }

    /// Bests are replaced on ties too, so that a swarm drifts across plateaus.
    fn advance(&mut self, positions: impl Iterator<Item = Solution<P, C>>) {
        self.age += 1;
        for (index, position) in (0..self.particles.len()).zip(positions) {
            let against_leader = Some(position.score()).cmp(&self.score());
            let particle = &mut self.particles[index];
            if position.score() <= particle.best.score() {
                particle.best = position.clone();
            }
            particle.position = position;
            if against_leader.is_le() {
                self.particles.swap(0, index);
            }
            if against_leader.is_lt() {
                self.age_at_last_gain = self.age;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Direction;

    type Tagged = Solution<u32, u32>;

    /// Solutions with these costs, whose points count from `first`.
    fn solutions(first: u32, costs: &[u32]) -> Vec<Tagged> {
        let solution = |(point, &cost)| Solution::new(point, Score::new(cost, Direction::Minimize));
        (first..).zip(costs).map(solution).collect()
    }

    /// The membranes hold the costs 1, 5 and 7, 9.
    fn skin() -> Skin<Tagged> {
        Skin::new(2, solutions(0, &[5, 7, 1, 9]).into_iter())
    }

    fn best_costs(skin: &Skin<Tagged>) -> Vec<u32> {
        skin.particles_with_leaders().map(|[particle, _]| particle.best.cost().unwrap()).collect()
    }

    #[test]
    fn the_best_replaces_the_worst_particle_of_the_worst_membrane() {
        let mut skin = skin();
        assert_eq!(best_costs(&skin), [1, 5, 7, 9]);
        skin.communicate();
        assert_eq!(best_costs(&skin), [1, 5, 1, 7]);
        skin.communicate();
        assert_eq!(best_costs(&skin), [1, 5, 1, 7]);
    }

    #[test]
    fn bests_survive_a_loss_and_follow_a_tie() {
        let mut skin = skin();
        skin.advance(solutions(10, &[8, 1, 8, 8]));
        assert_eq!(best_costs(&skin), [1, 1, 7, 8]);
        assert_eq!(*skin.membranes[0].best().unwrap().point(), 11);
    }

    #[test]
    fn only_a_membrane_without_a_gain_restarts() {
        let mut skin = skin();
        skin.advance(solutions(10, &[1, 1, 9, 9]));
        skin.advance(solutions(20, &[1, 1, 9, 6]));
        skin.dissolve_stale(2);
        assert_eq!(skin.vacancies(2), 2);
        skin.fill(2, solutions(30, &[4, 3]));
        assert_eq!(best_costs(&skin), [3, 4, 6, 7]);
    }
}
