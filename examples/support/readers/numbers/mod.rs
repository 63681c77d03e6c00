//! Reads the numbers of a table one by one, for the examples that bring their own file format.

pub mod captions;
mod header;
mod labels;
mod lines;
mod split;

use microbat::problems::table::Row;
use microbat::{Error, Result};

use self::labels::Labelled;
use self::lines::Line;
pub use self::split::read;
use super::cell::{Cell, excerpt};
use super::collection;
use super::decimal::{self, Decimal};

/// What a kind of file holds.
pub struct Format {
    /// The two numbers of its header.
    pub sizes: [Size; 2],
    /// Whether a row of data may be a name and one number.
    pub has_lone_numbers: bool,
    /// Whether `-1` may mark the end of a row.
    pub has_row_marks: bool,
    /// Whether the number of instances may stand above a header of three numbers.
    pub has_instance_count: bool,
}

impl Format {
    pub const fn new(sizes: [Size; 2]) -> Self {
        Self { sizes, has_lone_numbers: false, has_row_marks: false, has_instance_count: false }
    }
}

pub struct Size {
    /// Its name in an error.
    pub what: &'static str,
    /// Its names in a file, in lower case.
    pub labels: &'static [&'static str],
}

/// The numbers of one instance.
pub struct Numbers<'a> {
    format: &'a Format,
    /// The captions above the first line, nearest first.
    titles: &'a [Row<'a>],
    labelled: Vec<Labelled<'a>>,
    /// Labelled sizes that are taken as a title, which the header must agree with.
    restated: Vec<Labelled<'a>>,
    /// The lines that have bare numbers left, last first.
    lines: Vec<&'a Line<'a>>,
    /// How many numbers of the next of those lines have been read.
    taken: usize,
    /// The line of the last number read.
    line: usize,
    doubtful: Option<Cell<'a>>,
}

impl<'a> Numbers<'a> {
    fn new(mut lines: Vec<&'a Line<'a>>, doubtful: Option<Cell<'a>>, format: &'a Format) -> Self {
        let titles = lines.first().map_or(&[][..], |line| &line.captions);
        let line = lines.first().map_or(1, |line| line.row.line());
        let labelled = lines.iter().flat_map(|line| &line.labelled).copied().collect();
        lines.retain(|line| !line.columns.is_empty());
        lines.reverse();
        Self { format, titles, labelled, restated: Vec::new(), lines, taken: 0, line, doubtful }
    }

    /// The next number. `what` names it if there is none.
    pub fn next(&mut self, what: &str) -> Result<Cell<'a>> {
        let Some(&line) = self.lines.last() else {
            return Err(self.miscount(format!("the text ends before {what}")));
        };
        let cell = Cell::new(line.row, line.columns[self.taken]);
        self.line = line.row.line();
        self.taken += 1;
        if self.taken == line.columns.len() {
            self.lines.pop();
            self.taken = 0;
        }
        Ok(cell)
    }

    /// The next number, which must be a whole one in `range`.
    pub fn whole(&mut self, what: &str, range: std::ops::RangeInclusive<usize>) -> Result<usize> {
        self.next(what)?.whole(what, range)
    }

    /// The next number, which must be an amount from 0.
    pub fn amount(&mut self, what: &str) -> Result<Decimal> {
        self.next(what)?.amount(what)
    }

    /// The numbers that are left, which stay unread.
    pub fn ahead(&self) -> impl Iterator<Item = Cell<'a>> {
        self.lines.iter().rev().flat_map(|line| line.cells()).skip(self.taken)
    }

    /// Passes over the numbers that are left.
    pub fn skip_rest(&mut self) {
        self.lines.clear();
        self.taken = 0;
    }

    /// How many numbers are left on each line that has any.
    pub fn widths(&self) -> Vec<usize> {
        let mut widths = Vec::from_iter(self.lines.iter().rev().map(|line| line.columns.len()));
        if let Some(first) = widths.first_mut() {
            *first -= self.taken;
        }
        widths
    }

    /// How many numbers are left on the line of the last one read.
    pub fn left_on_line(&self) -> usize {
        match self.lines.last() {
            Some(line) if self.taken > 0 => line.columns.len() - self.taken,
            _ => 0,
        }
    }

    /// The captions above the instance, nearest first.
    pub fn titles(&self) -> &'a [Row<'a>] {
        self.titles
    }

    /// The captions just above the number that is `offset` past the next, nearest first.
    pub fn captions_at(&self, offset: usize) -> &'a [Row<'a>] {
        let mut start = 0;
        for line in self.lines.iter().rev() {
            if start == offset + self.taken {
                return &line.captions;
            }
            start += line.columns.len();
        }
        &[]
    }

    /// The name above each number of the next line, if a caption lines up with them.
    pub fn headings(&self) -> Vec<&'a str> {
        let (Some(line), Some(&caption)) = (self.lines.last(), self.captions_at(0).first()) else {
            return Vec::new();
        };
        if caption.fields().len() == line.row.fields().len() {
            line.columns.iter().map(|&column| caption.field(column)).collect()
        } else if caption.fields().len() == line.columns.len() {
            caption.fields().collect()
        } else {
            Vec::new()
        }
    }

    /// The decimal places in which to count `amounts`: their own, or fewer if they would then add
    /// up to more than `most` units. `what` names them in an error.
    pub fn places_for(&self, amounts: &[Decimal], what: &str, most: f64) -> Result<u32> {
        let total = decimal::magnitude(amounts);
        if total > most {
            return Err(
                self.error(format!("{what} add up to {total:e}, but may to {most:e} at most"))
            );
        }
        Ok(decimal::places_of(amounts).min(decimal::places_within(total, most)))
    }

    /// An error on the line of the last number read.
    pub fn error(&self, cause: String) -> Error {
        Error::parse(self.line, cause)
    }

    /// An error for a count that does not fit, which names a doubtful word if there is one.
    pub fn miscount(&self, cause: String) -> Error {
        let Some(word) = self.doubtful else { return self.error(cause) };
        word.error(format!("`{}` is not a number, and without it {cause}", excerpt(word.text)))
    }

    /// Refuses an instance that holds more than was read.
    fn end(&self) -> Result<()> {
        match self.ahead().next() {
            Some(cell) => Err(cell.error("there are more numbers than the header says".into())),
            None => Ok(()),
        }
    }
}
