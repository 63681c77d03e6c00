//! microbat's methods on a problem with several objectives.

use microbat::prelude::*;

use super::{Front, Function, Objectives, Problem, Reading};
use crate::Result;

/// One of our methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The default hybrid.
    Hybrid,
    /// Our NSGA-II.
    Nsga2,
}

struct Task {
    method: Method,
    seed: u64,
    scale: f64,
    budget: u64,
    count: usize,
}

/// The feasible front of one run with the first objective multiplied by `scale`. The values are
/// those that the method saw: the caller divides by `scale` again.
pub fn front(problem: &Problem, method: Method, seed: u64, scale: f64) -> Result<Front> {
    let task = Task { method, seed, scale, budget: problem.budget(), count: problem.count };
    match &problem.objectives {
        Objectives::Bits(size, function) => task.on(BitstringSpace::new(*size), function),
        Objectives::Permutation(size, function) => task.on(PermutationSpace::new(*size), function),
        Objectives::Integers(bounds, are_labels, function) => {
            let labels = 0..if *are_labels { bounds.len() } else { 0 };
            task.on(IntegerSpace::new(bounds.clone()).categorical(labels), function)
        }
        Objectives::Reals(bounds, function) => task.on(RealSpace::new(bounds.clone()), function),
    }
}

impl Task {
    fn on<S: SearchSpace>(&self, space: S, function: &Function<S::Point>) -> Result<Front> {
        match self.count {
            2 => self.search::<S, 2>(space, function),
            3 => self.search::<S, 3>(space, function),
            5 => self.search::<S, 5>(space, function),
            count => Err(format!("no search is compiled for {count} objectives").into()),
        }
    }

    fn search<S: SearchSpace, const M: usize>(
        &self,
        space: S,
        function: &Function<S::Point>,
    ) -> Result<Front> {
        let cost = |point: &S::Point| {
            let Reading { mut values, violation } = function(point);
            values[0] *= self.scale;
            Constrained::new(Pareto::<[f64; M]>(std::array::from_fn(|nth| values[nth])), violation)
        };
        let (seed, budget) = (self.seed, self.budget);
        let outcome = match self.method {
            Method::Hybrid => {
                Search::new(cost, space, Hybrid::default()).seed(seed).max_evaluations(budget).run()
            }
            Method::Nsga2 => {
                Search::new(cost, space, Nsga2::default()).seed(seed).max_evaluations(budget).run()
            }
        }?;
        let costs = outcome.front().iter().flat_map(Solution::cost);
        Ok(costs.map(|cost| Reading::of(cost.value().0).values).collect())
    }
}
