//! Strings of bits.

mod aim;
mod graft;

use super::Feedback;
use super::{Cardinality, SearchSpace, hamming, hash_words, length_fault, scramble};
use crate::Rng;

/// Every string of `n` bits: choices, subsets of any size, switches. A point is a `[bool]`.
///
/// ```
/// use microbat::prelude::*;
///
/// let coins = [3, 7, 12, 25, 40];
/// let miss = |taken: &[bool]| -> u32 {
///     let total: u32 = coins.iter().zip(taken).filter(|(_, t)| **t).map(|(coin, _)| coin).sum();
///     total.abs_diff(55)
/// };
/// let outcome = optimize(miss, BitstringSpace::new(5), Hybrid::default())?;
/// assert_eq!(outcome.best(), [true, false, true, false, true]);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BitstringSpace {
    bits: usize,
}

impl BitstringSpace {
    /// The strings of `bits` bits, at most [`MAX_SIZE`](crate::MAX_SIZE).
    pub fn new(bits: usize) -> Self {
        Self { bits }
    }
}

/// The move on a bit string: one or more different bits flip together.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flips(Vec<usize>);

impl Flips {
    /// The positions that flip, each named once.
    pub fn bits(&self) -> &[usize] {
        &self.0
    }

    /// Makes this the move that flips `bits`; a repeated position counts once.
    #[inline]
    pub fn set(&mut self, bits: impl IntoIterator<Item = usize>) {
        self.0.clear();
        for bit in bits {
            if !self.0.contains(&bit) {
                self.0.push(bit);
            }
        }
    }
}

impl SearchSpace for BitstringSpace {
    type Point = [bool];
    type Move = Flips;
    type Memory = aim::BitMemory;

    fn size(&self) -> usize {
        self.bits
    }

    fn sample(&self, rng: &mut Rng) -> Vec<bool> {
        (0..self.bits).map(|_| rng.chance(0.5)).collect()
    }

    /// One flip, or one time in four, two.
    fn draw_move(&self, _: &[bool], step: &mut Flips, rng: &mut Rng) {
        let count = (1 + usize::from(rng.chance(0.25))).min(self.bits);
        step.set((0..count).map(|_| rng.below(self.bits)));
    }

    #[inline]
    fn apply(&self, point: &mut [bool], step: &mut Flips) {
        for &bit in step.bits() {
            point[bit] = !point[bit];
        }
    }

    #[inline]
    fn undo(&self, point: &mut [bool], step: &mut Flips) {
        self.apply(point, step);
    }

    fn moved_variables(&self, _: &[bool], step: &Flips) -> Option<[usize; 2]> {
        Some([*step.bits().first()?, *step.bits().last()?])
    }

    fn describe(&self) -> String {
        format!("strings of {} bits", self.bits)
    }

    fn fingerprint(&self, point: &[bool]) -> u64 {
        hash_words(
            point
                .chunks(64)
                .map(|bits| bits.iter().fold(0, |word, &bit| word << 1 | u64::from(bit))),
        )
    }

    fn fault(&self, point: &[bool]) -> Option<String> {
        length_fault(point.len(), self.bits)
    }

    fn cardinality(&self) -> Cardinality {
        Cardinality::power_of_two(self.bits)
    }

    fn branching(&self) -> usize {
        1
    }

    /// The uniform crossover.
    fn crossover(&self, a: &[bool], b: &[bool], rng: &mut Rng) -> Vec<bool> {
        super::genes::mix(a, b, rng)
    }

    /// Flips one bit, and each of the others with probability `1 / 2n`.
    fn mutate(&self, point: &mut [bool], rng: &mut Rng) {
        super::genes::flip_some(point, rng);
    }

    /// After Mirjalili, Mirjalili and Yang: a bit gathers speed `v`, up to 6, while it differs from
    /// `best`. With the pulse rate as the chance, it flips with probability `|2/π atan(πv/2)|`;
    /// otherwise it copies `best`. A mutation follows, or a bit that all bats share would be stuck.
    fn fly(
        &self,
        bat: &[bool],
        velocity: &mut Vec<f64>,
        best: &[bool],
        frequency: f64,
        pulse_rate: f64,
        rng: &mut Rng,
    ) -> Vec<Vec<bool>> {
        let mut point = super::flight::by_flips(bat, velocity, best, frequency, pulse_rate, rng);
        self.mutate(&mut point, rng);
        vec![point]
    }

    fn move_kinds(&self) -> usize {
        aim::KINDS.len()
    }

    fn move_name(&self, kind: usize) -> String {
        format!("{:?}", aim::KINDS[kind % aim::KINDS.len()].0).to_lowercase()
    }

    fn move_bias(&self, kind: usize) -> f64 {
        aim::KINDS[kind % aim::KINDS.len()].1
    }

    #[inline]
    fn aim_move(
        &self,
        kind: usize,
        point: &[bool],
        memory: &mut Self::Memory,
        step: &mut Flips,
        rng: &mut Rng,
    ) {
        memory.aim(kind, point, step, rng);
    }

    #[inline]
    fn learn(&self, memory: &mut Self::Memory, _: &[bool], step: &Flips, feedback: Feedback) {
        memory.learn(step, feedback);
    }

    #[inline]
    fn move_key(&self, _: &[bool], step: &Flips) -> Option<u64> {
        // A single flip's worth changes with its neighbours too quickly to be remembered.
        let key = step.bits().iter().map(|&bit| scramble(bit)).fold(0, u64::wrapping_add);
        (step.bits().len() > 1).then_some(key)
    }

    fn graft(&self, point: &mut [bool], donor: &[bool], colony: &[&[bool]], rng: &mut Rng) {
        graft::graft(point, donor, colony, rng);
    }

    fn features(&self, point: &[bool]) -> Vec<f64> {
        point.iter().map(|&bit| f64::from(bit)).collect()
    }

    fn distance(&self, a: &[bool], b: &[bool]) -> usize {
        hamming(a, b)
    }

    fn approach(&self, point: &mut [bool], target: &[bool], share: f64, rng: &mut Rng) {
        for (bit, &wanted) in point.iter_mut().zip(target) {
            if *bit != wanted && rng.chance(share) {
                *bit = wanted;
            }
        }
    }
}
