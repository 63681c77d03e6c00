//! The books of a search: its counts, best point and history.

use super::history::{self, Improvement};
use super::podium::Podium;
use crate::{Cost, Direction, Point, Score, SearchSpace, Solution};

/// A float gain counts against stalling once it is this many roundings: 1e-14 of an `f64`.
const NEGLIGIBLE_ROUNDINGS: f64 = 64.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts {
    pub evaluations: u64,
    pub full: u64,
    pub nan: u64,
    pub failed: u64,
    pub cached: u64,
    /// Made by other threads past the one that ended the search, and in no other count.
    pub surplus: u64,
}

/// A search has one ledger, and each round writes on a [page](Self::page) that is then
/// [merged](Self::merge) into it. So a round that is cut short can be left out, and played again.
#[derive(Debug)]
pub(super) struct Ledger<P: ?Sized + Point, C> {
    pub counts: Counts,
    pub history: Vec<Improvement<C>>,
    /// The best point. During a walk it lags behind `record`, to save a copy per gain.
    pub best: Option<Solution<P, C>>,
    pub record: Score<C>,
    /// The last record that was more than rounding, and the evaluations made by then.
    pub last_gain: (Score<C>, u64),
    pub podium: Option<Box<Podium<P, C>>>,
}

impl<P: ?Sized + Point, C: Cost> Clone for Ledger<P, C> {
    fn clone(&self) -> Self {
        let (history, best, podium) =
            (self.history.clone(), self.best.clone(), self.podium.clone());
        Self { counts: self.counts, history, best, podium, ..self.page() }
    }
}

impl<P: ?Sized + Point, C: Cost> Ledger<P, C> {
    pub fn new(direction: Direction, kept: Option<usize>) -> Self {
        let none = Score::last(direction);
        let (counts, history) = Default::default();
        let podium = kept.map(|places| Box::new(Podium::new(places)));
        Self { counts, history, best: None, record: none.clone(), last_gain: (none, 0), podium }
    }

    /// A ledger that goes on counting evaluations from here, and holds only what it adds.
    pub fn page(&self) -> Self {
        Self {
            counts: Counts { evaluations: self.counts.evaluations, ..Counts::default() },
            history: Vec::new(),
            best: None,
            record: self.record.clone(),
            last_gain: self.last_gain.clone(),
            podium: self.podium.as_ref().map(|podium| Box::new(podium.page())),
        }
    }

    /// Adds a page that was opened at `opened_at` evaluations, as if it were written after any
    /// other page that has been merged since.
    pub fn merge(&mut self, page: Self, opened_at: u64, direction: Direction) {
        let shift = self.counts.evaluations - opened_at;
        for Improvement { evaluations, cost } in page.history {
            let score = Score::new(cost, direction);
            if score < self.record {
                self.set_record(score, evaluations + shift);
            }
        }
        // The page's history is thinned, but it knows exactly when it last gained.
        if shift == 0 {
            self.last_gain = page.last_gain;
        }
        self.counts.evaluations = page.counts.evaluations + shift;
        self.counts.full += page.counts.full;
        self.counts.nan += page.counts.nan;
        self.counts.failed += page.counts.failed;
        self.counts.cached += page.counts.cached;
        self.counts.surplus += page.counts.surplus;
        if let Some(best) = &page.best {
            self.offer(best);
        }
        self.podium.iter_mut().zip(&page.podium).for_each(|(ours, theirs)| ours.merge(theirs));
    }

    /// Keeps whatever good came of another try at the same round, should that have gone another way.
    pub fn salvage(&mut self, other: &Self) {
        if let Some(best) = other.best.as_ref().filter(|best| *best.score() < self.record) {
            self.set_record(best.score().clone(), self.counts.evaluations);
            self.offer(best);
        }
        self.podium.iter_mut().zip(&other.podium).for_each(|(ours, theirs)| ours.merge(theirs));
    }

    /// Whether a new point with this score would be among the best few, if those are kept.
    #[inline]
    pub fn has_place_for(&self, score: &Score<C>) -> bool {
        self.podium.as_ref().is_some_and(|podium| podium.admits(score))
    }

    /// Keeps `point` if it is among the best few, and those are kept.
    #[inline]
    pub fn nominate(&mut self, space: &impl SearchSpace<Point = P>, point: &P, score: &Score<C>) {
        if let Some(podium) = self.podium.as_mut().filter(|podium| podium.admits(score)) {
            podium.offer(point, space.fingerprint(point), score);
        }
    }

    /// Notes that `score`, found by evaluation number `at`, beats the record.
    #[inline]
    pub fn set_record(&mut self, score: Score<C>, at: u64) {
        if score.gap(&self.last_gain.0).exceeds_roundings(NEGLIGIBLE_ROUNDINGS) {
            self.last_gain = (score.clone(), at);
        }
        if let Some(cost) = score.cost() {
            history::record(&mut self.history, Improvement { evaluations: at, cost: cost.clone() });
        }
        self.record = score;
    }

    /// Keeps `solution` if it is the best yet.
    #[inline]
    pub fn offer(&mut self, solution: &Solution<P, C>) {
        let beats = |best: &Solution<P, C>| solution.score() < best.score();
        if solution.score().cost().is_some() && self.best.as_ref().is_none_or(beats) {
            self.best = Some(solution.clone());
        }
    }
}
