//! The text of a log, and which of its columns is which.

use std::path::Path;
use std::{fs, io};

use crate::cost::Columns;
use crate::problems::table::{Row, Table};
use crate::spreadsheet::{PARAMETER_MARK, unguarded};
use crate::{Error, Failure};

pub const NUMBER: &str = "evaluation";
pub const FAILURE: &str = "failure";
pub const SECONDS: &str = "seconds";

/// The column of a point whose variables have no names.
pub const POINT: &str = "point";

const MOST_BYTES: u64 = 1 << 30;

/// The names of the columns of a cost.
pub fn cost_names<C: Columns>() -> Vec<String> {
    let mut names = match C::NUMBERS - C::LAST_CONSTRAINTS {
        1 => vec!["cost".to_owned()],
        count => Vec::from_iter((1..=count).map(|nth| format!("objective {nth}"))),
    };
    names.extend((1..=C::LAST_CONSTRAINTS).map(|nth| format!("constraint {nth}")));
    names
}

/// Whether a column of this `name` is, or in some search would be, one of the log's own.
fn is_own(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
    let is_numbered = stem != name && ["objective", "constraint"].contains(&stem);
    is_numbered || [NUMBER, FAILURE, SECONDS, "cost", "violation"].contains(&name)
}

/// The column of a variable with this `name`.
pub fn variable_name(name: &str) -> String {
    if is_own(&name.to_lowercase()) { format!("{name}{PARAMETER_MARK}") } else { name.to_owned() }
}

/// A file that holds a log.
#[allow(missing_debug_implementations)]
pub struct Sheet {
    /// Its text, without any last row that a crash has torn.
    pub text: String,
    pub table: Table,
    /// The index of the header among the rows. Any before it are titles.
    header: usize,
}

impl Sheet {
    /// The log at `path`, unless the file is blank.
    pub fn load(path: &Path) -> Result<Option<Self>, Failure> {
        if fs::metadata(path)?.len() > MOST_BYTES {
            return Err(io::Error::other("a log may have 1 GiB").into());
        }
        let text = fs::read_to_string(path)?;
        if text.trim_start_matches('\u{feff}').trim().is_empty() {
            return Ok(None);
        }
        let whole_lines = text.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let is_ended = whole_lines == text.len();
        match Self::parse(text.clone()) {
            Ok(sheet) if is_ended || !sheet.ends_early() => Ok(Some(sheet)),
            Err(error) if is_ended => Err(error.into()),
            _ => Ok(Some(Self::parse(text[..whole_lines].to_owned())?)),
        }
    }

    pub fn parse(text: String) -> Result<Self, Error> {
        let table = Table::parse(&text)?;
        let is_cost = |field: &str| {
            ["cost", "objective 1"].iter().any(|name| field.eq_ignore_ascii_case(name))
        };
        let header =
            table.rows().position(|row| row.fields().len() > 1 && row.fields().any(is_cost));
        let header = header.ok_or_else(|| {
            Error::parse(1, "no row is a log's header, with a column `cost` or `objective 1`")
        })?;
        Ok(Self { text, table, header })
    }

    /// Whether the last row lacks the time, which every row has and which is written last.
    fn ends_early(&self) -> bool {
        self.column(SECONDS)
            .zip(self.rows().last())
            .is_some_and(|(column, row)| row.field(column).is_empty())
    }

    pub fn header(&self) -> Row<'_> {
        self.table.rows().nth(self.header).expect("it has been found")
    }

    /// The rows of evaluations, without any header that two joined logs repeat.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let header = self.header();
        self.table.rows().skip(self.header + 1).filter(move |row| !row.fields().eq(header.fields()))
    }

    /// The column with this `name`.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns(&[name.to_owned()])[0]
    }

    /// The column of each of these `names`. It may be in another case, unless another name has it exactly.
    pub fn columns(&self, names: &[String]) -> Vec<Option<usize>> {
        // A table drops the blanks and quotes around a field.
        let is_dropped = |c: char| c.is_whitespace() || c == '"';
        let names = Vec::from_iter(names.iter().map(|name| name.trim_matches(is_dropped)));
        let headings = Vec::from_iter(self.header().fields().map(unguarded));
        let column = |name: &&str| {
            let is_respelt =
                |heading: &&str| heading.eq_ignore_ascii_case(name) && !names.contains(heading);
            let exact = headings.iter().position(|heading| heading == name);
            exact.or_else(|| headings.iter().position(is_respelt))
        };
        names.iter().map(column).collect()
    }
}
