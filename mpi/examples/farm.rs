//! Rank 0 searches, and the other ranks evaluate a slow objective.
//!
//! `cargo build --release --example farm && mpirun -n 9 target/release/examples/farm`

mod support;

use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use microbat::prelude::*;

/// Minimises a stand-in for a slow simulation, which the MPI ranks after the first evaluate.
/// Prints the best cost and point, which do not depend on the number of ranks.
#[derive(Parser)]
struct Args {
    /// How long an evaluation takes on average; each takes from half to one and a half of that
    #[arg(long, default_value_t = 20)]
    milliseconds: u16,
    /// The members of a generation; make it several times the number of ranks
    #[arg(long, default_value_t = 64)]
    population: usize,
    /// The number of evaluations
    #[arg(long, default_value_t = 640)]
    evaluations: u64,
    #[command(flatten)]
    common: support::Common,
}

/// Rosenbrock's valley, after a wait that varies with the point.
fn simulate(x: &[f64], usual: Duration) -> f64 {
    std::thread::sleep(usual.mul_f64(0.5 + (x[0] * 1e3).fract().abs()));
    let square = |value: f64| value * value;
    x.windows(2).map(|x| 100.0 * square(x[1] - square(x[0])) + square(1.0 - x[0])).sum()
}

fn main() -> ExitCode {
    let args = Args::parse();
    let usual = Duration::from_millis(args.milliseconds.into());
    let genetic = GeneticAlgorithm::default().population(args.population);
    let space = RealSpace::new(vec![-2.0..=2.0; 4]);
    let mut search = Search::new(|x: &[f64]| simulate(x, usual), space, genetic)
        .seed(args.common.seed)
        .max_evaluations(args.evaluations);
    if let Some(file) = args.common.checkpoint {
        search = search.checkpoint(file, support::SAVE_EVERY);
    }
    support::main(|cluster, cancel| search.cancel_with(cancel).run_farmed(cluster))
}
