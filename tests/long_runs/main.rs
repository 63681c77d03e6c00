//! Long and expensive runs: ask and tell, batches, caches, many solutions and checkpoints.

#[cfg(feature = "parallel")]
mod all_cores;
mod ask_and_tell;
mod batches;
mod cache;
#[cfg(feature = "checkpoint")]
mod changes;
#[cfg(all(feature = "checkpoint", feature = "parallel"))]
mod combinations;
#[cfg(feature = "checkpoint")]
mod files;
#[cfg(feature = "checkpoint")]
mod format_1;
mod harness;
#[cfg(all(feature = "checkpoint", feature = "parallel"))]
mod improving;
mod islands;
#[cfg(all(feature = "checkpoint", unix))]
mod kills;
#[cfg(feature = "checkpoint")]
mod other_objective;
mod pinned;
#[cfg(feature = "checkpoint")]
mod resume;
#[cfg(feature = "checkpoint")]
mod saving;
mod slow_calls;
mod solutions;
mod spaces;
#[cfg(all(feature = "checkpoint", feature = "parallel"))]
mod together;
#[cfg(all(feature = "checkpoint", feature = "parallel"))]
mod truth;
