//! Numbers with either decimal mark.

use crate::problems::words::{is_one_of, starts_error_value};

/// What programs write in place of a number that they lack.
const MISSING: [&str; 8] = ["nan", "-nan", "inf", "-inf", "infinity", "na", "n/a", "null"];

/// The value of a field, if a comma or a point in it is the decimal mark.
pub fn value(field: &str) -> Option<f64> {
    let parsed = if !field.contains([',', '−']) {
        field.parse()
    } else if field.starts_with(',') || field.ends_with(',') {
        return None;
    } else {
        field.replace(',', ".").replace('−', "-").parse()
    };
    parsed.ok().filter(|number: &f64| number.is_finite())
}

pub fn is_meant_as_one(field: &str) -> bool {
    field.contains(char::is_numeric) && !field.contains(char::is_alphabetic)
        || value(field).is_some()
        || starts_error_value(field)
        || is_one_of(field, &MISSING)
}

/// Whether `mark` stands in `field` where it could set off thousands.
fn may_be_grouped(field: &str, mark: char) -> bool {
    field.trim_start_matches(['+', '-', '−']).split_once(mark).is_some_and(|(high, low)| {
        let is_group = low.len() == 3 && low.bytes().all(|byte| byte.is_ascii_digit());
        is_group && (1..=3).contains(&high.len()) && !high.starts_with('0')
    })
}

/// Which marks a table has shown to be decimal, by a number such as `0,5` or `12.25`.
pub struct DecimalMarks {
    point: bool,
    comma: bool,
    /// Spreadsheets part fields by semicolons where the comma is the decimal mark.
    semicolons: bool,
}

impl DecimalMarks {
    pub fn new(semicolons: bool) -> Self {
        Self { point: false, comma: false, semicolons }
    }

    pub fn note(&mut self, field: &str) {
        let shows =
            |mark| field.contains(mark) && !may_be_grouped(field, mark) && value(field).is_some();
        self.point = self.point || shows('.');
        self.comma = self.comma || shows(',');
    }

    pub fn is_comma(&self) -> bool {
        self.comma && !self.point
    }

    /// The number, or advice to end the error with.
    pub fn read(&self, field: &str) -> Result<f64, &'static str> {
        let Some(number) = value(field) else {
            let is_mark = |c: char| c.is_whitespace() || ".,'’".contains(c);
            let mut parts = field.trim_start_matches(['+', '-', '−']).split(is_mark);
            let is_grouped = parts.clone().all(|part| part.parse::<u64>().is_ok())
                && parts.nth(1).is_some_and(|group| group.len() == 3);
            return Err(if is_grouped { "; write it without thousands separators" } else { "" });
        };
        let comma_is_decimal = (self.comma || self.semicolons) && !self.point;
        let point_is_decimal = self.point || !self.comma;
        if !comma_is_decimal && may_be_grouped(field, ',')
            || !point_is_decimal && may_be_grouped(field, '.')
        {
            return Err(", whose mark may set off thousands or decimals; \
                        write no thousands separators, and a point for all decimals");
        }
        Ok(number)
    }
}
