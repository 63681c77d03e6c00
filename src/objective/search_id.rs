//! Telling the searches of a process apart, and which of them still exist.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::panics::lock;

static NEXT: AtomicU64 = AtomicU64::new(1);

/// The searches that exist.
static ALIVE: Mutex<BTreeSet<u64>> = Mutex::new(BTreeSet::new());

/// The number of one search, which counts as alive until this is dropped.
pub struct SearchId(u64);

impl SearchId {
    pub fn new() -> Self {
        let number = NEXT.fetch_add(1, Relaxed);
        lock(&ALIVE).insert(number);
        Self(number)
    }

    pub fn number(&self) -> u64 {
        self.0
    }

    /// Whether the search of this `number` may yet walk, and so need what was worked out for it.
    pub fn is_alive(number: u64) -> bool {
        lock(&ALIVE).contains(&number)
    }
}

impl Drop for SearchId {
    fn drop(&mut self) {
        lock(&ALIVE).remove(&self.0);
    }
}
