//! What a search has found and counted.

mod annex;
mod archive;
mod history;
mod kept;
mod milestone;
mod round_record;
mod run_state;
mod sampling;

#[cfg(feature = "checkpoint")]
pub use annex::{Annex, EvaluationLog};
pub use history::Improvement;
pub use kept::{Kept, front_cap};
pub use milestone::Milestone;
pub use round_record::{Counts, Record, Standard};
pub use run_state::{RunState, RunStateOf};
pub use sampling::Sampling;
