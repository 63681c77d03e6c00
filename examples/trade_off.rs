//! Makespan against lateness: a `Pareto` cost, and what to do with its front.
//!
//! Orders pass through the same machines in turn. The sequence that keeps the machines busiest
//! leaves some customers waiting. How much lateness does each hour of makespan buy off?
//!
//! `cargo run --release --features plot --example trade_off -- --csv front.csv --svg front.svg`

mod support;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::Limits;
use support::output::{self, Report};

const MACHINES: usize = 6;

struct Order {
    /// Its time on each machine.
    hours: [u32; MACHINES],
    due: u32,
}

fn makespan_and_lateness(orders: &[Order], sequence: &[usize]) -> Pareto<[u32; 2]> {
    let (mut free_at, mut done, mut lateness) = ([0; MACHINES], 0, 0);
    for order in sequence.iter().map(|&order| &orders[order]) {
        done = 0;
        for (free_at, hours) in free_at.iter_mut().zip(order.hours) {
            done = done.max(*free_at) + hours;
            *free_at = done;
        }
        lateness += done.saturating_sub(order.due);
    }
    Pareto([done, lateness])
}

fn find_front(
    orders: &[Order],
    args: &Args,
) -> Result<Outcome<[usize], Pareto<[u32; 2]>>, Failure> {
    let cost = |sequence: &[usize]| makespan_and_lateness(orders, sequence);
    let search = Search::new(cost, PermutationSpace::new(orders.len()), Hybrid::default());
    Ok(args.limits.apply(search.keep_best(args.plans)).run()?)
}

const NAMES: [&str; 2] = ["makespan", "total lateness"];

/// Trades the makespan of random orders against their lateness. With no limit given, it stops when
/// the front stops growing.
#[derive(Parser)]
struct Args {
    /// How many orders there are
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..=1_000))]
    orders: u16,
    /// The most plans to offer
    #[arg(long, default_value_t = 12)]
    plans: usize,
    /// Write the plans to this file, with orders counted from 0
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Plot the plans in this file
    #[cfg(feature = "plot")]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

fn solve(args: Args) -> Result<Report, Failure> {
    let (count, rng) = (usize::from(args.orders), &mut Rng::new(1));
    let order = |_| {
        let hours = [(); MACHINES].map(|()| 1 + rng.below(40) as u32);
        Order { hours, due: hours.iter().sum::<u32>() + rng.below(22 * count) as u32 }
    };
    let orders = Vec::from_iter((0..count).map(order));
    let outcome = find_front(&orders, &args)?;

    let mut report = format!("{outcome}\n\nmakespan  lateness  orders, counted from 1");
    for plan in outcome.front() {
        let Pareto([makespan, lateness]) = makespan_and_lateness(&orders, plan.point());
        let sequence = output::numbered(plan.point().iter().copied());
        report += &format!("\n{makespan:8}  {lateness:8}  {sequence}");
    }
    let table = output::save(args.csv.as_deref(), || Ok(outcome.front_csv(NAMES)?));
    let report = Report::from(report).requiring(table);
    #[cfg(feature = "plot")]
    let report = report.requiring(output::save(args.svg.as_deref(), || {
        Ok(microbat::report::FrontPlot::new(NAMES).front("plans", &outcome)?.to_svg())
    }));
    Ok(report)
}

fn main() -> ExitCode {
    output::finish(solve(Args::parse()))
}
