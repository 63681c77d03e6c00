//! The time that a search has taken.

use std::sync::Arc;
use std::time::{Duration, Instant};

/// Reads the time since some fixed moment.
pub(super) type TimeSource = Arc<dyn Fn() -> Duration + Send + Sync>;

pub(super) struct Clock {
    now: TimeSource,
    started: Duration,
    /// The time that had been taken when this clock started.
    earlier: Duration,
}

impl Clock {
    /// Starts timing by `source`, or else by the system's monotonic clock.
    pub fn start(source: Option<TimeSource>) -> Self {
        let now = source.unwrap_or_else(|| {
            let origin = Instant::now();
            Arc::new(move || origin.elapsed())
        });
        Self { started: now(), now, earlier: Duration::ZERO }
    }

    /// Goes on from the time that was taken elsewhere: before a checkpoint, or on another rank.
    #[cfg(feature = "checkpoint")]
    pub fn set(&mut self, elapsed: Duration) {
        (self.started, self.earlier) = ((self.now)(), elapsed);
    }

    pub fn elapsed(&self) -> Duration {
        (self.now)().saturating_sub(self.started).saturating_add(self.earlier)
    }
}
