//! Prices a swap as one dot product of row differences, which the compiler vectorises.

use std::ops::Add;

use super::Qap;
use super::tables::{ByWidth, Entry, Tables};
use crate::{PermutationMove, PermutationSpace, Tracker};

/// The distances between the locations of the facilities, in the layout of its tables.
struct Placed<'a, T> {
    tables: &'a Tables<T>,
    distances: Vec<T>,
}

impl<'a, T: Entry> Placed<'a, T> {
    fn new(tables: &'a Tables<T>) -> Self {
        Self { tables, distances: Vec::new() }
    }

    fn reset(&mut self, locations: &[usize]) {
        let (tables, size) = (self.tables, locations.len());
        self.distances.resize(tables.distances.len(), T::default());
        for (row, &location) in self.distances.chunks_exact_mut(tables.width).zip(locations) {
            let sources = tables.row(&tables.distances, location).chunks_exact(size);
            for (run, source) in row.chunks_exact_mut(size).zip(sources).take(tables.runs) {
                run.iter_mut().zip(locations).for_each(|(entry, &other)| *entry = source[other]);
            }
        }
    }

    /// What a swap changes in the cost, but for the diagonals.
    #[inline(always)]
    fn change(&self, a: usize, b: usize) -> i64 {
        let tables = self.tables;
        let [flows_a, flows_b] = [a, b].map(|at| tables.row(&tables.flows, at));
        let [gaps_a, gaps_b] = [a, b].map(|at| tables.row(&self.distances, at));
        let difference = |(&x, &y): (&T, &T)| T::Sum::from(x - y);
        let products = (flows_a.iter().zip(flows_b).zip(gaps_b.iter().zip(gaps_a)))
            .map(|(flows, gaps)| difference(flows) * difference(gaps));
        let dot: i64 = products.fold(T::Sum::default(), Add::add).into();

        // The dot product takes `a` and `b` for third parties that stay put, and this undoes that.
        let wide = |entry: T| -> i64 { T::Sum::from(entry).into() };
        let way_back = if tables.runs == 2 { wide(gaps_b[a]) } else { 0 };
        dot + (wide(flows_a[b]) + wide(flows_b[a])) * (wide(gaps_a[b]) + way_back)
    }

    fn swap(&mut self, size: usize, a: usize, b: usize) {
        let Tables { runs, width, .. } = *self.tables;
        let (above, below) = self.distances.split_at_mut(a.max(b) * width);
        above[a.min(b) * width..][..width].swap_with_slice(&mut below[..width]);
        for start in (0..runs).map(|run| run * size) {
            self.distances.chunks_exact_mut(width).for_each(|row| row.swap(start + a, start + b));
        }
    }
}

pub(super) struct SwapTracker<'a> {
    qap: &'a Qap,
    placed: ByWidth<Placed<'a, i16>, Placed<'a, i64>>,
}

impl<'a> SwapTracker<'a> {
    pub fn new(qap: &'a Qap) -> Self {
        let placed = match &qap.tables {
            ByWidth::Narrow(tables) => ByWidth::Narrow(Placed::new(tables)),
            ByWidth::Wide(tables) => ByWidth::Wide(Placed::new(tables)),
        };
        Self { qap, placed }
    }
}

impl Tracker<PermutationSpace, i64> for SwapTracker<'_> {
    #[inline(always)]
    fn peek(&mut self, locations: &[usize], cost: &i64, step: &PermutationMove) -> Option<i64> {
        let PermutationMove::Swap(a, b) = *step else { return None };
        if a == b {
            return Some(*cost);
        }
        let between = match &self.placed {
            ByWidth::Narrow(placed) => placed.change(a, b),
            ByWidth::Wide(placed) => placed.change(a, b),
        };
        let (Qap { flows, distances, .. }, p, q) = (self.qap, locations[a], locations[b]);
        let within = (flows.at(a, a) - flows.at(b, b)) * (distances.at(q, q) - distances.at(p, p));
        Some(cost + between + within)
    }

    #[inline]
    fn reset(&mut self, locations: &[usize]) {
        match &mut self.placed {
            ByWidth::Narrow(placed) => placed.reset(locations),
            ByWidth::Wide(placed) => placed.reset(locations),
        }
    }

    #[inline]
    fn commit(&mut self, locations: &[usize], step: &PermutationMove) {
        if let PermutationMove::Swap(a, b) = *step
            && a != b
        {
            match &mut self.placed {
                ByWidth::Narrow(placed) => placed.swap(locations.len(), a, b),
                ByWidth::Wide(placed) => placed.swap(locations.len(), a, b),
            }
        }
    }
}
