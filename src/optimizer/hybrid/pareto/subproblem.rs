//! A view of a round for the search of one scalarisation, with a budget of its own.

use std::ops::Range;
use std::rc::Rc;

use super::scalarisation::{Scalarisation, Scalarised, original};
use crate::objective::Steering;
use crate::optimizer::hybrid::colony::BatOf;
use crate::optimizer::hybrid::small::Memoised;
use crate::optimizer::{
    Bookkeeping, Budget, Capabilities, Evaluate, Halt, MoveCounts, Proposal, ProposalNote, Sealed,
    Walked, Walker,
};
use crate::{Cost, Direction, Owned, Rng, Score, SearchSpace};

type Found<S, C> = BatOf<S, Scalarised<C>>;

pub struct Subproblem<'a, 'm, S: SearchSpace, C, R> {
    pub round: &'a mut Memoised<'m, S, C, R>,
    pub function: &'a Scalarisation,
    /// The search's evaluations that the subproblem may take.
    pub span: Range<u64>,
}

impl<S: SearchSpace, C: Cost, R> Subproblem<'_, '_, S, C, R> {
    fn scalarised(&self, found: Vec<BatOf<S, C>>) -> Vec<Found<S, C>> {
        found.iter().map(|solution| self.function.solution(solution)).collect()
    }
}

impl<S: SearchSpace, C, R> Sealed for Subproblem<'_, '_, S, C, R> {}

impl<S: SearchSpace, C: Cost, R: Bookkeeping<S, C>> Evaluate<S, Scalarised<C>>
    for Subproblem<'_, '_, S, C, R>
{
    fn budget(&self) -> Budget {
        let whole = self.round.budget();
        let left = self.span.end.saturating_sub(whole.spent);
        Budget { spent: whole.spent.saturating_sub(self.span.start), left: Some(left), ..whole }
    }

    fn capabilities(&self) -> Capabilities {
        self.round.capabilities()
    }

    fn build<T: Send>(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(usize, &mut Rng) -> T + Sync,
    ) -> Result<Vec<T>, Halt> {
        self.round.build(count, rng, make)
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

    fn evaluate_all(&mut self, points: Vec<Owned<S>>) -> Result<Vec<Found<S, C>>, Halt> {
        self.round.evaluate_all(points).map(|found| self.scalarised(found))
    }

    fn exchange(&mut self, points: Vec<Owned<S>>) -> Result<Vec<Found<S, C>>, Halt> {
        self.round.exchange(points).map(|found| self.scalarised(found))
    }

    /// The driver keeps a walk's best by rank, so the best by this function is read off the front.
    fn walk(
        &mut self,
        start: &Found<S, C>,
        steps: u64,
        walker: &mut impl Walker<S, Scalarised<C>>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, Scalarised<C>>, Halt> {
        let function = self.function;
        let least_before = function.start_on(self.round.front());
        let mut walker = ScalarisedWalker { walker, function, scores: Vec::new() };
        let from =
            original(start).unwrap_or_else(|| start.rescored(Score::last(Direction::Minimize)));
        let walked = self.round.walk(&from, steps, &mut walker, rng)?;

        let least_now = function.start_on(self.round.front());
        let new_on_front =
            least_now.filter(|now| least_before.is_none_or(|then| now.score() < then.score()));
        let end = function.solution(&walked.end);
        let mut best = end.clone();
        for other in
            new_on_front.into_iter().chain([function.solution(&walked.best), start.clone()])
        {
            if other.score() < best.score() {
                best = other;
            }
        }
        Ok(Walked { end, best })
    }
}

/// Shows a walker the scalarised scores of a walk on several objectives.
struct ScalarisedWalker<'a, W, C> {
    walker: &'a mut W,
    function: &'a Scalarisation,
    scores: Vec<Score<Scalarised<C>>>,
}

impl<S: SearchSpace, C: Cost, W: Walker<S, Scalarised<C>>> Walker<S, C>
    for ScalarisedWalker<'_, W, C>
{
    fn propose(
        &mut self,
        slot: usize,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Proposal {
        self.walker.propose(slot, point, step, rng)
    }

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

    fn note_proposal(&self) -> ProposalNote {
        self.walker.note_proposal()
    }

    fn recall_proposal(&mut self, note: ProposalNote) {
        self.walker.recall_proposal(note);
    }

    fn prefers(&mut self, score: &Score<C>, current: &Score<C>) -> bool {
        self.walker.prefers(&self.function.score(score), &self.function.score(current))
    }

    fn steering(&self) -> Option<Rc<Steering>> {
        self.walker.steering()
    }
}
