//! Remembering costs, so that no point is paid for twice.

use std::borrow::Borrow;
use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, OnceLock};

use super::lock;
use crate::Point;

/// A point's fingerprint, and a serial number to tell apart points that share one.
type Key = (u64, u64);

/// The place for one point's cost, which may still be being worked out.
pub(super) struct Slot<C>(Arc<OnceLock<Filling<C>>>);

enum Filling<C> {
    /// `None` if the objective failed, and that is tolerated.
    Cost(Option<C>),
    Abandoned,
}

impl<C: Clone> Slot<C> {
    /// Waits for the cost, unless whoever claimed the point gives it up.
    pub fn wait(&self) -> Option<Option<C>> {
        match self.0.wait() {
            Filling::Cost(cost) => Some(cost.clone()),
            Filling::Abandoned => None,
        }
    }

    fn is_abandoned(&self) -> bool {
        matches!(self.0.get(), Some(Filling::Abandoned))
    }
}

/// The duty to evaluate a point, which others may be waiting on. Dropping it gives that up.
pub(super) struct Claim<C>(Slot<C>);

impl<C> Claim<C> {
    pub fn fill(&self, cost: Option<C>) {
        self.0.0.get_or_init(|| Filling::Cost(cost));
    }
}

impl<C> Drop for Claim<C> {
    fn drop(&mut self) {
        self.0.0.get_or_init(|| Filling::Abandoned);
    }
}

pub(super) enum Lookup<C> {
    Ours(Claim<C>),
    /// To avoid a deadlock, wait on this only while holding no claim.
    Theirs(Slot<C>),
}

/// The costs of the last so many distinct points.
pub(super) struct Cache<P: ?Sized + Point, C> {
    capacity: usize,
    shelf: Mutex<Shelf<P, C>>,
}

struct Shelf<P: ?Sized + Point, C> {
    slots: BTreeMap<Key, (P::Owned, Slot<C>)>,
    oldest_first: VecDeque<Key>,
}

impl<P: ?Sized + Point, C: Clone> Cache<P, C> {
    pub fn new(capacity: usize) -> Self {
        let shelf = Shelf { slots: BTreeMap::new(), oldest_first: VecDeque::new() };
        Self { capacity, shelf: Mutex::new(shelf) }
    }

    /// Finds `point`, or else claims it.
    pub fn look_up(&self, point: &P, fingerprint: u64) -> Lookup<C> {
        let Shelf { slots, oldest_first } = &mut *lock(&self.shelf);
        let alike = slots.range_mut((fingerprint, 0)..=(fingerprint, u64::MAX));
        let known = alike.map(|(_, held)| held).find(|(held, _)| point == held.borrow());
        let fresh = match known {
            Some((_, slot)) if !slot.is_abandoned() => return Lookup::Theirs(Slot(slot.0.clone())),
            Some((_, slot)) => {
                slot.0 = Arc::default();
                slot.0.clone()
            }
            None => {
                let key = (fingerprint, oldest_first.back().map_or(0, |newest| newest.1 + 1));
                let fresh = Arc::default();
                slots.insert(key, (point.to_owned(), Slot(Arc::clone(&fresh))));
                oldest_first.push_back(key);
                if slots.len() > self.capacity
                    && let Some(oldest) = oldest_first.pop_front()
                {
                    slots.remove(&oldest);
                }
                fresh
            }
        };
        Lookup::Ours(Claim(Slot(fresh)))
    }

    /// Remembers a cost that came from elsewhere.
    pub fn insert(&self, point: &P, fingerprint: u64, cost: Option<C>) {
        if let Lookup::Ours(claim) = self.look_up(point, fingerprint) {
            claim.fill(cost);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost(cache: &Cache<[u8], u8>, point: &[u8]) -> Option<u8> {
        match cache.look_up(point, 7) {
            Lookup::Theirs(slot) => slot.wait().flatten(),
            Lookup::Ours(_) => None,
        }
    }

    #[test]
    fn points_that_share_a_fingerprint_keep_their_own_costs_until_they_are_the_oldest() {
        let cache = Cache::<[u8], u8>::new(2);
        (1..=3).for_each(|n| cache.insert(&[n], 7, Some(10 * n)));
        assert_eq!([3, 2, 1].map(|n| cost(&cache, &[n])), [Some(30), Some(20), None]);
    }

    #[test]
    fn a_claim_that_is_dropped_frees_its_waiters_and_its_point() {
        let cache = Cache::<[u8], u8>::new(2);
        let claim = cache.look_up(&[1], 7);
        let Lookup::Theirs(slot) = cache.look_up(&[1], 7) else { panic!("claimed twice") };
        drop(claim);
        assert_eq!(slot.wait(), None);
        cache.insert(&[1], 7, Some(5));
        assert_eq!(cost(&cache, &[1]), Some(5));
    }
}
