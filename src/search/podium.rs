//! The best few distinct solutions.

use std::collections::{BTreeSet, BinaryHeap};

use crate::{Cost, Point, Score, Solution};

/// The best `places` distinct solutions that were offered; of equals, the earliest.
#[derive(Debug)]
pub(super) struct Podium<P: ?Sized + Point, C> {
    places: usize,
    /// What a solution must beat, once this podium or the one that it will join is full.
    bar: Option<Score<C>>,
    arrivals: u64,
    /// The solutions with their fingerprints, in no order.
    seats: Vec<(u64, Solution<P, C>)>,
    /// The score and arrival of each seat, the worst on top.
    ranking: BinaryHeap<(Score<C>, u64, usize)>,
    index: Index,
}

impl<P: ?Sized + Point, C: Cost> Podium<P, C> {
    pub fn new(places: usize) -> Self {
        let (seats, ranking, index) = Default::default();
        Self { places, bar: None, arrivals: 0, seats, ranking, index }
    }

    /// An empty podium for what might get onto this one.
    pub fn page(&self) -> Self {
        Self { bar: self.bar.clone(), ..Self::new(self.places) }
    }

    /// Whether a new point with this score would get a place.
    #[inline]
    pub fn admits(&self, score: &Score<C>) -> bool {
        score.cost().is_some() && self.bar.as_ref().is_none_or(|bar| score < bar)
    }

    /// Gives `point` a place if it deserves one and has none.
    pub fn offer(&mut self, point: &P, fingerprint: u64, score: &Score<C>) {
        let holds_it = |seat: usize| self.seats[seat].1.point() == point;
        if !self.admits(score) || self.index.any(fingerprint, &holds_it) {
            return;
        }
        let member = (fingerprint, Solution::new(point.to_owned(), score.clone()));
        let mut seat = self.seats.len();
        if seat < self.places {
            self.seats.push(member);
        } else if let Some((_, _, worst)) = self.ranking.pop() {
            seat = worst;
            self.index.remove(self.seats[seat].0, seat);
            self.seats[seat] = member;
        }
        self.arrivals += 1;
        self.index.insert(fingerprint, seat);
        self.ranking.push((score.clone(), self.arrivals, seat));
        if self.seats.len() == self.places {
            self.bar = self.ranking.peek().map(|(worst, ..)| worst.clone());
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (fingerprint, solution) in other.best_first() {
            self.offer(solution.point(), fingerprint, solution.score());
        }
    }

    /// The solutions, each with its fingerprint.
    pub fn best_first(&self) -> impl Iterator<Item = (u64, &Solution<P, C>)> {
        let ranking = self.ranking.clone().into_sorted_vec().into_iter();
        ranking.map(|(.., seat)| (self.seats[seat].0, &self.seats[seat].1))
    }
}

impl<P: ?Sized + Point, C: Clone> Clone for Podium<P, C> {
    fn clone(&self) -> Self {
        let (seats, ranking) = (self.seats.clone(), self.ranking.clone());
        Self { bar: self.bar.clone(), seats, ranking, index: self.index.clone(), ..*self }
    }
}

/// Seats by fingerprint. A B-tree is slow to compile, so this one is not generic: every program
/// would pay for it again.
#[derive(Clone, Debug, Default)]
struct Index(BTreeSet<(u64, usize)>);

impl Index {
    fn insert(&mut self, fingerprint: u64, seat: usize) {
        self.0.insert((fingerprint, seat));
    }

    fn remove(&mut self, fingerprint: u64, seat: usize) {
        self.0.remove(&(fingerprint, seat));
    }

    fn any(&self, fingerprint: u64, test: &dyn Fn(usize) -> bool) -> bool {
        self.0.range((fingerprint, 0)..=(fingerprint, usize::MAX)).any(|&(_, seat)| test(seat))
    }
}
