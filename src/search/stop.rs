//! When a search ends.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::error::ensure_within;
use crate::{Cost, Direction, Error, Result, SearchSpace};

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum StopReason {
    /// The best cost met the [target](crate::Search::target).
    Target,
    /// No better cost can exist, as when an unsigned cost reaches 0.
    Ideal,
    /// The space has one point, or the optimizer has stopped proposing new ones.
    Exhausted,
    /// The best cost stopped improving. A better point may exist.
    Stalled,
    /// [`max_evaluations`](crate::Search::max_evaluations) was reached.
    MaxEvaluations,
    /// [`max_iterations`](crate::Search::max_iterations) was reached.
    MaxIterations,
    /// [`time_limit`](crate::Search::time_limit) was reached.
    TimeLimit,
    /// The search was [cancelled](Cancel), or [finished](crate::Run::finish) early.
    Cancelled,
    /// An error ended the search; this is the outcome inside its [`SearchError`](crate::SearchError).
    Failed,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Target => "target reached",
            Self::Ideal => "no better cost can exist",
            Self::Exhausted => "no new point to try",
            Self::Stalled => "stalled (a better point may exist)",
            Self::MaxEvaluations => "evaluation limit reached",
            Self::MaxIterations => "iteration limit reached",
            Self::TimeLimit => "time limit reached",
            Self::Cancelled => "cancelled",
            Self::Failed => "failed",
        })
    }
}

/// Ends a search from anywhere: another thread, an observer or a signal handler.
///
/// The search returns its best point so far, and makes one evaluation first if it has made none.
///
/// ```
/// use microbat::prelude::*;
///
/// let cancel = Cancel::new();
/// let outcome = Search::new(|_: &[bool]| 1.0, BitstringSpace::new(9), Hybrid::default())
///     .cancel_with(&cancel)
///     .observe(|progress| if progress.iterations() == 3 { cancel.cancel() })
///     .run()?;
/// assert_eq!(outcome.stop_reason(), StopReason::Cancelled);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A handle that has not been used. Its clones are the same handle.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends every search that has this handle, before its next evaluation.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The stops that the user has set.
#[derive(Clone, Debug)]
pub(super) struct Stops<C> {
    pub target: Option<C>,
    pub at_ideal: bool,
    pub max_evaluations: Option<u64>,
    pub max_iterations: Option<u64>,
    pub time_limit: Option<Duration>,
    pub stall_limit: Option<u64>,
    pub cancel: Option<Cancel>,
}

impl<C: Cost> Stops<C> {
    pub fn new() -> Self {
        Self {
            target: None,
            at_ideal: true,
            max_evaluations: None,
            max_iterations: None,
            time_limit: None,
            stall_limit: None,
            cancel: None,
        }
    }

    pub fn validate(&self) -> Result<()> {
        for (name, limit) in [
            ("max_evaluations", self.max_evaluations),
            ("max_iterations", self.max_iterations),
            ("stall_limit", self.stall_limit),
        ] {
            ensure_within(name, limit.unwrap_or(1), 1..=u64::MAX)?;
        }
        if self.time_limit == Some(Duration::ZERO) {
            return Err(Error::setting("time_limit", "0 s", "above zero"));
        }
        match &self.target {
            Some(target) if target.is_nan() => Err(Error::setting("target", "NaN", "a number")),
            _ => Ok(()),
        }
    }

    /// The stop that a new best `cost` meets, if any.
    #[inline]
    pub fn met_by(&self, cost: &C, direction: Direction) -> Option<StopReason> {
        if !cost.is_feasible() {
            None
        } else if self.target.as_ref().is_some_and(|target| cost.rank(target, direction).is_le()) {
            Some(StopReason::Target)
        } else {
            (self.at_ideal && cost.is_ideal(direction)).then_some(StopReason::Ideal)
        }
    }

    pub fn patience(&self, space: &impl SearchSpace) -> Patience {
        let budgeted = self.max_evaluations.is_some()
            || self.max_iterations.is_some()
            || self.time_limit.is_some();
        match self.stall_limit {
            Some(limit) => Patience::Fixed(limit),
            None if budgeted => Patience::Fixed(u64::MAX),
            None => {
                let by_size = 10_000 + 200 * space.size() as u64;
                // A tiny space is all but certain to be covered by 40 draws a point.
                let by_count =
                    space.cardinality().exact().map_or(u128::MAX, |n| n.saturating_mul(40));
                Patience::Growing(by_count.max(1_000).min(by_size.into()) as u64)
            }
        }
    }
}

/// How many evaluations may pass without a gain.
#[derive(Clone, Copy, Debug)]
pub(super) enum Patience {
    Fixed(u64),
    /// This many, and as many again as the last gain took.
    Growing(u64),
}

impl Patience {
    /// The evaluation count at which a search stalls, if it last gained at `gained_at`.
    #[inline]
    pub fn runs_out(self, gained_at: u64) -> u64 {
        match self {
            Self::Fixed(limit) => gained_at.saturating_add(limit),
            Self::Growing(least) => gained_at.saturating_mul(2).saturating_add(least),
        }
    }
}
