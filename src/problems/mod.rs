//! Ready-made problems, each built on the public API alone.

pub mod minesweeper;
pub mod qap;
pub mod queens;
mod scanner;
mod square;
pub mod sudoku;
pub mod table;
pub mod tsp;
mod words;
