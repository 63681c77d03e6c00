//! Making sure of the costs that a search is about to report.
//!
//! A cost may be lucky, if the objective has noise that the search was not told of. An exact cost
//! may be only a tracker's price, as a walk does not recount those.

use std::sync::Arc;

use super::{Driver, Host};
use crate::cost::agree;
use crate::optimizer::{SMALL_BUDGET, sort_best_first};
use crate::panics::guarded;
use crate::search::config::LEAST_CHECKED_BUDGET;
use crate::search::evaluator::{Context, Found, Local, Oracle, Source};
use crate::search::record::{AnswerCheck, Counts};
use crate::search::termination::{Ending, StopReason};
use crate::{Cost, Error, Optimizer, Result, Score, SearchSpace};

/// The lane under which ask and tell files the answer to the check.
pub const CHECK_LANE: u64 = u64::MAX;

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Driver<S, A, C> {
    /// Evaluates the best point of a search that has stopped once more, and takes the fresh cost.
    /// The search goes on if that cost no longer meets the target.
    pub fn check_answer(&mut self, host: Host<'_, S, A, C>) {
        if self.is_check_due()
            && let Some(best) = self.state.latest().best.clone()
            && let Err(panic) = guarded(|| self.check(best, host))
        {
            self.end(Ending::Failed(panic, None));
        }
        self.heed_abort();
    }

    fn is_check_due(&self) -> bool {
        let (config, made) = (&self.setup.config, self.state.latest().counts.evaluations);
        let Some(Ending::Stopped(reason)) = self.ending else { return false };
        let budget = config.limits.max_evaluations.unwrap_or(u64::MAX);
        let is_worth_it = match reason {
            StopReason::Cancelled => false,
            StopReason::TimeLimit => made + 1 >= LEAST_CHECKED_BUDGET,
            // A small budget pays for no point twice, if it can try them all.
            StopReason::Exhausted => budget > SMALL_BUDGET,
            _ => true,
        };
        // A lone evaluation was not picked for its luck.
        let is_possible = config.checks_answer() && (2..budget).contains(&made);
        // The evaluation that a budget has kept for the check is spent even if there was an earlier one.
        let is_new =
            self.state.answer_check == AnswerCheck::Due || reason == StopReason::MaxEvaluations;
        is_worth_it && is_possible && is_new
    }

    fn check(&mut self, best: Found<S, C>, host: Host<'_, S, A, C>) {
        let Some(answer) = self.ask_past_the_cache(best.point(), host) else {
            self.ending = Some(Ending::Waiting);
            return;
        };
        self.enter_check(best, answer, host);
    }

    /// Enters a fresh `answer` for the `best` point.
    pub(super) fn enter_check(
        &mut self,
        best: Found<S, C>,
        answer: Result<C>,
        host: Host<'_, S, A, C>,
    ) {
        if matches!(answer, Err(Error::Interrupted)) {
            return self.end(Ending::Stopped(self.setup.config.cause_of_interruption()));
        }
        let (has_prices, config) = (self.has_exact_prices(), &self.setup.config);
        let fresh = best.rescored(Score::of(answer.as_ref().ok().cloned(), config.direction));
        self.state.answer_check = AnswerCheck::Made;
        let record = self.state.partial_mut();
        record.counts.evaluations += 1;
        record.counts.full += 1;
        let is_nan = answer.as_ref().is_ok_and(Cost::is_nan);
        record.counts.nan += u64::from(is_nan);
        record.counts.failed += u64::from(answer.is_err());
        if let Some(log) = &mut record.annex.log {
            log.push(|| fresh.clone());
        }
        match answer {
            Ok(_) => {}
            Err(Error::Objective(cause)) if config.tolerates_failure(&cause) => {
                record.first_failure.get_or_insert_with(|| Arc::new(cause));
            }
            Err(error) => return self.end(Ending::Failed(error, Some(best.point().to_owned()))),
        }
        // A point that fails only now and then keeps the cost that it had.
        record.annex.saw_noise |= is_nan;
        let Some((old, new)) = best.score().cost().zip(fresh.score().cost()) else { return };
        if old == new {
            return;
        }
        if has_prices {
            if let Some(ending) = host.layer.explain_price(&self.setup, best.point(), old, new) {
                self.end(ending);
            }
            return;
        }
        record.annex.saw_noise |= !agree(old, new, &mut 0.0);
        let mut solutions = record.solutions::<S>();
        solutions[0] = fresh;
        record.replace_solutions(&self.setup.space, &solutions);
        if config.stop_for(record).is_none() && self.ending.take_if(|it| it.is_success()).is_some()
        {
            self.close_round();
        }
    }

    /// The objective's answer for `point`, unless ask and tell has yet to be told it.
    fn ask_past_the_cache(&self, point: &S::Point, host: Host<'_, S, A, C>) -> Option<Result<C>> {
        let log = self.log.as_deref().filter(|_| host.backend.is_external());
        let context = Context { log, ..self.bare_context(host) };
        let local = Local { objective: host.objective, poll: &|| () };
        let position = self.state.latest().counts.evaluations;
        let reply = Oracle::new(context, local, CHECK_LANE).answer(position, &[point], &[]).pop();
        Some(reply??.answer)
    }

    /// Whether the record may hold exact costs that only a tracker has given.
    pub fn has_exact_prices(&self) -> bool {
        let Counts { evaluations, full, .. } = self.state.latest().counts;
        self.capabilities.is_tracked && C::EXACT && full < evaluations
    }

    /// Evaluates every solution of the record afresh, and gives the calls that it made. If one was
    /// wrong or the search has failed, the optimizer starts anew from those, so that no checkpoint
    /// holds a wrong cost.
    #[cold]
    pub fn correct_costs(&mut self, objective: &dyn Source<S, C>) -> u64 {
        let mut solutions = self.state.latest().solutions::<S>();
        let (calls, mut was_wrong) = (solutions.len() as u64, false);
        for solution in &mut solutions {
            if let Ok(cost) = objective.cost_of(solution.point(), None)
                && !cost.is_nan()
                && Some(&cost) != solution.score().cost()
            {
                *solution = solution.rescored(Score::new(cost, self.setup.config.direction));
                was_wrong = true;
            }
        }
        if !was_wrong && !self.has_failed() {
            return calls;
        }
        self.close_round();
        let setup = &self.setup;
        sort_best_first(&mut solutions);
        if was_wrong {
            self.state.whole.replace_solutions(&setup.space, &solutions);
        }
        self.state.optimizer = Some(setup.optimizer.start(&setup.space, solutions));
        calls
    }
}
