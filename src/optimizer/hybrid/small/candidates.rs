//! Gathering a batch of points that have not been tried.

use std::borrow::{Borrow, BorrowMut};

use super::super::constants::small::*;
use crate::space::Fingerprints;
use crate::{Owned, Rng, SearchSpace};

pub struct Candidates<'a, S: SearchSpace> {
    pub space: &'a S,
    /// Those of the points that have been tried, and how many there are.
    seen: &'a Fingerprints,
    tried: usize,
    /// The batch so far, and its fingerprints.
    pub taken: Vec<Owned<S>>,
    fingerprints: Fingerprints,
}

impl<'a, S: SearchSpace> Candidates<'a, S> {
    pub fn new(space: &'a S, seen: &'a Fingerprints, tried: usize) -> Self {
        Self { space, seen, tried, taken: Vec::new(), fingerprints: Fingerprints::default() }
    }

    pub fn is_new(&self, point: &S::Point) -> bool {
        self.lacks(self.space.fingerprint(point))
    }

    fn lacks(&self, fingerprint: u64) -> bool {
        self.seen.first(fingerprint).or(self.fingerprints.first(fingerprint)).is_none()
    }

    pub fn take_if_new(&mut self, point: Owned<S>) {
        let fingerprint = self.space.fingerprint(point.borrow());
        if self.lacks(fingerprint) {
            self.fingerprints.insert(fingerprint, self.taken.len());
            self.taken.push(point);
        }
    }

    /// A new sample, unless there are none or so many draws find none that there are surely none.
    pub fn sample(&self, rng: &mut Rng) -> Option<Owned<S>> {
        let known = self.tried + self.taken.len();
        if self.space.cardinality().exact().is_some_and(|all| all <= known as u128) {
            return None;
        }
        let mut samples = (0..DRAWS_PER_TRIAL * (known + 1)).map(|_| self.space.sample(rng));
        samples.find(|sample| self.is_new(sample.borrow()))
    }

    /// Takes new points until it has the `wanted` number, as near to `centre` as it soon finds any.
    pub fn fill(&mut self, centre: &S::Point, wanted: usize, rng: &mut Rng) {
        while self.taken.len() < wanted {
            let mut mutants = (0..MUTANTS).map(|tried| {
                let mut mutant = centre.to_owned();
                (0..=tried / 8).for_each(|_| self.space.mutate(mutant.borrow_mut(), rng));
                mutant
            });
            let near = mutants.find(|mutant| self.is_new(mutant.borrow()));
            let Some(point) = near.or_else(|| self.sample(rng)) else { return };
            self.take_if_new(point);
        }
    }
}
