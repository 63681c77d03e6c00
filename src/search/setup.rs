//! What a search is made of, before it starts and after.

use std::borrow::{Borrow, BorrowMut};
use std::path::PathBuf;

use super::all_cores::AdvanceWalks;
#[cfg(feature = "checkpoint")]
use super::checkpoint::Checkpoint;
use super::config::Config;
use super::evaluator::{Backend, BoxedCache, BoxedReplayLog, Evaluator, Found, MeasureRewriting};
use super::journal::Journal;
use super::known::KnownStart;
use super::record::Kept;
use super::termination::Patience;
use crate::error::ensure_within;
use crate::optimizer::{Halt, ensure_room, room_for};
use crate::panics::guarded;
use crate::threads::ThreadPool;
use crate::{Cost, Error, MAX_SIZE, Optimizer, Owned, Result, Rng, Score, SearchSpace, Solution};

/// A walk wastes few evaluations on a batch of this many, as most moves are refused anyway.
const USUAL_BATCH: usize = 8;

type BoxedJournal<S, C> = Box<dyn Journal<<S as SearchSpace>::Point, C>>;
type NewCache<S, C> = fn(&S, usize) -> BoxedCache<<S as SearchSpace>::Point, C>;
type NewKept<S, C> = fn(&S, Option<usize>) -> Kept<<S as SearchSpace>::Point, C>;
type NewReplayLog<S, C> = fn() -> BoxedReplayLog<<S as SearchSpace>::Point, C>;
type EnterKnown<S, C> =
    fn(&mut Evaluator<'_, S, C>, &[Found<S, C>]) -> Result<Vec<Found<S, C>>, Halt>;

/// The parts of the driver that only some settings need. Each setter plugs in its own, so a program
/// compiles only those that it asks for.
pub struct Optional<S: SearchSpace, A: Optimizer<S>, C: Cost> {
    pub advance_walks: Option<AdvanceWalks<S, A, C>>,
    pub cache: Option<NewCache<S, C>>,
    pub replay_log: Option<NewReplayLog<S, C>>,
    pub kept: Option<NewKept<S, C>>,
    pub enter_known: Option<EnterKnown<S, C>>,
    pub rewriting: Option<MeasureRewriting<S, C>>,
}

pub struct Setup<S: SearchSpace, A: Optimizer<S>, C: Cost> {
    pub space: S,
    pub optimizer: A,
    pub config: Config<C>,
    /// The warm starts that are yet to be evaluated.
    pub starts: Vec<Owned<S>>,
    /// Brings one of those into the space, if the problem knows how.
    pub adapt_start: Option<fn(&S, &mut S::Point)>,
    /// The starts whose costs are known, and that are yet to be taken in.
    pub known: Vec<KnownStart<S, C>>,
    /// Why files of warm starts could not be read, each with its path if it is just missing.
    pub unread_starts: Vec<(Error, Option<PathBuf>)>,
    pub journal: Option<(PathBuf, BoxedJournal<S, C>)>,
    pub pool: Option<ThreadPool>,
    pub optional: Optional<S, A, C>,
    #[cfg(feature = "checkpoint")]
    pub checkpoint: Option<Checkpoint<S, A, C>>,
}

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Setup<S, A, C> {
    pub fn new(space: S, optimizer: A) -> Self {
        Self {
            space,
            optimizer,
            config: Config::new(),
            starts: Vec::new(),
            known: Vec::new(),
            unread_starts: Vec::new(),
            journal: None,
            adapt_start: None,
            pool: None,
            optional: Optional {
                advance_walks: None,
                cache: None,
                replay_log: None,
                kept: None,
                enter_known: None,
                rewriting: None,
            },
            #[cfg(feature = "checkpoint")]
            checkpoint: None,
        }
    }

    pub fn validate(&mut self) -> Result<()> {
        for (error, missing) in std::mem::take(&mut self.unread_starts) {
            // A program that goes on from its own log has none the first time.
            if missing.is_none() || missing.as_ref() != self.journal.as_ref().map(|(path, _)| path)
            {
                return Err(error);
            }
        }
        ensure_within("size", self.space.size(), 0..=MAX_SIZE)?;
        self.space.validate()?;
        if let Some(adapt) = self.adapt_start {
            for start in &mut self.starts {
                adapt(&self.space, start.borrow_mut());
            }
        }
        let Self { space, optimizer, config, .. } = &*self;
        optimizer.validate(space)?;
        optimizer.validate_objectives(C::OBJECTIVES)?;
        ensure_room("population", optimizer.capacity(space), 0, space)?;
        config.validate(space)?;
        for (index, start) in self.all_starts().into_iter().enumerate() {
            if let Some(fault) = space.fault(start) {
                return Err(Error::Start { index, fault });
            }
        }
        Ok(())
    }

    pub fn open_journal(&mut self) -> Result<()> {
        let Some((_, journal)) = &mut self.journal else { return Ok(()) };
        guarded(|| journal.open(self.space.sample(&mut Rng::new(0)).borrow()))?
    }

    pub fn journal(&self) -> Option<&dyn Journal<S::Point, C>> {
        self.journal.as_ref().map(|(_, journal)| journal.as_ref())
    }

    /// Gives the search a batch that is worth sharing, unless the user has set one.
    pub fn share_batches(&mut self) {
        let points = match self.config.threads {
            Some(1) if self.config.all_cores && !self.config.is_batched => 1,
            threads => USUAL_BATCH.next_multiple_of(threads.unwrap_or(1).max(1)),
        };
        self.config.batch.get_or_insert(points.min(room_for(&self.space)));
    }

    /// The search's patience, for a cost that may have a violation that `is_priced`.
    pub fn patience(&self, is_priced: bool) -> Patience {
        let points = self.optimizer.capacity(&self.space).max(self.config.batch());
        self.config.limits.patience(&self.space, points, is_priced)
    }

    /// The warm starts that are yet to be taken in.
    fn all_starts(&self) -> Vec<&S::Point> {
        let mut points: Vec<&S::Point> = Vec::new();
        for start in &self.starts {
            points.push(start.borrow());
        }
        for (start, _) in &self.known {
            points.push(start.borrow());
        }
        points
    }

    pub fn first_start(&self) -> Option<&S::Point> {
        self.all_starts().first().copied()
    }

    pub fn known_solutions(&self) -> Vec<Found<S, C>> {
        let scored = |(point, cost): &KnownStart<S, C>| {
            Solution::new(point.clone(), Score::of(cost.clone(), self.config.direction))
        };
        self.known.iter().map(scored).collect()
    }

    pub fn has_starts(&self) -> bool {
        !self.starts.is_empty() || !self.known.is_empty()
    }

    /// The fingerprints of the warm starts that are yet to be taken in.
    pub fn start_fingerprints(&self) -> Vec<u64> {
        self.all_starts().iter().map(|start| self.space.fingerprint(start)).collect()
    }

    /// How this process gets a cost from the objective.
    pub fn backend(&self) -> Backend<'static, S::Point, C> {
        match self.pool {
            _ if self.config.is_external => Backend::External,
            _ if self.config.is_batched => Backend::Batch,
            Some(_) => Backend::Threads,
            None => Backend::Inline,
        }
    }
}
