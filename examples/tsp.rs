//! Finds a short tour for a TSPLIB file.
//!
//! `cargo run --release --example tsp -- pr1002.tsp --time-limit 5`

#[path = "support/instance.rs"]
mod instance;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use microbat::problems::tsp::Tsp;

/// Finds a short tour for a TSPLIB file. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// A .tsp or .atsp file
    file: PathBuf,
    /// Start from a random tour, not a greedy one
    #[arg(long)]
    random_start: bool,
    #[command(flatten)]
    limits: instance::Limits,
}

fn solve(args: Args) -> Result<String, Failure> {
    let tsp = instance::load(&args.file, Tsp::from_tsplib)?.greedy_start(!args.random_start);
    let outcome = args.limits.apply(tsp.search(Hybrid::default())).run()?;
    let tour = instance::numbered(outcome.best().iter().copied());
    Ok(format!("{outcome}\n\ntour of length {}, with cities from 1:\n{tour}", outcome.cost()))
}

fn main() -> ExitCode {
    instance::finish(solve(Args::parse()))
}
