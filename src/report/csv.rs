//! CSV fields that a spreadsheet does not run as formulas.

use std::fmt::Debug;

use crate::cost::ObjectiveValue;
use crate::spreadsheet::{GUARD, PARAMETER_MARK, looks_like_formula};
use crate::{Cost, Outcome, Point};

/// `text` as a quoted field of CSV. If a spreadsheet would run it as a formula, it gets a leading `'`.
///
/// ```
/// assert_eq!(microbat::report::csv_text("=1+1"), "\"'=1+1\"");
/// ```
pub fn csv_text(text: &str) -> String {
    if looks_like_formula(text) { quoted(&format!("{GUARD}{text}")) } else { quoted(text) }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// A number with all its digits; or, for an infinity, a tuple or the like, text.
pub(super) fn cost_field(cost: &impl Debug) -> String {
    let text = format!("{cost:?}");
    if text.parse().is_ok_and(f64::is_finite) { text } else { csv_text(&text) }
}

/// A named value. A choice such as `007` is text, as no number prints so.
pub(super) fn value_field(text: String) -> String {
    let is_real =
        text.parse().is_ok_and(|real: f64| real.is_finite() && format!("{real:?}") == text);
    let is_integer = text.parse().is_ok_and(|integer: i64| integer.to_string() == text);
    if is_real || is_integer || text.is_empty() { text } else { csv_text(&text) }
}

/// The columns of a point: one for each named value, or else one for its debug form.
impl<P: ?Sized + Point, C: Cost> Outcome<P, C> {
    /// A name that is among the `others` of the header is marked, as readers go by names.
    pub(super) fn point_header(&self, others: &[String]) -> String {
        let field = |(name, _): &(String, String)| match others.contains(name) {
            true => csv_text(&format!("{name}{PARAMETER_MARK}")),
            false => csv_text(name),
        };
        let names = Vec::from_iter((self.csv_values)(self.best()).iter().map(field));
        if names.is_empty() { "point".to_owned() } else { names.join(",") }
    }

    pub(super) fn point_fields(&self, point: &P) -> String {
        let values =
            Vec::from_iter((self.csv_values)(point).into_iter().map(|(_, text)| value_field(text)));
        if values.is_empty() { csv_text(&format!("{point:?}")) } else { values.join(",") }
    }
}

/// The number in its own type's digits, unless those come with a unit or the like.
pub(super) fn objective_field(objective: ObjectiveValue) -> String {
    let text = format!("{:?}", objective.exact);
    if text.parse().is_ok_and(f64::is_finite) { text } else { cost_field(&objective.value) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_quoted_and_formulas_are_disarmed() {
        assert_eq!(csv_text("a, \"b\"\nc"), "\"a, \"\"b\"\"\nc\"");
        for formula in ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r\n =1"] {
            assert_eq!(csv_text(formula), format!("\"'{formula}\""));
        }
    }

    #[test]
    fn numbers_stay_numbers() {
        assert_eq!(cost_field(&(i64::MIN + 1)), "-9223372036854775807");
        assert_eq!(cost_field(&-1e-300), "-1e-300");
        assert_eq!(cost_field(&f64::NEG_INFINITY), "\"'-inf\"");
        let values = ["-3", "1e-5", "007", "+1"].map(|text| value_field(text.into()));
        assert_eq!(values, ["-3", "1e-5", "\"007\"", "\"'+1\""]);
        assert_eq!(cost_field(&(1, 2.5)), "\"(1, 2.5)\"");
    }
}
