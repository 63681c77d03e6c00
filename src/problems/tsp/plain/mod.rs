//! Reads plain coordinates: perhaps titles, a count and a header, and then a row for each city.

mod columns;
mod header;
mod preamble;

use self::columns::Columns;
use super::distances::{MAX_CITIES, MAX_TRUE_COORDINATE, Metric};
use crate::problems::table::{Row, Table};
use crate::problems::words::{is_one_of, quoted};
use crate::{Error, Result};

/// The mean radius of the Earth, in kilometres.
const EARTH_RADIUS: f64 = 6371.0088;

const MAX_FIELDS: usize = 1000;

pub struct Listing {
    pub metric: Metric,
    pub coordinates: Vec<[f64; 3]>,
    /// One for each city, or none.
    pub names: Vec<String>,
}

#[inline]
pub fn read(text: &str) -> Result<Listing> {
    let table = Table::parse(text)?;
    let mut rows = Vec::from_iter(table.rows());
    rows.pop_if(|row| row.fields().len() == 1 && is_one_of(row.field(0), &["EOF", "END"]));
    if let Some(row) = rows.iter().find(|row| row.fields().len() > MAX_FIELDS) {
        return Err(Error::parse(
            row.line(),
            format!("a row may have {MAX_FIELDS} fields at most"),
        ));
    }
    let (header, start) = preamble::read(&table, &rows)?;
    let (above, rows) = rows.split_at(start);
    let Some(&last) = rows.last() else {
        let line = above.last().map_or(1, |row| row.line());
        return Err(Error::parse(line, "the text holds no cities: no row has two coordinates"));
    };
    if let Some(row) = rows.get(MAX_CITIES) {
        return Err(Error::parse(row.line(), format!("there may be {MAX_CITIES} cities at most")));
    }
    if let Some(word) = last.fields().find(|word| is_one_of(word, &["total", "totals", "sum"])) {
        let cause = format!("{} looks like a row of totals; delete or rename it", quoted(word));
        return Err(Error::parse(last.line(), cause));
    }
    let columns = match &header {
        Some(header) => Columns::named(header, rows, table.is_spaced()),
        None => Columns::unnamed(rows, table.is_spaced())?,
    };
    let listing = list(rows, &columns, header.is_some_and(|header| header.on_the_globe))?;
    preamble::check_count(above, rows.len()).map(|()| listing)
}

#[inline]
fn list(rows: &[Row], columns: &Columns, on_the_globe: bool) -> Result<Listing> {
    let (metric, axes) = match (on_the_globe, columns.axes.len()) {
        (true, _) => (
            Metric::Arc { radius: EARTH_RADIUS },
            &[("the latitude", 90.0), ("the longitude", 360.0)][..],
        ),
        (_, count) => (
            if count == 2 { Metric::Rounded } else { Metric::Spatial },
            &["x", "y", "z"].map(|axis| (axis, MAX_TRUE_COORDINATE))[..],
        ),
    };
    let mut listing = Listing { metric, coordinates: Vec::new(), names: Vec::new() };
    for &row in rows {
        let (cells, mut coordinates) = (columns.cells(row)?, [0.0; 3]);
        for ((value, &column), &(axis, most)) in coordinates.iter_mut().zip(&columns.axes).zip(axes)
        {
            *value = row.number(cells[column], axis)?;
            if value.abs() > most {
                return Err(Error::parse(
                    row.line(),
                    format!("{axis} is {value:?}, beyond ±{most:?}"),
                ));
            }
        }
        listing.coordinates.push(coordinates);
        if let Some(column) = columns.names {
            let words = Vec::from_iter((cells[column]..cells[column + 1]).map(|at| row.field(at)));
            listing.names.push(words.join(" ").trim().to_owned());
        }
    }
    Ok(listing)
}
