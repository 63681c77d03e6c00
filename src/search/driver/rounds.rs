//! Playing one round on a fork of the record, and entering what it did.

use super::layer::RoundStart;
use super::{Driver, Host};
use crate::optimizer::{Budget, Halt};
use crate::panics::lock;
use crate::search::all_cores::Walks;
use crate::search::evaluator::{Allowance, Context, Evaluator, Local, Oracle, Peers, Workers};
use crate::search::observe::{Beat, Heartbeat, Interim, LONGEST_SILENCE, Progress};
use crate::search::record::{AnswerCheck, Counts, Record};
use crate::search::termination::{Ending, Patience, StopReason};
use crate::{Cost, Optimizer, Point, Rng, SearchSpace};

/// What is done with an evaluator, given the driver as it stood before.
type Work<'a, S, A, C> =
    &'a mut dyn FnMut(&Driver<S, A, C>, &mut Evaluator<'_, S, C>, &mut Rng) -> Result<(), Halt>;

/// What came of one try at some [`Work`].
struct Attempt<P: ?Sized + Point, C> {
    /// Whether the work got to its end.
    is_whole: bool,
    /// The fork of the search's record that it wrote on.
    record: Record<P, C>,
    ending: Option<Ending<P>>,
    heartbeat: Heartbeat,
}

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Driver<S, A, C> {
    /// Plays a round, and says whether there was any of it to observe.
    pub(super) fn play_round(&mut self, host: Host<'_, S, A, C>) -> bool {
        let (before, patience) = (self.state.whole.counts, self.patience());
        let has_settled = host.layer.has_settled(&self.setup, &mut self.state, patience);
        let (mut walks, mut played) = (self.walks.take(), None);
        let is_whole = self.run_on_fork(host, &mut |Self { setup, state, .. }, evaluator, rng| {
            evaluator.check_limits()?;
            if setup.config.limits.max_iterations.is_some_and(|limit| before.iterations >= limit) {
                return Err(evaluator.stop(StopReason::MaxIterations));
            }
            let start = RoundStart { setup, state, has_settled, walks: walks.as_mut() };
            played = Some(host.layer.play(start, evaluator, rng)?);
            Ok(())
        });
        if let Some(count @ 2..) = walks.as_ref().map(Walks::count) {
            self.plain_patience = self.setup.patience(false).for_walks(count);
            self.priced_patience = self.setup.patience(true).for_walks(count);
            // Walks go by the clock, so they cannot be played again.
            self.close_round();
        }
        self.walks = walks;

        let state = &mut self.state;
        let is_idle = state.latest().counts.evaluations == before.evaluations;
        if let Some(played) = played.filter(|_| is_whole) {
            state.optimizer = Some(played.optimizer);
            state.sampling = played.sampling;
            state.whole.counts.iterations += 1;
            state.idle_rounds = if is_idle { state.idle_rounds + played.idle_rounds } else { 0 };
        }
        is_whole || !is_idle
    }

    /// Does `work` on a fork of the record, enters what it did, and says whether it got to its end.
    pub(super) fn run_on_fork(&mut self, host: Host<'_, S, A, C>, work: Work<'_, S, A, C>) -> bool {
        let Some(allowance) = self.allowance(host.peers) else {
            self.end(Ending::Waiting);
            return false;
        };
        let attempt = self.attempt(host, allowance, work);
        let is_whole = attempt.is_whole;
        self.enter(attempt);
        debug_assert!(is_whole || self.ending.is_some(), "a round is cut short only for a reason");
        is_whole
    }

    /// What the next round may spend, unless another rank has ended the search.
    fn allowance(&mut self, peers: Option<&dyn Peers<S, C>>) -> Option<Allowance> {
        let config = &self.setup.config;
        let Counts { evaluations, mut iterations, .. } = self.state.whole.counts;
        let mut patience = self.patience();
        if config.is_noisy {
            // A noisy search is judged between rounds, so that it can end with an audit.
            patience = Patience::Fixed(u64::MAX);
            // Its rounds grow with what is left, so an estimate from their pace would feed on itself.
            iterations = 0;
        }
        let mut left = config.limits.evaluations_left(evaluations, iterations, &config.clock);
        if let Some(peers) = peers {
            left = peers.agree_on(left)?;
        }
        if let Some(log) = &mut self.log {
            left = log.begin(left);
        }
        let is_small = config.limits.is_small(evaluations, left);
        Some(Allowance {
            budget: Budget { spent: evaluations, left, batch: config.batch(), is_small },
            limit: config.last_evaluation_of_rounds(),
            patience,
            grace: 0,
        })
    }

    /// Opens an evaluator on a fork of the record, and has it do `work`.
    fn attempt(
        &self,
        host: Host<'_, S, A, C>,
        allowance: Allowance,
        work: Work<'_, S, A, C>,
    ) -> Attempt<S::Point, C> {
        let (config, whole) = (&self.setup.config, &self.state.whole);
        let is_external = host.backend.is_external();
        let interim = (config.observed && !is_external)
            .then(|| Interim::new(whole.counts.evaluations, self.state.latest().best.clone()));
        let listener = self.listener(interim.as_ref(), whole.counts);
        let poll = || {
            if let Some(interim) = &interim {
                self.poll(host, interim);
            }
        };
        let context = Context {
            log: self.log.as_deref(),
            cache: self.cache.as_deref(),
            best: whole.best.as_ref(),
            first_cost: whole.history.first().map(|gain| &gain.cost),
            listener: self.heartbeat.map(|_| &listener as _),
            time_limit: config.limits.time_limit,
            ..self.bare_context(host)
        };
        let mut oracle = Oracle::new(context, Local { objective: host.objective, poll: &poll }, 0);
        let (pool, watch) = (self.setup.pool.as_ref(), config.watch.as_ref());
        oracle.workers =
            pool.zip(host.shared).map(|(pool, objective)| Workers { pool, objective, watch });
        oracle.peers = host.peers;

        let mut evaluator = Evaluator::new(oracle, allowance, whole.fork());
        evaluator.heartbeat = self.heartbeat.unwrap_or_default();
        evaluator.skip_beats();
        evaluator.beat();
        let mut rng = Rng::stream(config.seed, whole.counts.iterations);
        let is_whole = evaluator.attempt(|evaluator| work(self, evaluator, &mut rng)).is_some();

        let Evaluator { oracle, mut record, ending, heartbeat, .. } = evaluator;
        oracle.close();
        if config.is_noisy && record.annex.estimate.is_none() {
            // A best point that has not been audited is only the luckiest.
            record.best = None;
        }
        if let Some(log) = self.log.as_ref().filter(|_| !is_external) {
            // A replay that ends early, or takes another course, leaves paid answers unused.
            record.counts.surplus += log.calls_replayed().saturating_sub(record.counts.calls());
        }
        Attempt { is_whole, record, ending, heartbeat }
    }

    /// A context in which every answer comes from the backend, and nothing listens or keeps time.
    pub(super) fn bare_context<'a>(&'a self, host: Host<'a, S, A, C>) -> Context<'a, S, C> {
        Context {
            space: &self.setup.space,
            config: &self.setup.config,
            capabilities: self.capabilities,
            backend: host.backend,
            log: None,
            cache: None,
            journal: self.setup.journal(),
            rewriting: self.setup.optional.rewriting,
            best: None,
            first_cost: None,
            listener: None,
            time_limit: None,
            outer_lane: None,
        }
    }

    /// Merges the record of an `attempt` into the search's, and takes on its ending.
    fn enter(&mut self, attempt: Attempt<S::Point, C>) {
        let Attempt { is_whole, record, ending, heartbeat } = attempt;
        if self.heartbeat.is_some() {
            self.heartbeat = Some(heartbeat);
        }
        let is_success = ending.as_ref().is_some_and(Ending::is_success);
        let has_evaluated = record.counts.evaluations > self.state.whole.counts.evaluations;
        let is_furthest = record.counts.evaluations >= self.state.latest().counts.evaluations;
        if has_evaluated && (is_whole || is_success || is_furthest) {
            self.supersede_check();
        }
        if is_success {
            // Whatever an earlier try did past a success, an unbroken run would not have done.
            self.state.partial = None;
        }
        if is_whole {
            self.state.complete(record);
            self.forget_answers();
        } else if has_evaluated || record.best.is_some() || matches!(ending, Some(Ending::Waiting))
        {
            self.state.cut_short(record);
        }
        if let Some(ending) = ending {
            self.end(ending);
        }
        self.heed_abort();
    }

    /// Ends the search with any error that has arisen beside its evaluations.
    pub(super) fn heed_abort(&mut self) {
        if let Some(error) = self.setup.config.abort.take_error() {
            self.end(Ending::Failed(error, None));
        }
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

    /// Tells the observer of the round so far, if it has heard nothing for long.
    fn poll(&self, host: Host<'_, S, A, C>, interim: &Interim<S::Point, C>) {
        let config = &self.setup.config;
        let silence = config.clock.elapsed().saturating_sub(*lock(&self.observed_at));
        if silence >= LONGEST_SILENCE && !config.abort.is_raised() {
            let ((evaluations, best), before) = (interim.read(), self.progress());
            let evaluations = evaluations.max(before.evaluations);
            let progress = Progress { best: best.as_ref(), evaluations, ..before };
            if let Err(panic) = self.observe(host, &progress) {
                config.abort.raise(panic);
            }
        }
    }

    /// What happens at each beat after these `counts`. It borrows only what threads may share.
    pub(super) fn listener(
        &self,
        interim: Option<&Interim<S::Point, C>>,
        #[cfg_attr(not(feature = "progress"), expect(unused, reason = "there is no bar"))]
        counts: Counts,
    ) -> impl Fn(Beat<'_, C>, Option<&S::Point>) + Sync {
        let log = &self.log;
        #[cfg(feature = "checkpoint")]
        let saving = self.saving();
        #[cfg(feature = "progress")]
        let (bar, config) = (&self.bar, &self.setup.config);
        move |beat, point| {
            if let Some(interim) = interim {
                interim.hear(&beat, point);
            }
            if let Some(log) = log {
                log.review(beat.now);
            }
            #[cfg(feature = "checkpoint")]
            if let Some((checkpoint, search)) = &saving {
                checkpoint.save_if_due(beat.now, search);
            }
            #[cfg(feature = "progress")]
            if let Some(bar) = bar {
                bar.hear(&beat, config, counts);
            }
        }
    }
}
