//! Pricing a walk by full evaluations. Moves are made in place, so a step copies no point.

use std::borrow::{Borrow, BorrowMut};

use super::evaluate::{Evaluator, Found};
use super::trail::Trail;
use crate::optimizer::walk::{Pricer, Walk};
use crate::optimizer::{Halt, MoveCounts, Walked, Walker};
use crate::panics::guarded;
use crate::search::record::Baseline;
use crate::{Cost, Error, Rng, SearchSpace};

/// Walks from `start` for so many `steps`, with `width` moves at each turn.
pub fn walk_in_full<S: SearchSpace, C: Cost>(
    evaluator: &mut Evaluator<'_, S, C>,
    start: &Found<S, C>,
    steps: u64,
    width: usize,
    walker: &mut impl Walker<S, C>,
    rng: &mut Rng,
) -> Result<Walked<S::Point, C>, Halt> {
    let baseline = evaluator.record.baseline();
    let mut walk = Walk::new(evaluator.space(), start, width);
    let mut pricer = FullPricer::new(evaluator, start, steps);
    if let Err(panic) = guarded(|| walk.run(&mut pricer, walker, rng)) {
        pricer.evaluator.fail(panic, None);
    }
    let ends = pricer.finish(walk);
    evaluator.close_walk(start, ends, baseline, walker.moves())
}

/// Where a walk stopped, and its best point unless that is its start.
pub type Ends<S, C> = (Found<S, C>, Option<Found<S, C>>);

pub struct FullPricer<'r, 'a, S: SearchSpace, C: Cost> {
    pub evaluator: &'r mut Evaluator<'a, S, C>,
    pub trail: Trail<S, C>,
    /// The evaluation count at which the walk ends.
    pub until: u64,
}

impl<'r, 'a, S: SearchSpace, C: Cost> FullPricer<'r, 'a, S, C> {
    pub fn new(evaluator: &'r mut Evaluator<'a, S, C>, start: &Found<S, C>, steps: u64) -> Self {
        let until = evaluator.record.counts.evaluations.saturating_add(steps);
        Self { evaluator, trail: Trail::new(start.score().clone()), until }
    }

    /// Evaluates the point that the move in `slot` leads to, and pushes its score.
    #[inline(always)]
    pub fn evaluate(&mut self, walk: &mut Walk<'_, S, C>, slot: usize) -> Result<(), Halt> {
        walk.visit(slot, |point, scores| self.evaluator.measure(point, scores))
    }

    /// Prices a turn on copies of the neighbours, which threads or a batch objective can take at once.
    fn price_together(
        &mut self,
        walk: &mut Walk<'_, S, C>,
        walker: &mut (impl Walker<S, C> + ?Sized),
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        while walk.scores.len() < walk.moves.len() {
            let first = walk.scores.len();
            let end = walk.moves.len().min(first.saturating_add(self.evaluator.affordable()?));
            let neighbours = walk.draw_neighbours(first..end, walker, rng);
            self.evaluator.measure_owned(&neighbours, &mut walk.scores)?;
        }
        Ok(())
    }

    /// Copies any new best among this turn's moves, unless the one that is `taken` is as good.
    #[inline(always)]
    pub fn keep_best(&mut self, walk: &mut Walk<'_, S, C>, taken: Option<usize>) {
        for slot in 0..walk.scores.len() {
            let score = &walk.scores[slot];
            if *score < self.trail.best && taken.is_none_or(|taken| *score < walk.scores[taken]) {
                self.copy_best(walk, slot);
            }
        }
    }

    #[cold]
    fn copy_best(&mut self, walk: &mut Walk<'_, S, C>, slot: usize) {
        walk.visit(slot, |point, scores| self.trail.copy(point, &scores[slot]));
    }

    /// Makes the move in `slot` for good. The turn's scores are then gone.
    #[inline(always)]
    pub fn take(&mut self, walk: &mut Walk<'_, S, C>, slot: usize) {
        let step = &mut walk.moves[slot];
        walk.is_torn = true;
        walk.space.apply(walk.point.borrow_mut(), step);
        walk.score = walk.scores.swap_remove(slot);
        walk.scores.clear();
        self.trail.follow(walk.space, walk.point.borrow(), step, &walk.score);
        walk.is_torn = false;
    }

    /// The ends of a `walk` that has stopped, even in the middle of a turn.
    fn finish(mut self, mut walk: Walk<'_, S, C>) -> Result<Ends<S, C>, Error> {
        guarded(|| {
            if walk.is_torn {
                // The trail cannot lead back from a point that a panic has left half moved.
                return (walk.into_solution(), None);
            }
            self.keep_best(&mut walk, None);
            let (space, end) = (walk.space, walk.into_solution());
            let best = self.trail.finish(space, &end);
            (end, best)
        })
    }
}

impl<S: SearchSpace, C: Cost> Pricer<S, C> for FullPricer<'_, '_, S, C> {
    #[inline(always)]
    fn price(
        &mut self,
        walk: &mut Walk<'_, S, C>,
        walker: &mut (impl Walker<S, C> + ?Sized),
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let width = walk.moves.len();
        if width > 1 && self.evaluator.takes_many(width) {
            return self.price_together(walk, walker, rng);
        }
        for slot in 0..width {
            walk.draw(slot, walker, rng);
            self.evaluate(walk, slot)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn follow(&mut self, walk: &mut Walk<'_, S, C>, chosen: Option<usize>) -> Result<(), Halt> {
        self.keep_best(walk, chosen);
        if let Some(slot) = chosen {
            self.take(walk, slot);
        }
        Ok(())
    }

    #[inline]
    fn is_done(&self) -> bool {
        self.evaluator.record.counts.evaluations >= self.until
    }
}

impl<S: SearchSpace, C: Cost> Evaluator<'_, S, C> {
    /// Enters the best point and the `moves` of a walk from `start`, which began at this `baseline`.
    pub fn close_walk(
        &mut self,
        start: &Found<S, C>,
        ends: Result<Ends<S, C>, Error>,
        baseline: Baseline<C>,
        moves: &[MoveCounts],
    ) -> Result<Walked<S::Point, C>, Halt> {
        let walked = match ends {
            Ok((end, Some(best))) => {
                self.record.offer(&best);
                Ok(Walked { end, best })
            }
            Ok((end, None)) => Ok(Walked { end, best: start.clone() }),
            Err(panic) => Err(self.fail(panic, None)),
        };
        self.confirm_best(baseline);
        MoveCounts::add_all(&mut self.record.moves, moves);
        if self.ending.is_some() { Err(Halt(())) } else { walked }
    }
}
