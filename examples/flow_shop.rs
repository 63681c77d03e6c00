//! The permutation flow shop, as a plain closure: the least that a custom objective needs.
//!
//! Every job passes through the same machines in turn. Which order of jobs finishes soonest?
//!
//! `cargo run --release --example flow_shop -- ta051.txt --evaluations 1000000`

#[path = "support/cell.rs"]
mod cell;
#[path = "support/collection.rs"]
mod collection;
#[path = "support/decimal.rs"]
mod decimal;
#[path = "support/flow_shop_file.rs"]
mod flow_shop_file;
#[path = "support/instance.rs"]
mod instance;
#[path = "support/numbers/mod.rs"]
mod numbers;
#[path = "support/shop_file.rs"]
mod shop_file;

use std::cell::RefCell;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;

/// Orders the jobs of a flow shop. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// An instance: the numbers of jobs and machines, then the times, as a matrix or in Taillard's
    /// or the OR-Library's layout [default: 20 random jobs, 5 machines]
    file: Option<PathBuf>,
    #[command(flatten)]
    choice: collection::Choice,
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
}

fn solve(args: Args) -> Result<String, Failure> {
    let (shop, places) = match &args.file {
        Some(file) => {
            let read = args.choice.of(instance::load(file, flow_shop_file::read)?)?;
            (FlowShop { times: read.times }, read.places)
        }
        None => (FlowShop::random(&mut Rng::new(1)), 0),
    };
    // One for each thread, so that all cores can call the closure at once.
    thread_local!(static SCRATCH: RefCell<Vec<i64>> = RefCell::default());
    let makespan =
        |order: &[usize]| SCRATCH.with_borrow_mut(|free_at| shop.makespan(order, free_at));
    let search = Search::new(makespan, PermutationSpace::new(shop.times.len()), Hybrid::default());
    let outcome = args.limits.apply(search).run()?;
    let order = instance::numbered(outcome.best().iter().copied());
    let show = |units| decimal::shown(units, places);
    let (summary, end) =
        (instance::summary(&outcome, &["cost"], show), show(outcome.cost().into()));
    Ok(format!("{summary}\n\norder of makespan {end}, with jobs from 1:\n{order}"))
}

fn main() -> ExitCode {
    instance::finish(solve(Args::parse()))
}
