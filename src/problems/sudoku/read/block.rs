//! Cuts consecutive rows into grids.

use std::mem;

use super::line::Cell;
use super::row::Row;
use super::{Found, headings};
use crate::problems::sudoku::grid::Shape;
use crate::{Error, Result};

/// The rows since the last title, and the header above them.
#[derive(Default)]
pub struct Block {
    header: Option<Header>,
    rows: Vec<Row>,
}

/// A number on its own: the width of the grid or of a box, the count of the grids that follow, or
/// the puzzle's place in the text.
struct Header {
    line: usize,
    value: usize,
    /// Whether a line with 1 follows, which makes the number the width of a box.
    is_box_width: bool,
}

impl Block {
    pub fn push_row(&mut self, line: usize, cells: Vec<Cell>) {
        self.rows.push(Row { line, cells, before_gap: false });
    }

    pub fn push_gap(&mut self) {
        if let Some(row) = self.rows.last_mut() {
            row.before_gap = true;
        }
    }

    pub fn push_header(&mut self, line: usize, value: u8, found: &mut Vec<Found>) -> Result<()> {
        match &mut self.header {
            Some(header) if !header.is_box_width && value == 1 && self.rows.is_empty() => {
                header.is_box_width = true;
            }
            _ => {
                self.finish(found)?;
                self.header = Some(Header { line, value: value.into(), is_box_width: false });
            }
        }
        Ok(())
    }

    /// Adds its puzzles to `found`, and starts afresh.
    pub fn finish(&mut self, found: &mut Vec<Found>) -> Result<()> {
        let Self { header, mut rows } = mem::take(self);
        headings::strip(&mut rows)?;
        let Some(shape) = align(&mut rows)? else {
            return header.map_or(Ok(()), |header| header.check(&[], 0));
        };
        settle_void_rows(&mut rows, shape.side())?;
        let before = found.len();
        let is_large = header.as_ref().is_some_and(|header| header.is_box_width);
        if !is_large && shape.side() == 16 && are_small_puzzles(&rows)? {
            for row in &rows {
                found.push(Found::new(Shape { order: 2 }, &row.cells, |_| row.line)?);
            }
        } else {
            for grid in rows.chunks(shape.side()) {
                let is_last = grid.last().map(|row| row.line) == rows.last().map(|row| row.line);
                found.push(read_grid(shape, grid, is_last)?);
            }
        }
        header.map_or(Ok(()), |header| header.check(&found[before..], before))
    }
}

impl Header {
    /// `puzzles` stand below it, and `before` others above.
    fn check(&self, puzzles: &[Found], before: usize) -> Result<()> {
        let value = self.value;
        let cause = match puzzles.first().map(|found| found.puzzle.shape) {
            Some(shape) if shape.order == value => return Ok(()),
            _ if self.is_box_width => {
                format!("boxes are {value} wide, but no rows of {} cells follow", value * value)
            }
            Some(shape) if [shape.side(), puzzles.len(), before + 1].contains(&value) => {
                return Ok(());
            }
            _ => format!(
                "{value} on its own is neither a row, nor the size or count of what follows"
            ),
        };
        Err(Error::parse(self.line, cause))
    }
}

/// Strips padding until all rows have one width, and gives the shape that has it.
fn align(rows: &mut Vec<Row>) -> Result<Option<Shape>> {
    let Some(first) = rows.iter().find(|row| !row.is_void()) else { return Ok(None) };
    let fields = first.cells.len();
    let cells = || rows.iter().filter(|row| !row.is_void()).flat_map(|row| &row.cells);
    let has_marks = cells().any(|cell| cell.is_mark());
    let has_empty_fields = cells().any(|&cell| cell == Cell::Missing);
    let is_table = rows.iter().all(|row| row.is_void() || row.cells.len() == fields);

    if has_empty_fields && (!has_marks || is_table && Shape::with_side(fields).is_some()) {
        // Empty fields are cells. Only a delimiter that ends every row can be told from them.
        rows.retain(|row| !row.is_void() || row.cells.len() == fields);
        let is_unused = |column: usize| rows.iter().all(|row| row.cells[column] == Cell::Missing);
        if is_table
            && Shape::with_side(fields - 1).is_some()
            && is_unused(fields - 1)
            && !is_unused(0)
        {
            rows.iter_mut().for_each(|row| row.cells.truncate(fields - 1));
        }
    } else {
        drop_void_rows(rows);
        for Row { cells, .. } in rows.iter_mut() {
            while cells.pop_if(|cell| *cell == Cell::Missing).is_some() {}
            cells.drain(..cells.iter().take_while(|&&cell| cell == Cell::Missing).count());
        }
    }
    common_shape(rows).map(Some)
}

fn common_shape(rows: &[Row]) -> Result<Shape> {
    let (line, width) = (rows[0].line, rows[0].cells.len());
    let shape = Shape::with_side(width).ok_or_else(|| {
        Error::parse(line, format_args!("{width} cells, but a row has 4, 9, 16, 25 or 36"))
    })?;
    match rows.iter().find(|row| row.cells.len() != width) {
        Some(odd) => {
            let cause = format!("{} cells, but line {line} has {width}", odd.cells.len());
            Err(Error::parse(odd.line, cause))
        }
        None => Ok(shape),
    }
}

/// Keeps all void rows or none, if just one of the two makes whole grids.
fn settle_void_rows(rows: &mut Vec<Row>, side: usize) -> Result<()> {
    let voids: Vec<usize> = (0..rows.len()).filter(|&index| rows[index].is_void()).collect();
    let Some(&first) = voids.first() else { return Ok(()) };
    let others = rows.len() - voids.len();
    let between_grids = (0..).zip(&voids).all(|(seen, index)| (index - seen).is_multiple_of(side));
    let fit_as_padding = others == side || others.is_multiple_of(side) && between_grids;
    match (fit_as_padding, rows.len().is_multiple_of(side)) {
        (true, false) => drop_void_rows(rows),
        (false, true) => {}
        _ => {
            let cause = "this may be an empty line or a row without givens; \
                         delete it, or write 0 in the empty cells";
            return Err(Error::parse(rows[first].line, cause));
        }
    }
    Ok(())
}

fn drop_void_rows(rows: &mut Vec<Row>) {
    for index in 1..rows.len() {
        rows[index - 1].before_gap |= rows[index].is_void();
    }
    rows.retain(|row| !row.is_void());
}

/// Whether rows of 16 cells are 4x4 puzzles, and not the rows of a 16x16 one.
fn are_small_puzzles(rows: &[Row]) -> Result<bool> {
    let digits: Vec<u8> = rows.iter().flat_map(|row| &row.cells).map(|cell| cell.digit()).collect();
    if digits.iter().any(|&digit| digit > 4) {
        return Ok(false);
    }
    let all_fit = |shape: Shape| {
        digits.len().is_multiple_of(shape.area())
            && digits.chunks(shape.area()).all(|grid| shape.first_fault(grid).is_none())
    };
    match (all_fit(Shape { order: 2 }), all_fit(Shape { order: 4 })) {
        (true, true) => {
            let cause = "these may be 4x4 puzzles or the rows of a 16x16 one; \
                         write a 4x4 puzzle on four lines, or a 16x16 one on a single line";
            Err(Error::parse(rows[0].line, cause))
        }
        (_, fit_as_rows) => Ok(!fit_as_rows),
    }
}

fn read_grid(shape: Shape, rows: &[Row], is_last: bool) -> Result<Found> {
    let side = shape.side();
    // Where an empty line parts the rows but none follows them, two grids have run together.
    let is_closed = is_last || rows[rows.len() - 1].before_gap;
    let gap = rows.iter().position(|row| row.before_gap).filter(|_| !is_closed);
    let height = gap.map_or(rows.len(), |index| index + 1);
    if height < side {
        let end = rows[height - 1].line;
        let cause = format!("the grid ends on line {end}, after {height} of its {side} rows");
        return Err(Error::parse(rows[0].line, cause));
    }
    let cells: Vec<Cell> = rows.iter().flat_map(|row| &row.cells).copied().collect();
    Found::new(shape, &cells, |row| rows[row].line)
}
