//! A beat within rounds, often enough to save and to draw a bar, and too seldom to cost anything.

use std::time::{Duration, Instant};

use crate::Score;

/// Beats are spaced to come about this often, or after every evaluation if those take longer.
const PERIOD: Duration = Duration::from_millis(1);

/// The most evaluations between two beats, which bounds the silence if they suddenly turn slow.
const LONGEST_COUNT: u64 = 1_024;

/// The news at a beat, from any lane or thread.
pub struct Beat<'a, C> {
    pub now: Instant,
    /// The evaluations that no earlier beat has told of.
    pub evaluations: u64,
    /// The best score that the lane or thread knows.
    pub score: &'a Score<C>,
}

/// Hears a beat, with the point that has its score if that is at hand.
pub type Listener<'a, P, C> = &'a (dyn Fn(Beat<'_, C>, Option<&P>) + Sync);

/// Counts one lane's evaluations to its next beat, so that the clock is read only then.
#[derive(Clone, Copy, Debug, Default)]
pub struct Heartbeat {
    last: Option<(Instant, Duration)>,
    length: u64,
    /// The evaluation count that the listener has heard of.
    told: u64,
}

impl Heartbeat {
    /// The evaluation count at which the next beat is due.
    pub fn due(&self) -> u64 {
        self.told + self.length.max(1)
    }

    /// Counts on from `evaluations`, which the listener has heard of in another way.
    pub fn skip_to(&mut self, evaluations: u64) {
        self.told = evaluations;
    }

    /// Makes a beat at this time by the system's clock and the search's, after this many `evaluations`.
    pub fn beat<'a, C>(
        &mut self,
        (now, elapsed): (Instant, Duration),
        evaluations: u64,
        score: &'a Score<C>,
    ) -> Beat<'a, C> {
        let counted = evaluations - std::mem::replace(&mut self.told, evaluations);
        let last = self.last.replace((now, elapsed));
        self.length = match last.map(|last| (now - last.0).max(elapsed.saturating_sub(last.1))) {
            Some(gap) if gap < PERIOD => self.length.max(2 * counted).min(LONGEST_COUNT),
            Some(gap) => (counted as f64 * PERIOD.div_duration_f64(gap)) as u64,
            None => 1,
        };
        Beat { now, evaluations: counted, score }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Direction;

    #[test]
    fn beats_thin_out_for_quick_evaluations_and_return_at_once_for_slow_ones() {
        let (mut heartbeat, mut now) = (Heartbeat::default(), Instant::now());
        let score = Score::new(0, Direction::Minimize);
        let mut next_count = |each: Duration| {
            let (due, count) = (heartbeat.due(), heartbeat.due() - heartbeat.told);
            now += each * count as u32;
            heartbeat.beat((now, Duration::ZERO), due, &score);
            heartbeat.due() - due
        };
        let quick: Vec<_> = (0..13).map(|_| next_count(Duration::from_nanos(20))).collect();
        assert_eq!(quick, [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 1024, 1024]);
        assert_eq!([(); 2].map(|()| next_count(Duration::from_secs(1))), [1, 1]);
    }
}
