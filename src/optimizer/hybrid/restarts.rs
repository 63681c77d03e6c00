//! Deciding how much to spend on restarts.

use super::constants::restarts::*;

/// Restarts are quick descents from random points, made between flights. They seldom beat the best
/// bat, but they bring the pieces that a deceptive problem hides, and show which belong together.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Restarts {
    /// What to spend on them, as a multiple of the flight before.
    effort: f64,
    /// The evaluations that they may still spend before the next flight.
    credit: f64,
    /// Whether they have improved the best bat since the last flight.
    helped: bool,
}

impl Default for Restarts {
    fn default() -> Self {
        Self { effort: EFFORT[0], credit: 0.0, helped: false }
    }
}

impl Restarts {
    pub fn are_due(&self) -> bool {
        self.credit > 0.0
    }

    /// Whether they help so much that they should not give way to one last flight.
    pub fn are_paying(&self) -> bool {
        self.helped || self.effort > 0.2
    }

    pub fn flight_ended(&mut self, spent: u64) {
        self.effort *= ADJUSTMENT[usize::from(self.helped)];
        self.effort = self.effort.clamp(EFFORT[1], EFFORT[2]);
        (self.credit, self.helped) = (self.credit + self.effort * spent as f64, false);
    }

    pub fn restart_ended(&mut self, spent: u64, helped: bool) {
        self.credit -= spent as f64;
        self.helped |= helped;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sent_after_ten_flights(helping: bool) -> usize {
        let mut restarts = Restarts::default();
        let mut send = |_| {
            restarts.flight_ended(10_000);
            std::iter::from_fn(|| restarts.are_due().then(|| restarts.restart_ended(100, helping)))
                .count()
        };
        (0..10).map(&mut send).collect::<Vec<_>>()[9]
    }

    #[test]
    fn effort_follows_success_within_bounds() {
        assert_eq!((sent_after_ten_flights(true), sent_after_ten_flights(false)), (400, 3));
    }
}
