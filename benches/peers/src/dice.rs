//! Seeded draws, for the data of tuning jobs and the runs of simulations.

use std::array::from_fn;
use std::f64::consts::TAU;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// A seeded generator.
pub struct Dice(pub(crate) Xoshiro256PlusPlus);

impl Dice {
    /// The draws of this `seed`.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// A real from 0 to below 1.
    pub fn unit(&mut self) -> f64 {
        self.0.random()
    }

    /// A real from `low` to below `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// An index below `count`.
    pub fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }

    /// True with this `probability`.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// A standard normal draw.
    pub fn normal(&mut self) -> f64 {
        (-2.0 * (1.0 - self.unit()).ln()).sqrt() * (TAU * self.unit()).cos()
    }

    /// So many of those.
    pub fn normals<const N: usize>(&mut self) -> [f64; N] {
        from_fn(|_| self.normal())
    }

    /// An index with these odds. It takes one draw, so that runs at two points stay in step.
    pub fn pick(&mut self, odds: &[f64]) -> usize {
        let mut left = self.unit();
        let passed = |odds: &f64| {
            left -= odds;
            left < 0.0
        };
        odds.iter().position(passed).unwrap_or(odds.len() - 1)
    }
}
