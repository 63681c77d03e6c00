//! What a record holds besides its counts and its best points.

use super::log::EvaluationLog;
use crate::{Cost, Estimate, Point};

pub struct Annex<P: ?Sized + Point, C> {
    /// The evaluations from when a log was asked for.
    pub log: Option<EvaluationLog<P, C>>,
    /// Whether a plain objective has given two costs for one point.
    pub saw_noise: bool,
    /// Of the record's best point, if the objective is noisy.
    pub estimate: Option<Estimate>,
    /// From the same samples, of each of its limits on a mean.
    pub limits: Vec<Estimate>,
}

impl<P: ?Sized + Point, C: Cost> Annex<P, C> {
    pub fn new(log: Option<EvaluationLog<P, C>>) -> Self {
        Self { log, saw_noise: false, estimate: None, limits: Vec::new() }
    }

    pub fn fork(&self) -> Self {
        Self::new(self.log.as_ref().map(EvaluationLog::fork))
    }

    pub fn merge(&mut self, fork: Self) {
        if let Some((ours, theirs)) = self.log.as_mut().zip(fork.log) {
            ours.append(theirs);
        }
        self.saw_noise |= fork.saw_noise;
        if fork.estimate.is_some() {
            (self.estimate, self.limits) = (fork.estimate, fork.limits);
        }
    }
}

impl<P: ?Sized + Point, C: Cost> Clone for Annex<P, C> {
    fn clone(&self) -> Self {
        Self { log: self.log.clone(), limits: self.limits.clone(), ..*self }
    }
}
