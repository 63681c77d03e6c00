//! What a search evaluates outside its rounds: warm starts, or the one point that it must answer with.

use super::{Driver, Host};
use crate::optimizer::sort_best_first;
use crate::search::evaluator::Found;
use crate::search::record::Record;
use crate::search::setup::Setup;
use crate::search::termination::StopReason;
use crate::{Cost, Optimizer, SearchSpace};

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Driver<S, A, C> {
    /// Starts the optimizer from the warm starts, or has one that was resumed welcome them.
    pub(super) fn evaluate_starts(&mut self, host: Host<'_, S, A, C>) {
        if self.is_one_point {
            return self.end_with_any_answer(host, StopReason::Exhausted);
        }
        let (mut first_state, mut fingerprints) = (None, Vec::new());
        let is_whole = self.run_on_fork(host, &mut |driver, evaluator, _| {
            let starts = host.layer.evaluate_starts(&driver.setup, &driver.state, evaluator)?;
            if driver.log.is_some() {
                fingerprints = driver.setup.start_fingerprints();
            }
            first_state = Some(driver.optimizer_with(starts));
            Ok(())
        });
        if is_whole {
            self.state.optimizer = first_state;
            self.state.starts.append(&mut fingerprints);
            self.setup.starts = Vec::new();
            self.setup.known = Vec::new();
        }
    }

    /// The optimizer's state once it has taken in these `starts`, or has begun from them if it holds no point.
    pub(super) fn optimizer_with(&self, mut starts: Vec<Found<S, C>>) -> A::State<C> {
        let Setup { space, optimizer, .. } = &self.setup;
        sort_best_first(&mut starts);
        match self.state.optimizer.clone() {
            Some(mut state) if !optimizer.population(&state).is_empty() => {
                optimizer.welcome(space, &mut state, &starts);
                state
            }
            _ => optimizer.start(space, starts),
        }
    }

    /// Makes one evaluation if the search was stopped before it had an answer.
    pub fn ensure_answer(&mut self, host: Host<'_, S, A, C>) {
        let Record { counts, best, .. } = self.state.latest();
        // Samples may have been taken without an audit, which alone gives an answer.
        let is_due = best.is_none() && (counts.evaluations == 0 || self.setup.config.is_noisy);
        if is_due && !self.has_failed() && !self.backend.is_external() {
            self.end_with_any_answer(host, StopReason::Cancelled);
        }
    }

    fn end_with_any_answer(&mut self, host: Host<'_, S, A, C>, reason: StopReason) {
        self.run_on_fork(host, &mut |driver, evaluator, rng| {
            host.layer.find_any_answer(&driver.setup, reason, evaluator, rng)?;
            Err(evaluator.stop(reason))
        });
    }
}
