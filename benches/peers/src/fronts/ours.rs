//! microbat's methods on a problem with several objectives.

use super::{MOST_OBJECTIVES, Problem};
use crate::Result;

/// One of our methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The default hybrid.
    Hybrid,
    /// Our NSGA-II.
    Nsga2,
}

/// The feasible front of one run with the first objective multiplied by `scale`. The values are
/// those that the method saw: the caller divides by `scale` again.
pub fn front(
    problem: &Problem,
    method: Method,
    seed: u64,
    scale: f64,
) -> Result<Vec<[f64; MOST_OBJECTIVES]>> {
    let _ = (problem, method, seed, scale);
    Ok(Vec::new())
}
