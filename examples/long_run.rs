//! A slow and fallible simulation, in a run that can be stopped, killed and taken up again.
//!
//! `cargo run --release --features checkpoint,progress --example long_run -- line.checkpoint`

mod support;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::Cores;
use support::watch;

const BUFFERS: usize = 8;
const MINUTES: u32 = 5_000;

/// The parts that the line makes, less a rent for each place in a buffer. Each machine moves one
/// part a minute unless it is starved, blocked or broken, and it breaks alike in every simulation.
fn profit(places: &[i64]) -> Result<i64, &'static str> {
    let rent = 4 * places.iter().sum::<i64>();
    if rent > 800 {
        return Err("the line does not fit in the hall");
    }
    let (mut stock, mut broken, mut made) = ([0; BUFFERS], [false; BUFFERS + 1], 0);
    let mut rng = Rng::new(0);
    for _ in 0..MINUTES {
        for machine in (0..=BUFFERS).rev() {
            broken[machine] = rng.chance(if broken[machine] { 0.85 } else { 0.02 });
            let starved = machine > 0 && stock[machine - 1] == 0;
            let blocked = machine < BUFFERS && stock[machine] == places[machine];
            if !(broken[machine] || starved || blocked) {
                *stock.get_mut(machine).unwrap_or(&mut made) += 1;
                if machine > 0 {
                    stock[machine - 1] -= 1;
                }
            }
        }
    }
    Ok(made - rent)
}

fn solve(args: &Args) -> Result<(), Failure> {
    let simulate = |places: &[i64]| {
        std::thread::sleep(Duration::from_millis(args.milliseconds.into()));
        profit(places)
    };
    let space = IntegerSpace::new(vec![1..=40; BUFFERS]);
    let mut search = Search::new(simulate, space, Hybrid::default())
        .maximize()
        .max_evaluations(args.evaluations)
        .tolerate_failures()
        .cache(100_000)
        .keep_best(5)
        .checkpoint(&args.checkpoint, Duration::from_secs(1));
    if let Some(threads) = args.threads.or((!args.cores.all_cores).then_some(4)) {
        search = search.threads(threads);
    }
    if let Some(seed) = args.seed {
        search = search.seed(seed);
    }
    let outcome = watch::watched(args.cores.apply(search)).run()?;
    writeln!(io::stdout(), "{outcome}\n\nthe best designs, with their profits:")?;
    for design in outcome.solutions() {
        writeln!(io::stdout(), "{:2?} {}", design.point(), design.cost().unwrap_or(0))?;
    }
    Ok(())
}

/// Sizes the buffers of a production line, by a slow simulation. Stop it with Ctrl-C or kill it,
/// and start it again: it goes on from its checkpoint, and ends as if it had never stopped.
#[derive(Parser)]
struct Args {
    /// The checkpoint, which is saved every second and resumed from if it exists
    checkpoint: PathBuf,
    /// The evaluations in all; raise this to go on with a finished run
    #[arg(long, default_value_t = 2_000)]
    evaluations: u64,
    /// How long a simulation takes
    #[arg(long, default_value_t = 20)]
    milliseconds: u16,
    /// How many simulations run at once [default: 4, or one a core with --all-cores]
    #[arg(long)]
    threads: Option<usize>,
    /// The seed of the search [default: the checkpoint's, or a new one]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    cores: Cores,
}

fn main() -> ExitCode {
    match solve(&Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
