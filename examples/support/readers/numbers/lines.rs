//! Sorts the rows of a table into lines of numbers and the captions above them.

use microbat::problems::table::{Row, Table};
use microbat::{Error, Result};

use super::captions::{is_remark, is_total};
use super::labels::{self, Labelled};
use super::{Cell, Format};

/// A row that holds data.
pub struct Line<'a> {
    pub row: Row<'a>,
    /// The columns of its numbers, unless these are labelled.
    pub columns: Vec<usize>,
    pub labelled: Vec<Labelled<'a>>,
    /// The titles, captions and comments between the line before and this one, nearest first.
    pub captions: Vec<Row<'a>>,
}

impl<'a> Line<'a> {
    pub fn cells(&self) -> impl Iterator<Item = Cell<'a>> {
        self.columns.iter().map(|&column| Cell::new(self.row, column))
    }
}

pub struct Lines<'a> {
    pub lines: Vec<Line<'a>>,
    /// The first word that was passed over beside a number. It may be damage.
    pub doubtful: Option<Cell<'a>>,
}

/// Passes over captions, and over a name or a note at either end of a row of numbers.
pub fn of<'a>(table: &'a Table, format: &Format) -> Result<Lines<'a>> {
    let rows = Vec::from_iter(table.rows().skip(preface(table)));
    let mut comments = table.comments().peekable();
    let (mut lines, mut captions, mut doubtful) = (Vec::new(), Vec::new(), None);
    let mut seen = 0;
    for (index, &row) in rows.iter().enumerate() {
        while let Some(comment) = comments.next_if(|comment| comment.line() < row.line()) {
            captions.push(comment);
        }
        let used = (0..row.fields().len()).filter(|&column| !row.field(column).is_empty());
        let word = used.clone().find(|&column| !row.is_numeric(column));
        let is_in_header = seen < format.sizes.len();
        let labelled = match (word, captions.last()) {
            (Some(_), _) => sizes(&rows, index, is_in_header, format),
            (None, Some(&caption)) if is_in_header => {
                Vec::from_iter(labels::below(caption, row, format))
            }
            (None, _) => Vec::new(),
        };
        let mut columns = Vec::new();
        if labelled.is_empty() {
            let has_number = used.clone().any(|column| row.is_numeric(column));
            columns = data_columns(row, used.collect(), seen > 0, format);
            if has_number && seen + columns.len() > 0 {
                doubtful = doubtful.or(word.map(|column| Cell::new(row, column)));
            }
        }
        if columns.is_empty() && labelled.is_empty() {
            captions.push(row);
            continue;
        }
        seen += columns.len() + labelled.len();
        let captions = captions.drain(..).rev().collect();
        lines.push(Line { row, columns, labelled, captions });
    }
    let is_data = |row: &&Row| row.is_numeric(1) && row.is_numeric(2);
    if let Some(row) = rows.iter().find(is_data).filter(|_| lines.is_empty()) {
        let cause = "the header is missing: a line of bare numbers must give the sizes first";
        return Err(Error::parse(row.line(), cause));
    }
    Ok(Lines { lines, doubtful })
}

/// How many rows of prose stand above the OR-Library's first rule of plus signs.
fn preface(table: &Table) -> usize {
    let is_bare = |row: Row| (0..row.fields().len()).all(|column| row.is_numeric(column));
    let mut above = table.rows().take_while(|&row| !is_bare(row));
    above.position(|row| row.field(0).starts_with("+++")).unwrap_or(0)
}

/// The labelled sizes in the row at `index`. Past the first header, a letter is a label only if the
/// other size stands next to it.
fn sizes<'a>(
    rows: &[Row<'a>],
    index: usize,
    is_in_header: bool,
    format: &Format,
) -> Vec<Labelled<'a>> {
    let found = labels::in_row(rows[index], format);
    if found.is_empty() && is_in_header {
        return Vec::from_iter(labels::in_phrase(rows[index], format));
    }
    if let [only] = found[..]
        && only.is_letter
        && !is_in_header
    {
        let near = rows[index.saturating_sub(1)..].iter().take(3);
        if near.flat_map(|&row| labels::in_row(row, format)).all(|other| other.size == only.size) {
            return Vec::new();
        }
    }
    found
}

/// Which of the `used` columns of a row are data.
fn data_columns(row: Row, used: Vec<usize>, has_begun: bool, format: &Format) -> Vec<usize> {
    let is_number = |&column: &usize| row.is_numeric(column);
    let (Some(first), Some(last)) =
        (used.iter().position(is_number), used.iter().rposition(is_number))
    else {
        return Vec::new();
    };
    let mut columns = used[first..=last].to_vec();
    let is_data = match columns[..] {
        _ if first == 0 => true,
        _ if !has_begun => false,
        [only] => {
            format.has_lone_numbers && Cell::new(row, only).value().is_some() && !is_remark(row)
        }
        _ => columns.iter().all(is_number) && !is_total(row.field(used[0])),
    };
    if !is_data {
        return Vec::new();
    }
    if format.has_row_marks {
        while columns.pop_if(|column| Cell::new(row, *column).value() == Some(-1.0)).is_some() {}
    }
    columns
}
