//! When a search ends, and why.

mod abort;
mod clock;
mod limits;
mod reason;

pub use abort::Abort;
pub use clock::Clock;
pub use limits::{Cancel, Limits, Patience, usual_patience};
pub use reason::{Ending, StopReason};
