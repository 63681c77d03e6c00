//! Vehicle routing with capacities, as a plain closure on a `ListsSpace`.
//!
//! Each list is the route of one vehicle, from the depot and back. Which routes are shortest in all?
//!
//! `cargo run --release --features plot --example routing -- X-n101-k25.vrp --svg map.svg`

#[path = "support/instance.rs"]
mod instance;
#[cfg(feature = "plot")]
#[path = "support/picture.rs"]
#[expect(dead_code, reason = "no board or tour is drawn")]
mod picture;
#[cfg(feature = "plot")]
#[path = "support/plans.rs"]
#[expect(dead_code, reason = "one kind of plan is drawn")]
mod plans;
#[path = "support/routing_file.rs"]
mod routing_file;
#[cfg(feature = "plot")]
#[path = "support/save.rs"]
mod save;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use routing_file::Instance;

/// Plans the shortest deliveries. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// A CVRPLIB file
    file: PathBuf,
    /// The most routes [default: as the file says, or else as many as could be needed]
    #[arg(long)]
    vehicles: Option<usize>,
    /// Draw the routes in this file
    #[cfg(feature = "plot")]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    limits: instance::Limits,
}

/// The length and the overload of `routes` of nodes, if they visit each customer once.
fn recount(fleet: &Instance, routes: &[Vec<usize>]) -> Option<Constrained<i64, i64>> {
    let mut visited = [routes.concat(), vec![fleet.depot]].concat();
    visited.sort_unstable();
    let length = |route: &Vec<usize>| {
        let stops = [&[fleet.depot], &route[..], &[fleet.depot]].concat();
        stops.windows(2).map(|leg| fleet.map.distance(leg[0], leg[1])).sum::<i64>()
    };
    let load = |route: &Vec<usize>| route.iter().map(|&node| fleet.demands[node]).sum::<i64>();
    let overload = routes.iter().map(|route| (load(route) - fleet.capacity).max(0)).sum();
    let is_whole = visited.into_iter().eq(0..fleet.map.size());
    is_whole.then(|| Constrained::new(routes.iter().map(length).sum(), overload))
}

fn solve(args: Args) -> Result<String, Failure> {
    let fleet = instance::load(&args.file, routing_file::read)?;
    let Instance { ref map, depot, ref demands, capacity, vehicles } = fleet;
    #[cfg(feature = "plot")]
    let places = match args.svg {
        Some(_) => {
            map.coordinates().ok_or("--svg needs coordinates, and this file gives a matrix")?
        }
        None => Vec::new(),
    };
    let customers: Vec<usize> = (0..map.size()).filter(|&node| node != depot).collect();
    let cost = |routes: &[Vec<usize>]| {
        let (mut length, mut overload) = (0, 0);
        for route in routes.iter().filter(|route| !route.is_empty()) {
            let (mut last, mut load) = (depot, 0);
            for node in route.iter().map(|&item| customers[item]) {
                length += map.distance(last, node);
                (last, load) = (node, load + demands[node]);
            }
            length += map.distance(last, depot);
            overload += (load - capacity).max(0);
        }
        Constrained::new(length, overload)
    };
    // Two routes that are both at most half full could be one.
    let enough = (2 * demands.iter().sum::<i64>() / capacity) as usize + 1;
    let vehicles = args.vehicles.or(vehicles).unwrap_or(enough).min(customers.len());
    let space = ListsSpace::new(customers.len(), vehicles);
    let outcome = args.limits.apply(Search::new(cost, space, Hybrid::default())).run()?;

    let used = outcome.best().iter().filter(|route| !route.is_empty());
    let routes: Vec<Vec<_>> =
        used.map(|it| it.iter().map(|&item| customers[item]).collect()).collect();
    if recount(&fleet, &routes) != Some(outcome.cost()) {
        return Err("the routes fail their recount".into());
    }
    #[cfg(feature = "plot")]
    save::save(args.svg.as_deref(), || plans::routes(&places, depot, &routes))?;
    let verdict = if outcome.is_feasible() { "" } else { " but OVERLOADED" };
    let (count, length) = (routes.len(), outcome.cost().value());
    let lines = Vec::from_iter(routes.into_iter().map(instance::numbered)).join("\n");
    Ok(format!(
        "{outcome}\n\n{count} routes of length {length}, recounted{verdict}, with the file's nodes:\n{lines}"
    ))
}

fn main() -> ExitCode {
    instance::finish(solve(Args::parse()))
}
