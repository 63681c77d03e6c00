//! Finding an item without going through the whole point.

use std::ops::Range;

use super::Place;
use crate::Rng;

/// Where each item was last seen. A walk may have gone on elsewhere, so every hint is checked.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::space) struct Locator {
    hints: Vec<[u32; 2]>,
    /// The stretches of lists that moves may have changed since the last search.
    changed: Vec<(usize, Range<usize>)>,
}

const NOWHERE: [u32; 2] = [u32::MAX; 2];

impl Locator {
    pub fn new(items: usize) -> Self {
        Self { hints: vec![[0; 2]; items], changed: Vec::new() }
    }

    /// Notes that other items are about to stand at these `positions` of a `list`.
    pub fn expect(&mut self, list: usize, positions: Range<usize>) {
        self.changed.push((list, positions));
    }

    /// Notes that `item` is about to leave its place, perhaps for none.
    pub fn forget(&mut self, item: usize) {
        self.hints[item] = NOWHERE;
    }

    /// Where an item is that is drawn from all alike, unless it is left out.
    pub fn pick(&mut self, point: &[Vec<usize>], rng: &mut Rng) -> Option<Place> {
        self.find(point, rng.below(self.hints.len()))
    }

    #[inline]
    fn read(&mut self, point: &[Vec<usize>], list: usize, positions: Range<usize>) {
        for position in positions.start..positions.end.min(point[list].len()) {
            self.hints[point[list][position]] = [list as u32, position as u32];
        }
    }

    /// Where `item` is, unless it was left out when last seen.
    pub fn find(&mut self, point: &[Vec<usize>], item: usize) -> Option<Place> {
        while let Some((list, positions)) = self.changed.pop() {
            self.read(point, list, positions);
        }
        let [list, last] = self.hints[item].map(|index| index as usize);
        let members = point.get(list)?;
        // Changes earlier in its list shift an item a little either way.
        let mut near =
            (0..=members.len().max(last)).flat_map(|by| [last + by, last.wrapping_sub(by)]);
        match near.find(|&position| members.get(position) == Some(&item)) {
            Some(position) => self.hints[item][1] = position as u32,
            None => {
                self.hints.fill(NOWHERE);
                (0..point.len()).for_each(|list| self.read(point, list, 0..usize::MAX));
            }
        }
        let [list, position] = self.hints[item].map(|index| index as usize);
        (list < point.len()).then_some((list, position))
    }
}
