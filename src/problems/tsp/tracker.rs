//! Prices a move on a tour from the few edges that it changes.

use std::ops::Range;

use super::Tsp;
use super::suggest;
use crate::{PermutationMove, PermutationSpace, Rng, Tracker};

/// Where direction matters, a reversal changes every edge inside it. One of more cities than this
/// is declined: it is slow to price and seldom pays.
const LONGEST_ONE_WAY_REVERSAL: usize = 32;

pub(super) struct TourTracker<'a> {
    tsp: &'a Tsp,
    /// Where each city stands in the tour.
    positions: Vec<u32>,
    has_fixed_edges: bool,
}

impl<'a> TourTracker<'a> {
    pub fn new(tsp: &'a Tsp) -> Self {
        Self { tsp, positions: Vec::new(), has_fixed_edges: true }
    }

    /// Whether the tour has every fixed edge both before and after `step`. The cost of one that
    /// lacks any is no length, so it cannot be tracked.
    #[inline]
    fn keeps_fixed_edges(&self, tour: &[usize], step: &PermutationMove) -> bool {
        let Some(fixed) = &self.tsp.fixed else { return true };
        let weight = |from, to| i64::from(fixed.has(from, to));
        let tour = Tour { cities: tour, weight, is_symmetric: self.tsp.distances.is_symmetric() };
        self.has_fixed_edges && tour.change(step).is_some_and(|change| change >= 0)
    }

    /// Notes that `cities` will stand from `start` on, in their order or against it.
    fn place(&mut self, cities: &[usize], start: usize, reversed: bool) {
        let note =
            |(offset, &city): (usize, &usize)| self.positions[city] = (start + offset) as u32;
        if reversed {
            cities.iter().rev().enumerate().for_each(note);
        } else {
            cities.iter().enumerate().for_each(note);
        }
    }
}

impl Tracker<PermutationSpace, i64> for TourTracker<'_> {
    #[inline]
    fn peek(&mut self, tour: &[usize], length: &i64, step: &PermutationMove) -> Option<i64> {
        if !self.keeps_fixed_edges(tour, step) {
            return None;
        }
        let distances = &self.tsp.distances;
        let weight = |from, to| distances.between(from, to);
        let tour = Tour { cities: tour, weight, is_symmetric: distances.is_symmetric() };
        Some(length + tour.change(step)?)
    }

    fn reset(&mut self, tour: &[usize]) {
        self.positions.resize(tour.len(), 0);
        self.place(tour, 0, false);
        self.has_fixed_edges = self.tsp.has_fixed_edges(tour);
    }

    #[inline]
    fn commit(&mut self, tour: &[usize], step: &PermutationMove) {
        match *step {
            PermutationMove::Swap(a, b) if a == b => {}
            PermutationMove::Swap(a, b) => self.positions.swap(tour[a], tour[b]),
            PermutationMove::Reverse { start, end } => self.place(&tour[start..end], start, true),
            PermutationMove::Rotate { start, middle, end, reverse_first, reverse_second } => {
                self.place(&tour[middle..end], start, reverse_second);
                self.place(&tour[start..middle], start + end - middle, reverse_first);
            }
        }
    }

    #[inline]
    fn suggest(&mut self, tour: &[usize], step: &mut PermutationMove, rng: &mut Rng) -> bool {
        if !self.tsp.suggestions {
            return false;
        }
        let drawn = suggest::draw(self.tsp, tour, &self.positions, rng);
        drawn.filter(|new| self.keeps_fixed_edges(tour, new)).map(|new| *step = new).is_some()
    }
}

/// A closed tour, whose methods give the change that a move would make to the weight of its edges.
struct Tour<'a, W> {
    cities: &'a [usize],
    /// The weight of the edge from one city to another.
    weight: W,
    is_symmetric: bool,
}

impl<W: Fn(usize, usize) -> i64> Tour<'_, W> {
    #[inline]
    fn change(&self, step: &PermutationMove) -> Option<i64> {
        match *step {
            PermutationMove::Swap(a, b) => Some(self.swap(a, b)),
            PermutationMove::Reverse { start, end } => {
                self.rewrite(start..end, [(start..end, true)])
            }
            PermutationMove::Rotate { start, middle, end, reverse_first, reverse_second } => {
                let blocks = [(middle..end, reverse_second), (start..middle, reverse_first)];
                self.rewrite(start..end, blocks)
            }
        }
    }

    fn before(&self, at: usize) -> usize {
        at.checked_sub(1).unwrap_or(self.cities.len() - 1)
    }

    fn wrapped(&self, at: usize) -> usize {
        if at == self.cities.len() { 0 } else { at }
    }

    /// The weight from the city at one position to the city at another.
    #[inline]
    fn edge(&self, from: usize, to: usize) -> i64 {
        (self.weight)(self.cities[from], self.cities[to])
    }

    fn swap(&self, a: usize, b: usize) -> i64 {
        if a == b {
            return 0;
        }
        let swapped = |at: usize| if at == a || at == b { a + b - at } else { at };
        let change = |from, to| self.edge(swapped(from), swapped(to)) - self.edge(from, to);
        let around = |at: usize, other: usize| {
            // An edge that joins the two is counted once, as the way out of the first.
            let before = self.before(at);
            change(at, self.wrapped(at + 1)) + if before == other { 0 } else { change(before, at) }
        };
        around(a, b) + around(b, a)
    }

    /// Fills `span` with `blocks`, which tile it, in the order given and each perhaps reversed.
    fn rewrite<const N: usize>(
        &self,
        span: Range<usize>,
        blocks: [(Range<usize>, bool); N],
    ) -> Option<i64> {
        // The span must hang between cities that stay put.
        if span.len() == self.cities.len() {
            return None;
        }
        let (mut tail, after) = (self.before(span.start), self.wrapped(span.end));
        let mut change = -self.edge(self.before(span.end), after);
        for (block, reversed) in blocks.into_iter().filter(|(block, _)| !block.is_empty()) {
            let (first, last) = (block.start, block.end - 1);
            change += self.edge(tail, if reversed { last } else { first });
            change -= self.edge(self.before(first), first);
            tail = if reversed { first } else { last };
            if reversed && !self.is_symmetric {
                change += self.turn_around(block)?;
            }
        }
        Some(change + self.edge(tail, after))
    }

    fn turn_around(&self, block: Range<usize>) -> Option<i64> {
        let turn = |at: usize| self.edge(at, at - 1) - self.edge(at - 1, at);
        (block.len() <= LONGEST_ONE_WAY_REVERSAL).then(|| block.skip(1).map(turn).sum())
    }
}
