//! The default hybrid when no worker may wait for another.
//!
//! The surrogate proposes a point for each worker as it falls free. Every other strategy runs as it
//! always does, on a [`Pipeline`].

mod pipeline;
mod walk;

use super::Tuning;
use super::small::Trials;
use super::strategy::StrategyOf;
use crate::optimizer::{Arrivals, Budget, Halt};
use crate::{Cost, Point, Rng, SearchSpace, Solution};
use pipeline::Pipeline;

impl<P: ?Sized + Point, C: Cost, M: Default + Clone> StrategyOf<P, C, M> {
    /// Plays a round of the default form, which reads at least one event.
    pub(super) fn advance_asynchronously<S: SearchSpace<Point = P, Memory = M>>(
        mut self,
        space: &S,
        tuning: &Tuning,
        arrivals: &mut Arrivals<'_, S, C>,
        rng: &mut Rng,
    ) -> Result<Self, Halt> {
        if let Self::Surrogate { trials, colony, .. } = &mut self {
            while let Some(arrival) = arrivals.next()? {
                trials.note(space, &arrival.solution);
            }
            colony.bats = trials.best(tuning.bats).to_vec();
            if trials.suit_surrogate(space, arrivals.budget) {
                propose(trials, space, arrivals, rng)?;
                return Ok(self);
            }
            self = self.without_surrogate();
        }

        // The pipeline answers for repeats itself, so the strategy must not.
        let keeps_trials = arrivals.budget.is_small || tuning.is_tiny;
        let trials = self.trials_for_repeats().and_then(Option::take).filter(|_| keeps_trials);
        let mut pipeline = Pipeline::new(space, arrivals, trials);
        let mut next = self.advance(space, tuning, &mut pipeline, rng)?;
        let (best, trials) = pipeline.finish(next.population::<S>().first(), rng)?;
        if let Some(slot) = next.trials_for_repeats() {
            *slot = trials;
        }
        // The best answer may have come too late for the phase that asked for it.
        if let Some(best) = best {
            next.welcome_if_best(space, &best, tuning.bats);
        }
        Ok(next)
    }
}

/// Has the surrogate choose a point for each free worker.
fn propose<S: SearchSpace, C: Cost>(
    trials: &mut Trials<Solution<S::Point, C>>,
    space: &S,
    arrivals: &mut Arrivals<'_, S, C>,
    rng: &mut Rng,
) -> Result<(), Halt> {
    let budget = Budget { batch: arrivals.free_workers(), ..arrivals.budget };
    let start = if budget.spent == 0 { (arrivals.construct)(rng)? } else { None };
    let points = trials.propose_beside(&arrivals.points_out(), start, space, budget, rng);
    if points.is_empty() {
        return Err(arrivals.exhausted());
    }
    for point in points {
        arrivals.submit(point, 0);
    }
    Ok(())
}
