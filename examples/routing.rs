//! Vehicle routing with capacities and time windows, on a `ListsSpace`: as a [`Model`], or a plain closure.
//!
//! Each list is the route of one vehicle, from the depot and back. Which routes are shortest in all?
//!
//! `cargo run --release --features plot --example routing -- X-n101-k25.vrp --svg map.svg`

#[path = "support/instance.rs"]
#[expect(dead_code, reason = "nodes keep the numbers that the file gives them")]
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
#[path = "support/solomon_file.rs"]
mod solomon_file;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use routing_file::Instance;

/// Plans the shortest deliveries. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// A CVRPLIB file, or one of Solomon's
    file: PathBuf,
    /// The most routes [default: as the file says, or else as many as could be needed]
    #[arg(long)]
    vehicles: Option<usize>,
    /// Search a plain closure, which recounts every route for each move
    #[arg(long)]
    closure: bool,
    /// Draw the routes in this file
    #[cfg(feature = "plot")]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    limits: instance::Limits,
}

/// How late a vehicle is in all at these `nodes` and back at the depot. After a late arrival it goes
/// on as if it had been in time, so that one delay counts once.
fn lateness(fleet: &Instance, nodes: impl Iterator<Item = usize>) -> i64 {
    let Some(&[mut time, ..]) = fleet.times.get(fleet.depot) else { return 0 };
    let (mut last, mut late) = (fleet.depot, 0);
    for node in nodes.chain([fleet.depot]) {
        let [earliest, latest, service] = fleet.times[node];
        time += if node == last { 0 } else { fleet.map.distance(last, node) };
        late += (time - latest).max(0);
        (last, time) = (node, time.clamp(earliest, latest) + service);
    }
    late
}

/// The rules, where item `i` of the space is the node `customers[i]`.
fn rules<'a>(
    fleet: &'a Instance,
    customers: &'a [usize],
    space: ListsSpace,
) -> Model<'a, ListsSpace> {
    let node = |stop: Option<usize>| stop.map_or(fleet.depot, |item| customers[item]);
    let mut model = Model::new(space);
    model.soft("length").links(move |from, to| fleet.map.distance(node(from), node(to)));
    let demand = |item: usize| fleet.demands[customers[item]];
    model.hard("capacity").loads(demand, |_, load| (load - fleet.capacity).max(0));
    if !fleet.times.is_empty() {
        let late = |_, items: &[usize]| lateness(fleet, items.iter().map(|&item| customers[item]));
        model.hard("time windows").each_list(late);
    }
    model
}

/// The same cost, as a plain function.
fn cost(fleet: &Instance, customers: &[usize], routes: &[Vec<usize>]) -> Constrained<i64, i64> {
    let (mut length, mut violation) = (0, 0);
    for route in routes.iter().filter(|route| !route.is_empty()) {
        let (nodes, mut last, mut load) =
            (route.iter().map(|&item| customers[item]), fleet.depot, 0);
        for node in nodes.clone() {
            length += fleet.map.distance(last, node);
            (last, load) = (node, load + fleet.demands[node]);
        }
        length += fleet.map.distance(last, fleet.depot);
        violation += (load - fleet.capacity).max(0) + lateness(fleet, nodes);
    }
    Constrained::new(length, violation)
}

fn solve(args: Args) -> Result<String, Failure> {
    let fleet = instance::load(&args.file, |text| match solomon_file::is_one(text) {
        true => solomon_file::read(text),
        false => routing_file::read(text),
    })?;
    let Instance { ref map, depot, ref demands, capacity, vehicles, ref times, scale, first } =
        fleet;
    #[cfg(feature = "plot")]
    let places = match args.svg {
        Some(_) => {
            map.coordinates().ok_or("--svg needs coordinates, and this file gives a matrix")?
        }
        None => Vec::new(),
    };
    let customers: Vec<usize> = (0..map.size()).filter(|&node| node != depot).collect();
    // Without time windows, two routes that are both at most half full could be one.
    let enough = times.len().max((2 * demands.iter().sum::<i64>() / capacity) as usize + 1);
    let vehicles = args.vehicles.or(vehicles).unwrap_or(enough).min(customers.len());
    let space = ListsSpace::new(customers.len(), vehicles);
    let model = rules(&fleet, &customers, space.clone());
    let closure = |routes: &[Vec<usize>]| cost(&fleet, &customers, routes);
    let outcome = match args.closure {
        true => args.limits.apply(Search::new(closure, space, Hybrid::default())).run()?,
        false => args.limits.apply(model.search(Hybrid::default())).run()?,
    };

    // The model also checks that each customer is visited once.
    if [model.evaluate(outcome.best())?, closure(outcome.best())] != [outcome.cost(); 2] {
        return Err("the routes fail their recount".into());
    }
    let used = outcome.best().iter().filter(|route| !route.is_empty());
    let routes: Vec<Vec<_>> =
        used.map(|it| it.iter().map(|&item| customers[item]).collect()).collect();
    #[cfg(feature = "plot")]
    save::save(args.svg.as_deref(), || plans::routes(&places, depot, &routes))?;
    let broken = Vec::from_iter(
        model.explain(outcome.best()).broken().map(|rule| rule.name().to_uppercase()),
    );
    let verdict = if broken.is_empty() {
        String::new()
    } else {
        format!(" but BREAKING {}", broken.join(" and "))
    };
    let (count, length) = (routes.len(), outcome.cost().value() as f64 / scale as f64);
    let line = |route: &Vec<usize>| {
        Vec::from_iter(route.iter().map(|node| (node + first).to_string())).join(" ")
    };
    let lines = Vec::from_iter(routes.iter().map(line)).join("\n");
    Ok(format!(
        "{outcome}\n\n{count} routes of length {length}, recounted{verdict}, with the file's nodes:\n{lines}"
    ))
}

fn main() -> ExitCode {
    instance::finish(solve(Args::parse()))
}
