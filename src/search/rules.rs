//! What stays fixed during a search.

use super::clock::Clock;
use super::stop::{Cancel, Patience, StopReason, Stops};
use crate::Direction;

/// The checked settings of a search, which all its threads share.
pub(super) struct Rules<C> {
    pub direction: Direction,
    pub seed: u64,
    pub batch: usize,
    pub stops: Stops<C>,
    pub patience: Patience,
    pub clock: Clock,
    pub tolerate_failures: bool,
    pub check_tracker: bool,
}

impl<C> Rules<C> {
    /// The stop that comes from outside the search, if one is due.
    #[inline]
    pub fn interruption(&self) -> Option<StopReason> {
        if self.stops.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
            return Some(StopReason::Cancelled);
        }
        let late = self.stops.time_limit.is_some_and(|limit| self.clock.elapsed() >= limit);
        late.then_some(StopReason::TimeLimit)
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
