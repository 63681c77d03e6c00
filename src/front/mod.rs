//! Pareto fronts: keeping one, thinning it and measuring it.
//!
//! A *loss* is an objective as an `f64`, negated if higher is better. Dominance is judged on the
//! costs themselves, and everything else on their losses.

mod cloud;
mod curve;
mod hypervolume;
mod layer;
mod least;
mod reach;
mod sampling;
mod sorting;
#[cfg(test)]
mod tests;
mod thinning;
mod tree;

use std::fmt;
use std::sync::Arc;

pub use cloud::{Cloud, Scale};
pub use hypervolume::Volume;
pub use sorting::fronts;

use crate::{Cost, MAX_OBJECTIVES, Point, Score, Solution};
use layer::Layer;
use least::Least;

/// The loss of `score` in one `objective`: infinite if it has no cost.
#[inline]
pub fn loss<C: Cost>(score: &Score<C>, objective: usize) -> f64 {
    let part = score.cost().map(|cost| cost.objective_at(objective));
    part.map_or(f64::INFINITY, |part| part.sign(score.direction()) * part.value)
}

/// The losses of `score`, and then zeros.
pub fn losses<C: Cost>(score: &Score<C>) -> [f64; MAX_OBJECTIVES] {
    let mut losses = [0.0; MAX_OBJECTIVES];
    for (objective, slot) in losses[..C::OBJECTIVES].iter_mut().enumerate() {
        *slot = loss(score, objective);
    }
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
    layers: Vec<Arc<Layer<P, C>>>,
    capacity: usize,
    /// The sum of each new member's lead to the power 1.5. That is about the hypervolume that it
    /// adds: the lead itself if it displaces a stretch of the front, and its square if it fills a gap.
    growth: f64,
}

impl<P: ?Sized + Point, C: Cost> Front<P, C> {
    pub fn new(capacity: usize) -> Self {
        Self { layers: vec![Arc::new(Layer::new(Vec::new()))], capacity, growth: 0.0 }
    }

    /// A front that has no members of its own yet, and admits only what this one would.
    pub fn fork(&self) -> Self {
        let mut fork = Self::new(self.capacity);
        fork.layers.splice(..0, self.layers.iter().filter(|layer| layer.len() > 0).cloned());
        fork
    }

    fn own(&self) -> &Layer<P, C> {
        &self.layers[self.layers.len() - 1]
    }

    fn own_mut(&mut self) -> &mut Layer<P, C> {
        let last = self.layers.len() - 1;
        Arc::make_mut(&mut self.layers[last])
    }

    pub fn len(&self) -> usize {
        self.layers.iter().map(|layer| layer.len()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn growth(&self) -> f64 {
        self.growth
    }

    pub fn admits(&self, score: &Score<C>) -> bool {
        score.cost().is_some_and(C::is_feasible)
            && !self.layers.iter().any(|layer| layer.covers(score))
    }

    /// Keeps a copy of `point`, if its `score` is admitted.
    pub fn offer(&mut self, point: &P, score: &Score<C>) {
        if let Some(lead) = self.lead(score) {
            self.growth += lead * libm::sqrt(lead);
            self.own_mut().insert(Solution::new(point.to_owned(), score.clone()));
            // A single round may be long enough to fill the memory.
            if self.layers.len() > 1 {
                self.trim();
            }
        }
    }

    /// How far an admitted `score` is ahead of every solution in some objective, as a share of the extent.
    fn lead(&self, score: &Score<C>) -> Option<f64> {
        score.cost().filter(|cost| cost.is_feasible())?;
        let (at, mut per) = (losses(score), [0.0; MAX_OBJECTIVES]);
        for i in 0..C::OBJECTIVES {
            let [low, high] = self.layers[0].extent(i);
            per[i] = 1.0 / (high.max(at[i]) - low.min(at[i])).max(f64::MIN_POSITIVE);
        }
        let behind = |other: &[f64]| {
            let shares = (0..C::OBJECTIVES).map(|i| (other[i] - at[i]) * per[i]);
            shares.fold(0.0, |most, share| if share > most { share } else { most })
        };
        self.layers.iter().try_fold(1.0, |lead, layer| Some(layer.lead(score, behind)?.min(lead)))
    }

    /// Takes in those of another front's own members that it admits.
    pub fn merge(&mut self, mut other: Self) {
        // The other may share this one's layers, which could then not be changed in place.
        let theirs = other.layers.pop();
        drop(other);
        for solution in theirs.into_iter().flat_map(|own| Arc::unwrap_or_clone(own).into_members())
        {
            if !self.layers.iter().rev().skip(1).any(|layer| layer.covers(solution.score())) {
                self.own_mut().insert(solution);
            }
        }
    }

    /// Its own members, in order of rank.
    pub fn members(&self) -> Vec<&Solution<P, C>> {
        self.own().members()
    }

    pub fn trim(&mut self) {
        if self.own().len() > 2 * self.capacity {
            let mut members = std::mem::replace(self.own_mut(), Layer::new(vec![])).into_members();
            thin(&mut members, self.capacity);
            *self.own_mut() = Layer::new(members);
        }
    }

    /// The solution whose losses have the least `value`, which must not fall as any of them rises.
    pub fn least(&self, value: impl Fn(&[f64]) -> f64) -> Option<(f64, &Solution<P, C>)> {
        let mut least = Least::NONE;
        self.layers.iter().for_each(|layer| layer.lower(&value, &mut least));
        Some((least.value, least.solution?))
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
