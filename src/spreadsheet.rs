//! The marks that names and values get in CSV, which `ParameterSpace::point` takes off again.

/// A spreadsheet shows a field that starts with this as text, and does not run it as a formula.
pub const GUARD: char = '\'';

/// The header puts this after a parameter whose name another column has.
pub const PARAMETER_MARK: &str = " (parameter)";

pub fn looks_like_formula(text: &str) -> bool {
    let start = text.trim_start_matches(|c: char| c.is_whitespace() || c.is_control());
    start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// The `field` without the guards that stand before a formula.
pub fn unguarded(field: &str) -> &str {
    let text = field.trim_start_matches(GUARD);
    if looks_like_formula(text) { text } else { field }
}
