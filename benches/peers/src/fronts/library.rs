//! genoxide's test problems on reals, as problems of this benchmark.

use genoxide::multi::problems::{MultiProblem, boxed};
use genoxide::prelude::Real;

use super::{Objectives, Problem, Reading};

/// Wraps one of genoxide's problems. A point at which it is undefined counts as infeasible.
pub fn borrowed<const M: usize>(
    name: &str,
    problem: impl MultiProblem<M, Representation = Real> + Send + 'static,
) -> Problem {
    let problem = boxed(problem);
    let bounds = problem.real().bounds().to_vec();
    let function = move |point: &[f64]| {
        let scores = problem.evaluate(&point.to_vec().into());
        match scores.values() {
            Some(values) => Reading::of(values).violating(scores.violation()),
            None => Reading::default().violating(f64::MAX),
        }
    };
    Problem::new(name, M, Objectives::Reals(bounds, Box::new(function)))
}
