//! One number of a table, which knows its line.

use std::ops::RangeInclusive;

use microbat::problems::table::Row;
use microbat::{Error, Result};

use super::decimal::{Decimal, MAX_AMOUNT};

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub row: Row<'a>,
    pub column: usize,
    /// The whole field, or the part of it that follows a label, as in `n=5`.
    pub text: &'a str,
}

impl<'a> Cell<'a> {
    pub fn new(row: Row<'a>, column: usize) -> Self {
        Self { row, column, text: row.field(column) }
    }

    /// The number, if it is only a part of its field. A comma before three digits may set off
    /// thousands, and is left for the table to refuse.
    fn part(self) -> Option<f64> {
        let is_whole_field = self.text == self.row.field(self.column);
        if is_whole_field || self.text.split_once(',').is_some_and(|(_, after)| after.len() == 3) {
            return None;
        }
        self.text.replace(',', ".").parse().ok()
    }

    /// The number, which must be in `range`. `what` names it in an error.
    pub fn real(self, what: &str, range: RangeInclusive<f64>) -> Result<f64> {
        let number = match self.part() {
            Some(number) => number,
            None => self.row.number(self.column, what)?,
        };
        let (low, high) = (range.start(), range.end());
        if !range.contains(&number) {
            let found = excerpt(self.text);
            return Err(self.error(format!("{what} is {found}, but must be from {low} to {high}")));
        }
        Ok(number)
    }

    /// The same for a whole number.
    pub fn whole(self, what: &str, range: RangeInclusive<usize>) -> Result<usize> {
        let number = self.real(what, *range.start() as f64..=*range.end() as f64)?;
        if number.fract() != 0.0 {
            return Err(self.error(format!("{what} is {number:?}, but must be a whole number")));
        }
        Ok(number as usize)
    }

    /// The same for an amount from 0, which may have decimals.
    pub fn amount(self, what: &str) -> Result<Decimal> {
        Ok(Decimal::new(self.text, self.real(what, 0.0..=MAX_AMOUNT)?))
    }

    /// The same with either sign.
    pub fn signed_amount(self, what: &str) -> Result<Decimal> {
        Ok(Decimal::new(self.text, self.real(what, -MAX_AMOUNT..=MAX_AMOUNT)?))
    }

    /// The number, if it is a sound one.
    pub fn value(self) -> Option<f64> {
        self.real("a number", f64::MIN..=f64::MAX).ok()
    }

    pub fn error(self, cause: String) -> Error {
        Error::parse(self.row.line(), cause)
    }
}

/// A text as an error shows it: short, and with no control characters.
pub fn excerpt(text: &str) -> String {
    text.escape_debug().take(32).collect()
}

/// The whole number in a `column`. `what` names it in an error.
pub fn whole(row: Row, column: usize, what: &str, range: RangeInclusive<usize>) -> Result<usize> {
    Cell::new(row, column).whole(what, range)
}
