//! Taking items out of their lists.

use std::ops::Range;

use super::Rebuild;
use crate::model::Number;
use crate::model::near::Near;
use crate::space::Place;

/// About so many items are taken out in strings, not counting their partners.
const MEAN_REMOVED: usize = 10;

const LONGEST_STRING: usize = 10;

/// The chance that a string is split by items that stay.
const SPLIT: f64 = 0.5;

/// Whole lists are taken out only up to so many items in all.
const MOST_EMPTIED: usize = 256;

/// The `seed`, its neighbours, and then theirs.
fn around(near: &Near, seed: usize) -> impl Iterator<Item = usize> {
    let second_hop = near.of(seed).iter().flat_map(|&item| near.of(item as usize));
    [seed].into_iter().chain(near.of(seed).iter().chain(second_hop).map(|&item| item as usize))
}

impl<N: Number> Rebuild<'_, '_, '_, N> {
    /// Takes a string out of each of a few lists near the `seed`. Some items there that are left out join them.
    pub fn remove_strings(&mut self, seed: usize) -> Option<()> {
        let own_length =
            self.draft.routes().place(seed).map(|(list, _)| self.draft.list(list).len());
        let longest = own_length.unwrap_or(usize::MAX).min(LONGEST_STRING);
        let most_strings = (4 * MEAN_REMOVED) as f64 / (1 + longest) as f64 - 1.0;
        let mut strings = 1 + (self.rng.unit() * most_strings) as usize;
        let mut newcomers =
            if self.space().may_leave_out() { 1 + self.rng.below(2 * MEAN_REMOVED) } else { 0 };
        for item in around(&self.survey.near, seed) {
            match self.draft.routes().place(item) {
                _ if strings == 0 && newcomers == 0 => break,
                None if newcomers > 0 => {
                    let first = self.space().pair_of(item).map_or(item, |[first, _]| first);
                    if !self.pool.items.contains(&first) {
                        self.pool.items.push(first);
                        newcomers -= 1;
                    }
                }
                Some(place) if strings > 0 && !self.draft.touched().contains(&place.0) => {
                    self.remove_string(place, longest)?;
                    strings -= 1;
                }
                _ => {}
            }
        }
        Some(())
    }

    /// Takes out a string of up to the `longest` length that covers a place. Some items within it may stay.
    fn remove_string(&mut self, (list, position): Place, longest: usize) -> Option<()> {
        let size = self.draft.list(list).len();
        let length = 1 + self.rng.below(size.min(longest));
        let (mut first_part, mut kept) = (length, 0);
        if length > 1 && length < size && self.rng.chance(SPLIT) {
            first_part = 1 + self.rng.below(length - 1);
            kept = self.rng.heavy_tailed(size - length);
        }
        let span = length + kept;
        let lowest = (position + 1).saturating_sub(span);
        let start = lowest + self.rng.below(position.min(size - span) + 1 - lowest);
        self.remove(list, [start..start + first_part, start + first_part + kept..start + span])
    }

    /// Empties the list of the `seed` and its nearest, so many in all.
    pub fn remove_lists(&mut self, seed: usize, count: usize) -> Option<()> {
        for item in around(&self.survey.near, seed) {
            let Some((list, _)) = self.draft.routes().place(item) else { continue };
            let length = self.draft.list(list).len();
            if self.draft.touched().len() == count || self.pool.items.len() + length > MOST_EMPTIED
            {
                break;
            }
            self.remove(list, [0..length, 0..0])?;
        }
        Some(())
    }

    /// Takes out two `strings` of a `list`, and the partners of their items.
    fn remove(&mut self, list: usize, strings: [Range<usize>; 2]) -> Option<()> {
        let space = self.space();
        for string in strings.iter().filter(|string| !string.is_empty()) {
            self.draft.splice(list, string.clone(), &[]);
            self.pool.scars.extend(self.draft.list(list).get(string.start.wrapping_sub(1)));
            for position in string.clone() {
                let item = self.draft.list(list)[position];
                let Some([first, second]) = space.pair_of(item) else {
                    self.pool.items.push(item);
                    continue;
                };
                let (_, other) =
                    self.draft.routes().place(if item == first { second } else { first })?;
                let is_in_strings = strings.iter().any(|string| string.contains(&other));
                if !is_in_strings {
                    self.draft.splice(list, other..other + 1, &[]);
                    self.pool.scars.extend(self.draft.list(list).get(other.wrapping_sub(1)));
                }
                if !is_in_strings || item == first {
                    self.pool.items.push(first);
                }
            }
        }
        self.draft.make_edit()
    }
}
