//! One search run by several processes, which are called ranks.
//!
//! Every rank opens the search, plays its part, and then parts with the others. A rank may start
//! to part at any time: whoever gathers next sees that and follows, so that nobody is left waiting.

mod farm;
mod meeting;
mod spread;
mod wire;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::lab::{Hearer, Remote};
use super::settings::shared_batch;
use super::{Observer, Search, SearchResult};
use crate::{CostOf, Islands, Objective, Optimizer, Owned, SearchSpace};

/// Carries bytes between the processes that run one search. The crate `microbat-mpi` has one.
///
/// A search calls it only from the thread that runs the search. No method can fail: a transport
/// that loses a rank must end them all, and the search then restarts from its checkpoint.
pub trait Transport: Sync {
    /// This process's number, from 0.
    fn rank(&self) -> usize;

    /// How many processes there are.
    fn size(&self) -> usize;

    /// Waits until every rank has called this, and returns the bytes of each, in order of rank.
    /// A search never sends no bytes, so a rank that will not join it can say so by sending none.
    fn all_gather(&self, bytes: &[u8]) -> Vec<Vec<u8>>;

    /// Sends `bytes` to `rank`. It may wait until they are received.
    fn send(&self, rank: usize, bytes: &[u8]);

    /// Waits for the next bytes that any rank sends to this one, and returns them with that rank.
    fn receive(&self) -> (usize, Vec<u8>);
}

impl<O, S, A, W> Search<O, S, A, W>
where
    O: Objective<S>,
    S: SearchSpace,
    A: Optimizer<S>,
    W: Observer<S::Point, CostOf<O, S>>,
    Owned<S>: Serialize + DeserializeOwned,
    CostOf<O, S>: Serialize + DeserializeOwned,
{
    /// As [`run`](Self::run), but rank 0 searches while the others evaluate, each taking the next
    /// point as it falls free: for slow objectives. Every rank must call this with the same search,
    /// and every rank gets the result.
    ///
    /// The default [`batch`](Self::batch) is 8, as with threads, and the result is that of `run`
    /// with the same batch on any number of ranks. Only rank 0 observes, heeds a cancel and touches
    /// the checkpoint, and [`threads`](Self::threads) are not used.
    ///
    /// # Errors
    /// As `run`, on every rank; or [`Error::Rank`](crate::Error::Rank).
    pub fn run_farmed(mut self, ranks: &impl Transport) -> SearchResult<S::Point, CostOf<O, S>> {
        self.settings.batch.get_or_insert(shared_batch(&self.space));
        self.settings.threads = None;
        let mut run = meeting::open(self, ranks, ranks.rank() == 0)?;
        if ranks.rank() == 0 {
            let farm =
                |points: &[&S::Point], hear: Hearer<'_, _>| farm::hand_out(ranks, points, hear);
            let remote = Remote { farm: (ranks.size() > 1).then_some(&farm), peers: None };
            while run.step_with(&remote) {}
            farm::dismiss(ranks);
        } else {
            farm::serve(ranks, &run.objective);
        }
        meeting::part(run, ranks)
    }
}

impl<O, S, A, W> Search<O, S, Islands<A>, W>
where
    O: Objective<S>,
    S: SearchSpace,
    A: Optimizer<S, State<CostOf<O, S>>: Serialize + DeserializeOwned>,
    W: Observer<S::Point, CostOf<O, S>>,
    Owned<S>: Serialize + DeserializeOwned,
    CostOf<O, S>: Serialize + DeserializeOwned,
{
    /// As [`run`](Self::run), with the islands dealt out among the ranks, each of which uses its own
    /// [`threads`](Self::threads). Every rank must call this with the same search, and every rank
    /// gets the result, which is that of `run` on any number of ranks.
    ///
    /// An error, a cancel or the time limit on one rank ends the others when their islands next
    /// trade. Only rank 0 touches the checkpoint.
    ///
    /// # Errors
    /// As `run`, on every rank; or [`Error::Rank`](crate::Error::Rank).
    pub fn run_spread(self, ranks: &impl Transport) -> SearchResult<S::Point, CostOf<O, S>> {
        let mut run = meeting::open(self, ranks, true)?;
        let peers = spread::Spread::<A::State<CostOf<O, S>>>::new(ranks);
        while run.step_with(&Remote { farm: None, peers: (ranks.size() > 1).then_some(&peers) }) {}
        meeting::part(run, ranks)
    }
}
