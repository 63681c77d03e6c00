//! The best costs that Optuna's TPE reaches on each job.

use std::io;

use super::Job;
use crate::optuna::{self, Script, Study};

/// Optuna 5 is multivariate by default. Earlier releases were independent by default.
const SAMPLERS: [&str; 2] = ["multivariate", "independent"];
const SEEDS: u64 = 15;
/// TPE does not know its budget, so one run serves both.
const BUDGETS: [usize; 2] = [100, 300];

/// Runs Optuna on each job that has no record, and saves after each. A job takes a few minutes.
pub fn record(jobs: &[Job]) -> io::Result<()> {
    for job in jobs.iter().filter(|job| recorded(job, BUDGETS[0]).is_empty()) {
        optuna::save(job.name, &study(job)?)?;
    }
    Ok(())
}

/// Each sampler's name and its best cost for each seed, at a budget of 100 or 300.
pub fn recorded(job: &Job, budget: usize) -> Vec<(String, Vec<f64>)> {
    optuna::recorded(&key(job), budget)
}

fn key(job: &Job) -> String {
    optuna::key(job.name, &space(job), &job.probe(8))
}

fn space(job: &Job) -> String {
    Vec::from_iter(job.variables.iter().map(optuna::describe)).join(" ")
}

/// Optuna's version as a comment, and then a row for each sampler and budget.
fn study(job: &Job) -> io::Result<Vec<String>> {
    let (mut script, space) = (Script::start()?, &space(job));
    let mut rows = vec![script.version.clone()];
    for sampler in SAMPLERS {
        let mut runs = Vec::new();
        for seed in 1..=SEEDS {
            let mut costs = Vec::new();
            script.run(
                &Study { sampler, seed, trials: BUDGETS[1], objectives: 1, space },
                |x| {
                    let cost = (job.cost)(x);
                    costs.push(cost);
                    vec![cost]
                },
            )?;
            runs.push(costs);
        }
        for budget in BUDGETS {
            let best = |costs: &Vec<f64>| costs[..budget].iter().copied().fold(f64::MAX, f64::min);
            rows.push(optuna::row(
                &key(job),
                sampler,
                budget,
                &Vec::from_iter(runs.iter().map(best)),
            ));
        }
    }
    Ok(rows)
}
