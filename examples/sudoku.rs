//! Solves every Sudoku in a file, and says whether logic or search finished it.
//!
//! `cargo run --release --example sudoku -- puzzles.txt`

mod support;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use microbat::Failure;
use microbat::prelude::*;
use microbat::problems::sudoku::{BoxSpace, Sudoku, SudokuSpace, clashes, empty_cells};
use support::flags::{Cores, seconds};
use support::{input, output, watch};

/// The fullest grid that was found, and how.
fn solve(puzzle: &Sudoku, options: &Options) -> microbat::Result<(Sudoku, String)> {
    let Some(start) = (if options.no_logic { Some(puzzle.clone()) } else { puzzle.deduce() })
    else {
        return Ok((puzzle.clone(), "no solution, as logic shows".into()));
    };
    if start.is_solved() {
        return Ok((start, "solved by logic".into()));
    }
    let outcome = if options.plain {
        search(clashes, BoxSpace::new(&start), options)?
    } else {
        let space = SudokuSpace::new(&start).deterministic_phase(!options.no_logic);
        search(empty_cells, space, options)?
    };
    let (grid, evaluations) = (start.fill(outcome.best()), outcome.evaluations());
    let verdict = match empty_cells(grid.cells()) {
        0 => format!("solved by search (evaluations: {evaluations})"),
        empty => format!("unsolved, with {empty} cells empty: {}", outcome.stop_reason()),
    };
    Ok((grid, verdict))
}

fn search<S: SearchSpace<Point = [u8]>>(
    cost: fn(&[u8]) -> usize,
    space: S,
    options: &Options,
) -> microbat::Result<Outcome<[u8], usize>> {
    match options.optimizer {
        Method::Membrane => run(cost, space, MembranePso::default(), options),
        Method::Hybrid => run(cost, space, Hybrid::default(), options),
    }
}

fn run<S: SearchSpace<Point = [u8]>>(
    cost: fn(&[u8]) -> usize,
    space: S,
    optimizer: impl Optimizer<S>,
    options: &Options,
) -> microbat::Result<Outcome<[u8], usize>> {
    // A small puzzle with no solution should not take up the whole time limit.
    let patience = 5_000 * space.size().max(1) as u64;
    let search = watch::watched(Search::new(cost, space, optimizer)).seed(options.seed);
    Ok(options.cores.apply(search).stall_limit(patience).time_limit(options.time_limit).run()?)
}

/// Solves every Sudoku in a file. Exits with 1 if one stays unsolved, and with 2 on an error.
#[derive(Parser)]
struct Options {
    /// A text or CSV file of puzzles [default: standard input]
    file: Option<PathBuf>,
    /// The optimizer that searches what logic leaves
    #[arg(long, value_enum, default_value = "membrane")]
    optimizer: Method,
    /// Switch the deterministic phase off
    #[arg(long)]
    no_logic: bool,
    /// Search the textbook encoding, a permutation per box, which is far weaker
    #[arg(long)]
    plain: bool,
    /// The most seconds to spend on one puzzle
    #[arg(long, default_value = "30", value_name = "SECONDS", value_parser = seconds)]
    time_limit: Duration,
    /// The seed of each search
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    cores: Cores,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    Membrane,
    Hybrid,
}

/// Whether every puzzle was solved.
fn solve_all(options: &Options) -> Result<bool, Failure> {
    let puzzles = match &options.file {
        Some(path) if path.as_os_str() != "-" => (File::open(path).map_err(Failure::from))
            .and_then(read)
            .map_err(|error| format!("{}: {error}", path.display()))?,
        _ => read(io::stdin())?,
    };
    let mut out = io::stdout().lock();
    let mut solved = 0;
    for (number, puzzle) in (1..).zip(&puzzles) {
        let (grid, verdict) = solve(puzzle, options)?;
        writeln!(out, "Puzzle {number}: {verdict}\n{grid}\n")?;
        solved += usize::from(grid.is_solved());
        if watch::CTRL_C.is_cancelled() {
            break;
        }
    }
    writeln!(out, "{solved} of {} solved", puzzles.len())?;
    Ok(solved == puzzles.len())
}

fn read(source: impl Read) -> Result<Vec<Sudoku>, Failure> {
    let mut bytes = Vec::new();
    source.take(Sudoku::MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > Sudoku::MAX_TEXT_BYTES {
        return Err(format!("the input is longer than {} MiB", Sudoku::MAX_TEXT_BYTES >> 20).into());
    }
    Ok(Sudoku::parse_all(&input::decode(&bytes))?)
}

fn main() -> ExitCode {
    output::exit_code(solve_all(&Options::parse()))
}
