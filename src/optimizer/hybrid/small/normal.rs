//! Functions of the standard normal distribution, as logarithms that do not vanish in its tail.

use std::f64::consts::{SQRT_2, TAU};

/// Below this, the leading term of a series takes over.
const TAIL: f64 = -25.0;

/// A function's logarithm at some place, and the slope of that logarithm.
pub struct Logarithm {
    pub value: f64,
    pub slope: f64,
}

fn log_density(z: f64) -> f64 {
    -(z * z + libm::log(TAU)) / 2.0
}

fn chance(z: f64) -> f64 {
    libm::erfc(-z / SQRT_2) / 2.0
}

/// The chance that a draw is below `z`.
pub fn chance_below(z: f64) -> Logarithm {
    if z < TAIL {
        return Logarithm { value: log_density(z) - libm::log(-z), slope: -z - 1.0 / z };
    }
    let chance = chance(z);
    Logarithm { value: libm::log(chance), slope: libm::exp(log_density(z)) / chance }
}

/// The mean by which a draw falls short of `z`, if one that is past it counts as 0.
pub fn shortfall_below(z: f64) -> Logarithm {
    if z < TAIL {
        return Logarithm { value: log_density(z) - 2.0 * libm::log(-z), slope: -z - 2.0 / z };
    }
    let chance = chance(z);
    let shortfall = libm::exp(log_density(z)) + z * chance;
    Logarithm { value: libm::log(shortfall), slope: chance / shortfall }
}
