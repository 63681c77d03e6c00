//! What a walk learns about the items of a partition.

use super::PartitionMove;
use crate::Rng;
use crate::space::nested::{Locator, Place, Recall};

/// What a walk has learnt about a [`PartitionSpace`](super::PartitionSpace).
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct PartitionMemory(Option<Learnt>);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Learnt {
    pub locator: Locator,
    /// Whom each item has shared a group with, and whom it has traded places with.
    mates: Recall,
    partners: Recall,
}

impl PartitionMemory {
    /// What is known of so many `items`, unless they are too many to remember.
    pub(super) fn recall(&mut self, items: usize, rng: &mut Rng) -> Option<&mut Learnt> {
        if self.0.is_none() {
            let (mates, partners) = (Recall::new(items, rng)?, Recall::new(items, rng)?);
            self.0 = Some(Learnt { locator: Locator::new(items), mates, partners });
        }
        self.0.as_mut()
    }

    pub(super) fn note_accepted(&mut self, point: &[Vec<usize>], step: &PartitionMove) {
        let Some(Learnt { locator, mates, partners }) = &mut self.0 else { return };
        let transfers = step.transfers();
        if let [a, b] = transfers
            && (a.from, a.to) == (b.to, b.from)
        {
            partners.relate(a.item, b.item);
        }
        for it in transfers {
            let (left, joined) = (&point[it.from], point[it.to].len());
            mates.relate(it.item, left[(it.position + 1) % left.len()]);
            locator.expect(it.from, it.position..it.position + 1);
            // It lands at the end, less the one or two that leave there.
            locator.expect(it.to, joined.saturating_sub(2)..joined);
        }
        for joining in transfers.chunk_by(|a, b| a.to == b.to) {
            locator.expect(joining[0].to, point[joining[0].to].len()..usize::MAX);
        }
    }
}

impl Learnt {
    pub fn mate(&mut self, point: &[Vec<usize>], item: usize, rng: &mut Rng) -> Option<Place> {
        self.locator.find(point, self.mates.pick(item, rng))
    }

    pub fn partner(&mut self, point: &[Vec<usize>], item: usize, rng: &mut Rng) -> Option<Place> {
        self.locator.find(point, self.partners.pick(item, rng))
    }
}
