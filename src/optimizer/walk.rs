//! The one walk loop. A [`Walker`] decides which moves to try and to take, and a [`Pricer`] gets
//! their scores.

use std::borrow::{Borrow, BorrowMut};
use std::rc::Rc;

use super::{Halt, MoveCounts};
use crate::objective::Steering;
use crate::{Cost, Owned, Rng, Score, SearchSpace, Solution};

/// Directs a walk. At each *turn* of the loop it proposes some moves, learns their scores and may take one.
pub trait Walker<S: SearchSpace, C: Cost> {
    /// Proposes the move for one `slot` of this turn, below the [batch](super::Budget::batch). It is
    /// asked again for the same slot if a tracker declines the move or has nothing to suggest.
    fn propose(
        &mut self,
        slot: usize,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Proposal;

    /// Picks the slot whose move to take from `point`, which has the score `current`, if any.
    fn choose(
        &mut self,
        point: &S::Point,
        current: &Score<C>,
        steps: &[S::Move],
        scores: &[Score<C>],
        rng: &mut Rng,
    ) -> Option<usize>;

    /// Plays turns quickly for as long as their tracked moves are plainly bad, from the move that has this
    /// `cost`. It returns the cost of the first move that [`choose`](Self::choose) must see, or `None` if the
    /// tracker has declined one. The walk is the same if a pricer never calls it.
    #[doc(hidden)]
    fn skim(&mut self, cost: C, _skim: Skim<'_, S, C>) -> Option<C> {
        Some(cost)
    }

    /// How this walk's moves fared, for the outcome: each of the space's
    /// [kinds](SearchSpace::move_kinds) in turn, and then the tracker's suggestions.
    fn moves(&self) -> &[MoveCounts] {
        &[]
    }

    /// What it must remember of the move that it has just proposed for slot 0, if others follow before that is judged.
    #[doc(hidden)]
    fn note_proposal(&self) -> ProposalNote {
        ProposalNote::default()
    }

    /// Takes the move of this `note` for that of slot 0 again.
    #[doc(hidden)]
    fn recall_proposal(&mut self, _note: ProposalNote) {}

    /// Whether it finds `score` better than `current`.
    #[doc(hidden)]
    fn prefers(&mut self, score: &Score<C>, current: &Score<C>) -> bool {
        score < current
    }

    /// How the walker steers a [`Model`](crate::Model), if it does.
    #[doc(hidden)]
    fn steering(&self) -> Option<Rc<Steering>> {
        None
    }
}

/// Where a [`Walker`]'s move comes from. If the objective cannot supply one, a random move is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Proposal {
    /// The walker has written it.
    Drawn,
    /// The tracker is to [suggest](crate::Tracker::suggest) it.
    Suggested,
}

/// The kind of a move, and its [key](SearchSpace::move_key).
pub type ProposalNote = (usize, Option<u64>);

/// What a walker needs to [skim](Walker::skim).
#[allow(missing_debug_implementations)]
pub struct Skim<'a, S: SearchSpace, C> {
    pub point: &'a S::Point,
    pub current: &'a Score<C>,
    pub step: &'a mut S::Move,
    pub rng: &'a mut Rng,
    /// The most moves that may be refused.
    pub room: u64,
    pub price_next: &'a mut PriceNext<'a, S, C>,
}

/// Counts the last move as refused, and prices the next, unless the tracker declines that.
type PriceNext<'a, S, C> =
    dyn FnMut(Proposal, &mut <S as SearchSpace>::Move, &mut Rng) -> Option<C> + 'a;

impl<S: SearchSpace, C> Skim<'_, S, C> {
    /// Refuses the last move, and prices that of this `proposal`.
    #[inline(always)]
    pub fn price(&mut self, proposal: Proposal) -> Option<C> {
        (self.price_next)(proposal, self.step, self.rng)
    }
}

/// Where a walk has been.
#[derive(Debug)]
#[non_exhaustive]
pub struct Walked<P: ?Sized + crate::Point, C> {
    /// Where it stopped.
    pub end: Solution<P, C>,
    /// The best point that it priced, or its start.
    pub best: Solution<P, C>,
}

/// Gets the scores of a walk's moves: from the objective, a tracker, a memo or noisy samples.
pub trait Pricer<S: SearchSpace, C: Cost> {
    /// Has `walker` propose a move for each slot of this turn, and pushes the score of each.
    fn price(
        &mut self,
        walk: &mut Walk<'_, S, C>,
        walker: &mut (impl Walker<S, C> + ?Sized),
        rng: &mut Rng,
    ) -> Result<(), Halt>;

    /// Ends the turn, and moves the walk if the walker has `chosen` a slot.
    fn follow(&mut self, walk: &mut Walk<'_, S, C>, chosen: Option<usize>) -> Result<(), Halt>;

    /// Whether the walk has had all its steps.
    fn is_done(&self) -> bool;
}

/// A walk under way.
pub struct Walk<'a, S: SearchSpace, C> {
    pub space: &'a S,
    pub point: Owned<S>,
    pub score: Score<C>,
    /// This turn's moves, one for each slot.
    pub moves: Vec<S::Move>,
    /// The scores of those moves that have been priced.
    pub scores: Vec<Score<C>>,
    /// Whether the point is in the middle of a move. It stays so if the space panics there.
    pub is_torn: bool,
}

impl<'a, S: SearchSpace, C: Cost> Walk<'a, S, C> {
    /// A walk from `start` that tries `width` moves at each turn.
    pub fn new(space: &'a S, start: &Solution<S::Point, C>, width: usize) -> Self {
        let mut moves = Vec::new();
        moves.resize_with(width, S::Move::default);
        Self {
            space,
            point: start.point().to_owned(),
            score: start.score().clone(),
            moves,
            scores: Vec::with_capacity(width),
            is_torn: false,
        }
    }

    /// Plays at least one turn, and more until the pricer is done.
    pub fn run(
        &mut self,
        pricer: &mut impl Pricer<S, C>,
        walker: &mut (impl Walker<S, C> + ?Sized),
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        loop {
            pricer.price(self, walker, rng)?;
            let point = self.point.borrow();
            let chosen = walker.choose(point, &self.score, &self.moves, &self.scores, rng);
            pricer.follow(self, chosen)?;
            self.scores.clear();
            if pricer.is_done() {
                return Ok(());
            }
        }
    }

    /// Gets a move for `slot` without a tracker's help.
    #[inline(always)]
    pub fn draw(&mut self, slot: usize, walker: &mut (impl Walker<S, C> + ?Sized), rng: &mut Rng) {
        let (point, step) = (self.point.borrow(), &mut self.moves[slot]);
        if walker.propose(slot, point, step, rng) != Proposal::Drawn {
            self.space.draw_move(point, step, rng);
        }
    }

    /// Makes the move in `slot`, lets `look` see the point and the scores, and takes the move back.
    #[inline(always)]
    pub fn visit<R>(
        &mut self,
        slot: usize,
        look: impl FnOnce(&S::Point, &mut Vec<Score<C>>) -> R,
    ) -> R {
        self.is_torn = true;
        self.space.apply(self.point.borrow_mut(), &mut self.moves[slot]);
        let seen = look(self.point.borrow(), &mut self.scores);
        self.space.undo(self.point.borrow_mut(), &mut self.moves[slot]);
        self.is_torn = false;
        seen
    }

    /// A copy of the point that the move in `slot` leads to.
    pub fn neighbour(&mut self, slot: usize) -> Owned<S> {
        self.visit(slot, |point, _| point.to_owned())
    }

    /// Draws a move for each of `slots`, and gives the points that they lead to.
    pub fn draw_neighbours(
        &mut self,
        slots: std::ops::Range<usize>,
        walker: &mut (impl Walker<S, C> + ?Sized),
        rng: &mut Rng,
    ) -> Vec<Owned<S>> {
        let mut neighbours = Vec::with_capacity(slots.len());
        for slot in slots {
            self.draw(slot, walker, rng);
            neighbours.push(self.neighbour(slot));
        }
        neighbours
    }

    /// Goes on from `solution`.
    pub fn jump_to(&mut self, solution: &Solution<S::Point, C>) {
        solution.point().clone_into(&mut self.point);
        self.score = solution.score().clone();
    }

    pub fn into_solution(self) -> Solution<S::Point, C> {
        Solution::new(self.point, self.score)
    }
}

/// Evaluates some points, and returns them in order.
type EvaluateAll<'a, S, C> =
    &'a mut dyn FnMut(Vec<Owned<S>>) -> Result<Vec<Solution<<S as SearchSpace>::Point, C>>, Halt>;

/// Prices each neighbour as a point of its own, which suits a source of costs that keeps points.
pub struct WholePoints<'a, S: SearchSpace, C> {
    evaluate_all: EvaluateAll<'a, S, C>,
    steps_left: u64,
    /// This turn's neighbours.
    neighbours: Vec<Solution<S::Point, C>>,
    best: Solution<S::Point, C>,
}

impl<'a, S: SearchSpace, C: Cost> WholePoints<'a, S, C> {
    /// Takes a `walk` that has not begun through so many `steps`.
    pub fn walk(
        mut walk: Walk<'_, S, C>,
        steps: u64,
        evaluate_all: EvaluateAll<'a, S, C>,
        walker: &mut dyn Walker<S, C>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, C>, Halt> {
        let best = Solution::new(walk.point.clone(), walk.score.clone());
        let mut pricer = Self { evaluate_all, steps_left: steps, neighbours: Vec::new(), best };
        walk.run(&mut pricer, walker, rng)?;
        Ok(Walked { end: walk.into_solution(), best: pricer.best })
    }
}

impl<S: SearchSpace, C: Cost> Pricer<S, C> for WholePoints<'_, S, C> {
    fn price(
        &mut self,
        walk: &mut Walk<'_, S, C>,
        walker: &mut (impl Walker<S, C> + ?Sized),
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let neighbours = walk.draw_neighbours(0..walk.moves.len(), walker, rng);
        self.neighbours = (self.evaluate_all)(neighbours)?;
        for neighbour in &self.neighbours {
            walk.scores.push(neighbour.score().clone());
        }
        Ok(())
    }

    fn follow(&mut self, walk: &mut Walk<'_, S, C>, chosen: Option<usize>) -> Result<(), Halt> {
        for neighbour in &self.neighbours {
            if neighbour.score() < self.best.score() {
                self.best = neighbour.clone();
            }
        }
        if let Some(slot) = chosen {
            walk.jump_to(&self.neighbours[slot]);
        }
        self.steps_left = self.steps_left.saturating_sub(walk.moves.len() as u64);
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.steps_left == 0
    }
}
