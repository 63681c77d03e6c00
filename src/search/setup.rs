//! What a search is made of, before it starts and after.

use std::borrow::Borrow;

use super::all_cores::AdvanceWalks;
#[cfg(feature = "checkpoint")]
use super::checkpoint::Checkpoint;
use super::config::Config;
use super::evaluator::{Backend, BoxedCache, Found};
use super::termination::Patience;
use crate::error::ensure_within;
use crate::optimizer::{ensure_room, room_for};
use crate::threads::ThreadPool;
use crate::{
    Cost, CostOf, Error, MAX_SIZE, Objective, Optimizer, Owned, Result, Score, SearchSpace,
    Solution,
};

/// A walk wastes few evaluations on a batch of this many, as most moves are refused anyway.
const USUAL_BATCH: usize = 8;

type NewCache<S, C> = fn(&S, usize) -> BoxedCache<<S as SearchSpace>::Point, C>;

/// A warm start, and the cost that it is said to have unless it failed.
pub type KnownStart<S, C> = (Owned<S>, Option<C>);

pub struct Setup<O: Objective<S>, S: SearchSpace, A: Optimizer<S>> {
    pub objective: O,
    pub space: S,
    pub optimizer: A,
    pub config: Config<CostOf<O, S>>,
    /// The warm starts that are yet to be evaluated.
    pub starts: Vec<Owned<S>>,
    /// Those whose costs are known, and that are yet to be taken in.
    pub known: Vec<KnownStart<S, CostOf<O, S>>>,
    /// Why a file of warm starts could not be read.
    pub unread_starts: Option<Error>,
    pub pool: Option<ThreadPool<O>>,
    /// The settings that need these two fill them in, so that no other program compiles their code.
    pub advance_walks: Option<AdvanceWalks<O, S, A>>,
    pub cache: Option<NewCache<S, CostOf<O, S>>>,
    #[cfg(feature = "checkpoint")]
    pub checkpoint: Option<Checkpoint<S, A, CostOf<O, S>>>,
}

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>> Setup<O, S, A> {
    pub fn new(objective: O, space: S, optimizer: A) -> Self {
        Self {
            objective,
            space,
            optimizer,
            config: Config { is_noisy: O::MAY_BE_NOISY, ..Config::new() },
            starts: Vec::new(),
            known: Vec::new(),
            unread_starts: None,
            pool: None,
            advance_walks: None,
            cache: None,
            #[cfg(feature = "checkpoint")]
            checkpoint: None,
        }
    }

    pub fn validate(&mut self) -> Result<()> {
        if let Some(error) = self.unread_starts.take() {
            return Err(error);
        }
        let Self { space, optimizer, config, .. } = &*self;
        ensure_within("size", space.size(), 0..=MAX_SIZE)?;
        space.validate()?;
        optimizer.validate(space)?;
        optimizer.validate_objectives(CostOf::<O, S>::OBJECTIVES)?;
        ensure_room("population", optimizer.capacity(space), 0, space)?;
        config.validate(space)?;
        self.all_starts().enumerate().try_for_each(|(index, start)| {
            space.fault(start).map_or(Ok(()), |fault| Err(Error::Start { index, fault }))
        })
    }

    /// Gives the search a batch that is worth sharing, unless the user has set one.
    pub fn share_batches(&mut self) {
        let points = match self.config.threads.filter(|_| self.config.all_cores) {
            Some(1) if !self.objective.is_batched() => 1,
            cores => USUAL_BATCH.next_multiple_of(cores.unwrap_or(1)),
        };
        self.config.batch.get_or_insert(points.min(room_for(&self.space)));
    }

    pub fn patience(&self) -> [Patience; 2] {
        let points = self.optimizer.capacity(&self.space).max(self.config.batch());
        [false, true].map(|is_priced| self.config.limits.patience(&self.space, points, is_priced))
    }

    /// The warm starts that are yet to be taken in.
    pub fn all_starts(&self) -> impl Iterator<Item = &S::Point> {
        self.starts.iter().chain(self.known.iter().map(|(point, _)| point)).map(Borrow::borrow)
    }

    pub fn known_solutions(&self) -> Vec<Found<O, S>> {
        let scored = |(point, cost): &KnownStart<S, CostOf<O, S>>| {
            Solution::new(point.clone(), Score::of(cost.clone(), self.config.direction))
        };
        self.known.iter().map(scored).collect()
    }

    pub fn has_starts(&self) -> bool {
        self.all_starts().next().is_some()
    }

    /// The fingerprints of those starts.
    pub fn start_fingerprints(&self) -> Vec<u64> {
        self.all_starts().map(|start| self.space.fingerprint(start)).collect()
    }

    /// How this process gets a cost from the objective.
    pub fn backend(&self) -> Backend<'static, S::Point, CostOf<O, S>> {
        match self.pool {
            _ if self.objective.is_batched() => Backend::Batch,
            Some(_) => Backend::Threads,
            None => Backend::Inline,
        }
    }
}
