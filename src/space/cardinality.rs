//! The number of points in a space.

use std::f64::consts::{LN_10, LOG10_2};
use std::fmt;
use std::ops::Mul;

/// How many points a space holds: exact below 2^128, and a magnitude from there on.
///
/// ```
/// use microbat::prelude::*;
///
/// assert_eq!(PermutationSpace::new(8).cardinality().to_string(), "40320");
/// assert_eq!(BitstringSpace::new(64).cardinality().to_string(), "18446744073709551616");
/// assert_eq!(PermutationSpace::new(100).cardinality().to_string(), "about 9.33e157");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Cardinality {
    exact: Option<u128>,
    log10: f64,
}

// Not derived, as `UNKNOWN` holds a NaN and must equal itself.
impl PartialEq for Cardinality {
    fn eq(&self, other: &Self) -> bool {
        self.exact == other.exact
            && (self.log10 == other.log10 || self.log10.is_nan() && other.log10.is_nan())
    }
}

impl Cardinality {
    /// For a space that does not count its points.
    pub const UNKNOWN: Self = Self::from_log10(f64::NAN);

    /// For a continuous space.
    pub const INFINITE: Self = Self::from_log10(f64::INFINITY);

    /// Exactly `count` points.
    pub fn new(count: u128) -> Self {
        Self { exact: Some(count), log10: libm::log10(count as f64) }
    }

    /// About 10 to the power `log10` points.
    pub const fn from_log10(log10: f64) -> Self {
        Self { exact: None, log10 }
    }

    pub(crate) fn factorial(n: usize) -> Self {
        let exact = (1..=n as u128).try_fold(1, u128::checked_mul);
        exact.map_or_else(|| Self::from_log10(libm::lgamma(n as f64 + 1.0) / LN_10), Self::new)
    }

    /// The ways to choose `k` of `n`.
    pub(crate) fn binomial(n: usize, k: usize) -> Self {
        let Some(rest) = n.checked_sub(k) else { return Self::new(0) };
        let exact = (1..=k.min(rest) as u128).try_fold(1, |ways: u128, taken| {
            // Dividing first keeps the product from overflowing before the result does.
            let left = n as u128 - taken + 1;
            (ways / taken).checked_mul(left)?.checked_add(ways % taken * left / taken)
        });
        let [n, k, rest] = [n, k, rest].map(|count| Self::factorial(count).log10);
        exact.map_or(Self::from_log10(n - k - rest), Self::new)
    }

    /// The ways to divide `n` items into at most `k` groups.
    pub(crate) fn partitions(n: usize, k: usize) -> Self {
        let k = k.min(n);
        if k < 2 {
            return Self::new(1);
        }
        if n <= 128 {
            // Stirling's numbers of the second kind, a row at a time.
            let mut row = vec![Self::new(0); k + 1];
            row[0] = Self::new(1);
            for _ in 0..n {
                (1..=k)
                    .rev()
                    .for_each(|j| row[j] = Self::sum([Self::new(j as u128) * row[j], row[j - 1]]));
                row[0] = Self::new(0);
            }
            return Self::sum(row);
        }
        // Their sum is that of i^n / i!, each times the chance that a shuffle of k - i leaves none in place.
        let deranged =
            |count: usize| (1..=count.min(20)).rev().fold(1.0, |sum, j| 1.0 - sum / j as f64);
        Self::sum((1..=k).map(|i| {
            let power = n as f64 * libm::log10(i as f64);
            Self::from_log10(power - Self::factorial(i).log10 + libm::log10(deranged(k - i)))
        }))
    }

    pub(crate) fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        // Two zeros have no difference of logarithms.
        terms.into_iter().filter(|term| term.log10 != f64::NEG_INFINITY).fold(
            Self::new(0),
            |a, b| {
                let (low, high) = (a.log10.min(b.log10), a.log10.max(b.log10));
                let exact = a.exact.zip(b.exact).and_then(|(a, b)| a.checked_add(b));
                exact.map_or(
                    Self::from_log10(high + libm::log10(1.0 + libm::exp10(low - high))),
                    Self::new,
                )
            },
        )
    }

    pub(crate) fn power_of_two(n: usize) -> Self {
        if n < 128 { Self::new(1 << n) } else { Self::from_log10(n as f64 * LOG10_2) }
    }

    /// The count, if it is known exactly.
    pub fn exact(self) -> Option<u128> {
        self.exact
    }

    /// The count's decimal logarithm; NaN if it is unknown.
    pub fn log10(self) -> f64 {
        self.log10
    }
}

impl Mul for Cardinality {
    type Output = Self;

    #[expect(clippy::suspicious_arithmetic_impl, reason = "logarithms add")]
    fn mul(self, other: Self) -> Self {
        let exact = self.exact.zip(other.exact).and_then(|(a, b)| a.checked_mul(b));
        exact.map_or(Self::from_log10(self.log10 + other.log10), Self::new)
    }
}

impl fmt::Display for Cardinality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exact {
            Some(count) => count.fmt(f),
            None if self.log10.is_nan() => f.pad("unknown"),
            None if self.log10.is_infinite() => f.pad("infinite"),
            None => {
                // The nudge prints 9.999 as 1.00e1, not as 10.00e0.
                let exponent = (self.log10 + libm::log10(10.0 / 9.995)).floor();
                f.pad(&format!("about {:.2}e{exponent}", libm::exp10(self.log10 - exponent)))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_degrade_instead_of_wrapping() {
        assert_eq!(Cardinality::factorial(21).to_string(), "51090942171709440000");
        assert_eq!(Cardinality::factorial(35).to_string(), "about 1.03e40");
        assert_eq!(Cardinality::factorial(1_000_000).to_string(), "about 8.26e5565708");
        let half = Cardinality::power_of_two(64);
        assert_eq!((half * half).to_string(), "about 3.40e38");
        assert_eq!(Cardinality::from_log10(49.99999).to_string(), "about 1.00e50");
        assert_eq!((half * Cardinality::UNKNOWN).to_string(), "unknown");
        assert_eq!(half * Cardinality::UNKNOWN, Cardinality::UNKNOWN);
        assert_ne!(Cardinality::INFINITE, Cardinality::UNKNOWN);
    }
}
