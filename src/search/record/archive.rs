//! The best distinct solutions, for `keep_best`.

use std::collections::BinaryHeap;

use crate::space::{Fingerprints, IsSame};
use crate::{Cost, Point, Score, Solution};

/// Keeps the best `capacity` distinct solutions; of equals, the earliest.
pub struct Archive<P: ?Sized + Point, C> {
    capacity: usize,
    is_same: IsSame<P>,
    /// What a solution must beat, once this archive or the one that it will join is full.
    threshold: Option<Score<C>>,
    arrivals: u64,
    /// The solutions with their fingerprints, in no order.
    slots: Vec<(u64, Solution<P, C>)>,
    /// The score and arrival of each slot, the worst on top.
    ranking: BinaryHeap<(Score<C>, u64, usize)>,
    by_fingerprint: Fingerprints,
}

impl<P: ?Sized + Point, C: Cost> Archive<P, C> {
    pub fn new(capacity: usize, is_same: IsSame<P>) -> Self {
        let (threshold, slots, ranking, by_fingerprint) = Default::default();
        Self { capacity, is_same, threshold, arrivals: 0, slots, ranking, by_fingerprint }
    }

    pub fn admits(&self, score: &Score<C>) -> bool {
        score.cost().is_some() && self.threshold.as_ref().is_none_or(|worst| score < worst)
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn holds(&self, point: &P, fingerprint: u64) -> bool {
        let is_same = |slot: usize| (self.is_same)(self.slots[slot].1.point(), point);
        self.by_fingerprint.find(fingerprint, &is_same).is_some()
    }

    /// Keeps `point` if it is admitted and is not here yet.
    pub fn offer(&mut self, point: &P, fingerprint: u64, score: &Score<C>) {
        if !self.admits(score) || self.holds(point, fingerprint) {
            return;
        }
        let member = (fingerprint, Solution::new(point.to_owned(), score.clone()));
        let mut slot = self.slots.len();
        if slot < self.capacity {
            self.slots.push(member);
        } else if let Some((_, _, worst)) = self.ranking.pop() {
            slot = worst;
            self.by_fingerprint.remove(self.slots[slot].0, slot);
            self.slots[slot] = member;
        }
        self.arrivals += 1;
        self.by_fingerprint.insert(fingerprint, slot);
        self.ranking.push((score.clone(), self.arrivals, slot));
        if self.slots.len() == self.capacity {
            self.threshold = self.ranking.peek().map(|(worst, ..)| worst.clone());
        }
    }

    /// The solutions with their fingerprints, best first.
    pub fn solutions(&self) -> Vec<(u64, &Solution<P, C>)> {
        let ranking = self.ranking.clone().into_sorted_vec().into_iter();
        ranking.map(|(.., slot)| (self.slots[slot].0, &self.slots[slot].1)).collect()
    }

    /// An empty archive for what might get into this one.
    pub fn fork(&self) -> Self {
        Self { threshold: self.threshold.clone(), ..Self::new(self.capacity, self.is_same) }
    }
}

impl<P: ?Sized + Point, C: Clone> Clone for Archive<P, C> {
    fn clone(&self) -> Self {
        let (slots, ranking) = (self.slots.clone(), self.ranking.clone());
        let (threshold, by_fingerprint) = (self.threshold.clone(), self.by_fingerprint.clone());
        Self { threshold, slots, ranking, by_fingerprint, ..*self }
    }
}
