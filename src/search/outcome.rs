//! The result of a search.

use std::fmt::{self, Write};
use std::time::Duration;

use super::ledger::{Counts, Ledger};
use super::rules::Rules;
use super::{Improvement, StopReason};
use crate::{Cost, Point, Solution};

/// What a search found, and what that took. It prints as a short summary.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::attacks;
///
/// let outcome = optimize(attacks, PermutationSpace::new(8), Hybrid::default())?;
/// println!("{outcome}");
/// assert_eq!(attacks(outcome.best()), outcome.cost());
/// assert_eq!(outcome.history().last().map(|last| last.cost), Some(outcome.cost()));
/// # Ok::<(), microbat::Error>(())
/// ```
pub struct Outcome<P: ?Sized + Point, C> {
    best: Solution<P, C>,
    cost: C,
    counts: Counts,
    history: Vec<Improvement<C>>,
    iterations: u64,
    elapsed: Duration,
    seed: u64,
    stop_reason: StopReason,
}

impl<P: ?Sized + Point, C: Cost> Outcome<P, C> {
    /// The outcome of a search, unless no point had a cost.
    pub(super) fn new(
        ledger: Ledger<P, C>,
        iterations: u64,
        rules: &Rules<C>,
        stop_reason: StopReason,
    ) -> Option<Self> {
        let Ledger { best, counts, history, .. } = ledger;
        let best = best?;
        let (cost, elapsed, seed) = (best.cost()?.clone(), rules.clock.elapsed(), rules.seed);
        Some(Self { best, cost, counts, history, iterations, elapsed, seed, stop_reason })
    }

    /// The best point that was evaluated.
    pub fn best(&self) -> &P {
        self.best.point()
    }

    /// The best point, owned.
    pub fn into_best(self) -> P::Owned {
        self.best.into_point()
    }

    /// The cost of the best point, in the objective's own type and sign.
    pub fn cost(&self) -> C {
        self.cost.clone()
    }

    /// Whether the best point meets every constraint. If not, it is the least violation found.
    pub fn is_feasible(&self) -> bool {
        self.cost.is_feasible()
    }

    /// The evaluations made, full and incremental together.
    pub fn evaluations(&self) -> u64 {
        self.counts.evaluations
    }

    /// The evaluations of a whole point, as opposed to moves priced by a tracker.
    pub fn full_evaluations(&self) -> u64 {
        self.counts.full
    }

    /// The evaluations that gave NaN, and so ranked last.
    pub fn nan_evaluations(&self) -> u64 {
        self.counts.nan
    }

    /// The evaluations that returned an error or panicked.
    pub fn failed_evaluations(&self) -> u64 {
        self.counts.failed
    }

    /// The evaluations that other threads made past the one that ended the search. They are in no
    /// other count and their results are dropped, so that the thread count changes nothing else.
    pub fn surplus_evaluations(&self) -> u64 {
        self.counts.surplus
    }

    /// The rounds played, counting a last one that was cut short.
    pub fn iterations(&self) -> u64 {
        self.iterations
    }

    /// The time taken.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The seed that was given or drawn, with which the search can be repeated.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Why the search ended.
    pub fn stop_reason(&self) -> StopReason {
        self.stop_reason
    }

    /// How the best cost improved, ending with the final one. Of improvements that come within
    /// about 2% of each other in evaluations only the last is kept, so there are under 2,000.
    pub fn history(&self) -> &[Improvement<C>] {
        &self.history
    }
}

impl<P: ?Sized + Point, C: Clone> Clone for Outcome<P, C> {
    fn clone(&self) -> Self {
        Self {
            best: self.best.clone(),
            cost: self.cost.clone(),
            history: self.history.clone(),
            ..*self
        }
    }
}

impl<P: ?Sized + Point, C: Cost> fmt::Display for Outcome<P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { evaluations, full, nan, failed, .. } = self.counts;
        let mark = if self.is_feasible() { "" } else { " (infeasible)" };
        writeln!(f, "cost         {:?}{mark}", self.cost)?;
        writeln!(f, "best         {:?}", Abbreviated(self.best()))?;
        write!(f, "evaluations  {evaluations}")?;
        for (count, kind) in [(evaluations - full, "incremental"), (nan, "NaN"), (failed, "failed")]
        {
            if count > 0 {
                write!(f, ", {count} {kind}")?;
            }
        }
        writeln!(f, "\niterations   {}", self.iterations)?;
        writeln!(f, "time         {:.2?}", self.elapsed)?;
        writeln!(f, "seed         {}", self.seed)?;
        write!(f, "stopped      {}", self.stop_reason)
    }
}

/// Short enough for `unwrap` and `main` to print, however long the point.
impl<P: ?Sized + Point, C: Cost> fmt::Debug for Outcome<P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outcome")
            .field("best", &Abbreviated(self.best()))
            .field("cost", &self.cost)
            .field("evaluations", &self.counts.evaluations)
            .field("seed", &self.seed)
            .field("stop_reason", &self.stop_reason)
            .finish_non_exhaustive()
    }
}

/// Prints the start of a value's debug form, on one line.
pub(super) struct Abbreviated<'a, T: ?Sized>(pub &'a T);

impl<T: ?Sized + fmt::Debug> fmt::Debug for Abbreviated<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// Fails when full, which stops a million items from being formatted.
        struct Line(String);
        impl Write for Line {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                text.chars().try_for_each(|c| {
                    self.0.push(c);
                    if self.0.len() > 80 { Err(fmt::Error) } else { Ok(()) }
                })
            }
        }
        let mut line = Line(String::new());
        if write!(line, "{:?}", self.0).is_ok() {
            return f.write_str(&line.0);
        }
        let whole_items = line.0.rsplit_once(", ").map_or(&*line.0, |(start, _)| start);
        write!(f, "{whole_items}, ...{}", if whole_items.starts_with('[') { "]" } else { "" })
    }
}
