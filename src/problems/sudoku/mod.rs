//! Sudoku from 4x4 to 36x36: a reader, logic, and two ways to search.
//!
//! ```
//! use microbat::prelude::*;
//! use microbat::problems::sudoku::Sudoku;
//!
//! let puzzle: Sudoku =
//!     "..7..5.......7.4..2.14...8..1..3.....6.5..3.....2...94..9.......3571..4......38..".parse()?;
//! let outcome = puzzle.search(MembranePso::default()).seed(1).run()?;
//! let grid = puzzle.fill(outcome.best());
//! assert!(grid.is_solved());
//! println!("{grid}");
//! # Ok::<(), microbat::Error>(())
//! ```
//!
//! That search minimises [`empty_cells`] over a [`SudokuSpace`], whose operators propagate
//! constraints. The textbook encoding, [`clashes`] over a [`BoxSpace`], is far weaker, and is here
//! for teaching and comparison. In both, a point is a whole grid, row by row.
//!
//! For Sudoku alone, an exact solver is the better tool: a search cannot prove that a solution is
//! unique, or that there is none.

mod boxes;
mod grid;
mod propagation;
mod read;
mod space;

pub use boxes::{BoxSpace, clashes};
pub use grid::Sudoku;
pub use space::{Refill, SudokuSpace, empty_cells};

fn differing_cells(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).filter(|(a, b)| a != b).count()
}
