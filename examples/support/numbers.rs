//! Reads the numbers of a text one by one, for the examples that bring their own file format.

use std::ops::RangeInclusive;

use microbat::problems::table::{Row, Table};
use microbat::{Error, Result};

pub struct Numbers<'a> {
    /// The row and column of each number that is left, last first.
    cells: Vec<(Row<'a>, usize)>,
    line: usize,
    /// The line and text of the first word that was passed over among numbers. It may be damage.
    doubtful: Option<(usize, &'a str)>,
}

impl<'a> Numbers<'a> {
    /// Passes over captions, and over a name or a note at either end of a row of numbers.
    pub fn new(table: &'a Table) -> Result<Self> {
        let (mut cells, mut doubtful) = (Vec::new(), None);
        for row in table.rows() {
            let used =
                Vec::from_iter((0..row.fields().len()).filter(|&at| !row.field(at).is_empty()));
            let is_number = |&column: &usize| row.is_numeric(column);
            let Some((first, last)) =
                used.iter().position(is_number).zip(used.iter().rposition(is_number))
            else {
                continue;
            };
            if first > 0 && cells.is_empty() {
                continue;
            }
            let numbers = &used[first..=last];
            if first == 0 || numbers.len() >= 2 && numbers.iter().all(is_number) {
                cells.extend(numbers.iter().map(|&column| (row, column)));
            }
            let word = used.iter().find(|column| !is_number(column));
            doubtful = doubtful.or(word.map(|&column| (row.line(), row.field(column))));
        }
        cells.reverse();
        let is_data = |row: &Row| row.is_numeric(1) && row.is_numeric(2);
        if let Some(row) = table.rows().find(is_data).filter(|_| cells.is_empty()) {
            let cause = "the header is missing: a line of bare numbers must give the sizes first";
            return Err(Error::parse(row.line(), cause));
        }
        Ok(Self { cells, line: 1, doubtful })
    }

    /// The next number, which must be in `range`. `what` names it in an error.
    pub fn real(&mut self, what: &str, range: RangeInclusive<f64>) -> Result<f64> {
        let Some((row, column)) = self.cells.pop() else {
            return Err(self.miscount(format!("the text ends before {what}")));
        };
        self.line = row.line();
        let number = row.number(column, what)?;
        let (low, high) = (range.start(), range.end());
        if !range.contains(&number) {
            return Err(self.error(format!("{what} is {number}, but must be from {low} to {high}")));
        }
        Ok(number)
    }

    /// The same for a whole number, in a range that an `f64` holds exactly.
    pub fn whole(&mut self, what: &str, range: RangeInclusive<i64>) -> Result<i64> {
        let number = self.real(what, *range.start() as f64..=*range.end() as f64)?;
        if number.fract() != 0.0 {
            return Err(self.error(format!("{what} is {number}, but must be a whole number")));
        }
        Ok(number as i64)
    }

    /// How many numbers are left on each line that has any.
    pub fn widths(&self) -> Vec<usize> {
        self.cells.chunk_by(|a, b| a.0.line() == b.0.line()).rev().map(<[_]>::len).collect()
    }

    /// An error on the line of the last number read.
    pub fn error(&self, cause: String) -> Error {
        Error::parse(self.line, cause)
    }

    /// An error for a count that does not fit, which names a doubtful word if there is one.
    pub fn miscount(&self, cause: String) -> Error {
        let Some((line, word)) = self.doubtful else { return self.error(cause) };
        let word = word.escape_debug().to_string();
        Error::parse(line, format!("`{word:.32}` is not a number, and without it {cause}"))
    }

    /// Refuses a text that holds more than was read.
    pub fn end(self) -> Result<()> {
        match self.cells.last() {
            Some((row, _)) => {
                Err(Error::parse(row.line(), "there are more numbers than the header says"))
            }
            None => Ok(()),
        }
    }
}
