//! What a search has found and counted.

mod annex;
mod archive;
mod findings;
mod history;
mod jobs;
mod kept;
mod limit_search;
mod log;
mod milestone;
mod run_state;
mod sampling;
mod strata;

pub use findings::{Baseline, Counts, Record};
pub use history::Improvement;
#[cfg(feature = "checkpoint")]
pub use jobs::Jobs;
pub use jobs::{Job, OpenRound, RoundPlan, Status};
pub use kept::{Kept, front_cap};
pub use limit_search::{LimitSearch, LimitStage};
pub use log::EvaluationLog;
pub use milestone::Milestone;
pub use run_state::{AnswerCheck, RunState, RunStateOf};
pub use sampling::{Sampling, Screening};
pub use strata::{Strata, calls_per_sample};
