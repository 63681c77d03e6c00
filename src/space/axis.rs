//! A variable as a number, for methods that learn how variables correlate.

use std::ops::RangeInclusive;

/// One variable of a point, as a position on a line: see [`axes`](super::SearchSpace::axes).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Axis {
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) at: f64,
    pub(crate) is_whole: bool,
}

/// A range says nothing of the scale of a value that is this many times smaller.
const VAST: f64 = 1e6;

impl Axis {
    /// A variable that stands `at` some place in a finite `range`, and may take any other.
    pub fn real(range: RangeInclusive<f64>, at: f64) -> Self {
        Self { low: *range.start(), high: *range.end(), at, is_whole: false }
    }

    /// The same, for one that takes whole numbers only.
    pub fn whole(range: RangeInclusive<f64>, at: f64) -> Self {
        Self { is_whole: true, ..Self::real(range, at) }
    }

    /// Half the width of the range, which unlike the width cannot overflow.
    #[inline]
    pub(crate) fn radius(&self) -> f64 {
        self.high / 2.0 - self.low / 2.0
    }

    pub(crate) fn is_fixed(&self) -> bool {
        self.low >= self.high
    }

    /// Whether the range dwarfs a real value, as one does that only stands for "no bounds". A whole
    /// number's position may be measured from anywhere, so it tells nothing.
    #[inline]
    pub(crate) fn is_vast(&self) -> bool {
        !self.is_whole && self.radius() > VAST * self.at.abs().max(1.0)
    }

    /// How far it makes sense to look from here.
    #[inline]
    pub(crate) fn scale(&self) -> f64 {
        if self.is_vast() { 4.0 * self.at.abs().max(1.0) } else { self.radius() }
    }
}
