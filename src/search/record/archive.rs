//! The solutions that are kept besides the best.

use std::collections::{BTreeSet, BinaryHeap};

use crate::space::IsSame;
use crate::{Cost, Point, Score, Solution};

/// A policy for keeping solutions. It is offered every point that is evaluated.
pub trait Archive<P: ?Sized + Point, C>: Send + Sync {
    /// Whether a new point with this score would be kept. Only then is a tracked move's point built.
    fn admits(&self, score: &Score<C>) -> bool;

    /// The most solutions that it keeps.
    fn capacity(&self) -> usize;

    fn holds(&self, point: &P, fingerprint: u64) -> bool;

    /// Keeps `point` if it is admitted and is not here yet.
    fn offer(&mut self, point: &P, fingerprint: u64, score: &Score<C>);

    /// The solutions with their fingerprints, best first.
    fn solutions(&self) -> Vec<(u64, &Solution<P, C>)>;

    /// An empty archive for what might get into this one.
    fn fork(&self) -> Box<dyn Archive<P, C>>;

    fn copy(&self) -> Box<dyn Archive<P, C>>;
}

/// Keeps the best `capacity` distinct solutions; of equals, the earliest. The best alone needs none.
pub fn best_distinct<P: ?Sized + Point, C: Cost>(
    capacity: usize,
    is_same: IsSame<P>,
) -> Option<Box<dyn Archive<P, C>>> {
    (capacity > 1).then(|| Box::new(BestDistinct::new(capacity, is_same, None)) as _)
}

struct BestDistinct<P: ?Sized + Point, C> {
    capacity: usize,
    is_same: IsSame<P>,
    /// What a solution must beat, once this archive or the one that it will join is full.
    threshold: Option<Score<C>>,
    arrivals: u64,
    /// The solutions with their fingerprints, in no order.
    slots: Vec<(u64, Solution<P, C>)>,
    /// The score and arrival of each slot, the worst on top.
    ranking: BinaryHeap<(Score<C>, u64, usize)>,
    by_fingerprint: BTreeSet<(u64, usize)>,
}

impl<P: ?Sized + Point, C: Cost> BestDistinct<P, C> {
    fn new(capacity: usize, is_same: IsSame<P>, threshold: Option<Score<C>>) -> Self {
        let (slots, ranking, by_fingerprint) = Default::default();
        Self { capacity, is_same, threshold, arrivals: 0, slots, ranking, by_fingerprint }
    }
}

impl<P: ?Sized + Point, C: Cost> Archive<P, C> for BestDistinct<P, C> {
    fn admits(&self, score: &Score<C>) -> bool {
        score.cost().is_some() && self.threshold.as_ref().is_none_or(|worst| score < worst)
    }

    fn capacity(&self) -> usize {
        self.capacity
    }

    fn holds(&self, point: &P, fingerprint: u64) -> bool {
        let mut alike = self.by_fingerprint.range((fingerprint, 0)..=(fingerprint, usize::MAX));
        alike.any(|&(_, slot)| (self.is_same)(self.slots[slot].1.point(), point))
    }

    fn offer(&mut self, point: &P, fingerprint: u64, score: &Score<C>) {
        if !self.admits(score) || self.holds(point, fingerprint) {
            return;
        }
        let member = (fingerprint, Solution::new(point.to_owned(), score.clone()));
        let mut slot = self.slots.len();
        if slot < self.capacity {
            self.slots.push(member);
        } else if let Some((_, _, worst)) = self.ranking.pop() {
            slot = worst;
            self.by_fingerprint.remove(&(self.slots[slot].0, slot));
            self.slots[slot] = member;
        }
        self.arrivals += 1;
        self.by_fingerprint.insert((fingerprint, slot));
        self.ranking.push((score.clone(), self.arrivals, slot));
        if self.slots.len() == self.capacity {
            self.threshold = self.ranking.peek().map(|(worst, ..)| worst.clone());
        }
    }

    fn solutions(&self) -> Vec<(u64, &Solution<P, C>)> {
        let ranking = self.ranking.clone().into_sorted_vec().into_iter();
        ranking.map(|(.., slot)| (self.slots[slot].0, &self.slots[slot].1)).collect()
    }

    fn fork(&self) -> Box<dyn Archive<P, C>> {
        Box::new(Self::new(self.capacity, self.is_same, self.threshold.clone()))
    }

    fn copy(&self) -> Box<dyn Archive<P, C>> {
        let (slots, ranking) = (self.slots.clone(), self.ranking.clone());
        let (threshold, by_fingerprint) = (self.threshold.clone(), self.by_fingerprint.clone());
        Box::new(Self { threshold, slots, ranking, by_fingerprint, ..*self })
    }
}
