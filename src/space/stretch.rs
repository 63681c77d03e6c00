//! Moves on a *stretch*: a few neighbouring variables of one row.

use std::ops::Range;

use crate::Rng;

/// The most variables of a stretch.
const LONGEST_STRETCH: usize = 7;

/// Writes moves on the rows of a point. A variable that may not take its new value stays as it is.
pub struct Stretches<'a, V, A> {
    pub point: &'a [V],
    /// The variables in each row. A point with no declared rows is one row.
    pub row_length: usize,
    /// Says whether a variable may take a value.
    pub allows: A,
    /// The variables that change, with their new values.
    pub edits: &'a mut Vec<(usize, V)>,
}

impl<V: Copy + PartialEq, A: Fn(usize, V) -> bool> Stretches<'_, V, A> {
    /// Gives `value` to a stretch that holds `variable`.
    pub fn overwrite(&mut self, variable: usize, value: V, rng: &mut Rng) {
        for other in self.around(variable, rng) {
            self.set(other, value);
        }
    }

    /// Trades a stretch that holds `variable` for the one that holds `partner` at the same offset.
    pub fn swap(&mut self, variable: usize, partner: usize, rng: &mut Rng) {
        let (stretch, row) = (self.around(variable, rng), self.row_of(partner));
        let apart = variable.abs_diff(partner);
        if apart == 0 {
            return;
        }
        // Both stretches stay within their rows, and do not overlap.
        let before = (variable - stretch.start).min(partner - row.start).min(apart - 1);
        let length = (before + (stretch.end - variable).min(row.end - partner)).min(apart);
        for offset in 0..length {
            let (first, second) = (variable - before + offset, partner - before + offset);
            let (ours, theirs) = (self.point[first], self.point[second]);
            if ours != theirs && (self.allows)(first, theirs) && (self.allows)(second, ours) {
                self.edits.push((first, theirs));
                self.edits.push((second, ours));
            }
        }
    }

    /// Turns a stretch that holds `variable` by one position, to either side.
    pub fn rotate(&mut self, variable: usize, rng: &mut Rng) {
        let stretch = self.around(variable, rng);
        let by = if rng.chance(0.5) { 1 } else { stretch.len() - 1 };
        for other in stretch.clone() {
            let from = other + by;
            let from = if from < stretch.end { from } else { from - stretch.len() };
            self.set(other, self.point[from]);
        }
    }

    /// A variable of the same row as `variable`, which may be that one.
    pub fn in_same_row(&self, variable: usize, rng: &mut Rng) -> usize {
        self.row_of(variable).start + rng.below(self.row_length)
    }

    /// A variable of the same column as `variable`, which may be that one.
    pub fn in_same_column(&self, variable: usize, rng: &mut Rng) -> usize {
        rng.below(self.point.len() / self.row_length) * self.row_length + variable % self.row_length
    }

    fn row_of(&self, variable: usize) -> Range<usize> {
        let start = variable - variable % self.row_length;
        start..start + self.row_length
    }

    /// A stretch of a random length that holds `variable`.
    fn around(&self, variable: usize, rng: &mut Rng) -> Range<usize> {
        let (row, length) = (self.row_of(variable), 1 + rng.below(LONGEST_STRETCH));
        let end = variable + 1 + rng.below(length);
        end.saturating_sub(length).max(row.start)..end.min(row.end)
    }

    fn set(&mut self, variable: usize, value: V) {
        if self.point[variable] != value && (self.allows)(variable, value) {
            self.edits.push((variable, value));
        }
    }
}
