//! Where the objective is called, counted and stopped during a round. `evaluate.rs` has the stages.
//!
//! Only checks call it from elsewhere: of the answer, of a tracker's prices and of a checkpoint.

mod allowance;
mod backend;
mod cache;
mod evaluate;
mod full_walk;
mod known_costs;
mod lanes;
mod oracle;
mod peers;
mod replay_log;
mod rewriting;
mod round;
mod source;
mod starts;
mod trail;
mod witness;

pub use allowance::Allowance;
pub use backend::Backend;
#[cfg(feature = "distributed")]
pub use backend::OnAnswer;
pub use cache::{BoxedCache, new_cache};
pub use evaluate::{Evaluator, Found};
pub use full_walk::{FullPricer, walk_in_full};
pub use known_costs::KnownCosts;
pub use lanes::{Advance, Interval, MOST_IDLE_ROUNDS, advance_lanes};
pub use oracle::{Context, Oracle, Reply};
pub use peers::Peers;
#[cfg(feature = "distributed")]
pub use peers::{AnyLane, Lane};
#[cfg(feature = "checkpoint")]
pub use replay_log::ReplayLog;
pub use replay_log::{BoxedReplayLog, Entry, EvaluationId, new_replay_log};
pub use rewriting::{MeasureRewriting, Rewriting, measure_rewriting};
pub use round::{CostMode, DriverRound, InFull, checked_start, start_error};
pub use source::{Answer, Local, Source, Workers};
pub use witness::Witness;
#[cfg(feature = "checkpoint")]
pub use witness::Witnesses;
