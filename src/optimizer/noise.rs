//! What kind of noise an objective has.

use crate::Estimate;

/// A mean should hold about so many of the rare events in its noise.
const EVENTS: f64 = 6.0;

/// Noise of up to this kurtosis has no rare events.
const LIGHT_TAILS: f64 = 4.0;

/// Noise is skewed if its mean is this many standard errors from its median.
const SKEWED: f64 = 2.0;

/// It is skewed too if one value reaches this many times as far from the median as any on the
/// other side; or if two reach the smaller multiple.
const ONE_FAR_OUT: f64 = 100.0;
const TWO_FAR_OUT: f64 = 6.0;

/// An outlier is this many times as far from the median as the typical value: 5.4 normal deviations.
const OUTLIER: f64 = 8.0;

/// The noise in the difference between two points that share a scenario.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Noise {
    pub(crate) deviation: f64,
    /// It is 3 if the noise is normal, about 1/p if it comes from an event of chance p, and 0 if
    /// none was seen.
    pub(crate) kurtosis: f64,
    /// Whether it has outliers alike on both sides. Those mislead no ranks, and only blur a mean.
    pub(crate) has_even_outliers: bool,
}

impl Noise {
    pub(crate) const UNMEASURED: Self =
        Self { deviation: f64::INFINITY, kurtosis: 0.0, has_even_outliers: false };

    pub(crate) fn was_seen(self) -> bool {
        self.kurtosis > 0.0
    }

    /// About how many scenarios hold one of the events that skew it, or 0 if there are none.
    pub(crate) fn rarity(self) -> f64 {
        if self.has_even_outliers { 0.0 } else { self.kurtosis }
    }

    /// Whether the noise has rare events that skew it, so that a few samples will mislead.
    pub fn has_rare_events(self) -> bool {
        self.rarity() > LIGHT_TAILS
    }

    /// The scenarios that a mean needs to hold some rare events: 0 if there are none.
    pub(crate) fn scenarios_for_rare_events(self) -> usize {
        (EVENTS * (self.rarity() - LIGHT_TAILS)) as usize
    }
}

/// The median of `values`, which it sorts and of which there must be some.
pub(crate) fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Whether these `values` show noise whose mean differs from its median.
pub(crate) fn is_skewed(mut values: Vec<f64>) -> bool {
    let Some(estimate) = Estimate::of_values(values.iter().copied()).filter(|it| it.samples() > 2)
    else {
        return false;
    };
    let (median, last) = (median(&mut values), values.len() - 1);
    let below = [median - values[0], median - values[1]];
    let above = [values[last] - median, values[last - 1] - median];
    let dwarfs = |long: [f64; 2], short: [f64; 2]| {
        long[0] > ONE_FAR_OUT * short[0] || long[1] > TWO_FAR_OUT * short[0]
    };
    (estimate.mean() - median).abs() > SKEWED * estimate.standard_error()
        || dwarfs(below, above)
        || dwarfs(above, below)
}

/// Whether these `values` have outliers on both sides of their median.
pub(crate) fn has_outliers_on_both_sides(mut values: Vec<f64>) -> bool {
    if values.is_empty() {
        return false;
    }
    let middle = median(&mut values);
    let typical = median(&mut Vec::from_iter(values.iter().map(|value| (value - middle).abs())));
    let (below, above) = (middle - values[0], values[values.len() - 1] - middle);
    below.min(above) > OUTLIER * typical
}
