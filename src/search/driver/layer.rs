//! What lies between the driver and an optimizer, and differs with the kind of objective.

use crate::cost::IsPareto;
use crate::front::Cloud;
use crate::optimizer::{Evaluate, Halt};
use crate::search::all_cores::Walks;
use crate::search::evaluator::{
    Advance, CostMode, DriverRound, Evaluator, Found, InFull, MOST_IDLE_ROUNDS, Rewriting,
};
use crate::search::record::{Milestone, RunState, RunStateOf, Sampling};
use crate::search::setup::Setup;
use crate::search::termination::{Ending, Patience, StopReason};
use crate::{Cost, Optimizer, Rng, SearchSpace};

/// A layer around the optimizer: for a plain function, a tracker, rewriting or noise. The provided methods are
/// for costs that repeat.
pub trait Layer<S: SearchSpace, A: Optimizer<S>, C: Cost> {
    /// Plays one round of the optimizer, with whatever must come before and after it.
    fn play(
        &self,
        start: RoundStart<'_, S, A, C>,
        evaluator: &mut Evaluator<'_, S, C>,
        rng: &mut Rng,
    ) -> Result<Played<S, A, C>, Halt>;

    /// The warm starts of `setup` with their costs, for the optimizer to begin from.
    fn evaluate_starts(
        &self,
        setup: &Setup<S, A, C>,
        _state: &RunStateOf<S, A, C>,
        evaluator: &mut Evaluator<'_, S, C>,
    ) -> Result<Vec<Found<S, C>>, Halt> {
        let mut starts = enter_known(setup, evaluator)?;
        starts.append(&mut evaluator.evaluate_all(setup.starts.clone())?);
        Ok(starts)
    }

    /// Puts some point in the record, for a search that is to end for this `reason` before any round.
    fn find_any_answer(
        &self,
        setup: &Setup<S, A, C>,
        _reason: StopReason,
        evaluator: &mut Evaluator<'_, S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        enter_known(setup, evaluator)?;
        if evaluator.record.best.is_none() {
            let round = &mut DriverRound { evaluator, mode: InFull };
            match setup.first_start() {
                Some(start) => round.evaluate_all(vec![start.to_owned()])?,
                None => round.spawn(1, rng)?,
            };
        }
        Ok(())
    }

    /// Whether what has lately been gained is too little to go on for.
    fn has_settled(
        &self,
        _: &Setup<S, A, C>,
        state: &mut RunStateOf<S, A, C>,
        patience: Patience,
    ) -> bool {
        let RunState { whole, milestone, .. } = state;
        let now = whole.counts.evaluations;
        if C::IS_PARETO
            && let Some(front) = whole.kept.front().filter(|front| !front.is_empty())
        {
            let since = milestone.as_ref().map(|last| last.evaluations);
            let Some(least) = patience.least_growth(since, now, C::OBJECTIVES) else {
                return false;
            };
            let front = Cloud::of::<S::Point, C>(front.members());
            if milestone.as_ref().is_some_and(|last| last.growth(&front) < least) {
                return true;
            }
            *milestone = Some(Milestone::new(&front, now));
            return false;
        }
        patience.least_gain(now).is_some_and(|(since, share)| whole.has_settled(since, share))
    }

    /// The ending that names the move or the rule at fault, if a tracker has brought `point` to a
    /// wrong cost.
    fn explain_price(
        &self,
        _setup: &Setup<S, A, C>,
        _point: &S::Point,
        _tracked: &C,
        _recounted: &C,
    ) -> Option<Ending<S::Point>> {
        None
    }
}

/// Takes in the warm starts whose costs are known, and gives those that the optimizer may start from.
fn enter_known<S: SearchSpace, A: Optimizer<S>, C: Cost>(
    setup: &Setup<S, A, C>,
    evaluator: &mut Evaluator<'_, S, C>,
) -> Result<Vec<Found<S, C>>, Halt> {
    match setup.optional.enter_known {
        Some(enter) => enter(evaluator, &setup.known_solutions()),
        None => Ok(Vec::new()),
    }
}

/// Where a search stands as a round begins.
pub struct RoundStart<'a, S: SearchSpace, A: Optimizer<S>, C: Cost> {
    pub setup: &'a Setup<S, A, C>,
    pub state: &'a RunStateOf<S, A, C>,
    /// See [`Layer::has_settled`].
    pub has_settled: bool,
    /// The copies of the optimizer on the other cores, if the search is to use them all.
    pub walks: Option<&'a mut Walks<A::State<C>>>,
}

/// What a whole round leaves for the next.
pub struct Played<S: SearchSpace, A: Optimizer<S>, C: Cost> {
    pub optimizer: A::State<C>,
    pub sampling: Option<Sampling<Found<S, C>>>,
    /// How many idle rounds this one counts as if it has evaluated nothing: more than 1 if it had lanes.
    pub idle_rounds: u64,
}

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> RoundStart<'_, S, A, C> {
    /// Whether the optimizer has evaluated nothing for so long that it has no new point to try.
    pub fn is_idle(&self) -> bool {
        self.state.idle_rounds >= MOST_IDLE_ROUNDS
    }

    /// Plays the round of a cost that repeats, in which `advance` calls the optimizer.
    pub fn play(
        self,
        advance: Advance<'_, S, C, A::State<C>>,
        evaluator: &mut Evaluator<'_, S, C>,
        rng: &mut Rng,
    ) -> Result<Played<S, A, C>, Halt> {
        if self.has_settled {
            return Err(evaluator.stop(StopReason::Stalled));
        }
        let Some(current) = self.state.optimizer.as_ref().filter(|_| !self.is_idle()) else {
            return Err(evaluator.stop(StopReason::Exhausted));
        };
        let optimizer = match self.walks.zip(self.setup.optional.advance_walks) {
            Some((walks, advance_walks)) => {
                advance_walks(walks, &self.setup.optimizer, advance, current, evaluator, rng)?
            }
            None => advance.here()(current, evaluator, rng)?,
        };
        let idle_rounds = evaluator.idle_in_lanes.unwrap_or(1).max(1);
        Ok(Played { optimizer, sampling: None, idle_rounds })
    }
}

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Layer<S, A, C> for InFull {
    fn play(
        &self,
        start: RoundStart<'_, S, A, C>,
        evaluator: &mut Evaluator<'_, S, C>,
        rng: &mut Rng,
    ) -> Result<Played<S, A, C>, Halt> {
        self.lend_advance(&start.setup.optimizer, |advance| start.play(advance, evaluator, rng))
    }
}

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Layer<S, A, C> for Rewriting {
    fn play(
        &self,
        start: RoundStart<'_, S, A, C>,
        evaluator: &mut Evaluator<'_, S, C>,
        rng: &mut Rng,
    ) -> Result<Played<S, A, C>, Halt> {
        self.lend_advance(&start.setup.optimizer, |advance| start.play(advance, evaluator, rng))
    }
}
