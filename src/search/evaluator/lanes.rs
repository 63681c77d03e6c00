//! Advancing several states side by side, each in a lane with an evaluator of its own.

use std::any::{Any, TypeId};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use super::backend::Backend;
use super::evaluate::Evaluator;
use super::oracle::{Context, Oracle};
use super::peers::Lane;
use crate::optimizer::Halt;
use crate::search::record::Record;
use crate::search::termination::{Ending, StopReason};
use crate::space::hash_words;
use crate::threads;
use crate::{CostOf, Objective, Optimizer, Rng, SearchSpace};

/// An optimizer that evaluates nothing for this many rounds has no new point to try.
pub const MOST_IDLE_ROUNDS: u64 = 1_000;

/// How long each lane goes on, rounded up to whole rounds.
#[derive(Clone, Copy)]
pub enum Interval {
    Evaluations(u64),
    Until(Instant),
}

impl Interval {
    fn is_over(self, rounds: u64, made: u64) -> bool {
        // Counting rounds too ends the lane of an optimizer that has stopped evaluating.
        match self {
            _ if rounds >= MOST_IDLE_ROUNDS => true,
            Self::Evaluations(evaluations) => rounds.max(made) >= evaluations,
            Self::Until(end) => rounds > 0 && Instant::now() >= end,
        }
    }
}

/// Where a lane stands between two of its rounds.
#[derive(Clone)]
struct Position<T> {
    state: Option<T>,
    rng: Rng,
    rounds: u64,
    /// The rounds in a row, here or in lanes within, that have evaluated nothing.
    idle: u64,
}

pub fn advance_lanes<O: Objective<S>, S: SearchSpace, T: Clone + Send + Sync + 'static>(
    parent: &mut Evaluator<'_, O, S>,
    optimizer: &impl Optimizer<S, State<CostOf<O, S>> = T>,
    states: &[T],
    interval: Interval,
    rng: &mut Rng,
) -> Result<Vec<T>, Halt> {
    parent.admit(true)?;
    let (context, record, seed) = (&parent.oracle.context, &parent.record, rng.bits());
    let (budget, made, now) = (parent.budget, parent.made(), record.counts.evaluations);
    let share =
        |index| budget.share([index as u64, states.len() as u64], made, now, record.last_gain.1);
    let backend = if context.backend.calls_singly() { Backend::Inline } else { context.backend };
    let ours =
        parent.oracle.peers.and_then(|peers| peers.our_lanes(TypeId::of::<T>(), states.len()));
    let peers = parent.oracle.peers.filter(|_| ours.is_some());
    let ours = ours.unwrap_or_else(|| (0..states.len()).collect());
    let strata = &parent.strata;
    let first_cut = AtomicUsize::new(usize::MAX);
    // Lanes that end together lose nothing by being shared, even on a busy machine.
    let pool = if let Interval::Until(_) = interval { parent.oracle.pool } else { parent.pool() };
    let threads = pool.map_or(1, |pool| pool.threads);

    let lanes = threads::map(pool, parent.oracle.local, ours.len(), &|local, nth| {
        // Lanes that must wait for a thread get their share of the time too.
        let time_limit = context.time_limit.map(|limit| {
            let (left, turns) =
                (limit.saturating_sub(context.config.clock.elapsed()), ours.len() - nth);
            limit - left + left / turns.div_ceil(threads) as u32
        });
        let (index, outer_lane) = (ours[nth], context.outer_lane.or(Some(ours[nth])));
        let context = Context { backend, time_limit, outer_lane, ..*context };
        let oracle = Oracle::new(context, local, hash_words([seed, index as u64]));
        let mut evaluator = Evaluator::new(oracle, share(index), record.fork());
        evaluator.strata.clone_from(strata);
        if let Some(log) = &mut evaluator.record.annex.log {
            log.share_room(states.len());
        }
        let rng = Rng::stream(seed, index as u64);
        let mut at = evaluator.turn_to_bookmark().unwrap_or(Position {
            state: None,
            rng,
            rounds: 0,
            idle: 0,
        });
        // A search always makes its first evaluation, but one lane is enough for that.
        if let Some(reason) = (index > 0).then(|| evaluator.oracle.context.interruption()).flatten()
        {
            evaluator.stop(reason);
        }
        while evaluator.ending.is_none()
            && at.idle < MOST_IDLE_ROUNDS
            && !interval.is_over(at.rounds, evaluator.made())
            && first_cut.load(Relaxed) >= index
        {
            let (space, state) =
                (evaluator.oracle.context.space, at.state.as_ref().unwrap_or(&states[index]));
            let before = evaluator.made();
            match evaluator.attempt(|round| optimizer.advance(space, state, round, &mut at.rng)) {
                Some(next) => (at.state, at.rounds) = (Some(next), at.rounds + 1),
                None => break,
            }
            let rounds = evaluator.idle_in_lanes.take().unwrap_or(1).max(1);
            at.idle = if evaluator.made() == before { at.idle + rounds } else { 0 };
            evaluator.leave_bookmark(&at);
        }
        evaluator.beat();
        let Evaluator { oracle, record, ending, .. } = evaluator;
        oracle.close();
        let lane = Lane { index, state: at.state, idle: at.idle, record, ending };
        let go_on = !lane.cuts();
        first_cut.fetch_min(if go_on { usize::MAX } else { index }, Relaxed);
        (lane, go_on)
    });
    let Some(peers) = peers else { return parent.join(lanes, states) };

    let boxed = |state| Some(Box::new(state) as Box<dyn Any + Send>);
    let mut lanes = lanes.into_iter().map(|lane| lane.convert(boxed)).collect();
    let ending = peers.trade(&mut lanes, context.space, context.config);
    let unboxed = |state: Box<dyn Any + Send>| state.downcast().ok().map(|state| *state);
    let joined = parent.join(lanes.into_iter().map(|lane| lane.convert(unboxed)).collect(), states);
    ending.map_or(joined, |ending| Err(parent.end(ending)))
}

impl<O: Objective<S>, S: SearchSpace> Evaluator<'_, O, S> {
    /// Merges the records of `lanes` in order, and returns their states: new, or else as `before`.
    fn join<T: Clone>(
        &mut self,
        lanes: Vec<Lane<T, S::Point, CostOf<O, S>>>,
        before: &[T],
    ) -> Result<Vec<T>, Halt> {
        let forked_at = self.record.counts.evaluations;
        let (mut advanced, mut cut, mut ending) = (Vec::with_capacity(before.len()), false, None);
        let (mut lengths, mut last_gain, mut timed_out) = (Vec::new(), None, false);
        self.idle_in_lanes = lanes.iter().map(|lane| lane.idle).min();
        for lane in lanes {
            let made = lane.record.counts.evaluations - forked_at;
            if cut {
                self.record.counts.surplus += made - lane.record.counts.cached;
                continue;
            }
            cut = lane.cuts();
            let (gained_at, own) = (self.record.last_gain.1, lane.record.last_gain.1);
            self.record.merge(lane.record, forked_at);
            if self.record.last_gain.1 != gained_at {
                last_gain = last_gain.max(Some(own.saturating_sub(forked_at)));
            }
            lengths.push(made);
            advanced.push(lane.state.unwrap_or_else(|| before[lane.index].clone()));
            // One lane running out of its share does not end the others, and a lane that waits for
            // answers may yet end the search before a later one does.
            match lane.ending {
                None | Some(Ending::Stopped(StopReason::MaxEvaluations | StopReason::Stalled)) => {}
                Some(Ending::Stopped(StopReason::TimeLimit)) => timed_out = true,
                _ if matches!(ending, Some(Ending::Waiting)) => {}
                other => ending = other,
            }
        }
        self.record.kept.trim();
        // The lanes worked side by side, so the latest gain is as old as what they all did after it.
        if let Some(after) = last_gain {
            self.record.last_gain.1 =
                forked_at + lengths.iter().map(|made| after.min(*made)).sum::<u64>();
        }
        let context = &self.oracle.context;
        if let Some(cache) = context.cache.filter(|_| context.outer_lane.is_none()) {
            let counts = &mut self.record.counts;
            let owed = cache.join(if cut { advanced.len() } else { usize::MAX });
            let owed = owed.min(counts.cached).min(counts.surplus);
            (counts.cached, counts.surplus) = (counts.cached - owed, counts.surplus - owed);
        }
        let late = timed_out.then(|| context.interruption()).flatten().map(Ending::Stopped);
        self.skip_beats();
        ending.or(late).map_or(Ok(advanced), |ending| Err(self.end(ending)))
    }

    /// Notes how far this lane has come, if it is likely to be played again soon.
    fn leave_bookmark<T: Clone + Send + 'static>(&self, position: &Position<T>) {
        if Oracle::<O, S>::MAY_REPLAY
            && let Context { log: Some(log), backend: Backend::External, .. } = self.oracle.context
        {
            let bookmark = Box::new((position.clone(), self.record.clone()));
            log.contents().bookmarks.insert(self.oracle.lane, bookmark);
        }
    }

    fn turn_to_bookmark<T: Clone + 'static>(&mut self) -> Option<Position<T>> {
        if !Oracle::<O, S>::MAY_REPLAY {
            return None;
        }
        let contents = self.oracle.context.log?.contents();
        let bookmark = contents.bookmarks.get(&self.oracle.lane)?;
        let position;
        (position, self.record) = bookmark.downcast_ref::<(Position<T>, Record<_, _>)>()?.clone();
        self.skip_beats();
        Some(position)
    }
}
