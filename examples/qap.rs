//! Finds a cheap assignment for a QAPLIB file.
//!
//! `cargo run --release --example qap -- sko100a.dat --time-limit 5`

mod support;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::{Choice, Limits};
use support::readers::qap_file;
use support::{input, output};

fn solve(args: Args) -> Result<String, Failure> {
    let file = args.choice.of(input::load(&args.file, qap_file::read)?)?;
    let outcome = args.limits.apply(file.qap.search(Hybrid::default())).run()?;
    let (size, cost) = (file.qap.size(), file.cost(outcome.best()));
    let summary = output::summary(&outcome, &["cost"], |_| cost.clone());
    let locations = output::numbered(outcome.best().iter().copied());
    Ok(format!("{summary}\n\nas a .sln file:\n{size} {cost}\n{locations}"))
}

/// Finds a cheap assignment for a QAPLIB file. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// A .dat file: the size, then two matrices
    file: PathBuf,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    limits: Limits,
}

fn main() -> ExitCode {
    output::finish(solve(Args::parse()))
}
