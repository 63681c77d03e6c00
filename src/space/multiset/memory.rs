//! What a walk learns about the positions of an order in which items repeat.

use crate::Rng;
use crate::space::recent::remember;

/// Above this many positions nothing is learnt: the memory would cost more to copy than it saves.
const MOST_POSITIONS: usize = 1 << 17;

/// How many items a position remembers, and how many positions are asked for one.
const RECALLED: usize = 4;
const PROBES: usize = 16;

/// What a walk has learnt about a [`MultisetSpace`](super::MultisetSpace): the items that have been
/// swapped out of each position, latest first.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct MultisetMemory(Vec<[u32; RECALLED]>);

impl MultisetMemory {
    /// A position to swap with `from`, by which as many of the two as may get back an item that they held.
    pub(super) fn past_place(&self, point: &[usize], from: usize, rng: &mut Rng) -> Option<usize> {
        let ours = self.0.get(from)?;
        let regained = |held: &[u32], at: usize| u8::from(held.contains(&(point[at] as u32)));
        let others = (0..PROBES).map(|_| rng.below(point.len()));
        let others = others.filter(|&to| point[to] != point[from]);
        others.max_by_key(|&to| regained(ours, to) + regained(&self.0[to], from))
    }

    /// Notes that the items at these `positions` are about to be swapped.
    pub(super) fn note_swap(&mut self, point: &[usize], positions: [usize; 2]) {
        if point.len() > MOST_POSITIONS {
            return;
        }
        self.0.resize(point.len(), [u32::MAX; RECALLED]);
        for at in positions.into_iter().filter(|&at| at < point.len()) {
            remember(&mut self.0[at], point[at] as u32);
        }
    }
}
