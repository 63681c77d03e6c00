//! The permutation flow shop, as a plain closure: the least that a custom objective needs.
//!
//! Every job passes through the same machines in turn. Which order of jobs finishes soonest?
//!
//! `cargo run --release --example flow_shop -- ta051.txt --evaluations 1000000`

#[path = "support/instance.rs"]
mod instance;
#[path = "support/numbers.rs"]
mod numbers;

use std::cell::RefCell;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use numbers::Numbers;

/// Orders the jobs of a flow shop. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// An instance in Taillard's or the OR-Library's layout [default: 20 random jobs, 5 machines]
    file: Option<PathBuf>,
    #[command(flatten)]
    limits: instance::Limits,
}

struct FlowShop {
    /// How long each job takes on each machine.
    times: Vec<Vec<i64>>,
}

impl FlowShop {
    /// When the last job leaves the last machine. `free_at` is scratch space.
    fn makespan(&self, order: &[usize], free_at: &mut Vec<i64>) -> i64 {
        free_at.clear();
        free_at.resize(self.times[0].len(), 0);
        let mut done = 0;
        for &job in order {
            done = 0;
            for (free_at, time) in free_at.iter_mut().zip(&self.times[job]) {
                done = done.max(*free_at) + time;
                *free_at = done;
            }
        }
        done
    }

    fn random(rng: &mut Rng) -> Self {
        let mut job = |_| (0..5).map(|_| 1 + rng.below(99) as i64).collect();
        Self { times: (0..20).map(&mut job).collect() }
    }

    /// Taillard's first line has five numbers, and a row of times follows for each machine. The
    /// OR-Library's has two, and a row of machines and times follows for each job.
    fn parse(text: &str) -> microbat::Result<Self> {
        let mut numbers = Numbers::new(text);
        let first_line = numbers.lines_left().next();
        let taillard =
            numbers.lines_left().take_while(|&line| Some(line) == first_line).count() == 5;
        let jobs = numbers.next("the number of jobs", 1..=100_000)? as usize;
        let machines = numbers.next("the number of machines", 1..=10_000)?;
        let time = |numbers: &mut Numbers| numbers.next("a processing time", 0..=1_000_000_000);
        let mut times = vec![Vec::new(); jobs];
        if taillard {
            for what in ["the seed", "the upper bound", "the lower bound"] {
                numbers.next(what, 0..=i64::MAX)?;
            }
            for _ in 0..machines {
                for job in &mut times {
                    job.push(time(&mut numbers)?);
                }
            }
        } else {
            for job in &mut times {
                for machine in 0..machines {
                    numbers.next("the job's next machine", machine..=machine)?;
                    job.push(time(&mut numbers)?);
                }
            }
        }
        numbers.end().map(|()| Self { times })
    }
}

fn solve(args: Args) -> Result<String, Failure> {
    let shop = match &args.file {
        Some(file) => instance::load(file, FlowShop::parse)?,
        None => FlowShop::random(&mut Rng::new(1)),
    };
    let scratch = RefCell::default();
    let makespan = |order: &[usize]| shop.makespan(order, &mut scratch.borrow_mut());
    let search = Search::new(makespan, PermutationSpace::new(shop.times.len()), Hybrid::default());
    let outcome = args.limits.apply(search).run()?;
    let order = instance::numbered(outcome.best().iter().copied());
    Ok(format!("{outcome}\n\norder of makespan {}, with jobs from 1:\n{order}", outcome.cost()))
}

fn main() -> ExitCode {
    instance::finish(solve(Args::parse()))
}
