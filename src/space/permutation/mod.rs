//! Orderings of `0..n`.

mod aim;
pub(crate) mod breed;
mod graft;
mod memory;
mod moves;

pub(super) use aim::{Shape, near};
pub(super) use graft::window as graft_window;
pub use moves::PermutationMove;

use super::Feedback;
use super::{Cardinality, SearchSpace, hamming, hash_words, length_fault, seen_once};
use crate::Rng;

/// Every order of the items `0..n`: tours, schedules, assignments. A point is a `[usize]`.
///
/// ```
/// use microbat::prelude::*;
///
/// let hours = [4, 1, 3, 2];
/// let waiting = |order: &[usize]| -> usize {
///     order.iter().rev().enumerate().map(|(behind, &job)| behind * hours[job]).sum()
/// };
/// let outcome = optimize(waiting, PermutationSpace::new(4), Hybrid::default())?;
/// assert_eq!(outcome.best(), [1, 3, 2, 0]);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PermutationSpace {
    items: usize,
}

impl PermutationSpace {
    /// The orders of `items` items, at most [`MAX_SIZE`](crate::MAX_SIZE).
    pub fn new(items: usize) -> Self {
        Self { items }
    }
}

/// Where each item stands.
pub(super) fn positions(items: &[usize]) -> Vec<usize> {
    let mut positions = vec![0; items.len()];
    for (position, &item) in items.iter().enumerate() {
        positions[item] = position;
    }
    positions
}

impl SearchSpace for PermutationSpace {
    type Point = [usize];
    type Move = PermutationMove;
    type Memory = memory::ItemMemory;

    fn size(&self) -> usize {
        self.items
    }

    fn sample(&self, rng: &mut Rng) -> Vec<usize> {
        let mut items: Vec<_> = (0..self.items).collect();
        rng.shuffle(&mut items);
        items
    }

    /// A swap, an insertion or a reversal between two uniform positions.
    #[inline]
    fn draw_move(&self, _: &[usize], step: &mut PermutationMove, rng: &mut Rng) {
        let (a, b) = rng.pair(self.items);
        *step = match rng.below(3) {
            1 if a != b => PermutationMove::insert(a, b),
            2 if a != b => PermutationMove::reverse_between(a, b),
            _ => PermutationMove::Swap(a, b),
        };
    }

    #[inline]
    fn apply(&self, point: &mut [usize], step: &mut PermutationMove) {
        step.apply(point);
    }

    #[inline]
    fn undo(&self, point: &mut [usize], step: &mut PermutationMove) {
        step.inverse().apply(point);
    }

    /// The items that trade places, or those at the ends of the block that moves.
    #[inline]
    fn moved_variables(&self, point: &[usize], step: &PermutationMove) -> Option<[usize; 2]> {
        let block = match *step {
            PermutationMove::Swap(a, b) => point.get(a.min(b)..=a.max(b))?,
            PermutationMove::Reverse { start, end } => &point[start..end],
            PermutationMove::Rotate { start, middle, end, .. } => {
                std::cmp::min_by_key(&point[start..middle], &point[middle..end], |block| {
                    block.len()
                })
            }
        };
        Some([*block.first()?, *block.last()?])
    }

    fn describe(&self) -> String {
        format!("permutations of {}", self.items)
    }

    fn fingerprint(&self, point: &[usize]) -> u64 {
        hash_words(point.iter().map(|&item| item as u64))
    }

    fn fault(&self, point: &[usize]) -> Option<String> {
        length_fault(point.len(), self.items).or_else(|| seen_once(point, self.items).err())
    }

    fn cardinality(&self) -> Cardinality {
        Cardinality::factorial(self.items)
    }

    fn branching(&self) -> usize {
        self.items / 2
    }

    fn move_kinds(&self) -> usize {
        aim::KINDS.len()
    }

    fn move_name(&self, kind: usize) -> String {
        let (shape, aim, _) = aim::KINDS[kind % aim::KINDS.len()];
        format!("{shape:?} ({aim:?})").to_lowercase()
    }

    fn move_bias(&self, kind: usize) -> f64 {
        aim::KINDS[kind % aim::KINDS.len()].2
    }

    fn aim_move(
        &self,
        kind: usize,
        point: &[usize],
        memory: &mut Self::Memory,
        step: &mut PermutationMove,
        rng: &mut Rng,
    ) {
        *step = aim::aim(kind, point, memory, rng);
    }

    #[inline]
    fn learn(
        &self,
        memory: &mut Self::Memory,
        point: &[usize],
        step: &PermutationMove,
        feedback: Feedback,
    ) {
        memory.learn(point, *step, feedback);
    }

    #[inline]
    fn move_key(&self, point: &[usize], step: &PermutationMove) -> Option<u64> {
        Some(step.key(point))
    }

    fn graft(&self, point: &mut [usize], donor: &[usize], _: &[&[usize]], rng: &mut Rng) {
        graft::graft(point, donor, rng);
    }

    /// PMX or the order crossover, by the toss of a coin.
    fn crossover(&self, a: &[usize], b: &[usize], rng: &mut Rng) -> Vec<usize> {
        breed::crossover(a, b, rng)
    }

    /// A swap half of the time, and otherwise an insertion or a reversal.
    fn mutate(&self, point: &mut [usize], rng: &mut Rng) {
        breed::mutate(point, rng);
    }

    /// After Osaba et al.: the velocity is drawn from 1 to the distance from `best`. The bat tries
    /// that many neighbours, but at most 8: one mutation away, or two from a velocity of `n / 2`.
    fn fly(
        &self,
        bat: &[usize],
        _: &mut Vec<f64>,
        best: &[usize],
        _: f64,
        _: f64,
        rng: &mut Rng,
    ) -> Vec<Vec<usize>> {
        super::flight::to_neighbours(self, bat, best, rng)
    }

    fn distance(&self, a: &[usize], b: &[usize]) -> usize {
        hamming(a, b)
    }

    /// Swaps the target's item into each position with probability `share`.
    fn approach(&self, point: &mut [usize], target: &[usize], share: f64, rng: &mut Rng) {
        let mut positions = positions(point);
        for (position, &wanted) in target.iter().enumerate() {
            if point[position] != wanted && rng.chance(share) {
                let from = positions[wanted];
                positions.swap(wanted, point[position]);
                point.swap(position, from);
            }
        }
    }
}
