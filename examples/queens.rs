//! Places any number of queens, and checks the board with a recount.
//!
//! `cargo run --release --example queens -- 1000000`

mod support;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use microbat::Failure;
use microbat::prelude::*;
use microbat::problems::queens::{Board, Queens};
use support::flags::{Cores, seconds};
use support::{output, watch};

fn search(
    optimizer: impl Optimizer<PermutationSpace>,
    options: &Options,
) -> microbat::Result<Outcome<[usize], usize>> {
    let queens = Queens::new(options.size).greedy_start(!options.random_start);
    let mut search = watch::watched(queens.search(optimizer));
    if let Some(seed) = options.seed {
        search = search.seed(seed);
    }
    if let Some(limit) = options.time_limit {
        search = search.time_limit(limit);
    }
    #[cfg(feature = "parallel")]
    if let Some(threads) = options.threads {
        search = search.threads(threads);
    }
    Ok(options.cores.apply(search).run()?)
}

/// Counts each queen's attackers by sorting, and shares no code with the search.
fn recount(board: &[usize]) -> usize {
    let along = |slope: i64| -> usize {
        let mut lines: Vec<_> =
            (0..).zip(board).map(|(row, &column)| column as i64 + slope * row).collect();
        lines.sort_unstable();
        lines.chunk_by(|a, b| a == b).map(|line| line.len() * (line.len() - 1)).sum()
    };
    along(-1) + along(0) + along(1)
}

/// Solves N-Queens. Exits with 1 if attacks remain, and with 2 on an error.
#[derive(Parser)]
struct Options {
    /// The number of queens
    #[arg(default_value_t = 8)]
    size: usize,
    /// The method. On large boards use the hybrid, which prices moves without a recount
    #[arg(long, value_enum, default_value = "hybrid")]
    optimizer: Method,
    /// The seed of the search [default: a new one each time]
    #[arg(long)]
    seed: Option<u64>,
    /// Share evaluations among this many threads
    #[cfg(feature = "parallel")]
    #[arg(long)]
    threads: Option<usize>,
    /// Start from a random board instead of a greedy one
    #[arg(long)]
    random_start: bool,
    /// Stop after this many seconds, instead of when the search stalls
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Draw the board in this file
    #[cfg(feature = "plot")]
    #[arg(long, value_name = "FILE")]
    svg: Option<std::path::PathBuf>,
    #[command(flatten)]
    cores: Cores,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    Hybrid,
    Bat,
    Genetic,
}

/// Prints a board, and says whether it is free of attacks.
fn solve(options: &Options) -> Result<bool, Failure> {
    let outcome = match options.optimizer {
        Method::Hybrid => search(Hybrid::default(), options),
        Method::Bat => search(BatAlgorithm::default(), options),
        Method::Genetic => search(GeneticAlgorithm::default(), options),
    }?;
    let (board, attacks) = (Board::new(outcome.best()), recount(outcome.best()));
    writeln!(io::stdout(), "{board}\n\n{outcome}\nrecount      {attacks} attacks")?;
    #[cfg(feature = "plot")]
    output::save(options.svg.as_deref(), || support::drawing::board(outcome.best()))?;
    Ok(attacks == 0)
}

fn main() -> ExitCode {
    output::exit_code(solve(&Options::parse()))
}
