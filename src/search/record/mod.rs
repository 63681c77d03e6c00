//! What a search has found and counted.

mod annex;
mod archive;
mod history;
mod kept;
mod log;
mod milestone;
mod round_record;
mod run_state;
mod sampling;
mod strata;

pub use history::Improvement;
pub use kept::{Kept, front_cap};
pub use log::EvaluationLog;
pub use milestone::Milestone;
pub use round_record::{Baseline, Counts, Record};
pub use run_state::{AnswerCheck, RunState, RunStateOf};
pub use sampling::{Sampling, Screening};
pub use strata::{Strata, calls_per_sample};
