//! What a run evaluates outside its rounds: warm starts, or the one point that it must answer with.

use super::noise::{Audit, MOST_SAMPLES};
use super::observe::Observer;
use super::record::Record;
use super::run::{Means, Run};
use super::setup::Setup;
use super::termination::{Ending, StopReason};
use crate::optimizer::{Round, sort_best_first};
use crate::{CostOf, Objective, Optimizer, SearchSpace};

impl<O, S, A, W> Run<O, S, A, W>
where
    O: Objective<S>,
    S: SearchSpace,
    A: Optimizer<S>,
    W: Observer<S::Point, CostOf<O, S>>,
{
    pub(super) fn evaluate_starts(&mut self, means: Means<'_, S, CostOf<O, S>>) {
        if self.is_one_point {
            return self.evaluate_one(means, StopReason::Exhausted);
        }
        let mut first = None;
        let mut done = Vec::new();
        let whole =
            self.evaluate(means, &mut |setup @ Setup { space, optimizer, .. }, state, round, _| {
                let mut starts = round.enter_known(&setup.known_solutions())?;
                starts.append(&mut round.evaluate_starts(&setup.starts)?);
                if round.oracle.context.log.is_some() {
                    done = setup.start_fingerprints();
                }
                sort_best_first(&mut starts);
                match state.optimizer.clone().filter(|_| !state.population(optimizer).is_empty()) {
                    Some(resumed) => optimizer.welcome(space, first.insert(resumed), &starts),
                    None => first = Some(optimizer.start(space, starts)),
                }
                Ok(())
            });
        if whole {
            self.state.optimizer = first;
            (self.setup.starts, self.setup.known) = Default::default();
            self.state.starts.extend(done);
        }
    }

    /// Makes one evaluation if the search was stopped before its first.
    pub(super) fn ensure_answer(&mut self) {
        let failed = self.ending.as_ref().is_some_and(Ending::is_failure);
        let Record { counts, best, .. } = self.state.latest();
        let is_due = best.is_none() && (counts.evaluations == 0 || self.setup.config.is_noisy);
        if is_due && !failed && !self.backend.is_external() {
            self.evaluate_one((self.backend, None), StopReason::Cancelled);
        }
    }

    /// Gets an answer for a search that would otherwise end with none, and ends it.
    fn evaluate_one(&mut self, means: Means<'_, S, CostOf<O, S>>, reason: StopReason) {
        self.evaluate(means, &mut |setup, _, round, rng| {
            round.enter_known(&setup.known_solutions())?;
            match setup.all_starts().next().map(ToOwned::to_owned) {
                start if O::MAY_BE_NOISY && round.is_noisy() => {
                    let point = start.unwrap_or_else(|| setup.space.sample(rng));
                    let is_only = reason == StopReason::Exhausted;
                    let count = if is_only {
                        round.left().unwrap_or(u64::MAX).min(MOST_SAMPLES)
                    } else {
                        1
                    };
                    Audit { point, standing: None }.sample(count, None, round, rng)?;
                }
                _ if round.record.best.is_some() => {}
                Some(start) => round.evaluate(start).map(drop)?,
                None => round.spawn(1, rng).map(drop)?,
            }
            Err(round.stop(reason))
        });
    }
}
