//! Sharing work among threads, when that pays.

#![cfg_attr(not(feature = "parallel"), expect(dead_code, reason = "no pool is ever made"))]

mod address_space;
mod crew;
mod helpers;
mod pool;
mod throttle;

#[cfg(feature = "parallel")]
pub use pool::cores;
pub use pool::{ThreadPool, map_in_order};

/// The most threads that a search may use.
pub const MAX_THREADS: usize = 1024;
