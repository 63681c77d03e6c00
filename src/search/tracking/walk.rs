//! Pricing a walk by the objective's tracker.

use std::borrow::{Borrow, BorrowMut};
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::mispricing::{Inquiry, judge_float_price, mispriced};
use crate::cost::agree;
use crate::objective::{Briefing, Plan};
use crate::optimizer::walk::{Pricer, Skim, Walk};
use crate::optimizer::{Halt, Proposal, Walked, Walker};
use crate::panics::guarded;
use crate::search::evaluator::{Evaluator, Found, FullPricer};
use crate::search::record::Kept;
use crate::search::termination::Ending;
use crate::{Cancel, Cost, IntoCost, Objective, Rng, Score, SearchSpace, Solution, Tracker};

/// After this many moves in a row that a tracker declines, the next is evaluated in full.
const MOST_REFUSALS: usize = 100;

/// To read the clock takes longer than most tracked steps. So readings are spaced out, up to this many
/// steps, for as long as they come quicker than [`QUICK_READINGS`].
const STEPS_PER_CLOCK: u64 = 512;

/// A model that calls closures may be slow on only some of its steps, and so has closer readings.
const SLOW_STEPS_PER_CLOCK: u64 = 16;

const QUICK_READINGS: Duration = Duration::from_micros(50);

/// Exact prices are first recounted after this many strides. A recount takes a fraction of a stride.
const STRIDES_BEFORE_RECOUNT: u64 = 32;

/// A model may spend one part in so many of the time that is left on setting up.
const TIME_PER_SETUP: u32 = 4;

/// A tracked walk tries one move at each turn, in this slot.
const SLOT: usize = 0;

/// Walks from `start` for so many `steps`, with this `tracker` of `objective`.
pub fn walk_incrementally<O, S, C>(
    evaluator: &mut Evaluator<'_, S, C>,
    objective: &O,
    tracker: impl Tracker<S, C>,
    start: &Found<S, C>,
    steps: u64,
    walker: &mut impl Walker<S, C>,
    rng: &mut Rng,
) -> Result<Walked<S::Point, C>, Halt>
where
    O: Objective<S, Output: IntoCost<Cost = C>>,
    S: SearchSpace,
    C: Cost,
{
    let baseline = evaluator.record.baseline();
    let mut walk = Walk::new(evaluator.space(), start, 1);
    let (plan, steering) = (Some(plan_for(evaluator)), walker.steering());
    let mut pricer = IncrementalPricer {
        objective,
        tracker,
        briefing: Rc::new(Briefing { plan, steering, ..Briefing::default() }),
        was_evaluated_in_full: false,
        is_nominated: false,
        looks_at_every_move: looks_at_every_move(evaluator),
        clock_due: 0,
        steps_per_clock: 1,
        last_reading: Instant::now(),
        rounding: 0.0,
        next_doubling: next_doubling(evaluator),
        full: FullPricer::new(evaluator, start, steps),
    };
    let played = guarded(|| {
        pricer.start_tracking(&mut walk)?;
        walk.run(&mut pricer, walker, rng)
    });
    if let Err(panic) = played {
        pricer.full.evaluator.fail(panic, None);
    }
    let ends = guarded(|| pricer.finish(walk, start, &baseline.best));
    evaluator.close_walk(start, ends, baseline, walker.moves())
}

/// Tells a model how much work its tables must repay, and how long it has to make them.
fn plan_for<S: SearchSpace, C: Cost>(evaluator: &Evaluator<'_, S, C>) -> Plan {
    let (context, budget) = (&evaluator.oracle.context, evaluator.budget());
    // A time limit has no estimate at first.
    let is_early = budget.spent < context.space.size() as u64;
    let expected = budget.total().unwrap_or(if is_early { budget.spent } else { u64::MAX });
    let (clock, cancel) = (context.config.clock.clone(), context.config.limits.cancel.clone());
    let deadline = context.time_limit.map(|limit| {
        let elapsed = clock.elapsed();
        elapsed + limit.saturating_sub(elapsed) / TIME_PER_SETUP
    });
    Plan {
        search: context.config.id.number(),
        direction: context.config.direction,
        budget: expected,
        is_cancelled: Box::new(move || cancel.as_ref().is_some_and(Cancel::is_cancelled)),
        is_late: Box::new(move || deadline.is_some_and(|deadline| clock.elapsed() >= deadline)),
    }
}

fn looks_at_every_move<S: SearchSpace, C: Cost>(evaluator: &Evaluator<'_, S, C>) -> bool {
    evaluator.oracle.context.config.check_tracker
        || evaluator.record.annex.log.is_some()
        || !matches!(evaluator.record.kept, Kept::Nothing)
}

fn next_doubling<S: SearchSpace, C: Cost>(evaluator: &Evaluator<'_, S, C>) -> u64 {
    let spent = evaluator.budget().spent;
    evaluator.record.counts.evaluations + ((spent + 1).next_power_of_two() - spent)
}

struct IncrementalPricer<'r, 'a, O, S: SearchSpace, C: Cost, T> {
    objective: &'r O,
    tracker: T,
    briefing: Rc<Briefing>,
    /// It evaluates the moves that the tracker declines, and keeps the walk's best point.
    full: FullPricer<'r, 'a, S, C>,
    /// Whether this turn's move was evaluated without the tracker, which then cannot commit it.
    was_evaluated_in_full: bool,
    /// Whether the archive may want this turn's move, which has only the tracker's price.
    is_nominated: bool,
    /// Whether even a bad move may be checked, logged or kept.
    looks_at_every_move: bool,
    /// The evaluation count at which a step next reads the clock.
    clock_due: u64,
    /// The steps between readings of the clock.
    steps_per_clock: u64,
    last_reading: Instant,
    /// The coarsest rounding of any cost that has been checked.
    rounding: f64,
    /// The evaluation count at which the lane's own evaluations next reach a power of two.
    next_doubling: u64,
}

impl<O, S, C, T> Pricer<S, C> for IncrementalPricer<'_, '_, O, S, C, T>
where
    O: Objective<S, Output: IntoCost<Cost = C>>,
    S: SearchSpace,
    C: Cost,
    T: Tracker<S, C>,
{
    #[inline(always)]
    fn price(
        &mut self,
        walk: &mut Walk<'_, S, C>,
        walker: &mut (impl Walker<S, C> + ?Sized),
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        if let Some(cost) = walk.score.cost() {
            self.check_limits()?;
            let next_duty = self.next_duty();
            let (tracker, point, step) =
                (&mut self.tracker, walk.point.borrow(), &mut walk.moves[SLOT]);
            let mut refusals = 0;
            while refusals < MOST_REFUSALS {
                let mut is_written = false;
                let mut price_of = |proposal, step: &mut S::Move, rng: &mut Rng| {
                    is_written = proposal == Proposal::Drawn || tracker.suggest(point, step, rng);
                    if is_written { tracker.peek(point, cost, step) } else { None }
                };
                if let Some(first) = price_of(walker.propose(SLOT, point, step, rng), step, rng) {
                    let made = &mut self.full.evaluator.record.counts.evaluations;
                    let room = next_duty.saturating_sub(*made + 1);
                    let price_next = &mut |proposal, step: &mut S::Move, rng: &mut Rng| {
                        *made += 1;
                        price_of(proposal, step, rng)
                    };
                    let skim = Skim { point, current: &walk.score, step, rng, room, price_next };
                    if let Some(price) = walker.skim(first, skim) {
                        return self.settle(walk, price);
                    }
                    refusals = 0;
                }
                refusals += 1;
                if self.briefing.has_failed.get() {
                    if let Some(error) = self.briefing.fault.take() {
                        return Err(self.full.evaluator.fail(error, Some(walk.point.clone())));
                    } else if is_written {
                        // The full evaluation of this very move names the fault.
                        return self.evaluate_in_full(walk);
                    }
                }
            }
        }
        walk.draw(SLOT, walker, rng);
        self.evaluate_in_full(walk)
    }

    #[inline(always)]
    fn follow(&mut self, walk: &mut Walk<'_, S, C>, chosen: Option<usize>) -> Result<(), Halt> {
        match chosen {
            None => self.full.keep_best(walk, None),
            Some(slot) => {
                if !self.was_evaluated_in_full {
                    self.tracker.commit(walk.point.borrow(), &walk.moves[slot]);
                }
                self.full.take(walk, slot);
                if self.was_evaluated_in_full {
                    self.reset(walk.point.borrow());
                }
            }
        }
        self.was_evaluated_in_full = false;
        if self.is_nominated {
            self.nominate(walk);
        }
        if C::EXACT && self.full.evaluator.record.counts.evaluations >= self.next_doubling {
            walk.scores.clear();
            self.recount_exact_price(walk)?;
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.full.is_done()
    }
}

impl<O, S, C, T> IncrementalPricer<'_, '_, O, S, C, T>
where
    O: Objective<S, Output: IntoCost<Cost = C>>,
    S: SearchSpace,
    C: Cost,
    T: Tracker<S, C>,
{
    fn start_tracking(&mut self, walk: &mut Walk<'_, S, C>) -> Result<(), Halt> {
        self.full.evaluator.check_limits()?;
        self.reset(walk.point.borrow());
        if self.briefing.has_failed.get() {
            // A model gives up setting up if the search is cancelled.
            self.full.evaluator.check_limits()?;
        }
        if C::EXACT {
            return Ok(());
        }
        // Rounding errors would otherwise pile up from one walk to the next.
        let mut recount = Vec::new();
        let measured = self.full.evaluator.measure(walk.point.borrow(), &mut recount);
        if let Some(score) = recount.pop() {
            self.full.trail.copy(walk.point.borrow(), &score);
            walk.score = score;
        }
        measured
    }

    fn reset(&mut self, point: &S::Point) {
        self.briefing.has_failed.set(false);
        self.briefing.lend(|| self.tracker.reset(point));
    }

    /// Ends the round if no further step may be priced.
    #[inline(always)]
    fn check_limits(&mut self) -> Result<(), Halt> {
        if self.full.evaluator.record.counts.evaluations >= self.clock_due {
            return self.check_clock();
        }
        self.full.evaluator.check_counts()
    }

    /// Checks every limit, and plans the next reading of the clock.
    fn check_clock(&mut self) -> Result<(), Halt> {
        let evaluator = &mut *self.full.evaluator;
        let made = evaluator.record.counts.evaluations;
        if !evaluator.oracle.context.config.check_tracker {
            let began = std::mem::replace(&mut self.last_reading, Instant::now());
            let most =
                if self.briefing.is_slow.get() { SLOW_STEPS_PER_CLOCK } else { STEPS_PER_CLOCK };
            let is_quick = self.last_reading - began < QUICK_READINGS;
            self.steps_per_clock = if is_quick { (2 * self.steps_per_clock).min(most) } else { 1 };
            self.clock_due = made + self.steps_per_clock;
        }
        evaluator.check_limits()
    }

    /// The evaluation count at which a step must next do more than be counted, if its move is refused.
    #[inline]
    fn next_duty(&self) -> u64 {
        if self.looks_at_every_move {
            return 0;
        }
        let recount = if C::EXACT { self.next_doubling } else { u64::MAX };
        recount.min(self.clock_due).min(self.full.until).min(self.full.evaluator.alarm)
    }

    /// Enters the tracker's `price` for this turn's move, and pushes its score.
    #[inline(always)]
    fn settle(&mut self, walk: &mut Walk<'_, S, C>, price: C) -> Result<(), Halt> {
        let config = self.full.evaluator.oracle.context.config;
        if config.check_tracker {
            self.check(walk, &price)?;
        }
        if self.full.evaluator.record.annex.log.is_some() {
            self.log(walk, &price)?;
        }
        if !C::EXACT && config.is_met_by(&price) {
            return self.confirm(walk);
        }
        let evaluator = &mut *self.full.evaluator;
        let settled = evaluator.settle_score(Score::new(price, config.direction), &mut walk.scores);
        self.is_nominated = evaluator.record.kept.admits(&walk.scores[SLOT]);
        settled
    }

    fn evaluate_in_full(&mut self, walk: &mut Walk<'_, S, C>) -> Result<(), Halt> {
        // Of equal points the archive keeps the earliest, so the nominees go first.
        self.archive_nominees(walk);
        self.was_evaluated_in_full = true;
        self.full.evaluate(walk, SLOT)
    }

    /// Where the walk stopped, and its best point. That is recounted if it beats the `record` on a
    /// doubtful price.
    fn finish(
        mut self,
        mut walk: Walk<'_, S, C>,
        start: &Found<S, C>,
        record: &Score<C>,
    ) -> (Found<S, C>, Option<Found<S, C>>) {
        if !walk.is_torn {
            self.full.keep_best(&mut walk, None);
            if self.is_nominated {
                self.nominate(&mut walk);
            }
            self.archive_nominees(&mut walk);
        }
        let FullPricer { evaluator, trail, .. } = self.full;
        let (space, is_torn, end) = (walk.space, walk.is_torn, walk.into_solution());
        let Some(best) = trail.finish(space, &end) else { return (end, None) };

        // A price that met the target was recounted there and then, and so is in the record already.
        let has_met_target = evaluator.ending.as_ref().is_some_and(Ending::is_success);
        let is_record = !has_met_target && best.score() < record;
        let is_doubtful = is_torn || (!C::EXACT && (is_record || has_met_target));
        if !is_doubtful {
            return (end, Some(best));
        }
        if !is_record || space.fault(best.point()).is_some() {
            return (end, None);
        }
        let has_doubled = evaluator.record.counts.evaluations >= self.next_doubling;
        let Some(recount) = evaluator.recount(best.point()) else { return (end, None) };
        if has_doubled && !is_torn {
            judge_float_price(evaluator, self.objective, start.score(), &best, &recount);
        }
        (end, Some(best.rescored(recount)))
    }

    /// Compares the tracker's `price` for this turn's move with a recount.
    #[cold]
    fn check(&mut self, walk: &mut Walk<'_, S, C>, price: &C) -> Result<(), Halt> {
        let objective = self.full.evaluator.oracle.local.objective;
        self.rounding = self.rounding.max(walk.score.gap(&walk.score).rounding);
        match walk.visit(SLOT, |point, _| objective.cost_of(point, None)) {
            Ok(recounted) if agree(price, &recounted, &mut self.rounding) => Ok(()),
            Ok(recounted) => Err(self.refuse_price(walk, price, &recounted)),
            Err(error) => Err(self.full.evaluator.fail(error, Some(walk.neighbour(SLOT)))),
        }
    }

    /// Ends the search, as the tracker has mispriced this turn's move.
    fn refuse_price(&mut self, walk: &Walk<'_, S, C>, price: &C, recounted: &C) -> Halt {
        let rule = self.briefing.blame(|| self.tracker.reset(walk.point.borrow()));
        let step = format!("{:?}", walk.moves[SLOT]);
        let error = rule.unwrap_or_else(|| mispriced(step, price, recounted));
        self.full.evaluator.fail(error, Some(walk.point.clone()))
    }

    /// Recounts the walk's point, and ends the search if its exact price has gone wrong.
    #[cold]
    fn recount_exact_price(&mut self, walk: &Walk<'_, S, C>) -> Result<(), Halt> {
        let evaluator = &mut *self.full.evaluator;
        let (config, point) = (evaluator.oracle.context.config, walk.point.borrow());
        let first_due = STRIDES_BEFORE_RECOUNT * evaluator.oracle.context.capabilities.stride;
        self.next_doubling = next_doubling(evaluator);
        if evaluator.budget().spent >= first_due
            && let Some(recount) = evaluator.recount(point)
            && let Some((price, recounted)) = walk.score.cost().zip(recount.cost())
            && price != recounted
        {
            let ending = match self.briefing.blame(|| self.tracker.reset(point)) {
                Some(error) => Ending::Failed(error, Some(point.to_owned())),
                None => Inquiry::new(self.objective, walk.space, config)
                    .explain(point, price, recounted),
            };
            // The recount may itself have met a target, which the failure outranks.
            evaluator.ending = None;
            return Err(evaluator.end(ending));
        }
        Ok(())
    }

    /// Logs this turn's move. A log reports its costs, so the move is recounted if there is room.
    #[cold]
    fn log(&mut self, walk: &mut Walk<'_, S, C>, price: &C) -> Result<(), Halt> {
        let evaluator = &mut *self.full.evaluator;
        if let Some(log) = evaluator.record.annex.log.as_mut().filter(|log| !log.has_room()) {
            log.skip();
            return Ok(());
        }
        let point = walk.neighbour(SLOT);
        evaluator.record.counts.surplus += 1;
        let cost = match evaluator.oracle.local.objective.cost_of(point.borrow(), None) {
            Ok(recounted) if C::EXACT && recounted != *price => {
                return Err(self.refuse_price(walk, price, &recounted));
            }
            Ok(recounted) => Some(recounted),
            Err(error) if evaluator.oracle.context.config.tolerates(&error) => None,
            Err(error) => return Err(evaluator.fail(error, Some(point))),
        };
        if let Some(log) = &mut evaluator.record.annex.log {
            log.push(|| Solution::new(point, Score::of(cost, walk.score.direction())));
        }
        Ok(())
    }

    /// Recounts this turn's move, whose tracked price would end the search.
    #[cold]
    fn confirm(&mut self, walk: &mut Walk<'_, S, C>) -> Result<(), Halt> {
        let evaluator = &mut *self.full.evaluator;
        evaluator.record.counts.evaluations += 1;
        if let Some(score) = walk.visit(SLOT, |point, _| evaluator.recount(point)) {
            walk.scores.push(score);
        }
        evaluator.check_counts()
    }

    /// Notes this turn's move for the archive. Its score is gone if the move was taken.
    #[cold]
    fn nominate(&mut self, walk: &mut Walk<'_, S, C>) {
        self.is_nominated = false;
        let trail = &mut self.full.trail;
        match walk.scores.pop() {
            Some(score) => trail.nominate(Some(std::mem::take(&mut walk.moves[SLOT])), score),
            None => trail.nominate(None, walk.score.clone()),
        }
        if trail.is_full(walk.space) {
            self.archive_nominees(walk);
        }
    }

    fn archive_nominees(&mut self, walk: &mut Walk<'_, S, C>) {
        let (FullPricer { evaluator, trail, .. }, space) = (&mut self.full, walk.space);
        walk.is_torn = true;
        trail.offer_nominees(space, walk.point.borrow_mut(), |point, score| {
            // The last evaluation of the budget is for the walk's best.
            let can_recount = evaluator.record.counts.evaluations + 1 < evaluator.allowance.limit;
            let kept = &mut evaluator.record.kept;
            let is_admitted = kept.admits(score) && (C::EXACT || can_recount);
            if is_admitted && C::EXACT {
                kept.offer(space, point, score);
            } else if is_admitted && !kept.holds(space, point) {
                evaluator.recount(point);
            }
            is_admitted
        });
        walk.is_torn = false;
    }
}
