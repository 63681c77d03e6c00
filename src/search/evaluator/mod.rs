//! The one place where the objective is called, counted and stopped.

mod backend;
mod budget;
mod cache;
mod evaluate;
mod lanes;
mod mispricing;
mod oracle;
mod peers;
mod replay_log;
mod round;
mod samples;
mod starts;
mod trail;
mod walk;
mod witness;

#[cfg(feature = "checkpoint")]
pub use backend::call_in;
#[cfg(feature = "distributed")]
pub use backend::{Answer, OnAnswer};
pub use backend::{Backend, call};
pub use budget::Budget;
pub use cache::{BoxedCache, new_cache};
pub use evaluate::{Evaluator, Found};
pub use lanes::{Interval, MOST_IDLE_ROUNDS, advance_lanes};
pub use mispricing::Inquiry;
pub use oracle::{Context, Oracle};
pub use peers::Peers;
#[cfg(feature = "distributed")]
pub use peers::{AnyLane, Lane};
pub use replay_log::{Entry, EvaluationId, ReplayLog};
pub use witness::Witness;
#[cfg(feature = "checkpoint")]
pub use witness::Witnesses;
