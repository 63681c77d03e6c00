//! The settings of a search, which all its threads share.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

use super::record::{EvaluationLog, Record};
use super::termination::{Abort, Cancel, Clock, Limits, StopReason};
use crate::error::ensure_within;
use crate::objective::SearchId;
use crate::objective::is_hopeless;
use crate::objective::watch::Watch;
use crate::optimizer::{ensure_room, room_for};
use crate::threads::MAX_THREADS;
use crate::{Cost, Direction, Error, Estimate, Failure, Point, Result, Score, SearchSpace};

/// A noisy cost must meet a target by this many standard errors.
const TARGET_ERRORS: f64 = 2.0;

/// A smaller budget is too dear to spend an evaluation on checking the answer.
pub const LEAST_CHECKED_BUDGET: u64 = 50;

pub struct Config<C> {
    /// Tells this search from the others of this process.
    pub id: SearchId,
    pub direction: Direction,
    pub seed: u64,
    pub seed_was_given: bool,
    pub limits: Limits<C>,
    pub clock: Clock,
    pub abort: Abort,
    /// What tells an external program that the search is over, if anything could end it early.
    pub watch: Option<Watch>,
    pub observed: bool,
    pub threads: Option<usize>,
    pub all_cores: bool,
    /// Filled in when the search starts, if the user has not.
    pub batch: Option<usize>,
    pub cache: Option<usize>,
    pub keep_best: Option<usize>,
    pub is_noisy: bool,
    /// Whether the objective may rewrite its points.
    pub is_improving: bool,
    /// Whether the objective takes many points in one call.
    pub is_batched: bool,
    /// Whether the costs are asked for and told.
    pub is_external: bool,
    pub logs: bool,
    pub tolerate_failures: bool,
    pub check_tracker: bool,
    #[cfg_attr(not(feature = "progress"), expect(dead_code, reason = "there is no bar"))]
    pub progress_bar: bool,
}

fn random_seed() -> u64 {
    RandomState::new().hash_one(())
}

impl<C: Cost> Config<C> {
    pub fn new() -> Self {
        Self {
            id: SearchId::new(),
            direction: Direction::Minimize,
            seed: random_seed(),
            seed_was_given: false,
            limits: Limits::NONE,
            clock: Clock::new(),
            abort: Abort::default(),
            watch: None,
            observed: false,
            threads: None,
            all_cores: false,
            batch: None,
            cache: None,
            keep_best: None,
            is_noisy: false,
            is_improving: false,
            is_batched: false,
            is_external: false,
            logs: false,
            tolerate_failures: false,
            check_tracker: false,
            progress_bar: false,
        }
    }

    pub fn validate(&self, space: &impl SearchSpace) -> Result<()> {
        ensure_room("batch", self.batch(), 1, space)?;
        self.validate_store("cache", self.cache, space)?;
        if let Some(points) = self.cache.filter(|_| self.is_improving) {
            let expected = "left out for an `Improving` objective, as it holds no rewritten points";
            return Err(Error::setting("cache", points, expected));
        }
        if C::HAS_LIMITS_ON_MEANS && !self.is_noisy {
            let expected =
                "wrapped in `Noisy`, or an external search that is `noisy()`, to take means";
            return Err(Error::setting(
                "objective",
                "one that returns `Constrained::on_average`",
                expected,
            ));
        }
        self.validate_store("keep_best", self.keep_best, space)?;
        ensure_within("threads", self.threads.unwrap_or(1), 1..=MAX_THREADS)?;
        self.limits.validate()
    }

    /// Checks the setting of this `name`, which keeps so many `points` with their costs.
    fn validate_store(
        &self,
        name: &'static str,
        points: Option<usize>,
        space: &impl SearchSpace,
    ) -> Result<()> {
        let Some(points) = points else { return Ok(()) };
        ensure_room(name, points, 1, space)?;
        if self.is_noisy {
            let expected = "left out for a `Noisy` objective, whose points have no one cost";
            return Err(Error::setting(name, points, expected));
        }
        Ok(())
    }

    /// Makes the watch, once the clock has been set for good.
    pub fn set_watch(&mut self) {
        let (cancel, limit) = (self.limits.cancel.clone(), self.limits.time_limit);
        if cfg!(feature = "program") && (cancel.is_some() || limit.is_some()) {
            let clock = self.clock.clone();
            self.watch = Some(Arc::new(move || {
                cancel.as_ref().is_some_and(Cancel::is_cancelled)
                    || limit.is_some_and(|limit| clock.elapsed() >= limit)
            }));
        }
    }

    /// The stop for which an evaluation was cut short. It may be the time limit of another process.
    pub fn cause_of_interruption(&self) -> StopReason {
        self.interruption(self.limits.time_limit).unwrap_or(StopReason::TimeLimit)
    }

    pub fn batch(&self) -> usize {
        self.batch.unwrap_or(1)
    }

    /// An empty log, if one is to be kept.
    pub fn new_log<S: SearchSpace>(&self, space: &S) -> Option<EvaluationLog<S::Point, C>> {
        self.logs.then(|| EvaluationLog::new(room_for(space)))
    }

    /// Whether the search ends by evaluating its answer once more. A noisy one has audits instead,
    /// and an improving one might answer for another point.
    pub fn checks_answer(&self) -> bool {
        let budget = self.limits.max_evaluations.unwrap_or(u64::MAX);
        !self.is_noisy && !self.is_improving && budget >= LEAST_CHECKED_BUDGET
    }

    /// The evaluation count at which rounds must end, so as to leave room for that check.
    pub fn last_evaluation_of_rounds(&self) -> u64 {
        let reserve = u64::from(self.checks_answer());
        self.limits.max_evaluations.map_or(u64::MAX, |budget| budget - reserve)
    }

    /// Whether the search goes on after this error from an evaluation.
    pub fn tolerates(&self, error: &Error) -> bool {
        matches!(error, Error::Objective(cause) if self.tolerates_failure(cause))
    }

    pub fn tolerates_failure(&self, cause: &Failure) -> bool {
        self.tolerate_failures && !is_hopeless(cause)
    }

    /// The stop that a best `score` meets, if any.
    pub fn stop_at(&self, score: &Score<C>) -> Option<StopReason> {
        self.limits.met_by(score.cost()?, self.direction)
    }

    /// The fewest samples by which a noisy cost can meet a target. A rare loss may hide from a few,
    /// so it is as many as the last audit will have, within reason.
    pub fn proving_samples(&self) -> u64 {
        self.limits.max_evaluations.map_or(u64::MAX, |budget| budget / 25).clamp(10, 200)
    }

    /// The stop that a noisy cost meets beyond doubt, if any.
    pub fn stop_at_estimate(&self, estimate: &Estimate) -> Option<StopReason> {
        let met = self.stop_at(&estimate.score(TARGET_ERRORS, self.direction));
        met.filter(|_| estimate.samples() >= self.proving_samples())
    }

    /// The stop that the best of `record` meets, or any point of its front.
    pub fn stop_for<P: ?Sized + Point>(&self, record: &Record<P, C>) -> Option<StopReason> {
        if let Some(estimate) = &record.annex.estimate {
            return self.stop_at_estimate(estimate);
        }
        let mut met = self.stop_at(&record.best_score);
        for solution in record.kept.solutions() {
            met = met.or(self.stop_at(solution.score()));
        }
        met
    }

    /// Whether `cost` meets the target, or is ideal.
    pub fn is_met_by(&self, cost: &C) -> bool {
        !self.is_noisy && !cost.is_nan() && self.limits.met_by(cost, self.direction).is_some()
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
