//! Vectors of bounded integers.

mod memory;
mod moves;
mod values;

use std::ops::RangeInclusive;

use rand::RngExt;

use super::bounds::{Bounds, graft_run, pair_key};
use super::{Axis, Cardinality, Edits, Feedback, SearchSpace, hamming, hash_words};
use crate::{Error, MAX_SIZE, Result, Rng};
use memory::GeneMemory;
use moves::{KINDS, KINDS_WITHOUT_ROWS, Writer};
pub use values::Values;

/// Vectors of integers, each within its own inclusive bounds. A point is an `[i64]`.
///
/// A gene is a quantity, whose near values are taken to be alike, unless it is declared
/// [categorical](Self::categorical). Bounds may span all of `i64`, or a single value. A gene may be
/// kept to a list of [allowed](Self::allowed) values, and the genes may form a [table](Self::rows_of).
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
    /// The values of each gene that may not take all within its bounds. It is empty if there is none.
    lists: Vec<Vec<i64>>,
    row_length: Option<usize>,
    /// The first declaration that was refused, for `validate` to report.
    misuse: Option<Misuse>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Misuse {
    /// The name of a method, and the gene past the last that it was given.
    NoSuchGene(&'static str, usize),
    NothingAllowed(usize),
    TooManyAllowed(usize),
}

impl IntegerSpace {
    /// The vectors with one gene in each of these ranges, at most [`MAX_SIZE`].
    pub fn new(bounds: impl IntoIterator<Item = RangeInclusive<i64>>) -> Self {
        let bounds = Bounds::new(bounds);
        let categorical = vec![false; bounds.ranges.len()];
        Self { bounds, categorical, lists: Vec::new(), row_length: None, misuse: None }
    }

    /// Declares that the values of these genes, counted from 0, are labels with no order: colours,
    /// machines, people. Further calls add more.
    #[must_use]
    pub fn categorical(mut self, genes: impl IntoIterator<Item = usize>) -> Self {
        for gene in genes {
            let Some(categorical) = self.categorical.get_mut(gene) else {
                self.misuse.get_or_insert(Misuse::NoSuchGene("categorical", gene));
                break;
            };
            *categorical = true;
        }
        self
    }

    /// Keeps `gene` to those of these `values` that it may take so far, of which there must be one.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// // A pipe comes in four widths.
    /// let space = IntegerSpace::new([1..=100]).allowed(0, [15, 22, 28, 35]);
    /// assert_eq!(optimize(|x: &[i64]| (x[0] - 27).abs(), space, Hybrid::default())?.best(), [28]);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    #[must_use]
    pub fn allowed(mut self, gene: usize, values: impl IntoIterator<Item = i64>) -> Self {
        self.restrict(gene, values);
        self
    }

    /// [`allowed`](Self::allowed), in place.
    pub(crate) fn restrict(&mut self, gene: usize, values: impl IntoIterator<Item = i64>) {
        if gene >= self.size() {
            self.misuse.get_or_insert(Misuse::NoSuchGene("allowed", gene));
            return;
        }
        let mut list = Vec::from_iter(values.into_iter().take(MAX_SIZE + 1));
        if list.len() > MAX_SIZE {
            self.misuse.get_or_insert(Misuse::TooManyAllowed(gene));
            return;
        }
        list.retain(|&value| self.values(gene).contains(value));
        list.sort_unstable();
        list.dedup();
        let Some((&low, &high)) = list.first().zip(list.last()) else {
            self.misuse.get_or_insert(Misuse::NothingAllowed(gene));
            return;
        };
        self.bounds.narrow(gene, low, high);
        if high.abs_diff(low) >= list.len() as u64 {
            self.lists.resize(self.size(), Vec::new());
            self.lists[gene] = list;
        } else if let Some(earlier) = self.lists.get_mut(gene) {
            earlier.clear();
        }
    }

    /// Declares that the genes form a table, row after row, with so many `columns`: a row for each
    /// nurse and a column for each day, say. Moves then also overwrite, swap and rotate stretches of rows.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// let (nurses, days) = (5, 14);
    /// let space = IntegerSpace::new(vec![0..=2; nurses * days]).rows_of(days);
    /// let changes = |plan: &[i64]| plan.chunks(days).flat_map(|row| row.chunk_by(i64::eq).skip(1)).count();
    /// assert_eq!(Search::new(changes, space, Hybrid::default()).seed(1).run()?.cost(), 0);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    #[must_use]
    pub fn rows_of(self, columns: usize) -> Self {
        Self { row_length: Some(columns), ..self }
    }

    /// The least and the greatest value of each gene.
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

    #[inline]
    pub(crate) fn values(&self, gene: usize) -> Values<'_> {
        match self.lists.get(gene) {
            Some(list) if !list.is_empty() => Values::List(list),
            _ => Values::Range(*self.bounds()[gene].start(), *self.bounds()[gene].end()),
        }
    }

    pub(crate) fn row_length(&self) -> Option<usize> {
        self.row_length
    }

    /// The genes that have a list of values, each with its list.
    fn listed(&self) -> impl Iterator<Item = (usize, &Vec<i64>)> {
        self.lists.iter().enumerate().filter(|(_, list)| !list.is_empty())
    }

    /// A uniform value of `gene` other than `value`, if it has one.
    pub(crate) fn any_other(&self, gene: usize, value: i64, rng: &mut Rng) -> i64 {
        self.values(gene).any_other(value, rng)
    }

    /// How many values `gene` has besides the one that it holds.
    fn span(&self, gene: usize) -> u64 {
        self.values(gene).last_rank()
    }
}

impl SearchSpace for IntegerSpace {
    type Point = [i64];
    type Move = Edits<i64>;
    type Memory = GeneMemory;

    fn size(&self) -> usize {
        self.bounds.ranges.len()
    }

    fn sample(&self, rng: &mut Rng) -> Vec<i64> {
        let draw = |range: &RangeInclusive<i64>| {
            if range.is_empty() { *range.start() } else { rng.random_range(range.clone()) }
        };
        let mut point: Vec<i64> = self.bounds.ranges.iter().map(draw).collect();
        for (gene, list) in self.listed() {
            point[gene] = list[rng.below(list.len())];
        }
        point
    }

    /// Changes one gene, or one time in four, two.
    fn draw_move(&self, point: &[i64], step: &mut Edits<i64>, rng: &mut Rng) {
        if self.bounds.free.is_empty() {
            return step.set([]);
        }
        let (kind, gene) = (moves::usual_kind(rng), self.bounds.pick(rng));
        let memory = &mut GeneMemory::default();
        Writer { space: self, point, gene, memory, step, rng }.write(kind);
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
        let size = self.size();
        if let Some(columns) = self.row_length
            && (columns == 0 || !size.is_multiple_of(columns))
        {
            let expected = format!("a divisor of {size}, the number of genes");
            return Err(Error::setting("rows_of", columns, expected));
        }
        let Some(misuse) = self.misuse else { return Ok(()) };
        Err(match misuse {
            Misuse::NoSuchGene(method, gene) => {
                Error::setting(method, gene, format!("below {size}, the number of genes"))
            }
            Misuse::NothingAllowed(gene) => {
                let expected = "at least one value within the gene's bounds and earlier lists";
                Error::setting("allowed", format!("nothing for gene {gene}"), expected)
            }
            Misuse::TooManyAllowed(gene) => {
                let expected = format!("at most {MAX_SIZE} values");
                Error::setting("allowed", format!("too long for gene {gene}"), expected)
            }
        })
    }

    fn describe(&self) -> String {
        let bounds = self.bounds.describe("integers", |end| end as u64);
        let mut words = Vec::new();
        for (gene, list) in self.listed() {
            words.extend([gene as u64, hash_words(list.iter().map(|&value| value as u64))]);
        }
        if words.is_empty() {
            return bounds;
        }
        format!("{bounds} and allowed values {:016x}", hash_words(words.into_iter()))
    }

    fn fingerprint(&self, point: &[i64]) -> u64 {
        hash_words(point.iter().map(|&gene| gene as u64))
    }

    fn fault(&self, point: &[i64]) -> Option<String> {
        self.bounds.fault(point).or_else(|| {
            let (gene, _) =
                self.listed().find(|&(gene, _)| !self.values(gene).contains(point[gene]))?;
            Some(format!("gene {gene} is {}, which is not allowed", point[gene]))
        })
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
        if self.row_length.is_some() { KINDS.len() } else { KINDS_WITHOUT_ROWS }
    }

    fn move_name(&self, kind: usize) -> String {
        KINDS[kind % KINDS.len()].name.into()
    }

    fn move_bias(&self, kind: usize) -> f64 {
        KINDS[kind % KINDS.len()].bias
    }

    #[inline]
    fn aim_move(
        &self,
        kind: usize,
        point: &[i64],
        memory: &mut GeneMemory,
        step: &mut Edits<i64>,
        rng: &mut Rng,
    ) {
        if self.bounds.free.is_empty() {
            return step.set([]);
        }
        let gene = self.bounds.free[memory.sweep.next(self.bounds.free.len(), rng)];
        let kind = KINDS[kind % KINDS.len()].kind;
        Writer { space: self, point, gene, memory, step, rng }.write(kind);
    }

    #[inline]
    fn learn(&self, memory: &mut GeneMemory, point: &[i64], step: &Edits<i64>, how: Feedback) {
        memory.learn(point, step, how);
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
        for (gene, (value, &wanted)) in point.iter_mut().zip(target).enumerate() {
            if *value == wanted {
                continue;
            }
            if self.categorical[gene] || share >= 1.0 {
                *value = if rng.chance(share) { wanted } else { *value };
            } else {
                let length = share * wanted.abs_diff(*value) as f64 + rng.unit();
                *value = self.values(gene).nearest(moves::towards(*value, wanted, length as u64));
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
            let (low, high) = self.bounds.ends(gene);
            let offset = value.abs_diff(low) as f64;
            if self.categorical[gene] { offset } else { offset / high.abs_diff(low).max(1) as f64 }
        };
        point.iter().enumerate().map(feature).collect()
    }

    fn place(&self, point: &mut [i64], positions: &mut dyn Iterator<Item = f64>, _: &mut Rng) {
        for (gene, offset) in self.quantities().zip(positions) {
            let (low, high) = self.bounds.ends(gene);
            let end = if offset < 0.0 { low } else { high };
            let wanted = moves::towards(point[gene], end, offset.abs() as u64);
            point[gene] = self.values(gene).nearest(wanted);
        }
    }
}
