//! The usual size of a change.

/// The mean follows about so many of the latest sizes.
const REMEMBERED: f64 = 100.0;

/// A running geometric mean, which a few huge sizes cannot inflate.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct GeometricMean {
    /// The sizes that have been noted, up to those that are remembered.
    pub count: f64,
    mean_log: f64,
}

impl GeometricMean {
    /// Notes the size of `number`, unless that is 0 or not finite.
    pub fn note(&mut self, number: f64) {
        if number.is_normal() {
            self.count = (self.count + 1.0).min(REMEMBERED);
            self.mean_log += (libm::log(number.abs()) - self.mean_log) / self.count;
        }
    }

    /// Whether the mean has seen as many sizes as it remembers.
    pub fn is_settled(&self) -> bool {
        self.count >= REMEMBERED
    }

    /// The mean, which is 1 before any size is noted.
    pub fn get(&self) -> f64 {
        libm::exp(self.mean_log)
    }
}

/// Whether a `change` in a number of this `size` is more than a long sum's rounding could make.
pub fn is_real_change(change: f64, size: f64) -> bool {
    change.abs() > crate::cost::TOLERATED_ROUNDINGS * f64::EPSILON * size.abs()
}
