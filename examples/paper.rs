//! The experiments of Al-Gburi, Naim and Boraik, "Hybridization of Bat and Genetic Algorithm to
//! Solve N-Queens Problem" (2018), with the paper's figures beside ours.
//!
//! `cargo run --release --features plot --example paper -- --svg convergence.svg`

mod support;

use std::io::{self, Write};
use std::ops::Range;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use microbat::problems::queens::attacks;
use microbat::report::{Comparison, Entry, compare};

const SIZES: [usize; 5] = [8, 20, 50, 100, 500];
const ITERATIONS: u64 = 100;

/// The paper gives no population, so this one is our choice.
const POPULATION: usize = 50;

type Runs = Comparison<[usize], usize>;
type Attacks = fn(&[usize]) -> usize;

/// A plain function from a random start: no tracker and no greedy board.
fn queens<A: Optimizer<PermutationSpace>>(
    n: usize,
    method: A,
) -> Search<Attacks, PermutationSpace, A> {
    Search::new(attacks, PermutationSpace::new(n), method)
}

fn as_in_the_paper(n: usize, seeds: Range<u64>) -> Result<Runs, Failure> {
    checked(
        compare(seeds, u64::MAX)
            .run("BA", || queens(n, bat()).max_iterations(ITERATIONS))?
            .run("GA", || queens(n, genetic()).max_iterations(ITERATIONS))?
            .run("classic hybrid", || queens(n, Hybrid::classic()).max_iterations(ITERATIONS))?
            .run("default hybrid", || queens(n, Hybrid::default()).max_iterations(ITERATIONS))?,
    )
}

fn bat() -> BatAlgorithm {
    BatAlgorithm::default().population(POPULATION)
}

fn genetic() -> GeneticAlgorithm {
    GeneticAlgorithm::default().population(POPULATION)
}

fn at_an_equal_budget(n: usize, seeds: Range<u64>) -> Result<Runs, Failure> {
    checked(
        compare(seeds, ITERATIONS * POPULATION as u64)
            .run("BA", || queens(n, bat()))?
            .run("GA", || queens(n, genetic()))?
            .run("classic hybrid", || queens(n, Hybrid::classic()))?
            .run("default hybrid", || queens(n, Hybrid::default()))?
            .run("simulated annealing", || queens(n, SimulatedAnnealing::default()))?
            .run("tabu search", || queens(n, TabuSearch::default()))?
            .run("ant colony", || queens(n, AntColony::default()))?
            .run("random search", || queens(n, RandomSearch::default()))?,
    )
}

fn given_time(n: usize, seeds: Range<u64>) -> Result<Runs, Failure> {
    checked(compare(seeds, 100_000).run("default hybrid", || queens(n, Hybrid::default()))?)
}

/// Counts the attacks on each final board again, pair by pair.
fn checked(runs: Runs) -> Result<Runs, Failure> {
    for outcome in runs.entries().iter().flat_map(Entry::outcomes) {
        let (board, rows) = (outcome.best(), 0..outcome.best().len());
        let clash = |a: usize, b: usize| [0, b - a].contains(&board[a].abs_diff(board[b]));
        let pairs: usize = rows.map(|b| (0..b).filter(|&a| clash(a, b)).count()).sum();
        if 2 * pairs != outcome.cost() {
            return Err(format!("a recount gives {} attacks for {outcome:?}", 2 * pairs).into());
        }
    }
    Ok(runs)
}

/// The paper's best of 10 runs at each size, and for its hybrid also the worst.
const PUBLISHED: [(&str, [&str; 5]); 3] = [
    ("BA", ["0", "4", "8", "48", "330"]),
    ("GA", ["0", "6", "18", "50", "384"]),
    ("classic hybrid", ["0-0", "0-2", "8-12", "26-44", "272-358"]),
];

type Row = Vec<String>;

fn row(label: impl ToString, cells: impl IntoIterator<Item = impl ToString>) -> Row {
    [label.to_string()].into_iter().chain(cells.into_iter().map(|cell| cell.to_string())).collect()
}

/// A row for each method, with a cell for each size.
fn rows(by_size: &[Runs], cell: fn(&Entry<[usize], usize>) -> String) -> Vec<Row> {
    let cells = |method: usize| by_size.iter().map(move |runs| cell(&runs.entries()[method]));
    (0..).zip(by_size[0].entries()).map(|(at, method)| row(method.label(), cells(at))).collect()
}

fn mean(entry: &Entry<[usize], usize>, of: fn(&Outcome<[usize], usize>) -> f64) -> f64 {
    entry.outcomes().iter().map(of).sum::<f64>() / entry.outcomes().len() as f64
}

fn best_to_worst(entry: &Entry<[usize], usize>) -> String {
    format!("{}-{}", entry.best().cost(), entry.worst().cost())
}

fn mean_attacks(entry: &Entry<[usize], usize>) -> String {
    format!("{:.1}", mean(entry, |outcome| outcome.cost() as f64))
}

fn mean_evaluations(entry: &Entry<[usize], usize>) -> String {
    format!("{:.0}", mean(entry, |outcome| outcome.evaluations() as f64))
}

fn print(title: &str, head: &Row, rows: &[Row]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    let rule = row("-".repeat(22), head[1..].iter().map(|_| "------:"));
    writeln!(out, "{title}\n")?;
    for row in [head, &rule].into_iter().chain(rows) {
        let cells: String = row[1..].iter().map(|cell| format!(" {cell:>7} |")).collect();
        writeln!(out, "| {:22} |{cells}", row[0])?;
    }
    writeln!(out)
}

fn sweep(n: usize, seeds: &Range<u64>) -> Result<(), Failure> {
    const LEVELS: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];
    let mut table = Vec::new();
    for loudness in LEVELS {
        let mut runs = compare(seeds.clone(), u64::MAX);
        for pulse_rate in LEVELS {
            let hybrid = Hybrid::classic().loudness(loudness).pulse_rate(pulse_rate);
            runs = runs.run("", || queens(n, hybrid.clone()).max_iterations(ITERATIONS))?;
        }
        let runs = checked(runs)?;
        table.push(row(format!("loudness {loudness}"), runs.entries().iter().map(mean_attacks)));
    }
    let title = format!("Mean attacks of the classic hybrid on {n} queens after 100 iterations");
    Ok(print(&title, &row("pulse rate", LEVELS), &table)?)
}

/// The paper's figure 4: how its three methods converge.
#[cfg(feature = "plot")]
fn figure(seeds: &Range<u64>) -> Result<String, Failure> {
    fn descents(
        method: impl Optimizer<PermutationSpace> + Clone,
        seeds: &Range<u64>,
    ) -> microbat::Result<Vec<Vec<(u64, f64)>>> {
        let descent = |seed| {
            let mut costs = Vec::new();
            let search = queens(100, method.clone()).seed(seed).max_iterations(ITERATIONS);
            search.observe(|now| costs.extend(now.cost().map(|cost| cost as f64))).run()?;
            Ok((1..).zip(costs).collect())
        };
        seeds.clone().map(descent).collect()
    }
    let plot = microbat::report::Convergence::new()
        .title(&format!("100 queens: median and quartiles of {} runs", seeds.end - seeds.start))
        .axes("iterations", "attacks")
        .curve("BA", descents(bat(), seeds)?)
        .curve("GA", descents(genetic(), seeds)?)
        .curve("classic hybrid", descents(Hybrid::classic(), seeds)?);
    Ok(plot.to_svg())
}

/// Repeats the N-Queens experiments of the 2018 paper on the bat and genetic hybrid.
#[derive(Parser)]
struct Options {
    /// The seed of the first run; the others follow it
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// Make 2 runs instead of 10, and stop at 50 queens
    #[arg(long)]
    quick: bool,
    /// Draw the convergence curves on 100 queens in this file
    #[cfg(feature = "plot")]
    #[arg(long, value_name = "FILE")]
    svg: Option<std::path::PathBuf>,
}

fn run(options: &Options) -> Result<(), Failure> {
    let (sizes, runs) = if options.quick { (&SIZES[..3], 2) } else { (&SIZES[..], 10) };
    let seeds = u64::from(options.seed)..u64::from(options.seed) + runs;
    let at_each_size = |experiment: fn(usize, Range<u64>) -> Result<Runs, Failure>| {
        sizes.iter().map(|&n| experiment(n, seeds.clone())).collect::<Result<Vec<_>, _>>()
    };
    let head = row("N", sizes);

    #[cfg(feature = "plot")]
    support::output::save(options.svg.as_deref(), || figure(&seeds))?;

    let ours = at_each_size(as_in_the_paper)?;
    let mut table = rows(&ours, best_to_worst);
    for (at, (method, cells)) in PUBLISHED.iter().enumerate() {
        table.insert(2 * at + 1, row(format!("{method}, paper"), &cells[..sizes.len()]));
    }
    print(&format!("Attacks after 100 iterations, best to worst of {runs} runs"), &head, &table)?;
    print("Mean evaluations in those runs", &head, &rows(&ours, mean_evaluations))?;

    let longer = at_each_size(given_time)?;
    let table = [
        row("attacks, best to worst", longer.iter().map(|runs| best_to_worst(&runs.entries()[0]))),
        row("mean evaluations", longer.iter().map(|runs| mean_evaluations(&runs.entries()[0]))),
    ];
    print("The default hybrid, given 100,000 evaluations", &head, &table)?;

    let equal = at_each_size(at_an_equal_budget)?;
    print("Mean attacks, given 5,000 evaluations", &head, &rows(&equal, mean_attacks))?;
    print("Mean evaluations in those runs", &head, &rows(&equal, mean_evaluations))?;

    sweep(if options.quick { 50 } else { 100 }, &seeds)
}

fn main() -> ExitCode {
    if let Err(error) = run(&Options::parse()) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
