//! Generalised assignment: each job goes to one agent, within the agents' capacities.

use std::time::Duration;

use microbat::prelude::*;

use crate::Result;
use crate::measure::{header, median};

const TIME: Duration = Duration::from_secs(10);

/// Instances, with their best known costs.
const INSTANCES: [(&str, i64); 2] = [("d20200", 12_244), ("e401600", 178_293)];

pub fn print(seeds: u64) -> Result<()> {
    header(
        &format!("Assignment in {TIME:?}, over {seeds} seeds"),
        &["instance", "best known", "median", "feasible"],
    );
    for (name, best) in INSTANCES {
        let text = super::read(&format!("assignment/{name}.txt"))?;
        let numbers: Vec<i64> =
            text.split_whitespace().map(str::parse).collect::<std::result::Result<_, _>>()?;
        let (agents, jobs) = (numbers[0] as usize, numbers[1] as usize);
        let (costs, rest) = numbers[2..].split_at(agents * jobs);
        let (weights, capacities) = rest.split_at(agents * jobs);

        let mut model =
            Model::new(IntegerSpace::new(vec![0..=agents as i64 - 1; jobs]).categorical(0..jobs));
        let uses = |job: usize, agent| Some((agent as usize, weights[agent as usize * jobs + job]));
        model
            .hard("capacity")
            .groups(0..jobs, agents, uses, |agent, load| (load - capacities[agent]).max(0));
        for job in 0..jobs {
            model.soft("cost").term([job], move |agent| costs[agent[0] as usize * jobs + job]);
        }
        let (mut found, mut feasible) = (Vec::new(), 0);
        for seed in 1..=seeds {
            let outcome = model.search(Hybrid::default()).seed(seed).time_limit(TIME).run()?;
            found.push(outcome.cost().value());
            feasible += u64::from(outcome.is_feasible());
        }
        println!("| {name} | {best} | {} | {feasible} of {seeds} |", median(found));
    }
    Ok(())
}
