//! Setting up a search.

use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::settings::Settings;
use super::{Cancel, Observer, Progress, Run, SearchResult};
use crate::{CostOf, Direction, Objective, Optimizer, Result, SearchSpace};

/// A search to be set up and [run](Self::run). No setter fails; `run` checks them all.
///
/// With no limit on evaluations, iterations or time, a search ends when it stalls: after
/// 10,000 evaluations without a gain, plus 200 a variable, plus as many as the last gain took
/// (and sooner in a tiny space). Any of those limits turns that off, so that the budget is spent.
///
/// ```
/// use microbat::prelude::*;
/// use std::time::Duration;
///
/// let ones = |bits: &[bool]| bits.iter().filter(|&&bit| bit).count();
/// let outcome = Search::new(ones, BitstringSpace::new(500), Hybrid::default())
///     .maximize()
///     .seed(1)
///     .target(500)
///     .max_evaluations(100_000)
///     .time_limit(Duration::from_secs(60))
///     .run()?;
/// assert_eq!(outcome.stop_reason(), StopReason::Target);
/// # Ok::<(), microbat::Error>(())
/// ```
#[must_use = "a search does nothing until it is run"]
pub struct Search<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W = ()> {
    pub(super) objective: O,
    pub(super) space: S,
    pub(super) optimizer: A,
    pub(super) observer: W,
    pub(super) settings: Settings<O, S>,
    #[cfg(feature = "checkpoint")]
    pub(super) checkpoint: Option<super::checkpoint::Checkpoint<S, A, CostOf<O, S>>>,
}

/// [`Borrow`] under another name, so that the compiler can say what to write instead.
#[diagnostic::on_unimplemented(
    message = "`start_from` takes a list of points, and `{Self}` is not a `{P}`",
    note = "for one point, write `start_from([point])`",
    note = "for a list that you want to keep, write `start_from(points.iter().cloned())`"
)]
pub trait AsPoint<P: ?Sized>: Borrow<P> {}

#[diagnostic::do_not_recommend]
impl<P: ?Sized, T: Borrow<P>> AsPoint<P> for T {}

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>> Search<O, S, A> {
    /// A search for the point of `space` at which `objective` is lowest.
    pub fn new(objective: O, space: S, optimizer: A) -> Self {
        Self {
            objective,
            space,
            optimizer,
            observer: (),
            settings: Settings::new(),
            #[cfg(feature = "checkpoint")]
            checkpoint: None,
        }
    }

    /// Calls `observer` after every round. To end the search from there, use a [`Cancel`].
    pub fn observe<W>(self, observer: W) -> Search<O, S, A, W>
    where
        W: FnMut(&Progress<'_, S::Point, CostOf<O, S>>),
    {
        let Self { objective, space, optimizer, settings, .. } = self;
        Search {
            objective,
            space,
            optimizer,
            observer,
            settings,
            #[cfg(feature = "checkpoint")]
            checkpoint: self.checkpoint,
        }
    }
}

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> Search<O, S, A, W> {
    /// Looks for the highest cost.
    pub fn maximize(mut self) -> Self {
        self.settings.direction = Direction::Maximize;
        self
    }

    /// Looks for the lowest cost, which is the default.
    pub fn minimize(mut self) -> Self {
        self.settings.direction = Direction::Minimize;
        self
    }

    pub(crate) fn direction(&self) -> Direction {
        self.settings.direction
    }

    /// Makes the search repeatable on any platform and number of threads, within one minor version
    /// of this crate and unless it has a time limit. Without this, a seed is drawn and reported.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = Some(seed);
        self
    }

    /// Stops at the first feasible cost that is at least this good.
    pub fn target(mut self, cost: CostOf<O, S>) -> Self {
        self.settings.stops.target = Some(cost);
        self
    }

    /// Goes on past the target and past an [ideal](crate::Cost::is_ideal) cost, as when collecting
    /// many solutions. It drops any target set so far.
    pub fn keep_going(mut self) -> Self {
        (self.settings.stops.target, self.settings.stops.at_ideal) = (None, false);
        self
    }

    /// Stops after exactly this many evaluations, full and incremental together.
    pub fn max_evaluations(mut self, evaluations: u64) -> Self {
        self.settings.stops.max_evaluations = Some(evaluations);
        self
    }

    /// Stops after this many rounds. A round is a generation (the first makes the population), or
    /// a stretch of a walk; each optimizer says which.
    pub fn max_iterations(mut self, iterations: u64) -> Self {
        self.settings.stops.max_iterations = Some(iterations);
        self
    }

    /// Stops after this long. The clock is read between evaluations, and every 64 tracked moves.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings.stops.time_limit = Some(limit);
        self
    }

    /// Stops after this many evaluations without a gain. Ties and float rounding are no gain.
    pub fn stall_limit(mut self, evaluations: u64) -> Self {
        self.settings.stops.stall_limit = Some(evaluations);
        self
    }

    /// Stops, keeping the best so far, once `cancel` is used.
    pub fn cancel_with(mut self, cancel: &Cancel) -> Self {
        self.settings.stops.cancel = Some(cancel.clone());
        self
    }

    /// Evaluates these points first, and starts from the best of them. Further calls add more.
    ///
    /// Each may be anything that [borrows](Borrow) as a point:
    ///
    /// ```
    /// # use microbat::prelude::*;
    /// # use microbat::problems::queens::attacks;
    /// let saved = vec![vec![3, 2, 1, 0], vec![2, 0, 3, 1]];
    /// let search = Search::new(attacks, PermutationSpace::new(4), Hybrid::default())
    ///     .start_from([[0, 1, 2, 3]])
    ///     .start_from(saved.iter().map(Vec::as_slice));
    /// assert_eq!(search.run()?.best(), saved[1]);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    pub fn start_from(mut self, points: impl IntoIterator<Item: AsPoint<S::Point>>) -> Self {
        self.settings.starts.extend(points.into_iter().map(|point| point.borrow().to_owned()));
        self
    }

    /// Builds and evaluates points on this many threads, from 1 to 1,024. It pays from about
    /// 20 microseconds an evaluation; for quicker objectives and trackers, use islands too.
    ///
    /// The count never changes the result. Calling this at all raises the default
    /// [`batch`](Self::batch) to 8, which does; raise it further if you have more threads than that.
    #[cfg(feature = "parallel")]
    pub fn threads(mut self, count: usize) -> Self
    where
        O: Sync,
    {
        self.settings.threads = Some(super::crew::Threads::new(count));
        self
    }

    /// How many points a sequential method, such as a walk, has in flight at once: 1 by default,
    /// or 8 with threads or a batch objective. More keep more threads busy, and waste some evaluations.
    /// A walk with a tracker, or on an island, always has 1.
    ///
    /// This, [`cache`](Self::cache) and [`keep_best`](Self::keep_best) each take from 1 to
    /// [`MAX_POPULATION`](crate::MAX_POPULATION) points, of at most
    /// [`MAX_TOTAL_SIZE`](crate::MAX_TOTAL_SIZE) variables in all.
    pub fn batch(mut self, points: usize) -> Self {
        self.settings.batch = Some(points);
        self
    }

    /// Remembers the costs of the last `points` distinct points, and calls the objective once for
    /// each, even on threads. It pays from a few microseconds an evaluation.
    ///
    /// The search takes the same course with a cache as without: a [hit](crate::Outcome::cache_hits)
    /// still counts as an evaluation. Checkpoints do not hold the cache.
    pub fn cache(mut self, points: usize) -> Self {
        self.settings.cache = Some(points);
        self
    }

    /// Keeps the best `count` distinct points of all that are evaluated, as
    /// [`Outcome::solutions`](crate::Outcome::solutions). To collect many perfect ones, add
    /// [`keep_going`](Self::keep_going). Each point that earns a place is copied, even in a tracked walk.
    pub fn keep_best(mut self, count: usize) -> Self {
        self.settings.kept = Some(count);
        self
    }

    /// Shows the best cost, the rate and, if there is a limit, the time left, on standard error.
    /// It is silent unless that is a terminal.
    #[cfg(feature = "progress")]
    pub fn progress_bar(mut self) -> Self {
        self.settings.bar = true;
        self
    }

    /// Ranks a point last, and counts it, when the objective returns an error. By default the
    /// first error ends the search. A panic always does.
    pub fn tolerate_failures(mut self) -> Self {
        self.settings.tolerate_failures = true;
        self
    }

    /// Compares every move that a tracker prices with a recount, and ends with
    /// [`Error::Tracker`](crate::Error::Tracker) if they differ by more than rounding. The recounts
    /// are not counted as evaluations.
    pub fn check_tracker(mut self) -> Self {
        self.settings.check_tracker = true;
        self
    }

    /// Measures time by `now`, which gives the time since any fixed moment, instead of by the
    /// system's clock: for CPU time, simulated time or tests.
    pub fn clock(mut self, now: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        self.settings.time_source = Some(Arc::new(now));
        self
    }

    /// Runs the search to its end.
    ///
    /// # Errors
    /// If a setting or a start is wrong, if the objective fails or panics, or if every cost is NaN.
    /// The error carries the best point found until then.
    pub fn run(self) -> SearchResult<S::Point, CostOf<O, S>>
    where
        W: Observer<S::Point, CostOf<O, S>>,
    {
        let mut run = self.start()?;
        while run.step() {}
        run.finish()
    }

    /// Starts the search, to be stepped round by round.
    ///
    /// # Errors
    /// If a setting or a start is wrong, or a checkpoint cannot be used.
    pub fn start(self) -> Result<Run<O, S, A, W>> {
        #[cfg(feature = "progress")]
        let bar = self.settings.bar;
        let run = self.prepare()?;
        #[cfg(feature = "checkpoint")]
        let run = run.open_checkpoint()?;
        #[cfg(feature = "progress")]
        let run = run.with_bar(bar);
        Ok(run)
    }
}

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> fmt::Debug for Search<O, S, A, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("direction", &self.settings.direction)
            .field("seed", &self.settings.seed)
            .field("stops", &self.settings.stops)
            .finish_non_exhaustive()
    }
}
