//! The result of a search.

use std::fmt::{self, Write};
use std::time::Duration;

use super::ledger::{Counts, Ledger};
use super::rules::Rules;
use super::standing::Tally;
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
    /// Best first, and never empty.
    solutions: Vec<Solution<P, C>>,
    cost: C,
    counts: Counts,
    history: Vec<Improvement<C>>,
    iterations: u64,
    elapsed: Duration,
    seed: u64,
    origin: Origin,
    stop_reason: StopReason,
}

/// How a search was taken up from its checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "distributed", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Resumed {
    /// The optimizer went on from its saved state.
    WithState,
    /// The optimizer or its settings had changed, so it started afresh from the saved best point
    /// and population. The counts and the history went on.
    FromPopulation,
}

impl fmt::Display for Resumed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WithState => "from the saved state",
            Self::FromPopulation => "from the saved population, as the optimizer has changed",
        })
    }
}

/// How this sitting of a search began.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "distributed", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Origin {
    pub resumed: Option<Resumed>,
    /// The evaluations made to check the checkpoint.
    pub checks: u64,
}

impl<P: ?Sized + Point, C: Cost> Outcome<P, C> {
    /// The outcome of a search, unless no point had a cost.
    pub(super) fn new(
        Tally { ledger, iterations }: Tally<P, C>,
        rules: &Rules<C>,
        origin: Origin,
        stop_reason: StopReason,
    ) -> Option<Self> {
        let Ledger { best, counts, history, podium, .. } = ledger;
        let best = best?;
        let (cost, elapsed, seed) = (best.cost()?.clone(), rules.clock.elapsed(), rules.seed);
        let mut solutions = vec![best.clone()];
        if let Some(podium) = podium {
            let others = podium.best_first().map(|(_, other)| other);
            solutions.extend(others.filter(|other| other.point() != best.point()).cloned());
        }
        solutions.truncate(rules.kept.unwrap_or(1));
        Some(Self {
            solutions,
            cost,
            counts,
            history,
            iterations,
            elapsed,
            seed,
            origin,
            stop_reason,
        })
    }

    /// The best point that was evaluated.
    pub fn best(&self) -> &P {
        self.solutions[0].point()
    }

    /// The best point, owned.
    pub fn into_best(mut self) -> P::Owned {
        self.solutions.swap_remove(0).into_point()
    }

    /// The best distinct solutions, best first: one, or as many as
    /// [`keep_best`](crate::Search::keep_best) asked for and the search found.
    pub fn solutions(&self) -> &[Solution<P, C>] {
        &self.solutions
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

    /// The full evaluations that the [cache](crate::Search::cache) answered without a call.
    pub fn cache_hits(&self) -> u64 {
        self.counts.cached
    }

    /// The evaluations that other threads made past the one that ended the search. They are in no
    /// other count and their results are dropped, so that the thread count changes nothing else.
    pub fn surplus_evaluations(&self) -> u64 {
        self.counts.surplus
    }

    /// The evaluations made on resuming, to check that the objective is the checkpoint's: 0 or 1.
    /// They are in no other count.
    pub fn resume_evaluations(&self) -> u64 {
        self.origin.checks
    }

    /// How the search was taken up from a checkpoint, if it was.
    pub fn resumed(&self) -> Option<Resumed> {
        self.origin.resumed
    }

    /// The rounds played, counting a last one that was cut short.
    pub fn iterations(&self) -> u64 {
        self.iterations
    }

    /// The time taken, with that before any checkpoint that the search resumed from.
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
            solutions: self.solutions.clone(),
            cost: self.cost.clone(),
            history: self.history.clone(),
            ..*self
        }
    }
}

impl<P: ?Sized + Point, C: Cost> fmt::Display for Outcome<P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { evaluations, full, nan, failed, cached, .. } = self.counts;
        let mark = if self.is_feasible() { "" } else { " (infeasible)" };
        writeln!(f, "cost         {:?}{mark}", self.cost)?;
        writeln!(f, "best         {:?}", Abbreviated(self.best()))?;
        write!(f, "evaluations  {evaluations}")?;
        let incremental = (evaluations - full, "incremental");
        for (count, kind) in [incremental, (cached, "cached"), (nan, "NaN"), (failed, "failed")] {
            if count > 0 {
                write!(f, ", {count} {kind}")?;
            }
        }
        writeln!(f, "\niterations   {}", self.iterations)?;
        writeln!(f, "time         {:.2?}", self.elapsed)?;
        writeln!(f, "seed         {}", self.seed)?;
        if let Some(resumed) = self.origin.resumed {
            writeln!(f, "resumed      {resumed}")?;
        }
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
