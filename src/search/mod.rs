//! Running a search: the builder, the one driver, the stops and the outcome.

mod ask;
#[cfg(feature = "progress")]
mod bar;
mod builder;
mod cache;
#[cfg(feature = "checkpoint")]
mod checkpoint;
mod clock;
mod crew;
mod failure;
mod history;
mod journal;
mod lab;
mod ledger;
mod observer;
mod outcome;
mod podium;
mod problem;
mod pulse;
#[cfg(feature = "distributed")]
mod ranks;
mod rules;
mod run;
mod settings;
mod standing;
mod stop;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use ask::{AskTell, Candidate, External};
pub use builder::Search;
pub use failure::{SearchError, SearchResult};
pub use history::Improvement;
pub use observer::{Observer, Progress};
pub use outcome::{Outcome, Resumed};
pub use problem::Problem;
#[cfg(feature = "distributed")]
pub use ranks::Transport;
pub use run::Run;
pub use stop::{Cancel, StopReason};

/// Locks `mutex` even if a user's code panicked under it; that panic is already ending the search.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
