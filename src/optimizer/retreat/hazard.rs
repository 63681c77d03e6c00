//! The two ways in which chance can spoil a point, whatever its mean.

use crate::{Cost, Score};

/// A point mostly fails, as far as a few samples can tell, if more than this share of them do.
const FAILING: f64 = 0.4;

/// A point is clear of that if no more than this share fail, as a few may fail anywhere.
const STRAY_FAILURES: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub enum Hazard {
    /// Chance decides whether a constraint is broken, or by how much.
    Violation,
    /// Most samples are NaN or fail.
    Failure,
}

impl Hazard {
    /// What the `samples` of one point show, if anything.
    pub fn among<C: Cost>(samples: &[Score<C>]) -> Option<Self> {
        let violations =
            Vec::from_iter(samples.iter().filter_map(Score::cost).map(C::infeasibility));
        if Self::Failure.share(samples) > FAILING {
            Some(Self::Failure)
        } else if violations.iter().any(|violation| *violation != violations[0]) {
            Some(Self::Violation)
        } else {
            None
        }
    }

    /// How bad a sample is: 0 if this hazard has not struck it.
    pub(super) fn severity<C: Cost>(self, sample: &Score<C>) -> f64 {
        match (self, sample.cost()) {
            (Self::Violation, Some(cost)) => cost.infeasibility(),
            (Self::Failure, None) => 1.0,
            _ => 0.0,
        }
    }

    /// The share of `samples` that it has struck.
    pub(super) fn share<C: Cost>(self, samples: &[Score<C>]) -> f64 {
        let struck = samples.iter().filter(|sample| self.severity(sample) > 0.0).count();
        struck as f64 / samples.len().max(1) as f64
    }

    /// Whether a point with these `samples` is a refuge from this hazard, and has not the other.
    pub(super) fn spares<C: Cost>(self, samples: &[Score<C>]) -> bool {
        let allowed = if self == Self::Failure { STRAY_FAILURES } else { FAILING };
        Self::Failure.share(samples) <= allowed && Self::Violation.share(samples) == 0.0
    }
}
