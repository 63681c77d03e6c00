//! The walk: moves made in place, and priced by a tracker where there is one.

use std::borrow::{Borrow, BorrowMut};

use super::backend::call;
use super::evaluate::{Evaluator, Found};
use super::mispricing::mispriced;
use super::trail::Trail;
use crate::cost::agree;
use crate::objective::{Preparation, setup_time, tracker_of};
use crate::optimizer::{Halt, MoveCounts, Proposal, Round, Walked, Walker};
use crate::panics::guarded;
use crate::search::termination::Ending;
use crate::{Cost, CostOf, Objective, Owned, Rng, Score, SearchSpace, Solution, Tracker};

/// After this many moves in a row that a tracker declines, the next is evaluated in full.
const MOST_REFUSALS: usize = 100;

/// The clock is read once in this many tracked steps, as reading it takes longer than most do.
const STEPS_PER_CLOCK: u64 = 64;

/// Exact prices are first recounted after this many strides. A recount takes a fraction of a stride.
const STRIDES_BEFORE_RECOUNT: u64 = 32;

struct Walk<'l, 'a, O: Objective<S>, S: SearchSpace, T> {
    evaluator: &'l mut Evaluator<'a, O, S>,
    space: &'a S,
    tracker: Option<T>,
    point: Owned<S>,
    score: Score<CostOf<O, S>>,
    /// This turn's moves, and the scores of those priced so far.
    steps: Vec<S::Move>,
    scores: Vec<Score<CostOf<O, S>>>,
    /// Whether a move of this turn was evaluated without the tracker, which then cannot commit it.
    recounted: bool,
    /// Whether the archive may want this turn's move, which has only the tracker's price.
    nominated: bool,
    /// Set while a move is half made, in case the space panics.
    torn: bool,
    trail: Trail<S, CostOf<O, S>>,
    /// The evaluation count at which a tracked step next reads the clock.
    clock_due: u64,
    /// One less than the steps between readings, which is a power of two.
    clock_mask: u64,
    /// The coarsest rounding of any cost that has been checked.
    rounding: f64,
    /// The evaluation count at which the lane's own evaluations next reach a power of two.
    next_doubling: u64,
}

pub fn walk<O: Objective<S>, S: SearchSpace>(
    evaluator: &mut Evaluator<'_, O, S>,
    start: &Found<O, S>,
    steps: u64,
    walker: &mut impl Walker<S, CostOf<O, S>>,
    rng: &mut Rng,
) -> Result<Walked<S::Point, CostOf<O, S>>, Halt> {
    let (space, made) = (evaluator.oracle.context.space, evaluator.record.counts.evaluations);
    let (mut tracker, mut steps) = (tracker_of(evaluator.oracle.local.objective), steps);
    let width = if tracker.is_some() { 1 } else { evaluator.budget.batch };
    if tracker.is_some() && !CostOf::<O, S>::EXACT {
        // Tracked floats drift, so the end of the budget is kept for recounting the best of them.
        let recounts = 2 + evaluator.record.kept.best_count();
        match (evaluator.budget.limit - made).saturating_sub(recounts as u64) {
            0..=2 => tracker = None,
            spare => steps = steps.min(spare),
        }
    }
    let before = evaluator.record.standard();
    let next_doubling = next_doubling(evaluator);
    let mut walk = Walk {
        evaluator,
        space,
        tracker,
        point: start.point().to_owned(),
        score: start.score().clone(),
        steps: std::iter::repeat_with(S::Move::default).take(width).collect(),
        scores: Vec::with_capacity(width),
        recounted: false,
        nominated: false,
        torn: false,
        trail: Trail::new(start.score().clone()),
        clock_due: 0,
        clock_mask: STEPS_PER_CLOCK - 1,
        rounding: 0.0,
        next_doubling,
    };
    let result = guarded(|| walk.run(made.saturating_add(steps), walker, rng));
    let result = result.unwrap_or_else(|panic| Err(walk.evaluator.fail(panic, None)));
    let walked = guarded(|| walk.finish(start, &before.best));
    let walked = walked.unwrap_or_else(|panic| Err(evaluator.fail(panic, None)));
    evaluator.confirm_best(before);
    MoveCounts::add_all(&mut evaluator.record.moves, walker.moves());
    result.and(walked)
}

fn next_doubling<O: Objective<S>, S: SearchSpace>(evaluator: &Evaluator<'_, O, S>) -> u64 {
    let spent = evaluator.spent();
    evaluator.record.counts.evaluations + ((spent + 1).next_power_of_two() - spent)
}

impl<O: Objective<S>, S: SearchSpace, T: Tracker<S, CostOf<O, S>>> Walk<'_, '_, O, S, T> {
    fn run(
        &mut self,
        until: u64,
        walker: &mut impl Walker<S, CostOf<O, S>>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        self.start_tracking()?;
        let has_exact_prices = O::MAY_BE_TRACKED && CostOf::<O, S>::EXACT && self.tracker.is_some();
        let mut pause = if has_exact_prices { until.min(self.next_doubling) } else { until };
        loop {
            if self.steps.len() > 1 && self.evaluator.takes_many(self.steps.len()) {
                self.price_together(walker, rng)?;
            } else {
                for slot in 0..self.steps.len() {
                    self.price(slot, walker, rng)?;
                }
            }
            let choice =
                walker.choose(self.point.borrow(), &self.score, &self.steps, &self.scores, rng);
            if self.scores.iter().any(|score| *score < self.trail.best) {
                self.keep_best_priced(choice);
            }
            if let Some(slot) = choice {
                self.take(slot);
            }
            if O::MAY_BE_TRACKED && self.nominated {
                self.nominate();
            }
            self.scores.clear();
            self.recounted = false;
            if self.evaluator.record.counts.evaluations >= pause {
                if has_exact_prices && pause == self.next_doubling {
                    self.recount_exact_price()?;
                }
                if self.evaluator.record.counts.evaluations >= until {
                    return Ok(());
                }
                pause = until.min(self.next_doubling);
            }
        }
    }

    /// Enters the walk's best point, which is recounted if it beats the `record` on a doubtful price.
    fn finish(
        mut self,
        start: &Found<O, S>,
        record: &Score<CostOf<O, S>>,
    ) -> Result<Walked<S::Point, CostOf<O, S>>, Halt> {
        if !self.torn {
            self.keep_best_priced(None);
        }
        if O::MAY_BE_TRACKED && !self.torn {
            if self.nominated {
                self.nominate();
            }
            self.archive_nominees();
        }
        let drifts = self.drifts();
        let has_doubled = self.evaluator.record.counts.evaluations >= self.next_doubling;
        let Self { evaluator, space, tracker, point, score, torn, trail, .. } = self;
        let end = Solution::new(point, score);
        let mut best = trail.finish(space, &end);
        // A price that met the target was recounted there and then.
        let confirmed = evaluator.ending.as_ref().is_some_and(Ending::is_success);
        let is_record = !confirmed && best.as_ref().is_some_and(|best| best.score() < record);
        if let Some(doubtful) = best.take_if(|_| torn || (drifts && (is_record || confirmed)))
            && (is_record && tracker.is_some() && space.fault(doubtful.point()).is_none())
            && let Some(score) = evaluator.recount(doubtful.point())
        {
            if has_doubled && !torn {
                evaluator.judge_float_price(start.score(), &doubtful, &score);
            }
            best = Some(Solution::new(doubtful.into_point(), score));
        }
        best.iter().for_each(|best| evaluator.record.offer(best));
        let best = best.unwrap_or_else(|| start.clone());
        if evaluator.ending.is_some() { Err(Halt(())) } else { Ok(Walked { end, best }) }
    }

    /// Whether the tracker's prices are to be recounted before they are reported.
    fn drifts(&self) -> bool {
        !CostOf::<O, S>::EXACT && self.tracker.is_some()
    }

    fn start_tracking(&mut self) -> Result<(), Halt> {
        if !O::MAY_BE_TRACKED {
            return Ok(());
        }
        let Some(tracker) = &mut self.tracker else { return Ok(()) };
        self.evaluator.admit(true)?;
        if let Some(guide) = tracker.guide() {
            let context = &self.evaluator.oracle.context;
            // A time limit has no estimate at first.
            let (spent, size) = (self.evaluator.spent(), self.space.size() as u64);
            let left = self.evaluator.left().unwrap_or(if spent < size { 0 } else { u64::MAX });
            let elapsed = context.config.clock.elapsed();
            let time_left = context.time_limit.map(|limit| limit.saturating_sub(elapsed));
            let deadline = time_left.map(|left| elapsed + setup_time(left));
            guide.prepare(&Preparation {
                search: context.config.id.number(),
                direction: self.score.direction(),
                budget: spent.saturating_add(left),
                time_left,
                stop: &|| context.config.interruption(deadline).is_some(),
            });
            self.evaluator.admit(true)?;
        }
        tracker.reset(self.point.borrow());
        if tracker.guide().is_some_and(|guide| guide.is_slow()) {
            self.clock_mask = 0;
        }
        if CostOf::<O, S>::EXACT {
            return Ok(());
        }
        // Rounding errors would otherwise pile up from one walk to the next.
        let mut recount = Vec::new();
        let measured = self.evaluator.measure(self.point.borrow(), &mut recount);
        if let Some(score) = recount.pop() {
            self.trail.copy(self.point.borrow(), &score);
            self.score = score;
        }
        measured
    }

    /// Gets a move for `slot`, and pushes its score.
    #[inline]
    fn price(
        &mut self,
        slot: usize,
        walker: &mut impl Walker<S, CostOf<O, S>>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        if O::MAY_BE_TRACKED
            && let (Some(tracker), Some(cost)) = (&mut self.tracker, self.score.cost())
        {
            let (config, made) =
                (self.evaluator.oracle.context.config, self.evaluator.record.counts.evaluations);
            let timed = made >= self.clock_due;
            if timed && !config.check_tracker {
                self.clock_due = (made | self.clock_mask) + 1;
            }
            self.evaluator.admit(timed)?;
            let (point, step) = (self.point.borrow(), &mut self.steps[slot]);
            for _ in 0..MOST_REFUSALS {
                let is_written = match walker.propose(slot, point, step, rng) {
                    Proposal::Drawn => true,
                    Proposal::Suggested => tracker.suggest(point, step, rng),
                    Proposal::Repair => {
                        let memory = walker.repair_memory();
                        tracker.guide().is_some_and(|guide| guide.repair(point, memory, step, rng))
                    }
                };
                if !is_written || tracker.guide().is_some_and(|guide| guide.skips(point, step)) {
                    continue;
                }
                if let Some(tracked) = tracker.peek(point, cost, step) {
                    if config.check_tracker {
                        self.check(slot, &tracked)?;
                    }
                    if self.evaluator.record.annex.log.is_some() {
                        self.log(slot, &tracked)?;
                    }
                    if !CostOf::<O, S>::EXACT && config.is_met_by(&tracked) {
                        return self.confirm(slot);
                    }
                    let score = Score::new(tracked, config.direction);
                    let settled = self.evaluator.settle_score(score, &mut self.scores);
                    self.nominated = self.evaluator.record.kept.admits(&self.scores[slot]);
                    return settled;
                }
                if tracker.guide().is_some_and(|guide| guide.has_failed()) {
                    self.archive_nominees();
                    return self.evaluate_in_full(slot);
                }
            }
            // Of equal points the archive keeps the earliest.
            self.archive_nominees();
        }
        self.draw(slot, walker, rng);
        self.evaluate_in_full(slot)
    }

    #[inline]
    fn evaluate_in_full(&mut self, slot: usize) -> Result<(), Halt> {
        self.recounted = true;
        self.visit(slot, |walk| walk.evaluator.measure(walk.point.borrow(), &mut walk.scores))
    }

    fn price_together(
        &mut self,
        walker: &mut impl Walker<S, CostOf<O, S>>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        while self.scores.len() < self.steps.len() {
            let slots = (self.scores.len()..self.steps.len()).take(self.evaluator.affordable()?);
            let neighbours: Vec<_> = slots
                .map(|slot| {
                    self.draw(slot, walker, rng);
                    self.visit(slot, |walk| walk.point.clone())
                })
                .collect();
            let neighbours: Vec<_> = neighbours.iter().map(Borrow::borrow).collect();
            self.evaluator.measure_together(&neighbours, &mut self.scores)?;
        }
        Ok(())
    }

    /// Gets a move for `slot` without the tracker.
    #[inline]
    fn draw(&mut self, slot: usize, walker: &mut impl Walker<S, CostOf<O, S>>, rng: &mut Rng) {
        let (point, step) = (self.point.borrow(), &mut self.steps[slot]);
        if walker.propose(slot, point, step, rng) != Proposal::Drawn {
            self.space.draw_move(point, step, rng);
        }
    }

    /// Makes the move in `slot`, has a look, and takes the move back.
    #[inline]
    fn visit<R>(&mut self, slot: usize, look: impl FnOnce(&mut Self) -> R) -> R {
        self.torn = true;
        self.space.apply(self.point.borrow_mut(), &mut self.steps[slot]);
        let seen = look(self);
        self.space.undo(self.point.borrow_mut(), &mut self.steps[slot]);
        self.torn = false;
        seen
    }

    #[inline]
    fn take(&mut self, slot: usize) {
        let step = &mut self.steps[slot];
        if let Some(tracker) = self.tracker.as_mut().filter(|_| !self.recounted) {
            tracker.commit(self.point.borrow(), step);
        }
        self.torn = true;
        self.space.apply(self.point.borrow_mut(), step);
        self.score = self.scores.swap_remove(slot);
        self.scores.clear();
        self.trail.follow(self.space, self.point.borrow(), step, &self.score);
        self.torn = false;
        if let Some(tracker) = self.tracker.as_mut().filter(|_| self.recounted) {
            tracker.reset(self.point.borrow());
        }
    }

    /// Copies any new best among this turn's moves, unless the one `taken` is as good.
    fn keep_best_priced(&mut self, taken: Option<usize>) {
        for slot in 0..self.scores.len() {
            let score = &self.scores[slot];
            if *score < self.trail.best && taken.is_none_or(|taken| *score < self.scores[taken]) {
                self.visit(slot, |walk| walk.trail.copy(walk.point.borrow(), &walk.scores[slot]));
            }
        }
    }

    /// Compares the tracker's price for the move in `slot` with a recount.
    #[cold]
    fn check(&mut self, slot: usize, tracked: &CostOf<O, S>) -> Result<(), Halt> {
        let objective = self.evaluator.oracle.local.objective;
        self.rounding = self.rounding.max(self.score.gap(&self.score).rounding);
        let (error, point) = match self.visit(slot, |walk| call(objective, walk.point.borrow())) {
            Ok(recounted) if agree(tracked, &recounted, &mut self.rounding) => return Ok(()),
            Ok(recounted) => return Err(self.refuse_price(slot, tracked, &recounted)),
            Err(error) => (error, self.visit(slot, |walk| walk.point.clone())),
        };
        Err(self.evaluator.fail(error, Some(point)))
    }

    /// Ends the search, as the tracker has mispriced the move in `slot`.
    fn refuse_price(
        &mut self,
        slot: usize,
        tracked: &CostOf<O, S>,
        recounted: &CostOf<O, S>,
    ) -> Halt {
        let guide = self.tracker.as_mut().and_then(Tracker::guide);
        let rule = guide.and_then(|guide| guide.blame(self.point.borrow()));
        let step = format!("{:?}", self.steps[slot]);
        let error = rule.unwrap_or_else(|| mispriced(step, tracked, recounted));
        self.evaluator.fail(error, Some(self.point.clone()))
    }

    /// Recounts the walker's point, and ends the search if its exact price has gone wrong.
    #[cold]
    fn recount_exact_price(&mut self) -> Result<(), Halt> {
        let is_due = self.evaluator.spent() >= STRIDES_BEFORE_RECOUNT * self.evaluator.stride();
        self.next_doubling = next_doubling(self.evaluator);
        let point = self.point.borrow();
        if is_due
            && let Some(recount) = self.evaluator.recount(point)
            && let Some((tracked, recounted)) = self.score.cost().zip(recount.cost())
            && tracked != recounted
        {
            let guide = self.tracker.as_mut().and_then(Tracker::guide);
            let ending = match guide.and_then(|guide| guide.blame(point)) {
                Some(error) => Ending::Failed(error, Some(point.to_owned())),
                None => self.evaluator.inquiry().explain(point, tracked, recounted),
            };
            // The recount may itself have met a target, which the failure outranks.
            self.evaluator.ending = None;
            return Err(self.evaluator.end(ending));
        }
        Ok(())
    }

    /// Logs the move in `slot`. A log reports its costs, so the move is recounted if there is room.
    #[cold]
    fn log(&mut self, slot: usize, tracked: &CostOf<O, S>) -> Result<(), Halt> {
        if let Some(log) = self.evaluator.record.annex.log.as_mut().filter(|log| !log.has_room()) {
            log.skip();
            return Ok(());
        }
        let point = self.visit(slot, |walk| walk.point.clone());
        self.evaluator.record.counts.surplus += 1;
        let cost = match call(self.evaluator.oracle.local.objective, point.borrow()) {
            Ok(recounted) if CostOf::<O, S>::EXACT && recounted != *tracked => {
                return Err(self.refuse_price(slot, tracked, &recounted));
            }
            Ok(recounted) => Some(recounted),
            Err(error) if self.evaluator.oracle.context.config.tolerates(&error) => None,
            Err(error) => return Err(self.evaluator.fail(error, Some(point))),
        };
        if let Some(log) = &mut self.evaluator.record.annex.log {
            log.push(|| Solution::new(point, Score::of(cost, self.score.direction())));
        }
        Ok(())
    }

    /// Recounts the move in `slot`, whose tracked price would end the search.
    #[cold]
    fn confirm(&mut self, slot: usize) -> Result<(), Halt> {
        self.evaluator.record.counts.evaluations += 1;
        let score = self.visit(slot, |walk| walk.evaluator.recount(walk.point.borrow()));
        self.scores.extend(score);
        self.evaluator.admit(false)
    }

    /// Notes this turn's one move for the archive. Its score is gone if it was taken.
    #[cold]
    fn nominate(&mut self) {
        self.nominated = false;
        match self.scores.pop() {
            Some(score) => self.trail.nominate(Some(std::mem::take(&mut self.steps[0])), score),
            None => self.trail.nominate(None, self.score.clone()),
        }
        if self.trail.is_full(self.space) {
            self.archive_nominees();
        }
    }

    fn archive_nominees(&mut self) {
        let (drifts, Self { evaluator, space, point, torn, trail, .. }) =
            (self.drifts(), &mut *self);
        *torn = true;
        trail.offer_nominees(space, (*point).borrow_mut(), |point, score| {
            // The last evaluation is for the walk's best.
            let spare = evaluator.record.counts.evaluations + 1 < evaluator.budget.limit;
            let kept = &mut evaluator.record.kept;
            let admitted = kept.admits(score) && (spare || !drifts);
            if admitted && !drifts {
                kept.offer(*space, point, score);
            } else if admitted && !kept.holds(*space, point) {
                evaluator.recount(point);
            }
            admitted
        });
        self.torn = false;
    }
}
