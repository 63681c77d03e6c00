//! A round as it looks to a search for one scalarisation, with a budget of its own.

use super::scalarisation::{Scalarisation, Scalarised, original};
use crate::front::Front;
use crate::optimizer::hybrid::wrapping::forward_round;
use crate::optimizer::{Halt, MoveCounts, Proposal, Round, Sealed, Walked, Walker};
use crate::{Cost, Direction, Owned, Point, Rng, Score, SearchSpace, Solution};

type Found<S, C> = Solution<<S as SearchSpace>::Point, Scalarised<C>>;

pub struct Subproblem<'a, R> {
    pub round: &'a mut R,
    pub function: &'a Scalarisation,
    /// The search's evaluations at which it begins and ends.
    pub span: [u64; 2],
}

impl<R> Subproblem<'_, R> {
    fn scalarised<P: ?Sized + Point, C: Cost>(
        &self,
        found: Vec<Solution<P, C>>,
    ) -> Vec<Solution<P, Scalarised<C>>> {
        found.iter().map(|solution| self.function.solution(solution)).collect()
    }
}

impl<R> Sealed for Subproblem<'_, R> {}

impl<S: SearchSpace, C: Cost, R: Round<S, C>> Round<S, Scalarised<C>> for Subproblem<'_, R> {
    forward_round!(Scalarised<C>);

    fn spent(&self) -> u64 {
        self.round.spent().saturating_sub(self.span[0])
    }

    fn left(&self) -> Option<u64> {
        Some(self.span[1].saturating_sub(self.round.spent()))
    }

    fn front(&self) -> Option<&Front<S::Point, Scalarised<C>>> {
        None
    }

    fn build_and_evaluate(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(usize, &mut Rng) -> Owned<S> + Sync,
    ) -> Result<Vec<Found<S, C>>, Halt> {
        self.round.build_and_evaluate(count, rng, make).map(|found| self.scalarised(found))
    }

    fn spawn(&mut self, count: usize, rng: &mut Rng) -> Result<Vec<Found<S, C>>, Halt> {
        self.round.spawn(count, rng).map(|found| self.scalarised(found))
    }

    fn evaluate(&mut self, point: Owned<S>) -> Result<Found<S, C>, Halt> {
        self.round.evaluate(point).map(|found| self.function.solution(&found))
    }

    fn evaluate_all(&mut self, points: Vec<Owned<S>>) -> Result<Vec<Found<S, C>>, Halt> {
        self.round.evaluate_all(points).map(|found| self.scalarised(found))
    }

    /// The driver keeps a walk's best by rank, so the best by this function is read off the front.
    fn walk(
        &mut self,
        start: &Found<S, C>,
        steps: u64,
        walker: &mut impl Walker<S, Scalarised<C>>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, Scalarised<C>>, Halt> {
        let before = self.function.start_on(self.round.front());
        let mut walker = ScalarisedWalker { walker, function: self.function, scores: Vec::new() };
        let from =
            original(start).unwrap_or_else(|| start.rescored(Score::last(Direction::Minimize)));
        let walked = self.round.walk(&from, steps, &mut walker, rng)?;
        let [end, by_rank] = [walked.end, walked.best].map(|it| self.function.solution(&it));
        let gained = self
            .function
            .start_on(self.round.front())
            .filter(|now| before.is_none_or(|then| now.score() < then.score()));
        let others = gained.into_iter().chain([by_rank, start.clone()]);
        let best = others.fold(end.clone(), |a, b| if b.score() < a.score() { b } else { a });
        Ok(Walked { end, best })
    }
}

struct ScalarisedWalker<'a, W, C> {
    walker: &'a mut W,
    function: &'a Scalarisation,
    scores: Vec<Score<Scalarised<C>>>,
}

impl<S: SearchSpace, C: Cost, W: Walker<S, Scalarised<C>>> Walker<S, C>
    for ScalarisedWalker<'_, W, C>
{
    #[inline]
    fn propose(
        &mut self,
        slot: usize,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Proposal {
        self.walker.propose(slot, point, step, rng)
    }

    #[inline]
    fn choose(
        &mut self,
        point: &S::Point,
        current: &Score<C>,
        steps: &[S::Move],
        scores: &[Score<C>],
        rng: &mut Rng,
    ) -> Option<usize> {
        self.scores.clear();
        self.scores.extend(scores.iter().map(|score| self.function.score(score)));
        self.walker.choose(point, &self.function.score(current), steps, &self.scores, rng)
    }

    fn moves(&self) -> &[MoveCounts] {
        self.walker.moves()
    }

    fn repair_memory(&self) -> u32 {
        self.walker.repair_memory()
    }
}
