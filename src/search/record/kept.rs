//! The solutions that are kept besides the best.

use super::archive::{BoxedArchive, new_archive};
use crate::cost::IsPareto;
use crate::front::Front;
use crate::{Cost, Point, Score, SearchSpace, Solution};

/// The most points of a front, unless they would hold more than so many variables; but at least.
const FRONT_POINTS: usize = 5_000;
const FRONT_VARIABLES: usize = 10_000_000;
const LEAST_FRONT: usize = 20;

/// The most points of a front for which no cap is set.
pub fn front_cap(space: &impl SearchSpace) -> usize {
    (FRONT_VARIABLES / space.size().max(1)).clamp(LEAST_FRONT, FRONT_POINTS)
}

/// What is kept of the points that are evaluated.
pub enum Kept<P: ?Sized + Point, C> {
    Nothing,
    Best(BoxedArchive<P, C>),
    Front(Front<P, C>),
}

impl<P: ?Sized + Point, C: Cost> Kept<P, C> {
    /// Room for `count` solutions. A front has more, as points that it drops can no longer
    /// keep out those that they dominate.
    pub fn new<S: SearchSpace<Point = P>>(space: &S, count: Option<usize>) -> Self {
        match count {
            Some(count @ 2..) if C::IS_PARETO => {
                Self::Front(Front::new(count.max(front_cap(space))))
            }
            Some(count @ 2..) => Self::Best(new_archive(count, S::is_same)),
            _ => Self::by_default(space),
        }
    }

    /// What a search keeps unless it is asked for more: a front, if there are several objectives.
    pub fn by_default(space: &impl SearchSpace) -> Self {
        if C::IS_PARETO { Self::Front(Front::new(front_cap(space))) } else { Self::Nothing }
    }

    pub fn front(&self) -> Option<&Front<P, C>> {
        if let Self::Front(front) = self { Some(front) } else { None }
    }

    /// Whether it is a front with a point on it.
    pub fn has_front(&self) -> bool {
        C::IS_PARETO && self.front().is_some_and(|front| !front.is_empty())
    }

    /// How many solutions an archive of the best may hold.
    pub fn best_count(&self) -> usize {
        if let Self::Best(archive) = self { archive.capacity() } else { 0 }
    }

    /// Whether a new point with this score would be kept. Only then is a tracked move's point built.
    pub fn admits(&self, score: &Score<C>) -> bool {
        match self {
            Self::Best(archive) => archive.admits(score),
            Self::Front(front) => C::IS_PARETO && front.admits(score),
            Self::Nothing => false,
        }
    }

    /// Whether it has `point`, whose cost it has admitted.
    pub fn holds(&self, space: &impl SearchSpace<Point = P>, point: &P) -> bool {
        matches!(self, Self::Best(archive) if archive.holds(point, space.fingerprint(point)))
    }

    pub fn offer(&mut self, space: &impl SearchSpace<Point = P>, point: &P, score: &Score<C>) {
        match self {
            Self::Best(archive) if archive.admits(score) => {
                archive.offer(point, space.fingerprint(point), score);
            }
            Self::Front(front) if C::IS_PARETO => front.offer(point, score),
            _ => {}
        }
    }

    /// It starts empty, and takes what might get into this one.
    pub fn fork(&self) -> Self {
        match self {
            Self::Best(archive) => Self::Best(archive.fork()),
            Self::Front(front) if C::IS_PARETO => Self::Front(front.fork()),
            _ => Self::Nothing,
        }
    }

    /// An empty one with the same room.
    pub fn emptied(&self) -> Self {
        match self {
            Self::Best(archive) => Self::Best(archive.emptied()),
            Self::Front(front) if C::IS_PARETO => Self::Front(Front::new(front.capacity())),
            _ => Self::Nothing,
        }
    }

    pub fn merge(&mut self, other: Self) {
        match (self, other) {
            (Self::Best(ours), Self::Best(theirs)) => theirs.offer_to(ours.as_mut()),
            (Self::Front(ours), Self::Front(theirs)) if C::IS_PARETO => ours.merge(theirs),
            _ => {}
        }
    }

    /// Thins a front that has outgrown its room.
    pub fn trim(&mut self) {
        match self {
            Self::Front(front) if C::IS_PARETO => front.trim(),
            _ => {}
        }
    }

    /// The solutions, in order of rank.
    pub fn solutions(&self) -> Vec<&Solution<P, C>> {
        match self {
            Self::Best(archive) => archive.solutions(),
            Self::Front(front) if C::IS_PARETO => front.members(),
            _ => Vec::new(),
        }
    }
}

impl<P: ?Sized + Point, C: Cost> Clone for Kept<P, C> {
    fn clone(&self) -> Self {
        match self {
            Self::Best(archive) => Self::Best(archive.duplicate()),
            Self::Front(front) if C::IS_PARETO => Self::Front(front.clone()),
            _ => Self::Nothing,
        }
    }
}
