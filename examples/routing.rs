//! Vehicle routing with capacities and time windows, on a `ListsSpace`: as a [`Model`], or a plain closure.
//!
//! Each list is the route of one vehicle, from the depot and back. Which routes are shortest in all?
//!
//! `cargo run --release --features plot --example routing -- X-n101-k25.vrp --svg map.svg`

mod support;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::Limits;
use support::input;
use support::output::{self, Report};
use support::readers::fleet::{Fleet, Rounding};
use support::readers::{routing_file, solomon_file};

/// The rules, where item `i` of the space is the node `customers[i]`.
fn rules<'a>(fleet: &'a Fleet, customers: &'a [usize], space: ListsSpace) -> Model<'a, ListsSpace> {
    let node = |stop: Option<usize>| stop.map_or(fleet.depot, |item| customers[item]);
    let mut model = Model::new(space);
    model.soft("length").links(move |from, to| fleet.distance(node(from), node(to)));
    let demand = |item: usize| fleet.demands[customers[item]];
    model.hard("capacity").loads(demand, |_, load| (load - fleet.capacity).max(0));
    if !fleet.windows.is_empty() {
        let late = |_, items: &[usize]| lateness(fleet, items.iter().map(|&item| customers[item]));
        model.hard("time windows").each_list(late);
    }
    if fleet.limit.is_some() {
        let over = |_, items: &[usize]| overrun(fleet, items.iter().map(|&item| customers[item]));
        model.hard("distance limit").each_list(over);
    }
    model
}

/// The same cost, as a plain function.
fn cost(fleet: &Fleet, customers: &[usize], routes: &[Vec<usize>]) -> Constrained<i64, i64> {
    let (mut total, mut violation) = (0, 0);
    for route in routes.iter().filter(|route| !route.is_empty()) {
        let nodes = route.iter().map(|&item| customers[item]);
        let load: i64 = nodes.clone().map(|node| fleet.demands[node]).sum();
        total += length(fleet, nodes.clone());
        violation += (load - fleet.capacity).max(0);
        violation += lateness(fleet, nodes.clone()) + overrun(fleet, nodes);
    }
    Constrained::new(total, violation)
}

/// How late a vehicle is in all at these `nodes` and back at the depot. After a late arrival it goes
/// on as if it had been in time, so that one delay counts once.
fn lateness(fleet: &Fleet, nodes: impl Iterator<Item = usize>) -> i64 {
    let Some(&[mut time, _]) = fleet.windows.get(fleet.depot) else { return 0 };
    let (mut last, mut late) = (fleet.depot, 0);
    for node in nodes.chain([fleet.depot]) {
        let [earliest, latest] = fleet.windows[node];
        time += fleet.distance(last, node);
        late += (time - latest).max(0);
        (last, time) = (node, time.clamp(earliest, latest) + fleet.services[node]);
    }
    late
}

/// The length of a route from the depot through these `nodes` and back.
fn length(fleet: &Fleet, nodes: impl Iterator<Item = usize>) -> i64 {
    let (mut last, mut length) = (fleet.depot, 0);
    for node in nodes {
        length += fleet.distance(last, node);
        last = node;
    }
    length + fleet.distance(last, fleet.depot)
}

/// By how much a route's length and services exceed the file's `DISTANCE`.
fn overrun(fleet: &Fleet, nodes: impl Iterator<Item = usize> + Clone) -> i64 {
    let Some(limit) = fleet.limit else { return 0 };
    let services: i64 = nodes.clone().map(|node| fleet.services[node]).sum();
    (length(fleet, nodes) + services - limit).max(0)
}

/// As many vehicles as a best plan could need.
fn enough_vehicles(fleet: &Fleet) -> usize {
    let nodes = fleet.demands.len();
    // In a matrix, the way through the depot may be the shorter one.
    let via_depot = |a, b| fleet.distance(a, fleet.depot) + fleet.distance(fleet.depot, b);
    let has_detours = fleet.cities.coordinates().is_empty()
        && (0..nodes).any(|a| (0..nodes).any(|b| fleet.distance(a, b) > via_depot(a, b)));
    if !fleet.windows.is_empty() || fleet.limit.is_some() || has_detours {
        return nodes;
    }
    // Two routes that are both at most half full could be one.
    (2 * fleet.demands.iter().sum::<i64>() / fleet.capacity.max(1)) as usize + 1
}

/// Plans the shortest deliveries. With no limit given, it stops when gains dry up. Exits with
/// 1 if the routes break a rule.
#[derive(Parser)]
struct Args {
    /// A CVRPLIB file, or one of Solomon's
    file: PathBuf,
    /// The most routes [default: as the file says, or else as many as could be needed]
    #[arg(long)]
    vehicles: Option<usize>,
    /// Round each distance as a benchmark does [default: true distances]
    #[arg(long, value_enum)]
    round: Option<Rounding>,
    /// Search a plain closure, which recounts every route for each move
    #[arg(long)]
    closure: bool,
    /// Draw the routes in this file
    #[cfg(feature = "plot")]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

fn solve(args: Args) -> Result<Report, Failure> {
    let fleet = input::load(&args.file, |text| match solomon_file::is_one(text) {
        true => solomon_file::read(text, args.round),
        false => routing_file::read(text, args.round),
    })?;
    #[cfg(feature = "plot")]
    if args.svg.is_some() && fleet.cities.coordinates().is_empty() {
        return Err("--svg needs coordinates, and this file gives a matrix".into());
    }
    let customers = Vec::from_iter((0..fleet.cities.size()).filter(|&node| node != fleet.depot));
    let vehicles = args.vehicles.or(fleet.vehicles).unwrap_or_else(|| enough_vehicles(&fleet));
    let space = ListsSpace::new(customers.len(), vehicles.min(customers.len()));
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
    let broken = Vec::from_iter(
        model.explain(outcome.best()).broken().map(|rule| rule.name().to_uppercase()),
    );
    let verdict = if broken.is_empty() {
        String::new()
    } else {
        format!(" but BREAKING {}", broken.join(" and "))
    };
    let (count, length) = (routes.len(), fleet.shown(outcome.cost().value().into()));
    let line = |route: &Vec<usize>| {
        Vec::from_iter(route.iter().map(|node| (node + fleet.first).to_string())).join(" ")
    };
    let lines = Vec::from_iter(routes.iter().map(line)).join("\n");
    let summary = output::summary(&outcome, &["cost", "violation"], |units| fleet.shown(units));
    let report = Report::from(format!(
        "{summary}\n\n{count} routes of length {length}, recounted{verdict}, with the file's nodes:\n{lines}"
    ));
    #[cfg(feature = "plot")]
    let report = report.requiring(output::save(args.svg.as_deref(), || {
        support::drawing::plans::routes(fleet.cities.coordinates(), fleet.depot, &routes)
    }));
    Ok(report.requiring_feasible(outcome.is_feasible()))
}

fn main() -> ExitCode {
    output::finish(solve(Args::parse()))
}
