//! Where a search under limits on means stands.

use crate::optimizer::race::Scenarios;

/// One *epoch* of it, which goes through all the stages.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct LimitSearch<Found> {
    /// The samples that had been spent when the epoch began.
    pub began: u64,
    /// The samples that it is to have.
    pub length: u64,
    /// Whether an earlier epoch has given an answer.
    pub is_later: bool,
    pub stage: LimitStage,
    pub stage_began: u64,
    /// The optimizer sees the means over these.
    pub scenarios: Scenarios,
    /// Points with those means.
    pub trials: Vec<Found>,
    /// What is added to each limit for the optimizer.
    pub shifts: Vec<f64>,
    /// By how much each limit is truly above its mean over those scenarios, near the best point.
    pub errors: Vec<f64>,
    /// The deviation of one sample of each limit there.
    pub deviations: Vec<f64>,
    /// For each limit, the least by which a sample has been above its point's lowest, or infinity.
    pub jumps: Vec<f64>,
    /// The samples that had been spent when the last interim audit began.
    pub last_interim: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub enum LimitStage {
    Beginning,
    /// The optimizer searches under the limits as they are.
    First,
    Calibration,
    /// It searches under limits that are a little too loose, and then a little too tight.
    Bold,
    Cautious,
    /// The answer is picked and audited.
    Ladder,
    Over,
}
