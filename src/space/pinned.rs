//! Orderings in which some items may not move.

use std::ops::Range;

use super::forward::forward;
use super::{MAX_SIZE, PermutationMove, PermutationSpace, SearchSpace, hash_words};
use crate::error::ensure_within;
use crate::{Error, Result, Rng};

type Memory = <PermutationSpace as SearchSpace>::Memory;

/// How many aimed moves may touch a pin before a plain one is drawn instead.
const ATTEMPTS: usize = 4;

/// The orders of `0..n` in which some items are pinned to their positions: a depot, a keynote,
/// a job that has started. A point is a whole order, pins included, as a `[usize]`.
///
/// Its move is a [`PermutationMove`] that touches no pin, so only a swap reaches across one.
///
/// ```
/// use microbat::prelude::*;
///
/// // Stop 2 comes first, and stop 3 last.
/// let space = PinnedSpace::new(5, [(0, 2), (4, 3)]);
/// let length = |stops: &[usize]| stops.windows(2).map(|w| w[0].abs_diff(w[1]).pow(2)).sum::<usize>();
/// assert_eq!(optimize(length, space, Hybrid::default())?.best(), [2, 0, 1, 4, 3]);
/// # Ok::<(), microbat::Error>(())
/// ```
///
/// The operators of a plain [`PermutationSpace`] would move the pins, so they do not compile:
///
/// ```compile_fail,E0277
/// use microbat::prelude::*;
///
/// let genetic = GeneticAlgorithm::default().mutation(microbat::operators::SwapMutation);
/// optimize(|order: &[usize]| order[1], PinnedSpace::new(5, [(0, 2)]), genetic);
/// ```
///
/// # Panics
/// If a tracker suggests a move that touches a pin. A search reports that as [`Error::Panic`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PinnedSpace {
    items: usize,
    /// Positions with their items, sorted.
    pins: Vec<(usize, usize)>,
    /// The positions and the items that are not pinned, sorted.
    free_positions: Vec<usize>,
    free_items: Vec<usize>,
}

impl PinnedSpace {
    /// The orders of `items` items, at most [`MAX_SIZE`], that keep each `(position, item)` of `pins`.
    pub fn new(items: usize, pins: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut pins: Vec<_> = pins.into_iter().collect();
        pins.sort_unstable();
        pins.dedup();
        let all_but = |taken: fn(&(usize, usize)) -> usize| {
            // `validate` refuses an absurd size, which must not be allocated first.
            let mut free = vec![true; if items <= MAX_SIZE { items } else { 0 }];
            for pin in &pins {
                if let Some(free) = free.get_mut(taken(pin)) {
                    *free = false;
                }
            }
            (0..free.len()).filter(|&at| free[at]).collect()
        };
        let (free_positions, free_items) = (all_but(|pin| pin.0), all_but(|pin| pin.1));
        Self { items, pins, free_positions, free_items }
    }

    /// The space of whole orders, whose moves and memory this one shares.
    fn whole(&self) -> PermutationSpace {
        PermutationSpace::new(self.items)
    }

    /// The space of the orders of the free items alone, in which points are bred.
    fn free(&self) -> PermutationSpace {
        PermutationSpace::new(self.free_items.len())
    }

    fn without_pins(&self, point: &[usize]) -> Vec<usize> {
        let rank = |&at: &usize| self.free_items.partition_point(|&item| item < point[at]);
        self.free_positions.iter().map(rank).collect()
    }

    fn with_pins(&self, ranks: &[usize]) -> Vec<usize> {
        let mut point = vec![0; self.items];
        self.pins.iter().for_each(|&(at, item)| point[at] = item);
        for (&at, &rank) in self.free_positions.iter().zip(ranks) {
            point[at] = self.free_items[rank];
        }
        point
    }

    fn change_free(&self, point: &mut [usize], change: impl FnOnce(&mut [usize])) {
        let mut ranks = self.without_pins(point);
        change(&mut ranks);
        point.copy_from_slice(&self.with_pins(&ranks));
    }

    fn spares_pins(&self, step: PermutationMove) -> bool {
        let clear = |span: Range<usize>| {
            let next = self.pins.partition_point(|&(at, _)| at < span.start);
            self.pins.get(next).is_none_or(|&(at, _)| at >= span.end)
        };
        match step {
            PermutationMove::Swap(a, b) => a == b || (clear(a..a + 1) && clear(b..b + 1)),
            PermutationMove::Reverse { start, end }
            | PermutationMove::Rotate { start, end, .. } => clear(start..end),
        }
    }
}

#[deny(clippy::missing_trait_methods)]
impl SearchSpace for PinnedSpace {
    type Point = [usize];
    type Move = PermutationMove;
    type Memory = Memory;

    forward!(whole: size, distinct_items, undo, fingerprint, distance, axes, place, features);
    forward!(whole: move_kinds, move_name, move_bias, learn, move_key, moved_variables);
    forward!(PermutationSpace: is_same, named_values, csv_values);
    forward!(free: cardinality, branching);

    fn sample(&self, rng: &mut Rng) -> Vec<usize> {
        self.with_pins(&self.free().sample(rng))
    }

    /// A swap of two free items; or, if no pin is between them, maybe an insertion or a reversal.
    fn draw_move(&self, _: &[usize], step: &mut PermutationMove, rng: &mut Rng) {
        let (first, second) = rng.pair(self.free_positions.len());
        if first == second {
            *step = PermutationMove::Swap(0, 0);
            return;
        }
        let (a, b) = (self.free_positions[first], self.free_positions[second]);
        let unbroken = a.abs_diff(b) == first.abs_diff(second);
        *step = match rng.below(3) {
            1 if unbroken => PermutationMove::insert(a, b),
            2 if unbroken => PermutationMove::Reverse { start: a.min(b), end: a.max(b) + 1 },
            _ => PermutationMove::Swap(a, b),
        };
    }

    fn apply(&self, point: &mut [usize], step: &mut PermutationMove) {
        assert!(self.spares_pins(*step), "{step:?} would move a pinned item");
        self.whole().apply(point, step);
    }

    fn validate(&self) -> Result<()> {
        ensure_within("size", self.items, 0..=MAX_SIZE)?;
        let mut taken = [vec![false; self.items], vec![false; self.items]];
        for &(at, item) in &self.pins {
            for (taken, index) in taken.iter_mut().zip([at, item]) {
                if taken.get_mut(index).is_none_or(|taken| std::mem::replace(taken, true)) {
                    let expected = format!("below {}, with no position or item twice", self.items);
                    return Err(Error::setting("pins", format!("({at}, {item})"), expected));
                }
            }
        }
        Ok(())
    }

    fn describe(&self) -> String {
        let pins = hash_words(self.pins.iter().flat_map(|&(at, item)| [at as u64, item as u64]));
        format!("permutations of {} with pins {pins:016x}", self.items)
    }

    fn fault(&self, point: &[usize]) -> Option<String> {
        self.whole().fault(point).or_else(|| {
            let (at, item) = self.pins.iter().find(|(at, item)| point.get(*at) != Some(item))?;
            Some(format!("item {item} is not at position {at}, where it is pinned"))
        })
    }

    fn aim_move(
        &self,
        kind: usize,
        point: &[usize],
        memory: &mut Memory,
        step: &mut PermutationMove,
        rng: &mut Rng,
    ) {
        for _ in 0..ATTEMPTS {
            self.whole().aim_move(kind, point, memory, step, rng);
            if self.spares_pins(*step) {
                return;
            }
        }
        self.draw_move(point, step, rng);
    }

    fn approach(&self, point: &mut [usize], target: &[usize], share: f64, rng: &mut Rng) {
        let target = self.without_pins(target);
        self.change_free(point, |ranks| self.free().approach(ranks, &target, share, rng));
    }

    fn crossover(&self, a: &[usize], b: &[usize], rng: &mut Rng) -> Vec<usize> {
        self.with_pins(&self.free().crossover(&self.without_pins(a), &self.without_pins(b), rng))
    }

    fn mutate(&self, point: &mut [usize], rng: &mut Rng) {
        self.change_free(point, |ranks| self.free().mutate(ranks, rng));
    }

    fn fly(
        &self,
        bat: &[usize],
        velocity: &mut Vec<f64>,
        best: &[usize],
        frequency: f64,
        pulse_rate: f64,
        rng: &mut Rng,
    ) -> Vec<Vec<usize>> {
        let (bat, best) = (self.without_pins(bat), self.without_pins(best));
        let tries = self.free().fly(&bat, velocity, &best, frequency, pulse_rate, rng);
        tries.iter().map(|ranks| self.with_pins(ranks)).collect()
    }

    fn wander(&self, point: &mut [usize], loudness: f64, rng: &mut Rng) {
        self.change_free(point, |ranks| self.free().wander(ranks, loudness, rng));
    }

    fn blend(&self, donors: &[(&[usize], f64)], rng: &mut Rng) -> Vec<usize> {
        let ranks: Vec<_> = donors.iter().map(|(donor, _)| self.without_pins(donor)).collect();
        let donors = ranks.iter().zip(donors).map(|(ranks, &(_, weight))| (&ranks[..], weight));
        self.with_pins(&self.free().blend(&donors.collect::<Vec<_>>(), rng))
    }

    fn graft(&self, point: &mut [usize], donor: &[usize], _: &[&[usize]], rng: &mut Rng) {
        let donor = self.without_pins(donor);
        self.change_free(point, |ranks| self.free().graft(ranks, &donor, &[], rng));
    }
}
