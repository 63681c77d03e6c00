//! Rank 0 hands out points, and the other ranks evaluate them.

use std::borrow::Borrow;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::handshake;
use super::wire::{Cause, Phase, Transport, decode, encode, is_of};
use crate::search::evaluator::{Answer, Backend, OnAnswer, Source};
use crate::search::observe::Observer;
use crate::search::run::UserParts;
use crate::search::search_error::SearchResult;
use crate::search::setup::Setup;
use crate::{CostOf, Error, Objective, Optimizer, Owned, Point, SearchSpace};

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
    setup.config.all_cores = false;
    setup.share_batches();
    setup.pool = None;
    let mut run = handshake::open(user, setup, ranks, ranks.rank() == 0)?;
    if ranks.rank() == 0 {
        let farm = |points: &[&S::Point], scenarios: &[u64], on_answer: OnAnswer<'_, _>| {
            hand_out(ranks, points, scenarios, on_answer)
        };
        let backend = if ranks.size() > 1 { Backend::Farm(&farm) } else { run.driver.backend };
        while run.step_with(backend, None) {}
        for worker in 1..ranks.size() {
            ranks.send(worker, &encode(Phase::Parting, &()));
        }
    } else {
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
    let mut free: Vec<_> = (1..ranks.size()).rev().collect();
    let mut tasks = vec![0; ranks.size()];
    let (mut answers, mut go_on) = (Vec::new(), true);
    loop {
        while let Some(&point) = points.get(answers.len()).filter(|_| go_on)
            && let Some(worker) = free.pop()
        {
            ranks.send(
                worker,
                &encode(Phase::Playing, &(point.to_owned(), scenarios.get(answers.len()))),
            );
            tasks[worker] = answers.len();
            answers.push(None);
        }
        if free.len() + 1 == ranks.size() {
            return answers.into_iter().flatten().collect();
        }
        let (worker, bytes) = ranks.receive();
        let reply = decode::<Result<C, Cause>>(worker, &bytes);
        let answer = reply.and_then(|reply| reply.map_err(|cause| cause.into_error(worker)));
        go_on &= on_answer(tasks[worker], &answer);
        answers[tasks[worker]] = Some(answer);
        free.push(worker);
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
