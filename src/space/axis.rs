//! A variable as a number, for methods that learn how variables correlate.

use std::ops::RangeInclusive;

use crate::{Rng, SearchSpace};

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
    pub(crate) fn radius(&self) -> f64 {
        self.high / 2.0 - self.low / 2.0
    }

    /// How far along the range it stands, from 0 to 1. Each whole number has an equal stretch of that.
    pub(crate) fn share(&self) -> f64 {
        let margin = self.margin();
        let share = (self.at / 2.0 - self.low / 2.0 + margin / 2.0) / (self.radius() + margin);
        if self.is_fixed() { 0.5 } else { share }
    }

    /// The [share](Self::share) at which the variable's feature, which runs from end to end, has this `value`.
    pub(crate) fn share_at_feature(&self, value: f64) -> f64 {
        if self.is_whole { (value * self.radius() + 0.25) / (self.radius() + 0.5) } else { value }
    }

    /// The position that is nearest to this [`share`](Self::share).
    fn position(&self, share: f64) -> f64 {
        let (low, high) = (self.low - self.margin(), self.high + self.margin());
        let position = low * (1.0 - share) + high * share;
        (if self.is_whole { libm::round(position) } else { position }).max(self.low).min(self.high)
    }

    fn margin(&self) -> f64 {
        if self.is_whole { 0.5 } else { 0.0 }
    }

    pub(crate) fn is_fixed(&self) -> bool {
        self.low >= self.high
    }

    /// Whether the range dwarfs a real value, as one does that only stands for "no bounds". A whole
    /// number's position may be measured from anywhere, so it tells nothing.
    pub(crate) fn is_vast(&self) -> bool {
        !self.is_whole && self.radius() > VAST * self.at.abs().max(1.0)
    }

    /// How far it makes sense to look from here.
    pub(crate) fn scale(&self) -> f64 {
        if self.is_vast() { 4.0 * self.at.abs().max(1.0) } else { self.radius() }
    }
}

/// Moves `point` along its axes. `share_for` is given each with its index, and says where to, if anywhere.
pub(crate) fn place_at_shares<S: SearchSpace>(
    space: &S,
    point: &mut S::Point,
    rng: &mut Rng,
    mut share_for: impl FnMut(usize, &Axis, &mut Rng) -> Option<f64>,
) {
    let axes = space.axes(point);
    let positions = Vec::from_iter(axes.iter().enumerate().map(|(index, axis)| {
        share_for(index, axis, rng).map_or(axis.at, |share| axis.position(share.clamp(0.0, 1.0)))
    }));
    if !positions.is_empty() {
        space.place(point, &mut positions.into_iter(), rng);
    }
}
