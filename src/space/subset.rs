//! Choices of exactly `k` of `n` items.

use std::collections::BTreeSet;

use super::bounds::pair_key;
use super::sweep::Sweep;
use super::{Cardinality, Feedback, MAX_SIZE, SearchSpace, hash_words, length_fault};
use crate::error::ensure_within;
use crate::{Result, Rng};

/// How many of the items that lately left a subset are remembered.
const SHORTLIST: usize = 32;

/// Every choice of exactly `k` of the items `0..n`: sites, features, a team. A point is a `[usize]`
/// of the chosen items in increasing order.
///
/// For subsets of any size, use a [`BitstringSpace`](crate::BitstringSpace).
///
/// ```
/// use microbat::prelude::*;
///
/// let weights = [31, 4, 15, 9, 26, 53, 58];
/// let miss = |chosen: &[usize]| chosen.iter().map(|&item| weights[item]).sum::<u32>().abs_diff(28);
/// let outcome = optimize(miss, SubsetSpace::new(7, 3), Hybrid::default())?;
/// assert_eq!(outcome.best(), [1, 2, 3]);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SubsetSpace {
    n: usize,
    k: usize,
}

/// The move on a subset: a chosen item gives way to one that was not chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Exchange(Option<(usize, usize)>);

impl Exchange {
    /// The move in which `leaving`, which must be chosen, gives way to `joining`, which must not be.
    pub fn new(leaving: usize, joining: usize) -> Self {
        Self(Some((leaving, joining)))
    }

    /// The item that leaves and the item that joins; `None` for the move that changes nothing.
    pub fn items(self) -> Option<(usize, usize)> {
        self.0
    }
}

/// What a walk has learnt about a [`SubsetSpace`].
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct SubsetMemory {
    /// The items that left most lately, and so were once good enough.
    shortlist: Vec<usize>,
    sweep: Sweep,
}

impl SubsetSpace {
    /// The choices of `k` of `n` items, where `k <= n` and `n` is at most [`MAX_SIZE`].
    pub fn new(n: usize, k: usize) -> Self {
        Self { n, k }
    }

    fn spare(&self) -> usize {
        self.n.saturating_sub(self.k)
    }
}

/// The item that has this `rank`, from 0, among those that are not `chosen`.
fn unchosen(chosen: &[usize], rank: usize) -> usize {
    // `chosen[i] - i` items below `chosen[i]` are not chosen.
    let (mut low, mut high) = (0, chosen.len());
    while low < high {
        let middle = low.midpoint(high);
        (low, high) =
            if chosen[middle] - middle <= rank { (middle + 1, high) } else { (low, middle) };
    }
    rank + low
}

/// Replaces an item, and keeps the order.
fn replace(chosen: &mut [usize], leaving: usize, joining: usize) {
    let [from, to] = [leaving, joining].map(|item| chosen.partition_point(|&other| other < item));
    chosen[from] = joining;
    if from < to { chosen[from..to].rotate_left(1) } else { chosen[to..=from].rotate_right(1) }
}

/// The items of `a` that `b` lacks.
fn only_in<'a>(a: &'a [usize], b: &'a [usize]) -> impl Iterator<Item = usize> + 'a {
    a.iter().copied().filter(|item| b.binary_search(item).is_err())
}

/// Exchanges `count` random items of `point`, or all that differ, for items of `donor`.
fn adopt(point: &mut [usize], donor: &[usize], count: usize, rng: &mut Rng) {
    let mut joining: Vec<_> = only_in(donor, point).collect();
    let mut places: Vec<_> =
        (0..point.len()).filter(|&place| donor.binary_search(&point[place]).is_err()).collect();
    rng.shuffle(&mut joining);
    rng.shuffle(&mut places);
    for (place, item) in places.into_iter().zip(joining).take(count) {
        point[place] = item;
    }
    point.sort_unstable();
}

impl SearchSpace for SubsetSpace {
    type Point = [usize];
    type Move = Exchange;
    type Memory = SubsetMemory;

    fn size(&self) -> usize {
        self.k
    }

    fn sample(&self, rng: &mut Rng) -> Vec<usize> {
        // Floyd's method, which takes no time or memory for the items left out.
        let mut chosen = BTreeSet::new();
        for last in self.spare()..self.n {
            if !chosen.insert(rng.below(last + 1)) {
                chosen.insert(last);
            }
        }
        chosen.into_iter().collect()
    }

    fn draw_move(&self, point: &[usize], step: &mut Exchange, rng: &mut Rng) {
        step.0 = (self.branching() > 0)
            .then(|| (point[rng.below(self.k)], unchosen(point, rng.below(self.spare()))));
    }

    fn apply(&self, point: &mut [usize], step: &mut Exchange) {
        if let Some((leaving, joining)) = step.0 {
            replace(point, leaving, joining);
        }
    }

    fn undo(&self, point: &mut [usize], step: &mut Exchange) {
        if let Some((left, joined)) = step.0 {
            replace(point, joined, left);
        }
    }

    fn validate(&self) -> Result<()> {
        ensure_within("n", self.n, 0..=MAX_SIZE)?;
        ensure_within("k", self.k, 0..=self.n)
    }

    fn describe(&self) -> String {
        format!("subsets of {} from {}", self.k, self.n)
    }

    fn fingerprint(&self, point: &[usize]) -> u64 {
        hash_words(point.iter().map(|&item| item as u64))
    }

    fn fault(&self, point: &[usize]) -> Option<String> {
        length_fault(point.len(), self.k).or_else(|| {
            if let Some(item) = point.iter().find(|&&item| item >= self.n) {
                return Some(format!("item {item} is not below {}", self.n));
            }
            let pair = point.windows(2).find(|pair| pair[0] >= pair[1])?;
            Some(format!("item {} follows {}, but items must increase", pair[1], pair[0]))
        })
    }

    fn cardinality(&self) -> Cardinality {
        Cardinality::binomial(self.n, self.k)
    }

    fn branching(&self) -> usize {
        if self.k == 0 { 0 } else { self.spare() }
    }

    /// The item that joins is any, or is numbered near the one that leaves, or left lately itself.
    fn move_kinds(&self) -> usize {
        3
    }

    fn move_name(&self, kind: usize) -> String {
        format!("exchange ({})", ["any", "near", "lately left"][kind.min(2)])
    }

    fn aim_move(
        &self,
        kind: usize,
        point: &[usize],
        memory: &mut SubsetMemory,
        step: &mut Exchange,
        rng: &mut Rng,
    ) {
        self.draw_move(point, step, rng);
        let Some((leaving, joining)) = &mut step.0 else { return };
        *leaving = point[memory.sweep.next(self.k, rng)];
        let aimed = match kind {
            0 => None,
            1 if rng.chance(0.5) => leaving.checked_sub(rng.heavy_tailed(self.n / self.k)),
            1 => Some(*leaving + rng.heavy_tailed(self.n / self.k)),
            _ => memory.shortlist.get(rng.below(memory.shortlist.len())).copied(),
        };
        let free = |item: &usize| *item < self.n && point.binary_search(item).is_err();
        *joining = aimed.filter(free).unwrap_or(*joining);
    }

    fn learn(&self, memory: &mut SubsetMemory, _: &[usize], step: &Exchange, feedback: Feedback) {
        if let Some((leaving, joining)) = step.0.filter(|_| feedback.accepted) {
            memory.shortlist.retain(|&item| item != leaving && item != joining);
            memory.shortlist.insert(0, leaving);
            memory.shortlist.truncate(SHORTLIST);
        }
    }

    fn move_key(&self, _: &[usize], step: &Exchange) -> Option<u64> {
        step.0.map(|(leaving, joining)| pair_key(leaving as u64, joining as u64))
    }

    /// The number of exchanges from one to the other.
    fn distance(&self, a: &[usize], b: &[usize]) -> usize {
        only_in(a, b).count()
    }

    /// Keeps the shared items, and exchanges each other one with probability `share`.
    fn approach(&self, point: &mut [usize], target: &[usize], share: f64, rng: &mut Rng) {
        let count = only_in(point, target).filter(|_| rng.chance(share)).count();
        adopt(point, target, count, rng);
    }

    fn graft(&self, point: &mut [usize], donor: &[usize], _: &[&[usize]], rng: &mut Rng) {
        let count = rng.heavy_tailed(self.distance(point, donor) / 2);
        adopt(point, donor, count, rng);
    }
}
