//! Rising functions that make a number easier to model.

use super::normal::Logarithm;

/// How a number becomes the target of a process.
#[derive(Clone)]
pub enum Warp {
    /// The share of the way from `low` to `high`, bent.
    Smooth { low: f64, high: f64, bend: Bend },
    /// A function of the rank among these sorted values.
    Ranks(Vec<f64>),
}

/// What is done to a share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bend {
    None,
    /// The logarithm of its distance from a pole this far below 0, which draws in high values.
    Below(f64),
    /// The same from a pole this far above 1, which draws in low values.
    Above(f64),
}

/// The distances of the poles.
const POLES: [f64; 8] = [1.0, 0.3, 0.1, 0.03, 1e-2, 1e-3, 1e-4, 1e-6];

impl Bend {
    fn apply(self, share: f64) -> f64 {
        match self {
            Self::None => share,
            // Past the last value, a straight line takes over.
            Self::Below(pole) if share < 0.0 => share / pole,
            Self::Below(pole) => libm::log1p(share / pole),
            Self::Above(pole) => -Self::Below(pole).apply(1.0 - share),
        }
    }

    /// By how much a share falls when its target goes from `target` down by `fall`, and the slope of that
    /// in the fall. No share falls past a pole.
    fn unbent_fall(self, target: f64, fall: f64) -> (f64, f64) {
        match self {
            Self::None => (fall, 1.0),
            Self::Below(pole) => {
                let to_pole = pole * libm::exp(target.max(0.0));
                (-to_pole * libm::expm1(-fall), to_pole * libm::exp(-fall))
            }
            Self::Above(pole) => {
                let (to_pole, fall) = (pole * libm::exp((-target).max(0.0)), fall.min(20.0));
                (to_pole * libm::expm1(fall), to_pole * libm::exp(fall))
            }
        }
    }

    fn slope(self, share: f64) -> f64 {
        match self {
            Self::None => 1.0,
            Self::Below(pole) => 1.0 / (pole + share.max(0.0)),
            Self::Above(pole) => Self::Below(pole).slope(1.0 - share),
        }
    }
}

impl Warp {
    /// The smooth warps of some `values`, which must differ.
    pub fn all_smooth(values: &[f64]) -> Vec<Self> {
        let low = values.iter().copied().fold(f64::INFINITY, f64::min);
        let high = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let mut bends = vec![Bend::None];
        bends.extend(POLES.into_iter().flat_map(|pole| [Bend::Below(pole), Bend::Above(pole)]));
        bends.into_iter().map(|bend| Self::Smooth { low, high, bend }).collect()
    }

    pub fn ranks(values: &[f64]) -> Self {
        let mut sorted = values.to_vec();
        sorted.sort_by(f64::total_cmp);
        Self::Ranks(sorted)
    }

    pub fn apply(&self, value: f64) -> f64 {
        match self {
            Self::Smooth { low, high, bend } => bend.apply(share(value, *low, *high)),
            Self::Ranks(sorted) => {
                let better = sorted.partition_point(|&other| other < value);
                let no_worse = sorted.partition_point(|&other| other <= value);
                let share = (better + no_worse).min(2 * sorted.len() - 1) as f64
                    / 2.0
                    / sorted.len() as f64;
                // A smooth cost is flat near its least, and steep far from it.
                share - 0.5 * libm::log(1.0 - share)
            }
        }
    }

    pub fn apply_all(&self, values: &[f64]) -> Vec<f64> {
        values.iter().map(|&value| self.apply(value)).collect()
    }

    /// What the value gains when its target goes from `target` down by a fall with this logarithm: as a
    /// logarithm up to a constant, and with its slope in the other.
    pub fn gain(&self, target: f64, log_fall: f64) -> Logarithm {
        let Self::Smooth { bend, .. } = self else {
            return Logarithm { value: log_fall, slope: 1.0 };
        };
        // Any smaller fall is as good as linear.
        let fall = libm::exp(log_fall.max(-30.0));
        let (gain, slope) = bend.unbent_fall(target, fall);
        Logarithm { value: log_fall + libm::log(gain / fall), slope: slope * fall / gain }
    }

    /// The sum of the logarithms of its slopes at the `values` that it was made for; 0 for ranks.
    pub fn log_slopes(&self, values: &[f64]) -> f64 {
        let Self::Smooth { low, high, bend } = *self else { return 0.0 };
        let width = libm::log(high / 2.0 - low / 2.0);
        // A pole is placed by an extreme value, whose own slope would flatter it. So that gets the mean slope.
        let mean_slope = bend.apply(1.0) - bend.apply(0.0);
        let slope = |value: f64| {
            if value == low || value == high {
                mean_slope
            } else {
                bend.slope(share(value, low, high))
            }
        };
        values.iter().map(|&value| libm::log(slope(value)) - width).sum()
    }
}

/// Halving first keeps the differences from overflowing.
fn share(value: f64, low: f64, high: f64) -> f64 {
    ((value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0).max(f64::MIN_POSITIVE)).clamp(-1e9, 1e9)
}
