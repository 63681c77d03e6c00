//! Evaluating points by an [`Improving`](crate::Improving) objective, which may rewrite them.
//!
//! A rewritten point takes the place of the given one before anything is counted or kept. So the
//! record and the optimizer only ever see a point together with its own cost.

use std::borrow::{Borrow, BorrowMut};

use super::backend::timed;
use super::evaluate::{Evaluator, Found};
use super::lanes::Advance;
use super::oracle::{Context, Oracle, Reply};
use super::replay_log::{Entry, EvaluationId, ReplayLog};
use super::round::{CostMode, DriverRound};
use super::source::{Local, Source, Workers};
use super::witness::Witness;
use crate::optimizer::{Halt, Walked, Walker};
use crate::panics::guarded;
use crate::search::termination::Ending;
use crate::{Cost, Error, Optimizer, Owned, Rng, Score, SearchSpace};

/// [`measure_rewriting`]. A search holds it as a function, so that no other search compiles it.
pub type MeasureRewriting<S, C> =
    fn(&mut Evaluator<'_, S, C>, &mut [Owned<S>], &mut Vec<Score<C>>) -> Result<(), Halt>;

/// The objective's reply, and the point that it is for if that is not the given one.
struct Rewritten<S: SearchSpace, C> {
    reply: Reply<C>,
    point: Option<Owned<S>>,
}

/// Replaces each of the `waiting` points by what the objective makes of it, and pushes its score.
pub fn measure_rewriting<S: SearchSpace, C: Cost>(
    evaluator: &mut Evaluator<'_, S, C>,
    mut waiting: &mut [Owned<S>],
    scores: &mut Vec<Score<C>>,
) -> Result<(), Halt> {
    while !waiting.is_empty() {
        let allowed = evaluator.affordable()?.min(waiting.len());
        let (position, workers) = (evaluator.record.counts.full, evaluator.workers());
        let results = evaluator.oracle.rewrite_all(position, &waiting[..allowed], workers);

        // Results count in the order of their points, up to the first that is lacking or ends the round.
        let (mut settled, count) = (Ok(()), results.len());
        for (point, result) in waiting.iter_mut().zip(results) {
            match result {
                Some(result) if settled.is_ok() => {
                    settled = settle(evaluator, point, result, scores)
                }
                Some(_) => evaluator.record.counts.surplus += 1,
                None => settled = Err(evaluator.end(Ending::Waiting)),
            }
        }
        evaluator.skip_beats();
        settled?;
        waiting = &mut waiting[count..];
    }
    Ok(())
}

/// Puts the rewritten point in the place of the given `point`, and enters it.
fn settle<S: SearchSpace, C: Cost>(
    evaluator: &mut Evaluator<'_, S, C>,
    point: &mut Owned<S>,
    result: Rewritten<S, C>,
    scores: &mut Vec<Score<C>>,
) -> Result<(), Halt> {
    let best = &evaluator.record.best_score;
    if let (Some(log), Ok(cost)) = (evaluator.oracle.context.log, &result.reply.answer)
        && Score::new(cost.clone(), best.direction()) < *best
    {
        // A checkpoint cannot check its best point, which may improve again. It can check the given one.
        let witness = Witness { point: point.clone(), scenario: None, cost: cost.clone() };
        log.contents().witnesses.audited = vec![witness];
    }
    if let Some(rewritten) = result.point {
        *point = rewritten;
    }
    evaluator.settle((*point).borrow(), result.reply, scores)
}

/// The cost mode and the driver's layer for an improving objective.
pub struct Rewriting;

impl<S: SearchSpace, C: Cost> CostMode<S, C> for Rewriting {
    /// Walks by whole points, as a move cannot be taken back once its result has been rewritten.
    fn walk(
        &mut self,
        evaluator: &mut Evaluator<'_, S, C>,
        start: &Found<S, C>,
        steps: u64,
        walker: &mut impl Walker<S, C>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, C>, Halt> {
        // A turn builds all its points at once, and none is to be built in vain.
        let width = evaluator.budget().batch.min(evaluator.affordable()?);
        self.walk_whole_points(evaluator, start, steps, width, walker, rng)
    }

    fn lend_advance<A: Optimizer<S>, R>(
        &self,
        optimizer: &A,
        work: impl FnOnce(Advance<'_, S, C, A::State<C>>) -> R,
    ) -> R {
        work(Advance::OnAnyThread(&|state, evaluator, rng| {
            let space = evaluator.space();
            optimizer.advance(space, state, &mut DriverRound { evaluator, mode: Self }, rng)
        }))
    }
}

impl<S: SearchSpace, C: Cost> Oracle<'_, S, C> {
    /// The results for the first few of `points`, which follow this lane's first `position` full
    /// evaluations. One is lacking only in a replay that may not call the objective.
    fn rewrite_all(
        &self,
        position: u64,
        points: &[Owned<S>],
        workers: Option<Workers<'_, S, C>>,
    ) -> Vec<Option<Rewritten<S, C>>> {
        let (context, log) = (&self.context, self.open_log());
        let ids = match log {
            Some(_) => {
                self.identify(position, &Vec::from_iter(points.iter().map(Borrow::borrow)), log)
            }
            None => Vec::new(),
        };
        self.local.map(workers, points.len(), &|local, nth| {
            let logged = log.map(|log| (log, ids[nth]));
            let result = match logged.and_then(|(log, id)| recall(log, id)) {
                Some(result) => result,
                None if context.backend.is_external() => return (None, false),
                None => context.fetch_rewritten(local, points[nth].borrow(), logged),
            };
            let go_on = context.wants_more_after(&result.reply.answer);
            (Some(result), go_on)
        })
    }
}

/// The result that an earlier try at this round has had.
fn recall<S: SearchSpace, C: Cost>(
    log: &dyn ReplayLog<S::Point, C>,
    id: EvaluationId,
) -> Option<Rewritten<S, C>> {
    let reply = log.recall(id)?.into();
    Some(Rewritten { reply, point: log.contents().rewritten.get(&id).cloned() })
}

impl<S: SearchSpace, C: Cost> Context<'_, S, C> {
    /// Calls the objective, and passes its result on to the log, if that is open, and the listener.
    fn fetch_rewritten(
        &self,
        local: Local<'_, S, C>,
        given: &S::Point,
        logged: Option<(&dyn ReplayLog<S::Point, C>, EvaluationId)>,
    ) -> Rewritten<S, C> {
        let (result, took) =
            timed(self.journal.is_some(), || rewrite(local.objective, self.space, given));
        let (answer, point) = match result {
            Ok((cost, point)) => (Ok(cost), point),
            Err(error) => (Err(error), None),
        };
        self.write_journal(point.as_ref().map_or(given, Borrow::borrow), &answer, took);
        let cost = answer.as_ref().ok();
        if let Some((log, id)) = logged.filter(|_| self.is_worth_logging(&answer)) {
            // The point goes first, as another thread may save the log at any time.
            if let Some(point) = &point {
                log.contents().rewritten.insert(id, point.clone());
            }
            log.record(id, given, None, Entry { cost: cost.cloned(), cached: false });
        }
        self.tell_listener(point.as_ref().map_or(given, Borrow::borrow), cost);
        (local.poll)();
        Rewritten { reply: Reply { answer, cached: false }, point }
    }
}

/// The cost of what `objective` makes of `given`, and that point if it is another. The objective
/// works on a copy, so that a failure leaves no point half rewritten.
fn rewrite<S: SearchSpace, C>(
    objective: &dyn Source<S, C>,
    space: &S,
    given: &S::Point,
) -> Result<(C, Option<Owned<S>>), Error> {
    let mut point = given.to_owned();
    let cost = objective.cost_of_rewritten(point.borrow_mut())?;
    if point.borrow() == given {
        return Ok((cost, None));
    }
    match guarded(|| space.fault(point.borrow()))? {
        Some(fault) => Err(Error::Rewritten { fault }),
        None => Ok((cost, Some(point))),
    }
}
