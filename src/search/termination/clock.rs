//! The time that a search has taken.

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);

#[derive(Clone)]
pub struct Clock {
    /// Reads the time since some fixed moment.
    pub source: Arc<dyn Fn() -> Duration + Send + Sync>,
    /// The source's time and the search's when the clock was last set.
    set_at: (Duration, Duration),
}

impl Clock {
    pub fn new() -> Self {
        Self { source: Arc::new(|| ORIGIN.elapsed()), set_at: Default::default() }
    }

    /// Goes on from `elapsed`: zero, or the time taken before a checkpoint or on another rank.
    pub fn set(&mut self, elapsed: Duration) {
        self.set_at = ((self.source)(), elapsed);
    }

    /// The system's time, by which saves and bars go, and the search's.
    pub fn both(&self) -> (Instant, Duration) {
        (Instant::now(), self.elapsed())
    }

    pub fn elapsed(&self) -> Duration {
        (self.source)().saturating_sub(self.set_at.0).saturating_add(self.set_at.1)
    }
}
