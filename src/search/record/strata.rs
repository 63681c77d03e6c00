//! Scenarios that have been sorted by their events, for stratified sampling.

use std::sync::Arc;

use crate::Rng;
use crate::optimizer::race::Scenarios;

/// A pool of scenarios in a few strata, such as the calm days and the days with an accident.
///
/// A stratified sample is the weighted mean of one scenario from each stratum. Its mean is that of
/// the pool, and it holds a rare event every time, at that event's own weight.
#[derive(Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Strata {
    pub pool: Scenarios,
    /// For each stratum, the indices of its scenarios in the pool.
    pub members: Vec<Vec<u32>>,
}

impl Strata {
    /// The calls of the objective that a stratified sample takes.
    pub fn count(&self) -> usize {
        self.members.len()
    }

    /// Each stratum's share of the pool.
    pub fn weights(&self) -> Vec<f64> {
        self.members.iter().map(|members| members.len() as f64 / self.pool.count as f64).collect()
    }

    /// One scenario of each stratum, which are the same for the same `seed`.
    pub fn draw(&self, seed: u64) -> Vec<u64> {
        let mut rng = Rng::new(seed);
        let indices = self.members.iter().map(|members| members[rng.below(members.len())]);
        indices.map(|index| self.pool.nth(index as usize)).collect()
    }
}

/// The calls of the objective that one sample takes, if it is taken by these `strata`.
pub fn calls_per_sample(strata: &Option<Arc<Strata>>) -> u64 {
    strata.as_ref().map_or(1, |strata| strata.count() as u64)
}
