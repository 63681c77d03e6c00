//! Orders in which items repeat.

mod aim;
mod memory;

use super::permutation::breed::segment;
use super::{Cardinality, Feedback, PermutationMove, SearchSpace};
use super::{flight, hamming, hash_words, length_fault};
use crate::{Error, MAX_SIZE, Result, Rng};
use aim::KINDS;
use memory::MultisetMemory;

/// Every order in which item `i` stands `counts[i]` times: a production sequence, shifts with quotas,
/// or a job shop, where the `k`-th mention of a job is its `k`-th operation. A point is a `[usize]`.
///
/// A tracker sees a move as a [`PermutationMove`]. None leaves the order as it is.
///
/// ```
/// use microbat::prelude::*;
///
/// // Three cars of model 0, two of 1 and one of 2, with no two alike in a row.
/// let repeats = |line: &[usize]| line.windows(2).filter(|pair| pair[0] == pair[1]).count();
/// assert_eq!(optimize(repeats, MultisetSpace::new([3, 2, 1]), Hybrid::default())?.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct MultisetSpace {
    counts: Vec<usize>,
    size: usize,
    cardinality: Cardinality,
}

impl MultisetSpace {
    /// The orders with these counts, which may be 0, and add up to at most [`MAX_SIZE`].
    pub fn new(counts: impl IntoIterator<Item = usize>) -> Self {
        let counts: Vec<_> = counts.into_iter().take(MAX_SIZE + 1).collect();
        let (mut size, mut cardinality) = (0usize, Cardinality::new(1));
        for &count in counts.iter().filter(|&&count| count > 0) {
            size = size.saturating_add(count);
            cardinality = cardinality * Cardinality::binomial(size, count);
        }
        Self { counts, size, cardinality }
    }

    /// How often each item stands in a point.
    pub fn counts(&self) -> &[usize] {
        &self.counts
    }

    fn write(
        &self,
        kind: usize,
        point: &[usize],
        memory: Option<&MultisetMemory>,
        rng: &mut Rng,
    ) -> PermutationMove {
        match self.cardinality.exact() {
            Some(1) => PermutationMove::default(),
            _ => aim::aim(KINDS[kind % KINDS.len()], point, memory, rng),
        }
    }

    /// For each position of `point`, where the same mention of the same item stands in `other`.
    fn counterparts(&self, point: &[usize], other: &[usize]) -> Vec<usize> {
        let mut mentions = vec![Vec::new(); self.counts.len()];
        other.iter().enumerate().rev().for_each(|(at, &item)| mentions[item].push(at));
        point.iter().filter_map(|&item| mentions[item].pop()).collect()
    }

    /// Swaps the target's item into each position with probability `share`, from one where it is wrong.
    fn swap_in(&self, point: &mut [usize], target: &[usize], share: f64, rng: &mut Rng) {
        let mut wrong: Vec<_> = (0..self.size).filter(|&at| point[at] != target[at]).collect();
        rng.shuffle(&mut wrong);
        let mut astray = vec![Vec::new(); self.counts.len()];
        wrong.iter().for_each(|&at| astray[point[at]].push(at));
        for at in wrong.into_iter().filter(|_| rng.chance(share)) {
            let (ours, wanted) = (point[at], target[at]);
            while point[at] != wanted
                && let Some(from) = astray[wanted].pop()
            {
                if point[from] == wanted && target[from] != wanted {
                    point.swap(at, from);
                    astray[ours].push(from);
                }
            }
        }
    }

    /// Puts the items at these positions in the order that `donor` has them in.
    fn reorder(
        &self,
        point: &mut [usize],
        donor: &[usize],
        positions: impl Iterator<Item = usize> + Clone,
    ) {
        let counterparts = self.counterparts(point, donor);
        let mut theirs: Vec<_> = positions.clone().map(|at| counterparts[at]).collect();
        theirs.sort_unstable();
        positions.zip(theirs).for_each(|(at, theirs)| point[at] = donor[theirs]);
    }
}

impl SearchSpace for MultisetSpace {
    type Point = [usize];
    type Move = PermutationMove;
    type Memory = MultisetMemory;

    fn size(&self) -> usize {
        self.size
    }

    fn sample(&self, rng: &mut Rng) -> Vec<usize> {
        let runs = self.counts.iter().enumerate();
        let mut order: Vec<_> = runs.flat_map(|(item, &n)| std::iter::repeat_n(item, n)).collect();
        rng.shuffle(&mut order);
        order
    }

    /// A swap, an insertion or a reversal, between positions that are near or anywhere.
    fn draw_move(&self, point: &[usize], step: &mut PermutationMove, rng: &mut Rng) {
        *step = self.write(rng.below(aim::USUAL_KINDS), point, None, rng);
    }

    fn apply(&self, point: &mut [usize], step: &mut PermutationMove) {
        step.apply(point);
    }

    fn undo(&self, point: &mut [usize], step: &mut PermutationMove) {
        step.inverse().apply(point);
    }

    fn validate(&self) -> Result<()> {
        if self.size.max(self.counts.len()) > MAX_SIZE {
            let found = format!("{} that add up to {}", self.counts.len(), self.size);
            return Err(Error::setting(
                "counts",
                found,
                format_args!("at most {MAX_SIZE}, in number and in sum"),
            ));
        }
        Ok(())
    }

    fn fault(&self, point: &[usize]) -> Option<String> {
        length_fault(point.len(), self.size).or_else(|| {
            let mut found = vec![0; self.counts.len()];
            for &item in point {
                let Some(count) = found.get_mut(item) else {
                    return Some(format!("item {item} is not below {}", self.counts.len()));
                };
                *count += 1;
            }
            let item = found.iter().zip(&self.counts).position(|(found, count)| found != count)?;
            Some(format!("the count of item {item} is {}, not {}", found[item], self.counts[item]))
        })
    }

    fn describe(&self) -> String {
        let hash = hash_words(self.counts.iter().map(|&count| count as u64));
        format!("orders of {} items with counts {hash:016x}", self.counts.len())
    }

    fn fingerprint(&self, point: &[usize]) -> u64 {
        hash_words(point.iter().map(|&item| item as u64))
    }

    fn cardinality(&self) -> Cardinality {
        self.cardinality
    }

    fn branching(&self) -> usize {
        (self.size / 2).max(2)
    }

    fn distinct_items(&self) -> usize {
        self.counts.iter().filter(|&&count| count > 0).count()
    }

    fn move_kinds(&self) -> usize {
        KINDS.len()
    }

    fn move_name(&self, kind: usize) -> String {
        let (shape, aim, _) = KINDS[kind % KINDS.len()];
        format!("{shape:?} ({aim:?})").to_lowercase()
    }

    fn move_bias(&self, kind: usize) -> f64 {
        KINDS[kind % KINDS.len()].2
    }

    fn aim_move(
        &self,
        kind: usize,
        point: &[usize],
        memory: &mut MultisetMemory,
        step: &mut PermutationMove,
        rng: &mut Rng,
    ) {
        *step = self.write(kind, point, Some(memory), rng);
    }

    fn learn(
        &self,
        memory: &mut MultisetMemory,
        point: &[usize],
        step: &PermutationMove,
        feedback: Feedback,
    ) {
        if let (PermutationMove::Swap(a, b), true) = (*step, feedback.accepted) {
            memory.note_swap(point, [a, b]);
        }
    }

    fn move_key(&self, point: &[usize], step: &PermutationMove) -> Option<u64> {
        Some(aim::key(*step, point))
    }

    /// The positions at the ends of the move.
    fn moved_variables(&self, _: &[usize], step: &PermutationMove) -> Option<[usize; 2]> {
        aim::ends(*step)
    }

    fn distance(&self, a: &[usize], b: &[usize]) -> usize {
        hamming(a, b)
    }

    /// By the toss of a coin, by positions or by order.
    fn approach(&self, point: &mut [usize], target: &[usize], share: f64, rng: &mut Rng) {
        if rng.chance(0.5) {
            return self.swap_in(point, target, share, rng);
        }
        // Each mention goes that share of the way to where the target has it.
        let ways = self.counterparts(point, target).into_iter().enumerate();
        let place = |(ours, theirs): (usize, usize)| {
            ((1.0 - share) * ours as f64 + share * theirs as f64, point[ours])
        };
        let mut places: Vec<(f64, usize)> = ways.map(place).collect();
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        point.iter_mut().zip(places).for_each(|(at, (_, item))| *at = item);
    }

    /// Whether positions or order matter is unknown, so it is one of three. The child has some of
    /// the positions of `b`; or its order within a segment; or its order among half of the items,
    /// which keeps each job of a job shop whole.
    fn crossover(&self, a: &[usize], b: &[usize], rng: &mut Rng) -> Vec<usize> {
        let mut child = a.to_vec();
        match rng.below(3) {
            0 => self.swap_in(&mut child, b, 0.3, rng),
            1 => self.reorder(&mut child, b, segment(self.size, rng)),
            _ => {
                let chosen: Vec<_> = self.counts.iter().map(|_| rng.chance(0.5)).collect();
                self.reorder(&mut child, b, (0..self.size).filter(|&at| chosen[a[at]]));
            }
        }
        child
    }

    fn graft(&self, point: &mut [usize], donor: &[usize], _: &[&[usize]], rng: &mut Rng) {
        let length = (1 + rng.heavy_tailed(self.size)).min(self.size);
        if rng.chance(0.5) {
            return self.swap_in(point, donor, length as f64 / (2 * self.size) as f64, rng);
        }
        let start = rng.below(self.size - length + 1);
        self.reorder(point, donor, start..start + length);
    }

    /// As on [permutations](crate::PermutationSpace::fly).
    fn fly(
        &self,
        bat: &[usize],
        _: &mut Vec<f64>,
        best: &[usize],
        _: f64,
        _: f64,
        rng: &mut Rng,
    ) -> Vec<Vec<usize>> {
        flight::to_neighbours(self, bat, best, rng)
    }
}
