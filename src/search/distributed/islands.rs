//! Every rank runs the same search, but only its own share of the lanes.

use std::any::{Any, TypeId};
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::handshake;
use super::wire::{End, Phase, SentRecord, Transport, blame, decode, encode, is_of};
use crate::search::config::Config;
use crate::search::evaluator::{AnyLane, Lane, Peers};
use crate::search::observe::Observer;
use crate::search::run::UserParts;
use crate::search::search_error::SearchResult;
use crate::search::setup::Setup;
use crate::search::termination::Ending;
use crate::{Cost, CostOf, Error, Islands, Objective, Optimizer, Owned, Result, SearchSpace};

pub fn run_spread<O, S, A, W>(
    user: UserParts<O, S, W>,
    setup: Setup<S, Islands<A>, CostOf<O, S>>,
    ranks: &dyn Transport,
) -> SearchResult<S::Point, CostOf<O, S>>
where
    O: Objective<S>,
    S: SearchSpace,
    A: Optimizer<S, State<CostOf<O, S>>: Serialize + DeserializeOwned>,
    W: Observer<S::Point, CostOf<O, S>>,
    Owned<S>: Serialize + DeserializeOwned,
    CostOf<O, S>: Serialize + DeserializeOwned,
{
    if let Some((path, _)) = &setup.journal {
        let expected = "left out for `run_spread`, whose ranks hear only of their own evaluations";
        return Err(Error::setting("log_to", path.display(), expected).into());
    }
    let mut run = handshake::open(user, setup, ranks, true)?;
    let peers = OtherRanks::<A::State<CostOf<O, S>>> { ranks, states: PhantomData };
    while run.step_with(run.driver.backend, (ranks.size() > 1).then_some(&peers)) {}
    handshake::part(run, ranks)
}

/// The other ranks, for lanes whose states are of the type `T`.
struct OtherRanks<'a, T> {
    ranks: &'a dyn Transport,
    states: PhantomData<fn(T)>,
}

/// A [`Lane`] as it is sent: its fields in order.
type Message<T, P, C> = (usize, Option<T>, u64, SentRecord<P, C>, Option<End<P>>);

impl<T, S, C> Peers<S, C> for OtherRanks<'_, T>
where
    T: Serialize + DeserializeOwned + Send + 'static,
    S: SearchSpace,
    C: Cost + Serialize + DeserializeOwned,
    Owned<S>: Serialize + DeserializeOwned,
{
    fn agree_on(&self, left: Option<u64>) -> Option<Option<u64>> {
        let all = self.ranks.all_gather(&encode(Phase::Playing, &left));
        decode(0, &all[0]).ok().filter(|_| all.iter().all(|bytes| is_of(Phase::Playing, bytes)))
    }

    fn our_lanes(&self, state: TypeId, count: usize) -> Option<Vec<usize>> {
        let ours = (self.ranks.rank()..count).step_by(self.ranks.size());
        (state == TypeId::of::<T>()).then(|| ours.collect())
    }

    fn trade(
        &self,
        lanes: &mut Vec<AnyLane<S::Point, C>>,
        space: &S,
        config: &Config<C>,
    ) -> Option<Ending<S::Point>> {
        let messages = lanes.iter().map(|Lane { index, state, idle, record, ending }| {
            let state = state.as_ref().and_then(|state| state.downcast_ref::<T>());
            (*index, state, *idle, SentRecord::of(record), End::of(ending))
        });
        let all = self.ranks.all_gather(&encode(Phase::Playing, &messages.collect::<Vec<_>>()));
        let mut unpack = |rank: usize, bytes: &[u8]| -> Result<()> {
            for (index, state, idle, record, end) in
                decode::<Vec<Message<T, Owned<S>, C>>>(rank, bytes)?
            {
                let record = record.open(space, config).map_err(|fault| blame(rank, fault))?;
                lanes.push(Lane {
                    index,
                    state: state.map(|state| Box::new(state) as Box<dyn Any + Send>),
                    idle,
                    record,
                    ending: end.map(|end| end.into_ending(rank)),
                });
            }
            Ok(())
        };
        let mut ending = None;
        for (rank, bytes) in all.iter().enumerate().filter(|(rank, _)| *rank != self.ranks.rank()) {
            if !is_of(Phase::Playing, bytes) {
                ending.get_or_insert(Ending::Waiting);
            } else if let Err(error) = unpack(rank, bytes) {
                ending = Some(Ending::Failed(error, None));
            }
        }
        lanes.sort_by_key(|lane| lane.index);
        ending
    }
}
