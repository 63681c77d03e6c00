//! The node for tabulated parts. It knows what they would cost if any one variable took any other value.

use std::sync::Arc;

use crate::model::Number;
use crate::model::engine::{Change, Ledger, Node, Trial};
use crate::model::layout::tables::{Entry, Mention, Row, Tables};
use crate::model::number::{Costs, HARD, Level, SOFT};
use crate::model::spaces::SliceSpace;

/// So many terms are looked at in one unit of the ledger's work.
const TERMS_PER_WORK: u64 = 2;

/// The number of a tabulated part is that of its place.
pub struct Gains<N> {
    tables: Arc<Tables<N>>,
    /// The entry of each term's present values.
    cursors: Vec<u32>,
    /// For each variable a row, in which only differences mean anything.
    costs: Vec<Costs<N>>,
    /// The same for the violation, with each term counted by its weight. It is empty while all are 0.
    weighted: Vec<f64>,
}

impl<N: Number> Tables<N> {
    /// Visits what the line at an `entry` adds to the gains of a `row`.
    #[inline(always)]
    fn spread(&self, entry: u32, row: u32, mut add: impl FnMut(usize, N)) {
        let Entry { first, rest, .. } = &self.entries[entry as usize];
        add((row + first.0) as usize, first.1);
        if !rest.is_empty() {
            for &(value, cost) in &self.lines[rest.start as usize..rest.end as usize] {
                add((row + value) as usize, cost);
            }
        }
    }

    #[inline(always)]
    fn cost(&self, cursor: u32) -> N {
        self.entries[cursor as usize].cost
    }
}

impl Row {
    #[inline]
    fn at(self, value: i64) -> usize {
        self.start as usize + (value - self.least) as usize
    }
}

impl Mention {
    /// Where the term's `cursor` stands once the variable has moved `by` so many values.
    #[inline(always)]
    fn moved(&self, cursor: u32, by: i64) -> u32 {
        cursor.wrapping_add(self.stride.wrapping_mul(by as u32))
    }

    #[inline(always)]
    fn level(&self) -> Level {
        if self.is_soft { SOFT } else { HARD }
    }
}

/// How far an edit moves its variable. It can only wrap for one that is not tabulated.
#[inline]
fn shift<S: SliceSpace>(point: &S::Point, (variable, value): (usize, S::Value)) -> i64 {
    S::number(value).wrapping_sub(S::number(point[variable]))
}

impl<N: Number> Gains<N> {
    pub fn new<S: SliceSpace>(
        tables: &Arc<Tables<N>>,
        point: &S::Point,
        ledger: &mut Ledger<N>,
    ) -> Self {
        let mut cursors = Vec::from_iter(tables.terms.iter().map(|term| term.table));
        for (variable, row) in (0..point.len()).filter_map(|at| Some((at, tables.row(at)?))) {
            for mention in tables.mentions.of(variable) {
                let cursor = &mut cursors[mention.term as usize];
                *cursor = mention.moved(*cursor, S::number(point[variable]) - row.least);
            }
        }
        let mut costs = vec![Costs::<N>::default(); tables.gains];
        for it in tables.mentions.all() {
            let entry = cursors[it.term as usize] + u32::from(it.axis);
            tables.spread(entry, it.row, |gain, cost| costs[gain].0[it.level()] += cost);
        }
        for (place, (term, &cursor)) in tables.terms.iter().zip(&cursors).enumerate() {
            let level = if term.is_soft { SOFT } else { HARD };
            ledger.broken[level].set(place, !tables.cost(cursor).is_zero());
        }
        Self { tables: Arc::clone(tables), cursors, costs, weighted: Vec::new() }
    }

    /// What a `place` costs, if it is a tabulated one. A soft one costs 0 at its best values.
    pub fn cost(&self, place: usize) -> Option<N> {
        self.cursors.get(place).map(|&cursor| self.tables.cost(cursor))
    }

    /// What one edit does to the tabulated parts.
    #[inline(always)]
    pub fn look_up<S: SliceSpace>(
        &self,
        point: &S::Point,
        (variable, value): (usize, S::Value),
    ) -> Trial<N> {
        let Some(row) = self.tables.row(variable) else { return Trial::default() };
        self.between(row.at(S::number(point[variable])), row.at(S::number(value)))
    }

    #[inline(always)]
    fn between(&self, old: usize, new: usize) -> Trial<N> {
        let (Costs(before), Costs(after)) = (self.costs[old], self.costs[new]);
        let change = Costs([after[HARD] - before[HARD], after[SOFT] - before[SOFT]]);
        let penalty =
            if self.weighted.is_empty() { 0.0 } else { self.weighted[new] - self.weighted[old] };
        Trial { change, penalty }
    }

    /// Visits each other value in the range of a `variable` that is `now` at some value, with what that
    /// does to the tabulated parts.
    #[inline]
    pub fn visit_row(&self, variable: usize, now: i64, mut visit: impl FnMut(i64, Trial<N>)) {
        let Some(row) = self.tables.row(variable) else { return };
        let (first, old) = (row.start as usize, row.at(now));
        for new in (first..first + row.values as usize).filter(|&new| new != old) {
            visit(row.least + (new - first) as i64, self.between(old, new));
        }
    }

    /// The hard terms that would be broken if only this `edit` were made.
    pub fn broken_by<S: SliceSpace>(
        &self,
        point: &S::Point,
        edit: (usize, S::Value),
    ) -> impl Iterator<Item = usize> {
        let by = shift::<S>(point, edit);
        let is_broken = move |it: &&Mention| {
            !it.is_soft && !self.tables.cost(it.moved(self.cursors[it.term as usize], by)).is_zero()
        };
        self.tables.mentions.of(edit.0).iter().filter(is_broken).map(|it| it.term as usize)
    }

    /// What several `edits` do. They may share a term, so they go through the terms themselves.
    #[inline]
    fn try_edits<S: SliceSpace>(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Trial<N> {
        let (tables, cursors, weights) = (&*self.tables, &mut self.cursors[..], ledger.weights());
        let (mut hard, mut soft, mut penalty, mut terms) = (N::zero(), N::zero(), 0.0, 0);
        for &edit in change.edits {
            let (mentions, by) = (tables.mentions.of(edit.0), shift::<S>(change.point, edit));
            terms += mentions.len() as u64;
            for mention in mentions {
                let cursor = &mut cursors[mention.term as usize];
                let old = std::mem::replace(cursor, mention.moved(*cursor, by));
                let rise = tables.cost(*cursor) - tables.cost(old);
                hard += if mention.is_soft { N::zero() } else { rise };
                soft += if mention.is_soft { rise } else { N::zero() };
                if let Some(&weight) = weights.get(mention.term as usize) {
                    penalty += weight * rise.as_();
                }
            }
        }
        for &edit in change.edits {
            let by = shift::<S>(change.point, edit).wrapping_neg();
            for mention in tables.mentions.of(edit.0) {
                let cursor = &mut cursors[mention.term as usize];
                *cursor = mention.moved(*cursor, by);
            }
        }
        ledger.work += terms / TERMS_PER_WORK;
        Trial { change: Costs([hard, soft]), penalty }
    }

    pub fn commit_edit<S: SliceSpace>(
        &mut self,
        point: &S::Point,
        edit: (usize, S::Value),
        ledger: &mut Ledger<N>,
    ) {
        let (tables, by) = (&*self.tables, shift::<S>(point, edit));
        let (cursors, costs, weighted) =
            (&mut self.cursors[..], &mut self.costs[..], &mut self.weighted[..]);
        let (neighbours, weights) = (tables.neighbours.of(edit.0), ledger.weights());
        for it in neighbours {
            let old = cursors[it.term as usize] + u32::from(it.axis);
            let (new, level) = (it.moved(old, by), it.level());
            tables.spread(old, it.row, |gain, cost| costs[gain].0[level] -= cost);
            tables.spread(new, it.row, |gain, cost| costs[gain].0[level] += cost);
            if let Some(&weight) = weights.get(it.term as usize).filter(|&&weight| weight != 0.0) {
                let weigh = |cost: N| weight * cost.as_();
                tables.spread(old, it.row, |gain, cost| weighted[gain] -= weigh(cost));
                tables.spread(new, it.row, |gain, cost| weighted[gain] += weigh(cost));
            }
        }
        ledger.work += neighbours.len() as u64;
        for it in tables.mentions.of(edit.0) {
            let (cursor, broken) = (&mut cursors[it.term as usize], &mut ledger.broken[it.level()]);
            let old = std::mem::replace(cursor, it.moved(*cursor, by));
            if broken.is_kept() && tables.cost(old).is_zero() != tables.cost(*cursor).is_zero() {
                broken.set(it.term as usize, tables.cost(old).is_zero());
            }
        }
    }

    /// Notes that the weight of a `place` has risen `by` so much.
    pub fn reweigh(&mut self, place: usize, by: f64) {
        let Some(&cursor) = self.cursors.get(place) else { return };
        self.weighted.resize(self.costs.len(), 0.0);
        for (entry, &row) in (cursor..).zip(self.tables.rows_of_terms.of(place)) {
            self.tables.spread(entry, row, |gain, cost| self.weighted[gain] += by * cost.as_());
        }
    }
}

impl<S: SliceSpace, N: Number> Node<S, N> for Gains<N> {
    #[inline]
    fn try_change(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        let trial = match change.edits {
            &[edit] => self.look_up::<S>(change.point, edit),
            edits if self.tables.neighbours.all().is_empty() => {
                // No term reads two variables, so the edits' gains add up.
                return edits
                    .iter()
                    .try_for_each(|&edit| ledger.charge(self.look_up::<S>(change.point, edit)));
            }
            _ => self.try_edits(change, ledger),
        };
        ledger.charge(trial)
    }

    fn commit(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        for &edit in change.edits {
            self.commit_edit::<S>(change.point, edit, ledger);
        }
        Some(())
    }
}
