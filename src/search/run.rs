//! The main loop: a search under way, round by round.

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::all_cores::Walks;
#[cfg(feature = "checkpoint")]
use super::checkpoint::{Checkpoint, Tries};
use super::evaluator::{
    Backend, BoxedCache, Budget, Context, Evaluator, Found, MOST_IDLE_ROUNDS, Oracle, Peers,
    ReplayLog,
};
#[cfg(feature = "progress")]
use super::observe::Bar;
use super::observe::{Beat, Heartbeat, Interim, LONGEST_SILENCE, Observer, Progress};
use super::outcome::{Origin, Outcome, front_of};
use super::record::{
    AnswerCheck, Counts, Kept, Milestone, Record, RunState, RunStateOf, Sampling, front_cap,
};
use super::search_error::{SearchError, SearchResult};
use super::setup::Setup;
use super::termination::{Ending, Patience, StopReason};
use crate::cost::IsPareto;
use crate::front::Cloud;
use crate::optimizer::Halt;
use crate::optimizer::noise::Noise;
use crate::optimizer::race::Scenarios;
use crate::panics::{guarded, lock};
use crate::threads::Local;
use crate::{Cost, CostOf, Error, Objective, Optimizer, Result, Rng, SearchSpace};

/// Where a round gets its costs, and the other processes that play it too.
pub type Means<'a, S, C> = (Backend<'a, <S as SearchSpace>::Point, C>, Option<&'a dyn Peers<S, C>>);

/// What is done with an evaluator, given the search's setup and its state `T`.
type Work<'a, O, S, A, T = RunStateOf<S, A, CostOf<O, S>>> =
    &'a mut dyn FnMut(&Setup<O, S, A>, &T, &mut Evaluator<'_, O, S>, &mut Rng) -> Result<(), Halt>;

/// A search under way, from [`Search::start`](crate::Search::start), to be stepped round by round.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::attacks;
///
/// let mut run = Search::new(attacks, PermutationSpace::new(40), Hybrid::default()).seed(1).start()?;
/// while run.step() {
///     println!("{:?}", run.progress().cost());
/// }
/// assert_eq!(run.finish()?.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[must_use = "a run does nothing until it is stepped"]
pub struct Run<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W = ()> {
    pub(super) setup: Setup<O, S, A>,
    pub(super) state: RunStateOf<S, A, CostOf<O, S>>,
    pub(super) ending: Option<Ending<S::Point>>,
    pub(super) origin: Origin,
    pub(super) backend: Backend<'static, S::Point, CostOf<O, S>>,
    pub(super) log: Option<ReplayLog<S::Point, CostOf<O, S>>>,
    pub(super) cache: Option<BoxedCache<S::Point, CostOf<O, S>>>,
    /// The batch of a checkpoint whose last round is yet to be closed.
    #[cfg(feature = "checkpoint")]
    pub(super) saved_batch: Option<usize>,
    /// For a cost `[without, with]` a violation to price, which only a value of it shows.
    patience: [Patience; 2],
    pub(super) is_one_point: bool,
    walks: Option<Walks<A::State<CostOf<O, S>>>>,
    /// With the time at which it last heard.
    observer: Mutex<(W, Duration)>,
    /// There is one if anything listens for beats.
    heartbeat: Option<Heartbeat>,
    #[cfg(feature = "progress")]
    bar: Option<Bar<CostOf<O, S>>>,
}

impl<O, S, A, W> Run<O, S, A, W>
where
    O: Objective<S>,
    S: SearchSpace,
    A: Optimizer<S>,
    W: Observer<S::Point, CostOf<O, S>>,
{
    /// Plays one round, and says whether the search goes on.
    pub fn step(&mut self) -> bool {
        self.step_with((self.backend, None))
    }

    pub(super) fn step_with(&mut self, means: Means<'_, S, CostOf<O, S>>) -> bool {
        #[cfg(feature = "checkpoint")]
        self.close_saved_round();
        if self.ending.is_none() && (self.state.optimizer.is_none() || self.setup.has_starts()) {
            self.evaluate_starts(means);
        }
        let has_played = self.ending.is_none() && self.play_round(means);
        self.check_answer(means.0);
        if has_played && !matches!(self.ending, Some(Ending::Waiting)) {
            let observed = self.observe(&self.progress());
            observed.unwrap_or_else(|panic| self.end(Ending::Failed(panic, None)));
        }
        self.ending.is_none()
    }

    /// Plays a round, and says whether there was any of it to observe.
    pub(super) fn play_round(&mut self, means: Means<'_, S, CostOf<O, S>>) -> bool {
        let (before, mut next, mut walks) = (self.state.whole.counts, None, self.walks.take());
        let (mut idle_rounds, has_settled) = (1, self.has_settled());
        let mut sampling = self.sampling();
        let whole = self.evaluate(means, &mut |setup, state, round, rng| {
            round.admit(true)?;
            if setup.config.limits.max_iterations.is_some_and(|limit| before.iterations >= limit) {
                return Err(round.stop(StopReason::MaxIterations));
            }
            let is_idle = state.idle_rounds >= MOST_IDLE_ROUNDS;
            let is_closed = sampling.as_ref().is_none_or(|sampling| sampling.is_closed);
            if has_settled && is_closed {
                return Err(round.stop(StopReason::Stalled));
            }
            if O::MAY_BE_NOISY
                && let Some((sampling, current)) = sampling.as_mut().zip(state.optimizer.as_ref())
            {
                let is_last = setup.config.limits.max_iterations == Some(before.iterations + 1);
                let is_over = is_last || has_settled || is_idle;
                next = Some(sampling.play(setup, (current, &state.whole), is_over, round, rng)?);
                return if is_idle { Err(round.stop(StopReason::Exhausted)) } else { Ok(()) };
            }
            let current = state.optimizer.as_ref().filter(|_| !is_idle);
            let current = current.ok_or_else(|| round.stop(StopReason::Exhausted))?;
            next = Some(match walks.as_mut().zip(setup.advance_walks) {
                Some((walks, advance)) => advance(walks, &setup.optimizer, current, round, rng),
                None => setup.optimizer.advance(&setup.space, current, round, rng),
            }?);
            idle_rounds = round.idle_in_lanes.unwrap_or(1).max(1);
            Ok(())
        });
        if let Some(count @ 2..) = walks.as_ref().map(Walks::count) {
            self.patience = self.setup.patience().map(|patience| patience.for_walks(count));
            // Walks go by the clock, so they cannot be played again.
            self.state.close_partial();
            self.log.iter().for_each(ReplayLog::clear);
        }
        self.walks = walks;
        let idle = self.state.latest().counts.evaluations == before.evaluations;
        if whole {
            (self.state.optimizer, self.state.sampling) = (next, sampling);
            self.state.whole.counts.iterations += 1;
            self.state.idle_rounds = if idle { self.state.idle_rounds + idle_rounds } else { 0 };
        }
        whole || !idle
    }

    fn observe(&self, progress: &Progress<'_, S::Point, CostOf<O, S>>) -> Result<()> {
        if !self.setup.config.observed {
            return Ok(());
        }
        let (observer, heard_at) = &mut *lock(&self.observer);
        guarded(|| observer.observe(progress)).map(|()| *heard_at = progress.elapsed())
    }

    /// Tells the observer of the round so far, if it has heard nothing for long.
    fn poll(&self, interim: &Interim<S::Point, CostOf<O, S>>) {
        let config = &self.setup.config;
        let silence = config.clock.elapsed().saturating_sub(lock(&self.observer).1);
        if silence >= LONGEST_SILENCE && !config.abort.is_raised() {
            let ((evaluations, best), before) = (interim.read(), self.progress());
            let evaluations = evaluations.max(before.evaluations);
            let progress = Progress { best: best.as_ref(), evaluations, ..before };
            self.observe(&progress).unwrap_or_else(|panic| config.abort.raise(panic));
        }
    }

    /// Does `work` on a fork of the record, enters what it did, and says whether it got to its end.
    pub(super) fn evaluate(
        &mut self,
        (backend, peers): Means<'_, S, CostOf<O, S>>,
        work: Work<'_, O, S, A>,
    ) -> bool {
        let Some(budget) = self.budget(peers) else {
            self.end(Ending::Waiting);
            return false;
        };
        let (whole, record, ending, heartbeat) = {
            let Self { setup, state, .. } = &*self;
            let Setup { objective, space, config, pool, .. } = setup;
            let (log, cache) = (self.log.as_ref(), self.cache.as_deref());
            let interim = (config.observed && !backend.is_external())
                .then(|| Interim::new(budget.spent, state.latest().best.clone()));
            let listener = self.listener(interim.as_ref());
            let listener = self.heartbeat.map(|_| &listener as _);
            let (time_limit, outer_lane) = (config.limits.time_limit, None);
            let best = state.whole.best.as_ref();
            let context = Context {
                space,
                config,
                backend,
                log,
                cache,
                best,
                first_cost: state.whole.history.first().map(|gain| &gain.cost),
                listener,
                time_limit,
                outer_lane,
            };
            let local =
                Local { objective, poll: &|| interim.iter().for_each(|round| self.poll(round)) };
            let oracle = Oracle { pool: pool.as_ref(), peers, ..Oracle::new(context, local, 0) };
            let mut round = Evaluator::new(oracle, budget, state.whole.fork());
            round.heartbeat = self.heartbeat.unwrap_or_default();
            round.skip_beats();
            round.beat();
            let mut rng = Rng::stream(config.seed, state.whole.counts.iterations);
            let whole = round.attempt(|round| work(setup, state, round, &mut rng)).is_some();
            // Under noise, a best point that has not been audited is only the luckiest.
            round.record.best.take_if(|_| config.is_noisy && round.record.annex.estimate.is_none());
            round.oracle.close();
            if let Some(log) = log.filter(|_| !backend.is_external()) {
                // A replay that ends early, or takes another course, leaves paid answers unused.
                let counts = &mut round.record.counts;
                counts.surplus += log.calls_replayed().saturating_sub(counts.calls());
            }
            (whole, round.record, round.ending, round.heartbeat)
        };
        self.heartbeat = self.heartbeat.and(Some(heartbeat));
        let is_success = ending.as_ref().is_some_and(Ending::is_success);
        let made = record.counts.evaluations;
        if made > budget.spent
            && (whole || is_success || made >= self.state.latest().counts.evaluations)
        {
            self.supersede_check();
        }
        // Whatever an earlier try did past a success, an unbroken run would not have done.
        self.state.partial.take_if(|_| is_success);
        if whole {
            self.state.complete(record);
            self.log.iter().for_each(ReplayLog::clear);
        } else if matches!(ending, Some(Ending::Waiting))
            || record.counts.evaluations > budget.spent
            || record.best.is_some()
        {
            self.state.cut_short(record);
        }
        ending.into_iter().for_each(|ending| self.end(ending));
        if let Some(error) = self.setup.config.abort.take_error() {
            self.end(Ending::Failed(error, None));
        }
        debug_assert!(whole || self.ending.is_some(), "a round is cut short only for a reason");
        whole
    }

    /// Notes that the search has gone on past its last check of the answer. If that check is dropped
    /// with the rest of an earlier try at this round, it counts as one made on resuming.
    fn supersede_check(&mut self) {
        let check = std::mem::replace(&mut self.state.answer_check, AnswerCheck::Due);
        if check == AnswerCheck::Made && self.state.partial.is_some() && !self.backend.is_external()
        {
            self.origin.checks += 1;
        }
    }

    /// How far the search has come.
    pub fn progress(&self) -> Progress<'_, S::Point, CostOf<O, S>> {
        let (record, config) = (self.state.latest(), &self.setup.config);
        let cap = front_cap(&self.setup.space);
        Progress {
            best: record.best.as_ref(),
            evaluations: record.counts.evaluations,
            iterations: record.counts.iterations,
            clock: &self.setup.config.clock,
            population: Box::new(|| self.state.population(&self.setup.optimizer)),
            front: Box::new(move || front_of(record, cap, config)),
        }
    }

    /// Ends the search, as [cancelled](StopReason::Cancelled) if it has not ended by itself, and
    /// saves its checkpoint if it has one.
    ///
    /// # Errors
    /// As [`Search::run`](crate::Search::run).
    pub fn finish(mut self) -> SearchResult<S::Point, CostOf<O, S>> {
        #[cfg(feature = "checkpoint")]
        self.close_saved_round();
        self.ensure_answer();
        self.recount_prices();
        #[cfg(feature = "checkpoint")]
        if let Err(error) = self.save(Tries::Several) {
            self.end(Ending::Failed(error, None));
        }
        self.conclude()
    }
}

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> Run<O, S, A, W> {
    /// The run from its very beginning: no checkpoint has been looked at yet.
    pub(super) fn new(
        mut setup: Setup<O, S, A>,
        observer: W,
        backend: Backend<'static, S::Point, CostOf<O, S>>,
    ) -> Result<Self> {
        let (patience, is_one_point) = guarded(|| {
            setup.validate()?;
            if setup.config.threads.is_some() || setup.objective.is_batched() {
                setup.share_batches();
            }
            Ok::<_, Error>((setup.patience(), setup.space.cardinality().exact() == Some(1)))
        })??;
        setup.config.clock.set(Duration::ZERO);
        #[cfg(feature = "checkpoint")]
        let saves = setup.checkpoint.is_some();
        #[cfg(not(feature = "checkpoint"))]
        let saves = false;
        let config = &setup.config;
        Ok(Self {
            state: RunState::new(Record::new(
                config.direction,
                Kept::new(&setup.space, config.keep_best),
                config.new_log(&setup.space),
            )),
            ending: None,
            origin: Origin::default(),
            backend,
            log: (saves || backend.is_external()).then(ReplayLog::new),
            cache: setup.cache.zip(config.cache).map(|(new, points)| new(&setup.space, points)),
            #[cfg(feature = "checkpoint")]
            saved_batch: None,
            patience,
            is_one_point,
            walks: (config.all_cores && !config.is_noisy).then(Walks::new),
            observer: Mutex::new((observer, Duration::ZERO)),
            heartbeat: (saves || config.observed).then(Heartbeat::default),
            #[cfg(feature = "progress")]
            bar: None,
            setup,
        })
    }

    /// Resumes from the checkpoint, or writes the first one, so that a bad path shows at once.
    pub(super) fn open(
        #[allow(unused_mut, reason = "only features change it")] mut self,
    ) -> Result<Self> {
        #[cfg(feature = "checkpoint")]
        match self.setup.checkpoint.as_mut().map(Checkpoint::open).transpose()?.flatten() {
            Some(body) => self.resume(&body)?,
            None => self.save(Tries::One)?,
        }
        #[cfg(feature = "progress")]
        self.show_bar();
        Ok(self)
    }

    #[cfg(feature = "progress")]
    pub(super) fn show_bar(&mut self) {
        self.bar = Bar::show(&self.setup.config, self.state.whole.counts);
        self.heartbeat = self.heartbeat.or(self.bar.as_ref().map(|_| Heartbeat::default()));
    }

    /// The first failure is the ending that is named, or else the first stop.
    pub(super) fn end(&mut self, ending: Ending<S::Point>) {
        if self.ending.as_ref().is_none_or(|first| ending.is_failure() && !first.is_failure()) {
            self.ending = Some(ending);
        }
    }

    pub(super) fn conclude(mut self) -> SearchResult<S::Point, CostOf<O, S>> {
        let earlier = self.state.whole.first_failure.take();
        let mut record = self.state.partial.unwrap_or(self.state.whole);
        let (evaluations, cause) = (record.counts.evaluations, record.first_failure.take());
        let cause = earlier.or(cause).and_then(Arc::into_inner);
        let Setup { space, config, .. } = &self.setup;
        let outcome = |reason| Outcome::new(record, space, config, self.origin, reason);
        match self.ending {
            Some(Ending::Failed(cause, point)) => {
                return Err(SearchError::new(cause, point, outcome(StopReason::Failed)));
            }
            Some(Ending::Stopped(reason)) => outcome(reason),
            Some(Ending::Waiting) | None => outcome(StopReason::Cancelled),
        }
        .ok_or_else(|| Error::NoCost { evaluations, cause }.into())
    }

    /// Where the sampling stands, if the objective is noisy.
    fn sampling(&self) -> Option<Sampling<Found<O, S>>> {
        let config = &self.setup.config;
        if !O::MAY_BE_NOISY || !config.is_noisy {
            return None;
        }
        self.state
            .sampling
            .clone()
            .or_else(|| Some(Sampling::new(config.seed, config.limits.max_evaluations)))
    }

    fn patience(&self) -> Patience {
        let best = &self.state.whole.best_score;
        let trade = best.cost().and_then(|cost| cost.trade_off(cost, best.direction()));
        self.patience[usize::from(trade.is_some())]
    }

    /// Whether what has lately been gained is too little to go on for.
    fn has_settled(&mut self) -> bool {
        let (patience, sampling) = (self.patience(), self.sampling());
        let RunState { whole, milestone, .. } = &mut self.state;
        let now = whole.counts.evaluations;
        if let Some(sampling) = sampling {
            return now >= sampling.stalls_at(whole.last_gain.1, patience, &self.setup.space);
        }
        if CostOf::<O, S>::IS_PARETO
            && let Some(front) = whole.kept.front().filter(|front| !front.is_empty())
        {
            let since = milestone.as_ref().map(|last| last.evaluations);
            let Some(least) = patience.least_growth(since, now, CostOf::<O, S>::OBJECTIVES) else {
                return false;
            };
            let front = Cloud::of::<S::Point, CostOf<O, S>>(front.members());
            if milestone.as_ref().is_some_and(|last| last.growth(&front) < least) {
                return true;
            }
            *milestone = Some(Milestone::new(&front, now));
            return false;
        }
        patience.least_gain(now).is_some_and(|(since, share)| whole.has_settled(since, share))
    }

    /// The budget for the next round, unless another rank has ended the search.
    fn budget(&mut self, peers: Option<&dyn Peers<S, CostOf<O, S>>>) -> Option<Budget> {
        let (config, Counts { evaluations, iterations, .. }) =
            (&self.setup.config, self.state.whole.counts);
        // A noisy search is judged between rounds, so that it can end with an audit.
        let patience = if config.is_noisy { Patience::Fixed(u64::MAX) } else { self.patience() };
        let sampling = self.sampling();
        let scenarios =
            sampling.as_ref().map_or(Scenarios { seed: 0, count: 1 }, |it| it.scenarios);
        // Noisy rounds grow with what is left, so an estimate from their pace would feed on itself.
        let iterations = if config.is_noisy { 0 } else { iterations };
        let left = config.limits.evaluations_left(evaluations, iterations, &config.clock);
        let left = peers.map_or(Some(left), |peers| peers.agree_on(left))?;
        let left = self.log.as_mut().map_or(left, |log| log.begin(left));
        Some(Budget {
            spent: evaluations,
            left,
            limit: config.last_evaluation_of_rounds(),
            patience,
            grace: 0,
            batch: config.batch(),
            is_small: config.limits.is_small(evaluations, left),
            scenarios,
            noise: sampling.and_then(|it| it.noise).unwrap_or(Noise::UNMEASURED),
        })
    }

    /// What happens at each beat of a round. It borrows only what threads may share.
    fn listener(
        &self,
        interim: Option<&Interim<S::Point, CostOf<O, S>>>,
    ) -> impl Fn(Beat<'_, CostOf<O, S>>, Option<&S::Point>) + Sync {
        let log = &self.log;
        #[cfg(feature = "checkpoint")]
        let saving = self.saving();
        #[cfg(feature = "progress")]
        let (bar, config, counts) = (&self.bar, &self.setup.config, self.state.whole.counts);
        move |beat, point| {
            interim.iter().for_each(|interim| interim.hear(&beat, point));
            log.iter().for_each(|log| log.review(beat.now));
            #[cfg(feature = "checkpoint")]
            saving.iter().for_each(|(checkpoint, search)| checkpoint.save_if_due(beat.now, search));
            #[cfg(feature = "progress")]
            bar.iter().for_each(|bar| bar.hear(&beat, config, counts));
        }
    }
}

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> fmt::Debug for Run<O, S, A, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { iterations, evaluations, .. } = &self.state.latest().counts;
        f.debug_struct("Run")
            .field("iterations", iterations)
            .field("evaluations", evaluations)
            .finish_non_exhaustive()
    }
}
