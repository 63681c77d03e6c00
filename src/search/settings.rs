//! What a search has been told, and how that is checked and turned into a run.

use std::borrow::Borrow;
use std::hash::{BuildHasher, RandomState};

use super::cache::Cache;
use super::clock::{Clock, TimeSource};
use super::crew::Threads;
use super::journal::Journal;
use super::ledger::Ledger;
use super::outcome::Origin;
use super::pulse::Countdown;
use super::rules::Rules;
use super::standing::Standing;
use super::stop::Stops;
use super::{Run, Search};
use crate::error::ensure_within;
use crate::optimizer::{ensure_room, room_for};
use crate::{CostOf, Direction, Error, MAX_SIZE, Objective, Optimizer, Owned, Result, SearchSpace};

/// The batch of a search that has any way to evaluate several points at once.
pub(super) fn shared_batch(space: &impl SearchSpace) -> usize {
    room_for(space).min(8)
}

pub(super) struct Settings<O: Objective<S>, S: SearchSpace> {
    pub direction: Direction,
    pub stops: Stops<CostOf<O, S>>,
    pub seed: Option<u64>,
    pub batch: Option<usize>,
    pub threads: Option<Threads<O>>,
    pub starts: Vec<Owned<S>>,
    pub time_source: Option<TimeSource>,
    pub cache: Option<usize>,
    pub kept: Option<usize>,
    pub tolerate_failures: bool,
    pub check_tracker: bool,
    pub asks: bool,
    #[cfg(feature = "progress")]
    pub bar: bool,
}

impl<O: Objective<S>, S: SearchSpace> Settings<O, S> {
    pub fn new() -> Self {
        Self {
            direction: Direction::Minimize,
            stops: Stops::new(),
            seed: None,
            batch: None,
            threads: None,
            starts: Vec::new(),
            time_source: None,
            cache: None,
            kept: None,
            tolerate_failures: false,
            check_tracker: false,
            asks: false,
            #[cfg(feature = "progress")]
            bar: false,
        }
    }
}

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> Search<O, S, A, W> {
    /// The run from its very beginning: no checkpoint has been looked at yet.
    pub(super) fn prepare(self) -> Result<Run<O, S, A, W>> {
        self.validate()?;
        let Self { objective, space, optimizer, observer, settings, .. } = self;
        let Settings { direction, stops, starts, threads, cache, kept, asks, .. } = settings;
        let shares = threads.is_some() || objective.is_batched();
        let usual_batch = if shares { shared_batch(&space) } else { 1 };
        let rules = Rules {
            direction,
            seed: settings.seed.unwrap_or_else(|| RandomState::new().hash_one(())),
            #[cfg(feature = "checkpoint")]
            seed_was_given: settings.seed.is_some(),
            batch: settings.batch.unwrap_or(usual_batch),
            patience: stops.patience(&space),
            stops,
            clock: Clock::start(settings.time_source),
            kept,
            tolerate_failures: settings.tolerate_failures,
            check_tracker: settings.check_tracker,
            asks,
        };
        #[cfg(feature = "checkpoint")]
        let saves = self.checkpoint.is_some();
        #[cfg(not(feature = "checkpoint"))]
        let saves = false;
        Ok(Run {
            objective,
            space,
            optimizer,
            observer,
            crew: threads.map(|threads| threads.hire(cache.is_some())).transpose()?.flatten(),
            starts,
            standing: Standing::new(Ledger::new(direction, rules.kept)),
            rules,
            ending: None,
            origin: Origin::default(),
            journal: (saves || asks).then(Journal::new),
            cache: cache.map(Cache::new),
            countdown: saves.then(Countdown::default),
            #[cfg(feature = "checkpoint")]
            checkpoint: self.checkpoint,
            #[cfg(feature = "progress")]
            bar: None,
        })
    }

    fn validate(&self) -> Result<()> {
        let Self { space, optimizer, settings, .. } = self;
        ensure_within("size", space.size(), 0..=MAX_SIZE)?;
        space.validate()?;
        optimizer.validate(space)?;
        ensure_room("population", optimizer.capacity(space), 0, space)?;
        for (name, points) in
            [("batch", settings.batch), ("cache", settings.cache), ("keep_best", settings.kept)]
        {
            ensure_room(name, points.unwrap_or(1), 1, space)?;
        }
        settings.stops.validate()?;
        settings.starts.iter().enumerate().try_for_each(|(index, start)| {
            space.fault(start.borrow()).map_or(Ok(()), |fault| Err(Error::Start { index, fault }))
        })
    }
}
