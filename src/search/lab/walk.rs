//! The walk: moves made in place, and priced by a tracker where there is one.

use std::borrow::{Borrow, BorrowMut};

use super::evaluate::{agree, call};
use super::keeper::Keeper;
use super::{Found, Lab};
use crate::optimizer::{Halt, Proposal, Walked, Walker};
use crate::{Cost, CostOf, Error, Objective, Owned, Rng, Score, SearchSpace, Solution, Tracker};

/// After this many moves in a row that a tracker declines, the next is evaluated in full.
const MOST_REFUSALS: usize = 100;

/// The clock is read once in this many tracked steps, as reading it takes longer than most do.
const STEPS_PER_CLOCK: u64 = 64;

struct Walk<'l, 'a, O: Objective<S>, S: SearchSpace, T> {
    lab: &'l mut Lab<'a, O, S>,
    tracker: Option<T>,
    point: Owned<S>,
    score: Score<CostOf<O, S>>,
    /// This turn's moves, and the scores of those priced so far.
    steps: Vec<S::Move>,
    scores: Vec<Score<CostOf<O, S>>>,
    /// Whether a move of this turn was evaluated without the tracker, which then cannot commit it.
    recounted: bool,
    /// Set while a move is half made, in case the space panics.
    torn: bool,
    keeper: Keeper<S, CostOf<O, S>>,
    /// The coarsest rounding of any cost that has been checked.
    rounding: f64,
}

pub(super) fn walk<O: Objective<S>, S: SearchSpace>(
    lab: &mut Lab<'_, O, S>,
    start: &Found<O, S>,
    steps: u64,
    walker: &mut impl Walker<S, CostOf<O, S>>,
    rng: &mut Rng,
) -> Result<Walked<S::Point, CostOf<O, S>>, Halt> {
    let (space, until) = (lab.space, lab.page.counts.evaluations.saturating_add(steps));
    let tracker = lab.objective.tracker();
    let width = if tracker.is_some() { 1 } else { lab.allowance.batch };
    let mut walk = Walk {
        lab,
        tracker,
        point: start.point().to_owned(),
        score: start.score().clone(),
        steps: std::iter::repeat_with(S::Move::default).take(width).collect(),
        scores: Vec::with_capacity(width),
        recounted: false,
        torn: false,
        keeper: Keeper::new(start.score().clone()),
        rounding: 0.0,
    };
    let result = super::guarded(|| walk.run(until, walker, rng));
    let result = result.unwrap_or_else(|panic| Err(walk.lab.fail(panic, None)));
    if walk.torn {
        return Err(Halt(()));
    }
    if result.is_err() {
        walk.keep_best_priced(None);
    }
    let end = Solution::new(walk.point, walk.score);
    let best = walk.keeper.finish(space, &end).unwrap_or_else(|| start.clone());
    walk.lab.page.offer(&best);
    result.map(|()| Walked { end, best })
}

impl<O: Objective<S>, S: SearchSpace, T: Tracker<S, CostOf<O, S>>> Walk<'_, '_, O, S, T> {
    fn run(
        &mut self,
        until: u64,
        walker: &mut impl Walker<S, CostOf<O, S>>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        self.start_tracking()?;
        loop {
            if self.steps.len() > 1 && self.tracker.is_none() && self.lab.evaluates_together() {
                self.price_together(walker, rng)?;
            } else {
                for slot in 0..self.steps.len() {
                    self.price(slot, walker, rng)?;
                }
            }
            let choice =
                walker.choose(self.point.borrow(), &self.score, &self.steps, &self.scores, rng);
            if self.scores.iter().any(|score| *score < self.keeper.score) {
                self.keep_best_priced(choice);
            }
            if let Some(slot) = choice {
                self.take(slot);
            }
            self.scores.clear();
            self.recounted = false;
            if self.lab.page.counts.evaluations >= until {
                return Ok(());
            }
        }
    }

    fn start_tracking(&mut self) -> Result<(), Halt> {
        let Some(tracker) = &mut self.tracker else { return Ok(()) };
        self.lab.admit(true)?;
        tracker.reset(self.point.borrow());
        if CostOf::<O, S>::EXACT {
            return Ok(());
        }
        // Rounding errors would otherwise pile up from one walk to the next.
        let mut recount = Vec::new();
        let measured = self.lab.measure(self.point.borrow(), &mut recount);
        if let Some(score) = recount.pop() {
            self.keeper.copy(self.point.borrow(), &score);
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
        if let (Some(tracker), Some(cost)) = (&mut self.tracker, self.score.cost()) {
            self.lab.admit(self.lab.page.counts.evaluations.is_multiple_of(STEPS_PER_CLOCK))?;
            let (point, step) = (self.point.borrow(), &mut self.steps[slot]);
            for _ in 0..MOST_REFUSALS {
                let drawn = walker.propose(slot, point, step, rng) == Proposal::Drawn;
                if (drawn || tracker.suggest(point, step, rng))
                    && let Some(tracked) = tracker.peek(point, cost, step)
                {
                    if self.lab.rules.check_tracker {
                        self.check(slot, &tracked)?;
                    }
                    let settled = self.lab.settle_cost(tracked, &mut self.scores);
                    if self.lab.page.podium.is_some() {
                        self.nominate(slot);
                    }
                    return settled;
                }
            }
        }
        self.draw(slot, walker, rng);
        self.recounted = true;
        self.visit(slot, |walk| walk.lab.measure(walk.point.borrow(), &mut walk.scores))
    }

    fn price_together(
        &mut self,
        walker: &mut impl Walker<S, CostOf<O, S>>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let neighbours: Vec<_> = (0..self.steps.len())
            .map(|slot| {
                self.draw(slot, walker, rng);
                self.visit(slot, |walk| walk.point.clone())
            })
            .collect();
        self.lab.measure_all(&neighbours, &mut self.scores)
    }

    /// Gets a move for `slot` without the tracker.
    #[inline]
    fn draw(&mut self, slot: usize, walker: &mut impl Walker<S, CostOf<O, S>>, rng: &mut Rng) {
        let (point, step) = (self.point.borrow(), &mut self.steps[slot]);
        if walker.propose(slot, point, step, rng) != Proposal::Drawn {
            self.lab.space.draw_move(point, step, rng);
        }
    }

    /// Makes the move in `slot`, has a look, and takes the move back.
    #[inline]
    fn visit<R>(&mut self, slot: usize, look: impl FnOnce(&mut Self) -> R) -> R {
        self.torn = true;
        self.lab.space.apply(self.point.borrow_mut(), &mut self.steps[slot]);
        let seen = look(self);
        self.lab.space.undo(self.point.borrow_mut(), &mut self.steps[slot]);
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
        self.lab.space.apply(self.point.borrow_mut(), step);
        self.score = self.scores.swap_remove(slot);
        self.scores.clear();
        self.keeper.follow(self.lab.space, self.point.borrow(), step, &self.score);
        self.torn = false;
        if let Some(tracker) = self.tracker.as_mut().filter(|_| self.recounted) {
            tracker.reset(self.point.borrow());
        }
    }

    /// Copies any new best among this turn's moves, unless the one `taken` is as good.
    fn keep_best_priced(&mut self, taken: Option<usize>) {
        for slot in 0..self.scores.len() {
            let score = &self.scores[slot];
            if *score < self.keeper.score && taken.is_none_or(|taken| *score < self.scores[taken]) {
                self.visit(slot, |walk| walk.keeper.copy(walk.point.borrow(), &walk.scores[slot]));
            }
        }
    }

    /// Compares the tracker's price for the move in `slot` with a recount.
    #[cold]
    fn check(&mut self, slot: usize, tracked: &CostOf<O, S>) -> Result<(), Halt> {
        let objective = self.lab.objective;
        self.rounding = self.rounding.max(self.score.gap(&self.score).rounding);
        let (error, point) = match self.visit(slot, |walk| call(objective, walk.point.borrow())) {
            Ok(recounted) if agree(tracked, &recounted, &mut self.rounding) => return Ok(()),
            Ok(recounted) => {
                let step = format!("{:?}", self.steps[slot]);
                let (tracked, recounted) = (format!("{tracked:?}"), format!("{recounted:?}"));
                (Error::Tracker { step, tracked, recounted }, self.point.clone())
            }
            Err(error) => (error, self.visit(slot, |walk| walk.point.clone())),
        };
        Err(self.lab.fail(error, Some(point)))
    }

    /// Offers the point after the move in `slot`, just priced by the tracker, to the best few.
    #[cold]
    fn nominate(&mut self, slot: usize) {
        if self.lab.page.has_place_for(&self.scores[slot]) {
            self.visit(slot, |Self { lab, point, scores, .. }| {
                lab.page.nominate(lab.space, (*point).borrow(), &scores[slot]);
            });
        }
    }
}
