//! What stays fixed during a search.

use super::clock::Clock;
use super::stop::{Cancel, Patience, StopReason, Stops};
use crate::{Cost, Direction, Error};

/// The checked settings of a search, which all its threads share.
pub(super) struct Rules<C> {
    pub direction: Direction,
    pub seed: u64,
    #[cfg(feature = "checkpoint")]
    pub seed_was_given: bool,
    pub batch: usize,
    pub stops: Stops<C>,
    pub patience: Patience,
    pub clock: Clock,
    /// How many distinct solutions to keep, if more than the best is wanted.
    pub kept: Option<usize>,
    pub tolerate_failures: bool,
    pub check_tracker: bool,
    /// Whether answers are asked for and told, instead of coming from the objective.
    pub asks: bool,
}

impl<C: Cost> Rules<C> {
    /// Whether the search goes on after this error from an evaluation.
    pub fn tolerates(&self, error: &Error) -> bool {
        self.tolerate_failures && matches!(error, Error::Objective(_))
    }

    pub fn is_ended_by(&self, answer: &Result<C, Error>) -> bool {
        match answer {
            Ok(cost) => !cost.is_nan() && self.stops.met_by(cost, self.direction).is_some(),
            Err(error) => !self.tolerates(error),
        }
    }

    /// The [outside stop](Self::outside_stop), which ask and tell heeds only between replays.
    #[inline]
    pub fn interruption(&self) -> Option<StopReason> {
        self.outside_stop().filter(|_| !self.asks)
    }

    /// The stop that comes from outside the search, if one is due.
    #[inline]
    pub fn outside_stop(&self) -> Option<StopReason> {
        if self.stops.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            return Some(StopReason::Cancelled);
        }
        let late = self.stops.time_limit.is_some_and(|limit| self.clock.elapsed() >= limit);
        late.then_some(StopReason::TimeLimit)
    }

    /// How much of the nearest limit is used up, from 0 to 1, if there is a limit.
    #[cfg(feature = "progress")]
    pub fn share_done(&self, evaluations: u64, iterations: u64) -> Option<f64> {
        let shares = [
            self.stops.max_evaluations.map(|limit| evaluations as f64 / limit as f64),
            self.stops.max_iterations.map(|limit| iterations as f64 / limit as f64),
            self.stops.time_limit.map(|limit| self.clock.elapsed().div_duration_f64(limit)),
        ];
        shares.into_iter().flatten().reduce(f64::max).map(|share| share.min(1.0))
    }

    /// The evaluations that the limits leave after this many, and after this many iterations.
    pub fn evaluations_left(&self, evaluations: u64, iterations: u64) -> Option<u64> {
        let at_this_rate = |used: f64, limit: f64| {
            (used > 0.0 && evaluations > 0)
                .then(|| (evaluations as f64 * (limit / used - 1.0)) as u64)
        };
        let Stops { max_evaluations, max_iterations, time_limit, .. } = self.stops;
        let by_count = max_evaluations.map(|limit| limit.saturating_sub(evaluations));
        let by_rounds =
            max_iterations.and_then(|limit| at_this_rate(iterations as f64, limit as f64));
        let by_time = time_limit.and_then(|limit| {
            at_this_rate(self.clock.elapsed().as_secs_f64(), limit.as_secs_f64())
        });
        [by_count, by_rounds, by_time].into_iter().flatten().min()
    }
}
