//! What a walk learns about the items of lists.

use super::ListsMove;
use crate::Rng;
use crate::space::nested::{Locator, Place, Recall};

/// What a walk has learnt about a [`ListsSpace`](super::ListsSpace).
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct ListsMemory(Option<Learnt>);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Learnt {
    pub locator: Locator,
    /// Whom each item has stood next to.
    neighbours: Recall,
}

impl ListsMemory {
    /// What is known of so many `items`, unless they are too many to remember.
    pub(super) fn recall(&mut self, items: usize, rng: &mut Rng) -> Option<&mut Learnt> {
        if self.0.is_none() {
            let neighbours = Recall::new(items, rng)?;
            self.0 = Some(Learnt { locator: Locator::new(items), neighbours });
        }
        self.0.as_mut()
    }

    /// Remembers the neighbours that `step` is about to part.
    pub(super) fn note_accepted(&mut self, point: &[Vec<usize>], step: &ListsMove) {
        let Some(Learnt { locator, neighbours }) = &mut self.0 else { return };
        for (_, splices) in step.by_list() {
            let (mut gone, mut come) = (0, 0);
            for splice in splices {
                let (removed, start) = (splice.removed(point), splice.range().start + come - gone);
                for link in splice.links(point, removed) {
                    if let [Some(a), Some(b)] = link {
                        neighbours.relate(a, b);
                    }
                }
                removed.iter().for_each(|&item| locator.forget(item));
                // A better move of the same batch may be made instead.
                locator.expect(splice.list(), splice.range());
                locator.expect(splice.list(), start..start + splice.inserted().len());
                (gone, come) = (gone + removed.len(), come + splice.inserted().len());
            }
        }
    }
}

impl Learnt {
    pub fn neighbour(&mut self, point: &[Vec<usize>], item: usize, rng: &mut Rng) -> Option<Place> {
        let other = self.neighbours.pick(item, rng);
        self.locator.find(point, other).filter(|_| other != item)
    }
}
