//! Reading a point from cells that a spreadsheet may have respelt, and that may be of an earlier space.

use super::parameter::Domain;
use super::point::Parameters;
use super::text::Value;
use crate::spreadsheet::unguarded;

/// A spreadsheet may round a real by this share of itself, and so put it past the end of its range.
const ROUNDING: f64 = 1e-5;

/// What some cells make of a point.
#[allow(missing_debug_implementations)]
pub enum Reading<Owned> {
    Whole(Owned),
    /// Some active parameters had no value, and were given one.
    Completed(Owned),
    /// The space does not have it, for this reason.
    Outside(String),
}

/// What a parameter needs of its cell.
pub enum Wanted {
    Number,
    Option,
}

/// A cell's text, and its number if it is one.
type Cell<'a> = (&'a str, Option<f64>);

impl Parameters {
    /// The names of all parameters of its space, active or not.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.declared.iter().map(|parameter| &*parameter.name)
    }

    /// A point of the same space, from the `cell` of each active parameter by its position and name.
    pub(crate) fn read_cells<'a, E>(
        &self,
        cell: impl Fn(usize, &str, Wanted) -> Result<Option<Cell<'a>>, E>,
    ) -> Result<Reading<Self>, E> {
        let mut is_whole = true;
        let built = Self::build(&self.declared, |position| {
            let parameter = &self.declared[position];
            let wanted =
                if parameter.options().is_empty() { Wanted::Number } else { Wanted::Option };
            let cell = cell(position, &parameter.name, wanted).map_err(Err)?;
            match (cell, cell.and_then(|cell| self.value_in(position, cell))) {
                (_, Some(value)) => Ok(value),
                (None | Some(("", _)), None) => {
                    is_whole = false;
                    Ok(middle(&parameter.domain))
                }
                (Some((text, _)), None) => {
                    Err(Ok(format!("{text:?} is not a value of {parameter}")))
                }
            }
        });
        match built {
            Ok(point) if is_whole => Ok(Reading::Whole(point)),
            Ok(point) => Ok(Reading::Completed(point)),
            Err(fault) => fault.map(Reading::Outside),
        }
    }

    fn value_in(&self, position: usize, (text, number): Cell<'_>) -> Option<Value> {
        match self.declared[position].domain {
            Domain::Real(low, high) | Domain::LogReal(low, high) => {
                let nearest = number?.clamp(low, high);
                ((nearest - number?).abs() <= ROUNDING * nearest.abs())
                    .then_some(Value::Real(nearest))
            }
            Domain::Integer(..) | Domain::LogInteger(..) => {
                let is_exact = text.parse::<i128>().is_ok();
                let text = if is_exact { text.to_owned() } else { number?.to_string() };
                self.declared.read_value(position, &text)
            }
            Domain::Choice(ref options) => {
                let respelt =
                    || only_match(options, text, number).map(|at| Value::Whole(at as i64));
                self.declared.read_value(position, text).or_else(respelt)
            }
        }
    }
}

/// The one option that a spreadsheet could have turned into this `text` or `number`, as `TRUE` or `7` for `007`.
fn only_match(options: &[String], text: &str, number: Option<f64>) -> Option<usize> {
    let mut matches = (0..options.len()).filter(|&at| {
        let option = options[at].trim_matches(|c: char| c.is_whitespace() || c == '"');
        option.eq_ignore_ascii_case(unguarded(text))
            || number.is_some() && option.parse().ok() == number
    });
    matches.next().filter(|_| matches.next().is_none())
}

fn middle(domain: &Domain) -> Value {
    let geometric = |low: f64, high: f64| (libm::sqrt(low) * libm::sqrt(high)).clamp(low, high);
    match *domain {
        Domain::Real(low, high) => Value::Real(low.midpoint(high)),
        Domain::LogReal(low, high) => Value::Real(geometric(low, high)),
        Domain::Integer(low, high) => Value::Whole(low.midpoint(high)),
        Domain::LogInteger(low, high) => Value::Whole(geometric(low as f64, high as f64) as i64),
        Domain::Choice(_) => Value::Whole(0),
    }
}
