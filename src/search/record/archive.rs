//! The best distinct solutions, for `keep_best`.

use std::collections::{BTreeSet, BinaryHeap};

use crate::space::IsSame;
use crate::{Cost, Point, Score, Solution};

/// Keeps the best so many distinct solutions; of equals, the earliest.
pub trait Archive<P: ?Sized + Point, C>: Send + Sync {
    fn capacity(&self) -> usize;

    /// Whether a new point with this `score` would be kept.
    fn admits(&self, score: &Score<C>) -> bool;

    fn holds(&self, point: &P, fingerprint: u64) -> bool;

    /// Keeps `point` if it is admitted and is not here yet.
    fn offer(&mut self, point: &P, fingerprint: u64, score: &Score<C>);

    /// Offers each of these solutions to `other`, best first.
    fn offer_to(&self, other: &mut dyn Archive<P, C>);

    /// The solutions, best first.
    fn solutions(&self) -> Vec<&Solution<P, C>>;

    /// An empty archive with the same capacity.
    fn emptied(&self) -> BoxedArchive<P, C>;

    /// An empty archive for what might get into this one.
    fn fork(&self) -> BoxedArchive<P, C>;

    fn duplicate(&self) -> BoxedArchive<P, C>;
}

pub type BoxedArchive<P, C> = Box<dyn Archive<P, C>>;

pub fn new_archive<P: ?Sized + Point, C: Cost>(
    capacity: usize,
    is_same: IsSame<P>,
) -> BoxedArchive<P, C> {
    Box::new(Heap::new(capacity, is_same))
}

struct Heap<P: ?Sized + Point, C> {
    capacity: usize,
    is_same: IsSame<P>,
    /// What a solution must beat, once this archive or the one that it will join is full.
    threshold: Option<Score<C>>,
    arrivals: u64,
    /// The solutions with their fingerprints, in no order.
    slots: Vec<(u64, Solution<P, C>)>,
    /// The score, the arrival and the index of each slot, the worst on top.
    ranking: BinaryHeap<(Score<C>, u64, usize)>,
    /// The fingerprint and the index of each slot.
    by_fingerprint: BTreeSet<(u64, usize)>,
}

impl<P: ?Sized + Point, C: Cost> Heap<P, C> {
    fn new(capacity: usize, is_same: IsSame<P>) -> Self {
        Self {
            capacity,
            is_same,
            threshold: None,
            arrivals: 0,
            slots: Vec::new(),
            ranking: BinaryHeap::new(),
            by_fingerprint: BTreeSet::new(),
        }
    }

    /// The slots, best first.
    fn ranked_slots(&self) -> impl Iterator<Item = &(u64, Solution<P, C>)> {
        self.ranking.clone().into_sorted_vec().into_iter().map(|(.., slot)| &self.slots[slot])
    }
}

impl<P: ?Sized + Point, C: Cost> Archive<P, C> for Heap<P, C> {
    fn capacity(&self) -> usize {
        self.capacity
    }

    fn admits(&self, score: &Score<C>) -> bool {
        score.cost().is_some() && self.threshold.as_ref().is_none_or(|worst| score < worst)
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

    fn offer_to(&self, other: &mut dyn Archive<P, C>) {
        for (fingerprint, solution) in self.ranked_slots() {
            other.offer(solution.point(), *fingerprint, solution.score());
        }
    }

    fn solutions(&self) -> Vec<&Solution<P, C>> {
        self.ranked_slots().map(|(_, solution)| solution).collect()
    }

    fn emptied(&self) -> BoxedArchive<P, C> {
        new_archive(self.capacity, self.is_same)
    }

    fn fork(&self) -> BoxedArchive<P, C> {
        Box::new(Self {
            threshold: self.threshold.clone(),
            ..Self::new(self.capacity, self.is_same)
        })
    }

    fn duplicate(&self) -> BoxedArchive<P, C> {
        Box::new(Self {
            threshold: self.threshold.clone(),
            slots: self.slots.clone(),
            ranking: self.ranking.clone(),
            by_fingerprint: self.by_fingerprint.clone(),
            ..*self
        })
    }
}
