//! The node for `distinct`s that have no table. It counts the members that have each key.

use std::collections::HashMap;
use std::sync::Arc;

use super::members::Members;
use crate::model::Number;
use crate::model::engine::{Change, Ledger, Node, Trial};
use crate::model::layout::Family;
use crate::model::number::{Costs, HARD, Level};
use crate::model::part::Form;
use crate::model::parts::Parts;
use crate::model::places::key_places;
use crate::model::spaces::SliceSpace;

/// Keys index an array if they are below this many for each member, and so many more.
const LISTED_KEYS_PER_MEMBER: usize = 8;
const LISTED_KEYS: usize = 256;

/// A number for each key, which is 0 for most.
struct KeyCounts {
    /// Keys below the limit index an array.
    limit: usize,
    small: Vec<u32>,
    large: HashMap<usize, u32>,
}

impl KeyCounts {
    fn new(members: usize) -> Self {
        let limit = LISTED_KEYS_PER_MEMBER * members + LISTED_KEYS;
        Self { limit, small: vec![0; 2 * members], large: HashMap::new() }
    }

    #[inline]
    fn of(&self, key: usize) -> u32 {
        match self.small.get(key) {
            Some(&count) => count,
            None if self.large.is_empty() => 0,
            None => self.large.get(&key).copied().unwrap_or(0),
        }
    }

    /// Adds to the number of `key`, and returns what it was.
    #[inline]
    fn add(&mut self, key: usize, change: i32) -> u32 {
        match self.small.get_mut(key) {
            Some(count) => std::mem::replace(count, count.wrapping_add_signed(change)),
            None => self.add_unlisted(key, change),
        }
    }

    #[cold]
    fn add_unlisted(&mut self, key: usize, change: i32) -> u32 {
        if key < self.limit {
            self.small.resize(key + 1, 0);
            return self.add(key, change);
        }
        let count = self.large.remove(&key).unwrap_or(0);
        if count.wrapping_add_signed(change) != 0 {
            self.large.insert(key, count.wrapping_add_signed(change));
        }
        count
    }
}

pub struct Call<'m, V> {
    pub members: Members<'m, V, usize>,
    counts: KeyCounts,
    /// The sum of the numbers of the members that have each key, which names a member that is alone
    /// there. An order has no move that would ask, and so keeps none.
    sums: Option<KeyCounts>,
    first_place: usize,
    /// One less than the number of its places.
    place_mask: usize,
    level: Level,
}

impl<V: Copy + PartialEq> Call<'_, V> {
    /// The place that holds the weight of a `key`. Keys may share one.
    #[inline]
    fn place_of(&self, key: usize) -> usize {
        self.first_place + (key & self.place_mask)
    }

    pub fn is_hard(&self) -> bool {
        self.level == HARD
    }

    /// The member that has this `key`, if just one has.
    #[inline]
    pub fn occupant(&self, key: usize) -> Option<usize> {
        let member = self.sums.as_ref().filter(|_| self.counts.of(key) == 1)?.of(key) as usize;
        // Only a closure that has changed its answer can leave a sum that is no member.
        (member < self.members.count()).then_some(member)
    }
}

/// A member whose key a move changes.
struct Rekeyed {
    call: u32,
    member: u32,
    old: usize,
    new: usize,
}

/// Of any two members that clash, at least one is listed as broken. A member is struck off only when it
/// is found not to clash, as a move does not show whom it leaves alone.
pub struct Keys<'m, V> {
    pub family: Arc<Family>,
    pub calls: Vec<Call<'m, V>>,
    rekeyed: Vec<Rekeyed>,
}

impl<'m, V: Copy + PartialEq> Keys<'m, V> {
    pub fn new<S: SliceSpace<Value = V>, N: Number>(
        parts: &'m Parts<S, N>,
        family: &Arc<Family>,
        point: &[V],
        ledger: &mut Ledger<N>,
    ) -> Self {
        let mut calls = Vec::with_capacity(family.parts.len());
        for &index in &family.parts {
            let part = &parts.all[index as usize];
            let Form::Distinct(key) = &part.form else { continue };
            let members = Members::new(&**key, parts.variables(part), part.width);
            let first_place = ledger.places.accounts[index as usize].first as usize;
            let (count, place_mask) = (members.count(), key_places(members.count()) - 1);
            let mut counts = KeyCounts::new(count);
            let mut sums = (!S::IS_ORDER).then(|| KeyCounts::new(count));
            for member in 0..count {
                let key = members.read(member, point);
                if counts.add(key, 1) > 0 {
                    ledger.broken[part.level].set(first_place + member, true);
                }
                if let Some(sums) = &mut sums {
                    sums.add(key, member as i32);
                }
            }
            calls.push(Call { members, counts, sums, first_place, place_mask, level: part.level });
        }
        Self { family: Arc::clone(family), calls, rekeyed: Vec::new() }
    }

    /// The place that holds the weight of the key of a `member`, if another has that key too.
    #[inline]
    pub fn weighed_at(&self, call: usize, member: usize, point: &[V]) -> Option<usize> {
        let call = &self.calls[call];
        let key = call.members.read(member, point);
        (call.counts.of(key) > 1).then(|| call.place_of(key))
    }
}

impl<S: SliceSpace, N: Number> Node<S, N> for Keys<'_, S::Value> {
    fn try_change(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        let Self { family, calls, rekeyed } = self;
        rekeyed.clear();
        for &edit in change.edits {
            family.visit(edit.0, |mention| {
                let members = &calls[mention.call as usize].members;
                if let Some((member, old, new)) =
                    members.reread(mention.slot as usize, edit, change)
                    && old != new
                {
                    rekeyed.push(Rekeyed { call: mention.call, member: member as u32, old, new });
                }
                Some(())
            })?;
        }
        // Counting stands apart from the closures, so that the cache misses of a large model overlap.
        let (mut hard, mut soft, mut penalty) = (0, 0, 0.0);
        let weights = ledger.weights();
        for &Rekeyed { call, old, new, .. } in &*rekeyed {
            let call = &mut calls[call as usize];
            // Only a closure that has changed its answer can leave a key that nothing has.
            let left = call.counts.add(old, -1).checked_sub(1)?;
            let joined = call.counts.add(new, 1);
            if call.level != HARD {
                soft += i64::from(joined) - i64::from(left);
                continue;
            }
            hard += i64::from(joined) - i64::from(left);
            if !weights.is_empty() {
                penalty += weights[call.place_of(new)] * f64::from(joined);
                penalty -= weights[call.place_of(old)] * f64::from(left);
            }
        }
        for &Rekeyed { call, old, new, .. } in rekeyed.iter().rev() {
            let counts = &mut calls[call as usize].counts;
            counts.add(new, -1);
            counts.add(old, 1);
        }
        ledger.work += 2 * rekeyed.len() as u64;
        ledger.charge(Trial { change: Costs([N::whole(hard), N::whole(soft)]), penalty })
    }

    fn commit(&mut self, _: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        for &Rekeyed { call, member, old, new } in &self.rekeyed {
            let call = &mut self.calls[call as usize];
            call.counts.add(old, -1);
            call.counts.add(new, 1);
            if let Some(sums) = &mut call.sums {
                sums.add(old, -(member as i32));
                sums.add(new, member as i32);
            }
        }
        for &Rekeyed { call, member, new, .. } in &self.rekeyed {
            let call = &self.calls[call as usize];
            if call.counts.of(new) > 1 {
                ledger.broken[call.level].set(call.first_place + member as usize, true);
            }
        }
        Some(())
    }
}
