//! The evaluator as an optimizer sees it.

use std::borrow::Borrow;
use std::ops::Range;

use super::evaluate::{Evaluator, Found};
use super::lanes::{Interval, advance_lanes};
use super::walk;
use crate::front::Front;
use crate::objective::{can_repair, tracker_of};
use crate::optimizer::noise::Noise;
use crate::optimizer::{Halt, MoveCounts, Round, Sealed, Walked, Walker};
use crate::search::termination::StopReason;
use crate::threads;
use crate::{
    CostOf, Error, Objective, Optimizer, Owned, Rng, Score, SearchSpace, Solution, Tracker,
};

impl<O: Objective<S>, S: SearchSpace> Evaluator<'_, O, S> {
    /// [`Round::build`], for some of the things, which may be made with the objective's help.
    fn build_with<T: Send>(
        &mut self,
        indices: Range<usize>,
        seed: u64,
        make: impl Fn(&O, usize, &mut Rng) -> T + Sync,
    ) -> Result<Vec<T>, Halt> {
        let context = &self.oracle.context;
        let built = threads::map(self.pool(), self.oracle.local, indices.len(), &|local, nth| {
            let index = indices.start + nth;
            let value = make(local.objective, index, &mut Rng::stream(seed, index as u64));
            (value, context.interruption().is_none())
        });
        if built.len() < indices.len() {
            return Err(self.stop(context.interruption().unwrap_or(StopReason::TimeLimit)));
        }
        Ok(built)
    }

    /// [`Round::build_and_evaluate`], where `make` may instead say why its point is not in the space.
    fn evaluate_made(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(&O, usize, &mut Rng) -> Result<Owned<S>, String> + Sync,
    ) -> Result<Vec<Found<O, S>>, Halt> {
        let (seed, mut found) = (rng.bits(), Vec::new());
        while found.len() < count {
            let end = count.min(found.len().saturating_add(self.affordable()?));
            let points = self.build_with(found.len()..end, seed, &make)?;
            let points = points
                .into_iter()
                .collect::<Result<_, _>>()
                .map_err(|fault| self.refuse_start(&fault))?;
            found.append(&mut self.evaluate_all(points)?);
        }
        Ok(found)
    }

    fn refuse_start(&mut self, fault: &str) -> Halt {
        let expected = format!("one that holds the start that the objective built: {fault}");
        self.fail(Error::setting("space", self.oracle.context.space.describe(), expected), None)
    }
}

/// The start that `objective` constructs, if any, or why that is not in the space.
fn constructed<S: SearchSpace>(
    objective: &impl Objective<S>,
    space: &S,
    rng: &mut Rng,
) -> Option<Result<Owned<S>, String>> {
    let start = objective.construct(space, rng)?;
    Some(space.fault(start.borrow()).map_or(Ok(start), Err))
}

impl<O: Objective<S>, S: SearchSpace> Sealed for Evaluator<'_, O, S> {}

impl<O: Objective<S>, S: SearchSpace> Round<S, CostOf<O, S>> for Evaluator<'_, O, S> {
    const MAY_BE_NOISY: bool = O::MAY_BE_NOISY;
    const MAY_BE_TRACKED: bool = O::MAY_BE_TRACKED;

    #[inline]
    fn is_noisy(&self) -> bool {
        O::MAY_BE_NOISY && self.oracle.context.config.is_noisy
    }

    fn sample(
        &mut self,
        points: &[&S::Point],
        scenarios: &[u64],
    ) -> Result<Vec<Score<CostOf<O, S>>>, Halt> {
        let mut samples = Vec::with_capacity(points.len());
        self.measure_samples(points, scenarios, &mut samples).map(|()| samples)
    }

    fn noise(&self) -> Noise {
        self.budget.noise
    }

    fn is_small(&self) -> bool {
        self.budget.is_small
    }

    fn construct(&mut self, rng: &mut Rng) -> Result<Option<Owned<S>>, Halt> {
        let start = constructed(self.oracle.local.objective, self.oracle.context.space, rng);
        start.transpose().map_err(|fault| self.refuse_start(&fault))
    }

    fn count_moves(&mut self, moves: &[MoveCounts]) {
        MoveCounts::add_all(&mut self.record.moves, moves);
    }

    fn exhausted(&mut self) -> Halt {
        self.stop(StopReason::Exhausted)
    }

    fn spent(&self) -> u64 {
        (self.budget.spent + self.made()) / self.calls_per_sample()
    }

    fn left(&self) -> Option<u64> {
        self.budget.left.map(|left| left.saturating_sub(self.made()) / self.calls_per_sample())
    }

    fn batch(&self) -> usize {
        self.budget.batch
    }

    fn is_tracked(&self) -> bool {
        self.oracle.local.objective.tracker().is_some()
    }

    fn can_repair(&self) -> bool {
        can_repair(self.oracle.local.objective, self.oracle.context.space)
    }

    fn front(&self) -> Option<&Front<S::Point, CostOf<O, S>>> {
        self.record.kept.front()
    }

    fn stride(&self) -> u64 {
        let by_size = 4 * self.oracle.context.space.size() as u64;
        let Some(mut tracker) = tracker_of(self.oracle.local.objective) else {
            return (2 * by_size).clamp(100, 1_000);
        };
        let by_model = tracker.guide().map_or(0, |guide| 2 * guide.size() as u64);
        by_size.max(by_model.clamp(4096, 1 << 18))
    }

    fn build<T: Send>(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(usize, &mut Rng) -> T + Sync,
    ) -> Result<Vec<T>, Halt> {
        self.build_with(0..count, rng.bits(), |_, index, rng| make(index, rng))
    }

    fn build_and_evaluate(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(usize, &mut Rng) -> Owned<S> + Sync,
    ) -> Result<Vec<Found<O, S>>, Halt> {
        self.evaluate_made(count, rng, |_, index, rng| Ok(make(index, rng)))
    }

    fn spawn(&mut self, count: usize, rng: &mut Rng) -> Result<Vec<Found<O, S>>, Halt> {
        let space = self.oracle.context.space;
        self.evaluate_made(count, rng, |objective, _, rng| {
            constructed(objective, space, rng).unwrap_or_else(|| Ok(space.sample(rng)))
        })
    }

    fn evaluate(&mut self, point: Owned<S>) -> Result<Found<O, S>, Halt> {
        let found = self.evaluate_all(vec![point])?.remove(0);
        if !self.is_noisy() {
            self.check_repeat(found.point(), found.score());
        }
        Ok(found)
    }

    fn evaluate_all(&mut self, points: Vec<Owned<S>>) -> Result<Vec<Found<O, S>>, Halt> {
        let (mut scores, mut each) =
            (Vec::with_capacity(points.len()), points.iter().map(Borrow::borrow));
        let measured = match self.takes_many(points.len()) {
            true => self.measure_together(&each.collect::<Vec<_>>(), &mut scores),
            false => each.try_for_each(|point| self.measure(point, &mut scores)),
        };
        let found: Vec<_> =
            points.into_iter().zip(scores).map(|(p, s)| Solution::new(p, s)).collect();
        found.iter().for_each(|solution| self.record.offer(solution));
        self.release_pending_best();
        measured.map(|()| found)
    }

    fn walk(
        &mut self,
        start: &Found<O, S>,
        steps: u64,
        walker: &mut impl Walker<S, CostOf<O, S>>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, CostOf<O, S>>, Halt> {
        walk::walk(self, start, steps, walker, rng)
    }

    fn advance_apart<A: Optimizer<S>>(
        &mut self,
        optimizer: &A,
        states: &[A::State<CostOf<O, S>>],
        evaluations: u64,
        rng: &mut Rng,
    ) -> Result<Vec<A::State<CostOf<O, S>>>, Halt> {
        advance_lanes(self, optimizer, states, Interval::Evaluations(evaluations), rng)
    }
}
