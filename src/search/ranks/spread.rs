//! Every rank runs the same search, but only its own share of the lanes.

use std::any::{Any, TypeId};
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Transport;
use super::wire::{End, Phase, blame, decode, encode, is_of};
use crate::search::checkpoint::envelope::Books;
use crate::search::lab::{AnyLane, Ending, Lane, Peers};
use crate::search::rules::Rules;
use crate::{Cost, Owned, Result, SearchSpace};

/// The other ranks, for lanes whose states are of the type `T`.
pub(super) struct Spread<'a, T> {
    ranks: &'a dyn Transport,
    states: PhantomData<fn(T)>,
}

/// A [`Lane`] on its travels: its index, state, page and ending.
type Parcel<T, P, C> = (usize, Option<T>, Books<P, C>, Option<End<P>>);

impl<'a, T> Spread<'a, T> {
    pub fn new(ranks: &'a dyn Transport) -> Self {
        Self { ranks, states: PhantomData }
    }
}

impl<T, S, C> Peers<S, C> for Spread<'_, T>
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
        rules: &Rules<C>,
    ) -> Option<Ending<S::Point>> {
        let parcels = lanes.iter().map(|Lane { index, state, page, ending }| {
            let state = state.as_ref().and_then(|state| state.downcast_ref::<T>());
            (*index, state, Books::of(page, 0), End::of(ending))
        });
        let all = self.ranks.all_gather(&encode(Phase::Playing, &parcels.collect::<Vec<_>>()));
        let mut unpack = |rank: usize, bytes: &[u8]| -> Result<()> {
            for (index, state, books, end) in decode::<Vec<Parcel<T, Owned<S>, C>>>(rank, bytes)? {
                lanes.push(Lane {
                    index,
                    state: state.map(|state| Box::new(state) as Box<dyn Any + Send>),
                    page: books.open(space, rules).map_err(|fault| blame(rank, fault))?.ledger,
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
