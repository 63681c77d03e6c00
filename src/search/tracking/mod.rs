//! The layer for an objective that may have a tracker: incremental walks, and the recounts that keep
//! their prices honest.

mod mispricing;
mod recount;
mod walk;

use std::borrow::Borrow;
use std::rc::Rc;

pub use recount::recount_prices;

use super::driver::{Layer, Played, RoundStart};
use super::evaluator::{Advance, CostMode, DriverRound, Evaluator, Found, walk_in_full};
use super::setup::Setup;
use super::termination::Ending;
use crate::objective::{Briefing, Offer};
use crate::optimizer::{Capabilities, Halt, Walked, Walker};
use crate::{Cost, IntoCost, Objective, Optimizer, Rng, SearchSpace};
use mispricing::Inquiry;
use walk::walk_incrementally;

/// A tracked stride has this many steps for each variable, so that they repay a reset.
const STEPS_PER_VARIABLE: u64 = 4;

/// It also has this many steps for each part of a model, within the bounds below.
const STEPS_PER_PART: u64 = 2;
const SHORTEST_STRIDE: u64 = 4_096;
const LONGEST_MODEL_STRIDE: u64 = 1 << 18;

/// What `objective` offers, if it has a tracker. The offer is empty unless that holds a model's.
pub fn offer_of<O: Objective<S>, S: SearchSpace>(objective: &O) -> Option<Offer> {
    let briefing = Rc::new(Briefing::default());
    briefing.lend(|| objective.tracker())?;
    Some(briefing.offer.take().unwrap_or_default())
}

pub fn tracked_capabilities(offer: &Offer, space: &impl SearchSpace) -> Capabilities {
    let by_model = (offer.size as u64).saturating_mul(STEPS_PER_PART);
    let by_model = by_model.clamp(SHORTEST_STRIDE, LONGEST_MODEL_STRIDE);
    Capabilities {
        is_tracked: true,
        is_improving: false,
        is_asynchronous: false,
        weighable: offer.weighable,
        neighbourhoods: offer.neighbourhoods.len(),
        own_moves: offer.own_moves,
        repeats_space_moves: offer.repeats_space_moves,
        has_routes: offer.has_routes,
        stride: by_model.max(STEPS_PER_VARIABLE * space.size() as u64),
    }
}

/// The objective in its own type, so that its tracker is compiled into the walk.
pub struct Tracked<'a, O> {
    pub objective: &'a O,
    /// The same objective for other threads, if the search has any.
    pub shared: Option<&'a (dyn Borrow<O> + Sync)>,
}

impl<O, S, C> CostMode<S, C> for Tracked<'_, O>
where
    O: Objective<S, Output: IntoCost<Cost = C>>,
    S: SearchSpace,
    C: Cost,
{
    fn walk(
        &mut self,
        evaluator: &mut Evaluator<'_, S, C>,
        start: &Found<S, C>,
        steps: u64,
        walker: &mut impl Walker<S, C>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, C>, Halt> {
        let tracker = self.objective.tracker();
        let width = if tracker.is_some() { 1 } else { evaluator.budget().batch };
        match tracker.zip(affordable_steps(evaluator, steps)) {
            Some((tracker, steps)) => {
                walk_incrementally(evaluator, self.objective, tracker, start, steps, walker, rng)
            }
            None => walk_in_full(evaluator, start, steps, width, walker, rng),
        }
    }

    fn lend_advance<A: Optimizer<S>, R>(
        &self,
        optimizer: &A,
        work: impl FnOnce(Advance<'_, S, C, A::State<C>>) -> R,
    ) -> R {
        let shared = self.shared;
        let advance =
            |objective: &O, state: &_, evaluator: &mut Evaluator<'_, S, C>, rng: &mut _| {
                let (space, mode) = (evaluator.space(), Tracked { objective, shared });
                optimizer.advance(space, state, &mut DriverRound { evaluator, mode }, rng)
            };
        match shared {
            Some(shared) => work(Advance::OnAnyThread(&|state, evaluator, rng| {
                advance(shared.borrow(), state, evaluator, rng)
            })),
            None => work(Advance::OnThisThread(&|state, evaluator, rng| {
                advance(self.objective, state, evaluator, rng)
            })),
        }
    }
}

impl<O, S, A, C> Layer<S, A, C> for Tracked<'_, O>
where
    O: Objective<S, Output: IntoCost<Cost = C>>,
    S: SearchSpace,
    A: Optimizer<S>,
    C: Cost,
{
    fn play(
        &self,
        start: RoundStart<'_, S, A, C>,
        evaluator: &mut Evaluator<'_, S, C>,
        rng: &mut Rng,
    ) -> Result<Played<S, A, C>, Halt> {
        self.lend_advance(&start.setup.optimizer, |advance| start.play(advance, evaluator, rng))
    }

    fn explain_price(
        &self,
        setup: &Setup<S, A, C>,
        point: &S::Point,
        tracked: &C,
        recounted: &C,
    ) -> Option<Ending<S::Point>> {
        let mut inquiry = Inquiry::new(self.objective, &setup.space, &setup.config);
        Some(inquiry.explain(point, tracked, recounted))
    }
}

/// How many of so many `steps` a tracker may price, unless too few to be worth its reset. Tracked
/// floats drift, so the end of the budget is kept for recounting the best of them.
fn affordable_steps<S: SearchSpace, C: Cost>(
    evaluator: &Evaluator<'_, S, C>,
    steps: u64,
) -> Option<u64> {
    if C::EXACT {
        return Some(steps);
    }
    // The walk's start and its best point are recounted, and so is each solution that is kept.
    let recounts = 2 + evaluator.record.kept.best_count() as u64;
    let left = evaluator.allowance.limit - evaluator.record.counts.evaluations;
    let spare = left.saturating_sub(recounts);
    (spare > 2).then_some(steps.min(spare))
}
