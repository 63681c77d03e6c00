//! The problems on which the defaults for several objectives are tuned.

use super::Problem;

/// The tuning set.
pub fn problems() -> Vec<Problem> {
    Vec::new()
}
