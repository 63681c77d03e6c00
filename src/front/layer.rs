//! Solutions of which none dominates another, in the structure that suits their objectives.

use super::curve::Curve;
use super::tree::Tree;
use super::{Least, losses};
use crate::{Cost, Point, Score, Solution};

pub enum Layer<P: ?Sized + Point, C> {
    Two(Curve<P, C>),
    More(Tree<P, C>),
}

impl<P: ?Sized + Point, C: Cost> Layer<P, C> {
    /// The layer of `solutions`, which are in order of rank.
    pub fn new(solutions: Vec<Solution<P, C>>) -> Self {
        if C::OBJECTIVES == 2 {
            Self::Two(Curve::new(solutions))
        } else {
            Self::More(Tree::new(solutions))
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Two(curve) => curve.len(),
            Self::More(tree) => tree.len(),
        }
    }

    /// The least and the greatest loss in this `objective`.
    pub fn extent(&self, objective: usize) -> [f64; 2] {
        match self {
            Self::Two(curve) => {
                curve.extent(objective).unwrap_or([f64::INFINITY, f64::NEG_INFINITY])
            }
            Self::More(tree) => <[_; 2]>::from(tree.corners()).map(|corner| corner[objective]),
        }
    }

    /// Whether a member dominates `score`, or equals it.
    pub fn covers(&self, score: &Score<C>) -> bool {
        match self {
            Self::Two(curve) => curve.least_around(score, |_| f64::INFINITY).is_none(),
            Self::More(tree) => tree.covers(score, &losses(score)[..C::OBJECTIVES]),
        }
    }

    /// The least by which any member's losses are `behind` a score, unless one covers it.
    pub fn lead(&self, score: &Score<C>, behind: impl Fn(&[f64]) -> f64) -> Option<f64> {
        match self {
            Self::Two(curve) => curve.least_around(score, behind),
            Self::More(_) if self.covers(score) => None,
            Self::More(tree) => {
                let mut least = Least::NONE;
                tree.lower(&behind, &mut least);
                Some(least.value)
            }
        }
    }

    /// Adds `solution` in place of those that it dominates, unless one covers it.
    pub fn insert(&mut self, solution: Solution<P, C>) {
        match self {
            Self::Two(curve) => curve.insert(solution),
            Self::More(tree) => {
                let at = &losses(solution.score())[..C::OBJECTIVES];
                if !tree.covers(solution.score(), at) {
                    tree.evict(solution.score(), at);
                    tree.insert(solution, 0);
                }
            }
        }
    }

    /// Lowers `least` to any member whose losses have a lower `value`.
    pub fn lower<'a>(&'a self, value: &impl Fn(&[f64]) -> f64, least: &mut Least<'a, P, C>) {
        match self {
            Self::Two(curve) => curve.lower(value, least),
            Self::More(tree) => tree.lower(value, least),
        }
    }

    /// The members, in order of rank.
    pub fn members(&self) -> Vec<&Solution<P, C>> {
        let mut members = Vec::with_capacity(self.len());
        match self {
            Self::Two(curve) => members.extend(curve.members()),
            Self::More(tree) => {
                tree.for_each(&mut |member| members.push(member));
                members.sort_unstable_by(|a, b| a.score().cmp(b.score()));
            }
        }
        members
    }

    /// The same, owned.
    pub fn into_members(self) -> Vec<Solution<P, C>> {
        match self {
            Self::Two(curve) => curve.into_members(),
            Self::More(_) => self.members().into_iter().cloned().collect(),
        }
    }
}

impl<P: ?Sized + Point, C: Clone> Clone for Layer<P, C> {
    fn clone(&self) -> Self {
        match self {
            Self::Two(curve) => Self::Two(curve.clone()),
            Self::More(tree) => Self::More(tree.clone()),
        }
    }
}
