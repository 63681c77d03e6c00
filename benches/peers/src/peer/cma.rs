//! CMA-ES with restarts on real functions, from the cmaes crate and from genoxide.

use std::ops::RangeInclusive;

use cmaes::DVector;
use cmaes::restart::{RestartOptions, RestartStrategy};
use genoxide::prelude::{Cmaes, Engine, Real, Reals, Stop};

use crate::Result;
use crate::targets::Trial;

/// Where the cmaes crate starts a run, as shares of each range. It takes its first step size from
/// the width, and does worse with the whole range.
const STARTS: RangeInclusive<f64> = 0.3..=0.7;
/// How far the bend of [`fold`] reaches to either side of a bound, as a share of the range.
const BEND: f64 = 0.05;

/// How the population changes from one restart to the next.
#[derive(Clone, Copy)]
pub enum Restarts {
    /// It doubles.
    Ipop,
    /// Doubling runs take turns with small, local ones.
    Bipop,
}

/// Runs the cmaes crate, which has the active update, and returns the share of targets reached.
pub fn active(trial: Trial, restarts: Restarts) -> Result<f64> {
    let strategy = match restarts {
        Restarts::Ipop => RestartStrategy::IPOP(Default::default()),
        Restarts::Bipop => RestartStrategy::BIPOP(Default::default()),
    };
    let bounds = trial.instance.bounds();
    let restarter = RestartOptions::new(bounds.len(), STARTS, strategy)
        // BIPOP limits its local runs only if there is a limit for each run.
        .max_function_evals_per_run(usize::try_from(trial.budget)?)
        .fun_target(trial.last_target())
        .seed(trial.seed)
        .build()
        .map_err(|error| format!("cmaes refuses its options: {error:?}"))?;
    let (mut point, mut calls) = (vec![0.0; bounds.len()], 0);
    restarter.run_with_reuse(|unbounded: &DVector<f64>| {
        calls += 1;
        if calls > trial.budget {
            // The crate checks its total only between runs, but a NaN stops it at once.
            return f64::NAN;
        }
        for ((x, range), &share) in point.iter_mut().zip(bounds).zip(unbounded) {
            *x = range.start() + fold(share) * (range.end() - range.start());
        }
        trial.evaluate(&point)
    });
    Ok(trial.share())
}

/// Runs genoxide, which has no active update, and returns the share of targets reached.
pub fn genoxide(trial: Trial, restarts: Restarts) -> Result<f64> {
    let restarts = match restarts {
        Restarts::Ipop => genoxide::algorithm::cmaes::Restarts::Ipop,
        Restarts::Bipop => genoxide::algorithm::cmaes::Restarts::Bipop,
    };
    let builder = Cmaes::builder(Real::new(trial.instance.bounds().to_vec())?);
    let algorithm = builder.restarts(restarts).minimize().seed(trial.seed).build()?;
    let stop = Stop::evaluations(trial.budget).or(Stop::target(trial.last_target()));
    Engine::new(algorithm, |point: &Reals| trial.evaluate(point)).stop_when(stop).run()?;
    Ok(trial.share())
}

/// Mirrors the line into `0..=1`, because the cmaes crate has no bounds. The turns are parabolas,
/// so that an optimum on a bound becomes a smooth minimum, and the middle is left as it is.
fn fold(x: f64) -> f64 {
    let width = 1.0 + 2.0 * BEND;
    let from_low = width - ((x + BEND).rem_euclid(2.0 * width) - width).abs();
    let parabola = |distance: f64| distance * distance / (4.0 * BEND);
    if from_low < 2.0 * BEND {
        parabola(from_low)
    } else if width - from_low < 2.0 * BEND {
        1.0 - parabola(width - from_low)
    } else {
        from_low - BEND
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::reals::LANDSCAPES;

    #[test]
    fn the_fold_keeps_the_middle_and_turns_on_the_bounds() {
        let pairs = [(0.3, 0.3), (-0.05, 0.0), (1.05, 1.0), (0.0, 0.0125), (-0.4, 0.3), (1.4, 0.7)];
        for (x, folded) in pairs {
            assert!((fold(x) - folded).abs() < 1e-12, "{x}");
        }
    }

    #[test]
    fn each_peer_solves_a_bowl_on_the_bounds_but_not_past_its_budget() -> Result<()> {
        let bowl = LANDSCAPES.iter().find(|landscape| landscape.name == "bowl-on-bounds");
        let instance = bowl.ok_or("no such function")?.instance(2, 1);
        for peer in [active, genoxide] {
            for restarts in [Restarts::Ipop, Restarts::Bipop] {
                assert_eq!(peer(Trial::new(&instance, 4000, 1), restarts)?, 1.0);
                assert!(peer(Trial::new(&instance, 20, 1), restarts)? < 0.5);
            }
        }
        Ok(())
    }
}
