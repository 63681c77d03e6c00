//! Vectors of bounded real numbers.

mod flight;
mod moves;

use std::ops::RangeInclusive;

use super::bounds::{Bounds, graft_run};
use super::{Axis, Cardinality, Edits, Feedback, SearchSpace, hamming, hash_words};
use crate::{Result, Rng};
use moves::{KINDS, RealMemory};

/// Vectors of real numbers, each within its own inclusive bounds. A point is an `[f64]`.
///
/// Bounds must be finite, and may span all of `f64` or a single value. A move past a bound stops
/// on it. Moves are on the scale of a gene's range or, if that is a million times larger, of its
/// value. [`Hybrid`](crate::Hybrid) learns a step size for each gene, and how genes correlate.
///
/// ```
/// use microbat::prelude::*;
///
/// let bowl = |x: &[f64]| (x[0] - 1.5).powi(2) + (x[1] + 0.25).powi(2);
/// let space = RealSpace::new(vec![-5.0..=5.0; 2]);
/// assert!(Search::new(bowl, space, Hybrid::default()).seed(1).run()?.cost() < 1e-8);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct RealSpace {
    bounds: Bounds<f64>,
}

impl RealSpace {
    /// The distribution index of the usual crossover.
    pub(crate) const USUAL_INDEX: f64 = 15.0;

    /// The vectors with one gene in each of these ranges, at most [`MAX_SIZE`](crate::MAX_SIZE).
    pub fn new(bounds: impl IntoIterator<Item = RangeInclusive<f64>>) -> Self {
        Self { bounds: Bounds::new(bounds) }
    }

    /// The range of each gene.
    pub fn bounds(&self) -> &[RangeInclusive<f64>] {
        &self.bounds.ranges
    }

    fn axis(&self, gene: usize, value: f64) -> Axis {
        Axis::real(self.bounds.ranges[gene].clone(), value)
    }

    /// Half the width of the range of `gene`.
    pub(crate) fn radius(&self, gene: usize) -> f64 {
        self.axis(gene, 0.0).radius()
    }

    /// The value of `gene` that is nearest to `value`, which may be infinite or NaN.
    pub(crate) fn confine(&self, gene: usize, value: f64) -> f64 {
        let (low, high) = self.bounds.ends(gene);
        value.max(low).min(high)
    }

    /// One child of the simulated binary crossover with this distribution `index`.
    pub(crate) fn simulated_binary(
        &self,
        a: &[f64],
        b: &[f64],
        index: f64,
        rng: &mut Rng,
    ) -> Vec<f64> {
        let cross = |(gene, (&a, &b)): (usize, (&f64, &f64))| {
            if a == b || rng.chance(0.5) {
                return a;
            }
            let inward = libm::pow(1.0 - rng.unit(), 1.0 / (index + 1.0));
            let spread = if rng.chance(0.5) { inward } else { 1.0 / inward };
            let side = if rng.chance(0.5) { 0.5 } else { -0.5 };
            self.confine(gene, a.midpoint(b) + spread * (side * a - side * b))
        };
        a.iter().zip(b).enumerate().map(cross).collect()
    }
}

/// The number a `share` of the way from `from` to `to`, without their difference, which may overflow.
fn between(from: f64, to: f64, share: f64) -> f64 {
    (from * (1.0 - share) + to * share).max(from.min(to)).min(from.max(to))
}

impl SearchSpace for RealSpace {
    type Point = [f64];
    type Move = Edits<f64>;
    type Memory = RealMemory;

    fn size(&self) -> usize {
        self.bounds.ranges.len()
    }

    fn sample(&self, rng: &mut Rng) -> Vec<f64> {
        self.bounds()
            .iter()
            .map(|range| between(*range.start(), *range.end(), rng.unit()))
            .collect()
    }

    /// Moves one gene, or one time in four a few, by a distance of any magnitude.
    fn draw_move(&self, point: &[f64], step: &mut Edits<f64>, rng: &mut Rng) {
        self.write_move(moves::usual_kind(rng), point, &mut RealMemory::default(), step, rng);
    }

    #[inline]
    fn apply(&self, point: &mut [f64], step: &mut Edits<f64>) {
        step.trade(point);
    }

    #[inline]
    fn undo(&self, point: &mut [f64], step: &mut Edits<f64>) {
        step.trade(point);
    }

    fn validate(&self) -> Result<()> {
        self.bounds.validate(f64::is_finite)
    }

    fn describe(&self) -> String {
        self.bounds.describe("reals", f64::to_bits)
    }

    fn fingerprint(&self, point: &[f64]) -> u64 {
        // Adding zero turns -0.0 into 0.0, which it equals.
        hash_words(point.iter().map(|gene| (gene + 0.0).to_bits()))
    }

    fn fault(&self, point: &[f64]) -> Option<String> {
        self.bounds.fault(point)
    }

    fn cardinality(&self) -> Cardinality {
        if self.bounds.free.is_empty() { Cardinality::new(1) } else { Cardinality::INFINITE }
    }

    fn branching(&self) -> usize {
        if self.bounds.free.is_empty() { 0 } else { 16 }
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

    fn aim_move(
        &self,
        kind: usize,
        point: &[f64],
        memory: &mut RealMemory,
        step: &mut Edits<f64>,
        rng: &mut Rng,
    ) {
        self.write_move(KINDS[kind % KINDS.len()].0, point, memory, step, rng);
    }

    fn learn(&self, memory: &mut RealMemory, point: &[f64], step: &Edits<f64>, how: Feedback) {
        memory.learn(self, point, step, how);
    }

    /// Yang's flight: the velocity gains `frequency` times the way to `best`, up to half of each
    /// gene's range, and the bat moves by it.
    fn fly(
        &self,
        bat: &[f64],
        velocity: &mut Vec<f64>,
        best: &[f64],
        frequency: f64,
        _: f64,
        _: &mut Rng,
    ) -> Vec<Vec<f64>> {
        vec![self.accelerate(bat, velocity, best, frequency)]
    }

    /// A normal step in every gene. Yang scales it by `loudness` alone, which must then fall at the
    /// right pace for each problem. Here it is also scaled by half of the gene's range, and by a
    /// factor drawn log-uniformly from 1e-12 to 1.
    fn wander(&self, point: &mut [f64], loudness: f64, rng: &mut Rng) {
        self.jitter(point, loudness, rng);
    }

    fn distance(&self, a: &[f64], b: &[f64]) -> usize {
        hamming(a, b)
    }

    /// Goes along the straight line.
    fn approach(&self, point: &mut [f64], target: &[f64], share: f64, _: &mut Rng) {
        for (value, &wanted) in point.iter_mut().zip(target) {
            *value = between(*value, wanted, share);
        }
    }

    /// The [simulated binary crossover](crate::operators::SimulatedBinaryCrossover).
    fn crossover(&self, a: &[f64], b: &[f64], rng: &mut Rng) -> Vec<f64> {
        self.simulated_binary(a, b, Self::USUAL_INDEX, rng)
    }

    fn graft(&self, point: &mut [f64], donor: &[f64], _: &[&[f64]], rng: &mut Rng) {
        graft_run(point, donor, rng);
    }

    fn axes(&self, point: &[f64]) -> Vec<Axis> {
        point.iter().enumerate().map(|(gene, &value)| self.axis(gene, value)).collect()
    }

    fn place(&self, point: &mut [f64], positions: &mut dyn Iterator<Item = f64>, _: &mut Rng) {
        point.iter_mut().zip(positions).for_each(|(value, position)| *value = position);
    }
}
