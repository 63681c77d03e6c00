//! Long and expensive runs: ask and tell, batches, caches, many solutions and checkpoints.

mod ask_and_tell;
mod batches;
mod cache;
#[cfg(feature = "checkpoint")]
mod files;
#[cfg(feature = "checkpoint")]
mod format_1;
mod harness;
#[cfg(all(feature = "checkpoint", unix))]
mod kills;
#[cfg(feature = "checkpoint")]
mod resume;
mod solutions;
