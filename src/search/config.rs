//! The settings of a search, which all its threads share.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use super::termination::{Abort, Cancel, Clock, Limits, StopReason};
use crate::error::ensure_within;
use crate::optimizer::ensure_room;
use crate::threads::MAX_THREADS;
use crate::{Cost, Direction, Error, Result, Score, SearchSpace};

pub struct Config<C> {
    pub direction: Direction,
    pub seed: u64,
    pub seed_was_given: bool,
    pub limits: Limits<C>,
    pub clock: Clock,
    pub abort: Abort,
    pub observed: bool,
    pub threads: Option<usize>,
    pub all_cores: bool,
    /// Filled in when the search starts, if the user has not.
    pub batch: Option<usize>,
    pub cache: Option<usize>,
    pub keep_best: Option<usize>,
    pub tolerate_failures: bool,
    pub check_tracker: bool,
    #[cfg_attr(not(feature = "progress"), expect(dead_code, reason = "there is no bar"))]
    pub progress_bar: bool,
}

impl<C: Cost> Config<C> {
    pub fn new() -> Self {
        Self {
            direction: Direction::Minimize,
            seed: RandomState::new().hash_one(()),
            seed_was_given: false,
            limits: Limits::NONE,
            clock: Clock::new(),
            abort: Abort::default(),
            observed: false,
            threads: None,
            all_cores: false,
            batch: None,
            cache: None,
            keep_best: None,
            tolerate_failures: false,
            check_tracker: false,
            progress_bar: false,
        }
    }

    pub fn validate(&self, space: &impl SearchSpace) -> Result<()> {
        for (name, points) in
            [("batch", self.batch), ("cache", self.cache), ("keep_best", self.keep_best)]
        {
            ensure_room(name, points.unwrap_or(1), 1, space)?;
        }
        ensure_within("threads", self.threads.unwrap_or(1), 1..=MAX_THREADS)?;
        self.limits.validate()
    }

    pub fn batch(&self) -> usize {
        self.batch.unwrap_or(1)
    }

    /// Whether the search goes on after this error from an evaluation.
    pub fn tolerates(&self, error: &Error) -> bool {
        self.tolerate_failures && matches!(error, Error::Objective(_))
    }

    /// The stop that a best `score` meets, if any.
    #[inline]
    pub fn stop_at(&self, score: &Score<C>) -> Option<StopReason> {
        self.limits.met_by(score.cost()?, self.direction)
    }

    /// The stop that the best of `record` meets, or any point of its front.
    #[cfg(feature = "checkpoint")]
    pub fn stop_for<P: ?Sized + crate::Point>(
        &self,
        record: &super::record::Record<P, C>,
    ) -> Option<StopReason> {
        let kept = record.kept.solutions().into_iter().map(crate::Solution::score);
        [&record.best_score].into_iter().chain(kept).find_map(|score| self.stop_at(score))
    }

    /// Whether `cost` meets the target, or is ideal.
    #[inline]
    pub fn is_met_by(&self, cost: &C) -> bool {
        !cost.is_nan() && self.limits.met_by(cost, self.direction).is_some()
    }

    pub fn is_ended_by(&self, answer: &Result<C>) -> bool {
        answer.as_ref().map_or_else(|error| !self.tolerates(error), |cost| self.is_met_by(cost))
    }

    /// The stop that comes from outside the evaluations, if one is due under this `time_limit`.
    #[inline]
    pub fn interruption(&self, time_limit: Option<Duration>) -> Option<StopReason> {
        if self.abort.is_raised() || self.limits.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            return Some(StopReason::Cancelled);
        }
        time_limit
            .is_some_and(|limit| self.clock.elapsed() >= limit)
            .then_some(StopReason::TimeLimit)
    }
}
