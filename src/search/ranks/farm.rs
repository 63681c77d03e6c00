//! Rank 0 hands out points, and the other ranks evaluate them.

use std::borrow::Borrow;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Transport;
use super::wire::{Cause, Phase, decode, encode, is_of};
use crate::search::lab::{Answer, Hearer, call};
use crate::{CostOf, Objective, Owned, Point, SearchSpace};

/// The answers for the first few of `points`: all, unless `hear` calls them off. Whatever has been
/// handed out is waited for, so the answers have no holes and the workers are left idle.
pub(super) fn hand_out<P: ?Sized + Point<Owned: Serialize>, C: DeserializeOwned>(
    ranks: &dyn Transport,
    points: &[&P],
    hear: Hearer<'_, C>,
) -> Vec<Answer<C>> {
    let mut free: Vec<_> = (1..ranks.size()).rev().collect();
    let mut tasks = vec![0; ranks.size()];
    let (mut answers, mut go_on) = (Vec::new(), true);
    loop {
        while let Some(&point) = points.get(answers.len()).filter(|_| go_on)
            && let Some(worker) = free.pop()
        {
            ranks.send(worker, &encode(Phase::Playing, &point.to_owned()));
            tasks[worker] = answers.len();
            answers.push(None);
        }
        if free.len() + 1 == ranks.size() {
            return answers.into_iter().flatten().collect();
        }
        let (worker, bytes) = ranks.receive();
        let reply = decode::<Result<C, Cause>>(worker, &bytes);
        let answer = reply.and_then(|reply| reply.map_err(|cause| cause.into_error(worker)));
        go_on &= hear(tasks[worker], &answer);
        answers[tasks[worker]] = Some(answer);
        free.push(worker);
    }
}

pub(super) fn dismiss(ranks: &dyn Transport) {
    (1..ranks.size()).for_each(|worker| ranks.send(worker, &encode(Phase::Parting, &())));
}

/// Evaluates whatever rank 0 sends, until it is dismissed.
pub(super) fn serve<O: Objective<S>, S: SearchSpace>(ranks: &dyn Transport, objective: &O)
where
    Owned<S>: DeserializeOwned,
    CostOf<O, S>: Serialize,
{
    loop {
        let (_, bytes) = ranks.receive();
        if is_of(Phase::Parting, &bytes) {
            return;
        }
        let point = decode::<Owned<S>>(0, &bytes);
        let answer = point.and_then(|point| call::<O, S>(objective, point.borrow()));
        ranks.send(0, &encode(Phase::Playing, &answer.as_ref().map_err(Cause::of)));
    }
}
