//! N-Queens in two encodings, a bit for each square and a column for each row, to show how much
//! the choice of a space matters.
//!
//! `cargo run --release --example queens_bits`

mod support;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use microbat::problems::queens::{Board, attacks};
use support::flags::Cores;
use support::output;

/// The attacking pairs plus the missing queens. Nothing in a bit matrix keeps their number right,
/// or keeps two out of one row, so the cost has to.
fn faults(squares: &[bool], size: usize) -> usize {
    let (mut lines, mut pairs, mut queens) = (vec![[0; 4]; 2 * size], 0, 0);
    for square in (0..squares.len()).filter(|&square| squares[square]) {
        let (row, column) = (square / size, square % size);
        for (kind, line) in [row, column, row + column, size + row - column].into_iter().enumerate()
        {
            pairs += lines[line][kind];
            lines[line][kind] += 1;
        }
        queens += 1;
    }
    pairs + size.saturating_sub(queens)
}

/// Prints both boards, and says whether both are solved.
fn compare(size: usize, seed: u64, cores: Cores) -> Result<bool, Failure> {
    let mut out = io::stdout().lock();

    let space = BitstringSpace::new(size * size);
    writeln!(out, "Bit matrix: {} points\n", space.cardinality())?;
    let cost = |squares: &[bool]| faults(squares, size);
    let outcome = cores.apply(Search::new(cost, space, Hybrid::default())).seed(seed).run()?;
    for row in outcome.best().chunks(size) {
        let squares: Vec<_> = row.iter().map(|&queen| if queen { "Q" } else { "." }).collect();
        writeln!(out, "{}", squares.join(" "))?;
    }
    writeln!(out, "\n{outcome}\n")?;
    let bits_are_solved = outcome.cost() == 0;

    let space = PermutationSpace::new(size);
    writeln!(out, "Permutation: {} points\n", space.cardinality())?;
    let outcome = cores.apply(Search::new(attacks, space, Hybrid::default())).seed(seed).run()?;
    writeln!(out, "{}\n\n{outcome}", Board::new(outcome.best()))?;
    Ok(bits_are_solved && outcome.cost() == 0)
}

/// Solves N-Queens on a bit matrix, and then on a permutation.
#[derive(Parser)]
struct Options {
    /// The number of queens
    #[arg(default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..=40))]
    size: u8,
    /// The seed of both searches
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    cores: Cores,
}

fn main() -> ExitCode {
    let Options { size, seed, cores } = Options::parse();
    output::exit_code(compare(size.into(), seed, cores))
}
