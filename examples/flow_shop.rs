//! The permutation flow shop, as a plain closure: the least that a custom objective needs.
//!
//! Every job passes through the same machines in turn. Which order of jobs finishes soonest?
//!
//! `cargo run --release --example flow_shop -- ta051.txt --evaluations 1000000`

mod support;

use std::cell::RefCell;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::{Choice, Limits};
use support::readers::{decimal, flow_shop_file};
use support::{input, output};

/// When the last job leaves the last machine. `times` says how long each job takes on each machine,
/// and `free_at` is scratch space.
fn makespan(times: &[Vec<i64>], order: &[usize], free_at: &mut Vec<i64>) -> i64 {
    free_at.clear();
    free_at.resize(times[0].len(), 0);
    let mut done = 0;
    for &job in order {
        done = 0;
        for (free_at, time) in free_at.iter_mut().zip(&times[job]) {
            done = done.max(*free_at) + time;
            *free_at = done;
        }
    }
    done
}

fn order_jobs(times: &[Vec<i64>], limits: &Limits) -> Result<Outcome<[usize], i64>, Failure> {
    // Each thread has its own scratch space, so that all cores can call the closure at once.
    thread_local!(static SCRATCH: RefCell<Vec<i64>> = RefCell::default());
    let cost = |order: &[usize]| SCRATCH.with_borrow_mut(|free_at| makespan(times, order, free_at));
    let search = Search::new(cost, PermutationSpace::new(times.len()), Hybrid::default());
    Ok(limits.apply(search).run()?)
}

/// Orders the jobs of a flow shop. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// An instance: the numbers of jobs and machines, then the times, as a matrix or in Taillard's
    /// or the OR-Library's layout [default: 20 random jobs, 5 machines]
    file: Option<PathBuf>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    limits: Limits,
}

fn random_times(rng: &mut Rng) -> Vec<Vec<i64>> {
    let mut job = |_| (0..5).map(|_| 1 + rng.below(99) as i64).collect();
    (0..20).map(&mut job).collect()
}

fn solve(args: Args) -> Result<String, Failure> {
    let (times, places) = match &args.file {
        Some(file) => {
            let shop = args.choice.of(input::load(file, flow_shop_file::read)?)?;
            (shop.times, shop.places)
        }
        None => (random_times(&mut Rng::new(1)), 0),
    };
    let outcome = order_jobs(&times, &args.limits)?;
    let order = output::numbered(outcome.best().iter().copied());
    let show = |units| decimal::shown(units, places);
    let (summary, end) = (output::summary(&outcome, &["cost"], show), show(outcome.cost().into()));
    Ok(format!("{summary}\n\norder of makespan {end}, with jobs from 1:\n{order}"))
}

fn main() -> ExitCode {
    output::finish(solve(Args::parse()))
}
