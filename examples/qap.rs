//! Finds a cheap assignment for a QAPLIB file.
//!
//! `cargo run --release --example qap -- sko100a.dat --time-limit 5`

#[path = "support/instance.rs"]
mod instance;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use microbat::problems::qap::Qap;

/// Finds a cheap assignment for a QAPLIB file. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// A .dat file: the size, then two matrices
    file: PathBuf,
    #[command(flatten)]
    limits: instance::Limits,
}

fn solve(args: Args) -> Result<String, Failure> {
    let qap = instance::load(&args.file, Qap::from_qaplib)?;
    let outcome = args.limits.apply(qap.search(Hybrid::default())).run()?;
    let locations = instance::numbered(outcome.best().iter().copied());
    Ok(format!("{outcome}\n\nas a .sln file:\n{} {}\n{locations}", qap.size(), outcome.cost()))
}

fn main() -> ExitCode {
    instance::finish(solve(Args::parse()))
}
