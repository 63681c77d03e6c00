//! The ways to get a cost.

use std::time::{Duration, Instant};

use super::source::{Answer, Local, Source, Workers};
use crate::panics::guarded;
use crate::{Error, SearchSpace};

/// Hears each answer as it comes, with its index and the time that it took, and says whether the rest are still wanted.
pub type OnAnswer<'a, C> = &'a dyn Fn(usize, &Answer<C>, Duration) -> bool;

type Farm<'a, P, C> = &'a (dyn Fn(&[&P], &[u64], OnAnswer<'_, C>) -> Vec<Answer<C>> + Sync);

pub enum Backend<'a, P: ?Sized, C> {
    /// One call at a time, on this thread.
    Inline,
    /// Calls side by side, on the thread pool.
    Threads,
    /// One call of a batch objective for many points.
    Batch,
    /// Other processes make the calls.
    #[cfg_attr(not(feature = "distributed"), expect(dead_code, reason = "there is no cluster"))]
    Farm(Farm<'a, P, C>),
    /// The user is asked, and tells the costs later.
    External,
}

impl<P: ?Sized, C> Clone for Backend<'_, P, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: ?Sized, C> Copy for Backend<'_, P, C> {}

impl<P: ?Sized + Sync, C: Send> Backend<'_, P, C> {
    pub fn is_external(self) -> bool {
        matches!(self, Self::External)
    }

    /// Whether a lone point is simply handed to the objective.
    pub fn calls_singly(self) -> bool {
        matches!(self, Self::Inline | Self::Threads)
    }

    /// The answers for the first few of `points`: all, unless `on_answer` calls them off. If the
    /// objective is noisy, each has one of the `scenarios`.
    pub fn fetch<S: SearchSpace<Point = P>>(
        self,
        workers: Option<Workers<'_, S, C>>,
        local: Local<'_, S, C>,
        points: &[&P],
        scenarios: &[u64],
        is_timed: bool,
        on_answer: &(dyn Fn(usize, &Answer<C>, Duration) -> bool + Sync),
    ) -> Vec<Answer<C>> {
        match self {
            Self::Inline | Self::Threads => local.map(workers, points.len(), &|local, nth| {
                let (answer, took) = timed(is_timed, || {
                    local.objective.cost_of(points[nth], scenarios.get(nth).copied())
                });
                let go_on = on_answer(nth, &answer, took);
                (local.poll)();
                (answer, go_on)
            }),
            Self::Batch => {
                let (answers, took) = timed(is_timed, || call_batch(local.objective, points));
                for (nth, answer) in answers.iter().enumerate() {
                    on_answer(nth, answer, took);
                }
                (local.poll)();
                answers
            }
            Self::Farm(farm) => farm(points, scenarios, &|nth, answer, took| {
                let go_on = on_answer(nth, answer, took);
                (local.poll)();
                go_on
            }),
            Self::External => Vec::new(),
        }
    }
}

/// The result of `work`, and how long it took if that `is_wanted`. A clock is slow beside a quick objective.
pub fn timed<T>(is_wanted: bool, work: impl FnOnce() -> T) -> (T, Duration) {
    let began = is_wanted.then(Instant::now);
    (work(), began.map_or(Duration::ZERO, |began| began.elapsed()))
}

/// An answer for each point, or else one error that is not the objective's.
fn call_batch<S: SearchSpace, C>(
    objective: &dyn Source<S, C>,
    points: &[&S::Point],
) -> Vec<Answer<C>> {
    let costs = match guarded(|| objective.costs_of(points)) {
        Ok(costs) => costs,
        Err(panic) => return vec![Err(panic)],
    };
    let mut answers = Vec::with_capacity(points.len());
    for cost in costs {
        answers.push(cost.map_err(Error::Objective));
    }
    // A single error fails every point.
    if let [Err(Error::Objective(cause))] = &answers[..] {
        let cause = cause.to_string();
        answers.resize_with(points.len(), || Err(Error::Objective(cause.clone().into())));
    }
    if answers.len() != points.len() {
        return vec![Err(Error::Batch { points: points.len(), costs: answers.len() })];
    }
    answers
}
