//! The ways to get a cost.

use crate::panics::guarded;
use crate::threads::{self, Local, ThreadPool};
use crate::{CostOf, Error, IntoCost, Objective, SearchSpace};

pub type Answer<C> = Result<C, Error>;

/// Hears each answer as it comes, with its index, and says whether the rest are still wanted.
pub type OnAnswer<'a, C> = &'a dyn Fn(usize, &Answer<C>) -> bool;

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

    /// Whether a lone point is simply handed to [`call`].
    #[inline]
    pub fn calls_singly(self) -> bool {
        matches!(self, Self::Inline | Self::Threads)
    }

    /// The answers for the first few of `points`: all, unless `on_answer` calls them off. If the
    /// objective is noisy, each has one of the `scenarios`.
    pub fn fetch<O, S>(
        self,
        pool: Option<&ThreadPool<O>>,
        local: Local<'_, O>,
        points: &[&P],
        scenarios: &[u64],
        on_answer: &(dyn Fn(usize, &Answer<C>) -> bool + Sync),
    ) -> Vec<Answer<C>>
    where
        O: Objective<S, Output: IntoCost<Cost = C>>,
        S: SearchSpace<Point = P>,
    {
        match self {
            Self::Inline | Self::Threads => {
                threads::map(pool, local, points.len(), &|local, nth| {
                    let answer =
                        call_in::<O, S>(local.objective, points[nth], scenarios.get(nth).copied());
                    let go_on = on_answer(nth, &answer);
                    (local.poll)();
                    (answer, go_on)
                })
            }
            Self::Batch => {
                let answers = call_batch::<O, S>(local.objective, points);
                answers.iter().enumerate().for_each(|(nth, answer)| _ = on_answer(nth, answer));
                (local.poll)();
                answers
            }
            Self::Farm(farm) => farm(points, scenarios, &|nth, answer| {
                let go_on = on_answer(nth, answer);
                (local.poll)();
                go_on
            }),
            Self::External => Vec::new(),
        }
    }
}

#[inline]
pub fn call<O: Objective<S>, S: SearchSpace>(
    objective: &O,
    point: &S::Point,
) -> Answer<CostOf<O, S>> {
    call_in(objective, point, None)
}

/// As [`call`], but in a `scenario` if the objective is noisy.
#[inline]
pub fn call_in<O: Objective<S>, S: SearchSpace>(
    objective: &O,
    point: &S::Point,
    scenario: Option<u64>,
) -> Answer<CostOf<O, S>> {
    let output = || objective.evaluate_in(point, scenario.unwrap_or(0));
    guarded(|| output().into_cost())?.map_err(Error::of_objective)
}

/// An answer for each point, or else one error that is not the objective's.
fn call_batch<O: Objective<S>, S: SearchSpace>(
    objective: &O,
    points: &[&S::Point],
) -> Vec<Answer<CostOf<O, S>>> {
    let mut answers: Vec<_> = match guarded(|| objective.evaluate_all(points)) {
        Ok(outputs) => {
            outputs.into_iter().map(|o| o.into_cost().map_err(Error::Objective)).collect()
        }
        Err(panic) => return vec![Err(panic)],
    };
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
