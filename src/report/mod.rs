//! Comparing optimizers, and showing how searches went.

mod compare;
#[cfg(feature = "plot")]
mod convergence;
mod csv;
mod front_csv;
#[cfg(feature = "plot")]
mod front_plot;
mod live_log;
mod log_csv;
#[cfg(feature = "plot")]
mod plot;

pub use compare::{Comparison, Entry, compare};
#[cfg(feature = "plot")]
pub use convergence::Convergence;
pub use csv::csv_text;
#[cfg(feature = "plot")]
pub use front_plot::FrontPlot;
pub use live_log::Logged;

use crate::{Cost, Error, Result};

/// Refuses a `count` of names that is not that of the objectives.
fn ensure_names<C: Cost>(count: usize) -> Result<()> {
    let hint =
        if C::OBJECTIVES == 1 { "; to trade several off, return `Pareto((a, b))`" } else { "" };
    let expected = format_args!("of {}, one for each objective{hint}", C::OBJECTIVES);
    if count == C::OBJECTIVES {
        Ok(())
    } else {
        Err(Error::setting("names", format_args!("a list of {count}"), expected))
    }
}

/// `label` without the characters that would break a table's row, or that XML forbids.
fn one_line(label: &str) -> String {
    label.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
