//! The mean of samples, and how far it can be trusted.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Cost, Direction, Score};

/// Squares are summed in one of these units, so that they neither overflow nor vanish. Each is a
/// power of two, by which division is exact.
const LARGE_UNIT: f64 = f64::from_bits((1023 + 600) << 52);
const SMALL_UNIT: f64 = 1.0 / LARGE_UNIT;

/// Differences within this range are squared as they are.
const ORDINARY: RangeInclusive<f64> = 1e-120..=1e120;

/// What fresh samples say of the mean cost of a [`Noisy`](crate::Noisy) objective at one point.
/// It prints as `12.34 ± 0.05 (1000 samples)`.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Estimate {
    samples: u64,
    mean: f64,
    /// The sum of the squared deviations from the mean, each measured in the `unit`.
    squares: f64,
    unit: f64,
    violation: f64,
    /// The further samples that were NaN or failed.
    failures: u64,
}

/// An estimate as the first annex of a checkpoint holds it: samples, mean, squares and violation.
#[cfg(feature = "checkpoint")]
pub(crate) type Moments = (u64, f64, f64, f64);

/// What the second annex adds: the failures, the squares in their unit, and that unit.
#[cfg(feature = "checkpoint")]
pub(crate) type Supplement = (u64, f64, f64);

impl Estimate {
    /// The mean of the samples. For a `Constrained` cost it is that of the value.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The standard error of the mean: the truth is within two of these about 19 times in 20. It is
    /// infinite if there is only one sample.
    pub fn standard_error(&self) -> f64 {
        let count = self.samples as f64;
        let error = libm::sqrt(self.squares / (count * (count - 1.0))) * self.unit;
        if error.is_nan() { f64::INFINITY } else { error }
    }

    /// How many samples the mean is of. Any that were NaN or failed are left out.
    pub fn samples(&self) -> u64 {
        self.samples
    }

    /// The share of all the point's fresh samples that were NaN or failed, from 0 to below 1.
    pub fn failure_share(&self) -> f64 {
        self.failures as f64 / self.tries() as f64
    }

    /// The samples, with those that failed.
    pub(crate) fn tries(&self) -> u64 {
        self.samples.saturating_add(self.failures)
    }

    /// The standard deviation of one sample.
    pub(crate) fn deviation(&self) -> f64 {
        self.standard_error() * libm::sqrt(self.samples as f64)
    }

    pub(crate) fn of_values(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        values.into_iter().map(|value| Self::one(value, 0.0)).reduce(Self::pooled)
    }

    /// That of the `samples`, if any has a cost.
    pub(crate) fn of<C: Cost>(samples: &[Score<C>]) -> Option<Self> {
        let costs = samples.iter().filter_map(Score::cost);
        let each = costs.map(|cost| Self::one(cost.plot_value(), cost.infeasibility()));
        let estimate = each.reduce(Self::pooled)?;
        Some(Self { failures: samples.len() as u64 - estimate.samples, ..estimate })
    }

    pub(crate) fn with_violation(self, violation: f64) -> Self {
        Self { violation, ..self }
    }

    pub(crate) fn with_standard_error(self, error: f64) -> Self {
        let (count, unit) = (self.samples as f64, unit_for(error).unwrap_or(1.0));
        Self { squares: (error / unit) * (error / unit) * count * (count - 1.0), unit, ..self }
    }

    fn one(mean: f64, violation: f64) -> Self {
        Self { samples: 1, mean, squares: 0.0, unit: 1.0, violation, failures: 0 }
    }

    /// The estimate from the samples of both, by the update of Chan, Golub and LeVeque.
    pub(crate) fn pooled(self, other: Self) -> Self {
        let samples = self.samples + other.samples;
        let share = other.samples as f64 / samples as f64;
        // An infinity has no difference to go a share of.
        let mix = |a: f64, b: f64| {
            if (b - a).is_finite() { a + share * (b - a) } else { a * (1.0 - share) + b * share }
        };
        let half_apart = other.mean / 2.0 - self.mean / 2.0;
        let needed = [self.needed_unit(), other.needed_unit(), unit_for(half_apart)];
        let unit = needed.into_iter().flatten().reduce(f64::max).unwrap_or(1.0);
        let apart = half_apart / unit * 2.0;
        let between = apart * apart * share * self.samples as f64;
        Self {
            samples,
            mean: mix(self.mean, other.mean),
            squares: self.squares_in(unit) + other.squares_in(unit) + between,
            unit,
            violation: mix(self.violation, other.violation),
            failures: self.failures + other.failures,
        }
    }

    fn needed_unit(&self) -> Option<f64> {
        (self.squares != 0.0).then_some(self.unit)
    }

    fn squares_in(&self, unit: f64) -> f64 {
        if unit == self.unit || self.squares == 0.0 {
            return self.squares;
        }
        let ratio = self.unit / unit;
        self.squares * ratio * ratio
    }

    #[cfg(feature = "checkpoint")]
    pub(crate) fn into_parts(self) -> (Moments, Supplement) {
        let moments = (self.samples, self.mean, self.squares_in(1.0), self.violation);
        (moments, (self.failures, self.squares, self.unit))
    }

    #[cfg(feature = "checkpoint")]
    pub(crate) fn from_parts(moments: Moments, supplement: Option<Supplement>) -> Self {
        let (samples, mean, squares, violation) = moments;
        let (failures, squares, unit) = supplement.unwrap_or((0, squares, 1.0));
        Self { samples, mean, squares, unit, violation, failures }
    }

    /// The mean as a score, made worse by so many standard `errors`.
    pub(crate) fn score<C: Cost>(&self, errors: f64, direction: Direction) -> Score<C> {
        let margin = if errors > 0.0 { errors * self.standard_error() } else { 0.0 };
        Score::of(
            C::from_means(self.mean + direction.sign() * margin, &[self.violation]),
            direction,
        )
    }
}

/// The unit in which a `difference` can be squared, unless any will do.
fn unit_for(difference: f64) -> Option<f64> {
    match difference.abs() {
        0.0 => None,
        size if ORDINARY.contains(&size) => Some(1.0),
        size if size < 1.0 => Some(SMALL_UNIT),
        _ => Some(LARGE_UNIT),
    }
}

impl<C: Cost> Score<C> {
    /// The mean of one or more `samples`. It has no cost if most of them have none.
    pub(crate) fn mean(samples: &[Self]) -> Self {
        let direction = samples[0].direction();
        let estimate = Estimate::of(samples).filter(|it| 2 * it.samples >= samples.len() as u64);
        estimate.map_or(Self::last(direction), |estimate| estimate.score(0.0, direction))
    }

    /// The mean of `samples` by `weights` that add up to 1. It has no cost if any of them has none.
    pub(crate) fn weighted_mean(samples: &[Self], weights: &[f64]) -> Self {
        let (direction, mut value, mut violation) = (samples[0].direction(), 0.0, 0.0);
        for (sample, weight) in samples.iter().zip(weights) {
            let Some(cost) = sample.cost() else { return Self::last(direction) };
            value += weight * cost.plot_value();
            violation += weight * cost.infeasibility();
        }
        Self::of(C::from_means(value, &[violation]), direction)
    }

    /// The violation, and the value with the sign by which lower is better.
    pub(crate) fn loss(&self) -> Option<[f64; 2]> {
        self.cost().map(|cost| [cost.infeasibility(), self.direction().sign() * cost.plot_value()])
    }

    /// The value of its [loss](Self::loss), if that is finite.
    pub(crate) fn finite_loss(&self) -> Option<f64> {
        self.loss().and_then(|[_, value]| value.is_finite().then_some(value))
    }

    /// The value of its [loss](Self::loss), if there is no violation.
    pub(crate) fn feasible_loss(&self) -> Option<f64> {
        self.loss().and_then(|[violation, value]| (violation == 0.0).then_some(value))
    }

    /// The score whose [loss](Self::loss) is higher by `rise`.
    pub(crate) fn raised(&self, rise: f64) -> Self {
        let value = |cost: &C| cost.plot_value() + self.direction().sign() * rise;
        let cost = self.cost().and_then(|cost| C::from_means(value(cost), &[cost.infeasibility()]));
        Self::of(cost, self.direction())
    }
}

impl fmt::Debug for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Estimate");
        fields.field("samples", &self.samples).field("mean", &self.mean);
        fields.field("squares", &self.squares).field("violation", &self.violation);
        if self.unit != 1.0 {
            fields.field("unit", &self.unit);
        }
        if self.failures > 0 {
            fields.field("failures", &self.failures);
        }
        fields.finish()
    }
}

/// The mean is rounded to the second digit of the standard error, unless a precision is given.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mean, error) = (self.mean, self.standard_error());
        if let Some(digits) = f.precision() {
            write!(f, "{mean:.digits$} ± {error:.digits$}")?;
        } else if (1e-9..1e15).contains(&error) {
            let digits = (1.0 - libm::floor(libm::log10(error))).max(0.0) as usize;
            write!(f, "{mean:.digits$} ± {error:.digits$}")?;
        } else if error == 0.0 {
            write!(f, "{mean:?} ± 0")?;
        } else {
            write!(f, "{mean:?} ± {error:.1e}")?;
        }
        write!(f, " ({} sample{}", self.samples, if self.samples == 1 { "" } else { "s" })?;
        if self.failures > 0 {
            write!(f, ", and {} that failed", self.failures)?;
        }
        f.write_str(")")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pooling_gives_the_textbook_figures_in_any_grouping() {
        let of =
            |values: &[f64]| Estimate::of_values(values.iter().map(|value| value + 1e9)).unwrap();
        let values = [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0];
        for estimate in [of(&values), of(&values[..3]).pooled(of(&values[3..]))] {
            assert!((estimate.mean() - 1e9 - 5.0).abs() < 1e-6);
            assert!((estimate.standard_error() - (32.0_f64 / 56.0).sqrt()).abs() < 1e-6);
            assert_eq!(estimate.to_string(), "1000000005.00 ± 0.76 (8 samples)");
            assert_eq!(format!("{estimate:.1}"), "1000000005.0 ± 0.8 (8 samples)");
        }
    }

    #[test]
    fn the_standard_error_follows_any_finite_scale() {
        for scale in [1e-300, 1e-170, 1e-121, 1.0, 1e119, 1e160, 5e307] {
            let estimate =
                Estimate::of_values([-3.0, -1.0, 1.0, 3.0].map(|it| it * scale)).unwrap();
            let error = estimate.standard_error() / scale;
            assert!((error - (20.0_f64 / 12.0).sqrt()).abs() < 1e-12, "{scale:e}: {error}");
        }
        let mixed = Estimate::of_values([0.0, 1e-200, 1.0, 1e200]).unwrap();
        assert!((mixed.standard_error() / 2.5e199 - 1.0).abs() < 1e-12);
    }

    #[test]
    fn failed_samples_are_counted_apart() {
        let samples = [1.0, f64::NAN, 3.0, 2.0].map(|cost| Score::new(cost, Direction::Minimize));
        let estimate = Estimate::of(&samples).unwrap();
        assert_eq!(estimate.failure_share(), 0.25);
        assert_eq!(estimate.to_string(), "2.00 ± 0.58 (3 samples, and 1 that failed)");
    }

    #[test]
    fn constant_lone_and_infinite_samples_are_not_nan() {
        let figures = |values: &[f64]| {
            Estimate::of_values(values.iter().copied()).map(|it| (it.mean(), it.standard_error()))
        };
        assert_eq!(figures(&[0.1; 30]), Some((0.1, 0.0)));
        assert_eq!(figures(&[3.0]), Some((3.0, f64::INFINITY)));
        assert_eq!(figures(&[1.0, f64::INFINITY, 2.0]), Some((f64::INFINITY, f64::INFINITY)));
        assert_eq!(figures(&[]), None);
    }
}
