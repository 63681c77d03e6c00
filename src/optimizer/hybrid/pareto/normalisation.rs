//! Making objectives of any units comparable.

use super::scalarisation::Scalarisation;
use super::weights;
use crate::front::{Cloud, Front, Scale, loss};
use crate::{Cost, Point, Rng, Solution};

/// A range below this counts as none.
const NO_RANGE: f64 = 1e-300;

/// A sample that is this many times as far from the best as the one before is taken for a penalty.
const PENALTY_RATIO: f64 = 1e6;

/// The weight of the other objectives at a corner of the front.
const CORNER_WEIGHT: f64 = 0.001;

/// A range shrinks to no less than this share at a time, as the front may be a mere cluster.
const LEAST_SHRUNK: f64 = 0.03;

/// A point within this share of the best in an objective is at an end.
const NEAR_END: f64 = 0.001;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Normalisation {
    /// The range of each objective: among samples at first, and then on the front.
    scale: Scale,
    /// Its radius among the samples. Every function is given in these units, so that temperatures
    /// and remembered rises hold from one to the next.
    spread: Vec<f64>,
}

impl Normalisation {
    pub fn new(samples: &Cloud) -> Self {
        let mut scale = samples.scale();
        for (objective, (radius, low)) in scale.radius.iter_mut().zip(&scale.low).enumerate() {
            // A huge penalty for a few samples would hide all that differs among the others.
            let mut radii =
                Vec::from_iter(samples.rows().map(|row| row[objective] / 2.0 - low / 2.0));
            radii.sort_by(f64::total_cmp);
            let below =
                radii.windows(2).find(|pair| pair[0] > 0.0 && pair[1] > PENALTY_RATIO * pair[0]);
            *radius = below.map_or(*radius, |pair| pair[0]);
            *radius = [*radius, low.abs()].into_iter().find(|size| *size > NO_RANGE).unwrap_or(1.0);
        }
        Self { spread: scale.radius.clone(), scale }
    }

    pub fn is_set(&self) -> bool {
        !self.spread.is_empty()
    }

    /// The sum with these `weights` on the shares of the scale.
    pub fn sum(&self, weights: &[f64]) -> Scalarisation {
        let (Scale { low, radius }, unit) = (&self.scale, self.unit(|i| weights[i]));
        Scalarisation::sum((0..low.len()).map(|i| [low[i], weights[i] * unit / radius[i]]))
    }

    /// The Chebyshev function whose `reference` is at these shares of the scale.
    pub fn chebyshev(&self, reference: &[f64]) -> Scalarisation {
        let (Scale { low, radius }, unit) = (&self.scale, self.unit(|_| 1.0));
        let origin = |i: usize| low[i] + 2.0 * (reference[i] * radius[i]);
        let unit = unit * libm::sqrt(low.len() as f64);
        Scalarisation::chebyshev((0..low.len()).map(|i| [origin(i), unit / radius[i]]))
    }

    /// The sum with these `weights`, unless that would only lead to an end of the `front` again, as
    /// it does where the front is concave.
    pub fn function_for<P: ?Sized + Point, C: Cost>(
        &self,
        weights: Vec<f64>,
        front: &Front<P, C>,
        rng: &mut Rng,
    ) -> Scalarisation {
        let sum = self.sum(&weights);
        let is_end = |(_, best): (_, &Solution<P, C>)| {
            (0..C::OBJECTIVES).any(|i| self.scale.share(i, loss(best.score(), i)) < NEAR_END)
        };
        if sum.least_on(front).is_some_and(is_end) {
            self.chebyshev(&weights::reference(weights, rng))
        } else {
            sum
        }
    }

    /// The factor by which a sum with these weights spreads over about 1 among the samples.
    fn unit(&self, weight: impl Fn(usize) -> f64) -> f64 {
        let spreads = self.spread.iter().zip(&self.scale.radius).enumerate();
        let squares =
            spreads.map(|(i, (spread, radius))| weight(i) * spread / radius).map(|it| it * it);
        0.5 / libm::sqrt(squares.sum::<f64>()).clamp(1e-100, 1e100)
    }

    /// Takes the scale from the corners of the front: the points that are best in one objective, or
    /// in all but one. The others count a little, so that a point which is far worse for next to
    /// nothing cannot stretch the scale.
    pub fn rescale<P: ?Sized + Point, C: Cost>(&mut self, front: &Front<P, C>) {
        let mut corners = Vec::new();
        for objective in 0..C::OBJECTIVES {
            for (one, others) in [(1.0, CORNER_WEIGHT), (CORNER_WEIGHT, 1.0)] {
                let function = self.sum(&weights::corner(C::OBJECTIVES, objective, one, others));
                corners.extend(function.least_on(front).map(|(_, corner)| corner));
            }
        }
        let Scale { low, radius } = Cloud::of::<P, C>(corners).scale();
        for (ours, found) in
            self.scale.radius.iter_mut().zip(radius).filter(|(_, found)| *found > NO_RANGE)
        {
            *ours = found.max(LEAST_SHRUNK * *ours);
        }
        self.scale.low = low;
    }
}
