//! Three problems that were modelled from the manual alone, each beside an annealer tuned for it.
//!
//! Each model was written once, without sight of the search or of its results. Reshaping a model
//! to improve its figure would hide what a new user gets.

mod annealing;
mod cars;
mod league;
mod machines;

use std::time::{Duration, Instant};

use microbat::prelude::*;

use self::annealing::Tuning;
use crate::Result;
use crate::measure::{header, median};

/// The time of each run, of a model and of an annealer alike.
const TIME: Duration = Duration::from_secs(10);

/// The seed of every instance's generator.
const INSTANCE_SEED: u64 = 2_718;

/// The best point of a run, and the cost that the run claims for it if it is feasible.
struct Answer {
    point: Vec<usize>,
    cost: Option<i64>,
}

impl Answer {
    fn of_model(point: Vec<usize>, cost: Constrained<i64, i64>) -> Self {
        Self { point, cost: (cost.violation() == 0).then(|| cost.value()) }
    }
}

trait Instance {
    /// States the model and searches it until the deadline.
    fn search(&self, seed: u64, deadline: Instant) -> Result<Answer>;

    fn anneal(&self, tuning: Tuning, seed: u64, deadline: Instant) -> Answer;

    /// The cost of a point if it is feasible, by code that neither the model nor the annealer uses.
    fn recount(&self, point: &[usize]) -> Option<i64>;
}

pub fn print(seeds: u64) -> Result<()> {
    header(
        &format!("Held-out models in {TIME:?}: the median cost over {seeds} seeds"),
        &["instance", "model", "feasible", "annealer", "feasible"],
    );
    for (cars, tuning) in cars::INSTANCES {
        row(&format!("{cars} cars"), &cars::Day::new(cars), tuning, seeds)?;
    }
    for (teams, tuning) in league::INSTANCES {
        row(&format!("{teams} teams"), &league::League::new(teams), tuning, seeds)?;
    }
    for (jobs, machines, tuning) in machines::INSTANCES {
        let name = format!("{jobs} jobs on {machines} machines");
        row(&name, &machines::Shop::new(jobs, machines), tuning, seeds)?;
    }
    Ok(())
}

fn row(name: &str, instance: &impl Instance, tuning: Tuning, seeds: u64) -> Result<()> {
    let checked = |solver: &str, Answer { point, cost }| {
        let recount = instance.recount(&point);
        if recount == cost {
            Ok(cost)
        } else {
            Err(format!("{name}: the {solver} claims {cost:?}, but the recount is {recount:?}"))
        }
    };
    let (mut model, mut annealer) = (Vec::new(), Vec::new());
    // The two take turns, so that a busy spell of the machine slows both.
    for seed in 1..=seeds {
        model.push(checked("model", instance.search(seed, Instant::now() + TIME)?)?);
        annealer.push(checked("annealer", instance.anneal(tuning, seed, Instant::now() + TIME))?);
    }
    println!("| {name} | {} | {} |", summary(&model), summary(&annealer));
    Ok(())
}

/// The median cost, where an infeasible run ranks last, and how many runs were feasible.
fn summary(costs: &[Option<i64>]) -> String {
    let middle = median(costs.iter().map(|cost| cost.unwrap_or(i64::MAX)).collect());
    let middle = if middle == i64::MAX { "-".into() } else { middle.to_string() };
    format!("{middle} | {} of {}", costs.iter().flatten().count(), costs.len())
}

fn time_until(deadline: Instant) -> Duration {
    deadline.saturating_duration_since(Instant::now())
}
