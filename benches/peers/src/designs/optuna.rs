//! What Optuna reaches on each design.

use std::io;
use std::time::Instant;

use super::Design;
use crate::dice::Dice;
use crate::optuna::{self, Script, Study};

const SEEDS: u64 = 9;

/// The evaluations of each run.
pub const BUDGET: usize = 100;

/// The row that holds the seconds that a proposal took, in place of results.
const SECONDS: &str = "seconds";

/// The results of Optuna's samplers on one design.
pub struct Record {
    /// For each sampler, the [shortfall](Design::shortfall) of each seed.
    pub shortfalls: Vec<Vec<f64>>,
    /// The mean time of a proposal, for each seed of the last sampler.
    pub seconds: Vec<f64>,
}

/// Runs Optuna on each design that has no record, and saves after each. One takes about ten minutes.
pub fn record(designs: &[Design]) -> io::Result<()> {
    for design in designs.iter().filter(|design| recorded(design).is_none()) {
        optuna::save(design.name, &study(design)?)?;
    }
    Ok(())
}

/// The record of `design`, unless it has none or has changed since.
pub fn recorded(design: &Design) -> Option<Record> {
    let mut rows = optuna::recorded(&key(design), BUDGET);
    let (_, seconds) = rows.pop_if(|(setting, _)| setting == SECONDS)?;
    Some(Record { shortfalls: rows.into_iter().map(|(_, results)| results).collect(), seconds })
}

/// Optuna's Gaussian process draws conditional variables at random, so those go to TPE.
fn samplers(design: &Design) -> &'static [&'static str] {
    if design.conditions.is_empty() { &["gp"] } else { &["independent", "grouped"] }
}

fn key(design: &Design) -> String {
    let dice = &mut Dice::new(0);
    let responses = (0..8).filter_map(|_| (design.simulate)(&design.draw(dice)));
    let probes = responses.flat_map(|response| [response.objectives, response.limits].concat());
    optuna::key(design.name, &space(design), &Vec::from_iter(probes))
}

fn space(design: &Design) -> String {
    let mut words = Vec::from_iter(design.variables.iter().map(optuna::describe));
    for condition in &design.conditions {
        words[condition.variable] += &format!("@{}={}", condition.choice, condition.option);
    }
    words.join(" ")
}

fn study(design: &Design) -> io::Result<Vec<String>> {
    let (mut script, space, key) = (Script::start()?, &space(design), key(design));
    let (mut rows, mut seconds) = (vec![script.version.clone()], Vec::new());
    for sampler in samplers(design) {
        let mut shortfalls = Vec::new();
        seconds.clear();
        for seed in 1..=SEEDS {
            let (mut responses, began) = (Vec::new(), Instant::now());
            let objectives = design.objectives();
            script.run(&Study { sampler, seed, trials: BUDGET, objectives, space }, |x| {
                let Some(response) = (design.simulate)(x) else { return Vec::new() };
                responses.push(response.clone());
                [response.objectives, response.limits].concat()
            })?;
            seconds.push(began.elapsed().as_secs_f64() / BUDGET as f64);
            shortfalls.push(design.shortfall(&responses));
        }
        rows.push(optuna::row(&key, sampler, BUDGET, &shortfalls));
    }
    rows.push(optuna::row(&key, SECONDS, BUDGET, &seconds));
    Ok(rows)
}
