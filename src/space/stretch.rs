//! Moves on a *stretch*: a few neighbouring variables of one row.

use std::ops::Range;

use crate::Rng;

/// The most variables of a stretch.
const LONGEST_STRETCH: usize = 7;

/// The farthest that a rotation takes a value.
const LONGEST_ROTATION: usize = 9;

/// The most variables of a stretch that ends where two rows are alike.
const LONGEST_UNLIKE: usize = 14;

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
        self.trade(variable - before, partner - before, length);
    }

    /// As [`swap`](Self::swap), where the stretches go on to either side for as long as they differ. Each
    /// so keeps the neighbours that it had.
    pub fn swap_unlike(&mut self, variable: usize, partner: usize) {
        let (ours, theirs) = (self.row_of(variable), self.row_of(partner));
        let differ = |a: usize, b: usize| self.point[a] != self.point[b];
        let longest = variable.abs_diff(partner).min(LONGEST_UNLIKE);
        let room_after = (ours.end - variable).min(theirs.end - partner).min(longest);
        let after = (0..room_after).take_while(|by| differ(variable + by, partner + by)).count();
        let room_before = (variable - ours.start).min(partner - theirs.start).min(longest - after);
        let before = (1..=room_before).take_while(|by| differ(variable - by, partner - by)).count();
        self.trade(variable - before, partner - before, before + after);
    }

    /// Gives `value` to `variable`, and to those beside it that are like it: to one side, or to both.
    pub fn overwrite_like(&mut self, variable: usize, value: V, rng: &mut Rng) {
        let (row, old) = (self.row_of(variable), self.point[variable]);
        let (most_before, most_after) = match rng.below(3) {
            0 => (0, LONGEST_STRETCH),
            1 => (LONGEST_STRETCH, 0),
            _ => (LONGEST_STRETCH, LONGEST_STRETCH),
        };
        let is_like = |&other: &usize| self.point[other] == old;
        let before = (row.start..variable).rev().take(most_before).take_while(is_like).count();
        let after = (variable + 1..row.end).take(most_after).take_while(is_like).count();
        for other in variable - before..=variable + after {
            self.set(other, value);
        }
    }

    /// Trades the stretches of this `length` that start at two variables.
    pub fn trade(&mut self, first: usize, second: usize, length: usize) {
        for (first, second) in (first..first + length).zip(second..) {
            let (ours, theirs) = (self.point[first], self.point[second]);
            if ours != theirs && (self.allows)(first, theirs) && (self.allows)(second, ours) {
                self.edits.push((first, theirs));
                self.edits.push((second, ours));
            }
        }
    }

    /// Moves the value of `variable` some way along its row, and the values between close the gap.
    pub fn rotate(&mut self, variable: usize, rng: &mut Rng) {
        let (row, distance) = (self.row_of(variable), 1 + rng.below(LONGEST_ROTATION));
        if rng.chance(0.5) {
            let target = (variable + distance).min(row.end - 1);
            for other in variable..target {
                self.set(other, self.point[other + 1]);
            }
            self.set(target, self.point[variable]);
        } else {
            let target = variable.saturating_sub(distance).max(row.start);
            self.set(target, self.point[variable]);
            for other in target..variable {
                self.set(other + 1, self.point[other]);
            }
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
