//! Checking that each evaluation is allowed, and entering its cost in the round's record.
//!
//! [`Evaluator::measure`] takes one point through these stages:
//!
//! 1. `check_limits` ends the round if the budget, the patience or the time has run out.
//! 2. The objective is called, or the [`Oracle`] has the reply already.
//! 3. `settle` has `count_call` count the call and deal with a failure, and copies a new best point.
//! 4. `settle_score` counts the evaluation, notes a new best score and checks the target. A tracker's
//!    price skips stages 2 and 3.
//!
//! The caller then offers the point itself to the [`Record`].

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::sync::Arc;

use super::allowance::Allowance;
use super::backend::Backend;
use super::oracle::{Oracle, Reply};
use super::source::Workers;
use crate::cost::{IsPareto, agree};
use crate::optimizer::{Budget, Halt};
use crate::panics::guarded;
use crate::search::observe::Heartbeat;
use crate::search::record::{Baseline, Record};
use crate::search::termination::{Ending, StopReason};
use crate::{Cost, Error, Owned, Score, SearchSpace, Solution};

/// Up to this many evaluations, even a walk looks out for a point that comes with two costs.
const WATCHED: u64 = 2_000;

pub type Found<S, C> = Solution<<S as SearchSpace>::Point, C>;
type Scores<C> = Vec<Score<C>>;

/// The driver's side of one round, or of one lane within it.
pub struct Evaluator<'a, S: SearchSpace, C: Cost> {
    pub oracle: Oracle<'a, S, C>,
    pub allowance: Allowance,
    pub record: Record<S::Point, C>,
    pub heartbeat: Heartbeat,
    pub ending: Option<Ending<S::Point>>,
    /// If this round has had lanes, the idle rounds in a row of the least idle.
    pub idle_in_lanes: Option<u64>,
    /// The last point that a full evaluation showed to be a new best, until the record has it. It
    /// saves that point from being lost if a walk panics.
    pending_best: Option<(Owned<S>, Score<C>)>,
    opened_at: u64,
    /// The evaluation count at which the budget or the patience runs out; 0 after any ending.
    deadline: u64,
    /// The deadline or the next beat, whichever is first, so that one comparison serves for both.
    pub alarm: u64,
}

impl<'a, S: SearchSpace, C: Cost> Evaluator<'a, S, C> {
    pub fn new(
        oracle: Oracle<'a, S, C>,
        allowance: Allowance,
        record: Record<S::Point, C>,
    ) -> Self {
        let (opened_at, heartbeat) = (record.counts.evaluations, Heartbeat::default());
        let mut evaluator = Self {
            oracle,
            allowance,
            record,
            heartbeat,
            ending: None,
            idle_in_lanes: None,
            pending_best: None,
            opened_at,
            deadline: 0,
            alarm: 0,
        };
        evaluator.skip_beats();
        evaluator
    }

    pub fn space(&self) -> &'a S {
        self.oracle.context.space
    }

    pub fn budget(&self) -> Budget {
        self.allowance.budget_after(self.made())
    }

    /// The evaluations made since the evaluator was opened.
    pub fn made(&self) -> u64 {
        self.record.counts.evaluations - self.opened_at
    }

    /// Runs `work`, which gives nothing if the round was cut short; `ending` then says why.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Halt>) -> Option<T> {
        let result = guarded(|| work(self)).unwrap_or_else(|panic| Err(self.fail(panic, None)));
        debug_assert!(self.record.counts.evaluations <= self.allowance.limit.max(self.opened_at));
        // An optimizer that swallowed a halt has not played its whole round.
        result.ok().filter(|_| self.ending.is_none())
    }

    /// Ends the round if no further evaluation may be made.
    #[inline]
    pub fn check_limits(&mut self) -> Result<(), Halt> {
        self.check_counts()?;
        // The first evaluation is always made, so that there is an answer.
        if self.record.counts.evaluations > 0
            && let Some(reason) = self.oracle.context.interruption()
        {
            return Err(self.stop(reason));
        }
        Ok(())
    }

    /// As [`check_limits`](Self::check_limits), but without a look at the clock or for a cancel.
    #[inline]
    pub fn check_counts(&mut self) -> Result<(), Halt> {
        if self.record.counts.evaluations >= self.alarm {
            self.wake()?;
        }
        Ok(())
    }

    /// How many evaluations may be made for sure, which is at least one. A gain may allow more.
    pub fn affordable(&mut self) -> Result<usize, Halt> {
        self.check_limits()?;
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
            made if made >= self.allowance.limit => Err(self.stop(StopReason::MaxEvaluations)),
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
            let point = match (&self.pending_best, best) {
                (Some((point, score)), _) if score == best_score => Some(point.borrow()),
                (_, Some(best)) if best.score() == best_score => Some(best.point()),
                _ => None,
            };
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
            if has_front { u64::MAX } else { self.allowance.stalls_at(self.record.last_gain.1) };
        self.deadline =
            if self.ending.is_some() { 0 } else { stalled_at.min(self.allowance.limit) };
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

    /// The other threads, if there are any and they pay just now.
    pub fn workers(&self) -> Option<Workers<'a, S, C>> {
        self.oracle.workers.filter(|workers| workers.pool.pays(self.record.counts.evaluations))
    }

    /// Whether the next `count` points are better evaluated together than one after another.
    pub fn takes_many(&self, count: usize) -> bool {
        match self.oracle.context.backend {
            Backend::Inline => false,
            Backend::Threads => self.workers().is_some(),
            Backend::Batch | Backend::Farm(_) => true,
            Backend::External => self.record.counts.full as usize + count > self.oracle.told.len(),
        }
    }

    /// Evaluates `points`, and offers each to the record.
    pub fn evaluate_all(&mut self, mut points: Vec<Owned<S>>) -> Result<Vec<Found<S, C>>, Halt> {
        let mut scores = Vec::with_capacity(points.len());
        let measured = if let Some(measure_rewriting) = self.oracle.context.rewriting {
            measure_rewriting(self, &mut points, &mut scores)
        } else if self.takes_many(points.len()) {
            self.measure_owned(&points, &mut scores)
        } else {
            points.iter().try_for_each(|point| self.measure(point.borrow(), &mut scores))
        };
        let found = self.offer_all(points, scores);
        self.release_pending_best();
        measured?;
        // An optimizer asks for a lone point seldom, and often for one that it has had before.
        if let [lone] = &found[..] {
            self.check_repeat(lone.point(), lone.score());
        }
        Ok(found)
    }

    /// Offers the first few `points`, which have these `scores`, to the record.
    pub fn offer_all(&mut self, points: Vec<Owned<S>>, scores: Scores<C>) -> Vec<Found<S, C>> {
        let mut found = Vec::with_capacity(scores.len());
        for (point, score) in points.into_iter().zip(scores) {
            let solution = Solution::new(point, score);
            self.record.offer(&solution);
            found.push(solution);
        }
        found
    }

    /// Evaluates `point` and pushes its score, even if that score ends the round.
    #[inline]
    pub fn measure(&mut self, point: &S::Point, scores: &mut Scores<C>) -> Result<(), Halt> {
        let reply = if self.oracle.is_direct() {
            self.check_limits()?;
            Reply { answer: self.oracle.local.objective.cost_of(point, None), cached: false }
        } else if let Some(entry) = self.oracle.told.get(self.record.counts.full as usize).cloned()
        {
            self.check_counts()?;
            entry.into()
        } else {
            return self.measure_together(&[point], &[], scores);
        };
        self.settle(point, reply, scores)
    }

    /// [`measure_together`](Self::measure_together), for points that have no scenarios.
    pub fn measure_owned(
        &mut self,
        points: &[Owned<S>],
        scores: &mut Scores<C>,
    ) -> Result<(), Halt> {
        let points: Vec<&S::Point> = points.iter().map(Borrow::borrow).collect();
        self.measure_together(&points, &[], scores)
    }

    /// As [`measure`](Self::measure) on each point in turn, in whatever order the answers come. If
    /// there are `scenarios`, each answer is one sample in the scenario at the same index.
    #[inline(never)]
    pub fn measure_together(
        &mut self,
        mut waiting: &[&S::Point],
        mut scenarios: &[u64],
        scores: &mut Scores<C>,
    ) -> Result<(), Halt> {
        let (are_samples, is_external) =
            (!scenarios.is_empty(), self.oracle.context.backend.is_external());
        while !waiting.is_empty() {
            let allowed = self.affordable()?.min(waiting.len());
            let replies =
                self.oracle.answer(self.record.counts.full, &waiting[..allowed], scenarios);

            // Replies count in the order of their points, up to the first that is lacking or ends the round.
            let (mut settled, mut count, mut has_gap) = (Ok(()), 0, false);
            let mut is_interrupted = false;
            for (&point, reply) in waiting.iter().zip(replies) {
                let Some(reply) = reply else {
                    has_gap = true;
                    continue;
                };
                if matches!(reply.answer, Err(Error::Interrupted)) {
                    // The evaluations that other workers have ended meanwhile are paid for.
                    self.stop(self.oracle.context.config.cause_of_interruption());
                    (has_gap, is_interrupted) = (true, true);
                } else if settled.is_ok() && !has_gap {
                    settled = self.settle_reply(point, reply, are_samples, scores);
                    count += 1;
                } else if settled.is_ok() && (is_interrupted || is_external) {
                    self.settle_out_of_turn(point, reply, are_samples);
                } else if !reply.cached {
                    self.record.counts.surplus += 1;
                }
            }
            if settled.is_ok() && has_gap && (is_interrupted || is_external) {
                return Err(self.end(Ending::Waiting));
            }
            self.skip_beats();
            settled?;
            (waiting, scenarios) = (&waiting[count..], scenarios.get(count..).unwrap_or(&[]));
        }
        Ok(())
    }

    /// Evaluates a point that a tracker has priced, even once the round has ended, if the budget allows.
    pub fn recount(&mut self, point: &S::Point) -> Option<Score<C>> {
        let (counts, mut scores) = (self.record.counts, Vec::new());
        if counts.evaluations < self.allowance.limit {
            let reply = self.oracle.answer(counts.full, &[point], &[]).pop().flatten()?;
            // The caller finds any ending in `self.ending`.
            let _ = self.settle(point, reply, &mut scores);
            self.skip_beats();
        }
        scores.pop()
    }

    /// Ends a walk that began at this `baseline`: no best stands that has no point to show for it.
    pub fn confirm_best(&mut self, baseline: Baseline<C>) {
        let (pending, best) = (self.pending_best.take(), &self.record.best);
        if let Some((point, score)) = pending
            && best.as_ref().is_none_or(|best| score < *best.score())
        {
            self.record.offer(&Solution::new(point, score));
        }
        self.record.retract_unshown(baseline);
        self.move_deadline();
    }

    /// Enters a reply that was told while an earlier one is lacking, for which the round must wait. It
    /// counts only if the search is finished before the round is played again.
    fn settle_out_of_turn(&mut self, point: &S::Point, reply: Reply<C>, is_sample: bool) {
        self.end(Ending::Waiting);
        let mut scores = Vec::new();
        let _ = self.settle_reply(point, reply, is_sample, &mut scores);
        if let Some(score) = scores.pop()
            && !is_sample
            && score <= self.record.best_score
        {
            self.record.offer(&Solution::new(point.to_owned(), score));
        }
    }

    #[inline(never)]
    fn settle_reply(
        &mut self,
        point: &S::Point,
        reply: Reply<C>,
        is_sample: bool,
        scores: &mut Scores<C>,
    ) -> Result<(), Halt> {
        if !is_sample {
            return self.settle(point, reply, scores);
        }
        // One sample sets no record.
        if let Some(score) = self.count_call(point, reply, scores)? {
            self.record.counts.evaluations += 1;
            self.record.counts.nan += u64::from(score.cost().is_none());
            scores.push(score);
        }
        Ok(())
    }

    /// Enters the reply to a full evaluation of `point`.
    #[inline]
    pub fn settle(
        &mut self,
        point: &S::Point,
        reply: Reply<C>,
        scores: &mut Scores<C>,
    ) -> Result<(), Halt> {
        let Some(score) = self.count_call(point, reply, scores)? else { return Ok(()) };
        if self.record.counts.evaluations < WATCHED {
            self.check_repeat(point, &score);
        }
        self.record.kept.offer(self.oracle.context.space, point, &score);
        if score < self.record.best_score {
            self.note_best(point, &score);
        }
        self.settle_score(score, scores)
    }

    /// Counts and logs a call. It gives the score to be entered, unless the call has failed.
    #[inline]
    fn count_call(
        &mut self,
        point: &S::Point,
        reply: Reply<C>,
        scores: &mut Scores<C>,
    ) -> Result<Option<Score<C>>, Halt> {
        if cfg!(feature = "program") && matches!(reply.answer, Err(Error::Interrupted)) {
            return Err(self.stop(self.oracle.context.config.cause_of_interruption()));
        }
        let direction = self.record.best_score.direction();
        self.record.counts.full += 1;
        self.record.counts.cached += u64::from(reply.cached);
        if let Some(log) = &mut self.record.annex.log {
            let score = Score::of(reply.answer.as_ref().ok().cloned(), direction);
            log.push(|| Solution::new(point.to_owned(), score));
        }
        match reply.answer {
            Ok(cost) => Ok(Some(Score::new(cost, direction))),
            Err(error) => self.settle_failure(point, error, scores).map(|()| None),
        }
    }

    /// Ranks `point` last if its `error` is tolerated, and otherwise ends the search.
    #[cold]
    fn settle_failure(
        &mut self,
        point: &S::Point,
        error: Error,
        scores: &mut Scores<C>,
    ) -> Result<(), Halt> {
        self.record.counts.evaluations += 1;
        self.record.counts.failed += 1;
        match error {
            Error::Objective(cause) if self.oracle.context.config.tolerates_failure(&cause) => {
                self.record.first_failure.get_or_insert_with(|| Arc::new(cause));
                scores.push(Score::last(self.record.best_score.direction()));
                Ok(())
            }
            error => Err(self.fail(error, Some(point.to_owned()))),
        }
    }

    /// Warns of noise if `point` is the best so far, but had another `score` then.
    #[inline(never)]
    fn check_repeat(&mut self, point: &S::Point, score: &Score<C>) {
        // A tracker's prices drift, and `check_tracker` is there to test them.
        if self.oracle.context.capabilities.is_tracked {
            return;
        }
        let contradicts = |best: &Found<S, C>| match (best.score().cost(), score.cost()) {
            (Some(earlier), Some(now)) => best.point() == point && !agree(earlier, now, &mut 0.0),
            _ => false,
        };
        let (of_round, of_search) = (self.record.best.as_ref(), self.oracle.context.best);
        if of_round.is_some_and(contradicts) || of_search.is_some_and(contradicts) {
            self.record.annex.saw_noise = true;
        }
    }

    /// Frees the spare copy of a best point once the record has one as good.
    fn release_pending_best(&mut self) {
        let best = self.record.best.as_ref();
        self.pending_best.take_if(|(_, score)| best.is_some_and(|best| best.score() <= score));
    }

    fn note_best(&mut self, point: &S::Point, score: &Score<C>) {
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
    pub fn settle_score(&mut self, score: Score<C>, scores: &mut Scores<C>) -> Result<(), Halt> {
        self.record.counts.evaluations += 1;
        self.record.counts.nan += u64::from(score.cost().is_none());
        let (order, slot) = (score.cmp(&self.record.best_score), scores.len());
        scores.push(score);
        match order {
            Ordering::Less => self.improve(&scores[slot]),
            Ordering::Equal => self.check_tie(&scores[slot]),
            // Any part of a front may meet the target.
            Ordering::Greater if C::IS_PARETO => self.check_stop(&scores[slot]),
            Ordering::Greater => Ok(()),
        }
    }

    /// Refuses a `score` that ties with the best only because the two have no order.
    fn check_tie(&mut self, score: &Score<C>) -> Result<(), Halt> {
        match score.cost().zip(self.record.best_score.cost()) {
            Some((a, b)) if a.partial_cmp(b).is_none() => {
                let costs = [a, b].map(|cost| format!("{cost:?}"));
                Err(self.fail(Error::Incomparable { costs }, None))
            }
            _ => Ok(()),
        }
    }

    fn improve(&mut self, score: &Score<C>) -> Result<(), Halt> {
        self.record.improve(score.clone(), self.record.counts.evaluations);
        self.move_deadline();
        self.check_stop(score)
    }

    fn check_stop(&mut self, score: &Score<C>) -> Result<(), Halt> {
        self.oracle.context.config.stop_at(score).map_or(Ok(()), |reason| Err(self.stop(reason)))
    }
}
