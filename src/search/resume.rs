//! Saving a run, and going on from a checkpoint whatever settings have changed.

use std::borrow::Borrow;

use super::checkpoint::{Checkpoint, Restored, Snapshot, Tries};
use super::evaluator::{Backend, ReplayLog};
use super::observe::Observer;
use super::record::RunState;
use super::run::Run;
use super::setup::Setup;
use super::termination::{Ending, StopReason};
use crate::panics::guarded;
use crate::{CostOf, Objective, Optimizer, Owned, Result, SearchSpace};

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> Run<O, S, A, W> {
    #[expect(clippy::type_complexity, reason = "it is a pair")]
    pub(super) fn saving(
        &self,
    ) -> Option<(&Checkpoint<S, A, CostOf<O, S>>, Snapshot<'_, S, A, CostOf<O, S>>)> {
        let Setup { space, optimizer, config, checkpoint, starts, known, .. } = &self.setup;
        let (state, log) = (&self.state, self.log.as_ref()?);
        Some((
            checkpoint.as_ref()?,
            Snapshot { space, optimizer, config, state, log, next_starts: (starts, known) },
        ))
    }

    pub(super) fn save(&self, tries: Tries) -> Result<()> {
        self.saving().map_or(Ok(()), |(checkpoint, search)| checkpoint.save(&search, tries))
    }

    pub(super) fn resume(&mut self, body: &[u8]) -> Result<()> {
        let Some((checkpoint, fresh)) = self.saving() else { return Ok(()) };
        let objective = (!self.backend.is_external()).then_some(&self.setup.objective);
        let Restored { seed, elapsed, state, log, origin, batch, next_starts, has_unchecked_costs } =
            checkpoint.restore(body, &fresh, objective)?;
        let Setup { space, starts, known, .. } = &mut self.setup;
        let is_new = |start: &Owned<S>| !state.starts.contains(&space.fingerprint(start.borrow()));
        guarded(|| {
            starts.retain(is_new);
            known.retain(|(start, _)| is_new(start));
        })?;
        let has_new_starts = guarded(|| self.setup.start_fingerprints())? != next_starts;

        (self.state, self.log, self.origin) = (state, Some(log), origin);
        if has_unchecked_costs && !self.backend.is_external() && !self.setup.config.is_noisy {
            self.origin.checks += guarded(|| self.correct_costs())?;
        }

        let (config, state) = (&mut self.setup.config, &self.state);
        config.seed = seed;
        config.clock.set(elapsed);
        self.ending = config.stop_for(&state.whole).map(Ending::Stopped);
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
        self.saved_batch = diverges.then_some(batch);
        if !next_starts.is_empty() && diverges {
            self.log.iter().for_each(ReplayLog::clear);
        }
        Ok(())
    }

    /// Closes a saved round that would now take another course, and keeps what it had found.
    pub(super) fn close_saved_round(&mut self)
    where
        W: Observer<S::Point, CostOf<O, S>>,
    {
        let Some(batch) = self.saved_batch.take() else { return };
        let has_answers = self.log.as_ref().is_some_and(|log| !log.contents().entries.is_empty());
        let is_tracked = guarded(|| self.setup.objective.tracker().is_some()).unwrap_or(true);
        if has_answers && !is_tracked && self.ending.is_none() && self.state.optimizer.is_some() {
            // Only a replay as it was can tell which points the answers are for.
            let config = &mut self.setup.config;
            let now = (config.batch.replace(batch), config.limits.max_evaluations.take());
            let cache = self.cache.take();
            self.play_round((Backend::External, None));
            self.cache = cache;
            (self.setup.config.batch, self.setup.config.limits.max_evaluations) = now;
            self.ending.take_if(|ending| !ending.is_success() && !ending.is_failure());
            self.log.iter().for_each(|log| log.contents().wanted.clear());
        }
        let found = self.state.partial.as_ref().and_then(|partial| partial.best.clone());
        let found = found.filter(|best| *best.score() < self.state.whole.best_score);
        self.state.close_partial();
        self.log.iter().for_each(ReplayLog::clear);
        let Setup { space, optimizer, config, .. } = &self.setup;
        let RunState { whole, optimizer: state, idle_rounds, milestone, .. } = &mut self.state;
        let met = config.stop_for(whole);
        if self.setup.has_starts() {
            // A search that had stalled has something new to try.
            (whole.last_gain.1, *idle_rounds, *milestone) = (whole.counts.evaluations, 0, None);
        }
        let welcomed = guarded(|| {
            state.iter_mut().for_each(|state| optimizer.welcome(space, state, found.as_slice()))
        });
        let ending = welcomed
            .map_or_else(|panic| Some(Ending::Failed(panic, None)), |()| met.map(Ending::Stopped));
        ending.into_iter().for_each(|ending| self.end(ending));
    }
}
