//! Our searches on a job.

use std::cell::Cell;
use std::time::{Duration, Instant};

use microbat::prelude::*;

use super::{Job, Variable};
use crate::Result;

/// The best cost that `optimizer` finds, and the time that it takes for each evaluation.
pub fn run(
    job: &Job,
    optimizer: impl Optimizer<ParameterSpace>,
    budget: u64,
    seed: u64,
) -> Result<(f64, Duration)> {
    let named =
        Vec::from_iter(job.variables.iter().enumerate().map(|(at, &of)| (at.to_string(), of)));
    let declare = |space: ParameterSpace, (name, variable): &(String, Variable)| match *variable {
        Variable::Real(low, high) => space.real(name, low..=high),
        Variable::LogReal(low, high) => space.log_real(name, low..=high),
        Variable::Integer(low, high) => space.integer(name, low..=high),
        Variable::Choice(count) => space.choice(name, 0..count),
        Variable::Bit => space.choice(name, 0..2),
    };
    let in_job = Cell::new(Duration::ZERO);
    let cost = |point: &Parameters| {
        let began = Instant::now();
        let values: std::result::Result<Vec<f64>, _> =
            point.values().map(|(_, text)| text.parse()).collect();
        let cost = values.map(|values| (job.cost)(&values));
        in_job.set(in_job.get() + began.elapsed());
        cost
    };
    let search = Search::new(cost, named.iter().fold(ParameterSpace::new(), declare), optimizer);
    let outcome = search.max_evaluations(budget).seed(seed).run()?;
    Ok((outcome.cost(), outcome.elapsed().saturating_sub(in_job.get()).div_f64(budget as f64)))
}
