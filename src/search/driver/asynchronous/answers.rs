//! Entering each answer as it comes.

use std::time::{Duration, Instant};

use crate::optimizer::{Arrival, Budget, Event};
use crate::panics::guarded;
use crate::search::driver::{Driver, Host};
use crate::search::evaluator::{
    Allowance, Answer, Context, Evaluator, Found, Local, Oracle, Reply,
};
use crate::search::observe::Beat;
use crate::search::record::{AnswerCheck, Job, Status};
use crate::search::termination::{Ending, Patience, StopReason};
use crate::{Cost, Error, Optimizer, Result, Score, SearchSpace};

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Driver<S, A, C> {
    /// Enters the `answer` to the job with this `id`, which `took` so long, even if the search has ended.
    ///
    /// # Errors
    /// If no such job is out.
    pub fn enter_answer(
        &mut self,
        host: Host<'_, S, A, C>,
        id: u64,
        answer: Answer<C>,
        took: Duration,
    ) -> Result<()> {
        let held = &mut self.state.jobs.held;
        let at = held.iter().position(|job| job.id == id && job.status != Status::Queued);
        let job = held.remove(at.ok_or(Error::UnknownCandidate { id })?);
        match job.status {
            Status::Repeated => held.push(Job { status: Status::Answered, ..job.clone() }),
            // The workers have outlived the restart, so their other jobs need not be handed out again.
            Status::Resumed => {
                for other in held.iter_mut().filter(|other| other.status == Status::Resumed) {
                    other.status = Status::Out;
                }
            }
            _ => {}
        }
        self.bare_context(host).write_journal(job.point.point(), &answer, took);
        if job.status == Status::Answered {
            self.state.partial_mut().counts.surplus += 1;
            return Ok(());
        }
        self.enter_reply(host, job, Reply { answer, cached: false });
        Ok(())
    }

    /// Answers `job` from the cache, and says whether it could.
    pub fn answer_from_cache(&mut self, host: Host<'_, S, A, C>, job: &Job<Found<S, C>>) -> bool {
        let point = job.point.point();
        let is_check = self.state.latest().best.as_ref().is_some_and(|best| best.point() == point)
            && self.ending.is_some();
        let cache = self.cache.as_ref().filter(|_| !is_check);
        let Some(cost) =
            cache.and_then(|cache| cache.recall(point, self.setup.space.fingerprint(point)))
        else {
            return false;
        };
        self.state.jobs.held.retain(|held| held.id != job.id);
        self.enter_reply(host, job.clone(), Reply { answer: Ok(cost), cached: true });
        true
    }

    fn enter_reply(&mut self, host: Host<'_, S, A, C>, job: Job<Found<S, C>>, reply: Reply<C>) {
        let config = &self.setup.config;
        let is_fatal = reply.answer.as_ref().is_err_and(|error| !config.tolerates(error));
        if is_fatal {
            // A search that resumes tries it again.
            self.state.jobs.held.push(Job { status: Status::Queued, ..job.clone() });
            self.ending
                .take_if(|ending| matches!(ending, Ending::Stopped(StopReason::MaxEvaluations)));
        }
        let cost = reply.answer.as_ref().ok().cloned();
        let solution = job.point.rescored(Score::of(cost.clone(), config.direction));
        let entered = guarded(|| {
            if let Some(cost) = cost.filter(|_| !reply.cached) {
                self.remember(&solution, cost);
            }
            self.record_reply(host, &solution, reply);
            if !is_fatal {
                self.pass_on(solution.clone(), job.origin);
            }
        });
        if let Err(panic) = entered {
            self.end(Ending::Failed(panic, None));
        }
    }

    /// Keeps a fresh `cost` for the cache, and for a checkpoint to know the objective by.
    fn remember(&self, solution: &Found<S, C>, cost: C) {
        let point = solution.point();
        if let Some(log) = &self.log {
            log.contents().witness(point, None, &cost);
        }
        if let Some(cache) = &self.cache {
            cache.insert(point, self.setup.space.fingerprint(point), None, cost);
        }
    }

    fn record_reply(&mut self, host: Host<'_, S, A, C>, solution: &Found<S, C>, reply: Reply<C>) {
        let best = self.state.latest().best.as_ref();
        if let Some(best) = best.filter(|best| best.point() == solution.point() && !reply.cached) {
            return self.enter_check(best.clone(), reply.answer, host);
        }
        let latest = self.state.latest();
        let context = Context { best: latest.best.as_ref(), ..self.bare_context(host) };
        let oracle = Oracle::new(context, Local { objective: host.objective, poll: &|| () }, 0);
        let (before, patience) = (latest.counts.evaluations, Patience::Fixed(u64::MAX));
        let budget = Budget { spent: before, left: None, batch: 1, is_small: false };
        let allowance = Allowance { budget, limit: u64::MAX, patience, grace: 0 };
        let mut evaluator = Evaluator::new(oracle, allowance, latest.fork());
        // The evaluator keeps any ending.
        _ = evaluator.settle(solution.point(), reply, &mut Vec::new());
        evaluator.record.offer(solution);

        let Evaluator { record, ending, .. } = evaluator;
        self.state.partial_mut().merge(record, before);
        self.state.answer_check = AnswerCheck::Due;
        if let Some(ending) = ending {
            // A late answer may meet the target after another stop has been met.
            self.ending.take_if(|earlier| ending.is_success() && !earlier.is_failure());
            self.end(ending);
        }
    }

    /// Leaves a `solution` that is in the record for the optimizer to read.
    pub(super) fn pass_on(&mut self, solution: Found<S, C>, origin: u64) {
        self.state.jobs.note(Event::Answered(Arrival { solution: solution.clone(), origin }));
        if let Some(check) = &mut self.known_check {
            check.known.hear(&solution);
            check.answers.push(solution);
            self.review_known();
        }
    }

    /// Tells the observer and the bar how the search stands, and saves it if that is due.
    pub fn report(&mut self, host: Host<'_, S, A, C>) {
        let latest = self.state.latest();
        let beat = Beat { now: Instant::now(), evaluations: 0, score: &latest.best_score };
        self.listener(None, latest.counts)(beat, None);
        let observed = self.observe(host, &self.progress());
        if let Err(panic) = observed {
            self.end(Ending::Failed(panic, None));
        }
        self.heed_abort();
    }
}
