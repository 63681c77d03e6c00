//! The moves behind a walker, from which its good points are rebuilt instead of copied as they come.

use std::borrow::BorrowMut;

use crate::cost::IsPareto;
use crate::{Cost, Owned, Score, SearchSpace, Solution};

pub struct Trail<S: SearchSpace, C> {
    /// The score of the best point, which is on the trail, or a copy, or else the start.
    pub best: Score<C>,
    /// How many of the `moves` had been made at the best point.
    best_after: Option<usize>,
    copy: Option<Owned<S>>,
    /// The first `length` lead to the walker; the rest are spare buffers.
    moves: Vec<S::Move>,
    length: usize,
    nominees: Vec<Nominee<S::Move, C>>,
}

/// A point that may get into the archive: on the trail, or one `step` off it.
struct Nominee<M, C> {
    after: usize,
    step: Option<M>,
    score: Score<C>,
}

impl<S: SearchSpace, C: Cost> Trail<S, C> {
    pub fn new(start: Score<C>) -> Self {
        Self {
            best: start,
            best_after: None,
            copy: None,
            moves: Vec::new(),
            length: 0,
            nominees: Vec::new(),
        }
    }

    /// Keeps `point` as the best, though the walker is not going there.
    pub fn copy(&mut self, point: &S::Point, score: &Score<C>) {
        match &mut self.copy {
            Some(copy) => point.clone_into(copy),
            None => self.copy = Some(point.to_owned()),
        }
        (self.best, self.best_after) = (score.clone(), None);
    }

    /// Follows the walker to `point` by `step`, whose buffer it may exchange for another.
    #[inline(always)]
    pub fn follow(&mut self, space: &S, point: &S::Point, step: &mut S::Move, score: &Score<C>) {
        let is_best = *score < self.best || (self.best_after.is_some() && *score == self.best);
        if self.nominees.is_empty() && (is_best || self.best_after.is_none()) {
            self.length = 0;
        } else {
            if self.length == self.moves.len() {
                self.moves.push(S::Move::default());
            }
            std::mem::swap(&mut self.moves[self.length], step);
            self.length += 1;
        }
        // A longer trail would cost more to keep than the copy that it saves.
        let is_far = |after| self.length - after > (space.size() / 32).min(1024);
        if is_best {
            (self.best, self.best_after) = (score.clone(), Some(self.length));
        } else if self.best_after.is_some_and(is_far) {
            self.retrace(space, point);
        }
    }

    /// Copies the best point, if it is on the trail that ends at `point`.
    fn retrace(&mut self, space: &S, point: &S::Point) {
        let Some(after) = self.best_after else { return };
        self.copy(point, &self.best.clone());
        if let Some(copy) = &mut self.copy {
            let moves = &mut self.moves[after..self.length];
            for step in moves.iter_mut().rev() {
                space.undo((*copy).borrow_mut(), step);
            }
            if !self.nominees.is_empty() {
                // Nominees will undo these moves too, and a move may only be undone once made.
                let mut spare = copy.clone();
                for step in moves {
                    space.apply(spare.borrow_mut(), step);
                }
            }
        }
    }

    /// The best point of a walk that stopped at `end`, unless that is its start.
    pub fn finish(
        mut self,
        space: &S,
        end: &Solution<S::Point, C>,
    ) -> Option<Solution<S::Point, C>> {
        if self.best_after == Some(self.length) {
            return Some(end.clone());
        }
        self.retrace(space, end.point());
        Some(Solution::new(self.copy?, self.best))
    }

    /// Notes the walker's point, or the one a `step` from it, for the archive.
    pub fn nominate(&mut self, step: Option<S::Move>, score: Score<C>) {
        self.nominees.push(Nominee { after: self.length, step, score });
    }

    /// Whether so much has piled up that it repays the copies of a few points of `space`.
    pub fn is_full(&self, space: &S) -> bool {
        self.length + self.nominees.len() > space.size().max(64)
    }

    /// Takes the walker's `point` to the nominees, best first, until `offer` wants no more; and back.
    /// A front may want any, and gets the latest first, as those tend to dominate the others.
    pub fn offer_nominees(
        &mut self,
        space: &S,
        point: &mut S::Point,
        mut offer: impl FnMut(&S::Point, &Score<C>) -> bool,
    ) {
        if self.nominees.is_empty() {
            return;
        }
        let (moves, mut at) = (&mut self.moves, self.length);
        let mut go = |point: &mut S::Point, to: usize| {
            for step in moves[at.min(to)..at].iter_mut().rev() {
                space.undo(point, step);
            }
            for step in &mut moves[at.min(to)..to] {
                space.apply(point, step);
            }
            at = to;
        };
        if C::IS_PARETO {
            self.nominees.reverse();
        } else {
            self.nominees.sort_by(|a, b| a.score.cmp(&b.score));
        }
        for Nominee { after, mut step, score } in self.nominees.drain(..) {
            go(point, after);
            if let Some(step) = &mut step {
                space.apply(point, step);
            }
            let wants_more = offer(point, &score);
            if let Some(step) = &mut step {
                space.undo(point, step);
            }
            if !wants_more && !C::IS_PARETO {
                break;
            }
        }
        go(point, self.length);
        let needless = self.best_after.unwrap_or(self.length);
        self.moves.rotate_left(needless);
        (self.length, self.best_after) = (self.length - needless, self.best_after.and(Some(0)));
    }
}
