//! What a search has found and counted.

mod archive;
mod history;
mod round_record;
mod run_state;

pub use archive::best_distinct;
pub use history::Improvement;
pub use round_record::{Counts, Record, Standard};
pub use run_state::{RunState, RunStateOf};
