//! What the tabulated parts would cost if any one variable took any other value.

use super::tables::{Row, Tables, Term};
use crate::model::Number;
use crate::model::blame::Broken;
use crate::model::number::Costs;
use crate::model::spaces::SliceSpace;

pub struct Gains<'m, N> {
    tables: &'m Tables<N>,
    /// The entry of each term's present values.
    cursors: Vec<u32>,
    /// For each variable a row, in which only differences mean anything.
    pub costs: Vec<Costs<N>>,
    /// The same for the violation, with each term counted by its weight; empty until one has any.
    pub weighted: Vec<f64>,
}

impl<N> Tables<N> {
    /// Visits the gains that `term` adds to when it stands at `cursor`, but for the row at `skipped`.
    #[inline(always)]
    fn spread(&self, term: &Term, cursor: u32, skipped: u32, mut add: impl FnMut(usize, &N)) {
        let axes = &self.axes[term.axes.start as usize..term.axes.end as usize];
        for (&row, entry) in axes.iter().zip(&self.entries[cursor as usize..]) {
            if row != skipped {
                for (value, cost) in &self.lines[entry.line.start as usize..entry.line.end as usize]
                {
                    add((row + value) as usize, cost);
                }
            }
        }
    }
}

impl Row {
    #[inline]
    pub fn at(self, value: i64) -> usize {
        self.start as usize + (value - self.least) as usize
    }
}

/// How far an edit moves a variable's value, wrapped as cursors are. It only counts if that is tabulated.
#[inline]
fn shift<S: SliceSpace>(point: &S::Point, (variable, value): (usize, S::Value)) -> u32 {
    S::number(value).wrapping_sub(S::number(point[variable])) as u32
}

impl<'m, N: Number> Gains<'m, N> {
    pub fn new<S: SliceSpace>(
        tables: &'m Tables<N>,
        point: &S::Point,
        broken: &mut [Broken; 2],
    ) -> Self {
        let mut cursors = Vec::from_iter(tables.terms.iter().map(|term| term.table));
        for (variable, row) in (0..point.len()).filter_map(|at| Some((at, tables.row(at)?))) {
            let value = (S::number(point[variable]) - row.least) as u32;
            let mentions = tables.mentions.of(variable).iter();
            mentions.for_each(|&[term, stride]| cursors[term as usize] += stride * value);
        }
        let mut costs = vec![Costs::<N>::default(); tables.gains];
        for (place, (term, &cursor)) in tables.terms.iter().zip(&cursors).enumerate() {
            let level = term.level as usize & 1;
            tables.spread(term, cursor, u32::MAX, |gain, &cost| costs[gain].0[level] += cost);
            if !tables.entries[cursor as usize].cost.is_zero() {
                broken[level].set(place, true);
            }
        }
        Self { tables, cursors, costs, weighted: Vec::new() }
    }

    #[inline]
    pub fn change<S: SliceSpace>(
        &mut self,
        point: &S::Point,
        edits: &[(usize, S::Value)],
    ) -> Costs<N> {
        let &[(variable, value)] = edits else { return self.change_together::<S>(point, edits) };
        self.tables.row(variable).map_or(Costs::default(), |row| {
            let [new, old] = [value, point[variable]].map(|it| self.costs[row.at(S::number(it))].0);
            Costs([new[0] - old[0], new[1] - old[1]])
        })
    }

    /// Several edits may share a term, so they go through the terms themselves.
    fn change_together<S: SliceSpace>(
        &mut self,
        point: &S::Point,
        edits: &[(usize, S::Value)],
    ) -> Costs<N> {
        let (Tables { terms, entries, mentions, .. }, mut change) = (self.tables, [N::zero(); 2]);
        for &edit in edits {
            for &[term, stride] in mentions.of(edit.0) {
                let cursor = &mut self.cursors[term as usize];
                let old = entries[*cursor as usize].cost;
                *cursor = cursor.wrapping_add(stride.wrapping_mul(shift::<S>(point, edit)));
                change[terms[term as usize].level as usize & 1] +=
                    entries[*cursor as usize].cost - old;
            }
        }
        for &edit in edits {
            for &[term, stride] in mentions.of(edit.0) {
                let cursor = &mut self.cursors[term as usize];
                *cursor = cursor.wrapping_sub(stride.wrapping_mul(shift::<S>(point, edit)));
            }
        }
        Costs(change)
    }

    pub fn commit<S: SliceSpace>(
        &mut self,
        point: &S::Point,
        edits: &[(usize, S::Value)],
        weights: &[u32],
        broken: &mut [Broken; 2],
    ) {
        let Self { tables, cursors, costs, weighted } = self;
        for &edit in edits {
            let Some(Row { start: own, .. }) = tables.row(edit.0) else { continue };
            for &[place, stride] in tables.mentions.of(edit.0) {
                let (place, by) = (place as usize, stride.wrapping_mul(shift::<S>(point, edit)));
                let (term, old) = (&tables.terms[place], cursors[place]);
                let (level, new) = (term.level as usize & 1, old.wrapping_add(by));
                cursors[place] = new;
                tables.spread(term, old, own, |gain, &cost| costs[gain].0[level] -= cost);
                tables.spread(term, new, own, |gain, &cost| costs[gain].0[level] += cost);
                if let Some(weight) =
                    weights.get(place).filter(|&&it| it > 0).map(|&it| f64::from(it))
                {
                    tables
                        .spread(term, old, own, |gain, cost| weighted[gain] -= weight * cost.as_());
                    tables
                        .spread(term, new, own, |gain, cost| weighted[gain] += weight * cost.as_());
                }
                if broken[level].is_kept() {
                    let [was, is] =
                        [old, new].map(|at| !tables.entries[at as usize].cost.is_zero());
                    if was != is {
                        broken[level].set(place, is);
                    }
                }
            }
        }
    }

    /// Notes a `change` in the weight of a place, which may be no tabulated one.
    #[inline]
    pub fn reweigh(&mut self, place: usize, change: f64) {
        if let Some(term) = self.tables.terms.get(place) {
            let add = |gain, cost: &N| self.weighted[gain] += change * cost.as_();
            self.tables.spread(term, self.cursors[place], u32::MAX, add);
        }
    }
}
