//! What the annealers share: the cooling loop, a penalised cost and the best point so far.

use std::ops::{Add, AddAssign, Sub};
use std::time::Instant;

use microbat::prelude::*;

use super::{Answer, time_until};

/// The moves between two readings of the clock.
const MOVES_PER_READING: usize = 1_000;

/// How many quantiles of the exponential distribution stand in for a logarithm at every move.
const QUANTILES: usize = 4_096;

/// The numbers that are tuned for each instance, by runs of 1 to 2 s on other seeds. They are in
/// the units of the cost that the annealer minimises.
#[derive(Clone, Copy)]
pub struct Tuning {
    pub start_temperature: f64,
    pub end_temperature: f64,
    /// The price of one unit of violation.
    pub penalty: i64,
}

/// Cools geometrically until the deadline. `try_move(allowance, rng)` draws a move, and makes it
/// if the penalised cost rises by no more than the allowance, which is Metropolis's rule.
pub fn cool(
    Tuning { start_temperature, end_temperature, .. }: Tuning,
    deadline: Instant,
    rng: &mut Rng,
    mut try_move: impl FnMut(i64, &mut Rng),
) {
    let quantiles: [f64; QUANTILES] =
        std::array::from_fn(|rank| -((rank as f64 + 0.5) / QUANTILES as f64).ln());
    let time = time_until(deadline);
    while Instant::now() < deadline {
        let share_left = time_until(deadline).div_duration_f64(time);
        let temperature = end_temperature * (start_temperature / end_temperature).powf(share_left);
        for _ in 0..MOVES_PER_READING {
            try_move((temperature * quantiles[rng.below(QUANTILES)]) as i64, rng);
        }
    }
}

/// A cost, or a change in one. The violation comes first in the order.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Cost {
    pub violation: i64,
    pub value: i64,
}

impl Cost {
    pub fn penalised(self, penalty: i64) -> i64 {
        self.value + penalty * self.violation
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { violation: self.violation + other.violation, value: self.value + other.value }
    }
}

impl Sub for Cost {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { violation: self.violation - other.violation, value: self.value - other.value }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// The best point that an annealer has met.
pub struct Best {
    point: Vec<usize>,
    cost: Cost,
}

impl Best {
    /// A stand-in that any point beats.
    pub fn new() -> Self {
        Self { point: Vec::new(), cost: Cost { violation: i64::MAX, value: 0 } }
    }

    pub fn offer(&mut self, cost: Cost, point: impl FnOnce() -> Vec<usize>) {
        if cost < self.cost {
            *self = Self { point: point(), cost };
        }
    }

    pub fn answer(self) -> Answer {
        Answer { point: self.point, cost: (self.cost.violation == 0).then_some(self.cost.value) }
    }
}
