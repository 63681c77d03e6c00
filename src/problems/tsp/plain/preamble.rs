//! Finds where the cities start, below any titles, count and header.

use super::header::Header;
use crate::problems::table::{Row, Table};
use crate::problems::words::quoted;
use crate::{Error, Result};

/// The header, if one names the coordinates, and how many rows stand above the cities.
#[inline]
pub fn read(table: &Table, rows: &[Row]) -> Result<(Option<Header>, usize)> {
    let is_spaced = table.is_spaced();
    let sound = first_city(rows, |row, column| row.number(column, "").is_ok());
    let start = sound.or_else(|| first_city(rows, Row::is_numeric)).unwrap_or(rows.len());
    for (index, &row) in rows[..start].iter().enumerate().rev() {
        if let Some(header) = Header::read(row, is_spaced)? {
            let is_no_city = |&&row: &&Row| header.has_units_in(row) || is_count(row);
            let skipped = rows[index + 1..].iter().take(2).take_while(is_no_city).count();
            return Ok((Some(header), index + 1 + skipped));
        }
    }
    let Some(&city) = rows.get(start) else { return Ok((None, start)) };
    // A damaged city must not pass for a title.
    let is_damaged =
        |&index: &usize| resembles(rows[index], city, is_spaced) && !counts(rows, index);
    let start = (0..start).find(is_damaged).unwrap_or(start);
    let header = match table.comments().take_while(|row| row.line() < rows[start].line()).last() {
        Some(comment) => Header::read(comment, is_spaced)?,
        None => None,
    };
    // A comment may also be a sentence about x and y.
    Ok((header.filter(|header| header.width <= city.fields().len()), start))
}

/// The first row with two numbers that neither counts the others nor is a sentence.
#[inline]
fn first_city<'a>(rows: &[Row<'a>], is_number: fn(Row<'a>, usize) -> bool) -> Option<usize> {
    let columns = |row: Row<'a>| (0..row.fields().len()).filter(move |&at| is_number(row, at));
    (0..rows.len()).find(|&index| {
        let row = rows[index];
        let has_pair = columns(row).any(|at| is_number(row, at + 1));
        let is_like_next = rows.get(index + 1).is_none_or(|&next| columns(next).eq(columns(row)));
        columns(row).count() >= 2 && (has_pair || is_like_next) && !counts(rows, index)
    })
}

/// Whether `row` has a number where `city` has one, and is about as long or ends as a city does.
#[inline]
fn resembles(row: Row, city: Row, is_spaced: bool) -> bool {
    let (fields, width) = (row.fields().len(), city.fields().len());
    // Above rows of bare numbers, such a line is a title like `Instance 7`.
    let lacks_one = fields + 1 == width && !(is_spaced && city.is_numeric(0));
    let shares_a_column = (0..width).any(|at| row.is_numeric(at) && city.is_numeric(at));
    let ends_in_a_pair = fields >= 2 && row.is_numeric(fields - 2) && row.is_numeric(fields - 1);
    (fields == width || lacks_one) && shares_a_column || ends_in_a_pair
}

/// Whether a row is a count, a count with a known cost above wider rows, or the numbers that
/// pandas gives to columns without names.
#[inline]
fn counts(rows: &[Row], index: usize) -> bool {
    let (row, below) = (rows[index], &rows[index + 1..]);
    let has_remark = row.fields().len() == 2
        && below.first().is_some_and(|next| next.fields().len() > 2)
        && row.field(0).parse() == Ok(below.len());
    is_count(row) || has_remark || row.fields().eq(["", "0", "1"])
}

#[inline]
fn is_count(row: Row) -> bool {
    row.fields().len() == 1 && row.number(0, "the count").is_ok()
}

/// Of the numbers that stand alone above the cities, one is their count. Another is a remark.
#[inline]
pub fn check_count(above: &[Row], cities: usize) -> Result<()> {
    let counts = Vec::from_iter(above.iter().filter(|&&row| is_count(row)));
    let is_right = |row: &&Row| row.number(0, "the count").is_ok_and(|n| n == cities as f64);
    match counts[..] {
        [_, _, third, ..] => {
            Err(Error::parse(third.line(), "a city needs two numbers on one line"))
        }
        [first, ..] if !counts.iter().any(is_right) => {
            let count = quoted(first.field(0));
            Err(Error::parse(
                first.line(),
                format!("the count is {count}, but {cities} cities follow"),
            ))
        }
        _ => Ok(()),
    }
}
