//! The best few distinct solutions.

use std::collections::BTreeMap;

use crate::{Cost, Point, Score, Solution};

/// The best `places` distinct solutions that were offered; of equals, the earliest.
#[derive(Debug)]
pub(super) struct Podium<P: ?Sized + Point, C> {
    places: usize,
    /// What a solution must beat, once this podium or the one that it will join is full.
    bar: Option<Score<C>>,
    arrivals: u64,
    /// Fingerprints, by score and arrival.
    ranking: BTreeMap<(Score<C>, u64), u64>,
    /// Solutions, by fingerprint and arrival.
    members: BTreeMap<(u64, u64), Solution<P, C>>,
}

impl<P: ?Sized + Point, C: Cost> Podium<P, C> {
    pub fn new(places: usize) -> Self {
        Self { places, bar: None, arrivals: 0, ranking: BTreeMap::new(), members: BTreeMap::new() }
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
        let mut alike = self.members.range((fingerprint, 0)..=(fingerprint, u64::MAX));
        if !self.admits(score) || alike.any(|(_, member)| member.point() == point) {
            return;
        }
        self.arrivals += 1;
        let solution = Solution::new(point.to_owned(), score.clone());
        self.members.insert((fingerprint, self.arrivals), solution);
        self.ranking.insert((score.clone(), self.arrivals), fingerprint);
        if self.ranking.len() > self.places
            && let Some(((_, arrival), fingerprint)) = self.ranking.pop_last()
        {
            self.members.remove(&(fingerprint, arrival));
        }
        if self.ranking.len() == self.places {
            self.bar = self.ranking.last_key_value().map(|((worst, _), _)| worst.clone());
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (fingerprint, solution) in other.best_first() {
            self.offer(solution.point(), fingerprint, solution.score());
        }
    }

    /// The solutions, each with its fingerprint.
    pub fn best_first(&self) -> impl Iterator<Item = (u64, &Solution<P, C>)> {
        let ranking = self.ranking.iter();
        ranking.map(|((_, arrival), &print)| (print, &self.members[&(print, *arrival)]))
    }
}

impl<P: ?Sized + Point, C: Clone> Clone for Podium<P, C> {
    fn clone(&self) -> Self {
        let (ranking, members) = (self.ranking.clone(), self.members.clone());
        Self { bar: self.bar.clone(), ranking, members, ..*self }
    }
}
