//! A normal distribution on each axis, which follows the slope and the curvature of the mean cost.

use crate::Rng;
use crate::space::Axis;

/// The deviation with which a descent begins, and the most that it may grow to.
const FIRST_DEVIATION: f64 = 0.2;
const LARGEST_DEVIATION: f64 = 0.3;

/// The deviation of a whole number stays above this many units, so that its neighbours are tried.
const LEAST_WHOLE_DEVIATION: f64 = 0.3;

/// A step is this many deviations for each standard error of the slope, up to the longest.
const RATE: f64 = 0.3;
const LONGEST_STEP: f64 = 1.0;

/// The most by which the logarithm of a deviation changes in a generation.
const LARGEST_RESCALING: f64 = 0.5;

/// The weight of an axis's own curvature. The mean of all has the rest, and far less noise.
const OWN_CURVATURE: f64 = 0.6;

/// All positions and deviations are shares of an axis.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Quantities {
    centre: Vec<f64>,
    /// The average of the recent centres, which has less of their noise.
    average: Vec<f64>,
    deviations: Vec<f64>,
}

impl Quantities {
    pub fn new(axes: &[Axis]) -> Self {
        let centre = Vec::from_iter(axes.iter().map(Axis::share));
        Self { average: centre.clone(), centre, deviations: vec![FIRST_DEVIATION; axes.len()] }
    }

    /// Standard normal draws in mirrored pairs, whose differences show the slope alone.
    pub fn draw(&self, count: usize, rng: &mut Rng) -> Vec<Vec<f64>> {
        let mut draws = Vec::with_capacity(count);
        while draws.len() < count {
            let draw = Vec::from_iter(self.centre.iter().map(|_| rng.normal()));
            draws.push(draw.iter().map(|it| -it).collect());
            draws.push(draw);
        }
        draws
    }

    /// Where `draw` lies on one `axis`. It may be past an end.
    pub fn share(&self, axis: usize, draw: &[f64]) -> f64 {
        self.centre[axis] + self.deviations[axis] * draw[axis]
    }

    /// Moves by the `residuals` of these `draws`, and gives the new centre this `weight` in the average.
    pub fn learn(&mut self, axes: &[Axis], draws: &[Vec<f64>], residuals: &[f64], weight: f64) {
        let (mut slopes, mut curvatures) = (vec![0.0; axes.len()], vec![0.0; axes.len()]);
        for (draw, residual) in draws.iter().zip(residuals) {
            let residual = residual / libm::sqrt(draws.len() as f64);
            for (axis, z) in draw.iter().enumerate() {
                slopes[axis] += residual * z;
                curvatures[axis] += residual * (z * z - 1.0) / 2.0;
            }
        }
        let steepest = slopes.iter().fold(0.0, |most: f64, it| most.max(it.abs()));
        let rate = RATE.min(LONGEST_STEP / steepest);
        let mean_curvature = curvatures.iter().sum::<f64>() / axes.len() as f64;
        for (index, axis) in axes.iter().enumerate() {
            let deviation = self.deviations[index];
            // A centre that may pass a bound stays there, where noise would push one off it.
            let centre = self.centre[index] - rate * slopes[index] * deviation;
            self.centre[index] = centre.clamp(-deviation, 1.0 + deviation);
            self.average[index] += weight * (self.centre[index] - self.average[index]);

            let curvature =
                OWN_CURVATURE * curvatures[index] + (1.0 - OWN_CURVATURE) * mean_curvature;
            let rescaling = (-rate * curvature).clamp(-LARGEST_RESCALING, LARGEST_RESCALING);
            let least = match axis.is_whole {
                true => LEAST_WHOLE_DEVIATION / (2.0 * axis.radius() + 1.0),
                false => f64::EPSILON,
            };
            self.deviations[index] =
                (deviation * libm::exp(rescaling)).clamp(least, LARGEST_DEVIATION);
        }
    }

    /// The average of the recent centres, and the latest.
    pub fn centres(&self) -> [&[f64]; 2] {
        [&self.average, &self.centre]
    }
}
