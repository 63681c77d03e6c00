//! Routing as `links` and `loads`.

use std::time::Duration;

use microbat::prelude::*;

use super::readers::fleet::{Fleet, Rounding, Vehicle};
use super::readers::routing_file;
use crate::Result;
use crate::measure::header;

const TIME: Duration = Duration::from_secs(10);

/// Instances, with their best known lengths.
const INSTANCES: [(&str, i64); 4] = [
    ("X-n101-k25", 27_591),
    ("X-n200-k36", 58_578),
    ("X-n502-k39", 69_226),
    ("X-n1001-k43", 72_355),
];

pub fn print(seeds: u64) -> Result<()> {
    header(
        &format!("Routing in {TIME:?}: percent above the best known, over {seeds} seeds"),
        &["instance", "median", "least", "most"],
    );
    for (name, best) in INSTANCES {
        let text = super::read(&format!("cvrp/{name}.vrp"))?;
        let fleet = routing_file::read(&text, Some(Rounding::Whole))?;
        let Fleet { customers, demands, .. } = &fleet;
        let (Vehicle { depot, capacity, .. }, vehicles) =
            (fleet.vehicles[0], fleet.available(None).len());
        let node = |stop: Option<usize>| stop.map_or(depot, |item| customers[item]);
        let mut above = Vec::new();
        for seed in 1..=seeds {
            let mut model = Model::new(ListsSpace::new(customers.len(), vehicles));
            model.soft("length").links(|from, to| fleet.distance(node(from), node(to)));
            model
                .hard("capacity")
                .loads(|item| demands[customers[item]], |_, load| (load - capacity).max(0));
            let outcome = model.search(Hybrid::default()).seed(seed).time_limit(TIME).run()?;
            let gap = 100.0 * (outcome.cost().value() - best) as f64 / best as f64;
            above.push(if outcome.is_feasible() { gap } else { f64::INFINITY });
        }
        above.sort_by(f64::total_cmp);
        let [middle, least, most] = [above.len() / 2, 0, above.len() - 1].map(|at| above[at]);
        println!("| {name} | {middle:.2} | {least:.2} | {most:.2} |");
    }
    Ok(())
}
