//! The parts of a weighted annealing, which minimises a model's soft cost plus the violation of each hard
//! place times that place's weight. The model keeps the weights, and `phases/weighting.rs` plans the runs.

mod heat;
mod probe;
mod sharing;
mod walker;

pub use heat::Heat;
pub use probe::{Probe, Scale};
pub use sharing::Sharing;
pub use walker::WeightedWalker;

use crate::{Cost, Score};

/// What going from `current` to `score` loses in violation and in value, if the cost has those two.
#[inline]
pub fn losses<C: Cost>(score: &Score<C>, current: &Score<C>) -> Option<[f64; 2]> {
    score.cost()?.trade_off(current.cost()?, score.direction())
}
