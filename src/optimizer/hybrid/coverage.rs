//! Which variables suit covariance adaptation.

use super::{HybridPart, Tuning};
use crate::optimizer::Budget;
use crate::space::Axis;

/// An integer is searched as a real if it has more than this many other values.
const WIDE_RANGE: f64 = 100.0;

/// Covariance adaptation is not tried in a space of more variables than this.
const MOST_VARIABLES: u64 = 1 << 16;

/// It is not tried with fewer evaluations left than this for each of its variables.
const FEWEST_SWEEPS: u64 = 38;

/// How much of a point covariance adaptation searches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub enum Coverage {
    None,
    /// There are other variables, which only moves can change.
    Partial,
    Full,
}

impl Coverage {
    /// The coverage of a point of this `size`, whose `axes` are asked for only if they may matter.
    pub fn of(size: usize, axes: &dyn Fn() -> Vec<Axis>, tuning: &Tuning, budget: Budget) -> Self {
        if !tuning.uses(HybridPart::Covariance) || tuning.size > MOST_VARIABLES {
            return Self::None;
        }
        let axes = axes();
        let wide = axes.iter().filter(|axis| is_wide(axis)).count();
        let fixed = axes.iter().filter(|axis| axis.is_fixed()).count();
        let is_affordable = budget.left.is_none_or(|left| left > FEWEST_SWEEPS * wide as u64);
        if wide < 2 || !is_affordable {
            Self::None
        } else if wide + fixed < size {
            Self::Partial
        } else {
            Self::Full
        }
    }
}

/// Whether `axis` has so many values that it is searched as a real.
pub fn is_wide(axis: &Axis) -> bool {
    axis.radius() > if axis.is_whole { WIDE_RANGE / 2.0 } else { 0.0 }
}
