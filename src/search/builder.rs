//! Setting up a search.

use std::borrow::Borrow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

#[cfg(feature = "checkpoint")]
use serde::{Serialize, de::DeserializeOwned};

#[cfg(feature = "parallel")]
use super::all_cores::{Walks, run_on_all_cores};
use super::ask_tell::{AskTell, External};
#[cfg(feature = "checkpoint")]
use super::checkpoint::{Checkpoint, saved_points};
#[cfg(feature = "distributed")]
use super::distributed::{self, Transport};
use super::driver::{Driver, Host};
use super::evaluator::{measure_rewriting, new_cache, new_replay_log};
use super::journal::Journal;
use super::known::{AsPoint, Known};
use super::observe::{Observer, Progress};
use super::record::Kept;
use super::run::{Run, UserParts};
use super::search_error::SearchResult;
use super::setup::Setup;
use super::termination::Cancel;
use crate::objective::{Kind, Sample};
use crate::optimizer::room_for;
#[cfg(feature = "parallel")]
use crate::threads::{MAX_THREADS, ThreadPool, cores};
use crate::{Cost, CostOf, Direction, Error, Objective, Optimizer, Result, SearchSpace};

/// A search to be set up and [run](Self::run). No setter fails; `run` checks them all.
///
/// With no limit on evaluations, iterations or time, a search ends when it stalls: after
/// 10,000 evaluations without a gain plus 200 a variable, or 30 generations if that is more; plus
/// as many as the last gain took (and sooner in a tiny space). A [`Constrained`](crate::Constrained)
/// number gets four times the first part. It also stalls once a float cost gains only in late digits:
/// the seventh at first, and the fourth in a long search. A [`Pareto`](crate::Pareto) front stalls once its
/// hypervolume all but stops growing. Any of those limits turns all that off, so
/// that the budget is spent.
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
    user: UserParts<O, S, W>,
    pub(super) setup: Setup<S, A, CostOf<O, S>>,
    /// What plays the search, if that is not one round after another.
    run_to_end: Option<RunToEnd<S, A, CostOf<O, S>>>,
}

type RunToEnd<S, A, C> = fn(&mut Driver<S, A, C>, Host<'_, S, A, C>);

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>> Search<O, S, A> {
    /// A search for the point of `space` at which `objective` is lowest.
    pub fn new(objective: O, space: S, optimizer: A) -> Self {
        let mut setup = Setup::new(space, optimizer);
        setup.config.is_noisy = O::KIND == Kind::Noisy;
        if const { matches!(O::KIND, Kind::Improving) } {
            setup.config.is_improving = true;
            setup.optional.rewriting = Some(measure_rewriting);
        }
        Self { user: UserParts { objective, share: None, observer: () }, setup, run_to_end: None }
    }

    /// Calls `observer` after every round, and about once a second within a longer one. To end the
    /// search from there, use a [`Cancel`].
    pub fn observe<W>(mut self, observer: W) -> Search<O, S, A, W>
    where
        W: FnMut(&Progress<'_, S::Point, CostOf<O, S>>),
    {
        self.setup.config.observed = true;
        let UserParts { objective, share, .. } = self.user;
        let Self { setup, run_to_end, .. } = self;
        Search { user: UserParts { objective, share, observer }, setup, run_to_end }
    }
}

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> Search<O, S, A, W> {
    /// Looks for the highest cost.
    pub fn maximize(mut self) -> Self {
        self.setup.config.direction = Direction::Maximize;
        self
    }

    /// Looks for the lowest cost, which is the default.
    pub fn minimize(mut self) -> Self {
        self.setup.config.direction = Direction::Minimize;
        self
    }

    pub(crate) fn direction(&self) -> Direction {
        self.setup.config.direction
    }

    pub(crate) fn space(&self) -> &S {
        &self.setup.space
    }

    /// Has each evaluation written to a `journal`, which is the file at `path`.
    pub(crate) fn with_journal(
        mut self,
        path: &Path,
        journal: Box<dyn Journal<S::Point, CostOf<O, S>>>,
    ) -> Self {
        self.setup.journal = Some((path.to_owned(), journal));
        self
    }

    /// Has the search refused with this `error`, unless it is only that the `missing` file will be its journal.
    pub(crate) fn with_unread_starts(mut self, error: Error, missing: Option<PathBuf>) -> Self {
        self.setup.unread_starts.push((error, missing));
        self
    }

    /// Makes the search repeatable on any number of threads and any supported platform (which
    /// `wasm32-unknown-unknown` is not), within one minor version of this crate and unless it has a
    /// time limit or uses `all_cores`. Without this, a seed is drawn and reported.
    pub fn seed(mut self, seed: u64) -> Self {
        (self.setup.config.seed, self.setup.config.seed_was_given) = (seed, true);
        self
    }

    /// Stops at the first feasible cost that is at least this good: for a [`Pareto`](crate::Pareto), in every objective.
    pub fn target(mut self, cost: CostOf<O, S>) -> Self {
        self.setup.config.limits.target = Some(cost);
        self
    }

    /// Goes on past the target and past an [ideal](crate::Cost::is_ideal) cost, as when collecting
    /// many solutions. It drops any target set so far.
    pub fn keep_going(mut self) -> Self {
        let limits = &mut self.setup.config.limits;
        (limits.target, limits.keep_going) = (None, true);
        self
    }

    /// Stops after exactly this many evaluations, full and incremental together. Of 50 or more, the
    /// last is a [check](crate::Outcome::saw_noise) of the best point.
    pub fn max_evaluations(mut self, evaluations: u64) -> Self {
        self.setup.config.limits.max_evaluations = Some(evaluations);
        self
    }

    /// Stops after this many rounds. A round is a generation (the first makes the population), or
    /// a stretch of a walk; each optimizer says which.
    pub fn max_iterations(mut self, iterations: u64) -> Self {
        self.setup.config.limits.max_iterations = Some(iterations);
        self
    }

    /// Stops after this long. The clock is read between evaluations, or a few hundred quick tracked moves.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.setup.config.limits.time_limit = Some(limit);
        self
    }

    /// Stops after this many evaluations without a gain. Ties and float rounding are no gain. For a
    /// [`Pareto`](crate::Pareto) cost, the front must have grown over that many evaluations.
    pub fn stall_limit(mut self, evaluations: u64) -> Self {
        self.setup.config.limits.stall_limit = Some(evaluations);
        self
    }

    /// Stops, keeping the best so far, once `cancel` is used.
    pub fn cancel_with(mut self, cancel: &Cancel) -> Self {
        self.setup.config.limits.cancel = Some(cancel.clone());
        self
    }

    /// Evaluates these points first, and starts from the best of them. Further calls add more.
    /// A search that resumes from a checkpoint takes in those that it has not had before.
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
        self.setup.starts.extend(points.into_iter().map(|point| point.borrow().to_owned()));
        self
    }

    /// As [`start_from`](Self::start_from), for points whose costs are known: pairs of a point and a
    /// cost, or the [log](crate::Outcome::log) of an earlier search. On a small budget
    /// [`Hybrid`](crate::Hybrid) learns from all of them and never returns to one, so give the poor ones too.
    ///
    /// Only those that would be reported are evaluated, with up to half of the budget: the best, or
    /// what [`keep_best`](Self::keep_best) or a front would hold. The others cost nothing.
    ///
    /// ```
    /// # use microbat::prelude::*;
    /// let distance = |x: &[i64]| (x[0] - 70).abs();
    /// let search = Search::new(distance, IntegerSpace::new([0..=1_000]), Hybrid::default());
    /// let outcome = search.start_from_known([([70], 0), ([500], 430)]).target(0).run()?;
    /// assert_eq!((outcome.best(), outcome.evaluations()), (&[70][..], 1));
    /// # Ok::<(), microbat::Error>(())
    /// ```
    pub fn start_from_known(
        mut self,
        points: impl IntoIterator<Item: Known<S::Point, CostOf<O, S>>>,
    ) -> Self {
        self.setup.known.extend(points.into_iter().map(Known::into_parts));
        self.setup.optional.enter_known = Some(|evaluator, known| evaluator.enter_known(known));
        self
    }

    /// As [`start_from`](Self::start_from), with the best points and the population of the checkpoint
    /// at `path`. They are evaluated afresh, so this is the way to go on under a changed objective.
    /// The file is read at once, and is left as it is. Its costs must be of this search's type.
    ///
    /// ```
    /// use microbat::prelude::*;
    /// use std::time::Duration;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("old.checkpoint");
    ///
    /// let search = |wish: i64| {
    ///     let miss = move |x: &[i64]| x.iter().map(|x| (x - wish).abs()).sum::<i64>();
    ///     Search::new(miss, IntegerSpace::new(vec![0..=99; 5]), Hybrid::default())
    /// };
    /// search(40).checkpoint(&path, Duration::from_secs(60)).run()?;
    /// let outcome = search(41).start_from_checkpoint(&path).max_evaluations(1).run()?;
    /// assert_eq!(outcome.cost(), 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg(feature = "checkpoint")]
    pub fn start_from_checkpoint(mut self, path: impl AsRef<Path>) -> Self
    where
        crate::Owned<S>: DeserializeOwned,
        CostOf<O, S>: DeserializeOwned,
    {
        match saved_points::<S, CostOf<O, S>>(path.as_ref(), &self.setup.space) {
            Ok(points) => self.setup.starts.extend(points),
            Err(error) => self.setup.unread_starts.push((error, None)),
        }
        self
    }

    /// Keeps the known starts and every evaluation, as [`Outcome::log`](crate::Outcome::log) and in any
    /// checkpoint. The search takes the same course. A checkpoint that holds a log goes on with it.
    ///
    /// A log holds up to a million points, or 250 million variables in all. Once it is full the search
    /// goes on, and counts what is [left out](crate::Outcome::unlogged_evaluations). A move that a
    /// tracker has priced is recounted for the log, which takes as long as an evaluation.
    pub fn log_evaluations(mut self) -> Self {
        self.setup.config.logs = true;
        self
    }

    /// Builds and evaluates points on up to this many threads, from 1 to 1,024. Work stays on the
    /// calling thread while sharing it would not pay, as below about 10 microseconds an evaluation;
    /// to speed up such an objective or a tracker, use [`all_cores`](Self::all_cores) or islands.
    ///
    /// The count changes the result only through the default [`batch`](Self::batch), which is the least
    /// multiple of it that is at least 8.
    #[cfg(feature = "parallel")]
    pub fn threads(mut self, count: usize) -> Self
    where
        O: Sync,
    {
        self.setup.config.threads = Some(count);
        self.setup.pool = ThreadPool::new(count);
        self.user.share = Some(|objective| objective);
        self
    }

    /// Uses every core, or as many as [`threads`](Self::threads) says, in whichever way pays. Slow
    /// evaluations are shared among the cores, and under the default [`Hybrid`](crate::Hybrid) none waits
    /// for another. With quick ones or a tracker, each core runs the optimizer by itself, and is told
    /// of the best point many times a second.
    ///
    /// Like a time limit, it goes by the clock, so a seed does not repeat the search.
    ///
    /// ```
    /// use microbat::prelude::*;
    /// use microbat::problems::queens::Queens;
    /// use std::time::Duration;
    ///
    /// let queens = Queens::new(5_000).greedy_start(false);
    /// let search = queens.search(Hybrid::default()).time_limit(Duration::from_secs(10));
    /// assert_eq!(search.all_cores().run()?.cost(), 0);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    #[cfg(feature = "parallel")]
    pub fn all_cores(mut self) -> Self
    where
        O: Sync,
    {
        self.setup.config.all_cores = true;
        self.setup.optional.advance_walks = Some(Walks::advance);
        self.run_to_end = Some(run_on_all_cores);
        let count = self.setup.config.threads.unwrap_or_else(|| cores().min(MAX_THREADS));
        self.threads(count)
    }

    /// How many points a sequential method, such as a walk, has in flight at once: 1 by default,
    /// 8 with a batch objective, and with threads the least multiple of their count that is at least 8.
    /// More keep more threads busy, and waste some evaluations.
    /// A walk with a tracker, or on an island, always has 1.
    ///
    /// This, [`cache`](Self::cache) and [`keep_best`](Self::keep_best) each take from 1 to
    /// [`MAX_POPULATION`](crate::MAX_POPULATION) points, of at most
    /// [`MAX_TOTAL_SIZE`](crate::MAX_TOTAL_SIZE) variables in all.
    pub fn batch(mut self, points: usize) -> Self {
        self.setup.config.batch = Some(points);
        self
    }

    /// Remembers the costs of the last `points` distinct points, and calls the objective once for
    /// each, even on threads. A failure is not remembered. It pays from a few microseconds an
    /// evaluation.
    ///
    /// The search takes the same course with a cache as without: a [hit](crate::Outcome::cache_hits)
    /// still counts as an evaluation. Checkpoints do not hold the cache.
    pub fn cache(mut self, points: usize) -> Self {
        self.setup.config.cache = Some(points);
        self.setup.optional.cache =
            Some(|space, points| new_cache(points, room_for(space), S::is_same));
        self
    }

    /// Keeps the best `count` distinct points of all that are evaluated, as
    /// [`Outcome::solutions`](crate::Outcome::solutions). To collect many perfect ones, add
    /// [`keep_going`](Self::keep_going). A checkpoint that holds more keeps as many.
    ///
    /// For a [`Pareto`](crate::Pareto) cost it is the cap on the [front](crate::Outcome::front).
    pub fn keep_best(mut self, count: usize) -> Self {
        self.setup.config.keep_best = Some(count);
        self.setup.optional.kept = Some(Kept::new);
        self
    }

    /// Shows the best cost, the rate and, if there is a limit, the time left, on standard error.
    /// It is silent unless that is a terminal.
    #[cfg(feature = "progress")]
    pub fn progress_bar(mut self) -> Self {
        self.setup.config.progress_bar = true;
        self
    }

    /// Ranks a point last, and counts it, when the objective returns an error. By default the
    /// first error ends the search. A panic always does, and so does a `Program` that is missing.
    pub fn tolerate_failures(mut self) -> Self {
        self.setup.config.tolerate_failures = true;
        self
    }

    /// Compares every move that a tracker prices with a recount, and ends with
    /// [`Error::Tracker`](crate::Error::Tracker) at the first that differs by more than rounding. The
    /// recounts are not counted as evaluations.
    ///
    /// Without this, a search recounts what it reports and a few prices on the way. That misses only
    /// a fault that makes it turn down good moves.
    pub fn check_tracker(mut self) -> Self {
        self.setup.config.check_tracker = true;
        self
    }

    /// Measures time by `now`, which gives the time since any fixed moment, instead of by the
    /// system's clock: for CPU time, simulated time or tests.
    pub fn clock(mut self, now: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        self.setup.config.clock.source = Arc::new(now);
        self
    }

    /// Resumes from the file at `path` if there is one, and saves there `every` so often, even
    /// within a round, and when the search ends, fails or is cancelled.
    ///
    /// A resumed search ends as an unbroken one would have. Its limits, the time limit too, are
    /// totals over all its sittings, so raise one to go on with a finished search. Without a
    /// [seed](Self::seed) it takes the file's. A file from another search, or a damaged one, gives
    /// [`Error::Checkpoint`](crate::Error::Checkpoint) and is left as it is. To tell the objective, a few
    /// saved points are [evaluated again](crate::Outcome::resume_evaluations); if it has changed, go
    /// on with [`start_from_checkpoint`](Self::start_from_checkpoint).
    ///
    /// Each save goes to `path` with `.tmp` appended, which then replaces the file in one step. While
    /// the search lasts it locks `path` with `.lock` appended, and any other that opens it is refused.
    ///
    /// ```
    /// use microbat::prelude::*;
    /// use microbat::problems::queens::attacks;
    /// use std::time::Duration;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("queens.checkpoint");
    ///
    /// let search = |budget| {
    ///     Search::new(attacks, PermutationSpace::new(200), Hybrid::default())
    ///         .max_evaluations(budget)
    ///         .checkpoint(&path, Duration::from_secs(60))
    /// };
    /// let first = search(500).run()?;
    /// let second = search(1_000).run()?; // makes 500 more evaluations
    /// assert!(second.resumed().is_some() && second.cost() <= first.cost());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg(feature = "checkpoint")]
    pub fn checkpoint(mut self, path: impl AsRef<Path>, every: Duration) -> Self
    where
        A::State<CostOf<O, S>>: Serialize + DeserializeOwned,
        crate::Owned<S>: Serialize + DeserializeOwned,
        CostOf<O, S>: Serialize + DeserializeOwned,
    {
        self.setup.checkpoint = Some(Checkpoint::new(path.as_ref(), every));
        self.setup.optional.replay_log = Some(new_replay_log);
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
        let run_to_end = self.run_to_end;
        let mut run = self.start()?;
        if let Some(run_to_end) = run_to_end {
            run.with_host(&mut |driver, host| run_to_end(driver, host));
        } else {
            while run.step() {}
        }
        run.finish()
    }

    /// Starts the search, to be stepped round by round.
    ///
    /// # Errors
    /// If a setting or a start is wrong, or a checkpoint cannot be used.
    pub fn start(self) -> Result<Run<O, S, A, W>> {
        Run::new(self.user, self.setup)?.open()
    }
}

impl<C: Cost, S: SearchSpace, A: Optimizer<S>> Search<External<C>, S, A> {
    /// A search with no objective in hand, to be set up as any other and started with
    /// [`ask_and_tell`](Self::ask_and_tell).
    pub fn external(space: S, optimizer: A) -> Self {
        Self::new(External::new(), space, optimizer)
    }
}

impl<C: Cost, S: SearchSpace, A: Optimizer<S>, W: Observer<S::Point, C>>
    Search<External<C>, S, A, W>
{
    /// Takes each cost that is told for one sample, as of a [`Noisy`](crate::Noisy) objective. Seed
    /// the simulation with the candidate's [`scenario`](crate::Candidate::scenario).
    pub fn noisy(mut self) -> Self
    where
        C: Sample<Mean = C>,
    {
        self.setup.config.is_noisy = true;
        self
    }

    /// Starts the search, or resumes it from its checkpoint.
    ///
    /// # Errors
    /// As [`start`](Self::start).
    pub fn ask_and_tell(mut self) -> Result<AskTell<C, S, A, W>> {
        self.setup.config.is_external = true;
        self.setup.optional.replay_log = Some(new_replay_log);
        Ok(AskTell::new(self.start()?))
    }
}

#[cfg(feature = "distributed")]
impl<O, S, A, W> Search<O, S, A, W>
where
    O: Objective<S>,
    S: SearchSpace,
    A: Optimizer<S>,
    W: Observer<S::Point, CostOf<O, S>>,
    crate::Owned<S>: Serialize + DeserializeOwned,
    CostOf<O, S>: Serialize + DeserializeOwned,
{
    /// As [`run`](Self::run), but rank 0 searches while the others evaluate, each taking the next
    /// point as it falls free: for slow objectives. Every rank must call this with the same search,
    /// and every rank gets the result.
    ///
    /// The default [`batch`](Self::batch) is 8, and the result is that of `run` with the same batch on
    /// any number of ranks. With [`all_cores`](Self::all_cores), the default [`Hybrid`](crate::Hybrid) does not
    /// wait for whole batches, and does not repeat. Only rank 0 observes, heeds a cancel and touches
    /// the checkpoint, and [`threads`](Self::threads) are not used.
    ///
    /// # Errors
    /// As `run`, on every rank; or [`Error::Rank`](crate::Error::Rank).
    pub fn run_farmed(self, ranks: &impl Transport) -> SearchResult<S::Point, CostOf<O, S>> {
        distributed::run_farmed(self.user, self.setup, ranks)
    }
}

#[cfg(feature = "distributed")]
impl<O, S, A, W> Search<O, S, crate::Islands<A>, W>
where
    O: Objective<S>,
    S: SearchSpace,
    A: Optimizer<S, State<CostOf<O, S>>: Serialize + DeserializeOwned>,
    W: Observer<S::Point, CostOf<O, S>>,
    crate::Owned<S>: Serialize + DeserializeOwned,
    CostOf<O, S>: Serialize + DeserializeOwned,
{
    /// As [`run`](Self::run), with the islands dealt out among the ranks, each of which uses its own
    /// [`threads`](Self::threads). Every rank must call this with the same search, and every rank
    /// gets the result, which is that of `run` on any number of ranks.
    ///
    /// An error, a cancel or the time limit on one rank ends the others when their islands next
    /// trade. Only rank 0 touches the checkpoint.
    ///
    /// # Errors
    /// As `run`, on every rank; or [`Error::Rank`](crate::Error::Rank).
    pub fn run_spread(self, ranks: &impl Transport) -> SearchResult<S::Point, CostOf<O, S>> {
        distributed::run_spread(self.user, self.setup, ranks)
    }
}

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> fmt::Debug for Search<O, S, A, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let config = &self.setup.config;
        f.debug_struct("Search")
            .field("direction", &config.direction)
            .field("seed", &config.seed_was_given.then_some(config.seed))
            .field("limits", &config.limits)
            .finish_non_exhaustive()
    }
}
