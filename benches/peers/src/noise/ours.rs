//! The default hybrid on a simulation: told of the noise, or given a mean of so many samples.

use std::cell::RefCell;

use microbat::prelude::*;

use super::{Domain, Simulation};
use crate::Result;

/// How a run did.
pub struct Run {
    /// How far the true mean of its point is above the optimum.
    pub gap: f64,
    /// Whether that mean is within two standard errors of its estimate.
    pub is_covered: bool,
}

/// A run of so many `samples`: on a plain mean of `averaged` at a time, or else as `Noisy`.
pub fn run(simulation: &Simulation, averaged: Option<u64>, samples: u64, seed: u64) -> Result<Run> {
    let task = Task { simulation, averaged, samples, seed };
    match &simulation.domain {
        Domain::Integers(bounds) => {
            task.run(IntegerSpace::new(bounds.iter().map(|&(low, high)| low..=high)), |x| x as f64)
        }
        Domain::Reals(bounds) => {
            task.run(RealSpace::new(bounds.iter().map(|&(low, high)| low..=high)), |x| x)
        }
        Domain::Bits(size) => task.run(BitstringSpace::new(*size), f64::from),
        Domain::Permutation(size) => task.run(PermutationSpace::new(*size), |x| x as f64),
    }
}

struct Task<'a> {
    simulation: &'a Simulation,
    averaged: Option<u64>,
    samples: u64,
    seed: u64,
}

impl Task<'_> {
    fn run<T: Copy, S: SearchSpace<Point = [T]>>(
        &self,
        space: S,
        value: fn(T) -> f64,
    ) -> Result<Run>
    where
        [T]: microbat::Point,
    {
        let Simulation { model, optimum, .. } = self.simulation;
        let values = |point: &[T]| Vec::from_iter(point.iter().copied().map(value));
        let sample = |point: &[T], rng: &mut Rng| model.sample(&values(point), rng);
        let outcome = if let Some(count) = self.averaged {
            let rng = RefCell::new(Rng::new(!self.seed));
            let mean = |point: &[T]| {
                (0..count).map(|_| sample(point, &mut rng.borrow_mut())).sum::<f64>() / count as f64
            };
            Search::new(mean, space, Hybrid::default())
                .max_evaluations(self.samples.div_ceil(count))
                .seed(self.seed)
                .run()?
        } else {
            Search::new(Noisy::new(sample), space, Hybrid::default())
                .max_evaluations(self.samples)
                .seed(self.seed)
                .run()?
        };
        let truth = model.mean(&values(outcome.best()));
        let is_covered = outcome
            .estimate()
            .is_some_and(|it| (truth - it.mean()).abs() <= 2.0 * it.standard_error());
        Ok(Run { gap: truth - optimum, is_covered })
    }
}
