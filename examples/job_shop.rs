//! The job shop, as a plain closure on a `MultisetSpace`.
//!
//! Each job visits machines in an order of its own. A point names each job once for each of its
//! operations, and they start in that order, each as early as it can. So every point is a schedule.
//!
//! `cargo run --release --features plot --example job_shop -- ft10.txt --svg gantt.svg`

mod support;

use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::{Choice, Limits};
use support::input;
use support::output::{self, Report};
use support::readers::decimal;
use support::readers::job_shop_file::{self, Instance};

/// An operation in the schedule: its machine, its job and its time.
type Booking = (usize, usize, Range<i64>);

/// Starts the operations in `order`, tells `book` of each, and returns when the last ends.
fn makespan(shop: &Instance, order: &[usize], mut book: impl FnMut(Booking)) -> i64 {
    let (mut jobs, mut free_at) = (vec![(0, 0); shop.jobs.len()], vec![0; shop.machines]);
    for &job in order {
        let (done, ready_at) = jobs[job];
        let operation = shop.jobs[job][done];
        let start = free_at[operation.machine].max(ready_at);
        let end = start + operation.time;
        (jobs[job], free_at[operation.machine]) = ((done + 1, end), end);
        book((operation.machine, job, start..end));
    }
    free_at.into_iter().max().unwrap_or(0)
}

fn schedule(shop: &Instance, limits: &Limits) -> Result<Outcome<[usize], i64>, Failure> {
    let cost = |order: &[usize]| makespan(shop, order, drop);
    let space = MultisetSpace::new(shop.jobs.iter().map(Vec::len));
    Ok(limits.apply(Search::new(cost, space, Hybrid::default())).run()?)
}

/// Whether every job is done as it must be, no machine is booked twice, and all ends at `end`.
fn is_sound(shop: &Instance, bookings: &[Booking], end: i64) -> bool {
    let (mut jobs, mut machines) = (vec![vec![]; shop.jobs.len()], vec![vec![]; shop.machines]);
    for booking in bookings {
        machines[booking.0].push(booking);
        jobs[booking.1].push(booking);
    }
    let is_done = |(booked, job): (&Vec<&Booking>, &Vec<job_shop_file::Operation>)| {
        let booked = booked.iter().map(|(machine, _, time)| (*machine, time.end - time.start));
        booked.eq(job.iter().map(|operation| (operation.machine, operation.time)))
    };
    let is_in_turn = |row: &Vec<&Booking>| row.windows(2).all(|two| two[0].2.end <= two[1].2.start);
    jobs.iter().zip(&shop.jobs).all(is_done)
        && jobs.iter().chain(&machines).all(is_in_turn)
        && bookings.iter().map(|(.., time)| time.end).max() == Some(end)
}

/// Schedules a job shop to end soonest. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// An instance: the numbers of jobs and machines, then for each job a line of pairs of a machine
    /// and a time; or Taillard's layout
    file: PathBuf,
    /// Draw a Gantt chart in this file
    #[cfg(feature = "plot")]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    limits: Limits,
}

fn solve(args: Args) -> Result<Report, Failure> {
    let shop = args.choice.of(input::load(&args.file, job_shop_file::read)?)?;
    let outcome = schedule(&shop, &args.limits)?;

    let (mut bookings, mut queues) = (Vec::new(), vec![Vec::new(); shop.machines]);
    makespan(&shop, outcome.best(), |booking| bookings.push(booking));
    if !is_sound(&shop, &bookings, outcome.cost()) {
        return Err("the schedule fails its check".into());
    }
    for &(machine, job, _) in &bookings {
        queues[machine].push(job);
    }
    let lines =
        (1..).zip(queues).map(|(n, jobs)| format!("machine {n}: {}", output::numbered(jobs)));
    let (count, lines) = (bookings.len(), Vec::from_iter(lines).join("\n"));
    let show = |units| decimal::shown(units, shop.places);
    let (summary, end) = (output::summary(&outcome, &["cost"], show), show(outcome.cost().into()));
    let report = Report::from(format!(
        "{summary}\n\n{count} operations of makespan {end}, checked, with all counted from 1:\n{lines}"
    ));
    #[cfg(feature = "plot")]
    let report = report.requiring(output::save(args.svg.as_deref(), || {
        support::drawing::plans::schedule(&bookings, shop.machines, &end)
    }));
    Ok(report)
}

fn main() -> ExitCode {
    output::finish(solve(Args::parse()))
}
