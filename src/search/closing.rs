//! Making sure of the costs that a search is about to report.
//!
//! A cost may be lucky, if the objective has noise that the search was not told of. An exact cost
//! may be only a tracker's price, as a walk does not recount those.

use std::sync::Arc;

use super::config::LEAST_CHECKED_BUDGET;
use super::evaluator::{Backend, Context, Found, Inquiry, Oracle, ReplayLog, call};
use super::outcome::reported;
use super::record::{AnswerCheck, Counts};
use super::run::Run;
use super::termination::{Ending, StopReason};
use crate::cost::agree;
use crate::optimizer::{SMALL_BUDGET, sort_best_first};
use crate::panics::guarded;
use crate::threads::Local;
use crate::{Cost, CostOf, Error, Objective, Optimizer, Result, Score, SearchSpace};

/// The lane under which ask and tell files the answer to the check.
pub(super) const CHECK_LANE: u64 = u64::MAX;

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> Run<O, S, A, W> {
    /// Evaluates the best point of a search that has stopped once more, and takes the fresh cost.
    /// The search goes on if that cost no longer meets the target.
    pub(super) fn check_answer(&mut self, backend: Backend<'_, S::Point, CostOf<O, S>>) {
        if self.is_check_due()
            && let Some(best) = self.state.latest().best.clone()
            && let Err(panic) = guarded(|| self.check(best, backend))
        {
            self.end(Ending::Failed(panic, None));
        }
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

    fn check(&mut self, best: Found<O, S>, backend: Backend<'_, S::Point, CostOf<O, S>>) {
        let Some(answer) = self.ask_past_the_cache(best.point(), backend) else {
            self.ending = Some(Ending::Waiting);
            return;
        };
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
            Err(Error::Objective(cause)) if config.tolerate_failures => {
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
            return self.refuse_price(&best, new);
        }
        record.annex.saw_noise |= !agree(old, new, &mut 0.0);
        let mut solutions = record.solutions::<S>();
        solutions[0] = fresh;
        record.replace_solutions(&self.setup.space, &solutions);
        if config.stop_for(record).is_none() && self.ending.take_if(|it| it.is_success()).is_some()
        {
            self.state.close_partial();
            self.log.iter().for_each(ReplayLog::clear);
        }
    }

    /// The objective's answer for `point`, unless ask and tell has yet to be told it.
    fn ask_past_the_cache(
        &self,
        point: &S::Point,
        backend: Backend<'_, S::Point, CostOf<O, S>>,
    ) -> Option<Result<CostOf<O, S>>> {
        let context = Context {
            space: &self.setup.space,
            config: &self.setup.config,
            backend,
            log: self.log.as_ref().filter(|_| backend.is_external()),
            cache: None,
            best: None,
            first_cost: None,
            listener: None,
            time_limit: None,
            outer_lane: None,
        };
        let local = Local { objective: &self.setup.objective, poll: &|| () };
        let position = self.state.latest().counts.evaluations;
        let reply = Oracle::new(context, local, CHECK_LANE).answer(position, &[point], &[]).pop();
        Some(reply??.answer)
    }

    /// Whether the record may hold exact costs that only a tracker has given.
    fn has_exact_prices(&self) -> bool {
        let Counts { evaluations, full, .. } = self.state.latest().counts;
        O::MAY_BE_TRACKED && CostOf::<O, S>::EXACT && full < evaluations
    }

    /// Recounts each exact price that the outcome would report, however the search has ended.
    pub(super) fn recount_prices(&mut self) {
        if O::MAY_BE_TRACKED
            && self.has_exact_prices()
            && let Err(panic) = guarded(|| self.recount_reported())
        {
            self.end(Ending::Failed(panic, None));
        }
    }

    fn recount_reported(&mut self) {
        if self.ending.as_ref().is_some_and(Ending::is_mispricing) || self.finds_wrong_price() {
            self.origin.recounts += self.correct_costs();
        }
    }

    fn finds_wrong_price(&mut self) -> bool {
        let solutions = reported(self.state.latest(), &self.setup.space, &self.setup.config);
        let is_best_checked = self.state.answer_check != AnswerCheck::Due;
        for solution in solutions.iter().skip(usize::from(is_best_checked)) {
            self.origin.recounts += 1;
            match call(&self.setup.objective, solution.point()) {
                Ok(cost) if Some(&cost) == solution.score().cost() => {}
                Ok(cost) => {
                    self.refuse_price(solution, &cost);
                    return true;
                }
                Err(error) if self.setup.config.tolerates(&error) => {}
                Err(error) => {
                    self.end(Ending::Failed(error, Some(solution.point().to_owned())));
                    break;
                }
            }
        }
        false
    }

    /// Ends the search, as the tracker has mispriced this `solution`.
    #[cold]
    fn refuse_price(&mut self, solution: &Found<O, S>, recounted: &CostOf<O, S>) {
        let has_failed = self.ending.as_ref().is_some_and(Ending::is_failure);
        if let Some(tracked) = solution.score().cost().filter(|_| !has_failed) {
            let setup = &self.setup;
            let mut inquiry = Inquiry::new(&setup.objective, &setup.space, &setup.config);
            let ending = inquiry.explain(solution.point(), tracked, recounted);
            self.end(ending);
        }
    }

    /// Evaluates every solution of the record afresh, and gives the calls that it made. If one was
    /// wrong or the search has failed, the optimizer starts anew from those, so that no checkpoint
    /// holds a wrong cost.
    #[cold]
    pub(super) fn correct_costs(&mut self) -> u64 {
        let (setup, mut solutions) = (&self.setup, self.state.latest().solutions::<S>());
        let (calls, mut was_wrong) = (solutions.len() as u64, false);
        for solution in &mut solutions {
            if let Ok(cost) = call(&setup.objective, solution.point())
                && !cost.is_nan()
                && Some(&cost) != solution.score().cost()
            {
                *solution = solution.rescored(Score::new(cost, setup.config.direction));
                was_wrong = true;
            }
        }
        if !was_wrong && !self.ending.as_ref().is_some_and(Ending::is_failure) {
            return calls;
        }
        self.state.close_partial();
        self.log.iter().for_each(ReplayLog::clear);
        sort_best_first(&mut solutions);
        if was_wrong {
            self.state.whole.replace_solutions(&setup.space, &solutions);
        }
        self.state.optimizer = Some(setup.optimizer.start(&setup.space, solutions));
        calls
    }
}
