//! The objective as the driver calls it, on this thread or on the pool's.

use crate::objective::Kind;
use crate::objective::watch::{Watch, lend, take_interruption};
use crate::panics::guarded;
use crate::threads::{ThreadPool, map_in_order};
use crate::{CostOf, Error, Failure, IntoCost, Objective, Owned, Rng, SearchSpace};

pub type Answer<C> = Result<C, Error>;

/// An objective without its type. The driver holds it as a trait object, so that the searches of all
/// closures with one space and one cost share their code.
pub trait Source<S: SearchSpace, C> {
    /// Runs the user's function on `point`, in a `scenario` if it is noisy. A panic becomes an error.
    fn cost_of(&self, point: &S::Point, scenario: Option<u64>) -> Answer<C>;

    /// Runs an improving objective on `point`, and gives the cost of what it makes of it.
    fn cost_of_rewritten(&self, point: &mut S::Point) -> Answer<C>;

    /// Whatever one call of a batch objective gives for `points`.
    fn costs_of(&self, points: &[&S::Point]) -> Vec<Result<C, Failure>>;

    /// See [`Objective::construct`].
    fn own_start(&self, space: &S, rng: &mut Rng) -> Option<Owned<S>>;
}

impl<O: Objective<S>, S: SearchSpace> Source<S, CostOf<O, S>> for O {
    fn cost_of(&self, point: &S::Point, scenario: Option<u64>) -> Answer<CostOf<O, S>> {
        let cost = guarded(|| self.evaluate_in(point, scenario.unwrap_or(0)).into_cost());
        answer_of(cost)
    }

    fn cost_of_rewritten(&self, point: &mut S::Point) -> Answer<CostOf<O, S>> {
        // The condition is a constant, so that no other objective is compiled a second time.
        if const { matches!(O::KIND, Kind::Improving) } {
            answer_of(guarded(|| self.rewrite(point).into_cost()))
        } else {
            self.cost_of(point, None)
        }
    }

    fn costs_of(&self, points: &[&S::Point]) -> Vec<Result<CostOf<O, S>, Failure>> {
        let mut costs = Vec::with_capacity(points.len());
        for output in self.evaluate_all(points) {
            costs.push(output.into_cost());
        }
        costs
    }

    fn own_start(&self, space: &S, rng: &mut Rng) -> Option<Owned<S>> {
        self.construct(space, rng)
    }
}

/// The answer of a call that has given this `result`, or panicked.
#[inline]
fn answer_of<C>(result: Result<Result<C, Failure>, Error>) -> Answer<C> {
    if take_interruption() {
        return Err(Error::Interrupted);
    }
    result?.map_err(Error::of_objective)
}

/// What a task is handed by its thread. To capture these would make every objective and observer `Sync`.
pub struct Local<'a, S: SearchSpace, C> {
    pub objective: &'a dyn Source<S, C>,
    /// Lets the observer look in. It does nothing but on the caller's thread.
    pub poll: &'a dyn Fn(),
}

/// The thread pool, with the objective in the form in which its threads may call it.
pub struct Workers<'a, S: SearchSpace, C> {
    pub pool: &'a ThreadPool,
    pub objective: &'a (dyn Source<S, C> + Sync),
    pub watch: Option<&'a Watch>,
}

/// Gives the value for one index, and whether the tasks after it are still wanted.
type Task<'a, S, C, T> = dyn Fn(Local<'_, S, C>, usize) -> (T, bool) + Sync + 'a;

impl<S: SearchSpace, C> Local<'_, S, C> {
    /// Runs the tasks `0..count` in order, and shares them with any `workers`.
    pub fn map<T: Send>(
        self,
        workers: Option<Workers<'_, S, C>>,
        count: usize,
        task: &Task<'_, S, C, T>,
    ) -> Vec<T> {
        let own = |index| task(self, index);
        match workers {
            Some(Workers { pool, objective, watch }) if count > 1 => {
                let on_helper = |index| {
                    let _watch = lend(watch);
                    task(Local { objective, poll: &|| () }, index)
                };
                pool.map(count, &own, &on_helper, self.poll)
            }
            _ => map_in_order(count, &own),
        }
    }
}

impl<S: SearchSpace, C> Clone for Local<'_, S, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: SearchSpace, C> Copy for Local<'_, S, C> {}

impl<S: SearchSpace, C> Clone for Workers<'_, S, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: SearchSpace, C> Copy for Workers<'_, S, C> {}
