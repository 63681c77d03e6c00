//! What a search said, beside what it did.

use microbat::{Error, SearchResult, StopReason};

use super::{Case, TestSpace, genes};

/// A call of the objective. It has no cost if it failed.
#[derive(Debug, PartialEq)]
pub struct Logged {
    pub genes: Vec<f64>,
    pub cost: Option<f64>,
}

/// The parts of an outcome that a seed fixes.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub best: Vec<f64>,
    pub cost: f64,
    pub evaluations: u64,
    pub full: u64,
    pub nan: u64,
    pub failed: u64,
    pub iterations: u64,
    pub seed: u64,
    pub reason: StopReason,
    pub history: Vec<(u64, f64)>,
}

pub struct Report {
    pub summary: Option<Summary>,
    pub error: Option<Error>,
    /// The point on which the objective failed.
    pub culprit: Option<Vec<f64>>,
    pub surplus: u64,
    pub calls: Vec<Logged>,
}

impl Report {
    pub fn new<S: TestSpace>(result: SearchResult<S::Point, f64>, calls: Vec<Logged>) -> Self {
        let (outcome, culprit, error) = match result {
            Ok(outcome) => (Some(outcome), None, None),
            Err(error) => {
                (error.outcome().cloned(), error.point().map(genes::<S>), Some(error.into()))
            }
        };
        let surplus = outcome.as_ref().map_or(0, |outcome| outcome.surplus_evaluations());
        let summary = outcome.map(|outcome| Summary {
            best: genes::<S>(outcome.best()),
            cost: outcome.cost(),
            evaluations: outcome.evaluations(),
            full: outcome.full_evaluations(),
            nan: outcome.nan_evaluations(),
            failed: outcome.failed_evaluations(),
            iterations: outcome.iterations(),
            seed: outcome.seed(),
            reason: outcome.stop_reason(),
            history: outcome.history().iter().map(|gain| (gain.evaluations, gain.cost)).collect(),
        });
        Self { summary, error, culprit, surplus, calls }
    }

    /// Checks what must hold of every search.
    pub fn audit(&self, case: &Case) {
        let calls = self.calls.len() as u64;
        assert!(calls <= case.max_evaluations.unwrap_or(u64::MAX), "{calls} calls");
        let Some(summary) = &self.summary else { return };
        // A tracker that panics has priced no move.
        let unfinished = calls - summary.evaluations - self.surplus;
        assert!(unfinished <= u64::from(case.tracked && self.error.is_some()), "{calls} calls");
        assert!(case.threads.is_some() || self.surplus == 0);
        assert!(case.tracked || summary.full == summary.evaluations);

        let beats = |a: f64, b: f64| if case.maximize { a > b } else { a < b };
        let is_best = |call: &Logged| call.genes == summary.best && call.cost == Some(summary.cost);
        assert!(self.calls.iter().any(is_best), "the best point never had the best cost");
        let costs = self.calls.iter().filter_map(|call| call.cost);
        let better = costs.filter(|&cost| beats(cost, summary.cost)).count() as u64;
        assert!(better <= self.surplus, "a better point was lost");

        let history = &summary.history;
        assert!(history.is_sorted_by(|a, b| a.0 < b.0 && beats(b.1, a.1)), "{history:?}");
        let &(found_at, cost) = history.last().unwrap();
        assert!(found_at <= summary.evaluations && cost == summary.cost, "{history:?}");
    }

    #[track_caller]
    pub fn assert_refused(&self, setting: &str) {
        let named = matches!(self.error, Some(Error::Setting { name, .. }) if name == setting);
        assert!(named && self.calls.is_empty(), "`{setting}` gave {:?}", self.error);
    }
}
