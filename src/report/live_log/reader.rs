//! The warm starts that a log holds.

use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::path::Path;

use super::log_error;
use super::points::Logged;
use super::sheet::{Sheet, cost_names};
use crate::cost::Columns;
use crate::optimizer::sort_best_first;
use crate::problems::table::Row;
use crate::space::Reading;
use crate::spreadsheet::unguarded;
use crate::{Cost, Direction, Error, Owned, Result, Rng, Score, SearchSpace, Solution};

/// So many of the best rows that lack a parameter are evaluated afresh.
const COMPLETED_STARTS: usize = 5;

pub struct Starts<S: SearchSpace, C> {
    pub known: Vec<Solution<S::Point, C>>,
    /// Points whose costs are not known.
    pub others: Vec<Owned<S>>,
}

pub fn read<S, C>(path: &Path, space: &S, direction: Direction) -> Result<Starts<S, C>>
where
    S: SearchSpace<Point: Logged>,
    C: Cost + Columns,
{
    space.validate()?;
    match Sheet::load(path).map_err(|cause| log_error(path, cause))? {
        Some(sheet) => starts_in(&sheet, space, direction).map_err(|cause| log_error(path, cause)),
        None => Ok(Starts { known: Vec::new(), others: Vec::new() }),
    }
}

fn starts_in<S, C>(sheet: &Sheet, space: &S, direction: Direction) -> Result<Starts<S, C>>
where
    S: SearchSpace<Point: Logged>,
    C: Cost + Columns,
{
    let sample = space.sample(&mut Rng::new(0));
    let sample: &S::Point = sample.borrow();
    let (cost_columns, point_columns) = (cost_columns::<C>(sheet)?, sample.columns(sheet));
    if point_columns.iter().all(Option::is_none) {
        return Err(Error::parse(
            sheet.header().line(),
            "no column holds a variable of this space",
        ));
    }
    let (mut known, mut completed, mut first_outside) = (Vec::new(), Vec::new(), None);
    for row in sheet.rows() {
        let (point, list) = match sample.read(row, &point_columns)? {
            Reading::Whole(point) => (point, &mut known),
            Reading::Completed(point) => (point, &mut completed),
            Reading::Outside(fault) => {
                first_outside.get_or_insert((row.line(), fault));
                continue;
            }
        };
        match space.fault(point.borrow()) {
            Some(fault) => _ = first_outside.get_or_insert((row.line(), fault)),
            None => {
                list.push(Solution::new(point, Score::of(cost_in(row, &cost_columns)?, direction)))
            }
        }
    }
    if let Some((line, fault)) = first_outside.filter(|_| known.is_empty() && completed.is_empty())
    {
        return Err(Error::parse(line, format!("no row is in the space, nor is this: {fault}")));
    }
    Ok(Starts { others: best_new(completed, &known, space), known: latest(known, space) })
}

/// The columns of the cost. Those of [`log_csv`](crate::Outcome::log_csv) serve for one constraint.
fn cost_columns<C: Columns>(sheet: &Sheet) -> Result<Vec<usize>> {
    let line = sheet.header().line();
    let values = C::NUMBERS - C::LAST_CONSTRAINTS;
    let next_names = [
        format!("objective {}", values.max(1) + 1),
        format!("constraint {}", C::LAST_CONSTRAINTS + 1),
    ];
    if let Some(name) = next_names.iter().find(|name| sheet.column(name).is_some()) {
        return Err(Error::parse(
            line,
            format!("it has a column `{name}`, which this search's cost has not"),
        ));
    }
    let column = |name: &String| {
        let violation = sheet
            .column("violation")
            .filter(|_| C::LAST_CONSTRAINTS == 1 && name == "constraint 1");
        let lacking = || {
            Error::parse(line, format!("it has no column `{name}`, which this search's cost needs"))
        };
        sheet.column(name).or(violation).ok_or_else(lacking)
    };
    cost_names::<C>().iter().map(column).collect()
}

/// The cost in these `columns` of a `row`, unless the evaluation failed.
fn cost_in<C: Cost + Columns>(row: Row<'_>, columns: &[usize]) -> Result<Option<C>> {
    if columns.iter().any(|&column| row.field(column).is_empty()) {
        return Ok(None);
    }
    let mut numbers = Vec::new();
    for &column in columns {
        let field = unguarded(row.field(column));
        // An integer may have more digits than a float keeps, and a table reads no infinity.
        let is_exact =
            field.parse::<i128>().is_ok() || field.parse().is_ok_and(|it: f64| !it.is_finite());
        numbers.push(if is_exact {
            field.to_owned()
        } else {
            format!("{:?}", row.number(column, "the cost")?)
        });
    }
    let fault = || {
        Error::parse(
            row.line(),
            format!("{} is not a cost of this search's type", numbers.join(", ")),
        )
    };
    C::read(&mut numbers.iter().map(String::as_str)).map(Some).ok_or_else(fault)
}

/// Each point once, with its latest cost unless that is a failure.
fn latest<S: SearchSpace, C: Cost>(
    mut rows: Vec<Solution<S::Point, C>>,
    space: &S,
) -> Vec<Solution<S::Point, C>> {
    let costed = rows.iter().filter(|row| row.score().cost().is_some());
    let costed = BTreeSet::from_iter(costed.map(|row| space.fingerprint(row.point())));
    let mut seen = BTreeSet::new();
    rows.reverse();
    rows.retain(|row| {
        let fingerprint = space.fingerprint(row.point());
        (row.score().cost().is_some() || !costed.contains(&fingerprint)) && seen.insert(fingerprint)
    });
    rows.reverse();
    rows
}

/// The best points of the `completed` rows, unless an earlier search has evaluated them since.
fn best_new<S: SearchSpace, C: Cost>(
    completed: Vec<Solution<S::Point, C>>,
    known: &[Solution<S::Point, C>],
    space: &S,
) -> Vec<Owned<S>> {
    let mut completed = latest(completed, space);
    completed.retain(|row| row.score().cost().is_some());
    sort_best_first(&mut completed);
    completed.truncate(COMPLETED_STARTS);
    completed.retain(|row| known.iter().all(|other| other.point() != row.point()));
    completed.into_iter().map(Solution::into_point).collect()
}
