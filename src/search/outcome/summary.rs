//! How an outcome prints.

use std::fmt::{self, Write};
use std::time::Duration;

use super::{Outcome, Resumed};
use crate::cost::IsPareto;
use crate::search::record::Counts;
use crate::{Cost, Point, StopReason};

/// The most characters of a point's debug form that are printed.
const LONGEST_POINT: usize = 80;

impl<P: ?Sized + Point, C: Cost> fmt::Display for Outcome<P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if C::IS_PARETO && self.is_feasible() {
            self.summarise_front(f)?;
        } else {
            self.summarise_cost(f)?;
            self.summarise_point(f, "best", self.best())?;
        }
        let effort = Effort {
            saw_noise: self.saw_noise,
            unlogged: self.unlogged,
            counts: self.counts,
            elapsed: self.elapsed,
            seed: self.seed,
            resumed: self.origin.resumed,
            stop_reason: self.stop_reason,
        };
        effort.fmt(f)
    }
}

impl<P: ?Sized + Point, C: Cost> Outcome<P, C> {
    fn summarise_cost(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let violation = self.cost.exact_violation();
        f.write_str("cost         ")?;
        match self.estimate {
            Some(estimate) => fmt::Display::fmt(&estimate, f)?,
            None if violation.is_some() && !C::IS_PARETO => {
                self.cost.objective_at(0).exact.fmt(f)?
            }
            None => self.cost.fmt(f)?,
        }
        writeln!(f, "{}", if self.is_feasible() { "" } else { " (infeasible)" })?;
        for limit in &self.limits {
            writeln!(f, "mean limit   {limit}")?;
        }
        if let Some(violation) = violation.filter(|_| !self.is_feasible()) {
            f.write_str("violation    ")?;
            violation.fmt(f)?;
            writeln!(f)?;
        }
        Ok(())
    }

    /// Writes a line for each named value of `point`, or else its start on one line.
    pub(super) fn summarise_point(
        &self,
        f: &mut fmt::Formatter<'_>,
        label: &str,
        point: &P,
    ) -> fmt::Result {
        write_point(f, label, &(self.named_values)(point), &point)
    }
}

fn write_point(
    f: &mut fmt::Formatter<'_>,
    mut label: &str,
    named_values: &[(String, String)],
    point: &dyn fmt::Debug,
) -> fmt::Result {
    if named_values.is_empty() {
        return writeln!(f, "{label:13}{:?}", Abbreviated(point));
    }
    for (name, value) in named_values {
        writeln!(f, "{label:13}{name} = {value}")?;
        label = "";
    }
    Ok(())
}

/// The lines of a summary that follow the answer.
struct Effort {
    saw_noise: bool,
    unlogged: u64,
    counts: Counts,
    elapsed: Duration,
    seed: u64,
    resumed: Option<Resumed>,
    stop_reason: StopReason,
}

impl Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { iterations, evaluations, full, nan, failed, cached, .. } = self.counts;
        if self.saw_noise {
            writeln!(
                f,
                "warning      one point had two costs, so the search followed luck: use `Noisy`"
            )?;
        }
        if self.unlogged > 0 {
            writeln!(
                f,
                "log          full, so the last {} evaluations are not in it",
                self.unlogged
            )?;
        }
        write!(f, "evaluations  {evaluations}")?;
        let incremental = (evaluations - full, "incremental");
        for (count, kind) in [incremental, (cached, "cached"), (nan, "NaN"), (failed, "failed")] {
            if count > 0 {
                write!(f, ", {count} {kind}")?;
            }
        }
        writeln!(f, "\niterations   {iterations}")?;
        writeln!(f, "time         {:.2?}", self.elapsed)?;
        writeln!(f, "seed         {}", self.seed)?;
        if let Some(resumed) = self.resumed {
            writeln!(f, "resumed      {resumed}")?;
        }
        write!(f, "stopped      {}", self.stop_reason)
    }
}

/// Short enough for `unwrap` and `main` to print, however long the point.
impl<P: ?Sized + Point, C: Cost> fmt::Debug for Outcome<P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outcome")
            .field("best", &Abbreviated(&self.best()))
            .field("cost", &self.cost)
            .field("evaluations", &self.counts.evaluations)
            .field("seed", &self.seed)
            .field("stop_reason", &self.stop_reason)
            .finish_non_exhaustive()
    }
}

/// Prints the start of a value's debug form, on one line.
pub struct Abbreviated<'a>(pub &'a dyn fmt::Debug);

impl fmt::Debug for Abbreviated<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = Line(String::new());
        if write!(line, "{:?}", self.0).is_ok() {
            return f.write_str(&line.0);
        }
        let last_comma = line.0.as_bytes().windows(2).rposition(|pair| pair == b", ");
        let whole_items = &line.0[..last_comma.unwrap_or(line.0.len())];
        write!(f, "{whole_items}, ...{}", if whole_items.starts_with('[') { "]" } else { "" })
    }
}

/// A line that fails when it is full, which stops a million items from being formatted.
struct Line(String);

impl Write for Line {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            self.0.push(character);
            if self.0.len() > LONGEST_POINT {
                return Err(fmt::Error);
            }
        }
        Ok(())
    }
}
