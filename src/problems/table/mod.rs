//! Rows of numbers as a spreadsheet or a script saves them, for the reader of your own problem.
//!
//! ```
//! use microbat::problems::table::Table;
//!
//! let table = Table::parse("item;weight\r\n\"tent; small\";2,5\r\nstove;#N/A\r\n")?;
//! let rows: Vec<_> = table.rows().collect();
//! assert_eq!((rows[1].field(0), rows[1].number(1, "the weight")?), ("tent; small", 2.5));
//! let error = rows[2].number(1, "the weight").unwrap_err();
//! assert_eq!(error.to_string(), "line 3: expected a number for the weight, but found `#N/A`");
//! # Ok::<(), microbat::Error>(())
//! ```

mod number;
mod record;
mod split;

use std::fmt::{self, Display};
use std::ops::{ControlFlow, Range};

use self::number::DecimalMarks;
use self::record::Record;
use self::split::{Line, Separator};
pub(super) use self::split::{is_padding, trimmed};
use super::words::quoted;
use crate::{Error, Result};

const MAX_TEXT_BYTES: usize = 1 << 30;
const MAX_FIELDS: usize = 100_000_000;

/// A text, cut into rows and fields. See the [module](self) for an example.
pub struct Table {
    /// The fields of all rows and comments, one after another.
    fields: Record,
    rows: Vec<Span>,
    comments: Vec<Span>,
    separator: Separator,
    marks: DecimalMarks,
}

struct Span {
    line: u32,
    fields: Range<u32>,
}

impl Table {
    /// Cuts `text` at semicolons, tabs, commas or spaces: the first of these that parts the numbers
    /// of its opening rows. Fields may be quoted as in CSV, and a row may stand in brackets.
    ///
    /// # Errors
    /// [`Error::Parse`] if a quote is never closed, or past 1 GiB or 100 million fields.
    pub fn parse(text: &str) -> Result<Self> {
        let too_large = |line| Error::parse(line, "a table may have 1 GiB and 100 million fields");
        if text.len() > MAX_TEXT_BYTES || text.split([',', ';', '\t']).nth(MAX_FIELDS).is_some() {
            return Err(too_large(1));
        }
        let separator = Separator::of(text);
        let mut table = Self {
            fields: Record::default(),
            rows: Vec::new(),
            comments: Vec::new(),
            separator,
            marks: DecimalMarks::new(separator == Separator::Semicolon),
        };
        let stop = separator.split(text, |line| {
            if table.fields.len() + line.fields.len() > MAX_FIELDS {
                return ControlFlow::Break(line.number);
            }
            table.push(line);
            ControlFlow::Continue(())
        })?;
        stop.map_or(Ok(table), |line| Err(too_large(line)))
    }

    fn push(&mut self, Line { number, fields, is_comment, .. }: Line) {
        let start = self.fields.len() as u32;
        fields.iter().for_each(|field| self.fields.push(field));
        let span = Span { line: number as u32, fields: start..self.fields.len() as u32 };
        if is_comment {
            return self.comments.push(span);
        }
        fields.iter().for_each(|field| self.marks.note(field));
        self.rows.push(span);
    }

    /// The rows that hold something, titles and headers among them, but not the comments.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        self.rows.iter().map(|span| Row { table: self, span })
    }

    /// The lines that start with `#`, less that mark. Scripts write their header as one.
    pub fn comments(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        self.comments.iter().map(|span| Row { table: self, span })
    }

    /// What parts its fields.
    pub(crate) fn separator(&self) -> char {
        self.separator.symbol()
    }

    /// Whether its numbers have a decimal comma.
    pub(crate) fn has_decimal_comma(&self) -> bool {
        self.marks.is_comma()
    }

    /// Whether spaces part the fields, so that a name of several words is several fields.
    pub(super) fn is_spaced(&self) -> bool {
        self.separator == Separator::Space
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("rows", &self.rows.len()).finish_non_exhaustive()
    }
}

/// One row of a [`Table`].
#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    span: &'a Span,
}

impl<'a> Row<'a> {
    /// The line on which it starts, from 1.
    pub fn line(self) -> usize {
        self.span.line as usize
    }

    /// Its fields up to the last that holds something, without quotes or outer spaces.
    pub fn fields(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        self.span.fields.clone().map(move |index| &self.table.fields[index as usize])
    }

    /// The field in a column, counted from 0. Past the end of the row it is empty.
    pub fn field(self, column: usize) -> &'a str {
        let index = self.span.fields.clone().nth(column);
        index.map_or("", |index| &self.table.fields[index as usize])
    }

    /// Whether a field is meant as a number, even a damaged or missing one such as `1.2.3`, `NaN`
    /// or `#N/A`. A reader that skips titles should not skip these.
    pub fn is_numeric(self, column: usize) -> bool {
        number::is_meant_as_one(self.field(column))
    }

    /// The finite number in a column, written with a decimal point or a decimal comma. `what` names
    /// it in an error.
    ///
    /// # Errors
    /// [`Error::Parse`] if it is none, or if its mark may set off thousands, as in `1,234`, and the
    /// table's other numbers do not show that it is the decimal mark.
    pub fn number(self, column: usize, what: impl Display) -> Result<f64> {
        let field = self.field(column);
        self.table.marks.read(field).map_err(|advice| {
            let found = if field.is_empty() { "nothing".into() } else { quoted(field) };
            let cause = format!("expected a number for {what}, but found {found}{advice}");
            Error::parse(self.line(), cause)
        })
    }
}

impl fmt::Debug for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = Vec::from_iter(self.fields());
        f.debug_struct("Row").field("line", &self.line()).field("fields", &fields).finish()
    }
}
