//! Draws a 2-opt or 3-opt move whose new edges lead to near neighbours.
//!
//! It is the sequential exchange of Lin and Kernighan, three edges deep, with their names for the
//! cities: `t1 t2`, `t3 t4` and `t5 t6` are cut, and `t2 t3`, `t4 t5` and `t6 t1` are joined.
//! The first cut and the first join are random, gain or not, so that a walk can leave any tour.
//! The rest is the best way to close the tour again with a second join that keeps the gain.

use super::Tsp;
use crate::{PermutationMove, Rng};

/// A draw fails if the neighbour is already next to its city in the tour, so about one in four.
const DRAWS: usize = 8;

#[inline]
pub(super) fn draw(
    tsp: &Tsp,
    tour: &[usize],
    positions: &[u32],
    rng: &mut Rng,
) -> Option<PermutationMove> {
    if tour.len() < 4 {
        return None;
    }
    (0..DRAWS).find_map(|_| {
        // Lists hold the ways out of a city, so a one-way tour must lose the way out of `t2`.
        let forwards = tsp.distances.is_symmetric() && rng.chance(0.5);
        View { tsp, tour, positions, origin: rng.below(tour.len()), forwards }.exchange(rng)
    })
}

/// The tour as seen from `t2`, facing away from `t1`: they are at offsets 0 and `n - 1`.
struct View<'a> {
    tsp: &'a Tsp,
    tour: &'a [usize],
    positions: &'a [u32],
    origin: usize,
    forwards: bool,
}

/// A way to close the tour.
struct Closing {
    /// The change in length.
    change: i64,
    step: Option<PermutationMove>,
}

impl Closing {
    fn offer(&mut self, change: i64, step: impl FnOnce() -> Option<PermutationMove>) {
        if change < self.change
            && let Some(step) = step()
        {
            *self = Self { change, step: Some(step) };
        }
    }
}

impl View<'_> {
    /// Every `t` below is an offset.
    #[inline]
    fn exchange(&self, rng: &mut Rng) -> Option<PermutationMove> {
        let (t1, t2) = (self.tour.len() - 1, 0);
        let near = self.tsp.neighbours.of(self.city(t2));
        let joined = near[rng.below(near.len())];
        let t3 = self.offset(joined.city);
        if t3 == t1 || t3 == t2 + 1 {
            return None;
        }
        let gain = self.edge(t2, t1) - joined.distance;
        let symmetric = self.tsp.distances.is_symmetric();
        let mut best = Closing { change: i64::MAX, step: None };
        // Cuts `t5 t6` and closes the tour, which turns the stretch that holds `turned` around.
        let close = |best: &mut Closing, gain: i64, [t4, t5, t6]: [usize; 3], turned| {
            let change = self.edge(t6, t1) - self.edge(t6, t5) - gain;
            best.offer(change, || self.three_opt([t2, t3.max(t4), t5.max(t6)], turned));
        };

        // A cut on the near side of `t3` leaves one path, which can be closed at once.
        if symmetric {
            let t4 = t3 - 1;
            let gain = gain + self.edge(t4, t3);
            best.offer(self.edge(t4, t1) - gain, || Some(self.two_opt([t2, t3])));
            for (t5, gain) in self.gainful_joins(t4, gain) {
                if t5 + 1 < t4 {
                    close(&mut best, gain, [t4, t5, t5 + 1], Some(t2));
                } else if t5 > t3 {
                    close(&mut best, gain, [t4, t5, t5 - 1], Some(t3));
                }
            }
        }

        // A cut on the far side leaves a loop from `t2` to `t3`, which the last cut must open.
        let t4 = t3 + 1;
        for (t5, gain) in self.gainful_joins(t4, gain + self.edge(t4, t3)) {
            if t5 < t3 {
                close(&mut best, gain, [t4, t5, t5 + 1], None);
                if symmetric && t5 > t2 {
                    close(&mut best, gain, [t4, t5, t5 - 1], Some(t1));
                }
            }
        }
        best.step
    }

    /// The neighbours of `from` that cost no more than `gain` to join, with the gain that is left.
    #[inline]
    fn gainful_joins(&self, from: usize, gain: i64) -> impl Iterator<Item = (usize, i64)> {
        let near = self.tsp.neighbours.of(self.city(from)).iter();
        near.take_while(move |to| to.distance <= gain)
            .map(move |to| (self.offset(to.city), gain - to.distance))
    }

    #[inline]
    fn two_opt(&self, cuts: [usize; 2]) -> PermutationMove {
        let [a, b] = cuts.map(|offset| self.cut_before(offset));
        PermutationMove::Reverse { start: a.min(b), end: a.max(b) }
    }

    /// Two of the three stretches between `cuts` trade places, and the one that holds `turned` is
    /// reversed. No move can reverse the stretch that runs over the end of the list.
    #[inline]
    fn three_opt(&self, cuts: [usize; 3], turned: Option<usize>) -> Option<PermutationMove> {
        let [a, b, c] = cuts.map(|offset| self.cut_before(offset));
        let (start, end) = (a.min(b).min(c), a.max(b).max(c));
        let middle = a + b + c - start - end;
        let turned = turned.map(|offset| self.position(offset));
        let reverse_first = turned.is_some_and(|at| (start..middle).contains(&at));
        let reverse_second = turned.is_some_and(|at| (middle..end).contains(&at));
        (turned.is_none() || reverse_first || reverse_second).then_some(PermutationMove::Rotate {
            start,
            middle,
            end,
            reverse_first,
            reverse_second,
        })
    }

    /// The position that follows the edge between `offset - 1` and `offset`.
    #[inline]
    fn cut_before(&self, offset: usize) -> usize {
        self.wrapped(self.position(offset) + usize::from(!self.forwards))
    }

    #[inline]
    fn position(&self, offset: usize) -> usize {
        self.wrapped(self.origin + if self.forwards { offset } else { self.tour.len() - offset })
    }

    #[inline]
    fn offset(&self, city: usize) -> usize {
        let at = self.positions[city] as usize;
        let (from, to) = if self.forwards { (self.origin, at) } else { (at, self.origin) };
        self.wrapped(to + self.tour.len() - from)
    }

    /// `index % n`, for an index below `2n`, with no division and no branch.
    #[inline]
    fn wrapped(&self, index: usize) -> usize {
        index.min(index.wrapping_sub(self.tour.len()))
    }

    #[inline]
    fn city(&self, offset: usize) -> usize {
        self.tour[self.position(offset)]
    }

    #[inline]
    fn edge(&self, from: usize, to: usize) -> i64 {
        self.tsp.distances.between(self.city(from), self.city(to))
    }
}
