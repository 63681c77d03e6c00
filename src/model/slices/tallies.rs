//! The totals and costs of the parts that are not tabulated.

use std::collections::HashMap;

use crate::model::Number;
use crate::model::blame::Broken;
use crate::model::layout::{Layout, Tallied};
use crate::model::number::{Costs, HARD};
use crate::model::part::{Form, Scratch};
use crate::model::parts::Parts;
use crate::model::spaces::SliceSpace;

/// How many variables of a `distinct` have each key.
pub struct KeyCounts {
    /// Keys below the limit, which is in proportion to the variables, index an array.
    limit: usize,
    small: Vec<u32>,
    large: HashMap<usize, u32>,
}

impl KeyCounts {
    pub fn of(&self, key: usize) -> u32 {
        self.small.get(key).or_else(|| self.large.get(&key)).copied().unwrap_or(0)
    }

    /// Adds 1 or -1 to the count of `key`, and returns what it was.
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
        self.large.extend(Some((key, count.wrapping_add_signed(change))).filter(|it| it.1 > 0));
        count
    }
}

/// A term or a group.
#[derive(Clone, Copy, Default)]
struct Tally<N> {
    total: N,
    /// How many floats other than 0 make up the total. With none it is 0, and not a rounding.
    amounts: i32,
    cost: N,
}

impl<N: Number> Tally<N> {
    #[inline]
    fn add(&mut self, amount: N, joins: bool) -> Option<()> {
        self.total = if joins { self.total.plus(amount)? } else { self.total.minus(amount)? };
        if !N::EXACT && !amount.is_zero() {
            self.amounts += if joins { 1 } else { -1 };
            self.total = if self.amounts == 0 { N::zero() } else { self.total };
        }
        Some(())
    }
}

/// One that a move changes.
struct Touch<N> {
    owner: Tallied,
    place: usize,
    tally: Tally<N>,
}

pub struct Tallies<'m, 'a, S: SliceSpace, N> {
    parts: &'m Parts<'a, S, N>,
    /// How many places come before the first that is tallied.
    tabulated: usize,
    /// A copy for terms to read with a move made; empty if there are none.
    point: Vec<S::Value>,
    values: Vec<S::Value>,
    /// Each term and group, and where it is among those that are touched.
    places: Vec<(Tally<N>, usize)>,
    touched: Vec<Touch<N>>,
    pub keys: Vec<KeyCounts>,
    /// The keys that a move changes: whose they are, the slot, the old key and the new.
    rekeyed: Vec<(Tallied, usize, usize, usize)>,
    /// The slots in each group, and for each slot where it is among those.
    pub members: Vec<Vec<u32>>,
    seats: Vec<u32>,
}

impl<'m, 'a, S: SliceSpace, N: Number> Tallies<'m, 'a, S, N> {
    pub fn new(
        parts: &'m Parts<'a, S, N>,
        layout: &Layout<N>,
        point: &S::Point,
        broken: &mut [Broken; 2],
    ) -> Option<Self> {
        let (values, places, touched, keys, rekeyed) = Default::default();
        let members = vec![Vec::new(); if layout.group_slots > 0 { layout.totals } else { 0 }];
        let (copy, seats) =
            (if layout.has_terms { point.to_vec() } else { vec![] }, vec![0; layout.group_slots]);
        let mut tallies = Self {
            parts,
            tabulated: layout.tables.terms.len(),
            point: copy,
            values,
            places,
            touched,
            keys,
            rekeyed,
            members,
            seats,
        };
        let scratch = &mut Scratch::default();
        for &owner in &layout.tallied {
            let (part, first) = (&parts.all[owner.part as usize], owner.first_place as usize);
            let (variables, broken) = (parts.variables(part), &mut broken[part.level]);
            let slots = variables.iter().map(|&at| (at as usize, point[at as usize])).enumerate();
            if let Form::Distinct(key) = &part.form {
                let (limit, small) = (8 * variables.len() + 256, vec![0; 2 * variables.len()]);
                let mut counts = KeyCounts { limit, small, large: HashMap::new() };
                for (slot, (variable, value)) in slots {
                    if counts.add(key(variable, value), 1) > 0 {
                        broken.set(first + slot, true);
                    }
                }
                tallies.keys.push(counts);
                continue;
            }
            let mut place = first;
            let visited = S::visit(part, variables, point, scratch, |_, cost| {
                tallies.places.push((Tally { cost: part.check(cost)?, ..Tally::default() }, 0));
                broken.set(place, cost > N::zero());
                place += 1;
                Ok(())
            });
            visited.ok()?;
            let Form::Groups { member, .. } = &part.form else { continue };
            for (slot, (variable, value)) in slots {
                if let Some((group, amount)) = member(slot, variable, value).ok()? {
                    tallies.places[first + group - layout.tables.terms.len()]
                        .0
                        .add(amount, true)?;
                }
                tallies.seat(owner, slot, variable, value, true)?;
            }
        }
        Some(tallies)
    }

    /// Notes that a slot with this `value` joins its group or leaves it, if it has one.
    fn seat(
        &mut self,
        owner: Tallied,
        slot: usize,
        variable: usize,
        value: S::Value,
        joins: bool,
    ) -> Option<()> {
        if let Form::Groups { is_sum: false, member, .. } =
            &self.parts.all[owner.part as usize].form
            && let Some((group, _)) = member(slot, variable, value).ok()?
        {
            let members = &mut self.members[owner.first_place as usize + group];
            let seats = &mut self.seats[owner.state as usize..];
            if joins {
                seats[slot] = members.len() as u32;
                members.push(slot as u32);
            } else if members.get(seats[slot] as usize) != Some(&(slot as u32)) {
                // The closure has changed its answer.
                return None;
            } else {
                seats[*members.last()? as usize] = seats[slot];
                members.swap_remove(seats[slot] as usize);
            }
        }
        Some(())
    }

    /// A term or a group, with the edits so far.
    #[inline]
    fn touch(&mut self, owner: Tallied, group: usize) -> &mut Tally<N> {
        let place = owner.first_place as usize + group;
        let (tally, position) = &mut self.places[place - self.tabulated];
        if self.touched.get(*position).is_none_or(|touch| touch.place != place) {
            *position = self.touched.len();
            self.touched.push(Touch { owner, place, tally: *tally });
        }
        &mut self.touched[*position].tally
    }

    /// Makes `edits` in the keys and in the copy of the point, and lists what else they touch.
    /// Returns the change in cost, and in the violation with each place counted by its weight.
    #[inline]
    fn make(
        &mut self,
        layout: &Layout<N>,
        point: &S::Point,
        edits: &[(usize, S::Value)],
        weights: &[u32],
    ) -> Option<(Costs<N>, f64)> {
        let (parts, mut pairs, mut weighted) = (self.parts, [0; 2], 0.0);
        self.touched.clear();
        self.rekeyed.clear();
        for &(variable, new) in edits {
            let old = point[variable];
            self.point.get_mut(variable).into_iter().for_each(|value| *value = new);
            layout.visit_mentions(variable, |owner, slot| {
                let part = &parts.all[owner.part as usize];
                match &part.form {
                    Form::Distinct(key) => {
                        self.rekeyed.push((owner, slot, key(variable, old), key(variable, new)));
                    }
                    Form::Groups { member, .. } => {
                        if let Some((group, amount)) = member(slot, variable, old).ok()? {
                            self.touch(owner, group).add(amount, false)?;
                        }
                        if let Some((group, amount)) = member(slot, variable, new).ok()? {
                            self.touch(owner, group).add(amount, true)?;
                        }
                    }
                    _ => _ = self.touch(owner, 0),
                }
                Some(())
            })?;
        }
        // Apart from the closures, so that the cache misses of a large model overlap.
        for &(owner, _, from, to) in &self.rekeyed {
            let (part, counts) =
                (&parts.all[owner.part as usize], &mut self.keys[owner.state as usize]);
            // Only a closure that has changed its answer can leave a key that nothing has.
            let (left, joined) = (counts.add(from, -1).checked_sub(1)?, counts.add(to, 1));
            pairs[part.level & 1] += i64::from(joined) - i64::from(left);
            if !weights.is_empty() {
                let weight =
                    |key| f64::from(weights[key_place(owner, parts.variables(part).len(), key)]);
                weighted += weight(to) * f64::from(joined) - weight(from) * f64::from(left);
            }
        }
        let mut change = Costs(pairs.map(N::whole));
        for Touch { owner, place, tally: Tally { total, cost: old, .. } } in &mut self.touched {
            let part = &parts.all[owner.part as usize];
            let new = match &part.form {
                Form::Groups { cost, .. } => cost(*place - owner.first_place as usize, *total),
                Form::Term { cost, .. } => {
                    self.values.clear();
                    self.values
                        .extend(parts.variables(part).iter().map(|&at| self.point[at as usize]));
                    cost(&self.values)
                }
                _ => continue,
            };
            let rise = part.check(new).ok()?.minus(std::mem::replace(old, new))?;
            change.add(part.level, rise)?;
            if part.level == HARD && !weights.is_empty() {
                weighted += f64::from(weights[*place]) * rise.as_();
            }
        }
        Some((change, weighted))
    }

    /// What [`make`](Self::make) returns, with nothing changed.
    #[inline]
    pub fn change(
        &mut self,
        layout: &Layout<N>,
        point: &S::Point,
        edits: &[(usize, S::Value)],
        weights: &[u32],
    ) -> Option<(Costs<N>, f64)> {
        let change = self.make(layout, point, edits, weights)?;
        for &(owner, _, from, to) in self.rekeyed.iter().rev() {
            let counts = &mut self.keys[owner.state as usize];
            counts.add(to, -1);
            counts.add(from, 1);
        }
        if layout.has_terms {
            edits.iter().for_each(|&(variable, _)| self.point[variable] = point[variable]);
        }
        Some(change)
    }

    pub fn commit(
        &mut self,
        layout: &Layout<N>,
        point: &S::Point,
        edits: &[(usize, S::Value)],
        broken: &mut [Broken; 2],
    ) -> Option<()> {
        self.make(layout, point, edits, &[])?;
        let level = |owner: Tallied| self.parts.all[owner.part as usize].level;
        for &Touch { owner, place, tally } in &self.touched {
            self.places[place - self.tabulated] = (tally, 0);
            broken[level(owner)].set(place, tally.cost > N::zero());
        }
        // Of any two slots that clash one is listed. A slot is struck off when it is drawn and does not.
        for &(owner, slot, _, to) in &self.rekeyed {
            if self.keys[owner.state as usize].of(to) > 1 {
                broken[level(owner)].set(owner.first_place as usize + slot, true);
            }
        }
        for &(variable, new) in edits.iter().filter(|_| layout.group_slots > 0) {
            layout.visit_mentions(variable, |owner, slot| {
                self.seat(owner, slot, variable, point[variable], false)?;
                self.seat(owner, slot, variable, new, true)
            })?;
        }
        Some(())
    }
}

/// The place that holds the weight of a `key` of a `distinct` with so many `slots`. Keys may share one.
pub fn key_place(owner: Tallied, slots: usize, key: usize) -> usize {
    owner.first_place as usize + key % slots
}
