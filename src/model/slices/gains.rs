//! What the tabulated parts would cost if any one variable took any other value.

use std::sync::Arc;

use crate::model::Number;
use crate::model::blame::Broken;
use crate::model::layout::Layout;
use crate::model::layout::tables::{Entry, Mention, Row, Tables};
use crate::model::number::Costs;
use crate::model::spaces::SliceSpace;

pub struct Gains<N> {
    layout: Arc<Layout<N>>,
    /// The entry of each term's present values.
    cursors: Vec<u32>,
    /// For each variable a row, in which only differences mean anything.
    pub costs: Vec<Costs<N>>,
    /// The same for the violation, with each term counted by its weight; empty until a repair begins.
    pub weighted: Vec<f64>,
}

impl<N: Number> Tables<N> {
    /// Visits what the line at an `entry` adds to the gains of a `row`.
    #[inline(always)]
    fn spread(&self, entry: u32, row: u32, mut add: impl FnMut(usize, N)) {
        let Entry { first, rest, .. } = &self.entries[entry as usize];
        add((row + first.0) as usize, first.1);
        if !rest.is_empty() {
            let rest = &self.lines[rest.start as usize..rest.end as usize];
            rest.iter().for_each(|&(value, cost)| add((row + value) as usize, cost));
        }
    }

    #[inline(always)]
    fn cost(&self, cursor: u32) -> N {
        self.entries[cursor as usize].cost
    }
}

impl Row {
    #[inline]
    pub fn at(self, value: i64) -> usize {
        self.start as usize + (value - self.least) as usize
    }
}

impl Mention {
    /// Where the term's `cursor` stands once the variable has moved `by` so many values.
    #[inline(always)]
    fn moved(&self, cursor: u32, by: i64) -> u32 {
        cursor.wrapping_add(self.stride.wrapping_mul(by as u32))
    }
}

/// How far an edit moves its variable. It can only wrap for one that is not tabulated.
#[inline]
fn shift<S: SliceSpace>(point: &S::Point, (variable, value): (usize, S::Value)) -> i64 {
    S::number(value).wrapping_sub(S::number(point[variable]))
}

impl<N: Number> Gains<N> {
    pub fn new<S: SliceSpace>(
        layout: Arc<Layout<N>>,
        point: &S::Point,
        broken: &mut [Broken; 2],
    ) -> Self {
        let tables = &layout.tables;
        let mut cursors = Vec::from_iter(tables.terms.iter().map(|term| term.table));
        for (variable, row) in (0..point.len()).filter_map(|at| Some((at, tables.row(at)?))) {
            for mention in tables.mentions.of(variable) {
                let cursor = &mut cursors[mention.term as usize];
                *cursor = mention.moved(*cursor, S::number(point[variable]) - row.least);
            }
        }
        let mut costs = vec![Costs::<N>::default(); tables.gains];
        for it in tables.mentions.all() {
            let (cursor, level) = (cursors[it.term as usize], usize::from(it.is_soft));
            tables.spread(cursor + u32::from(it.axis), it.row, |gain, cost| {
                costs[gain].0[level] += cost
            });
        }
        for (place, (term, &cursor)) in tables.terms.iter().zip(&cursors).enumerate() {
            broken[usize::from(term.is_soft)].set(place, !tables.cost(cursor).is_zero());
        }
        Self { layout, cursors, costs, weighted: Vec::new() }
    }

    #[inline(always)]
    pub fn change_one<S: SliceSpace>(
        &self,
        point: &S::Point,
        (variable, value): (usize, S::Value),
    ) -> Costs<N> {
        let Some(row) = self.layout.tables.row(variable) else { return Costs::default() };
        let (new, old) = (row.at(S::number(value)), row.at(S::number(point[variable])));
        let (new, old) = (self.costs[new].0, self.costs[old].0);
        Costs([new[0] - old[0], new[1] - old[1]])
    }

    /// Several edits may share a term, so they go through the terms themselves.
    #[inline]
    pub fn change<S: SliceSpace>(
        &mut self,
        point: &S::Point,
        edits: &[(usize, S::Value)],
    ) -> Costs<N> {
        let (tables, mut change) = (&self.layout.tables, [N::zero(); 2]);
        if edits.len() == 1 {
            return self.change_one::<S>(point, edits[0]);
        }
        for &edit in edits {
            for mention in tables.mentions.of(edit.0) {
                let cursor = &mut self.cursors[mention.term as usize];
                let old =
                    std::mem::replace(cursor, mention.moved(*cursor, shift::<S>(point, edit)));
                change[usize::from(mention.is_soft)] += tables.cost(*cursor) - tables.cost(old);
            }
        }
        for &edit in edits {
            for mention in tables.mentions.of(edit.0) {
                let cursor = &mut self.cursors[mention.term as usize];
                *cursor = mention.moved(*cursor, -shift::<S>(point, edit));
            }
        }
        Costs(change)
    }

    pub fn commit<S: SliceSpace>(
        &mut self,
        point: &S::Point,
        edit: (usize, S::Value),
        weights: &[u32],
        broken: &mut [Broken; 2],
    ) {
        let (tables, by) = (&self.layout.tables, shift::<S>(point, edit));
        let (cursors, costs, weighted) =
            (&mut self.cursors[..], &mut self.costs[..], &mut self.weighted[..]);
        for it in tables.neighbours.of(edit.0) {
            let old = cursors[it.term as usize] + u32::from(it.axis);
            let (new, level) = (it.moved(old, by), usize::from(it.is_soft));
            tables.spread(old, it.row, |gain, cost| costs[gain].0[level] -= cost);
            tables.spread(new, it.row, |gain, cost| costs[gain].0[level] += cost);
            if let Some(&weight) = weights.get(it.term as usize).filter(|&&weight| weight > 0) {
                let weigh = |cost: N| f64::from(weight) * cost.as_();
                tables.spread(old, it.row, |gain, cost| weighted[gain] -= weigh(cost));
                tables.spread(new, it.row, |gain, cost| weighted[gain] += weigh(cost));
            }
        }
        for it in tables.mentions.of(edit.0) {
            let (cursor, broken) =
                (&mut cursors[it.term as usize], &mut broken[usize::from(it.is_soft)]);
            let old = std::mem::replace(cursor, it.moved(*cursor, by));
            if broken.is_kept() && tables.cost(old).is_zero() != tables.cost(*cursor).is_zero() {
                broken.set(it.term as usize, tables.cost(old).is_zero());
            }
        }
    }

    /// Notes a `change` in the weight of a term that reads these `variables`.
    pub fn reweigh(&mut self, term: usize, variables: &[u32], change: f64) {
        let rows =
            variables.iter().filter_map(|&variable| self.layout.tables.row(variable as usize));
        for (entry, row) in (self.cursors[term]..).zip(rows) {
            self.layout
                .tables
                .spread(entry, row.start, |gain, cost| self.weighted[gain] += change * cost.as_());
        }
    }
}
