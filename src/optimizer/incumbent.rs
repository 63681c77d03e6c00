//! What the methods with a single point share.

use super::{Proposal, Solution, Walked};
use crate::{Cost, Point, Rng, SearchSpace};

/// Where a walker is, and the best place that it has seen.
#[derive(Debug)]
#[cfg_attr(
    feature = "checkpoint",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound(
        serialize = "Solution<P, C>: serde::Serialize",
        deserialize = "Solution<P, C>: serde::Deserialize<'de>"
    ))
)]
pub(super) struct Incumbent<P: ?Sized + Point, C> {
    pub current: Solution<P, C>,
    pub best: Solution<P, C>,
}

impl<P: ?Sized + Point, C: Cost> Incumbent<P, C> {
    pub fn at(start: Solution<P, C>) -> Self {
        Self { current: start.clone(), best: start }
    }

    pub fn after(&self, walked: Walked<P, C>) -> Self {
        let gained = walked.best.score() <= self.best.score();
        Self { current: walked.end, best: if gained { walked.best } else { self.best.clone() } }
    }

    pub fn solutions(&self) -> Vec<Solution<P, C>> {
        vec![self.best.clone(), self.current.clone()]
    }

    pub fn is_beaten_by(&self, migrant: &Solution<P, C>) -> bool {
        migrant.score() < self.best.score()
    }
}

impl<P: ?Sized + Point, C: Clone> Clone for Incumbent<P, C> {
    fn clone(&self) -> Self {
        Self { current: self.current.clone(), best: self.best.clone() }
    }
}

/// About how many moves lead from a point.
pub(super) fn neighbourhood(space: &impl SearchSpace) -> u64 {
    (space.size().max(1) as u64).saturating_mul(space.branching().max(1) as u64)
}

/// A uniform move, or half the time one that the tracker suggests, if there is a tracker.
#[inline]
pub(super) fn draw_or_suggest<S: SearchSpace>(
    space: &S,
    tracked: bool,
    point: &S::Point,
    step: &mut S::Move,
    rng: &mut Rng,
) -> Proposal {
    if tracked && rng.chance(0.5) {
        return Proposal::Suggested;
    }
    space.draw_move(point, step, rng);
    Proposal::Drawn
}
