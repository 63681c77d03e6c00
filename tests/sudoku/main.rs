//! Reading and solving Sudoku, through the public API.

mod checker;
mod data;
mod fixtures;
mod logic;
mod public;
mod reading;
mod solving;
