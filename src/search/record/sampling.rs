//! Where the sampling of a noisy search stands.

use crate::optimizer::race::Scenarios;

/// The driver's own state in a noisy search.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Sampling<Found> {
    /// An evaluation, as an optimizer asks for it, is the mean over these.
    pub scenarios: Scenarios,
    /// The best of those means, as an optimizer may hold no points.
    pub leader: Option<Found>,
    pub audited_at: u64,
    /// Whether the last round was the last audit, unless the limits have been raised since.
    pub is_closed: bool,
}
