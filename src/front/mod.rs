//! Pareto fronts: keeping one, thinning it and measuring it.
//!
//! A *loss* is an objective as an `f64`, negated if higher is better. Dominance is judged on the
//! costs themselves, and everything else on their losses.

mod cloud;
mod hypervolume;
mod sorting;
#[cfg(test)]
mod tests;
mod thinning;
mod tree;

use std::fmt;
use std::sync::Arc;

pub use cloud::{Cloud, Scale};
pub use sorting::fronts;

use crate::{Cost, MAX_OBJECTIVES, Point, Score, Solution};
use tree::Tree;

/// The loss of `score` in one `objective`: infinite if it has no cost.
#[inline]
pub fn loss<C: Cost>(score: &Score<C>, objective: usize) -> f64 {
    let part = score.cost().map(|cost| cost.objective_at(objective));
    part.map_or(f64::INFINITY, |part| part.sign(score.direction()) * part.value)
}

/// The losses of `score`, and then zeros.
#[inline]
pub fn losses<C: Cost>(score: &Score<C>) -> [f64; MAX_OBJECTIVES] {
    let mut losses = [0.0; MAX_OBJECTIVES];
    (0..C::OBJECTIVES).for_each(|objective| losses[objective] = loss(score, objective));
    losses
}

/// Thins `solutions`, which are in order of rank, evenly to at most `count`.
pub fn thin<P: ?Sized + Point, C: Cost>(solutions: &mut Vec<Solution<P, C>>, count: usize) {
    if solutions.len() > count {
        let mut is_kept = Cloud::of(&*solutions).thinned(count).into_iter();
        solutions.retain(|_| is_kept.next() == Some(true));
    }
}

/// The feasible solutions that no other dominates, one for each cost. Whenever it is
/// [trimmed](Self::trim) with over twice its capacity, it is thinned to that capacity.
pub struct Front<P: ?Sized + Point, C> {
    /// The fronts that it was forked from, and last its own members. Only these are evicted.
    layers: Vec<Arc<Tree<P, C>>>,
    capacity: usize,
    /// The sum of each new member's lead to the power 1.5. That is about the hypervolume that it
    /// adds: the lead itself if it displaces a stretch of the front, and its square if it fills a gap.
    growth: f64,
}

impl<P: ?Sized + Point, C: Cost> Front<P, C> {
    pub fn new(capacity: usize) -> Self {
        Self { layers: vec![Arc::new(Tree::new(Vec::new()))], capacity, growth: 0.0 }
    }

    /// A front that has no members of its own yet, and admits only what this one would.
    pub fn fork(&self) -> Self {
        let mut fork = Self::new(self.capacity);
        fork.layers.splice(..0, self.layers.iter().filter(|layer| layer.len() > 0).cloned());
        fork
    }

    fn own(&self) -> &Tree<P, C> {
        &self.layers[self.layers.len() - 1]
    }

    fn own_mut(&mut self) -> &mut Tree<P, C> {
        let last = self.layers.len() - 1;
        Arc::make_mut(&mut self.layers[last])
    }

    pub fn len(&self) -> usize {
        self.layers.iter().map(|layer| layer.len()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn growth(&self) -> f64 {
        self.growth
    }

    pub fn admits(&self, score: &Score<C>) -> bool {
        let at = &losses(score)[..C::OBJECTIVES];
        score.cost().is_some_and(C::is_feasible)
            && !self.layers.iter().any(|layer| layer.covers(score, at))
    }

    /// Keeps a copy of `point`, if its `score` is admitted.
    pub fn offer(&mut self, point: &P, score: &Score<C>) {
        if self.admits(score) {
            let lead = self.lead(score);
            self.growth += lead * libm::sqrt(lead);
            self.insert(Solution::new(point.to_owned(), score.clone()));
            // A single round may be long enough to fill the memory.
            if self.layers.len() > 1 {
                self.trim();
            }
        }
    }

    /// How far `score` is ahead of every solution in some objective, as a share of the extent.
    fn lead(&self, score: &Score<C>) -> f64 {
        let (at, (low, high)) = (losses(score), self.layers[0].corners());
        let mut per = [0.0; MAX_OBJECTIVES];
        (0..C::OBJECTIVES)
            .for_each(|i| per[i] = 1.0 / (high[i].max(at[i]) - low[i].min(at[i])).max(1e-300));
        let behind = |other: &[f64]| {
            (0..C::OBJECTIVES).map(|i| (other[i] - at[i]) * per[i]).fold(0.0, f64::max)
        };
        self.least(behind).map_or(1.0, |(lead, _)| lead.min(1.0))
    }

    fn insert(&mut self, solution: Solution<P, C>) {
        let (at, own) = (losses(solution.score()), self.own_mut());
        own.evict(solution.score(), &at[..C::OBJECTIVES]);
        own.insert(solution, 0);
    }

    /// Takes in those `solutions` that it admits.
    pub fn extend(&mut self, solutions: impl IntoIterator<Item = Solution<P, C>>) {
        for solution in solutions {
            if self.admits(solution.score()) {
                self.insert(solution);
            }
        }
    }

    /// Its own members, in no order.
    pub fn into_own(mut self) -> Vec<Solution<P, C>> {
        self.layers.pop().map_or(Vec::new(), |own| Arc::unwrap_or_clone(own).into_solutions())
    }

    /// Its own members, in order of rank.
    pub fn members(&self) -> Vec<&Solution<P, C>> {
        let mut members = Vec::with_capacity(self.own().len());
        self.own().for_each(&mut |member| members.push(member));
        members.sort_unstable_by(|a, b| a.score().cmp(b.score()));
        members
    }

    pub fn trim(&mut self) {
        if self.own().len() > 2 * self.capacity {
            let mut members = std::mem::replace(self.own_mut(), Tree::new(vec![])).into_solutions();
            members.sort_unstable_by(|a, b| a.score().cmp(b.score()));
            thin(&mut members, self.capacity);
            *self.own_mut() = Tree::new(members);
        }
    }

    /// The solution whose losses have the least `value`, which must not fall as any of them rises.
    pub fn least(&self, value: impl Fn(&[f64]) -> f64) -> Option<(f64, &Solution<P, C>)> {
        let mut least = (f64::INFINITY, None);
        self.layers.iter().for_each(|layer| layer.lower(&value, &mut least));
        Some((least.0, least.1?))
    }

    /// The losses of all its solutions, in no order.
    pub fn cloud(&self) -> Cloud {
        let mut all = Vec::with_capacity(self.len());
        self.layers.iter().for_each(|layer| layer.for_each(&mut |member| all.push(member)));
        Cloud::of(all)
    }
}

impl<P: ?Sized + Point, C> Clone for Front<P, C> {
    fn clone(&self) -> Self {
        Self { layers: self.layers.clone(), ..*self }
    }
}

impl<P: ?Sized + Point, C> fmt::Debug for Front<P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Front").finish_non_exhaustive()
    }
}
