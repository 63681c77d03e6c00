//! Our searches on a job.

use std::cell::Cell;
use std::time::{Duration, Instant};

use microbat::prelude::*;

use super::{Job, Variable};
use crate::Result;
use crate::designs::Condition;

/// The space of these `variables`, each of which is named by its index.
pub fn space(variables: &[Variable], conditions: &[Condition]) -> ParameterSpace {
    let mut space = ParameterSpace::new();
    for (index, &variable) in variables.iter().enumerate() {
        let name = index.to_string();
        let declare = |space: ParameterSpace| match variable {
            Variable::Real(low, high) => space.real(name, low..=high),
            Variable::LogReal(low, high) => space.log_real(name, low..=high),
            Variable::Integer(low, high) => space.integer(name, low..=high),
            Variable::Choice(count) => space.choice(name, 0..count),
            Variable::Bit => space.choice(name, 0..2),
        };
        space = match conditions.iter().find(|condition| condition.variable == index) {
            Some(condition) => space.when(condition.choice.to_string(), condition.option, declare),
            None => declare(space),
        };
    }
    space
}

/// The values of a `point` of such a space of this `size`, with NaN for those that are inactive.
pub fn values(point: &Parameters, size: usize) -> Vec<f64> {
    let mut values = vec![f64::NAN; size];
    for (name, text) in point.values() {
        let index: usize = name.parse().expect("a name is an index");
        values[index] = text.parse().expect("an option is a number");
    }
    values
}

/// The best cost that `optimizer` finds, and the time that it takes for each evaluation.
pub fn run(
    job: &Job,
    optimizer: impl Optimizer<ParameterSpace>,
    budget: u64,
    seed: u64,
) -> Result<(f64, Duration)> {
    let in_job = Cell::new(Duration::ZERO);
    let cost = |point: &Parameters| {
        let began = Instant::now();
        let cost = (job.cost)(&values(point, job.variables.len()));
        in_job.set(in_job.get() + began.elapsed());
        cost
    };
    let search = Search::new(cost, space(&job.variables, &[]), optimizer);
    let outcome = search.max_evaluations(budget).seed(seed).run()?;
    Ok((outcome.cost(), outcome.elapsed().saturating_sub(in_job.get()).div_f64(budget as f64)))
}
