//! Gathering a batch of points that have not been tried.

use std::borrow::{Borrow, BorrowMut};

use crate::{Owned, Rng, SearchSpace};

/// The mutants that are drawn in search of a new point near another.
const MUTANTS: usize = 32;

/// Each so many of those mutants have one more mutation than the last.
const MUTANTS_PER_MUTATION: usize = 8;

/// The samples that are drawn in search of a new point, for each that has been tried.
const DRAWS_PER_TRIAL: usize = 30;

pub struct Candidates<'a, S: SearchSpace> {
    pub space: &'a S,
    /// The fingerprints of the points that have been tried, in ascending order.
    tried: &'a [u64],
    /// The points whose evaluations have begun and not ended.
    pub pending: &'a [&'a S::Point],
    /// The batch so far.
    pub taken: Vec<Owned<S>>,
    /// The fingerprints of those two, in ascending order.
    fingerprints: Vec<u64>,
}

impl<'a, S: SearchSpace> Candidates<'a, S> {
    pub fn new(space: &'a S, tried: &'a [u64], pending: &'a [&'a S::Point]) -> Self {
        let mut fingerprints = Vec::new();
        for point in pending {
            fingerprints.push(space.fingerprint(point));
        }
        fingerprints.sort_unstable();
        Self { space, tried, pending, taken: Vec::new(), fingerprints }
    }

    pub fn is_new(&self, point: &S::Point) -> bool {
        self.place_for(self.space.fingerprint(point)).is_some()
    }

    /// Where a `fingerprint` belongs among those of the batch, unless its point is not new.
    fn place_for(&self, fingerprint: u64) -> Option<usize> {
        self.tried.binary_search(&fingerprint).err()?;
        self.fingerprints.binary_search(&fingerprint).err()
    }

    pub fn take_if_new(&mut self, point: Owned<S>) {
        let fingerprint = self.space.fingerprint(point.borrow());
        if let Some(place) = self.place_for(fingerprint) {
            self.fingerprints.insert(place, fingerprint);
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
