//! The items that each item has had to do with.

use crate::Rng;
use crate::space::recent::remember;

/// Above this many items nothing is learnt: the memory would cost more to copy than it saves.
const MOST_ITEMS: usize = 1 << 17;

const RECALLED: usize = 12;

/// The chance of going on from a related item to one of its own, which finds new ones soonest.
const SECOND_HOP: f64 = 0.3;

/// A few related items for each, latest first. They start as random ones.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::space) struct Recall(Vec<[u32; RECALLED]>);

impl Recall {
    /// One for so many `items`, unless they are too many.
    pub fn new(items: usize, rng: &mut Rng) -> Option<Self> {
        let any = |_| std::array::from_fn(|_| rng.below(items) as u32);
        (1..=MOST_ITEMS).contains(&items).then(|| Self((0..items).map(any).collect()))
    }

    pub fn relate(&mut self, a: usize, b: usize) {
        remember(&mut self.0[a], b as u32);
        remember(&mut self.0[b], a as u32);
    }

    /// An item that is related to `item`, or to one of those.
    pub fn pick(&self, item: usize, rng: &mut Rng) -> usize {
        let hops = 1 + usize::from(rng.chance(SECOND_HOP));
        (0..hops).fold(item, |item, _| self.0[item][rng.below(RECALLED)] as usize)
    }
}
