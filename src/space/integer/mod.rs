//! Vectors of bounded integers.

mod moves;

use std::ops::RangeInclusive;

use rand::RngExt;

use super::bounds::{Bounds, graft_run, pair_key};
use super::{Axis, Cardinality, Edits, SearchSpace, hamming, hash_words};
use crate::{Error, Result, Rng};
use moves::KINDS;

/// Vectors of integers, each within its own inclusive bounds. A point is an `[i64]`.
///
/// A gene is a quantity, whose near values are taken to be alike, unless it is declared
/// [categorical](Self::categorical). Bounds may span all of `i64`, or a single value.
///
/// ```
/// use microbat::prelude::*;
///
/// // Four gears of 12 to 60 teeth, for a ratio near 1 to 6.931.
/// let error = |teeth: &[i64]| {
///     ((teeth[0] * teeth[1]) as f64 / (teeth[2] * teeth[3]) as f64 - 1.0 / 6.931).abs()
/// };
/// let space = IntegerSpace::new(vec![12..=60; 4]);
/// assert!(Search::new(error, space, Hybrid::default()).seed(1).run()?.cost() < 1e-3);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IntegerSpace {
    bounds: Bounds<i64>,
    categorical: Vec<bool>,
    /// A gene that was declared categorical but does not exist, for `validate` to report.
    stray: Option<usize>,
}

impl IntegerSpace {
    /// The vectors with one gene in each of these ranges, at most [`MAX_SIZE`](crate::MAX_SIZE).
    pub fn new(bounds: impl IntoIterator<Item = RangeInclusive<i64>>) -> Self {
        let bounds = Bounds::new(bounds);
        Self { categorical: vec![false; bounds.ranges.len()], bounds, stray: None }
    }

    /// Declares that the values of these genes, counted from 0, are labels with no order: colours,
    /// machines, people. Further calls add more.
    #[must_use]
    pub fn categorical(mut self, genes: impl IntoIterator<Item = usize>) -> Self {
        for gene in genes {
            let Some(categorical) = self.categorical.get_mut(gene) else {
                return Self { stray: Some(gene), ..self };
            };
            *categorical = true;
        }
        self
    }

    /// The range of each gene.
    pub fn bounds(&self) -> &[RangeInclusive<i64>] {
        &self.bounds.ranges
    }

    /// Whether `gene` exists and is [categorical](Self::categorical).
    pub fn is_categorical(&self, gene: usize) -> bool {
        self.categorical.get(gene) == Some(&true)
    }

    fn quantities(&self) -> impl Iterator<Item = usize> {
        (0..self.categorical.len()).filter(|&gene| !self.categorical[gene])
    }

    /// How many values `gene` has besides the one that it holds.
    fn span(&self, gene: usize) -> u64 {
        let (low, high) = self.bounds.ends(gene);
        high.abs_diff(low)
    }
}

impl SearchSpace for IntegerSpace {
    type Point = [i64];
    type Move = Edits<i64>;
    type Memory = ();

    fn size(&self) -> usize {
        self.bounds.ranges.len()
    }

    fn sample(&self, rng: &mut Rng) -> Vec<i64> {
        let draw = |range: &RangeInclusive<i64>| {
            if range.is_empty() { *range.start() } else { rng.random_range(range.clone()) }
        };
        self.bounds.ranges.iter().map(draw).collect()
    }

    /// Changes one gene, or one time in four, two.
    fn draw_move(&self, point: &[i64], step: &mut Edits<i64>, rng: &mut Rng) {
        self.write_move(moves::usual_kind(rng), point, step, rng);
    }

    #[inline]
    fn apply(&self, point: &mut [i64], step: &mut Edits<i64>) {
        step.trade(point);
    }

    #[inline]
    fn undo(&self, point: &mut [i64], step: &mut Edits<i64>) {
        step.trade(point);
    }

    fn validate(&self) -> Result<()> {
        self.bounds.validate(|_| true)?;
        if let Some(gene) = self.stray {
            let expected = format!("below {}, the number of genes", self.size());
            return Err(Error::setting("categorical", gene, expected));
        }
        Ok(())
    }

    fn describe(&self) -> String {
        self.bounds.describe("integers", |end| end as u64)
    }

    fn fingerprint(&self, point: &[i64]) -> u64 {
        hash_words(point.iter().map(|&gene| gene as u64))
    }

    fn fault(&self, point: &[i64]) -> Option<String> {
        self.bounds.fault(point)
    }

    fn cardinality(&self) -> Cardinality {
        let values = |&gene: &usize| Cardinality::new(u128::from(self.span(gene)) + 1);
        self.bounds.free.iter().map(values).fold(Cardinality::new(1), |all, one| all * one)
    }

    /// Judged by a few evenly spaced genes. A quantity counts two moves per doubling of its span.
    fn branching(&self) -> usize {
        let probed = self.bounds.free.iter().step_by(self.bounds.free.len() / 8 + 1);
        let moves = |&gene: &usize| {
            let span = self.span(gene);
            let most = if self.categorical[gene] { 1_000 } else { 2 * span.ilog2() + 1 };
            span.min(most.into()) as usize
        };
        let alone = probed.clone().map(moves).sum::<usize>() / probed.len().max(1);
        // Swaps add to these. Counting all would drown the rest, and make bits seem like orders.
        alone + (self.bounds.free.len() / 2).min(4 * alone.saturating_sub(1))
    }

    fn move_kinds(&self) -> usize {
        KINDS.len()
    }

    fn move_name(&self, kind: usize) -> String {
        format!("{:?}", KINDS[kind % KINDS.len()].0).to_lowercase()
    }

    fn move_bias(&self, kind: usize) -> f64 {
        KINDS[kind % KINDS.len()].1
    }

    #[inline]
    fn aim_move(
        &self,
        kind: usize,
        point: &[i64],
        (): &mut (),
        step: &mut Edits<i64>,
        rng: &mut Rng,
    ) {
        self.write_move(KINDS[kind % KINDS.len()].0, point, step, rng);
    }

    #[inline]
    fn move_key(&self, point: &[i64], step: &Edits<i64>) -> Option<u64> {
        let key = |&(gene, value): &(usize, i64)| {
            pair_key(pair_key(gene as u64, point[gene] as u64), value as u64)
        };
        match step.genes() {
            [only] => Some(key(only)),
            [first, second] => Some(key(first).wrapping_add(key(second))),
            _ => None,
        }
    }

    fn moved_variables(&self, _: &[i64], step: &Edits<i64>) -> Option<[usize; 2]> {
        Some([step.genes().first()?.0, step.genes().last()?.0])
    }

    fn distance(&self, a: &[i64], b: &[i64]) -> usize {
        hamming(a, b)
    }

    /// A quantity goes that share of the way, rounded at random; a label is copied with that chance.
    fn approach(&self, point: &mut [i64], target: &[i64], share: f64, rng: &mut Rng) {
        for ((value, &wanted), &label) in point.iter_mut().zip(target).zip(&self.categorical) {
            if *value == wanted {
                continue;
            }
            if label || share >= 1.0 {
                *value = if rng.chance(share) { wanted } else { *value };
            } else {
                let length = share * wanted.abs_diff(*value) as f64 + rng.unit();
                *value = moves::towards(*value, wanted, length as u64);
            }
        }
    }

    /// Uniform crossover.
    fn crossover(&self, a: &[i64], b: &[i64], rng: &mut Rng) -> Vec<i64> {
        super::genes::mix(a, b, rng)
    }

    fn graft(&self, point: &mut [i64], donor: &[i64], _: &[&[i64]], rng: &mut Rng) {
        graft_run(point, donor, rng);
    }

    /// The genes that are not categorical, each measured from its value in `point`.
    fn axes(&self, point: &[i64]) -> Vec<Axis> {
        let axis = |gene: usize| {
            let ((low, high), value) = (self.bounds.ends(gene), point[gene]);
            Axis::whole(-(value.abs_diff(low) as f64)..=value.abs_diff(high) as f64, 0.0)
        };
        self.quantities().map(axis).collect()
    }

    fn features(&self, point: &[i64]) -> Vec<f64> {
        let feature = |(gene, value): (usize, &i64)| {
            let offset = value.abs_diff(self.bounds.ends(gene).0) as f64;
            if self.categorical[gene] { offset } else { offset / self.span(gene).max(1) as f64 }
        };
        point.iter().enumerate().map(feature).collect()
    }

    fn place(&self, point: &mut [i64], positions: &mut dyn Iterator<Item = f64>, _: &mut Rng) {
        for (gene, offset) in self.quantities().zip(positions) {
            let (low, high) = self.bounds.ends(gene);
            let end = if offset < 0.0 { low } else { high };
            point[gene] = moves::towards(point[gene], end, offset.abs() as u64);
        }
    }
}
