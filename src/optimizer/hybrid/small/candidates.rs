//! Gathering a batch of points that have not been tried.

use std::borrow::{Borrow, BorrowMut};
use std::collections::{BTreeMap, BTreeSet};

use super::super::constants::small::*;
use crate::{Owned, Rng, SearchSpace};

pub struct Candidates<'a, S: SearchSpace, Found> {
    pub space: &'a S,
    seen: &'a BTreeMap<u64, Found>,
    /// The batch so far, and its fingerprints.
    pub taken: Vec<Owned<S>>,
    fingerprints: BTreeSet<u64>,
}

impl<'a, S: SearchSpace, Found> Candidates<'a, S, Found> {
    pub fn new(space: &'a S, seen: &'a BTreeMap<u64, Found>) -> Self {
        Self { space, seen, taken: Vec::new(), fingerprints: BTreeSet::new() }
    }

    pub fn is_new(&self, point: &S::Point) -> bool {
        let fingerprint = self.space.fingerprint(point);
        !self.seen.contains_key(&fingerprint) && !self.fingerprints.contains(&fingerprint)
    }

    pub fn take_if_new(&mut self, point: Owned<S>) {
        if self.is_new(point.borrow()) {
            self.fingerprints.insert(self.space.fingerprint(point.borrow()));
            self.taken.push(point);
        }
    }

    /// A new sample, unless there are none or so many draws find none that there are surely none.
    pub fn sample(&self, rng: &mut Rng) -> Option<Owned<S>> {
        let known = self.seen.len() + self.taken.len();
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
