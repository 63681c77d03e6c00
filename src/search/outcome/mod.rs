//! The result of a search.

mod front;
mod summary;

use std::fmt;
use std::time::Duration;

use super::config::Config;
use super::record::{Counts, EvaluationLog, Improvement, Record, front_cap};
use super::termination::StopReason;
use crate::cost::IsPareto;
use crate::space::NamedValues;
use crate::{Cost, Estimate, MoveCounts, Point, SearchSpace, Solution};
pub use front::{ensure_reference, front_of};
pub(super) use summary::Abbreviated;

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
    moves: Vec<(String, MoveCounts)>,
    history: Vec<Improvement<C>>,
    log: Vec<Solution<P, C>>,
    pub(crate) has_log: bool,
    /// How many of the log's first entries are known starts.
    pub(crate) known_in_log: usize,
    unlogged: u64,
    estimate: Option<Estimate>,
    limits: Vec<Estimate>,
    saw_noise: bool,
    named_values: NamedValues<P>,
    pub(crate) csv_values: NamedValues<P>,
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

/// How this sitting of a search began, and the calls that it made outside its record.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "distributed", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Origin {
    pub resumed: Option<Resumed>,
    /// The evaluations made to check the checkpoint.
    pub checks: u64,
    /// The recounts of a tracker's prices that were made after the search had ended.
    pub recounts: u64,
}

/// The solutions that an outcome reports, best first.
pub(super) fn reported<S: SearchSpace, C: Cost>(
    record: &Record<S::Point, C>,
    space: &S,
    config: &Config<C>,
) -> Vec<Solution<S::Point, C>> {
    let best = record.best.as_ref().and_then(|best| best.score().cost());
    if C::IS_PARETO && best.is_some_and(C::is_feasible) {
        return front_of(record, front_cap(space), config);
    }
    let mut solutions = record.solutions::<S>();
    solutions.truncate(config.keep_best.unwrap_or(1));
    solutions
}

impl<P: ?Sized + Point, C: Cost> Outcome<P, C> {
    /// The outcome of a search, unless no point had a cost.
    pub(super) fn new<S: SearchSpace<Point = P>>(
        record: Record<P, C>,
        space: &S,
        config: &Config<C>,
        neighbourhoods: &[String],
        origin: Origin,
        stop_reason: StopReason,
    ) -> Option<Self> {
        let solutions = reported(&record, space, config);
        let cost = solutions.first()?.cost()?;
        let Record { counts, moves, history, annex, .. } = record;
        let mut names =
            Vec::from_iter((0..space.move_kinds().max(1)).map(|kind| space.move_name(kind)));
        names.push("suggested by the tracker".into());
        names.extend_from_slice(neighbourhoods);
        let named_moves = names.into_iter().zip(moves).collect();
        let (elapsed, seed, log) = (config.clock.elapsed(), config.seed, annex.log.as_ref());
        Some(Self {
            solutions,
            cost,
            counts,
            moves: named_moves,
            history,
            has_log: annex.log.is_some(),
            log: log.map_or(Vec::new(), EvaluationLog::entries),
            known_in_log: log.map_or(0, |log| log.known().len()),
            unlogged: log.map_or(0, EvaluationLog::unlogged),
            estimate: annex.estimate,
            limits: annex.limits,
            saw_noise: annex.saw_noise,
            named_values: S::named_values,
            csv_values: S::csv_values,
            elapsed,
            seed,
            origin,
            stop_reason,
        })
    }

    /// The best point that was evaluated. For a [`Pareto`](crate::Pareto) cost it is only one end of
    /// the [front](Self::front), which is best in the first objective; so are the cost and the history.
    /// For a [`Noisy`](crate::Noisy) objective it is the point that the search recommends.
    pub fn best(&self) -> &P {
        self.solutions[0].point()
    }

    /// The best point, owned.
    pub fn into_best(mut self) -> P::Owned {
        self.solutions.swap_remove(0).into_point()
    }

    /// The best distinct solutions, best first: one, or as many as
    /// [`keep_best`](crate::Search::keep_best) asked for and the search found. For a `Pareto`
    /// cost they are the [front](Self::front), if that is not empty.
    pub fn solutions(&self) -> &[Solution<P, C>] {
        &self.solutions
    }

    /// The cost of the best point, in the objective's own type and sign. For a
    /// [`Noisy`](crate::Noisy) objective it is the mean of the [estimate](Self::estimate).
    pub fn cost(&self) -> C {
        self.cost.clone()
    }

    /// For a [`Noisy`](crate::Noisy) objective, what is known of the best point's mean cost. It
    /// comes from samples that had no part in choosing that point, so it is unbiased.
    pub fn estimate(&self) -> Option<Estimate> {
        self.estimate
    }

    /// For each [limit on a mean](crate::Constrained::on_average), what the same samples say of that mean.
    ///
    /// Each constraint of the [cost](Self::cost) is its mean plus 1.7 standard errors, or more if the samples
    /// are few. So the answer is feasible only if they show that every limit is met.
    pub fn limits(&self) -> &[Estimate] {
        &self.limits
    }

    /// Whether the objective was seen to give two costs for one point. It should then be
    /// [`Noisy`](crate::Noisy), as the search has followed its luck.
    ///
    /// A search ends by evaluating its best point once more, past any cache, and reports the fresh
    /// cost. It spares that evaluation if it is cancelled, if its budget or time allows fewer than 50,
    /// if it has tried every point on a budget of up to 1,000, or if the objective is
    /// [`Improving`](crate::Improving).
    pub fn saw_noise(&self) -> bool {
        self.saw_noise
    }

    /// The [known starts](crate::Search::start_from_known) and then every evaluation in order, if
    /// [`log_evaluations`](crate::Search::log_evaluations) was set, and otherwise none. For a
    /// [`Noisy`](crate::Noisy) objective each evaluation is one sample.
    pub fn log(&self) -> &[Solution<P, C>] {
        &self.log
    }

    /// The evaluations that came after the [log](Self::log) was full.
    pub fn unlogged_evaluations(&self) -> u64 {
        self.unlogged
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

    /// The calls of the objective that are in no other count, as they do not steer the search: those
    /// that other threads made past the one that ended it, and recounts of a tracker's prices for the
    /// log and the [solutions](Self::solutions).
    pub fn surplus_evaluations(&self) -> u64 {
        self.counts.surplus + self.origin.recounts
    }

    /// The evaluations made on resuming, to check that the objective is the checkpoint's: usually
    /// four, and a few more for a front or for `keep_best`. If a finished search goes on, the check
    /// with which it had ended moves here. They are in no other count.
    pub fn resume_evaluations(&self) -> u64 {
        self.origin.checks
    }

    /// How the search was taken up from a checkpoint, if it was.
    pub fn resumed(&self) -> Option<Resumed> {
        self.origin.resumed
    }

    /// The rounds played, counting a last one that was cut short.
    pub fn iterations(&self) -> u64 {
        self.counts.iterations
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

    /// How each kind of move fared, by its [name](SearchSpace::move_name). It is empty unless the
    /// optimizer chooses among kinds, as [`Hybrid`](crate::Hybrid) does.
    ///
    /// ```
    /// use microbat::prelude::*;
    /// use microbat::problems::queens::attacks;
    ///
    /// let outcome = optimize(attacks, PermutationSpace::new(50), Hybrid::default())?;
    /// for (name, counts) in outcome.moves() {
    ///     println!("{name}: {} of {} gained", counts.gained, counts.tried);
    /// }
    /// # Ok::<(), microbat::Error>(())
    /// ```
    pub fn moves(&self) -> &[(String, MoveCounts)] {
        &self.moves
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
            moves: self.moves.clone(),
            limits: self.limits.clone(),
            history: self.history.clone(),
            log: self.log.clone(),
            ..*self
        }
    }
}
