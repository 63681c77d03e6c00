//! One line finds a way to place 20 queens so that none attacks another.
//!
//! `cargo run --release --example quickstart`

use microbat::prelude::*;
use microbat::problems::queens::Board;

/// The cost to minimise. The queen of each row stands in the column `board[row]`, and no two share
/// a column, so only diagonals need counting.
fn attacks(board: &[usize]) -> usize {
    let clash = |a: usize, b: usize| a != b && a.abs_diff(b) == board[a].abs_diff(board[b]);
    (0..board.len()).map(|a| (0..board.len()).filter(|&b| clash(a, b)).count()).sum()
}

fn main() -> microbat::Result<()> {
    let outcome = optimize(attacks, PermutationSpace::new(20), Hybrid::default())?;
    println!("{}\n\n{outcome}", Board::new(outcome.best()));
    Ok(())
}
