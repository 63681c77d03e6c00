//! Gathering a batch of points that have not been tried.

use std::borrow::{Borrow, BorrowMut};
use std::collections::BTreeMap;

use crate::{Owned, Rng, SearchSpace};

/// The mutants that are drawn in search of a new point near another.
const MUTANTS: usize = 32;

/// Each so many of those mutants have one more mutation than the last.
const MUTANTS_PER_MUTATION: usize = 8;

/// The samples that are drawn in search of a new point, for each that has been tried.
const DRAWS_PER_TRIAL: usize = 30;

pub struct Candidates<'a, S: SearchSpace> {
    pub space: &'a S,
    /// The points that have been tried, by fingerprint.
    tried: &'a BTreeMap<u64, usize>,
    /// The batch so far.
    pub taken: Vec<Owned<S>>,
    /// The index in that batch of the point with each fingerprint.
    by_fingerprint: BTreeMap<u64, usize>,
}

impl<'a, S: SearchSpace> Candidates<'a, S> {
    pub fn new(space: &'a S, tried: &'a BTreeMap<u64, usize>) -> Self {
        Self { space, tried, taken: Vec::new(), by_fingerprint: BTreeMap::new() }
    }

    pub fn is_new(&self, point: &S::Point) -> bool {
        self.lacks(self.space.fingerprint(point))
    }

    fn lacks(&self, fingerprint: u64) -> bool {
        !self.tried.contains_key(&fingerprint) && !self.by_fingerprint.contains_key(&fingerprint)
    }

    pub fn take_if_new(&mut self, point: Owned<S>) {
        let fingerprint = self.space.fingerprint(point.borrow());
        if self.lacks(fingerprint) {
            self.by_fingerprint.insert(fingerprint, self.taken.len());
            self.taken.push(point);
        }
    }

    /// A new sample, unless there are none or so many draws find none that there are surely none.
    pub fn sample(&self, rng: &mut Rng) -> Option<Owned<S>> {
        let known = self.tried.len() + self.taken.len();
        if self.space.cardinality().exact().is_some_and(|all| all <= known as u128) {
            return None;
        }
        for _ in 0..DRAWS_PER_TRIAL * (known + 1) {
            let sample = self.space.sample(rng);
            if self.is_new(sample.borrow()) {
                return Some(sample);
            }
        }
        None
    }

    /// Takes new points until it has the `wanted` number, as near to `centre` as it soon finds any.
    pub fn fill(&mut self, centre: &S::Point, wanted: usize, rng: &mut Rng) {
        while self.taken.len() < wanted {
            let Some(point) = self.mutant(centre, rng).or_else(|| self.sample(rng)) else { return };
            self.take_if_new(point);
        }
    }

    /// A new point a few mutations from `centre`, if one is soon found.
    fn mutant(&self, centre: &S::Point, rng: &mut Rng) -> Option<Owned<S>> {
        for tried in 0..MUTANTS {
            let mut mutant = centre.to_owned();
            for _ in 0..1 + tried / MUTANTS_PER_MUTATION {
                self.space.mutate(mutant.borrow_mut(), rng);
            }
            if self.is_new(mutant.borrow()) {
                return Some(mutant);
            }
        }
        None
    }
}
