//! What a search has found and counted.

mod archive;
mod history;
mod kept;
mod milestone;
mod round_record;
mod run_state;

pub use history::Improvement;
pub use kept::{Kept, front_cap};
pub use milestone::Milestone;
pub use round_record::{Counts, Record, Standard};
pub use run_state::{RunState, RunStateOf};
