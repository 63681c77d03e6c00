//! The node for `runs` that have no table. It marks the slots at which runs start, and prices again
//! those runs that are next to a change. A run's cost stands at the place of its first slot.

use std::ops::Range;
use std::sync::Arc;

use crate::Rng;
use crate::model::Number;
use crate::model::engine::{Change, Ledger, Node};
use crate::model::layout::Family;
use crate::model::part::{Form, OfRun, OfTwo};
use crate::model::parts::Parts;
use crate::model::places::Account;
use crate::model::spaces::SliceSpace;

/// A change joins one of this many latest spans if it is next to it. A swap writes two in turn.
const OPEN_SPANS: usize = 2;

/// A bit for each slot of each row, and one after each row. That one and the row's first are always set.
#[derive(Default)]
struct Starts(Vec<u64>);

impl Starts {
    #[inline]
    fn has(&self, bit: usize) -> bool {
        self.0[bit / 64] >> (bit % 64) & 1 == 1
    }

    #[inline]
    fn flip(&mut self, bit: usize) {
        self.0[bit / 64] ^= 1 << (bit % 64);
    }

    /// The last start that is not after `bit`.
    #[inline]
    fn at_or_before(&self, bit: usize) -> usize {
        let mut index = bit / 64;
        let mut word = self.0[index] & u64::MAX >> (63 - bit % 64);
        while word == 0 {
            index -= 1;
            word = self.0[index];
        }
        64 * index + word.ilog2() as usize
    }

    /// The first start after `bit`.
    #[inline]
    fn after(&self, bit: usize) -> usize {
        let mut index = bit / 64;
        let mut word = self.0[index] & !1 << (bit % 64);
        while word == 0 {
            index += 1;
            word = self.0[index];
        }
        64 * index + word.trailing_zeros() as usize
    }
}

struct Row<'m, V, N> {
    are_alike: &'m OfTwo<'m, V, V, bool>,
    cost: &'m OfRun<'m, V, N>,
    variables: &'m [u32],
    account: Account,
    /// The bit of its first slot.
    first_bit: usize,
}

impl<V: Copy, N: Number> Row<'_, V, N> {
    #[inline]
    fn starts_at(&self, slot: usize, point: &[V]) -> bool {
        let value = |slot: usize| point[self.variables[slot] as usize];
        !(self.are_alike)(value(slot - 1), value(slot))
    }

    /// Enters the cost of each run that holds one of these `slots`.
    #[inline]
    fn enter(
        &self,
        slots: Range<usize>,
        starts: &Starts,
        point: &[V],
        ledger: &mut Ledger<N>,
    ) -> Option<()> {
        let mut start = starts.at_or_before(self.first_bit + slots.start) - self.first_bit;
        while start < slots.end {
            let end = starts.after(self.first_bit + start) - self.first_bit;
            let touches_end = start == 0 || end == self.variables.len();
            let cost = (self.cost)(point[self.variables[start] as usize], end - start, touches_end);
            ledger.enter(self.account, start, cost)?;
            ledger.work += 2;
            start = end;
        }
        Some(())
    }
}

/// Slots of one row whose classes a move changes.
struct Span {
    call: u32,
    first: u32,
    last: u32,
}

pub struct Runs<'m, V, N> {
    family: Arc<Family>,
    rows: Vec<Row<'m, V, N>>,
    starts: Starts,
    spans: Vec<Span>,
    /// The bits that the last trial flipped, and then flipped back.
    flipped: Vec<usize>,
}

impl<'m, V: Copy, N: Number> Runs<'m, V, N> {
    pub fn new<S: SliceSpace<Value = V>>(
        parts: &'m Parts<S, N>,
        family: &Arc<Family>,
        point: &[V],
        ledger: &mut Ledger<N>,
    ) -> Option<Self> {
        let (mut rows, mut starts, mut first_bit) = (Vec::new(), Starts::default(), 0);
        for &index in &family.parts {
            let (part, account) =
                (&parts.all[index as usize], ledger.places.accounts[index as usize]);
            let Form::Runs { are_alike, cost } = &part.form else { return None };
            let variables = parts.variables(part);
            let row = Row { are_alike: &**are_alike, cost: &**cost, variables, account, first_bit };
            first_bit += variables.len() + 1;
            starts.0.resize(first_bit.div_ceil(64), 0);
            for slot in 0..=variables.len() {
                if slot == 0 || slot == variables.len() || row.starts_at(slot, point) {
                    starts.flip(row.first_bit + slot);
                }
            }
            row.enter(0..variables.len(), &starts, point, ledger)?;
            rows.push(row);
        }
        Some(Self {
            family: Arc::clone(family),
            rows,
            starts,
            spans: Vec::new(),
            flipped: Vec::new(),
        })
    }

    /// A variable in the run that starts at this `slot` of a `call`, or just beside it.
    pub fn suspect(&self, call: usize, slot: usize, rng: &mut Rng) -> usize {
        let row = &self.rows[call];
        let end = self.starts.after(row.first_bit + slot) - row.first_bit;
        let near = &row.variables[slot.saturating_sub(1)..row.variables.len().min(end + 1)];
        near[rng.below(near.len())] as usize
    }
}

/// Notes that the class at this `slot` of a `call` changes.
#[inline]
fn note(spans: &mut Vec<Span>, call: u32, slot: u32) {
    for span in spans.iter_mut().rev().take(OPEN_SPANS) {
        if span.call == call && span.first <= slot + 1 && slot <= span.last + 1 {
            span.first = span.first.min(slot);
            span.last = span.last.max(slot);
            return;
        }
    }
    spans.push(Span { call, first: slot, last: slot });
}

impl<S: SliceSpace, N: Number> Node<S, N> for Runs<'_, S::Value, N> {
    fn try_change(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        let Self { family, rows, starts, spans, flipped } = self;
        spans.clear();
        flipped.clear();
        for &(variable, new) in change.edits {
            ledger.work += 1;
            family.visit(variable, |mention| {
                if !(rows[mention.call as usize].are_alike)(change.point[variable], new) {
                    note(spans, mention.call, mention.slot);
                }
                Some(())
            })?;
        }
        // Each span has with it the slot on either side, as far as the row goes.
        let widened = |span: &Span| {
            let row = &rows[span.call as usize];
            let end = row.variables.len().min(span.last as usize + 2);
            (row, span.first.saturating_sub(1) as usize..end)
        };
        for (row, slots) in spans.iter().map(widened) {
            for slot in slots.skip(1) {
                let (bit, is_start) = (row.first_bit + slot, row.starts_at(slot, change.after));
                if is_start != starts.has(bit) {
                    starts.flip(bit);
                    flipped.push(bit);
                    if !is_start {
                        ledger.vacate(row.account, slot)?;
                    }
                }
            }
        }
        for (row, slots) in spans.iter().map(widened) {
            row.enter(slots, starts, change.after, ledger)?;
        }
        for &bit in &*flipped {
            starts.flip(bit);
        }
        Some(())
    }

    fn commit(&mut self, _: &Change<S>, _: &mut Ledger<N>) -> Option<()> {
        for &bit in &self.flipped {
            self.starts.flip(bit);
        }
        Some(())
    }
}
