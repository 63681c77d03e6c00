//! The mean of samples, and how far it can be trusted.

use std::fmt;

use super::{Cost, Direction, Score};

/// What fresh samples say of the mean cost of a [`Noisy`](crate::Noisy) objective at one point.
/// It prints as `12.34 ± 0.05 (1000 samples)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Estimate {
    samples: u64,
    mean: f64,
    /// The sum of the squared deviations from the mean.
    squares: f64,
    violation: f64,
}

impl Estimate {
    /// The mean of the samples. For a `Constrained` cost it is that of the value.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The standard error of the mean: the truth is within two of these about 19 times in 20. It is
    /// infinite if there is only one sample.
    pub fn standard_error(&self) -> f64 {
        let count = self.samples as f64;
        let error = libm::sqrt(self.squares / (count * (count - 1.0)));
        if error.is_nan() { f64::INFINITY } else { error }
    }

    /// How many samples there are. Any that were NaN or failed are left out.
    pub fn samples(&self) -> u64 {
        self.samples
    }

    pub(crate) fn of_values(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        values.into_iter().map(|value| Self::one(value, 0.0)).reduce(Self::pooled)
    }

    /// That of the `samples` which have a cost, if any has.
    pub(crate) fn of<C: Cost>(samples: &[Score<C>]) -> Option<Self> {
        let costs = samples.iter().filter_map(Score::cost);
        costs.map(|cost| Self::one(cost.plot_value(), cost.infeasibility())).reduce(Self::pooled)
    }

    fn one(mean: f64, violation: f64) -> Self {
        Self { samples: 1, mean, squares: 0.0, violation }
    }

    /// The estimate from the samples of both, by the update of Chan, Golub and LeVeque.
    pub(crate) fn pooled(self, other: Self) -> Self {
        let samples = self.samples + other.samples;
        let share = other.samples as f64 / samples as f64;
        // An infinity has no difference to go a share of.
        let mix = |a: f64, b: f64| {
            if (b - a).is_finite() { a + share * (b - a) } else { a / 2.0 + b / 2.0 }
        };
        let between =
            (other.mean - self.mean) * (other.mean - self.mean) * share * self.samples as f64;
        Self {
            samples,
            mean: mix(self.mean, other.mean),
            squares: self.squares + other.squares + between,
            violation: mix(self.violation, other.violation),
        }
    }

    /// The mean as a score, made worse by so many standard `errors`.
    pub(crate) fn score<C: Cost>(&self, errors: f64, direction: Direction) -> Score<C> {
        let margin = if errors > 0.0 { errors * self.standard_error() } else { 0.0 };
        Score::of(C::from_means(self.mean + direction.sign() * margin, self.violation), direction)
    }
}

impl<C: Cost> Score<C> {
    /// The mean of one or more `samples`. It has no cost if most of them have none.
    pub(crate) fn mean(samples: &[Self]) -> Self {
        let direction = samples[0].direction();
        let estimate = Estimate::of(samples).filter(|it| 2 * it.samples >= samples.len() as u64);
        estimate.map_or(Self::last(direction), |estimate| estimate.score(0.0, direction))
    }

    /// The violation, and the value with the sign by which lower is better.
    pub(crate) fn loss(&self) -> Option<[f64; 2]> {
        self.cost().map(|cost| [cost.infeasibility(), self.direction().sign() * cost.plot_value()])
    }

    /// The value of its [loss](Self::loss), if there is no violation.
    pub(crate) fn feasible_loss(&self) -> Option<f64> {
        self.loss().and_then(|[violation, value]| (violation == 0.0).then_some(value))
    }

    /// The score whose [loss](Self::loss) is higher by `rise`.
    pub(crate) fn raised(&self, rise: f64) -> Self {
        let value = |cost: &C| cost.plot_value() + self.direction().sign() * rise;
        let cost = self.cost().and_then(|cost| C::from_means(value(cost), cost.infeasibility()));
        Self::of(cost, self.direction())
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
        write!(f, " ({} sample{})", self.samples, if self.samples == 1 { "" } else { "s" })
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
