//! The part of a noisy search's budget that is kept for its last audit.

use crate::optimizer::Budget;

/// The last audit samples this share of all evaluations, and its race takes as many again.
const RESERVED_SHARE: f64 = 0.04;

/// It takes at least this many samples, unless they are more than [`LARGEST_SHARE`] of all.
pub const FEWEST_SAMPLES: u64 = 30;
const LARGEST_SHARE: f64 = 0.12;

/// No audit takes more samples than this.
pub const MOST_SAMPLES: u64 = 10_000;

/// The samples of the last audit, in a search of so many `evaluations`.
pub fn reserve(evaluations: u64) -> u64 {
    let share = |share: f64| libm::ceil(share * evaluations as f64) as u64;
    share(RESERVED_SHARE).max(share(LARGEST_SHARE).min(FEWEST_SAMPLES)).clamp(1, MOST_SAMPLES)
}

/// The evaluations that are left before the last audit and its race, if there is a limit.
pub fn spare(budget: Budget) -> Option<u64> {
    Some(budget.left?.saturating_sub(2 * reserve(budget.total()?)))
}
