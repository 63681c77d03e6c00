//! Reading a point from its row of a log.

use std::str::FromStr;

use super::sheet::{POINT, Sheet, variable_name};
use crate::problems::table::Row;
use crate::space::{Reading, Wanted};
use crate::{Error, Parameters, Point, Result};

/// A point that [`start_from_log`](crate::Search::start_from_log) can read: named parameters, or a slice
/// of numbers or bits.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot be read from a log",
    note = "a log's points can be read for a `ParameterSpace`, or for a space of slices such as `RealSpace`",
    note = "for any other, use `start_from_checkpoint` or `start_from_known`"
)]
pub trait Logged: Point {
    /// The columns that hold a point like this one, or none for each that the `sheet` lacks.
    #[doc(hidden)]
    fn columns(&self, sheet: &Sheet) -> Vec<Option<usize>>;

    /// The point like this one that is in these `columns` of a `row`.
    #[doc(hidden)]
    fn read(&self, row: Row<'_>, columns: &[Option<usize>]) -> Result<Reading<Self::Owned>>;
}

impl Logged for Parameters {
    fn columns(&self, sheet: &Sheet) -> Vec<Option<usize>> {
        sheet.columns(&Vec::from_iter(self.names().map(variable_name)))
    }

    fn read(&self, row: Row<'_>, columns: &[Option<usize>]) -> Result<Reading<Self>> {
        self.read_cells(|position, name, wanted| {
            let Some(column) = columns[position] else { return Ok(None) };
            let field = row.field(column);
            match wanted {
                Wanted::Option if row.is_numeric(column) => {
                    Ok(Some((field, row.number(column, name).ok())))
                }
                Wanted::Option => Ok(Some((field, None))),
                Wanted::Number if field.is_empty() => Ok(None),
                Wanted::Number => {
                    Ok(Some((field, Some(row.number(column, format_args!("{name:?}"))?))))
                }
            }
        })
    }
}

impl<T: FromStr> Logged for [T]
where
    [T]: Point<Owned = Vec<T>>,
{
    fn columns(&self, sheet: &Sheet) -> Vec<Option<usize>> {
        vec![sheet.column(POINT)]
    }

    fn read(&self, row: Row<'_>, columns: &[Option<usize>]) -> Result<Reading<Vec<T>>> {
        let field = columns[0].map_or("", |column| row.field(column));
        let list = field.strip_prefix('[').and_then(|field| field.strip_suffix(']'));
        let values = list.map(|list| {
            list.split_terminator(',').map(|value| value.trim().parse().ok()).collect()
        });
        let fault =
            || Error::parse(row.line(), "expected a point such as `[1, 2]`, of this space's type");
        values.flatten().map(Reading::Whole).ok_or_else(fault)
    }
}
