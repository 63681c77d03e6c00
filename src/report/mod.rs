//! Comparing optimizers, and showing how searches went.

mod compare;
#[cfg(feature = "plot")]
mod convergence;

pub use compare::{Comparison, Entry, compare};
#[cfg(feature = "plot")]
pub use convergence::Convergence;

/// `label` without the characters that would break a table's row, or that XML forbids.
fn one_line(label: &str) -> String {
    label.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
