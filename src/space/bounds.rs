//! What the integer and real spaces share: a range per gene.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use super::{MAX_SIZE, hash_words, length_fault};
use crate::error::ensure_within;
use crate::{Error, Result, Rng};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Bounds<T> {
    pub ranges: Vec<RangeInclusive<T>>,
    /// The genes that have more than one value.
    pub free: Vec<usize>,
    /// Where each gene stands in `free`. It is empty until a range is narrowed.
    positions: Vec<usize>,
    /// The least number of ranges that were on offer. An absurd number is refused, not collected.
    offered: usize,
}

impl<T: Copy + Debug + PartialOrd> Bounds<T> {
    pub fn new(ranges: impl IntoIterator<Item = RangeInclusive<T>>) -> Self {
        let ranges = ranges.into_iter();
        let offered = ranges.size_hint().0;
        let ranges: Vec<_> =
            ranges.take(if offered > MAX_SIZE { 0 } else { MAX_SIZE + 1 }).collect();
        let free = (0..ranges.len()).filter(|&gene| ranges[gene].start() < ranges[gene].end());
        Self { free: free.collect(), positions: Vec::new(), ranges, offered }
    }

    /// Gives `gene` a range within the one that it has.
    pub fn narrow(&mut self, gene: usize, low: T, high: T) {
        let (old_low, old_high) = self.ends(gene);
        self.ranges[gene] = low..=high;
        if low < high || old_low >= old_high {
            return;
        }
        if self.positions.is_empty() {
            self.positions = vec![0; self.ranges.len()];
            for (position, &free) in self.free.iter().enumerate() {
                self.positions[free] = position;
            }
        }
        let position = self.positions[gene];
        self.free.swap_remove(position);
        if let Some(&moved) = self.free.get(position) {
            self.positions[moved] = position;
        }
    }

    /// The lowest and highest values of `gene`.
    pub fn ends(&self, gene: usize) -> (T, T) {
        (*self.ranges[gene].start(), *self.ranges[gene].end())
    }

    /// A random free gene, of which there must be one.
    pub fn pick(&self, rng: &mut Rng) -> usize {
        self.free[rng.below(self.free.len())]
    }

    /// Refuses the first range that is empty, or has an end that is not `finite`.
    pub fn validate(&self, finite: impl Fn(T) -> bool) -> Result<()> {
        ensure_within("size", self.offered, 0..=MAX_SIZE)?;
        for (gene, range) in self.ranges.iter().enumerate() {
            if range.is_empty() || !finite(*range.start()) || !finite(*range.end()) {
                let value = format!("{range:?} for gene {gene}");
                return Err(Error::setting("bounds", value, "finite, with the lower end first"));
            }
        }
        Ok(())
    }

    /// Names the space by its `genes` and a hash of the `bits` of their ranges' ends.
    pub fn describe(&self, genes: &str, bits: impl Fn(T) -> u64) -> String {
        let ends = self.ranges.iter().flat_map(|range| [*range.start(), *range.end()]).map(bits);
        format!("{} {genes} with bounds {:016x}", self.ranges.len(), hash_words(ends))
    }

    pub fn fault(&self, point: &[T]) -> Option<String> {
        length_fault(point.len(), self.ranges.len()).or_else(|| {
            let gene = self.ranges.iter().zip(point).position(|(range, x)| !range.contains(x))?;
            Some(format!("gene {gene} is {:?}, outside {:?}", point[gene], self.ranges[gene]))
        })
    }
}

/// Copies from `donor` a run of the genes in which it differs, most often a short one.
pub(super) fn graft_run<T: Copy + PartialEq>(point: &mut [T], donor: &[T], rng: &mut Rng) {
    let differing: Vec<_> = (0..point.len()).filter(|&gene| point[gene] != donor[gene]).collect();
    let (first, length) = (rng.below(differing.len()), rng.heavy_tailed(differing.len() / 2));
    for &gene in differing.iter().cycle().skip(first).take(length) {
        point[gene] = donor[gene];
    }
}

/// One number for a pair, for [`move_key`](crate::SearchSpace::move_key).
pub(super) fn pair_key(first: u64, second: u64) -> u64 {
    (first.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)).rotate_left(32) ^ second
}
