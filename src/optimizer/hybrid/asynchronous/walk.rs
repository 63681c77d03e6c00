//! A walk that has many moves out at once, and judges each as its answer comes.
//!
//! By then the walk may have left the point from which the move was made. The walker still learns
//! from the move, but follows it only if it leads to a better point than the present one.

use std::borrow::{Borrow, BorrowMut};

use super::pipeline::{Offer, Pipeline};
use crate::optimizer::hybrid::colony::BatOf;
use crate::optimizer::{Arrival, Halt, Proposal, ProposalNote, Walked, Walker};
use crate::{Cost, Owned, Rng, SearchSpace};

/// After so many moves in a row that lead to points that are out, the worker gets any new point.
const MOST_DUPLICATES: u32 = 4;

/// A move whose answer is awaited.
struct Step<S: SearchSpace, C> {
    from: BatOf<S, C>,
    step: S::Move,
    to: Owned<S>,
    note: ProposalNote,
}

/// Walks from `start` until so many `steps` have been answered.
pub fn walk<S: SearchSpace, C: Cost>(
    pipeline: &mut Pipeline<'_, '_, S, C>,
    start: &BatOf<S, C>,
    steps: u64,
    walker: &mut dyn Walker<S, C>,
    rng: &mut Rng,
) -> Result<Walked<S::Point, C>, Halt> {
    let space = pipeline.space;
    let fingerprint = space.fingerprint(start.point());
    let walked = Walked { end: start.clone(), best: start.clone() };
    let mut walk = Walk { space, walker, walked, origins: vec![fingerprint], answered: 0 };
    let (mut awaited, mut duplicates): (Vec<Step<S, C>>, _) = (Vec::new(), 0);
    while walk.answered < steps.max(1) {
        if let Some(Arrival { solution, origin }) = pipeline.next()? {
            match awaited.iter().position(|step| step.to.borrow() == solution.point()) {
                Some(at) => walk.judge(awaited.swap_remove(at), solution, rng),
                None if walk.origins.contains(&origin) => walk.judge_without_move(solution),
                None => {}
            }
            continue;
        }
        let step = walk.draw(rng);
        match pipeline.offer(step.to.borrow(), walk.origins[walk.origins.len() - 1]) {
            Offer::Known(solution) => walk.judge(step, solution, rng),
            Offer::Taken => {
                awaited.push(step);
                duplicates = 0;
            }
            Offer::Out if duplicates < MOST_DUPLICATES => duplicates += 1,
            Offer::Out => pipeline.submit_near(step.from.point())?,
        }
    }
    Ok(walk.walked)
}

struct Walk<'a, S: SearchSpace, C> {
    space: &'a S,
    walker: &'a mut dyn Walker<S, C>,
    walked: Walked<S::Point, C>,
    /// The fingerprints of the points at which it has stood, in order.
    origins: Vec<u64>,
    answered: u64,
}

impl<S: SearchSpace, C: Cost> Walk<'_, S, C> {
    fn draw(&mut self, rng: &mut Rng) -> Step<S, C> {
        let (from, mut step) = (self.walked.end.clone(), S::Move::default());
        if self.walker.propose(0, from.point(), &mut step, rng) != Proposal::Drawn {
            self.space.draw_move(from.point(), &mut step, rng);
        }
        let mut moved = from.point().to_owned();
        self.space.apply(moved.borrow_mut(), &mut step);
        let to = moved.clone();
        // The walker is to see the move as it was before it was made.
        self.space.undo(moved.borrow_mut(), &mut step);
        Step { from, step, to, note: self.walker.note_proposal() }
    }

    fn judge(
        &mut self,
        Step { from, step, note, .. }: Step<S, C>,
        answer: BatOf<S, C>,
        rng: &mut Rng,
    ) {
        self.walker.recall_proposal(note);
        let score = [answer.score().clone()];
        let is_accepted =
            self.walker.choose(from.point(), from.score(), &[step], &score, rng).is_some();
        let is_followed = if from.point() == self.walked.end.point() {
            is_accepted
        } else {
            self.walker.prefers(answer.score(), self.walked.end.score())
        };
        self.enter(answer, is_followed);
    }

    /// Judges a neighbour that an earlier stretch of the walk asked for, or that only kept a worker busy.
    fn judge_without_move(&mut self, answer: BatOf<S, C>) {
        let is_followed = self.walker.prefers(answer.score(), self.walked.end.score());
        self.enter(answer, is_followed);
    }

    fn enter(&mut self, answer: BatOf<S, C>, is_followed: bool) {
        self.answered += 1;
        if answer.score() < self.walked.best.score() {
            self.walked.best = answer.clone();
        }
        if is_followed {
            self.origins.push(self.space.fingerprint(answer.point()));
            self.walked.end = answer;
        }
    }
}
