//! Telling the searches of a process apart, and which of them still exist.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Cancel;
use crate::panics::lock;

static NEXT: AtomicU64 = AtomicU64::new(1);

/// The searches that exist, each with its cancel if it has one.
static ALIVE: Mutex<BTreeMap<u64, Option<Cancel>>> = Mutex::new(BTreeMap::new());

/// The number of one search, which counts as alive until this is dropped.
pub struct SearchId(u64);

impl SearchId {
    pub fn new() -> Self {
        let number = NEXT.fetch_add(1, Relaxed);
        lock(&ALIVE).insert(number, None);
        Self(number)
    }

    pub fn number(&self) -> u64 {
        self.0
    }

    /// Whether the search of this `number` may yet walk, and so need what was worked out for it.
    pub fn is_alive(number: u64) -> bool {
        lock(&ALIVE).contains_key(&number)
    }

    /// Notes the search's `cancel`, for a model that can only reach the search by its number.
    pub fn set_cancel(&self, cancel: &Cancel) {
        lock(&ALIVE).insert(self.0, Some(cancel.clone()));
    }

    pub fn cancel_of(number: u64) -> Option<Cancel> {
        lock(&ALIVE).get(&number)?.clone()
    }
}

impl Drop for SearchId {
    fn drop(&mut self) {
        lock(&ALIVE).remove(&self.0);
    }
}
