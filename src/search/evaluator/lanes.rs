//! Advancing several states side by side, each in a lane with an evaluator of its own.

use std::any::{Any, TypeId};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use super::allowance::Allowance;
use super::backend::Backend;
use super::evaluate::Evaluator;
use super::oracle::{Context, Oracle};
use super::peers::Lane;
use super::source::Local;
use crate::optimizer::Halt;
use crate::search::record::Record;
use crate::search::termination::{Ending, StopReason};
use crate::space::hash_words;
use crate::threads::map_in_order;
use crate::{Cost, Rng, SearchSpace};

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

/// Plays one round of an optimizer from a state `T`, on the evaluator that it is given.
type PlayRound<'a, S, C, T> =
    dyn Fn(&T, &mut Evaluator<'_, S, C>, &mut Rng) -> Result<T, Halt> + 'a;

type SyncPlayRound<'a, S, C, T> =
    dyn Fn(&T, &mut Evaluator<'_, S, C>, &mut Rng) -> Result<T, Halt> + Sync + 'a;

/// A [`PlayRound`], which holds the objective if that has a tracker, and so may not be `Sync`.
pub enum Advance<'a, S: SearchSpace, C: Cost, T> {
    OnAnyThread(&'a SyncPlayRound<'a, S, C, T>),
    OnThisThread(&'a PlayRound<'a, S, C, T>),
}

impl<'a, S: SearchSpace, C: Cost, T> Advance<'a, S, C, T> {
    pub fn here(&self) -> &'a PlayRound<'a, S, C, T> {
        match *self {
            Self::OnAnyThread(play) => play,
            Self::OnThisThread(play) => play,
        }
    }
}

/// Advances each of `states` in a lane of its own, and merges what the lanes have found into `parent`.
pub fn advance_lanes<S: SearchSpace, C: Cost, T: Clone + Send + Sync + 'static>(
    parent: &mut Evaluator<'_, S, C>,
    advance: Advance<'_, S, C, T>,
    states: &[T],
    interval: Interval,
    rng: &mut Rng,
) -> Result<Vec<T>, Halt> {
    parent.check_limits()?;
    let oracle = &parent.oracle;
    let our_share = oracle.peers.and_then(|peers| peers.our_lanes(TypeId::of::<T>(), states.len()));
    let peers = oracle.peers.filter(|_| our_share.is_some());
    // Lanes that end together lose nothing by being shared, even on a busy machine.
    let workers = if let Interval::Until(_) = interval { oracle.workers } else { parent.workers() };
    let fork = Fork {
        context: &oracle.context,
        record: &parent.record,
        allowance: parent.allowance,
        made: parent.made(),
        states,
        ours: our_share.unwrap_or_else(|| (0..states.len()).collect()),
        threads: workers.map_or(1, |workers| workers.pool.threads),
        interval,
        seed: rng.bits(),
        first_cut: AtomicUsize::new(usize::MAX),
    };
    let count = fork.ours.len();
    let lanes = match advance {
        Advance::OnAnyThread(play) => {
            oracle.local.map(workers, count, &|local, nth| fork.run_lane(nth, local, play))
        }
        Advance::OnThisThread(play) => {
            map_in_order(count, &|nth| fork.run_lane(nth, oracle.local, play))
        }
    };
    let Some(peers) = peers else { return parent.join(lanes, states) };

    let boxed = |state| Some(Box::new(state) as Box<dyn Any + Send>);
    let mut lanes = lanes.into_iter().map(|lane| lane.convert(boxed)).collect();
    let ending = peers.trade(&mut lanes, oracle.context.space, oracle.context.config);
    let unboxed = |state: Box<dyn Any + Send>| state.downcast().ok().map(|state| *state);
    let joined = parent.join(lanes.into_iter().map(|lane| lane.convert(unboxed)).collect(), states);
    ending.map_or(joined, |ending| Err(parent.end(ending)))
}

/// What the lanes share of the evaluator that they branch off.
struct Fork<'a, S: SearchSpace, C: Cost, T> {
    context: &'a Context<'a, S, C>,
    record: &'a Record<S::Point, C>,
    allowance: Allowance,
    /// The evaluations that the parent has made in this round.
    made: u64,
    states: &'a [T],
    /// The indices of the lanes that this process runs.
    ours: Vec<usize>,
    threads: usize,
    interval: Interval,
    seed: u64,
    /// The lowest index of a lane that has ended the search. Later lanes may give up.
    first_cut: AtomicUsize,
}

impl<S: SearchSpace, C: Cost, T: Clone + Send + 'static> Fork<'_, S, C, T> {
    /// Runs the `nth` of our lanes, and says whether the later ones are still wanted.
    fn run_lane(
        &self,
        nth: usize,
        local: Local<'_, S, C>,
        play: &PlayRound<'_, S, C, T>,
    ) -> (Lane<T, S::Point, C>, bool) {
        let index = self.ours[nth];
        let mut evaluator = self.open_lane(nth, local);
        let rng = Rng::stream(self.seed, index as u64);
        let beginning = Position { state: None, rng, rounds: 0, idle: 0 };
        let mut at = evaluator.turn_to_bookmark().unwrap_or(beginning);
        // A search always makes its first evaluation, but one lane is enough for that.
        if index > 0
            && let Some(reason) = evaluator.oracle.context.interruption()
        {
            evaluator.stop(reason);
        }
        while evaluator.ending.is_none()
            && at.idle < MOST_IDLE_ROUNDS
            && !self.interval.is_over(at.rounds, evaluator.made())
            && self.first_cut.load(Relaxed) >= index
        {
            let state = at.state.as_ref().unwrap_or(&self.states[index]);
            let before = evaluator.made();
            let Some(next) = evaluator.attempt(|lane| play(state, lane, &mut at.rng)) else {
                break;
            };
            at.state = Some(next);
            at.rounds += 1;
            let rounds = evaluator.idle_in_lanes.take().unwrap_or(1).max(1);
            at.idle = if evaluator.made() == before { at.idle + rounds } else { 0 };
            evaluator.leave_bookmark(&at);
        }
        evaluator.beat();
        let Evaluator { oracle, record, ending, .. } = evaluator;
        oracle.close();
        let lane = Lane { index, state: at.state, idle: at.idle, record, ending };
        let is_cut = lane.cuts();
        if is_cut {
            self.first_cut.fetch_min(index, Relaxed);
        }
        (lane, !is_cut)
    }

    /// The evaluator of the `nth` of our lanes, with its share of the budget, the time and the log.
    fn open_lane<'l>(&'l self, nth: usize, local: Local<'l, S, C>) -> Evaluator<'l, S, C> {
        let (parent, index) = (self.context, self.ours[nth]);
        // Lanes that must wait for a thread get their share of the time too.
        let time_limit = parent.time_limit.map(|limit| {
            let left = limit.saturating_sub(parent.config.clock.elapsed());
            let turns = (self.ours.len() - nth).div_ceil(self.threads);
            limit - left + left / turns as u32
        });
        let context = Context {
            backend: if parent.backend.calls_singly() { Backend::Inline } else { parent.backend },
            time_limit,
            outer_lane: parent.outer_lane.or(Some(index)),
            ..*parent
        };
        let oracle = Oracle::new(context, local, hash_words([self.seed, index as u64]));
        let (lanes, now) = (self.states.len(), self.record.counts.evaluations);
        let gained_at = self.record.last_gain.1;
        let allowance = self.allowance.share(index as u64, lanes as u64, self.made, now, gained_at);
        let mut evaluator = Evaluator::new(oracle, allowance, self.record.fork());
        if let Some(log) = &mut evaluator.record.annex.log {
            log.share_room(lanes);
        }
        evaluator
    }
}

impl<S: SearchSpace, C: Cost> Evaluator<'_, S, C> {
    /// Merges the records of `lanes` in order, and returns their states: new, or else as `before`.
    fn join<T: Clone>(
        &mut self,
        lanes: Vec<Lane<T, S::Point, C>>,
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
        if let Context { log: Some(log), backend: Backend::External, .. } = self.oracle.context {
            let bookmark = Box::new((position.clone(), self.record.clone()));
            log.contents().bookmarks.insert(self.oracle.lane, bookmark);
        }
    }

    fn turn_to_bookmark<T: Clone + 'static>(&mut self) -> Option<Position<T>> {
        let contents = self.oracle.context.log?.contents();
        let bookmark = contents.bookmarks.get(&self.oracle.lane)?;
        let position;
        (position, self.record) = bookmark.downcast_ref::<(Position<T>, Record<_, _>)>()?.clone();
        self.skip_beats();
        Some(position)
    }
}
