//! Running a search: the builder, the one driver, the stops and the outcome.

mod builder;
mod clock;
mod crew;
mod failure;
mod history;
mod lab;
mod ledger;
mod observer;
mod outcome;
mod problem;
mod rules;
mod run;
mod stop;

pub use builder::Search;
pub use failure::{SearchError, SearchResult};
pub use history::Improvement;
pub use observer::{Observer, Progress};
pub use outcome::Outcome;
pub use problem::Problem;
pub use run::Run;
pub use stop::{Cancel, StopReason};
