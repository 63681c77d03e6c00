//! The node for `groups` and sums that have no table. It keeps the total of each group.

use std::sync::Arc;

use super::members::Members;
use crate::model::Number;
use crate::model::engine::{Change, Ledger, Node};
use crate::model::layout::Family;
use crate::model::part::{Form, OfTwo, Share};
use crate::model::parts::Parts;
use crate::model::places::Account;
use crate::model::spaces::SliceSpace;

/// The total of one group.
#[derive(Clone, Copy, Default)]
struct Group<N> {
    kept: N,
    /// The same, except while a move is tried.
    tried: N,
    /// How many floats other than 0 make up each. With none the total is 0, and not a rounding.
    kept_amounts: i32,
    tried_amounts: i32,
    call: u32,
}

impl<N: Number> Group<N> {
    /// Adds an `amount` to the total that is tried if it `joins`, and else takes it away.
    #[inline(always)]
    fn shift(&mut self, amount: N, joins: bool) -> Option<()> {
        self.tried = if joins { self.tried.plus(amount)? } else { self.tried.minus(amount)? };
        if !N::EXACT && !amount.is_zero() {
            self.tried_amounts += if joins { 1 } else { -1 };
            if self.tried_amounts == 0 {
                self.tried = N::zero();
            }
        }
        Some(())
    }
}

/// A group that a trial changes.
#[derive(Clone, Copy, Default)]
struct Changed<N> {
    total: N,
    amounts: i32,
    number: u32,
}

pub struct Call<'m, V, N> {
    pub members: Members<'m, V, Share<N>>,
    cost: &'m OfTwo<'m, usize, N, N>,
    account: Account,
    /// Its groups follow the one with this number, which takes the members that are in none.
    base: u32,
    count: u32,
    /// The number of its first member among those of all calls. A sum has none, as its members never
    /// leave its one group.
    first_seat: Option<u32>,
}

impl<V, N: Number> Call<'_, V, N> {
    /// The number of the group of a `share`, unless that is at fault.
    #[inline(always)]
    fn number(&self, share: Share<N>) -> Option<u32> {
        (share.rank <= self.count as usize).then(|| self.base + share.rank as u32)
    }
}

pub struct Totals<'m, V, N> {
    pub family: Arc<Family>,
    pub calls: Vec<Call<'m, V, N>>,
    groups: Vec<Group<N>>,
    /// The groups that the trial has touched, some of them twice.
    touched: Vec<[u32; 2]>,
    /// The first `changes` of these are those that the last trial changed.
    changed: Vec<Changed<N>>,
    changes: usize,
    /// The members in each group, and for each member where it is among those.
    seated: Vec<Vec<u32>>,
    seats: Vec<u32>,
}

impl<'m, V: Copy + PartialEq, N: Number> Totals<'m, V, N> {
    pub fn new<S: SliceSpace<Value = V>>(
        parts: &'m Parts<S, N>,
        family: &Arc<Family>,
        point: &[V],
        ledger: &mut Ledger<N>,
    ) -> Option<Self> {
        let mut totals = Self {
            family: Arc::clone(family),
            calls: Vec::with_capacity(family.parts.len()),
            groups: Vec::new(),
            touched: Vec::new(),
            changed: Vec::new(),
            changes: 0,
            seated: Vec::new(),
            seats: Vec::new(),
        };
        for &index in &family.parts {
            let part = &parts.all[index as usize];
            let &Form::Groups { count, is_sum, ref share, ref cost } = &part.form else { continue };
            let call = Call {
                members: Members::new(&**share, parts.variables(part), part.width),
                cost: &**cost,
                account: ledger.places.accounts[index as usize],
                base: totals.groups.len() as u32,
                count: count as u32,
                first_seat: (!is_sum).then_some(totals.seats.len() as u32),
            };
            totals.add(call, point, ledger)?;
        }
        Some(totals)
    }

    fn add(&mut self, call: Call<'m, V, N>, point: &[V], ledger: &mut Ledger<N>) -> Option<()> {
        let end = (call.base + 1 + call.count) as usize;
        self.groups.resize(end, Group { call: self.calls.len() as u32, ..Group::default() });
        self.seated.resize(end, Vec::new());
        for member in 0..call.members.count() {
            let share = call.members.read(member, point);
            let number = call.number(share)? as usize;
            self.groups[number].shift(share.amount, true)?;
            if call.first_seat.is_some() {
                self.seats.push(sit(&mut self.seated[number], member));
            }
        }
        for (index, group) in self.groups[call.base as usize + 1..].iter_mut().enumerate() {
            group.kept = group.tried;
            group.kept_amounts = group.tried_amounts;
            ledger.enter(call.account, index, (call.cost)(index, group.kept))?;
        }
        self.calls.push(call);
        Some(())
    }

    /// The members of a `call` that are in the group with this [rank](Share::rank). A sum lists none.
    pub fn members_in(&self, call: usize, rank: usize) -> &[u32] {
        let call = &self.calls[call];
        if rank <= call.count as usize { &self.seated[call.base as usize + rank] } else { &[] }
    }
}

/// Adds a `member` to those that are `seated` in a group, and gives its position.
fn sit(seated: &mut Vec<u32>, member: usize) -> u32 {
    seated.push(member as u32);
    seated.len() as u32 - 1
}

impl<S: SliceSpace, N: Number> Node<S, N> for Totals<'_, S::Value, N> {
    #[inline(never)]
    fn try_change(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        let Self { family, calls, groups, touched, changed, changes, .. } = self;
        let (calls, groups) = (&calls[..], &mut groups[..]);
        touched.clear();
        for &edit in change.edits {
            family.visit(edit.0, |mention| {
                let call = &calls[mention.call as usize];
                if let Some((_, old, new)) =
                    call.members.reread(mention.slot as usize, edit, change)
                {
                    let (left, joined) = (call.number(old)?, call.number(new)?);
                    groups[left as usize].shift(old.amount, false)?;
                    groups[joined as usize].shift(new.amount, true)?;
                    touched.push([left, joined]);
                }
                Some(())
            })?;
        }
        // Whether a total changes is hard to predict, so each is written, and counted only if it does.
        if changed.len() < 2 * touched.len() {
            changed.resize(2 * touched.len(), Changed::default());
        }
        let mut count = 0;
        for &number in touched.as_flattened() {
            let group = &mut groups[number as usize];
            changed[count] = Changed { total: group.tried, amounts: group.tried_amounts, number };
            count += usize::from(
                group.tried != group.kept || !N::EXACT && group.tried_amounts != group.kept_amounts,
            );
            group.tried = group.kept;
            group.tried_amounts = group.kept_amounts;
        }
        for changed in &changed[..count] {
            let call = &calls[groups[changed.number as usize].call as usize];
            let index = (changed.number - call.base - 1) as usize;
            ledger.enter(call.account, index, (call.cost)(index, changed.total))?;
        }
        *changes = count;
        ledger.work += (2 * touched.len() + count) as u64;
        Some(())
    }

    fn commit(&mut self, change: &Change<S>, _: &mut Ledger<N>) -> Option<()> {
        let Self { family, calls, groups, changed, changes, seated, seats, .. } = self;
        for &Changed { total, amounts, number } in &changed[..*changes] {
            let group = &mut groups[number as usize];
            *group = Group {
                kept: total,
                tried: total,
                kept_amounts: amounts,
                tried_amounts: amounts,
                ..*group
            };
        }
        for &edit in change.edits {
            family.visit(edit.0, |mention| {
                let call = &calls[mention.call as usize];
                let Some(first_seat) = call.first_seat else { return Some(()) };
                let Some((member, old, new)) =
                    call.members.reread(mention.slot as usize, edit, change)
                else {
                    return Some(());
                };
                if old.rank != new.rank {
                    let seats = &mut seats[first_seat as usize..];
                    let (left, seat) = (&mut seated[call.number(old)? as usize], seats[member]);
                    // Only a closure that has changed its answer can find another in its seat.
                    left.get(seat as usize).filter(|&&sitting| sitting == member as u32)?;
                    seats[*left.last()? as usize] = seat;
                    left.swap_remove(seat as usize);
                    seats[member] = sit(&mut seated[call.number(new)? as usize], member);
                }
                Some(())
            })?;
        }
        Some(())
    }
}
