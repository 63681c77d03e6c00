//! Going through the variables in short spells of neighbours, whose data is then in the cache.

use crate::Rng;

/// The draws of one spell.
const SPELL: u32 = 32;

#[derive(Default)]
pub struct Scan {
    position: usize,
    /// The draws that are left of this spell.
    left: u32,
    /// The row that this spell swaps with, as a share of all rows.
    pub other_row: f64,
}

impl Scan {
    /// The next of so many positions, or 0 if there are none.
    #[inline]
    pub fn next(&mut self, count: usize, rng: &mut Rng) -> usize {
        if self.left == 0 {
            *self = Self { position: rng.below(count), left: SPELL, other_row: rng.unit() };
        }
        self.left -= 1;
        self.position = if self.position + 1 < count { self.position + 1 } else { 0 };
        self.position
    }
}
