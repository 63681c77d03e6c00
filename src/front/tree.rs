//! A k-d tree of solutions by their objectives, after the ND-tree of Jaszkiewicz and Lust (2018).

use std::cmp::Ordering;

use super::{Least, loss, losses};
use crate::{Cost, Point, Score, Solution};

const LEAF: usize = 16;

/// A branch is rebuilt once one side holds more than this share of it.
const LOPSIDED: f64 = 0.85;

pub struct Tree<P: ?Sized + Point, C> {
    /// The least [`loss`] in each objective, and then the greatest.
    corners: Box<[f64]>,
    len: usize,
    node: Node<P, C>,
}

enum Node<P: ?Sized + Point, C> {
    Leaf(Vec<Solution<P, C>>),
    Branch { objective: usize, split: f64, sides: Box<[Tree<P, C>; 2]> },
}

impl<P: ?Sized + Point, C: Cost> Tree<P, C> {
    pub fn new(solutions: Vec<Solution<P, C>>) -> Self {
        Self::build(solutions, 0)
    }

    fn build(mut solutions: Vec<Solution<P, C>>, objective: usize) -> Self {
        let (len, corners) = (solutions.len(), vec![0.0; 2 * C::OBJECTIVES].into());
        let node = if len <= LEAF {
            Node::Leaf(solutions)
        } else {
            let at = |solution: &Solution<P, C>| loss(solution.score(), objective);
            let by_objective = |a: &_, b: &_| at(a).total_cmp(&at(b));
            let split = at(solutions.select_nth_unstable_by(len / 2, by_objective).1);
            let (upper, next) = (solutions.split_off(len / 2), (objective + 1) % C::OBJECTIVES);
            solutions.shrink_to(len / 2 + LEAF);
            let sides = Box::new([solutions, upper].map(|side| Self::build(side, next)));
            Node::Branch { objective, split, sides }
        };
        let mut tree = Self { corners, len, node };
        tree.refit();
        tree
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The least and the greatest loss in each objective.
    pub fn corners(&self) -> (&[f64], &[f64]) {
        self.corners[..2 * C::OBJECTIVES].split_at(C::OBJECTIVES)
    }

    fn refit(&mut self) {
        let (low, high) = self.corners.split_at_mut(C::OBJECTIVES);
        low.fill(f64::INFINITY);
        high.fill(f64::NEG_INFINITY);
        match &self.node {
            Node::Leaf(members) => {
                members.iter().for_each(|member| Self::widen(&mut self.corners, member.score()));
            }
            Node::Branch { sides, .. } => {
                let ((a_low, a_high), (b_low, b_high)) = (sides[0].corners(), sides[1].corners());
                for i in 0..C::OBJECTIVES {
                    (low[i], high[i]) = (a_low[i].min(b_low[i]), a_high[i].max(b_high[i]));
                }
            }
        }
    }

    fn widen(corners: &mut [f64], score: &Score<C>) {
        let (low, high) = corners[..2 * C::OBJECTIVES].split_at_mut(C::OBJECTIVES);
        for i in 0..C::OBJECTIVES {
            (low[i], high[i]) = (low[i].min(loss(score, i)), high[i].max(loss(score, i)));
        }
    }

    /// Whether a member dominates `score`, whose losses are `at`, or equals it.
    pub fn covers(&self, score: &Score<C>, at: &[f64]) -> bool {
        self.corners().0.iter().zip(at).all(|(low, at)| low <= at)
            && match &self.node {
                Node::Leaf(members) => members
                    .iter()
                    .any(|member| member.score().dominance(score).is_some_and(Ordering::is_le)),
                Node::Branch { sides, .. } => sides.iter().any(|side| side.covers(score, at)),
            }
    }

    /// Removes the members that `score`, whose losses are `at`, dominates.
    pub fn evict(&mut self, score: &Score<C>, at: &[f64]) {
        if self.corners().1.iter().zip(at).any(|(high, at)| high < at) {
            return;
        }
        let before = self.len;
        match &mut self.node {
            Node::Leaf(members) => {
                members.retain(|member| score.dominance(member.score()) != Some(Ordering::Less));
                self.len = members.len();
            }
            Node::Branch { sides, .. } => {
                sides.iter_mut().for_each(|side| side.evict(score, at));
                self.len = sides[0].len + sides[1].len;
                if let Some(empty) = sides.iter().position(|side| side.len == 0) {
                    self.node = std::mem::replace(&mut sides[1 - empty].node, Node::Leaf(vec![]));
                }
            }
        }
        if self.len < before {
            self.refit();
        }
    }

    /// Adds `solution`. If this part must be rebuilt, it is first split by this `objective`.
    pub fn insert(&mut self, solution: Solution<P, C>, objective: usize) {
        Self::widen(&mut self.corners, solution.score());
        self.len += 1;
        match &mut self.node {
            Node::Leaf(members) if members.len() < 2 * LEAF => return members.push(solution),
            Node::Leaf(_) => {}
            Node::Branch { objective, split, sides } => {
                let side = match loss(solution.score(), *objective).partial_cmp(split) {
                    Some(Ordering::Equal) => sides[1].len < sides[0].len,
                    order => order == Some(Ordering::Greater),
                };
                let side = &mut sides[usize::from(side)];
                if side.len < LEAF || (side.len as f64) < LOPSIDED * self.len as f64 {
                    return side.insert(solution, (*objective + 1) % C::OBJECTIVES);
                }
            }
        }
        let mut all = Vec::with_capacity(self.len);
        all.push(solution);
        std::mem::replace(&mut self.node, Node::Leaf(vec![])).drain_into(&mut all);
        *self = Self::build(all, objective);
    }

    pub fn lower<'a>(&'a self, value: &impl Fn(&[f64]) -> f64, least: &mut Least<'a, P, C>) {
        match &self.node {
            Node::Leaf(members) => {
                for member in members {
                    least.consider(member, value(&losses(member.score())[..C::OBJECTIVES]));
                }
            }
            Node::Branch { sides, .. } => {
                let bounds = [0, 1].map(|side| value(sides[side].corners().0));
                least.branch(bounds, |side, least| sides[side].lower(value, least));
            }
        }
    }

    pub fn for_each<'a>(&'a self, visit: &mut impl FnMut(&'a Solution<P, C>)) {
        match &self.node {
            Node::Leaf(members) => members.iter().for_each(visit),
            Node::Branch { sides, .. } => sides.iter().for_each(|side| side.for_each(visit)),
        }
    }
}

impl<P: ?Sized + Point, C> Node<P, C> {
    fn drain_into(self, all: &mut Vec<Solution<P, C>>) {
        match self {
            Self::Leaf(mut members) => all.append(&mut members),
            Self::Branch { sides, .. } => sides.into_iter().for_each(|it| it.node.drain_into(all)),
        }
    }
}

impl<P: ?Sized + Point, C: Clone> Clone for Tree<P, C> {
    fn clone(&self) -> Self {
        let node = match &self.node {
            Node::Leaf(members) => Node::Leaf(members.clone()),
            &Node::Branch { objective, split, ref sides } => {
                Node::Branch { objective, split, sides: sides.clone() }
            }
        };
        Self { corners: self.corners.clone(), len: self.len, node }
    }
}
