//! Vehicle routing on a `ListsSpace`, as a [`Model`] or a plain closure: with time windows, mixed fleets,
//! several depots, prizes, or pickups and deliveries.
//!
//! Each list is the route of one vehicle, from its depot and back. Which routes cost least in all?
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
use support::readers::dispatch::Dispatch;
use support::readers::fleet::Rounding;
use support::readers::{li_lim_file, routing_file, solomon_file};

/// The rules that this file has. Each item is a customer, and each list a vehicle.
fn rules(plan: &Dispatch) -> Model<'_, ListsSpace> {
    let Dispatch { fleet, vehicles, .. } = plan;
    let travel = |van, from, to| fleet.distance(plan.node(van, from), plan.node(van, to));
    let demand = |item: usize| fleet.demands[fleet.customers[item]];
    let excess = |van: usize, load: i64| (load - vehicles[van].capacity).max(0);
    let mut model = Model::new(plan.space());
    model.soft("road").legs(move |van, from, to| vehicles[van].rate * travel(van, from, to));
    if vehicles.iter().any(|vehicle| vehicle.fixed_cost > 0) {
        model.soft("hire").loads(|_| 1, |van, stops| stops.min(1) * vehicles[van].fixed_cost);
    }
    if fleet.pairs.is_empty() {
        model.hard("capacity").loads(demand, excess);
    } else {
        model.hard("capacity").peak_loads(move |item| Cargo::collected(demand(item)), excess);
    }
    if !fleet.windows.is_empty() || vehicles.iter().any(|vehicle| vehicle.shift.is_some()) {
        let window = |van, stop| fleet.window(plan.node(van, stop));
        let shift = |van: usize| vehicles[van].shift.unwrap_or(i64::MAX);
        let late = move |van, times: Timing| times.lateness + times.overtime(shift(van));
        model.hard("time windows").time_windows(travel, window, late);
    }
    if !fleet.prizes.is_empty() {
        let prize = |item: usize| fleet.prizes[fleet.customers[item]];
        model.soft("prizes").left_out(prize);
        model.hard("visits").left_out(move |item| i64::from(prize(item) == 0));
    }
    add_limits(&mut model, plan);
    model
}

/// The limits that few files have: on a route's length, with or without its services, and on the routes.
fn add_limits<'a>(model: &mut Model<'a, ListsSpace>, plan: &'a Dispatch) {
    let Dispatch { fleet, vehicles, most_routes } = plan;
    let travel = |van, from, to| fleet.distance(plan.node(van, from), plan.node(van, to));
    let sum = |first: i64, leg: i64, second: i64| first + leg + second;
    if let Some(limit) = fleet.limit {
        let service = |van, stop| fleet.services[plan.node(van, stop)];
        model
            .hard("distance limit")
            .summaries(service, travel, sum, move |_, all| (all - limit).max(0));
    }
    if vehicles.iter().any(|vehicle| vehicle.range.is_some()) {
        let over =
            |van: usize, length: i64| vehicles[van].range.map_or(0, |most| (length - most).max(0));
        model.hard("range").summaries(|_, _| 0, travel, sum, over);
    }
    if let &Some(most) = most_routes {
        let rule = model.hard("vehicles").then(move |used| (used - most as i64).max(0));
        rule.loads(|_| 1, |_, stops| stops.min(1));
    }
}

/// Plans the cheapest deliveries. With no limit given, it stops when gains dry up. Exits with
/// 1 if the routes break a rule.
#[derive(Parser)]
struct Args {
    /// A CVRPLIB file, one of Solomon's, or one of Li and Lim's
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
    /// Write each vehicle's route to this file, in CVRPLIB's form
    #[arg(long, value_name = "PATH")]
    solution: Option<PathBuf>,
    /// Draw the routes in this file
    #[cfg(feature = "plot")]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

fn solve(args: Args) -> Result<Report, Failure> {
    let fleet = input::load(&args.file, |text| {
        if solomon_file::is_one(text) {
            solomon_file::read(text, args.round)
        } else if li_lim_file::is_one(text) {
            li_lim_file::read(text, args.round)
        } else {
            routing_file::read(text, args.round)
        }
    })?;
    #[cfg(feature = "plot")]
    if args.svg.is_some() && fleet.cities.coordinates().is_empty() {
        return Err("--svg needs coordinates, and this file gives a matrix".into());
    }
    let plan = Dispatch::new(fleet, args.vehicles);
    let model = rules(&plan);
    let closure = |routes: &[Vec<usize>]| plan.recount(routes);
    let outcome = match args.closure {
        true => args.limits.apply(Search::new(closure, plan.space(), Hybrid::default())).run()?,
        false => args.limits.apply(model.search(Hybrid::default())).run()?,
    };

    // The model also checks that no customer is visited twice, and that pairs are kept.
    let routes = outcome.best();
    if [model.evaluate(routes)?, plan.recount(routes)] != [outcome.cost(); 2] {
        return Err("the routes fail their recount".into());
    }
    let explanation = model.explain(routes);
    let broken = Vec::from_iter(explanation.broken().map(|rule| rule.name().to_uppercase()));
    let verdict = match broken.is_empty() {
        true => String::new(),
        false => format!(" but BREAKING {}", broken.join(" and ")),
    };
    let summary = output::summary(&outcome, &["cost"], |_| plan.shown_cost(routes));
    let summary = output::summary(&summary, &["violation"], |units| plan.fleet.shown(units));
    let (totals, lines) = (plan.totals(routes), plan.lines(routes));
    let report = Report::from(format!(
        "{summary}\n\n{totals}, recounted{verdict}, with the file's nodes:\n{lines}"
    ));
    let report =
        report.requiring(output::save(args.solution.as_deref(), || Ok(plan.solution(routes))));
    #[cfg(feature = "plot")]
    let report = report.requiring(output::save(args.svg.as_deref(), || {
        support::drawing::plans::routes(&plan, routes)
    }));
    Ok(report.requiring_feasible(outcome.is_feasible()))
}

fn main() -> ExitCode {
    output::finish(solve(Args::parse()))
}
