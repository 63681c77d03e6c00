//! A run on a real function, scored by the share of targets that it reaches.

use microbat::prelude::*;

use crate::Result;
use crate::problems::Direction;
use crate::problems::reals::Instance;
use crate::score::{Goal, Meter};

const TARGETS: u32 = 51;

/// How far a target is above the optimum: from 1e-8 to 100, five to a decade.
fn margin(target: u32) -> f64 {
    10_f64.powf(f64::from(target) / 5.0 - 8.0)
}

/// One optimizer's run on an instance.
pub struct Trial<'a> {
    pub(crate) instance: &'a Instance,
    pub(crate) budget: u64,
    pub(crate) seed: u64,
    meter: Meter,
}

impl<'a> Trial<'a> {
    /// A run of `budget` evaluations.
    pub fn new(instance: &'a Instance, budget: u64, seed: u64) -> Self {
        let meter = Meter::new(Goal { direction: Direction::Minimize, optimum: None, budget });
        Self { instance, budget, seed, meter }
    }

    /// Runs one of microbat's optimizers, and returns the share of targets reached.
    pub fn microbat(self, optimizer: impl Optimizer<RealSpace>) -> Result<f64> {
        let space = RealSpace::new(self.instance.bounds().to_vec());
        let search = Search::new(|point: &[f64]| self.evaluate(point), space, optimizer);
        search.seed(self.seed).max_evaluations(self.budget).target(self.last_target()).run()?;
        Ok(self.share())
    }

    pub(crate) fn evaluate(&self, point: &[f64]) -> f64 {
        self.meter.record(Constrained::feasible(self.instance.value(point))).value()
    }

    pub(crate) fn last_target(&self) -> f64 {
        self.instance.optimum + margin(0)
    }

    pub(crate) fn share(&self) -> f64 {
        share_reached(self.meter.score().value, self.instance.optimum)
    }
}

fn share_reached(best: f64, optimum: f64) -> f64 {
    let reached = (0..TARGETS).filter(|&target| best <= optimum + margin(target));
    reached.count() as f64 / f64::from(TARGETS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_targets_run_from_a_hundred_to_a_hundred_millionth() {
        let reached = |gap: f64| (51.0 * share_reached(gap - 7.0, -7.0)).round();
        assert_eq!([101.0, 99.0, 0.9, 1.1e-8, 0.9e-8].map(reached), [0.0, 1.0, 11.0, 50.0, 51.0]);
    }
}
