//! What a search evaluates outside its rounds: warm starts, or the one point that it must answer with.

use super::{Driver, Host};
use crate::optimizer::sort_best_first;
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
        let is_whole =
            self.run_on_fork(host, &mut |Self { setup, state, log, .. }, evaluator, _| {
                let Setup { space, optimizer, .. } = setup;
                let mut starts = host.layer.evaluate_starts(setup, state, evaluator)?;
                if log.is_some() {
                    fingerprints = setup.start_fingerprints();
                }
                sort_best_first(&mut starts);
                first_state = Some(match state.optimizer.clone() {
                    Some(mut resumed) if !optimizer.population(&resumed).is_empty() => {
                        optimizer.welcome(space, &mut resumed, &starts);
                        resumed
                    }
                    _ => optimizer.start(space, starts),
                });
                Ok(())
            });
        if is_whole {
            self.state.optimizer = first_state;
            self.state.starts.append(&mut fingerprints);
            self.setup.starts = Vec::new();
            self.setup.known = Vec::new();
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
