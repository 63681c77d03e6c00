//! The books of a search: its counts, best point and history.

use super::history::{self, Improvement};
use crate::{Cost, Direction, Point, Score, Solution};

/// A float gain counts against stalling once it is this many roundings: 1e-14 of an `f64`.
const NEGLIGIBLE_ROUNDINGS: f64 = 64.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Counts {
    pub evaluations: u64,
    pub full: u64,
    pub nan: u64,
    pub failed: u64,
    /// Made by other threads past the one that ended the search, and in no other count.
    pub surplus: u64,
}

/// A search has one ledger, and each round writes on a [page](Self::page) that is then
/// [merged](Self::merge) into it. So a round that is cut short can be left out, and played again.
#[derive(Clone, Debug)]
pub(super) struct Ledger<P: ?Sized + Point, C> {
    pub counts: Counts,
    pub history: Vec<Improvement<C>>,
    /// The best point. During a walk it lags behind `record`, to save a copy per gain.
    pub best: Option<Solution<P, C>>,
    pub record: Score<C>,
    /// The last record that was more than rounding, and the evaluations made by then.
    pub last_gain: (Score<C>, u64),
}

impl<P: ?Sized + Point, C: Cost> Ledger<P, C> {
    pub fn new(direction: Direction) -> Self {
        let none = Score::last(direction);
        let (counts, history) = Default::default();
        Self { counts, history, best: None, record: none.clone(), last_gain: (none, 0) }
    }

    /// A ledger that goes on counting evaluations from here, and holds only what it adds.
    pub fn page(&self) -> Self {
        Self {
            counts: Counts { evaluations: self.counts.evaluations, ..Counts::default() },
            history: Vec::new(),
            best: None,
            record: self.record.clone(),
            last_gain: self.last_gain.clone(),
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
        self.counts.surplus += page.counts.surplus;
        if let Some(best) = &page.best {
            self.offer(best);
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
        if solution.cost().is_some() && self.best.as_ref().is_none_or(beats) {
            self.best = Some(solution.clone());
        }
    }
}
