//! Evaluations that a checkpoint keeps, by which it knows its objective again.

/// The first evaluations are spread over the space, and none was chosen for its cost.
const FIRST_WITNESSES: usize = 3;

/// A point with the cost that the objective gave it, in a scenario if the objective is noisy.
#[derive(Clone)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(not(feature = "checkpoint"), expect(dead_code, reason = "nothing is saved"))]
pub struct Witness<P, C> {
    pub point: P,
    pub scenario: Option<u64>,
    pub cost: C,
}

#[derive(Clone)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Witnesses<P, C> {
    pub first: Vec<Witness<P, C>>,
    /// The best and the worst sample of the latest audit, which show a change in a rare outcome.
    /// For an improving objective: the point that it last rewrote into a new best.
    pub audited: Vec<Witness<P, C>>,
}

impl<P, C> Witnesses<P, C> {
    pub const NONE: Self = Self { first: Vec::new(), audited: Vec::new() };

    pub fn wants_more(&self) -> bool {
        self.first.len() < FIRST_WITNESSES
    }
}
