//! The driver. docs/architecture.md has a map of it, and defines its terms.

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
mod tracking;

pub use ask_tell::{AskTell, Candidate, External};
pub use builder::Search;
#[cfg(feature = "distributed")]
pub use distributed::Transport;
pub use observe::{Observer, Progress};
pub(crate) use outcome::ensure_reference;
pub use outcome::{Outcome, Resumed};
pub use problem::Problem;
pub use record::Improvement;
pub use run::Run;
pub use search_error::{SearchError, SearchResult};
pub use termination::{Cancel, StopReason};
