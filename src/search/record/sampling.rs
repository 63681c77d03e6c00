//! Where the sampling of a noisy search stands.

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
    /// What the optimizer's favourite showed, if it has been screened late in the budget.
    pub screening: Option<Screening<Found>>,
    pub audited_at: u64,
    /// Whether the last round was the last audit, unless the limits have been raised since.
    pub is_closed: bool,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub enum Screening<Found> {
    /// This point showed no hazard, so it can stand in for a later one that does.
    Clear(Found),
    Hazardous(Hazard),
}
