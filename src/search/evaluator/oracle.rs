//! Answering for points: from the replay log, or the cache, or else the backend.

use std::time::{Duration, Instant};

use super::backend::Backend;
use super::cache::{Cache, Lookup};
use super::peers::Peers;
use super::replay_log::{Entry, EvaluationId, ReplayLog};
use super::source::{Answer, Local, Workers};
use crate::optimizer::Capabilities;
use crate::search::config::Config;
use crate::search::observe::{Beat, Listener};
use crate::search::termination::StopReason;
use crate::{Cost, Error, Score, SearchSpace, Solution};

/// What all the lanes and threads of a round share.
pub struct Context<'a, S: SearchSpace, C> {
    pub space: &'a S,
    pub config: &'a Config<C>,
    pub capabilities: Capabilities,
    pub backend: Backend<'a, S::Point, C>,
    pub log: Option<&'a ReplayLog<S::Point, C>>,
    pub cache: Option<&'a dyn Cache<S::Point, C>>,
    /// The best point when the round began.
    pub best: Option<&'a Solution<S::Point, C>>,
    /// The first cost of an earlier round, whose rounding a tracked float may still carry.
    pub first_cost: Option<&'a C>,
    pub listener: Option<Listener<'a, S::Point, C>>,
    /// The search's, or a lane's share of it.
    pub time_limit: Option<Duration>,
    /// The index of the outermost lane that this is in.
    pub outer_lane: Option<usize>,
}

impl<S: SearchSpace, C: Cost> Context<'_, S, C> {
    /// Ask and tell heeds the clock and a cancel only between replays, so that every answer counts.
    #[inline]
    pub fn interruption(&self) -> Option<StopReason> {
        self.config.interruption(self.time_limit).filter(|_| !self.backend.is_external())
    }
}

/// One lane's source of answers.
pub struct Oracle<'a, S: SearchSpace, C: Cost> {
    pub context: Context<'a, S, C>,
    pub local: Local<'a, S, C>,
    /// Tells this lane from the round's others. The driver's own is 0, and it alone has workers or peers.
    pub lane: u64,
    pub workers: Option<Workers<'a, S, C>>,
    pub peers: Option<&'a dyn Peers<S, C>>,
    /// In ask and tell, this lane's first answers, which a replay has already matched to their points.
    pub told: Vec<Entry<C>>,
}

pub struct Reply<C> {
    pub answer: Answer<C>,
    pub cached: bool,
}

type Replies<C> = Vec<Option<Reply<C>>>;

impl<C> From<Entry<C>> for Reply<C> {
    fn from(Entry { cost, cached }: Entry<C>) -> Self {
        Self { answer: cost.ok_or_else(|| Error::Objective("it failed before".into())), cached }
    }
}

impl<'a, S: SearchSpace, C: Cost> Oracle<'a, S, C> {
    /// The oracle of `lane`, with no workers and no peers.
    pub fn new(context: Context<'a, S, C>, local: Local<'a, S, C>, lane: u64) -> Self {
        let told = context.log.map_or(Vec::new(), |log| log.take_told(lane));
        Self { context, local, lane, workers: None, peers: None, told }
    }

    /// Leaves what the oracle was told in the log, for the next replay.
    pub fn close(self) {
        if let Some(log) = self.context.log.filter(|_| !self.told.is_empty()) {
            log.keep_told(self.lane, self.told);
        }
    }

    #[inline]
    fn open_log(&self) -> Option<&'a ReplayLog<S::Point, C>> {
        self.context.log.filter(|log| log.is_open() || self.context.backend.is_external())
    }

    /// Whether a lone point may go straight to the objective just now.
    #[inline]
    pub fn is_direct(&self) -> bool {
        self.context.backend.calls_singly()
            && self.context.cache.is_none()
            && self.open_log().is_none()
    }

    /// A reply for each of `points`, which follow this lane's first `position` full evaluations,
    /// unless the search is about to end or must ask for it.
    pub fn answer(&mut self, position: u64, points: &[&S::Point], scenarios: &[u64]) -> Replies<C> {
        let Context { config, backend, cache, outer_lane, .. } = self.context;
        let log = self.open_log();
        let ids = self.identify(position, points, log);
        let mut replies: Vec<_> = points.iter().map(|_| None).collect();
        for (index, &id) in ids.iter().enumerate() {
            let Some(entry) = log.and_then(|log| log.recall(id)) else { continue };
            if let Some((cache, cost)) = cache.zip(entry.cost.clone()) {
                cache.insert(points[index], id.fingerprint, outer_lane, cost);
            }
            if backend.is_external() && id.position == self.told.len() as u64 {
                self.told.push(entry.clone());
            }
            replies[index] = Some(entry.into());
        }
        // Whoever claimed a point in the cache may fail on it, and then it is tried again here.
        let mut retry = false;
        loop {
            let ends = |reply: &Reply<_>| config.is_ended_by(&reply.answer);
            let wanted =
                (0..points.len()).take_while(|&index| !replies[index].as_ref().is_some_and(ends));
            let wanted: Vec<_> = wanted.filter(|&index| replies[index].is_none()).collect();
            retry = self.ask(&wanted, (points, scenarios), &ids, log, retry, &mut replies);
            if !retry || backend.is_external() || self.context.interruption().is_some() {
                return replies;
            }
        }
    }

    /// Gets the `wanted` replies from the cache or the backend, and says if it waited for any in vain.
    fn ask(
        &self,
        wanted: &[usize],
        (points, scenarios): (&[&S::Point], &[u64]),
        ids: &[EvaluationId],
        log: Option<&ReplayLog<S::Point, C>>,
        retry: bool,
        replies: &mut Replies<C>,
    ) -> bool {
        let context @ Context { config, backend, cache, outer_lane, .. } = &self.context;
        let record = |index: usize, entry| {
            if let Some(log) = log {
                log.record(ids[index], points[index], scenarios.get(index).copied(), entry);
            }
        };
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for &index in wanted {
            match cache.map(|cache| {
                cache.look_up(points[index], ids[index].fingerprint, *outer_lane, retry)
            }) {
                Some(Lookup::Theirs(slot)) => theirs.push((index, slot)),
                Some(Lookup::Ours(claim)) => ours.push((index, Some(claim))),
                None => ours.push((index, None)),
            }
        }

        let on_answer = |nth: usize, answer: &Answer<C>| {
            let ((index, claim), cost) = (&ours[nth], answer.as_ref().ok());
            if answer.as_ref().err().is_none_or(|error| config.tolerates(error)) {
                record(*index, Entry { cost: cost.cloned(), cached: false });
            }
            claim.iter().for_each(|claim| claim.fill(cost.cloned()));
            if let Some(listener) = context.listener {
                let score =
                    &Score::of(cost.filter(|_| scenarios.is_empty()).cloned(), config.direction);
                listener(Beat { now: Instant::now(), evaluations: 1, score }, Some(points[*index]));
            }
            !config.is_ended_by(answer) && context.interruption().is_none()
        };
        if let Some(log) = log.filter(|_| backend.is_external()) {
            let wanted = ours.iter().map(|&(index, _)| {
                (ids[index], points[index].to_owned(), scenarios.get(index).copied())
            });
            log.contents().wanted.extend(wanted);
        } else if !ours.is_empty() {
            let unknown: Vec<_> = ours.iter().map(|&(index, _)| points[index]).collect();
            let scenarios =
                Vec::from_iter(ours.iter().filter_map(|&(index, _)| scenarios.get(index).copied()));
            let answers = backend.fetch(self.workers, self.local, &unknown, &scenarios, &on_answer);
            for (answer, (index, _)) in answers.into_iter().zip(&ours) {
                replies[*index] = Some(Reply { answer, cached: false });
            }
        }
        drop(ours);

        let mut in_vain = false;
        for (index, slot) in theirs {
            let entry = slot.wait().map(|cost| Entry { cost: Some(cost), cached: true });
            in_vain |= entry.is_none();
            replies[index] = entry.inspect(|entry| record(index, entry.clone())).map(Reply::from);
        }
        in_vain
    }

    /// The ids of `points`, or none if nothing would read them.
    fn identify(
        &self,
        position: u64,
        points: &[&S::Point],
        log: Option<&ReplayLog<S::Point, C>>,
    ) -> Vec<EvaluationId> {
        if log.is_none() && self.context.cache.is_none() {
            return Vec::new();
        }
        let (since, lane) = (Instant::now(), self.lane);
        let fingerprints = points.iter().map(|point| self.context.space.fingerprint(point));
        let id = |(position, fingerprint)| EvaluationId { lane, position, fingerprint };
        let ids = (position..).zip(fingerprints).map(id).collect();
        log.inspect(|log| log.charge(points.len(), since));
        ids
    }
}
