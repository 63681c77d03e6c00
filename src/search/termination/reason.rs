//! The ways in which a search ends.

use std::fmt;

use crate::{Error, Point, RuleFault};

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
    /// The search was [cancelled](crate::Cancel), or [finished](crate::Run::finish) early.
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

/// Why a round was cut short.
#[derive(Debug)]
pub enum Ending<P: ?Sized + Point> {
    Stopped(StopReason),
    /// With the point that was being evaluated, if one was.
    Failed(Error, Option<P::Owned>),
    /// The round lacks answers that have yet to be told, or a rank that has yet to say why it left.
    Waiting,
}

impl<P: ?Sized + Point> Ending<P> {
    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Failed(..))
    }

    /// Whether a recount has contradicted a tracker or a model.
    pub fn is_mispricing(&self) -> bool {
        let Self::Failed(error, _) = self else { return false };
        matches!(error, Error::Tracker { .. } | Error::Rule { fault: RuleFault::Inconsistent, .. })
    }

    pub fn is_success(&self) -> bool {
        matches!(self, Self::Stopped(StopReason::Target | StopReason::Ideal))
    }
}
