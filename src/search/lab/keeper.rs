//! Keeping a walk's best point without copying it at every gain.

use std::borrow::BorrowMut;

use crate::{Cost, Owned, Score, SearchSpace, Solution};

/// The best point of a walk: a few moves behind the walker, or a copy, or else the start.
pub(super) struct Keeper<S: SearchSpace, C> {
    pub score: Score<C>,
    /// How many moves of `trail` lead from the best point to the walker's.
    behind: Option<usize>,
    trail: Vec<S::Move>,
    copy: Option<Owned<S>>,
}

impl<S: SearchSpace, C: Cost> Keeper<S, C> {
    pub fn new(start: Score<C>) -> Self {
        Self { score: start, behind: None, trail: Vec::new(), copy: None }
    }

    /// Keeps `point`, which the walker is not going to.
    pub fn copy(&mut self, point: &S::Point, score: &Score<C>) {
        match &mut self.copy {
            Some(copy) => point.clone_into(copy),
            None => self.copy = Some(point.to_owned()),
        }
        (self.score, self.behind) = (score.clone(), None);
    }

    /// Follows the walker to `point` by `step`, whose buffer it may exchange for another.
    #[inline]
    pub fn follow(&mut self, space: &S, point: &S::Point, step: &mut S::Move, score: &Score<C>) {
        if *score < self.score || (self.behind.is_some() && *score == self.score) {
            (self.score, self.behind) = (score.clone(), Some(0));
        } else if let Some(behind) = self.behind {
            if behind == self.trail.len() {
                self.trail.push(S::Move::default());
            }
            std::mem::swap(&mut self.trail[behind], step);
            self.behind = Some(behind + 1);
            // A longer trail would cost more to keep than the copy that it saves.
            if behind >= (space.size() / 32).min(1024) {
                self.retrace(space, point);
            }
        }
    }

    /// Turns the trail into a copy.
    fn retrace(&mut self, space: &S, point: &S::Point) {
        let Some(behind) = self.behind else { return };
        self.copy(point, &self.score.clone());
        if let Some(copy) = &mut self.copy {
            for step in self.trail[..behind].iter_mut().rev() {
                space.undo(copy.borrow_mut(), step);
            }
        }
    }

    /// The best point of a walk that stopped at `end`, unless that is its start.
    pub fn finish(
        mut self,
        space: &S,
        end: &Solution<S::Point, C>,
    ) -> Option<Solution<S::Point, C>> {
        if self.behind == Some(0) {
            return Some(end.clone());
        }
        self.retrace(space, end.point());
        Some(Solution::new(self.copy?, self.score))
    }
}
