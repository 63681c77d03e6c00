//! The covariance of a Gaussian process, and learning its parameters.

/// The likeliest weighted squared distance between two points.
const LIKELY_REACH: f64 = 1.8;

/// The likeliest variance of the noise.
const LIKELY_NOISE: f64 = 1e-4;

/// The prior variance of the logarithm of a weight, or of the noise.
const PRIOR_VARIANCE: f64 = 2.0;

/// The same for a model of values, which may be nearly linear and free of noise.
const PRIOR_VARIANCE_OF_VALUES: f64 = 4.0;

/// The first, the least and the largest step in such a logarithm.
const FIRST_STEP: f64 = 0.3;
const LEAST_STEP: f64 = 0.03;
const LARGEST_STEP: f64 = 0.6;

/// A step grows by the first factor while its slope keeps its sign, and otherwise shrinks by the second.
const STEP_GROWTH: f64 = 1.2;
const STEP_SHRINKAGE: f64 = 0.5;

/// A logarithm stays within this far below its prior, and this far above.
const FARTHEST_BELOW: f64 = 16.0;
const FARTHEST_ABOVE: f64 = 8.0;

/// How much each feature matters, and how rough the targets are.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Kernel {
    /// The weight of each feature, and then the noise.
    parameters: Vec<Parameter>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Parameter {
    log: f64,
    /// The last step in that logarithm, with its sign.
    step: f64,
}

impl Kernel {
    /// The kernel that is likeliest before any fit.
    pub fn new(priors: &[f64]) -> Self {
        Self { parameters: priors.iter().map(|&log| Parameter { log, step: FIRST_STEP }).collect() }
    }

    /// Whether it has been fitted to points of so many `features`.
    pub fn is_for(&self, features: usize) -> bool {
        self.parameters.len() == features + 1
    }

    /// The weight of each of so many `features`; all alike before the first fit.
    pub fn weights(&self, features: usize) -> Vec<f64> {
        let weight = |at| self.parameters.get(at).map_or(1.0, |it: &Parameter| libm::exp(it.log));
        (0..features).map(weight).collect()
    }

    /// The variance of the noise, as a share of the signal's.
    pub fn noise(&self) -> f64 {
        self.parameters.last().map_or(1.0, |noise| libm::exp(noise.log))
    }

    /// Takes a step of Rprop (Riedmiller and Braun, 1993), which heeds only the signs of the slopes.
    pub fn climb(&mut self, likelihood_slopes: &[f64], priors: &[f64], is_values: bool) {
        let variance = if is_values { PRIOR_VARIANCE_OF_VALUES } else { PRIOR_VARIANCE };
        for ((parameter, slope), prior) in
            self.parameters.iter_mut().zip(likelihood_slopes).zip(priors)
        {
            let Parameter { log, step } = parameter;
            let slope = slope - (*log - prior) / variance;
            let growth = if slope * *step > 0.0 { STEP_GROWTH } else { STEP_SHRINKAGE };
            *step = (growth * step.abs()).clamp(LEAST_STEP, LARGEST_STEP).copysign(slope);
            *log = (*log + *step).clamp(prior - FARTHEST_BELOW, prior + FARTHEST_ABOVE);
        }
    }
}

/// The squared difference of two features. Labels are just the same or different.
pub fn apart(a: f64, b: f64) -> f64 {
    let square = (a - b) * (a - b);
    if square < 1.0 { square } else { 1.0 }
}

/// The squared distance between two points, with these `weights` on their features.
pub fn distance(a: &[f64], b: &[f64], weights: &[f64]) -> f64 {
    a.iter().zip(b).zip(weights).map(|((&a, &b), weight)| weight * apart(a, b)).sum()
}

/// The rational quadratic covariance, which sees several scales at once and takes no exponential.
pub fn covariance(distance: f64) -> f64 {
    1.0 / ((1.0 + distance) * (1.0 + distance))
}

/// The slope of that covariance in the distance.
pub fn covariance_slope(distance: f64) -> f64 {
    -2.0 / ((1.0 + distance) * (1.0 + distance) * (1.0 + distance))
}

/// The likeliest logarithms before any fit: those by which the `points` are moderately far apart.
pub fn priors(points: &[&[f64]]) -> Vec<f64> {
    let features = points[0].len();
    let spread = |at: usize| {
        let pairs = points.iter().zip(points.iter().cycle().skip(points.len() / 2));
        pairs.map(|(a, b)| apart(a[at], b[at])).sum::<f64>() / points.len() as f64
    };
    let spreads = Vec::from_iter((0..features).map(spread));
    let mean = spreads.iter().sum::<f64>() / features as f64 + 1e-24;
    let weight =
        |spread: &f64| LIKELY_REACH / features as f64 / libm::sqrt((spread + 1e-3 * mean) * mean);
    spreads.iter().map(weight).chain([LIKELY_NOISE]).map(libm::log).collect()
}
