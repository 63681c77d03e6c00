//! Finds a short tour for a TSPLIB file.
//!
//! `cargo run --release --example tsp -- pr1002.tsp --time-limit 5`

#[path = "support/instance.rs"]
mod instance;
#[cfg(feature = "plot")]
#[path = "support/picture.rs"]
#[expect(dead_code, reason = "no board is drawn")]
mod picture;
#[cfg(feature = "plot")]
#[path = "support/save.rs"]
mod save;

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
    /// Draw the tour in this file
    #[cfg(feature = "plot")]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    limits: instance::Limits,
}

fn solve(args: Args) -> Result<String, Failure> {
    let tsp = instance::load(&args.file, Tsp::from_tsplib)?.greedy_start(!args.random_start);
    #[cfg(feature = "plot")]
    if args.svg.is_some() && tsp.coordinates().is_none() {
        return Err("--svg needs coordinates, and this file gives a matrix".into());
    }
    let outcome = args.limits.apply(tsp.search(Hybrid::default())).run()?;
    #[cfg(feature = "plot")]
    save::save(args.svg.as_deref(), || {
        picture::tour(&tsp.coordinates().unwrap_or_default(), outcome.best())
    })?;
    let tour = instance::numbered(outcome.best().iter().copied());
    Ok(format!("{outcome}\n\ntour of length {}, with cities from 1:\n{tour}", outcome.cost()))
}

fn main() -> ExitCode {
    instance::finish(solve(Args::parse()))
}
