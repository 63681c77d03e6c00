//! A search, from its settings to its outcome. docs/architecture.md defines the terms.
//!
//! `builder` makes a `run`, which lends the objective to the `driver`. For each round the driver makes
//! an `evaluator` on a fork of the `record`, and a layer hands that to the optimizer: `tracking` for an
//! objective with a tracker, `noise` for a noisy one, and `InFull` for any other. The record becomes the
//! `outcome`.

mod all_cores;
mod ask_tell;
mod builder;
#[cfg(feature = "checkpoint")]
mod checkpoint;
mod config;
#[cfg(feature = "distributed")]
mod distributed;
mod driver;
mod evaluator;
mod journal;
mod known;
mod noise;
mod observe;
mod outcome;
mod problem;
mod record;
mod run;
mod search_error;
mod setup;
mod termination;
#[cfg(feature = "parallel")]
mod thread_workforce;
mod tracking;

pub use ask_tell::{AskTell, Candidate, External};
pub use builder::Search;
#[cfg(feature = "distributed")]
pub use distributed::Transport;
pub(crate) use journal::Journal;
pub use observe::{Observer, Progress};
pub(crate) use outcome::ensure_reference;
pub use outcome::{Outcome, Resumed};
pub use problem::Problem;
pub use record::Improvement;
pub use run::Run;
pub use search_error::{SearchError, SearchResult};
pub use termination::{Cancel, StopReason};
