//! Items divided into groups that have no order.

mod aim;
mod memory;
mod moves;

pub use moves::{PartitionMove, Transfer};

use super::nested::{self, ATTEMPTS, breed};
use super::{Cardinality, Feedback, SearchSpace, flight, hash_words, scramble};
use crate::{Result, Rng};
use aim::{Aim, Aimer, KINDS, Shape, USUAL};
use memory::{Learnt, PartitionMemory};

/// The items `0..n` in at most so many groups that are alike: bins, clusters, colours, teams. A point
/// is a `[Vec<usize>]` with that many groups, of which some may be empty.
///
/// **The cost must not depend on the order** of the groups, or of the items in one. Points that differ
/// only in those are [the same](SearchSpace::is_same) for the cache and `keep_best`, and no move leads
/// from one to the other. If groups differ, as bins of several sizes do, give each item a label in an
/// [`IntegerSpace`](crate::IntegerSpace). A tracker sees a move as a [`PartitionMove`].
///
/// ```
/// use microbat::prelude::*;
///
/// let sizes = [7, 5, 4, 6, 3, 2, 3];
/// let cost = |bins: &[Vec<usize>]| {
///     let loads = bins.iter().map(|bin| bin.iter().map(|&item| sizes[item]).sum::<u32>());
///     let overflow: u32 = loads.map(|load| load.saturating_sub(10)).sum();
///     Constrained::new(bins.iter().filter(|bin| !bin.is_empty()).count(), overflow)
/// };
/// let outcome = optimize(cost, PartitionSpace::new(7, 7), Hybrid::default())?;
/// assert_eq!(outcome.cost(), Constrained::feasible(3));
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct PartitionSpace {
    items: usize,
    groups: usize,
    /// Kept, as it takes a term for each group.
    cardinality: Cardinality,
}

impl PartitionSpace {
    /// There may be up to [`MAX_SIZE`](crate::MAX_SIZE) `items`, and from 1 to `items + 10_000` `groups`.
    pub fn new(items: usize, groups: usize) -> Self {
        let mut space = Self { items, groups, cardinality: Cardinality::new(0) };
        if space.validate().is_ok() {
            space.cardinality = Cardinality::partitions(items, groups);
        }
        space
    }

    pub(crate) fn group_count(&self) -> usize {
        self.groups
    }

    fn write(
        &self,
        kind: usize,
        point: &[Vec<usize>],
        learnt: Option<&mut Learnt>,
        step: &mut PartitionMove,
        rng: &mut Rng,
    ) {
        if self.items < 2 || self.groups < 2 {
            return step.clear();
        }
        let (shape, aim, _) = KINDS[kind % KINDS.len()];
        let mut aimer = Aimer { point, learnt, step, rng };
        let attempts = if shape == Shape::Open { 1 } else { ATTEMPTS };
        if !(0..attempts).any(|_| aimer.attempt(shape, aim)) {
            // One of these can change any point.
            [Shape::Move, Shape::Open].iter().cycle().any(|&it| aimer.attempt(it, Aim::Anywhere));
        }
    }
}

/// How many items of `a` are outside the largest piece that `b` leaves of their group.
fn strays(a: &[Vec<usize>], b: &[Vec<usize>]) -> usize {
    let items = a.iter().map(Vec::len).sum();
    let overlaps = breed::overlaps(a, b, items);
    let groups = overlaps.chunk_by(|(one, _), (other, _)| one[0] == other[0]);
    let largest = groups.filter_map(|pieces| pieces.iter().map(|&(_, count)| count).max());
    items - largest.sum::<usize>()
}

impl SearchSpace for PartitionSpace {
    type Point = [Vec<usize>];
    type Move = PartitionMove;
    type Memory = PartitionMemory;

    fn size(&self) -> usize {
        self.items
    }

    /// Each item in a random group.
    fn sample(&self, rng: &mut Rng) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.groups];
        (0..self.items).for_each(|item| groups[rng.below(self.groups)].push(item));
        groups
    }

    /// One of the kinds that need no memory.
    fn draw_move(&self, point: &[Vec<usize>], step: &mut PartitionMove, rng: &mut Rng) {
        self.write(USUAL[rng.below(USUAL.len())], point, None, step, rng);
    }

    fn apply(&self, point: &mut [Vec<usize>], step: &mut PartitionMove) {
        step.apply(point);
    }

    fn undo(&self, point: &mut [Vec<usize>], step: &mut PartitionMove) {
        step.undo(point);
    }

    fn validate(&self) -> Result<()> {
        nested::validate(self.items, "groups", self.groups)
    }

    fn fault(&self, point: &[Vec<usize>]) -> Option<String> {
        nested::fault(point, self.items, (self.groups, "groups"), false)
    }

    fn describe(&self) -> String {
        format!("partitions of {} items into {} groups", self.items, self.groups)
    }

    fn fingerprint(&self, point: &[Vec<usize>]) -> u64 {
        let hash = |group: &Vec<usize>| {
            let items = group.iter().map(|&item| hash_words([scramble(item)]));
            hash_words([items.fold(0, u64::wrapping_add)])
        };
        point.iter().map(hash).fold(0, u64::wrapping_add)
    }

    fn is_same(a: &[Vec<usize>], b: &[Vec<usize>]) -> bool {
        if a == b {
            return true;
        }
        // A group that the other point splits would make more pieces than there are groups.
        let pieces = breed::overlaps(a, b, a.iter().map(Vec::len).sum()).len();
        [a, b].iter().all(|point| point.iter().filter(|group| !group.is_empty()).count() == pieces)
    }

    fn cardinality(&self) -> Cardinality {
        self.cardinality
    }

    fn branching(&self) -> usize {
        (self.items / 2).max(2)
    }

    fn move_kinds(&self) -> usize {
        KINDS.len()
    }

    fn move_name(&self, kind: usize) -> String {
        let (shape, aim, _) = KINDS[kind % KINDS.len()];
        format!("{shape:?} ({aim:?})").replace("Several", " several").to_lowercase()
    }

    fn move_bias(&self, kind: usize) -> f64 {
        KINDS[kind % KINDS.len()].2
    }

    fn aim_move(
        &self,
        kind: usize,
        point: &[Vec<usize>],
        memory: &mut PartitionMemory,
        step: &mut PartitionMove,
        rng: &mut Rng,
    ) {
        self.write(kind, point, memory.recall(self.items, rng), step, rng);
    }

    fn learn(
        &self,
        memory: &mut PartitionMemory,
        point: &[Vec<usize>],
        step: &PartitionMove,
        feedback: Feedback,
    ) {
        if feedback.accepted {
            memory.note_accepted(point, step);
        }
    }

    fn move_key(&self, _: &[Vec<usize>], step: &PartitionMove) -> Option<u64> {
        let key = |it: &Transfer| {
            scramble(it.item).wrapping_mul((scramble(!it.from) ^ scramble(!it.to)) | 1)
        };
        Some(step.transfers().iter().map(key).fold(0, u64::wrapping_add))
    }

    fn moved_variables(&self, _: &[Vec<usize>], step: &PartitionMove) -> Option<[usize; 2]> {
        Some([step.transfers().first()?.item, step.transfers().last()?.item])
    }

    /// The number of items that are parted from most of their group, whichever way round is more.
    fn distance(&self, a: &[Vec<usize>], b: &[Vec<usize>]) -> usize {
        strays(a, b).max(strays(b, a))
    }

    /// Puts each item, with the chance `share`, with one that it is with in `target`.
    fn approach(&self, point: &mut [Vec<usize>], target: &[Vec<usize>], share: f64, rng: &mut Rng) {
        breed::approach(point, &breed::aligned(target, point, self.items), self.items, share, rng);
    }

    /// After Falkenauer: some whole groups of `b`, and what is left of those of `a`.
    fn crossover(&self, a: &[Vec<usize>], b: &[Vec<usize>], rng: &mut Rng) -> Vec<Vec<usize>> {
        let mut child = a.to_vec();
        breed::copy_some_lists(&mut child, &breed::aligned(b, a, self.items), self.items, rng);
        child
    }

    fn graft(
        &self,
        point: &mut [Vec<usize>],
        donor: &[Vec<usize>],
        _: &[&[Vec<usize>]],
        rng: &mut Rng,
    ) {
        let mut donor = breed::aligned(donor, point, self.items);
        donor.iter_mut().chain(&mut *point).for_each(|group| group.sort_unstable());
        breed::copy_difference(point, &donor, self.items, rng);
    }

    /// As on [permutations](crate::PermutationSpace::fly).
    fn fly(
        &self,
        bat: &[Vec<usize>],
        _: &mut Vec<f64>,
        best: &[Vec<usize>],
        _: f64,
        _: f64,
        rng: &mut Rng,
    ) -> Vec<Vec<Vec<usize>>> {
        flight::to_neighbours(self, bat, best, rng)
    }
}
