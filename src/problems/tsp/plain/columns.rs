//! Finds the coordinates in each row, with a header or without.

use super::header::Header;
use crate::problems::table::Row;
use crate::{Error, Result};

/// Which fields of a row make a city.
pub struct Columns {
    pub axes: Vec<usize>,
    pub names: Option<usize>,
    /// The most cells that a row may have, and the line that shows it.
    width: (usize, usize),
    /// Whether rows must have just that many.
    is_exact: bool,
    cutting: Cutting,
}

/// How the fields of a row become cells, one to a column.
#[derive(Clone, Copy)]
enum Cutting {
    AsSaved,
    /// Empty fields only line the columns up.
    WithoutGaps,
    /// Words in a row are one name.
    Words,
}

impl Cutting {
    fn suiting(rows: &[Row], is_spaced: bool, is_even: impl Fn(usize) -> bool) -> Self {
        if rows.iter().all(|row| is_even(row.fields().len())) {
            Self::AsSaved
        } else if is_spaced {
            Self::Words
        } else {
            Self::WithoutGaps
        }
    }

    /// The first field of each cell.
    #[inline]
    fn cells(self, row: Row) -> impl Iterator<Item = usize> {
        let starts_cell = move |&at: &usize| match self {
            Self::AsSaved => true,
            Self::WithoutGaps => !row.field(at).is_empty(),
            Self::Words => at == 0 || row.is_numeric(at) || row.is_numeric(at - 1),
        };
        (0..row.fields().len()).filter(starts_cell)
    }

    /// The field that starts a row's cell in `column`, or one past its end.
    #[inline]
    fn field(self, row: Row, column: usize) -> usize {
        self.cells(row).nth(column).unwrap_or(row.fields().len())
    }

    #[inline]
    fn is_numeric(self, rows: &[Row], column: usize) -> bool {
        let numeric = rows.iter().filter(|&&row| row.is_numeric(self.field(row, column)));
        2 * numeric.count() >= rows.len()
    }

    #[inline]
    fn numbers(self, rows: &[Row], column: usize) -> Result<Vec<f64>> {
        rows.iter().map(|&row| row.number(self.field(row, column), "a city")).collect()
    }
}

impl Columns {
    #[inline]
    pub fn named(header: &Header, rows: &[Row], is_spaced: bool) -> Self {
        // R and pandas write no name above their column of row labels.
        let is_one_wider = rows.iter().all(|row| row.fields().len() == header.width + 1);
        let saved = Cutting::AsSaved;
        let has_labels = is_one_wider
            && (!saved.is_numeric(rows, 0)
                || saved.numbers(rows, 0).is_ok_and(|ids| is_serial(&ids)));
        let (shift, width) = (usize::from(has_labels), header.width + usize::from(has_labels));
        let cutting = Cutting::suiting(rows, is_spaced, |fields| fields <= width);
        let axes = Vec::from_iter(header.axes.iter().map(|column| column + shift));
        let others = || (0..width.min(MAX_COLUMNS)).filter(|column| !axes.contains(column));
        let is_id =
            |&column: &usize| cutting.numbers(rows, column).is_ok_and(|ids| is_serial(&ids));
        let names = (header.names.map(|column| column + shift))
            .or_else(|| others().find(|&column| !cutting.is_numeric(rows, column)))
            .or_else(|| others().find(is_id));
        // Where nothing marks an empty field, a short row does not show which one it lacks.
        let is_exact = is_spaced || !matches!(cutting, Cutting::AsSaved);
        Self { axes, names, width: (width, header.line), is_exact, cutting }
    }

    /// The two columns of numbers, or the two of three that are not ids.
    #[inline]
    pub fn unnamed(rows: &[Row], is_spaced: bool) -> Result<Self> {
        let first = rows[0];
        let cutting = Cutting::suiting(rows, is_spaced, |fields| fields == first.fields().len());
        let width = cutting.cells(first).count();
        let mut columns = Self {
            axes: Vec::new(),
            names: None,
            width: (width, first.line()),
            is_exact: true,
            cutting,
        };
        rows.iter().try_for_each(|&row| columns.cells(row).map(drop))?;
        let (mut numeric, text): (Vec<_>, Vec<_>) =
            (0..width.min(MAX_COLUMNS)).partition(|&column| cutting.is_numeric(rows, column));
        let ids = if numeric.len() == 3 { id_column(rows, &numeric, cutting)? } else { None };
        numeric.retain(|&column| Some(column) != ids);
        if numeric.len() != 2 || width > MAX_COLUMNS {
            let cause = match numeric.len() {
                0 | 1 => "a city needs two coordinates, and these rows have fewer numbers",
                _ => {
                    "these rows have more numbers than an id, x and y; name the columns in a \
                      header such as `x,y,z` or `id,x,y,demand`, or write a matrix as a TSPLIB file"
                }
            };
            return Err(Error::parse(first.line(), cause));
        }
        if let Some(cause) = other_reading(rows, &numeric, ids, cutting) {
            return Err(Error::parse(
                first.line(),
                format!("{cause}; or else add a header with x and y"),
            ));
        }
        let is_used = |&column: &usize| !first.field(cutting.field(first, column)).is_empty();
        (columns.axes, columns.names) = (numeric, text.into_iter().find(is_used).or(ids));
        Ok(columns)
    }

    /// The field at which each column's cell starts in `row`, and then the end of the row.
    #[inline]
    pub fn cells(&self, row: Row) -> Result<Vec<usize>> {
        let mut cells = Vec::from_iter(self.cutting.cells(row));
        let (count, (width, line)) = (cells.len(), self.width);
        if count > width || count < width && self.is_exact {
            let cause = format!("this row has {count} columns, but line {line} gives {width}");
            return Err(Error::parse(row.line(), cause));
        }
        cells.resize(width + 1, row.fields().len());
        Ok(cells)
    }
}

/// How many columns are looked at for their kind.
const MAX_COLUMNS: usize = 16;

/// What else rows with no header may mean, where that is as likely as coordinates in `axes`.
#[inline]
fn other_reading(
    rows: &[Row],
    axes: &[usize],
    ids: Option<usize>,
    cutting: Cutting,
) -> Option<&'static str> {
    let field = |row: usize, column: usize| rows[row].field(cutting.field(rows[row], column));
    let count = rows.len();
    let mirrors = |a: usize| field(a, a) == "0" && (0..a).all(|b| field(a, b) == field(b, a));
    if count < 3 {
        None
    } else if ids.is_some() {
        (count == 3 && (0..3).all(mirrors))
            .then_some("this may be a matrix, which needs a TSPLIB file")
    } else if rows[0].fields().eq([(count - 1).to_string().as_str(), "2"]) {
        Some("this may be the count and the dimension, of which only the count may stay")
    } else {
        let has_ids = || cutting.numbers(rows, axes[0]).is_ok_and(|ids| is_serial(&ids));
        ((0..count).all(|row| field(row, axes[1]).contains(',')) && has_ids())
            .then_some("this may be an id and then `x,y`, which need one kind of separator")
    }
}

/// Which of three columns of numbers holds ids, if the numbers show it.
#[inline]
fn id_column(rows: &[Row], numeric: &[usize], cutting: Cutting) -> Result<Option<usize>> {
    let numbers = |index: usize| cutting.numbers(rows, numeric[index]);
    let (first, second, third) = (numbers(0)?, numbers(1)?, numbers(2)?);
    let has_gaps = is_whole(&first)
        && first.is_sorted_by(|a, b| a < b)
        && !is_whole(&second)
        && !is_whole(&third);
    Ok(if is_serial(&first) || has_gaps {
        Some(numeric[0])
    } else {
        is_serial(&third).then_some(numeric[2])
    })
}

fn is_whole(numbers: &[f64]) -> bool {
    numbers.iter().all(|number| number.fract() == 0.0)
}

/// Whether these are consecutive whole numbers, in any order.
fn is_serial(numbers: &[f64]) -> bool {
    let mut sorted = numbers.to_vec();
    sorted.sort_by(f64::total_cmp);
    is_whole(numbers) && sorted.is_sorted_by(|a, b| a + 1.0 == *b)
}
