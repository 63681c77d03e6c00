//! Answering for points: from the replay log, or the cache, or else the backend.

use std::time::{Duration, Instant};

use super::backend::Backend;
use super::cache::{Cache, Claim, Lookup};
use super::peers::Peers;
use super::replay_log::{Entry, EvaluationId, ReplayLog};
use super::rewriting::MeasureRewriting;
use super::source::{Answer, Local, Workers};
use crate::optimizer::Capabilities;
use crate::search::config::Config;
use crate::search::journal::Journal;
use crate::search::observe::{Beat, Listener};
use crate::search::termination::StopReason;
use crate::{Cost, Error, Score, SearchSpace, Solution};

/// What all the lanes and threads of a round share.
pub struct Context<'a, S: SearchSpace, C: Cost> {
    pub space: &'a S,
    pub config: &'a Config<C>,
    pub capabilities: Capabilities,
    pub backend: Backend<'a, S::Point, C>,
    pub log: Option<&'a dyn ReplayLog<S::Point, C>>,
    pub cache: Option<&'a dyn Cache<S::Point, C>>,
    pub journal: Option<&'a dyn Journal<S::Point, C>>,
    /// How points are evaluated, if the objective may rewrite them.
    pub rewriting: Option<MeasureRewriting<S, C>>,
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

    pub(super) fn open_log(&self) -> Option<&'a dyn ReplayLog<S::Point, C>> {
        self.context.log.filter(|log| log.is_open() || self.context.backend.is_external())
    }

    /// Whether a lone point may go straight to the objective just now.
    pub fn is_direct(&self) -> bool {
        self.context.backend.calls_singly()
            && self.context.cache.is_none()
            && self.context.journal.is_none()
            && self.open_log().is_none()
    }

    /// A reply for each of `points`, which follow this lane's first `position` full evaluations,
    /// unless the search is about to end or must ask for it.
    pub fn answer(&mut self, position: u64, points: &[&S::Point], scenarios: &[u64]) -> Replies<C> {
        let log = self.open_log();
        let ids = self.identify(position, points, log);
        let request = Request { points, scenarios, ids: &ids, log };
        let mut replies = Vec::with_capacity(points.len());
        for index in 0..points.len() {
            replies.push(self.recall(&request, index));
        }
        // Whoever claimed a point in the cache may fail on it, and then it is tried again here.
        let mut is_retry = false;
        while self.ask(&request, is_retry, &mut replies)
            && !self.context.backend.is_external()
            && self.context.interruption().is_none()
        {
            is_retry = true;
        }
        replies
    }

    /// The reply that the log holds for the point at `index`, if the round is being played again.
    fn recall(&mut self, request: &Request<'_, S, C>, index: usize) -> Option<Reply<C>> {
        let Context { backend, cache, outer_lane, .. } = self.context;
        let (log, id) = (request.log?, request.ids[index]);
        let entry = log.recall(id)?;
        if let (Some(cache), Some(cost)) = (cache, &entry.cost) {
            cache.insert(request.points[index], id.fingerprint, outer_lane, cost.clone());
        }
        if backend.is_external() && id.position == self.told.len() as u64 {
            self.told.push(entry.clone());
        }
        Some(entry.into())
    }

    /// Gets the lacking `replies` from the cache or the backend, up to one that ends the search. It says
    /// whether it has waited in vain for another thread's answer.
    fn ask(&self, request: &Request<'_, S, C>, is_retry: bool, replies: &mut Replies<C>) -> bool {
        let Context { config, cache, outer_lane, .. } = self.context;
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for (index, reply) in replies.iter().enumerate() {
            match (reply, cache) {
                (Some(reply), _) if config.is_ended_by(&reply.answer) => break,
                (Some(_), _) => {}
                (None, None) => ours.push(Job { index, claim: None }),
                (None, Some(cache)) => {
                    let (point, fingerprint) =
                        (request.points[index], request.ids[index].fingerprint);
                    match cache.look_up(point, fingerprint, outer_lane, is_retry) {
                        Lookup::Ours(claim) => ours.push(Job { index, claim: Some(claim) }),
                        Lookup::Theirs(slot) => theirs.push((index, slot)),
                    }
                }
            }
        }
        self.fetch(request, &ours, replies);
        // To wait for others while holding claims could deadlock.
        drop(ours);

        let mut has_waited_in_vain = false;
        for (index, slot) in &theirs {
            let Some(cost) = slot.wait() else {
                has_waited_in_vain = true;
                continue;
            };
            let entry = Entry { cost: Some(cost), cached: true };
            request.record(*index, entry.clone());
            replies[*index] = Some(entry.into());
        }
        has_waited_in_vain
    }

    /// Has the backend do these `jobs`. In ask and tell they go in the log as wanted.
    fn fetch(&self, request: &Request<'_, S, C>, jobs: &[Job<C>], replies: &mut Replies<C>) {
        let context = &self.context;
        if let Some(log) = request.log.filter(|_| context.backend.is_external()) {
            for &Job { index, .. } in jobs {
                log.want(request.ids[index], request.points[index], request.scenario(index));
            }
            return;
        }
        if jobs.is_empty() {
            return;
        }
        let (mut points, mut scenarios) = (Vec::with_capacity(jobs.len()), Vec::new());
        for job in jobs {
            points.push(request.points[job.index]);
            if let Some(scenario) = request.scenario(job.index) {
                scenarios.push(scenario);
            }
        }
        let on_answer = |nth: usize, answer: &Answer<C>, took| {
            context.write_journal(points[nth], answer, took);
            context.hear(request, &jobs[nth], answer)
        };
        let is_timed = context.journal.is_some();
        let answers = context.backend.fetch(
            self.workers,
            self.local,
            &points,
            &scenarios,
            is_timed,
            &on_answer,
        );
        for (nth, answer) in answers.into_iter().take(jobs.len()).enumerate() {
            replies[jobs[nth].index] = Some(Reply { answer, cached: false });
        }
    }

    /// The ids of `points`, or none if nothing would read them.
    pub(super) fn identify(
        &self,
        position: u64,
        points: &[&S::Point],
        log: Option<&dyn ReplayLog<S::Point, C>>,
    ) -> Vec<EvaluationId> {
        if log.is_none() && self.context.cache.is_none() {
            return Vec::new();
        }
        let since = Instant::now();
        let mut ids = Vec::with_capacity(points.len());
        for (position, point) in (position..).zip(points) {
            let fingerprint = self.context.space.fingerprint(point);
            ids.push(EvaluationId { lane: self.lane, position, fingerprint });
        }
        if let Some(log) = log {
            log.charge(points.len(), since);
        }
        ids
    }
}

/// Some points whose costs are wanted together.
struct Request<'a, S: SearchSpace, C> {
    points: &'a [&'a S::Point],
    /// A scenario for each point, or none.
    scenarios: &'a [u64],
    /// An id for each point, if there is a log or a cache.
    ids: &'a [EvaluationId],
    log: Option<&'a dyn ReplayLog<S::Point, C>>,
}

impl<S: SearchSpace, C> Request<'_, S, C> {
    fn scenario(&self, index: usize) -> Option<u64> {
        self.scenarios.get(index).copied()
    }

    /// Puts the answer for the point at `index` in the log, if that is open.
    fn record(&self, index: usize, entry: Entry<C>) {
        if let Some(log) = self.log {
            log.record(self.ids[index], self.points[index], self.scenario(index), entry);
        }
    }
}

/// A point of a request that the backend is to evaluate.
struct Job<C> {
    index: usize,
    /// The point's place in the cache, on which other threads may be waiting.
    claim: Option<Claim<C>>,
}

impl<S: SearchSpace, C: Cost> Context<'_, S, C> {
    /// Passes on the `answer` to a `job` as it comes, on any thread, and says whether more are wanted.
    fn hear(&self, request: &Request<'_, S, C>, job: &Job<C>, answer: &Answer<C>) -> bool {
        let cost = answer.as_ref().ok();
        if self.is_worth_logging(answer) {
            request.record(job.index, Entry { cost: cost.cloned(), cached: false });
        }
        if let Some(claim) = &job.claim {
            claim.fill(cost.cloned());
        }
        // One sample is no best point.
        self.tell_listener(
            request.points[job.index],
            cost.filter(|_| request.scenarios.is_empty()),
        );
        self.wants_more_after(answer)
    }

    /// Writes a call of the objective in any journal, or else ends the search.
    pub fn write_journal(&self, point: &S::Point, answer: &Answer<C>, took: Duration) {
        if let Some(journal) = self.journal.filter(|_| !matches!(answer, Err(Error::Interrupted)))
            && let Err(error) = journal.write(point, answer, took)
        {
            self.config.abort.raise(error);
        }
    }

    /// A failure that ends the search is not logged, so that a resumed search tries it again.
    pub(super) fn is_worth_logging(&self, answer: &Answer<C>) -> bool {
        answer.as_ref().err().is_none_or(|error| self.config.tolerates(error))
    }

    /// Tells any listener of one evaluation.
    pub(super) fn tell_listener(&self, point: &S::Point, cost: Option<&C>) {
        if let Some(listener) = self.listener {
            let score = &Score::of(cost.cloned(), self.config.direction);
            listener(Beat { now: Instant::now(), evaluations: 1, score }, Some(point));
        }
    }

    pub(super) fn wants_more_after(&self, answer: &Answer<C>) -> bool {
        !self.config.is_ended_by(answer) && self.interruption().is_none()
    }
}
