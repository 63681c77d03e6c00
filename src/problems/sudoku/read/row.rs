//! One row of a grid, as it was written.

use std::ops::Range;

use super::line::Cell;

pub struct Row {
    pub line: usize,
    pub cells: Vec<Cell>,
    /// Whether an empty line follows.
    pub before_gap: bool,
}

impl Row {
    /// Whether it is only delimiters: a row without givens, or a spreadsheet's empty line.
    pub fn is_void(&self) -> bool {
        self.used().is_empty()
    }

    /// From the first field that holds something to the last.
    pub fn used(&self) -> Range<usize> {
        let is_used = |&cell: &Cell| cell != Cell::Missing;
        let end = self.cells.iter().rposition(is_used).map_or(0, |last| last + 1);
        self.cells.iter().position(is_used).unwrap_or(0)..end
    }
}
