//! The functions of real variables, under noise that no two points share.

use std::f64::consts::PI;
use std::sync::Arc;

use super::{Dice, Domain, Noise, Simulation};
use crate::problems::reals::LANDSCAPES;

/// A smaller gap counts as this, since a ratio of two that are nearly 0 says nothing.
pub const SOLVED: f64 = 0.01;

/// How a sample strays from its mean, which is the height above the optimum.
#[derive(Clone, Copy)]
pub enum Distortion {
    /// Normal noise of deviation 2.
    Additive,
    /// A log-normal factor, so that the noise falls with the cost.
    Multiplicative,
    /// One sample in five is off by a Cauchy draw, of at most 100 either way.
    Outliers,
}

impl Distortion {
    fn apply(self, height: f64, dice: &mut Dice) -> f64 {
        match self {
            Self::Additive => height + 2.0 * dice.normal(),
            Self::Multiplicative => height * (dice.normal() - 0.5).exp(),
            Self::Outliers if dice.chance(0.2) => {
                height + (PI * dice.between(-0.5, 0.5)).tan().clamp(-100.0, 100.0)
            }
            Self::Outliers => height,
        }
    }
}

/// Each function in 3, 5 or 10 dimensions, which differ from one `distortion` to the next.
pub fn all(distortion: Distortion) -> Vec<Simulation> {
    let dimensions = [3, 5, 10].into_iter().cycle().skip(distortion as usize);
    let simulations = LANDSCAPES.iter().zip(dimensions).map(|(landscape, dimensions)| {
        let instance = Arc::new(landscape.instance(dimensions, 1));
        let bounds = instance.bounds().iter().cloned().map(|range| range.into_inner()).collect();
        let mean = move |x: &[f64]| instance.value(x) - instance.optimum;
        let height = mean.clone();
        let sample = move |x: &[f64], dice: &mut Dice| distortion.apply(height(x), dice);
        Simulation::new(landscape.name, Domain::Reals(bounds), 0.0, Noise::Separate, sample, mean)
    });
    simulations.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_distortion_scatters_samples_around_the_height() {
        for distortion in [Distortion::Additive, Distortion::Multiplicative, Distortion::Outliers] {
            let dice = &mut Dice::new(1);
            let errors = Vec::from_iter((0..100_000).map(|_| distortion.apply(3.0, dice) - 3.0));
            let (sum, spread) = (errors.iter().sum::<f64>(), super::super::dot(&errors, &errors));
            assert!(spread > 1e5 && sum.abs() < 4.0 * spread.sqrt(), "{sum} of {spread}");
        }
    }
}
