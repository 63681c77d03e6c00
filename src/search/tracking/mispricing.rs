//! Finding the rule or the move that a tracker gets wrong.

use std::borrow::{Borrow, BorrowMut};
use std::fmt::Debug;
use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::cost::agree;
use crate::objective::{Briefing, Plan};
use crate::search::config::Config;
use crate::search::evaluator::{Evaluator, Found, Source};
use crate::search::termination::Ending;
use crate::{Cost, CostOf, Error, Objective, Rng, Score, SearchSpace, Tracker};

/// The moves that are tried when an exact cost is known to be wrong.
const MOST_EXACT_TRIALS: usize = 5_000;

/// The moves that are tried on a float tracker, which may well prove sound.
const FLOAT_TRIALS: usize = 200;

/// A search that has failed spends no longer than this on finding the move at fault.
const LONGEST_INQUIRY: Duration = Duration::from_secs(2);

/// A float price is wrong, and not merely rough, once its error is this share of a change in cost.
const GROSS_ERROR: f64 = 0.01;

pub fn mispriced<C: Debug>(step: String, tracked: &C, recounted: &C) -> Error {
    Error::Tracker { step, tracked: format!("{tracked:?}"), recounted: format!("{recounted:?}") }
}

/// An inquiry into a price that a recount has contradicted.
pub struct Inquiry<'a, O: Objective<S>, S: SearchSpace> {
    objective: &'a O,
    space: &'a S,
    config: &'a Config<CostOf<O, S>>,
    /// The calls of the objective that it has made.
    calls: u64,
}

impl<'a, O: Objective<S>, S: SearchSpace> Inquiry<'a, O, S> {
    pub fn new(objective: &'a O, space: &'a S, config: &'a Config<CostOf<O, S>>) -> Self {
        Self { objective, space, config, calls: 0 }
    }

    /// The ending of a search whose tracker has brought `point` to a wrong exact cost.
    #[cold]
    pub fn explain(
        &mut self,
        point: &S::Point,
        tracked: &CostOf<O, S>,
        recounted: &CostOf<O, S>,
    ) -> Ending<S::Point> {
        self.find_fault(point).unwrap_or_else(|| {
            let error = mispriced("the moves that led to this point".into(), tracked, recounted);
            Ending::Failed(error, Some(point.to_owned()))
        })
    }

    /// Looks for a rule or a move that is mispriced at `start`, or on a random walk from there.
    #[cold]
    fn find_fault(&mut self, start: &S::Point) -> Option<Ending<S::Point>> {
        let (space, is_exact) = (self.space, CostOf::<O, S>::EXACT);
        let mut tracker = self.objective.tracker()?;
        let plan = Plan::unhurried(self.config.id.number(), self.config.direction, 0);
        let briefing = Rc::new(Briefing { plan: Some(plan), ..Briefing::default() });
        if let Some(error) = briefing.blame(|| tracker.reset(start)) {
            return Some(Ending::Failed(error, Some(start.to_owned())));
        }

        let (mut point, mut cost) = (start.to_owned(), self.recount(start)?);
        let (mut step, mut memory) = (S::Move::default(), S::Memory::default());
        let (began, rng) = (Instant::now(), &mut Rng::new(self.config.seed));
        let (mut worst_error, mut worst_move) = (0.0, None);
        let (mut largest_change, mut rounding) = (0.0_f64, 0.0);
        let kinds = space.move_kinds().max(1);
        for trial in 0..if is_exact { MOST_EXACT_TRIALS } else { FLOAT_TRIALS } {
            if is_exact && (worst_move.is_some() || began.elapsed() > LONGEST_INQUIRY) {
                break;
            }
            let kind = trial % (kinds + 1);
            if kind < kinds {
                space.aim_move(kind, point.borrow(), &mut memory, &mut step, rng);
            } else if !tracker.suggest(point.borrow(), &mut step, rng) {
                space.draw_move(point.borrow(), &mut step, rng);
            }
            let Some(tracked) = tracker.peek(point.borrow(), &cost, &step) else { continue };
            space.apply(point.borrow_mut(), &mut step);
            let recounted = self.recount(point.borrow());
            space.undo(point.borrow_mut(), &mut step);
            let Some(recounted) = recounted else { continue };

            largest_change = largest_change.max(recounted.gap(&cost).size);
            rounding = f64::max(rounding, cost.gap(&cost).rounding);
            let error = tracked.gap(&recounted).size;
            if !agree(&tracked, &recounted, &mut rounding) && error > worst_error {
                let fault = mispriced(format!("{step:?}"), &tracked, &recounted);
                (worst_error, worst_move) =
                    (error, Some(Ending::Failed(fault, Some(point.clone()))));
            }
            // The fault may be in how the tracker follows a move that is taken.
            if rng.chance(0.5) {
                tracker.commit(point.borrow(), &step);
                space.apply(point.borrow_mut(), &mut step);
                cost = recounted;
            }
        }
        worst_move.filter(|_| is_exact || worst_error > GROSS_ERROR * largest_change)
    }

    fn recount(&mut self, point: &S::Point) -> Option<CostOf<O, S>> {
        self.calls += 1;
        self.objective.cost_of(point, None).ok().filter(|cost| !cost.is_nan())
    }
}

/// Ends the search if a walk from this `start` has `priced` a point far from its `recount`, and
/// a single move is found to be wrong. Rounding errors that have piled up are no fault.
#[cold]
pub fn judge_float_price<O: Objective<S>, S: SearchSpace>(
    evaluator: &mut Evaluator<'_, S, CostOf<O, S>>,
    objective: &O,
    start: &Score<CostOf<O, S>>,
    priced: &Found<S, CostOf<O, S>>,
    recount: &Score<CostOf<O, S>>,
) {
    let Some((tracked, recounted)) = priced.score().cost().zip(recount.cost()) else { return };
    let context = &evaluator.oracle.context;
    let is_far = tracked.gap(recounted).size > GROSS_ERROR * start.gap(priced.score()).size;
    let first_here = evaluator.record.history.first().map(|gain| &gain.cost);
    let past = [context.first_cost, first_here, start.cost()].into_iter().flatten();
    let mut rounding = past.map(|cost| cost.gap(cost).rounding).fold(f64::MIN_POSITIVE, f64::max);
    if !is_far || agree(tracked, recounted, &mut rounding) {
        return;
    }
    let mut inquiry = Inquiry::new(objective, context.space, context.config);
    let fault = inquiry.find_fault(priced.point());
    evaluator.record.counts.surplus += inquiry.calls;
    if let Some(fault) = fault {
        evaluator.ending.take_if(|ending| !ending.is_failure());
        evaluator.end(fault);
    }
}
