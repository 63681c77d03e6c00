//! Strips the numbers or letters with which a table labels its rows and columns.

use super::line::Cell;
use super::row::Row;
use crate::problems::sudoku::grid::Shape;
use crate::{Error, Result};

/// Labels count from 0, from 1 or from `A`.
const FIRST_LABELS: [u8; 3] = [0, 1, 10];

pub fn strip(rows: &mut Vec<Row>) -> Result<()> {
    if strip_labelled_rows(rows).is_none() {
        strip_numbered_columns(rows)?;
    }
    Ok(())
}

/// Whether the cells are the labels of a whole side, in order.
fn are_labels(cells: &[Cell]) -> bool {
    let count_from = |first: u8| (first..).zip(cells).all(|(n, &cell)| cell == Cell::Number(n));
    Shape::with_side(cells.len()).is_some() && FIRST_LABELS.into_iter().any(count_from)
}

/// Rows that are one cell too wide, and whose first cells count up. Changes nothing if they are not.
fn strip_labelled_rows(rows: &mut Vec<Row>) -> Option<()> {
    let used = || rows.iter().filter(|row| !row.is_void());
    let corner = used().map(|row| row.used().start).min()?;
    let end = used().map(|row| row.used().end).max()?;
    let side = Shape::with_side(end - corner - 1)?.side();
    let is_heading = |row: &Row| match row.cells.get(corner..end) {
        Some([label, rest @ ..]) => !matches!(label, Cell::Number(_)) && are_labels(rest),
        _ => are_labels(&row.cells),
    };
    let labels = used().filter(|row| !is_heading(row)).map(|row| row.cells.get(corner..end));
    let labels: Vec<Cell> = labels.map(|cells| Some(cells?[0])).collect::<Option<_>>()?;
    if labels.is_empty() || !labels.chunks(side).all(|grid| grid.len() == side && are_labels(grid))
    {
        return None;
    }
    rows.retain(|row| !row.is_void() && !is_heading(row));
    rows.iter_mut().for_each(|row| row.cells = row.cells[corner + 1..end].to_vec());
    Some(())
}

/// A row of column numbers is also a legal row, so only the count of rows shows it for a heading.
fn strip_numbered_columns(rows: &mut Vec<Row>) -> Result<()> {
    let used = Vec::from_iter((0..rows.len()).filter(|&index| !rows[index].is_void()));
    let (Some(&first), Some(&last)) = (used.first(), used.last()) else { return Ok(()) };
    let is_heading = |&index: &usize| are_labels(&rows[index].cells[rows[index].used()]);
    if !is_heading(&first) {
        return Ok(());
    }
    let side = rows[first].used().len();
    let has_marks =
        used[1..].iter().flat_map(|&index| &rows[index].cells).any(|cell| cell.is_mark());
    let headings = if used.len() % (side + 1) == 0 && used.iter().step_by(side + 1).all(is_heading)
    {
        Vec::from_iter(used.iter().copied().step_by(side + 1))
    } else if used.len() % side == 1 && used.len() > 1 {
        vec![first]
    } else if !has_marks && last > first && (last - first) % side == 0 {
        let cause = "this may number the columns or be the first row, since a later row is empty; \
                     write 0 in the empty cells";
        return Err(Error::parse(rows[first].line, cause));
    } else {
        return Ok(());
    };
    let lines = Vec::from_iter(headings.iter().map(|&index| rows[index].line));
    rows.retain(|row| lines.binary_search(&row.line).is_err());
    Ok(())
}
