//! What a record holds besides its counts and its best points.

use std::sync::Arc;

use crate::{Cost, Estimate, Point, Solution};

pub struct Annex<P: ?Sized + Point, C> {
    /// The last so many evaluations, from when a log was asked for.
    pub log: Option<EvaluationLog<P, C>>,
    /// Whether a plain objective has given two costs for one point.
    pub saw_noise: bool,
    /// Of the record's best point, if the objective is noisy.
    pub estimate: Option<Estimate>,
}

impl<P: ?Sized + Point, C: Cost> Annex<P, C> {
    pub fn new(logs: bool) -> Self {
        Self { log: logs.then(|| EvaluationLog::new(Vec::new())), saw_noise: false, estimate: None }
    }

    pub fn fork(&self) -> Self {
        Self::new(self.log.is_some())
    }

    pub fn merge(&mut self, fork: Self) {
        if let Some((ours, theirs)) = self.log.as_mut().zip(fork.log) {
            ours.append(theirs);
        }
        self.saw_noise |= fork.saw_noise;
        self.estimate = fork.estimate.or(self.estimate);
    }
}

impl<P: ?Sized + Point, C: Cost> Clone for Annex<P, C> {
    fn clone(&self) -> Self {
        let log = self.log.as_ref().map(|log| EvaluationLog {
            closed: log.closed.clone(),
            open: log.open.clone(),
            length: log.length,
        });
        Self { log, ..*self }
    }
}

/// Evaluations in order. Those of earlier rounds are shared, as ask and tell copies a record often.
pub struct EvaluationLog<P: ?Sized + Point, C> {
    closed: Vec<Arc<Vec<Solution<P, C>>>>,
    open: Vec<Solution<P, C>>,
    length: usize,
}

impl<P: ?Sized + Point, C: Cost> EvaluationLog<P, C> {
    pub fn new(evaluations: Vec<Solution<P, C>>) -> Self {
        Self { length: evaluations.len(), closed: vec![Arc::new(evaluations)], open: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn iter(&self) -> impl Iterator<Item = &Solution<P, C>> {
        self.closed.iter().flat_map(|round| round.iter()).chain(&self.open)
    }

    #[cold]
    pub fn push(&mut self, evaluation: Solution<P, C>) {
        self.open.push(evaluation);
        self.length += 1;
    }

    fn append(&mut self, later: Self) {
        let rounds = [Arc::new(std::mem::take(&mut self.open))].into_iter().chain(later.closed);
        self.closed.extend(rounds.chain([Arc::new(later.open)]).filter(|round| !round.is_empty()));
        self.length += later.length;
    }
}
