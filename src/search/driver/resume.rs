//! Saving a run, and going on from a checkpoint whatever settings have changed.

use std::borrow::Borrow;
use std::collections::BTreeSet;

use super::{Driver, Host};
use crate::panics::guarded;
use crate::search::checkpoint::{Checkpoint, Restored, Snapshot, Tries};
use crate::search::evaluator::{Backend, Source};
use crate::search::record::RunState;
use crate::search::setup::Setup;
use crate::search::termination::{Ending, StopReason};
use crate::{Cost, Optimizer, Owned, Result, SearchSpace};

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Driver<S, A, C> {
    /// Resumes from the checkpoint, or writes the first one.
    pub fn open_checkpoint(&mut self, objective: &dyn Source<S, C>) -> Result<()> {
        let Some(checkpoint) = &mut self.setup.checkpoint else { return Ok(()) };
        match checkpoint.open()? {
            Some(body) => self.resume(&body, objective),
            None => self.save(Tries::One),
        }
    }

    #[expect(clippy::type_complexity, reason = "it is a pair")]
    pub(super) fn saving(&self) -> Option<(&Checkpoint<S, A, C>, Snapshot<'_, S, A, C>)> {
        let Setup { space, optimizer, config, checkpoint, starts, known, .. } = &self.setup;
        let (state, log) = (&self.state, self.log.as_deref()?);
        Some((
            checkpoint.as_ref()?,
            Snapshot { space, optimizer, config, state, log, next_starts: (starts, known) },
        ))
    }

    pub fn save(&self, tries: Tries) -> Result<()> {
        self.saving().map_or(Ok(()), |(checkpoint, search)| checkpoint.save(&search, tries))
    }

    pub fn resume(&mut self, body: &[u8], objective: &dyn Source<S, C>) -> Result<()> {
        let Some((checkpoint, fresh)) = self.saving() else { return Ok(()) };
        let callable = (!self.backend.is_external()).then_some(objective);
        let Restored { seed, elapsed, state, log, origin, batch, next_starts, has_unchecked_costs } =
            checkpoint.restore(body, &fresh, callable, self.capabilities.is_tracked)?;
        let Setup { space, starts, known, .. } = &mut self.setup;
        let taken_in = BTreeSet::from_iter(&state.starts);
        let is_new = |start: &Owned<S>| !taken_in.contains(&space.fingerprint(start.borrow()));
        guarded(|| {
            starts.retain(is_new);
            known.retain(|(start, _)| is_new(start));
        })?;
        let has_new_starts = guarded(|| self.setup.start_fingerprints())? != next_starts;

        (self.state, self.log, self.origin) = (state, Some(log), origin);
        // Only a caller who is asked and told may still have workers for the jobs that were out.
        if self.is_asynchronous() && !self.backend.is_external() {
            guarded(|| self.leave_asynchronous())?;
        }
        let has_plain_costs = !self.setup.config.is_noisy && !self.setup.config.is_improving;
        if has_unchecked_costs && !self.backend.is_external() && has_plain_costs {
            self.origin.checks += guarded(|| self.correct_costs(objective))?;
        }

        let (config, state) = (&mut self.setup.config, &self.state);
        config.seed = seed;
        config.clock.set(elapsed);
        let settled = if state.jobs.round.is_some() { state.latest() } else { &state.whole };
        self.ending = config.stop_for(settled).map(Ending::Stopped);
        // Lanes share out the budget, so under a tighter one some would have spent too much.
        let left = config
            .limits
            .max_evaluations
            .map(|all| all.saturating_sub(state.whole.counts.evaluations));
        let planned = self.log.as_ref().and_then(|log| log.contents().left);
        let planned = planned.map_or(0, |planned| planned.unwrap_or(u64::MAX));
        let is_tighter = left.is_some_and(|left| left < planned);
        if is_tighter && config.limits.max_evaluations <= Some(state.latest().counts.evaluations) {
            let met = config.stop_for(state.latest());
            self.ending.get_or_insert(Ending::Stopped(met.unwrap_or(StopReason::MaxEvaluations)));
        }
        let diverges =
            has_new_starts || batch != config.batch() || (is_tighter && self.ending.is_none());
        self.saved_batch = (diverges && !self.is_asynchronous()).then_some(batch);
        if !next_starts.is_empty() && diverges {
            self.forget_answers();
        }
        Ok(())
    }

    /// Closes a saved round that would now take another course, and keeps what it had found.
    pub fn close_saved_round(&mut self, host: Host<'_, S, A, C>) {
        let Some(batch) = self.saved_batch.take() else { return };
        let has_answers = self.has_answers_to_replay();
        let is_tracked = self.capabilities.is_tracked;
        if has_answers && !is_tracked && self.ending.is_none() && self.state.optimizer.is_some() {
            // Only a replay as it was can tell which points the answers are for.
            let config = &mut self.setup.config;
            let now = (config.batch.replace(batch), config.limits.max_evaluations.take());
            let cache = self.cache.take();
            self.play_round(Host { backend: Backend::External, peers: None, ..host });
            self.cache = cache;
            (self.setup.config.batch, self.setup.config.limits.max_evaluations) = now;
            self.ending.take_if(|ending| !ending.is_success() && !ending.is_failure());
            if let Some(log) = &self.log {
                log.contents().wanted.clear();
            }
        }
        let found = self.state.partial.as_ref().and_then(|partial| partial.best.clone());
        let found = found.filter(|best| *best.score() < self.state.whole.best_score);
        self.close_round();
        let Setup { space, optimizer, config, .. } = &self.setup;
        let RunState { whole, optimizer: state, idle_rounds, milestone, .. } = &mut self.state;
        let met = config.stop_for(whole);
        if self.setup.has_starts() {
            // A search that had stalled has something new to try.
            (whole.last_gain.1, *idle_rounds, *milestone) = (whole.counts.evaluations, 0, None);
        }
        let welcomed = match state {
            Some(state) => guarded(|| optimizer.welcome(space, state, found.as_slice())),
            None => Ok(()),
        };
        match (welcomed, met) {
            (Err(panic), _) => self.end(Ending::Failed(panic, None)),
            (Ok(()), Some(reason)) => self.end(Ending::Stopped(reason)),
            (Ok(()), None) => {}
        }
    }
}
