//! The source of all randomness.

use std::convert::Infallible;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng, TryRng};

/// A portable, seeded random stream, with the draws that spaces and optimizers need.
///
/// No draw panics. For other distributions, it implements the generator trait of `rand` 0.10.
///
/// ```
/// let mut rng = microbat::Rng::new(7);
/// assert!(rng.below(6) < 6);
/// assert!(!rng.chance(0.0));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// The stream that `seed` names, the same on every platform.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// One of the many unrelated streams under `seed`.
    pub(crate) fn stream(seed: u64, index: u64) -> Self {
        Self::new(Self::new(seed).bits() ^ index.wrapping_mul(0xd134_2543_de82_ef95))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0..n`, or 0 if `n` is 0.
    #[inline]
    pub fn below(&mut self, n: usize) -> usize {
        // Scaling, unlike rand's ranges, draws alike on 32 and 64 bits. The bias is n / 2^64.
        ((u128::from(self.bits()) * n as u128) >> 64) as usize
    }

    /// Two different numbers in `0..n`, or `(0, 0)` if there are not two.
    #[inline]
    pub fn pair(&mut self, n: usize) -> (usize, usize) {
        if n < 2 {
            return (0, 0);
        }
        let (first, second) = (self.below(n), self.below(n - 1));
        (first, second + usize::from(second >= first))
    }

    /// Uniform in `0.0..1.0`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// True with this probability; never for NaN.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// Normal, with mean 0 and standard deviation 1.
    pub fn normal(&mut self) -> f64 {
        let (radius, angle) = self.normal_pair();
        radius * libm::cos(angle)
    }

    /// So many [normal](Self::normal) numbers, drawn two at a time, which is quicker.
    pub(crate) fn normals(&mut self, count: usize) -> Vec<f64> {
        let mut numbers = Vec::with_capacity(count + 1);
        while numbers.len() < count {
            let (radius, angle) = self.normal_pair();
            let (sine, cosine) = libm::sincos(angle);
            numbers.extend([radius * cosine, radius * sine]);
        }
        numbers.truncate(count);
        numbers
    }

    /// Two normal numbers as a radius and an angle, by Box and Muller's transform.
    ///
    /// All normal numbers come from here. Those of rand_distr change to the platform's logarithm
    /// when any crate in the build turns on `num-traits/std`, and seeded results change with them.
    fn normal_pair(&mut self) -> (f64, f64) {
        let radius = libm::sqrt(-2.0 * libm::log(1.0 - self.unit()));
        (radius, std::f64::consts::TAU * self.unit())
    }

    /// Puts `items` in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// In `1..=max`, with each doubling (1, 2..4, 4..8, ...) equally likely.
    #[inline]
    pub(crate) fn heavy_tailed(&mut self, max: usize) -> usize {
        let max = max.max(1);
        let low = 1 << self.below(max.ilog2() as usize + 1);
        low + self.below(low.min(max + 1 - low))
    }
}

impl TryRng for Rng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn degenerate_draws_do_not_panic() {
        let mut rng = Rng::new(0);
        assert_eq!((rng.below(0), rng.pair(1), rng.heavy_tailed(0)), (0, (0, 0), 1));
        assert!(!rng.chance(f64::NAN) && !rng.chance(-1.0) && rng.chance(2.0));
    }

    #[test]
    fn pairs_are_distinct_and_uniform() {
        let mut rng = Rng::new(1);
        let mut counts = [[0u32; 4]; 4];
        for (a, b) in (0..120_000).map(|_| rng.pair(4)) {
            counts[a][b] += 1;
        }
        for (a, row) in counts.iter().enumerate() {
            for (b, &count) in row.iter().enumerate() {
                assert!(if a == b { count == 0 } else { count.abs_diff(10_000) < 400 });
            }
        }
    }

    #[test]
    fn normal_draws_have_the_moments_of_independent_normal_numbers() {
        const COUNT: usize = 100_001;
        let mut rng = Rng::new(2);
        let one_by_one: Vec<f64> = (0..COUNT).map(|_| rng.normal()).collect();
        for draws in [one_by_one, rng.normals(COUNT)] {
            assert_eq!(draws.len(), COUNT);
            let moment = |power| draws.iter().map(|x| x.powi(power)).sum::<f64>() / COUNT as f64;
            assert!(moment(1).abs() < 0.01);
            assert!((moment(2) - 1.0).abs() < 0.02);
            assert!((moment(4) - 3.0).abs() < 0.1);
            let products: f64 = draws.windows(2).map(|pair| pair[0] * pair[1]).sum();
            assert!((products / COUNT as f64).abs() < 0.01);
        }
    }

    /// A platform's own logarithm differs from libm's in the last bit of some of these.
    #[test]
    fn normal_draws_are_the_same_in_every_build() {
        let draws = Rng::new(4).normals(100_000);
        assert_eq!(
            crate::space::hash_words(draws.into_iter().map(f64::to_bits)),
            15_519_820_669_031_913_067
        );
    }

    #[test]
    fn heavy_tailed_draws_cover_their_range() {
        let mut rng = Rng::new(3);
        let seen: std::collections::BTreeSet<_> =
            (0..2_000).map(|_| rng.heavy_tailed(11)).collect();
        assert!(seen.into_iter().eq(1..=11));
    }
}
