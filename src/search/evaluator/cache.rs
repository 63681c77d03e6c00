//! Remembering costs, so that no point is paid for twice.

use std::borrow::Borrow;
use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, OnceLock};

use crate::panics::lock;
use crate::space::IsSame;
use crate::{Cost, Point};

/// A point's fingerprint, and a serial number to tell apart points that share one.
type Key = (u64, u64);

/// The place for one point's cost, which may still be being worked out. It gets none if the
/// objective fails, or whoever claimed the point gives it up.
pub struct Slot<C>(Arc<OnceLock<Option<C>>>);

impl<C: Clone> Slot<C> {
    pub fn wait(&self) -> Option<C> {
        self.0.wait().clone()
    }
}

/// The duty to evaluate a point, which others may be waiting on. Dropping it gives that up.
pub struct Claim<C>(Slot<C>);

impl<C> Claim<C> {
    pub fn fill(&self, cost: Option<C>) {
        self.0.0.get_or_init(|| cost);
    }
}

impl<C> Drop for Claim<C> {
    fn drop(&mut self) {
        self.fill(None);
    }
}

pub enum Lookup<C> {
    Ours(Claim<C>),
    /// To avoid a deadlock, wait on this only while holding no claim.
    Theirs(Slot<C>),
}

/// The costs of the last so many distinct points. It is a trait so that its code is compiled only
/// for a search that has one.
pub trait Cache<P: ?Sized, C>: Send + Sync {
    /// Finds `point`, or else claims it, for a `lane` or the driver. A `retry` takes no new place,
    /// so that what is forgotten does not depend on how points were grouped.
    fn look_up(&self, point: &P, fingerprint: u64, lane: Option<usize>, retry: bool) -> Lookup<C>;

    /// Takes in what lanes have added. Returns how many hits the first `kept` of them owe to the
    /// others, which are dropped.
    fn join(&self, kept: usize) -> u64;

    /// The cost of `point`, if it is known. No other thread may be using the cache.
    fn recall(&self, point: &P, fingerprint: u64) -> Option<C>
    where
        C: Clone,
    {
        match self.look_up(point, fingerprint, None, true) {
            Lookup::Ours(_) => None,
            Lookup::Theirs(slot) => slot.wait(),
        }
    }

    /// Remembers a cost that came from elsewhere.
    fn insert(&self, point: &P, fingerprint: u64, lane: Option<usize>, cost: C) {
        if let Lookup::Ours(claim) = self.look_up(point, fingerprint, lane, false) {
            claim.fill(Some(cost));
        }
    }
}

pub type BoxedCache<P, C> = Box<dyn Cache<P, C>>;

/// A cache of this `capacity`, which may grow to fill the `room` while there are lanes.
pub fn new_cache<P: ?Sized + Point, C: Cost>(
    capacity: usize,
    room: usize,
    is_same: IsSame<P>,
) -> BoxedCache<P, C> {
    let table =
        Table { held: BTreeMap::new(), oldest_first: VecDeque::new(), serial: 0, from_lanes: 0 };
    Box::new(Latest { capacity, room, is_same, table: Mutex::new(table) })
}

/// Lanes come in an order that depends on the threads. So that the hits do not, nothing is
/// forgotten until they have [joined](Cache::join), or have filled all the `room` there is.
struct Latest<P: ?Sized + Point, C> {
    capacity: usize,
    room: usize,
    is_same: IsSame<P>,
    table: Mutex<Table<P, C>>,
}

struct Table<P: ?Sized + Point, C> {
    held: BTreeMap<Key, Held<P::Owned, C>>,
    oldest_first: VecDeque<Key>,
    serial: u64,
    /// How many of the newest points came from lanes that have yet to join.
    from_lanes: usize,
}

struct Held<P, C> {
    point: P,
    slot: Slot<C>,
    /// The lane that paid for it and the lowest that asked, until they join.
    lanes: Option<[usize; 2]>,
}

impl<P: ?Sized + Point, C> Table<P, C> {
    fn shrink_to(&mut self, points: usize) {
        for key in self.oldest_first.drain(..self.held.len().saturating_sub(points)) {
            self.held.remove(&key);
        }
    }
}

impl<P: ?Sized + Point, C: Cost> Cache<P, C> for Latest<P, C> {
    fn look_up(&self, point: &P, fingerprint: u64, lane: Option<usize>, retry: bool) -> Lookup<C> {
        let table = &mut *lock(&self.table);
        let mut alike = table.held.range_mut((fingerprint, 0)..=(fingerprint, u64::MAX));
        let (fresh, lanes) = (Arc::default(), lane.map(|lane| [lane; 2]));
        match alike.find(|(_, held)| (self.is_same)(point, held.point.borrow())) {
            Some((_, held)) if !matches!(held.slot.0.get(), Some(None)) => {
                if let Some(([_, lowest], lane)) = held.lanes.as_mut().zip(lane) {
                    *lowest = lane.min(*lowest);
                }
                return Lookup::Theirs(Slot(Arc::clone(&held.slot.0)));
            }
            Some((_, held)) => {
                (held.slot.0, held.lanes) = (Arc::clone(&fresh), held.lanes.and(lanes))
            }
            None if retry => {}
            None => {
                let (key, slot) = ((fingerprint, table.serial), Slot(Arc::clone(&fresh)));
                table.held.insert(key, Held { point: point.to_owned(), slot, lanes });
                table.oldest_first.push_back(key);
                table.serial += 1;
                table.from_lanes += usize::from(lane.is_some());
                table.shrink_to(if lane.is_some() { self.room } else { self.capacity });
            }
        }
        Lookup::Ours(Claim(Slot(fresh)))
    }

    fn join(&self, kept: usize) -> u64 {
        let table = &mut *lock(&self.table);
        let old = table.oldest_first.len().saturating_sub(std::mem::take(&mut table.from_lanes));
        let mut added = Vec::from_iter(table.oldest_first.drain(old..));
        added.sort_unstable();
        let lanes = added.iter().filter_map(|key| table.held.get_mut(key)?.lanes.take());
        let owed = lanes.filter(|&[payer, lowest]| lowest < kept && payer >= kept).count();
        table.oldest_first.extend(added);
        table.shrink_to(self.capacity);
        owed as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cost(cache: &BoxedCache<[u8], u8>, point: &[u8]) -> Option<u8> {
        match cache.look_up(point, 7, None, false) {
            Lookup::Theirs(slot) => slot.wait(),
            Lookup::Ours(_) => None,
        }
    }

    #[test]
    fn points_that_share_a_fingerprint_keep_their_own_costs_until_they_are_the_oldest() {
        let cache = new_cache::<[u8], u8>(2, 9, <[u8]>::eq);
        (1..=3).for_each(|n| cache.insert(&[n], 7, None, 10 * n));
        assert_eq!([3, 2, 1].map(|n| cost(&cache, &[n])), [Some(30), Some(20), None]);
    }

    #[test]
    fn a_claim_that_is_dropped_frees_its_waiters_and_its_point() {
        let cache = new_cache::<[u8], u8>(2, 9, <[u8]>::eq);
        let claim = cache.look_up(&[1], 7, None, false);
        let Lookup::Theirs(slot) = cache.look_up(&[1], 7, None, false) else {
            panic!("claimed twice")
        };
        drop(claim);
        assert_eq!(slot.wait(), None);
        cache.insert(&[1], 7, None, 5);
        assert_eq!(cost(&cache, &[1]), Some(5));
    }
}
