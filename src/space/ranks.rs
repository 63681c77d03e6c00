//! Judging a move against the last few, which needs no cost scale.

/// The changes of the latest moves.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Ranks {
    recent: [f64; 8],
    oldest: usize,
}

impl Ranks {
    /// Notes `change`, and gives the share of the latest that it beats; a tie counts half.
    #[inline]
    pub fn rank(&mut self, change: f64) -> f32 {
        let halves = |&other: &f64| u64::from(change < other) + u64::from(change <= other);
        let beaten: u64 = self.recent.iter().map(halves).sum();
        self.note(change);
        beaten as u8 as f32 / 16.0
    }

    #[inline]
    pub fn note(&mut self, change: f64) {
        self.oldest = (self.oldest + 1) % self.recent.len();
        self.recent[self.oldest] = change;
    }
}
