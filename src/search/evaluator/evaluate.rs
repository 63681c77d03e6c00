//! Admitting each evaluation, and entering its cost in the round's record.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::sync::Arc;

use super::backend::{Backend, call};
use super::budget::Budget;
use super::oracle::{Oracle, Reply};
use crate::cost::{IsPareto, agree};
use crate::optimizer::{Halt, Round};
use crate::panics::guarded;
use crate::search::observe::Heartbeat;
use crate::search::record::{Record, Standard, Strata};
use crate::search::termination::{Ending, StopReason};
use crate::threads::ThreadPool;
use crate::{Cost, CostOf, Error, Objective, Owned, Score, SearchSpace, Solution};

/// Up to this many evaluations, even a walk looks out for a point that comes with two costs.
const WATCHED: u64 = 2_000;

pub type Found<O, S> = Solution<<S as SearchSpace>::Point, CostOf<O, S>>;
type Scores<O, S> = Vec<Score<CostOf<O, S>>>;
type Scored<O, S> = (Owned<S>, Score<CostOf<O, S>>);

/// The driver's side of one round, or of one lane within it.
pub struct Evaluator<'a, O: Objective<S>, S: SearchSpace> {
    pub oracle: Oracle<'a, O, S>,
    pub budget: Budget,
    pub record: Record<S::Point, CostOf<O, S>>,
    pub heartbeat: Heartbeat,
    pub ending: Option<Ending<S::Point>>,
    /// If this round has had lanes, the idle rounds in a row of the least idle.
    pub idle_in_lanes: Option<u64>,
    /// While there are strata, each sample that an optimizer takes is a stratified one.
    pub strata: Option<Arc<Strata>>,
    /// Whether two samples of one point have differed in their violation.
    pub saw_random_violation: bool,
    /// The last point that a full evaluation showed to be a new best, which a walk has yet to enter.
    pending_best: Option<Scored<O, S>>,
    opened_at: u64,
    /// The evaluation count at which the budget or the patience runs out; 0 after any ending.
    deadline: u64,
    /// The deadline or the next beat, whichever is first, so that one comparison serves for both.
    alarm: u64,
}

impl<'a, O: Objective<S>, S: SearchSpace> Evaluator<'a, O, S> {
    pub fn new(
        oracle: Oracle<'a, O, S>,
        budget: Budget,
        record: Record<S::Point, CostOf<O, S>>,
    ) -> Self {
        let (opened_at, heartbeat) = (record.counts.evaluations, Heartbeat::default());
        let mut evaluator = Self {
            oracle,
            budget,
            record,
            heartbeat,
            ending: None,
            idle_in_lanes: None,
            strata: None,
            saw_random_violation: false,
            pending_best: None,
            opened_at,
            deadline: 0,
            alarm: 0,
        };
        evaluator.skip_beats();
        evaluator
    }

    /// The evaluations made since it was opened.
    pub fn made(&self) -> u64 {
        self.record.counts.evaluations - self.opened_at
    }

    /// Runs `work`, which gives nothing if the round was cut short; `ending` then says why.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Halt>) -> Option<T> {
        let result = guarded(|| work(self)).unwrap_or_else(|panic| Err(self.fail(panic, None)));
        debug_assert!(self.record.counts.evaluations <= self.budget.limit.max(self.opened_at));
        // An optimizer that swallowed a halt has not played its whole round.
        result.ok().filter(|_| self.ending.is_none())
    }

    /// Ends the round if no further evaluation may be made. The clock is read only if `timed`.
    #[inline]
    pub fn admit(&mut self, timed: bool) -> Result<(), Halt> {
        let made = self.record.counts.evaluations;
        if made >= self.alarm {
            self.wake()?;
        }
        // The first evaluation is always made, so that there is an answer.
        match (timed && made > 0).then(|| self.oracle.context.interruption()).flatten() {
            Some(reason) => Err(self.stop(reason)),
            None => Ok(()),
        }
    }

    /// How many evaluations may be made for sure, which is at least one. A gain may allow more.
    pub fn affordable(&mut self) -> Result<usize, Halt> {
        self.admit(true)?;
        let made = self.record.counts.evaluations;
        // An interruption spares the first evaluation, but not the rest of its batch.
        if made == 0 && self.oracle.context.interruption().is_some() {
            return Ok(1);
        }
        Ok((self.deadline - made).try_into().unwrap_or(usize::MAX))
    }

    #[cold]
    fn wake(&mut self) -> Result<(), Halt> {
        match self.record.counts.evaluations {
            made if made >= self.budget.limit => Err(self.stop(StopReason::MaxEvaluations)),
            made if made >= self.deadline => Err(self.stop(StopReason::Stalled)),
            _ => {
                self.beat();
                Ok(())
            }
        }
    }

    pub fn beat(&mut self) {
        if let Some(listener) = self.oracle.context.listener {
            let Record { counts, best, best_score, .. } = &self.record;
            let pending = self.pending_best.iter().map(|(point, score)| (point.borrow(), score));
            let mut known = pending.chain(best.iter().map(|best| (best.point(), best.score())));
            let point = known.find(|(_, score)| *score == best_score).map(|(point, _)| point);
            let now = self.oracle.context.config.clock.both();
            listener(self.heartbeat.beat(now, counts.evaluations, best_score), point);
            (self.oracle.local.poll)();
        }
        self.move_deadline();
    }

    /// Counts to the next beat from here, as the evaluations so far had beats of their own.
    pub fn skip_beats(&mut self) {
        self.heartbeat.skip_to(self.record.counts.evaluations);
        self.move_deadline();
    }

    fn move_deadline(&mut self) {
        // A front is judged between rounds.
        let has_front = self.record.kept.has_front();
        let stalled_at =
            if has_front { u64::MAX } else { self.budget.stalls_at(self.record.last_gain.1) };
        self.deadline = if self.ending.is_some() { 0 } else { stalled_at.min(self.budget.limit) };
        let beat = self.oracle.context.listener.map_or(u64::MAX, |_| self.heartbeat.due());
        self.alarm = self.deadline.min(beat);
    }

    #[cold]
    pub fn stop(&mut self, reason: StopReason) -> Halt {
        self.end(Ending::Stopped(reason))
    }

    #[cold]
    pub fn fail(&mut self, error: Error, point: Option<Owned<S>>) -> Halt {
        self.end(Ending::Failed(error, point))
    }

    /// The first ending is the one that is named.
    pub fn end(&mut self, ending: Ending<S::Point>) -> Halt {
        self.ending.get_or_insert(ending);
        (self.deadline, self.alarm) = (0, 0);
        Halt(())
    }

    /// The thread pool, if there is one and it pays just now.
    #[inline]
    pub fn pool(&self) -> Option<&'a ThreadPool<O>> {
        self.oracle.pool.filter(|pool| pool.pays(self.record.counts.evaluations))
    }

    /// Whether the next `count` points are better evaluated together than one after another.
    #[inline]
    pub fn takes_many(&self, count: usize) -> bool {
        match self.oracle.context.backend {
            Backend::Inline => false,
            _ if O::MAY_BE_NOISY && self.is_noisy() => true,
            Backend::Threads => self.pool().is_some(),
            Backend::Batch | Backend::Farm(_) => true,
            Backend::External => self.record.counts.full as usize + count > self.oracle.told.len(),
        }
    }

    /// Evaluates `point` and pushes its score, even if that score ends the round.
    #[inline]
    pub fn measure(&mut self, point: &S::Point, scores: &mut Scores<O, S>) -> Result<(), Halt> {
        let reply = if O::MAY_BE_NOISY && self.is_noisy() {
            return self.measure_means(&[point], scores);
        } else if self.oracle.is_direct() {
            self.admit(true)?;
            Reply { answer: call(self.oracle.local.objective, point), cached: false }
        } else if let Some(entry) = self.oracle.told.get(self.record.counts.full as usize).cloned()
        {
            self.admit(false)?;
            entry.into()
        } else {
            return self.measure_together(&[point], scores);
        };
        self.settle(point, reply, scores)
    }

    /// As [`measure`](Self::measure) on each point in turn, in whatever order the answers come.
    pub fn measure_together(
        &mut self,
        points: &[&S::Point],
        scores: &mut Scores<O, S>,
    ) -> Result<(), Halt> {
        if O::MAY_BE_NOISY && self.is_noisy() {
            return self.measure_means(points, scores);
        }
        self.measure_in(points, &[], scores)
    }

    /// Calls the objective once for each point: if it is noisy, in the scenario at the same index.
    #[inline(never)]
    pub fn measure_in(
        &mut self,
        mut waiting: &[&S::Point],
        mut scenarios: &[u64],
        scores: &mut Scores<O, S>,
    ) -> Result<(), Halt> {
        while !waiting.is_empty() {
            let allowed = self.affordable()?.min(waiting.len());
            let replies =
                self.oracle.answer(self.record.counts.full, &waiting[..allowed], scenarios);
            let unbroken = replies.iter().take_while(|reply| reply.is_some()).count();
            let lacking = unbroken < replies.len();
            let mut replies =
                waiting.iter().zip(replies).filter_map(|(p, reply)| Some((*p, reply?)));
            let settled = (replies.by_ref().take(unbroken))
                .try_for_each(|(point, reply)| self.settle(point, reply, scores));
            if Oracle::<O, S>::MAY_REPLAY
                && settled.is_ok()
                && lacking
                && self.oracle.context.backend.is_external()
            {
                return Err(self.wait(replies));
            }
            self.skip_beats();
            self.record.counts.surplus += replies.filter(|(_, reply)| !reply.cached).count() as u64;
            settled?;
            (waiting, scenarios) = (&waiting[unbroken..], scenarios.get(unbroken..).unwrap_or(&[]));
        }
        Ok(())
    }

    /// Evaluates a point that a tracker has priced, even once the round has ended, if the budget allows.
    pub fn recount(&mut self, point: &S::Point) -> Option<Score<CostOf<O, S>>> {
        let (counts, mut scores) = (self.record.counts, Vec::new());
        if counts.evaluations < self.budget.limit {
            let reply = self.oracle.answer(counts.full, &[point], &[]).pop().flatten()?;
            let _ = self.settle(point, reply, &mut scores);
            self.skip_beats();
        }
        scores.pop()
    }

    /// Ends a walk that began at this standard: no best stands that has no point to show for it.
    pub fn confirm_best(&mut self, before: Standard<CostOf<O, S>>) {
        let (pending, best) = (self.pending_best.take(), &self.record.best);
        if let Some((point, score)) = pending
            && best.as_ref().is_none_or(|best| score < *best.score())
        {
            self.record.offer(&Solution::new(point, score));
        }
        self.record.retract_unshown(before);
        self.move_deadline();
    }

    /// Breaks off the round for want of an answer. Those told out of turn go in the record all the
    /// same, which counts only if the search is finished before the round is played again.
    fn wait<'p>(
        &mut self,
        told: impl Iterator<Item = (&'p S::Point, Reply<CostOf<O, S>>)>,
    ) -> Halt {
        let (halt, mut scores) = (self.end(Ending::Waiting), Vec::new());
        for (point, reply) in told {
            let _ = self.settle(point, reply, &mut scores);
            let is_best = |score: &Score<_>| !self.is_noisy() && *score <= self.record.best_score;
            if let Some(score) = scores.pop().filter(is_best) {
                self.record.offer(&Solution::new(point.to_owned(), score));
            }
        }
        halt
    }

    /// Enters the reply to a full evaluation of `point`.
    #[inline]
    fn settle(
        &mut self,
        point: &S::Point,
        reply: Reply<CostOf<O, S>>,
        scores: &mut Scores<O, S>,
    ) -> Result<(), Halt> {
        self.record.counts.full += 1;
        self.record.counts.cached += u64::from(reply.cached);
        if let Some(log) = &mut self.record.annex.log {
            let score =
                Score::of(reply.answer.as_ref().ok().cloned(), self.record.best_score.direction());
            log.push(|| Solution::new(point.to_owned(), score));
        }
        match reply.answer {
            // One sample sets no record.
            Ok(cost) if O::MAY_BE_NOISY && self.is_noisy() => {
                self.record.counts.evaluations += 1;
                self.record.counts.nan += u64::from(cost.is_nan());
                scores.push(Score::new(cost, self.record.best_score.direction()));
                Ok(())
            }
            Ok(cost) => {
                let score = Score::new(cost, self.record.best_score.direction());
                if self.record.counts.evaluations < WATCHED {
                    self.check_repeat(point, &score);
                }
                self.record.kept.offer(self.oracle.context.space, point, &score);
                if score < self.record.best_score {
                    self.note_best(point, &score);
                }
                self.settle_score(score, scores)
            }
            Err(error) => {
                self.record.counts.evaluations += 1;
                self.record.counts.failed += 1;
                match error {
                    Error::Objective(cause) if self.oracle.context.config.tolerate_failures => {
                        self.record.first_failure.get_or_insert_with(|| Arc::new(cause));
                    }
                    error => return Err(self.fail(error, Some(point.to_owned()))),
                }
                scores.push(Score::last(self.record.best_score.direction()));
                Ok(())
            }
        }
    }

    /// Notes it if `point` is the best so far, but had another `score` then.
    #[inline(never)]
    pub fn check_repeat(&mut self, point: &S::Point, score: &Score<CostOf<O, S>>) {
        let best = self.record.best.iter().chain(self.oracle.context.best);
        let mut known = best.map(|best| (best.point(), best.score()));
        let differs = |earlier: &Score<CostOf<O, S>>| {
            earlier.cost().zip(score.cost()).is_some_and(|(a, b)| !agree(a, b, &mut 0.0))
        };
        // A tracker's prices drift, and `check_tracker` is there to test them.
        if known.any(|(best, earlier)| best == point && differs(earlier)) && !self.is_tracked() {
            self.record.annex.saw_noise = true;
        }
    }

    /// Frees the spare copy of a best point once the record has one as good.
    pub fn release_pending_best(&mut self) {
        let best = self.record.best.as_ref();
        self.pending_best.take_if(|(_, score)| best.is_some_and(|best| best.score() <= score));
    }

    fn note_best(&mut self, point: &S::Point, score: &Score<CostOf<O, S>>) {
        match &mut self.pending_best {
            Some(pending) => {
                point.clone_into(&mut pending.0);
                pending.1 = score.clone();
            }
            None => self.pending_best = Some((point.to_owned(), score.clone())),
        }
    }

    /// Enters a cost, from the objective or its tracker, and ends the round if it meets a stop.
    #[inline]
    pub fn settle_score(
        &mut self,
        score: Score<CostOf<O, S>>,
        scores: &mut Scores<O, S>,
    ) -> Result<(), Halt> {
        self.record.counts.evaluations += 1;
        self.record.counts.nan += u64::from(score.cost().is_none());
        let (order, slot) = (score.cmp(&self.record.best_score), scores.len());
        scores.push(score);
        match order {
            Ordering::Less => self.improve(&scores[slot]),
            Ordering::Equal => self.check_tie(&scores[slot]),
            // Any part of a front may meet the target.
            Ordering::Greater if CostOf::<O, S>::IS_PARETO => self.check_stop(&scores[slot]),
            Ordering::Greater => Ok(()),
        }
    }

    /// Refuses a `score` that ties with the best only because the two have no order.
    #[inline]
    fn check_tie(&mut self, score: &Score<CostOf<O, S>>) -> Result<(), Halt> {
        match score.cost().zip(self.record.best_score.cost()) {
            Some((a, b)) if a.partial_cmp(b).is_none() => {
                let costs = [a, b].map(|cost| format!("{cost:?}"));
                Err(self.fail(Error::Incomparable { costs }, None))
            }
            _ => Ok(()),
        }
    }

    fn improve(&mut self, score: &Score<CostOf<O, S>>) -> Result<(), Halt> {
        self.record.improve(score.clone(), self.record.counts.evaluations);
        self.move_deadline();
        self.check_stop(score)
    }

    #[inline]
    fn check_stop(&mut self, score: &Score<CostOf<O, S>>) -> Result<(), Halt> {
        self.oracle.context.config.stop_at(score).map_or(Ok(()), |reason| Err(self.stop(reason)))
    }
}
