//! Islands on several ranks look for a bit string with low autocorrelation.
//!
//! `cargo build --release --example islands && mpirun -n 4 target/release/examples/islands`

mod support;

use std::process::ExitCode;

use clap::Parser;
use microbat::prelude::*;

/// Looks for a binary sequence with low autocorrelation, on islands spread over the MPI ranks.
/// Prints its energy and the sequence, which do not depend on the ranks or threads.
#[derive(Parser)]
struct Args {
    /// The length of the sequence
    #[arg(long, default_value_t = 64, value_parser = clap::value_parser!(u16).range(1..))]
    bits: u16,
    /// The number of islands; make it a multiple of the ranks times the threads
    #[arg(long, default_value_t = 8)]
    islands: usize,
    /// The threads of each rank
    #[arg(long, default_value_t = 1)]
    threads: usize,
    /// The evaluations of all islands together
    #[arg(long, default_value_t = 2_000_000)]
    evaluations: u64,
    #[command(flatten)]
    common: support::Common,
}

/// The sum of the squares of the sequence's correlations with its own shifts.
fn energy(bits: &[bool]) -> u64 {
    let correlation = |shift: usize| {
        let agreeing = bits.iter().zip(&bits[shift..]).filter(|(a, b)| a == b).count();
        (2 * agreeing).abs_diff(bits.len() - shift) as u64
    };
    (1..bits.len()).map(|shift| correlation(shift).pow(2)).sum()
}

fn main() -> ExitCode {
    let args = Args::parse();
    let islands = Islands::new(Hybrid::default(), args.islands).interval(10_000);
    let mut search = Search::new(energy, BitstringSpace::new(args.bits.into()), islands)
        .seed(args.common.seed)
        .max_evaluations(args.evaluations)
        .threads(args.threads);
    if let Some(file) = args.common.checkpoint {
        search = search.checkpoint(file, support::SAVE_EVERY);
    }
    support::main(|cluster, cancel| search.cancel_with(cancel).run_spread(cluster))
}
