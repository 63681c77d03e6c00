//! Where the sampling of a noisy search stands.

use std::sync::Arc;

use super::limit_search::LimitSearch;
use super::strata::Strata;
use crate::optimizer::noise::Noise;
use crate::optimizer::race::Scenarios;
use crate::optimizer::retreat::Hazard;

/// The driver's own state in a noisy search.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Sampling<Found> {
    /// An evaluation, as an optimizer asks for it, is the mean over these.
    pub scenarios: Scenarios,
    /// The best of those means, as an optimizer may hold no points.
    pub leader: Option<Found>,
    /// The noise between random points, once it has been measured.
    pub noise: Option<Noise>,
    /// The evaluations by which the noise had been measured, and the optimizer could begin.
    pub probed_at: u64,
    /// The strata by which the optimizer samples, if rare events strike all points together.
    pub strata: Option<Arc<Strata>>,
    /// Whether the samples of one point have differed in their violation.
    pub has_random_violations: bool,
    /// What the optimizer's favourite showed, if it has been screened late in the budget.
    pub screening: Option<Screening<Found>>,
    pub audited_at: u64,
    /// Whether the last round was the last audit, unless the limits have been raised since.
    pub is_closed: bool,
    /// It takes the place of all the above if the cost has limits on means.
    pub limit_search: Option<LimitSearch<Found>>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub enum Screening<Found> {
    /// This point showed no hazard, so it can stand in for a later one that does.
    Clear(Found),
    Hazardous(Hazard),
}
