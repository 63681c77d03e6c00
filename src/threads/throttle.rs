//! Finding out by the clock whether sharing pays. That depends on the objective and on what else
//! the machine is doing, so the search keeps to the quicker way, and now and then tries the other.

use std::time::{Duration, Instant};

use super::MAX_THREADS;

/// Rates are measured over this long, which spans several turns on a busy core.
const WINDOW: Duration = Duration::from_millis(40);

/// A trial ends once it has lost this much time.
const TOLERANCE: Duration = Duration::from_micros(200);

/// The next trial waits this many times as long as the last one lost, up to a limit.
const BACKOFF: u32 = 100;
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// Working alone, the clock is read once in this many evaluations.
const EVALUATIONS_PER_READING: u64 = 32;

pub struct Throttle {
    sharing: bool,
    /// During a trial, the evaluations a second that it has to beat, and for how long. That is no
    /// longer than they were measured, as a short span misses the turns that a busy core takes away.
    to_beat: Option<(f64, Duration)>,
    /// When the rate began to be measured, and the evaluations made by then.
    window: Option<(Instant, u64)>,
    next_trial: Option<Instant>,
    /// The pieces of work to share before one is tried alone, which holds up every helper.
    pieces_to_share: u64,
    helpers: u64,
    read_at: u64,
}

impl Throttle {
    /// It starts by sharing, as one slow batch done alone would cost more than many quick ones shared.
    pub fn new(threads: usize) -> Self {
        let helpers = threads.min(MAX_THREADS) as u64 - 1;
        let pieces_to_share = u64::from(BACKOFF) * helpers;
        Self {
            sharing: true,
            to_beat: None,
            window: None,
            next_trial: None,
            pieces_to_share,
            helpers,
            read_at: 0,
        }
    }

    /// Whether to share the next piece of work, now that the search has made these `evaluations`.
    pub fn shares(&mut self, evaluations: u64, now: impl FnOnce() -> Instant) -> bool {
        let settled_alone = !self.sharing && self.to_beat.is_none();
        if !settled_alone || evaluations.abs_diff(self.read_at) >= EVALUATIONS_PER_READING {
            self.review(evaluations, now());
        }
        self.sharing
    }

    fn review(&mut self, evaluations: u64, now: Instant) {
        self.read_at = evaluations;
        self.pieces_to_share = self.pieces_to_share.saturating_sub(1);
        let (began, before) = *self.window.get_or_insert((now, evaluations));
        let (elapsed, made) = (now - began, evaluations.saturating_sub(before) as f64);
        if let Some((rate, length)) = self.to_beat {
            let lost = elapsed.saturating_sub(Duration::from_secs_f64(made / rate));
            if lost < TOLERANCE && elapsed < length {
                return;
            }
            self.sharing ^= !lost.is_zero();
            self.to_beat = None;
            self.next_trial = Some(now + (lost * BACKOFF).clamp(WINDOW, LONGEST_WAIT));
            self.pieces_to_share = u64::from(self.sharing) * u64::from(BACKOFF) * self.helpers;
        } else if self.is_trial_due(now, elapsed) && made > 0.0 {
            self.sharing = !self.sharing;
            self.to_beat = Some((made / elapsed.as_secs_f64(), elapsed.min(WINDOW)));
        } else if elapsed < 2 * WINDOW || made == 0.0 {
            return;
        }
        self.window = Some((now, evaluations));
    }

    fn is_trial_due(&self, now: Instant, measured_for: Duration) -> bool {
        self.pieces_to_share == 0
            && self.next_trial.is_none_or(|due| now >= due && measured_for >= WINDOW)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time that 20,000 batches take in each phase, as a multiple of the least possible. A
    /// phase gives the microseconds that a batch takes alone and shared.
    fn slowdowns<const N: usize>(phases: [[u64; 2]; N]) -> [f64; N] {
        let (mut throttle, mut now, mut evaluations) = (Throttle::new(2), Instant::now(), 0);
        phases.map(|costs| {
            let began = now;
            for _ in 0..20_000 {
                let shared = throttle.shares(evaluations, || now);
                now += Duration::from_micros(costs[usize::from(shared)]);
                evaluations += 8;
            }
            (now - began).as_micros() as f64 / (20_000 * costs[0].min(costs[1])) as f64
        })
    }

    #[test]
    fn it_keeps_close_to_the_quicker_way_as_that_changes() {
        let phases = [[10, 25], [1_600, 820], [1_600, 4_000], [9_000_000, 4_500_000], [300, 900]];
        let slowdowns = slowdowns(phases);
        assert!(slowdowns.iter().all(|slowdown| *slowdown < 1.05), "{slowdowns:?}");
    }

    #[test]
    fn turns_on_a_busy_core_do_not_make_cheap_work_seem_worth_sharing() {
        let (mut throttle, began) = (Throttle::new(2), Instant::now());
        let (mut worked, mut shared_for, mut evaluations) = (0, 0, 0);
        while worked < 100_000 {
            // After each 3 ms of work, others have the core for 5.
            let now = began + Duration::from_micros(worked + worked / 3_000 * 5_000);
            let shared = throttle.shares(evaluations, || now);
            worked += if shared { 5 } else { 2 };
            (shared_for, evaluations) = (shared_for + 5 * u64::from(shared), evaluations + 8);
        }
        assert!(shared_for < 10_000, "{shared_for}");
    }
}
