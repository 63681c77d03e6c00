//! How each kind of move has fared.

/// How often one kind of move was tried, was accepted and gained: see
/// [`Outcome::moves`](crate::Outcome::moves).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct MoveCounts {
    /// The moves that were evaluated and judged.
    pub tried: u64,
    /// Those that the walk took, or would have if no better one had been in the same batch.
    pub accepted: u64,
    /// Those that were better than the point that they were made from.
    pub gained: u64,
}

impl MoveCounts {
    /// Adds `more` to `totals`, kind by kind.
    pub(crate) fn add_all(totals: &mut Vec<Self>, more: &[Self]) {
        totals.resize(totals.len().max(more.len()), Self::default());
        for (total, more) in totals.iter_mut().zip(more) {
            total.tried = total.tried.saturating_add(more.tried);
            total.accepted = total.accepted.saturating_add(more.accepted);
            total.gained = total.gained.saturating_add(more.gained);
        }
    }
}
