//! The evaluator as an optimizer sees it.

use std::borrow::Borrow;
use std::ops::Range;

use super::evaluate::{Evaluator, Found};
use super::full_walk::walk_in_full;
use super::lanes::{Advance, Interval, advance_lanes};
use super::source::Source;
use crate::front::Front;
use crate::optimizer::walk::{Walk, WholePoints};
use crate::optimizer::{
    Bookkeeping, Budget, Capabilities, Evaluate, Halt, MoveCounts, Round, Sealed, Walked, Walker,
};
use crate::search::termination::StopReason;
use crate::{Cost, Error, Optimizer, Owned, Rng, SearchSpace};

/// The one implementation of [`Round`].
pub struct DriverRound<'r, 'a, S: SearchSpace, C: Cost, M> {
    pub evaluator: &'r mut Evaluator<'a, S, C>,
    pub mode: M,
}

/// How a round gets its costs: [in full](InFull), with a tracker's help, or as means of samples.
/// The provided methods are those of [`InFull`].
pub trait CostMode<S: SearchSpace, C: Cost> {
    fn budget(&self, evaluator: &Evaluator<'_, S, C>) -> Budget {
        evaluator.budget()
    }

    fn evaluate_all(
        &mut self,
        evaluator: &mut Evaluator<'_, S, C>,
        points: Vec<Owned<S>>,
    ) -> Result<Vec<Found<S, C>>, Halt> {
        evaluator.evaluate_all(points)
    }

    fn walk(
        &mut self,
        evaluator: &mut Evaluator<'_, S, C>,
        start: &Found<S, C>,
        steps: u64,
        walker: &mut impl Walker<S, C>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, C>, Halt> {
        let width = evaluator.budget().batch;
        walk_in_full(evaluator, start, steps, width, walker, rng)
    }

    /// A walk whose points this mode evaluates whole, `width` at a time.
    fn walk_whole_points(
        &mut self,
        evaluator: &mut Evaluator<'_, S, C>,
        start: &Found<S, C>,
        steps: u64,
        width: usize,
        walker: &mut impl Walker<S, C>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, C>, Halt> {
        let walk = Walk::new(evaluator.space(), start, width);
        let evaluate_all = &mut |points| self.evaluate_all(evaluator, points);
        let walked = WholePoints::walk(walk, steps, evaluate_all, walker, rng);
        MoveCounts::add_all(&mut evaluator.record.moves, walker.moves());
        walked
    }

    /// Lends `work` a function that plays a round of `optimizer` in this mode, on any evaluator.
    ///
    /// Only a mode knows the objective's type, and whether other threads may call it. `work` needs
    /// neither: it calls the function once for a plain round, or once for each round of each lane.
    fn lend_advance<A: Optimizer<S>, R>(
        &self,
        optimizer: &A,
        work: impl FnOnce(Advance<'_, S, C, A::State<C>>) -> R,
    ) -> R;
}

/// Every point is evaluated in full. This is also the driver's layer for a plain function.
pub struct InFull;

impl<S: SearchSpace, C: Cost> CostMode<S, C> for InFull {
    fn lend_advance<A: Optimizer<S>, R>(
        &self,
        optimizer: &A,
        work: impl FnOnce(Advance<'_, S, C, A::State<C>>) -> R,
    ) -> R {
        work(Advance::OnAnyThread(&|state, evaluator, rng| {
            let space = evaluator.space();
            optimizer.advance(space, state, &mut DriverRound { evaluator, mode: Self }, rng)
        }))
    }
}

impl<S: SearchSpace, C: Cost, M: CostMode<S, C>> Evaluate<S, C> for DriverRound<'_, '_, S, C, M> {
    fn budget(&self) -> Budget {
        self.mode.budget(self.evaluator)
    }

    fn capabilities(&self) -> Capabilities {
        self.evaluator.oracle.context.capabilities
    }

    fn build<T: Send>(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(usize, &mut Rng) -> T + Sync,
    ) -> Result<Vec<T>, Halt> {
        self.evaluator.build(0..count, rng.bits(), &|_, index, rng| make(index, rng))
    }

    fn build_and_evaluate(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(usize, &mut Rng) -> Owned<S> + Sync,
    ) -> Result<Vec<Found<S, C>>, Halt> {
        self.evaluate_made(count, rng, &|_, index, rng| Ok(make(index, rng)))
    }

    fn spawn(&mut self, count: usize, rng: &mut Rng) -> Result<Vec<Found<S, C>>, Halt> {
        let space = self.evaluator.space();
        self.evaluate_made(count, rng, &|objective, _, rng| {
            checked_start(objective, space, rng).unwrap_or_else(|| Ok(space.sample(rng)))
        })
    }

    fn evaluate_all(&mut self, points: Vec<Owned<S>>) -> Result<Vec<Found<S, C>>, Halt> {
        self.mode.evaluate_all(self.evaluator, points)
    }

    fn walk(
        &mut self,
        start: &Found<S, C>,
        steps: u64,
        walker: &mut impl Walker<S, C>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, C>, Halt> {
        self.mode.walk(self.evaluator, start, steps, walker, rng)
    }
}

impl<S: SearchSpace, C: Cost, M: CostMode<S, C>> Round<S, C> for DriverRound<'_, '_, S, C, M> {
    fn advance_apart<A: Optimizer<S>>(
        &mut self,
        optimizer: &A,
        states: &[A::State<C>],
        evaluations: u64,
        rng: &mut Rng,
    ) -> Result<Vec<A::State<C>>, Halt> {
        self.mode.lend_advance(optimizer, |advance| {
            advance_lanes(self.evaluator, advance, states, Interval::Evaluations(evaluations), rng)
        })
    }
}

impl<S: SearchSpace, C: Cost, M: CostMode<S, C>> Bookkeeping<S, C>
    for DriverRound<'_, '_, S, C, M>
{
    fn front(&self) -> Option<&Front<S::Point, C>> {
        self.evaluator.record.kept.front()
    }

    fn construct(&mut self, rng: &mut Rng) -> Result<Option<Owned<S>>, Halt> {
        let evaluator = &mut *self.evaluator;
        let start = checked_start(evaluator.oracle.local.objective, evaluator.space(), rng);
        start.transpose().map_err(|fault| evaluator.refuse_start(&fault))
    }

    fn count_moves(&mut self, moves: &[MoveCounts]) {
        MoveCounts::add_all(&mut self.evaluator.record.moves, moves);
    }

    fn exhausted(&mut self) -> Halt {
        self.evaluator.stop(StopReason::Exhausted)
    }
}

impl<S: SearchSpace, C: Cost, M> Sealed for DriverRound<'_, '_, S, C, M> {}

/// Makes the thing at an index, with the objective's help and from a random stream of its own.
type Make<'a, S, C, T> = dyn Fn(&dyn Source<S, C>, usize, &mut Rng) -> T + Sync + 'a;

impl<S: SearchSpace, C: Cost, M: CostMode<S, C>> DriverRound<'_, '_, S, C, M> {
    /// [`Evaluate::build_and_evaluate`], where `make` may instead say why its point is not in the space.
    fn evaluate_made(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: &Make<'_, S, C, Result<Owned<S>, String>>,
    ) -> Result<Vec<Found<S, C>>, Halt> {
        let (seed, mut found) = (rng.bits(), Vec::new());
        while found.len() < count {
            let end = count.min(found.len().saturating_add(self.evaluator.affordable()?));
            let mut points = Vec::with_capacity(end - found.len());
            for made in self.evaluator.build(found.len()..end, seed, make)? {
                points.push(made.map_err(|fault| self.evaluator.refuse_start(&fault))?);
            }
            found.append(&mut self.evaluate_all(points)?);
        }
        Ok(found)
    }
}

impl<S: SearchSpace, C: Cost> Evaluator<'_, S, C> {
    /// Makes the things at these `indices`, unless the search is interrupted meanwhile.
    fn build<T: Send>(
        &mut self,
        indices: Range<usize>,
        seed: u64,
        make: &Make<'_, S, C, T>,
    ) -> Result<Vec<T>, Halt> {
        let context = &self.oracle.context;
        let built = self.oracle.local.map(self.workers(), indices.len(), &|local, nth| {
            let index = indices.start + nth;
            let value = make(local.objective, index, &mut Rng::stream(seed, index as u64));
            (value, context.interruption().is_none())
        });
        if built.len() < indices.len() {
            return Err(self.stop(context.interruption().unwrap_or(StopReason::TimeLimit)));
        }
        Ok(built)
    }

    fn refuse_start(&mut self, fault: &str) -> Halt {
        self.fail(start_error(self.space(), fault), None)
    }
}

/// The error for a start that the objective has built, and that has this `fault`.
pub fn start_error(space: &impl SearchSpace, fault: &str) -> Error {
    let expected = format!("one that holds the start that the objective built: {fault}");
    Error::setting("space", space.describe(), expected)
}

/// The start that `objective` constructs, if any, or why that is not in the space.
pub fn checked_start<S: SearchSpace, C>(
    objective: &dyn Source<S, C>,
    space: &S,
    rng: &mut Rng,
) -> Option<Result<Owned<S>, String>> {
    let start = objective.own_start(space, rng)?;
    Some(match space.fault(start.borrow()) {
        Some(fault) => Err(fault),
        None => Ok(start),
    })
}
