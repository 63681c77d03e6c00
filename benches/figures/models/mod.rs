//! Models beside code that is written for one problem. A model's time includes stating its rules.

pub mod assignment;
pub mod colouring;
pub mod held_out;
pub mod max_cut;
pub mod queens;
#[path = "../../../examples/support/readers/mod.rs"]
#[expect(dead_code, reason = "the benchmarks read only some of the formats")]
mod readers;
pub mod routing;
pub mod sat;
pub mod time_windows;

use std::path::PathBuf;
use std::time::Duration;

use crate::Result;
use crate::measure::median;

/// The text of a public instance.
fn read(file: &str) -> Result<String> {
    let folder =
        std::env::var_os("MICROBAT_DATA").ok_or("set MICROBAT_DATA to the public instances")?;
    let path = PathBuf::from(folder).join(file);
    std::fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()).into())
}

/// The median of the times that runs took to succeed, and how many did.
fn solved(times: &[Option<Duration>]) -> String {
    let middle = median(times.iter().map(|time| time.unwrap_or(Duration::MAX)).collect());
    let middle = if middle == Duration::MAX { "-".into() } else { format!("{middle:.2?}") };
    format!("{middle} | {} of {}", times.iter().flatten().count(), times.len())
}
