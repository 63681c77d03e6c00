//! Prices a swap as one dot product of row differences, which the compiler vectorises.

use std::ops::Add;

use super::Qap;
use super::tables::{ByWidth, Entry, Tables, both_ways};
use crate::{PermutationMove, PermutationSpace, Tracker};

/// The distances between the locations of the facilities, in the layout of its tables.
struct Placed<'a, T> {
    tables: &'a Tables<T>,
    distances: Vec<T>,
}

impl<'a, T: Entry> Placed<'a, T> {
    fn new(tables: &'a Tables<T>) -> Self {
        Self { tables, distances: vec![T::default(); tables.distances.len()] }
    }

    fn reset(&mut self, locations: &[usize]) {
        let (tables, size) = (self.tables, locations.len());
        for (row, &location) in self.distances.chunks_exact_mut(tables.width).zip(locations) {
            let sources = tables.row(&tables.distances, location).chunks_exact(size);
            for (run, source) in row.chunks_exact_mut(size).zip(sources).take(tables.runs) {
                run.iter_mut().zip(locations).for_each(|(entry, &other)| *entry = source[other]);
            }
        }
    }

    #[inline]
    fn dot(&self, a: usize, b: usize) -> i64 {
        let tables = self.tables;
        let flows = tables.row(&tables.flows, a).iter().zip(tables.row(&tables.flows, b));
        let distances = tables.row(&self.distances, b).iter().zip(tables.row(&self.distances, a));
        let difference = |(&x, &y): (&T, &T)| T::Sum::from(x - y);
        let products = flows.zip(distances).map(|(f, d)| difference(f) * difference(d));
        products.fold(T::Sum::default(), Add::add).into()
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
    #[inline]
    fn peek(&mut self, locations: &[usize], cost: &i64, step: &PermutationMove) -> Option<i64> {
        let PermutationMove::Swap(a, b) = *step else { return None };
        if a == b {
            return Some(*cost);
        }
        let dot = match &self.placed {
            ByWidth::Narrow(placed) => placed.dot(a, b),
            ByWidth::Wide(placed) => placed.dot(a, b),
        };
        // The dot product takes `a` and `b` for third parties that stay put, and has no diagonal.
        let (Qap { flows, distances, .. }, p, q) = (self.qap, locations[a], locations[b]);
        let between = both_ways(flows, a, b) * both_ways(distances, p, q);
        let within = (flows.at(a, a) - flows.at(b, b)) * (distances.at(q, q) - distances.at(p, p));
        Some(cost + dot + between + within)
    }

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
