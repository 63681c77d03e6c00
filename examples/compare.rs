//! Compares every optimizer, with its defaults, on a tour that each sees as a black box.
//!
//! `cargo run --release --features plot --example compare -- --svg convergence.svg`

mod support;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use microbat::problems::tsp::Tsp;
use microbat::report::{Comparison, compare};
use support::output::{self, Report, save};

fn search<A: Optimizer<PermutationSpace>>(
    tsp: &Tsp,
    target: Option<i64>,
    optimizer: A,
) -> Search<impl Fn(&[usize]) -> i64, PermutationSpace, A> {
    let search = Search::new(|tour: &[usize]| tsp.length(tour), tsp.space(), optimizer);
    match target {
        Some(length) => search.target(length),
        None => search,
    }
}

fn compare_all(
    tsp: &Tsp,
    runs: u64,
    evaluations: u64,
    target: Option<i64>,
) -> Result<Comparison<[usize], i64>, Failure> {
    let comparison = compare(0..runs, evaluations)
        .run("Hybrid", || search(tsp, target, Hybrid::default()))?
        .run("SimulatedAnnealing", || search(tsp, target, SimulatedAnnealing::default()))?
        .run("TabuSearch", || search(tsp, target, TabuSearch::default()))?
        .run("GeneticAlgorithm", || search(tsp, target, GeneticAlgorithm::default()))?
        .run("BatAlgorithm", || search(tsp, target, BatAlgorithm::default()))?
        .run("AntColony", || search(tsp, target, AntColony::default()))?
        .run("MembranePso", || search(tsp, target, MembranePso::default()))?
        .run("RandomSearch", || search(tsp, target, RandomSearch::default()))?;
    Ok(comparison)
}

/// Compares the optimizers on a tour of random cities, at an equal number of evaluations.
#[derive(Parser)]
struct Args {
    /// The number of cities
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u16).range(1..=2_000))]
    cities: u16,
    /// The runs of each optimizer
    #[arg(long, default_value_t = 11)]
    runs: u64,
    /// The budget of each run
    #[arg(long, default_value_t = 50_000)]
    evaluations: u64,
    /// The length that counts as success, and ends a run
    #[arg(long)]
    target: Option<i64>,
    /// Write a row per run to this CSV file
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// Write a row per improvement to this CSV file
    #[arg(long, value_name = "FILE")]
    histories: Option<PathBuf>,
    /// Draw the convergence curves in this file
    #[cfg(feature = "plot")]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

fn report(args: Args) -> Result<Report, Failure> {
    let mut rng = Rng::new(0);
    let cities = Vec::from_iter((0..args.cities).map(|_| [1e3 * rng.unit(), 1e3 * rng.unit()]));
    let tsp = Tsp::from_coordinates(&cities)?;
    let comparison = compare_all(&tsp, args.runs, args.evaluations, args.target)?;

    let report = Report::from(comparison.to_string())
        .requiring(save(args.results.as_deref(), || Ok(comparison.results_csv())))
        .requiring(save(args.histories.as_deref(), || Ok(comparison.histories_csv())));
    #[cfg(feature = "plot")]
    let report = report.requiring(save(args.svg.as_deref(), || {
        let title = format!("{} cities, median and quartiles of {} runs", args.cities, args.runs);
        let plot = comparison.convergence().title(&title).axes("evaluations", "tour length");
        Ok(plot.to_svg())
    }));
    Ok(report)
}

fn main() -> ExitCode {
    output::finish(report(Args::parse()))
}
