//! Ending a search for an error that arose beside its evaluations.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::Error;
use crate::panics::lock;

/// Stops every lane and thread before its next evaluation, as a cancel does.
#[derive(Default)]
pub struct Abort {
    raised: AtomicBool,
    error: Mutex<Option<Error>>,
}

impl Abort {
    pub fn raise(&self, error: Error) {
        lock(&self.error).get_or_insert(error);
        self.raised.store(true, Relaxed);
    }

    #[inline]
    pub fn is_raised(&self) -> bool {
        self.raised.load(Relaxed)
    }

    pub fn take_error(&self) -> Option<Error> {
        self.is_raised().then(|| lock(&self.error).take()).flatten()
    }
}
