//! Watching a search: between rounds, and within them.

#[cfg(feature = "progress")]
mod bar;
mod heartbeat;
mod interim;
mod progress;

#[cfg(feature = "progress")]
pub use bar::Bar;
pub use heartbeat::{Beat, Heartbeat, Listener};
pub use interim::{Interim, LONGEST_SILENCE};
pub use progress::{Observer, Progress};
