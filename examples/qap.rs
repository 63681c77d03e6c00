//! Finds a cheap assignment for a QAPLIB file.
//!
//! `cargo run --release --example qap -- sko100a.dat --time-limit 5`

#[path = "support/cell.rs"]
mod cell;
#[path = "support/collection.rs"]
mod collection;
#[path = "support/decimal.rs"]
mod decimal;
#[path = "support/instance.rs"]
mod instance;
#[path = "support/numbers/mod.rs"]
mod numbers;
#[path = "support/qap_file.rs"]
mod qap_file;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;

/// Finds a cheap assignment for a QAPLIB file. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// A .dat file: the size, then two matrices
    file: PathBuf,
    #[command(flatten)]
    choice: collection::Choice,
    #[command(flatten)]
    limits: instance::Limits,
}

fn solve(args: Args) -> Result<String, Failure> {
    let file = args.choice.of(instance::load(&args.file, qap_file::read)?)?;
    let outcome = args.limits.apply(file.qap.search(Hybrid::default())).run()?;
    let (size, cost) = (file.qap.size(), file.cost(outcome.best()));
    let summary = instance::summary(&outcome, &["cost"], |_| cost.clone());
    let locations = instance::numbered(outcome.best().iter().copied());
    Ok(format!("{summary}\n\nas a .sln file:\n{size} {cost}\n{locations}"))
}

fn main() -> ExitCode {
    instance::finish(solve(Args::parse()))
}
