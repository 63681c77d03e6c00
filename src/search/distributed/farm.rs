//! Rank 0 hands out points, and the other ranks evaluate them.

use std::borrow::Borrow;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::handshake;
use super::wire::{Cause, Phase, Transport, decode, encode, is_of};
use crate::objective::watch::lend;
use crate::search::driver::{Ended, Host, Workforce};
use crate::search::evaluator::{Answer, Backend, OnAnswer, Source};
use crate::search::observe::Observer;
use crate::search::run::UserParts;
use crate::search::search_error::SearchResult;
use crate::search::setup::Setup;
use crate::{Cost, CostOf, Error, Objective, Optimizer, Owned, Point, SearchSpace, Solution};

pub fn run_farmed<O, S, A, W>(
    user: UserParts<O, S, W>,
    mut setup: Setup<S, A, CostOf<O, S>>,
    ranks: &dyn Transport,
) -> SearchResult<S::Point, CostOf<O, S>>
where
    O: Objective<S>,
    S: SearchSpace,
    A: Optimizer<S>,
    W: Observer<S::Point, CostOf<O, S>>,
    Owned<S>: Serialize + DeserializeOwned,
    CostOf<O, S>: Serialize + DeserializeOwned,
{
    if setup.config.is_improving {
        let expected =
            "another kind for `run_farmed`, whose ranks send back no points; `run_spread` takes it";
        return Err(Error::setting("objective", "`Improving`", expected).into());
    }
    // The batch must not follow the cores, which may differ from rank to rank.
    let is_asynchronous = std::mem::take(&mut setup.config.all_cores);
    setup.config.threads = None;
    setup.share_batches();
    setup.pool = None;
    let mut run = handshake::open(user, setup, ranks, ranks.rank() == 0)?;
    if ranks.rank() == 0 {
        let farm = |points: &[&S::Point], scenarios: &[u64], on_answer: OnAnswer<'_, _>| {
            hand_out(ranks, points, scenarios, on_answer)
        };
        let backend = if ranks.size() > 1 { Backend::Farm(&farm) } else { run.driver.backend };
        let is_asynchronous =
            is_asynchronous && ranks.size() > 1 && run.driver.can_be_asynchronous();
        while run.driver.ending.is_none() {
            if is_asynchronous && !run.driver.has_answers_to_replay() {
                let workers = &mut Ranks::new(ranks);
                run.with_host(&mut |driver, host| {
                    driver.dispatch(Host { backend, ..host }, workers, Duration::ZERO)
                });
            } else {
                run.step_with(backend, None);
            }
        }
        for worker in 1..ranks.size() {
            ranks.send(worker, &encode(Phase::Parting, &()));
        }
    } else {
        let _watch = lend(run.driver.setup.config.watch.as_ref());
        serve(ranks, &run.user.objective);
    }
    handshake::part(run, ranks)
}

/// The answers for the first few of `points`: all, unless `on_answer` calls them off. Whatever has been
/// handed out is waited for, so the answers have no holes and the workers are left idle.
fn hand_out<P: ?Sized + Point<Owned: Serialize>, C: DeserializeOwned>(
    ranks: &dyn Transport,
    points: &[&P],
    scenarios: &[u64],
    on_answer: OnAnswer<'_, C>,
) -> Vec<Answer<C>> {
    let (mut workers, mut answers, mut go_on) = (Ranks::new(ranks), Vec::new(), true);
    loop {
        while let Some(&point) =
            points.get(answers.len()).filter(|_| go_on && !workers.free.is_empty())
        {
            workers.send(
                answers.len() as u64,
                &point.to_owned(),
                scenarios.get(answers.len()).copied(),
            );
            answers.push(None);
        }
        if workers.free.len() + 1 == ranks.size() {
            return answers.into_iter().flatten().collect();
        }
        let Ended { id, answer, took } = workers.receive();
        go_on &= on_answer(id as usize, &answer, took);
        answers[id as usize] = Some(answer);
    }
}

/// The ranks that evaluate, as rank 0 sees them.
struct Ranks<'a> {
    ranks: &'a dyn Transport,
    free: Vec<usize>,
    /// For each rank, the id of its latest job and when that was sent.
    jobs: Vec<(u64, Instant)>,
}

impl<'a> Ranks<'a> {
    fn new(ranks: &'a dyn Transport) -> Self {
        let jobs = vec![(0, Instant::now()); ranks.size()];
        Self { ranks, free: (1..ranks.size()).rev().collect(), jobs }
    }

    fn send(&mut self, id: u64, point: &impl Serialize, scenario: Option<u64>) {
        let worker = self.free.pop().expect("a worker is free");
        self.jobs[worker] = (id, Instant::now());
        self.ranks.send(worker, &encode(Phase::Playing, &(point, scenario)));
    }

    fn receive<C: DeserializeOwned>(&mut self) -> Ended<C> {
        let (worker, bytes) = self.ranks.receive();
        let reply = decode::<Result<C, Cause>>(worker, &bytes);
        let answer = reply.and_then(|reply| reply.map_err(|cause| cause.into_error(worker)));
        self.free.push(worker);
        let (id, sent) = self.jobs[worker];
        Ended { id, answer, took: sent.elapsed() }
    }
}

impl<P, C> Workforce<Solution<P, C>, C> for Ranks<'_>
where
    P: ?Sized + Point<Owned: Serialize>,
    C: Cost + DeserializeOwned,
{
    fn size(&self) -> usize {
        self.ranks.size() - 1
    }

    fn start(&mut self, id: u64, point: &Solution<P, C>) {
        self.send(id, point.owned_point(), None);
    }

    /// A transport cannot say whether a message has come without waiting for it.
    fn next_ended(&mut self, may_wait: bool) -> Option<Ended<C>> {
        may_wait.then(|| self.receive())
    }
}

/// Evaluates whatever rank 0 sends, until it is dismissed.
fn serve<O: Objective<S>, S: SearchSpace>(ranks: &dyn Transport, objective: &O)
where
    Owned<S>: DeserializeOwned,
    CostOf<O, S>: Serialize,
{
    loop {
        let (_, bytes) = ranks.receive();
        if is_of(Phase::Parting, &bytes) {
            return;
        }
        let task = decode::<(Owned<S>, Option<u64>)>(0, &bytes);
        let answer = task.and_then(|(point, scenario)| objective.cost_of(point.borrow(), scenario));
        ranks.send(0, &encode(Phase::Playing, &answer.as_ref().map_err(Cause::of)));
    }
}
