//! Solves the public puzzles with each method, on one thread, and prints Markdown tables.
//!
//! `MICROBAT_DATA=... cargo bench --bench sudoku -- [SET]...`

#[path = "../tests/sudoku/checker.rs"]
mod checker;
#[path = "../tests/sudoku/data.rs"]
mod data;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Parser, ValueEnum};
use microbat::Failure;
use microbat::prelude::*;
use microbat::problems::sudoku::{BoxSpace, Sudoku, SudokuSpace, clashes, empty_cells};

/// Solves the public puzzles in MICROBAT_DATA with each method.
#[derive(Parser)]
struct Options {
    /// The puzzles to solve [default: all]
    #[arg(value_enum)]
    sets: Vec<Set>,
    /// The methods to run [default: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    methods: Vec<Method>,
    /// Each puzzle is solved with the seeds from 1 to this
    #[arg(long, default_value_t = 1)]
    seeds: u64,
    /// The most seconds to spend on one puzzle
    #[arg(long, default_value_t = 30)]
    time_limit: u64,
    /// The most evaluations to spend on one puzzle
    #[arg(long, default_value_t = u64::MAX, hide_default_value = true)]
    max_evaluations: u64,
    /// Passed by Cargo
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Set {
    #[value(name = "9x9")]
    Small,
    #[value(name = "16x16")]
    Medium,
    /// The grids with 45% of their cells given
    #[value(name = "25x25")]
    Large,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    /// The deterministic phase alone
    Logic,
    /// MembranePso
    Membrane,
    /// Hybrid
    Hybrid,
    /// One swarm of 20 particles that never restarts
    Flat,
    /// RandomSearch
    Random,
    /// MembranePso with the deterministic phase off
    NoLogic,
    /// MembranePso on a permutation per box, after the deterministic phase
    Plain,
}

struct Attempt {
    is_solved: bool,
    evaluations: u64,
    time: Duration,
}

fn main() -> ExitCode {
    let options = Options::parse();
    // `cargo test --all-targets` runs this too, without `--bench`.
    if !options.bench {
        return ExitCode::SUCCESS;
    }
    if let Err(error) = print_tables(&options) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn print_tables(options: &Options) -> Result<(), Failure> {
    println!("| puzzles | method | solved | median evaluations | median ms | longest ms |");
    println!("|---|---|---|---|---|---|");
    for &set in or_all(&options.sets) {
        let puzzles = match set {
            Set::Small => data::solvable(&data::SMALL, 3, "")?,
            Set::Medium => data::solvable(&data::SMALL, 4, "")?,
            Set::Large => data::solvable(&["25x25"], 5, "_45_")?,
        };
        for &method in or_all(&options.methods) {
            let mut attempts = Vec::new();
            for seed in 1..=options.seeds {
                for puzzle in &puzzles {
                    attempts.push(attempt(puzzle, method, seed, options)?);
                }
            }
            println!("| {} | {} | {} |", name(&set), name(&method), summary(&attempts)?);
        }
    }
    Ok(())
}

fn or_all<T: ValueEnum>(chosen: &[T]) -> &[T] {
    if chosen.is_empty() { T::value_variants() } else { chosen }
}

fn name(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// Medians are over all attempts, failed ones included.
fn summary(attempts: &[Attempt]) -> Result<String, Failure> {
    let solved = attempts.iter().filter(|attempt| attempt.is_solved).count();
    let mut evaluations: Vec<_> = attempts.iter().map(|attempt| attempt.evaluations).collect();
    let mut times: Vec<_> =
        attempts.iter().map(|attempt| attempt.time.as_secs_f64() * 1e3).collect();
    evaluations.sort_unstable();
    times.sort_by(f64::total_cmp);
    let longest = times.last().ok_or("there is nothing to solve")?;
    let (count, middle) = (attempts.len(), attempts.len() / 2);
    Ok(format!(
        "{solved} of {count} | {} | {:.2} | {longest:.1}",
        evaluations[middle], times[middle]
    ))
}

/// The time covers the deterministic phase and the making of the space.
fn attempt(
    puzzle: &Sudoku,
    method: Method,
    seed: u64,
    options: &Options,
) -> Result<Attempt, Failure> {
    let started = Instant::now();
    let swarms = MembranePso::default();
    let deduced = || puzzle.deduce().ok_or("a puzzle has no solution");
    let (grid, evaluations) = match method {
        Method::Logic => (deduced()?.cells().to_vec(), 0),
        Method::Membrane => run(puzzle.search(swarms), seed, options)?,
        Method::Hybrid => run(puzzle.search(Hybrid::default()), seed, options)?,
        Method::Flat => {
            run(puzzle.search(swarms.membranes(1).particles(20).patience(u64::MAX)), seed, options)?
        }
        Method::Random => run(puzzle.search(RandomSearch::default()), seed, options)?,
        Method::NoLogic => {
            let space = SudokuSpace::new(puzzle).deterministic_phase(false);
            run(Search::new(empty_cells, space, swarms), seed, options)?
        }
        Method::Plain => {
            run(Search::new(clashes, BoxSpace::new(&deduced()?), swarms), seed, options)?
        }
    };
    let time = started.elapsed();
    Ok(Attempt { is_solved: checker::solves(puzzle.cells(), &grid), evaluations, time })
}

fn run<O: Objective<S>, S: SearchSpace<Point = [u8]>>(
    search: Search<O, S, impl Optimizer<S>>,
    seed: u64,
    options: &Options,
) -> microbat::Result<(Vec<u8>, u64)> {
    let search = search.seed(seed).time_limit(Duration::from_secs(options.time_limit));
    let outcome = search.max_evaluations(options.max_evaluations).run()?;
    Ok((outcome.best().to_vec(), outcome.evaluations()))
}
