//! Ready-made problems, each built on the public API alone.

pub mod queens;
pub mod sudoku;
