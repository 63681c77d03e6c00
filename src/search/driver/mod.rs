//! The main loop: a search from its warm starts to its outcome, round by round.

mod asynchronous;
mod closing;
mod layer;
mod opening;
#[cfg(feature = "checkpoint")]
mod resume;
mod rounds;

use std::sync::{Arc, Mutex};
use std::time::Duration;

#[cfg(any(feature = "parallel", feature = "distributed"))]
pub use asynchronous::{Ended, Workforce};
pub use closing::CHECK_LANE;
pub use layer::{Layer, Played, RoundStart};

use self::asynchronous::KnownCheck;
use super::all_cores::Walks;
use super::evaluator::{Backend, BoxedCache, BoxedReplayLog, Peers, Source};
#[cfg(feature = "progress")]
use super::observe::Bar;
use super::observe::{Heartbeat, Progress};
use super::outcome::{Origin, Outcome, front_of};
use super::record::{Kept, Record, RunState, RunStateOf, front_cap};
use super::search_error::{SearchError, SearchResult};
use super::setup::Setup;
use super::termination::{Ending, Patience, StopReason};
use crate::optimizer::Capabilities;
use crate::panics::{guarded, lock};
use crate::{Cost, Error, Optimizer, Result, SearchSpace};

/// Without a tracker a stride has this many steps for each variable, within the bounds below.
const STEPS_PER_VARIABLE: u64 = 8;
const SHORTEST_STRIDE: u64 = 100;
const LONGEST_STRIDE: u64 = 1_000;

/// All of a search under way but its objective and its observer, which a [`Host`] lends.
pub struct Driver<S: SearchSpace, A: Optimizer<S>, C: Cost> {
    pub setup: Setup<S, A, C>,
    pub capabilities: Capabilities,
    /// The names of the neighbourhoods that the objective offers.
    pub neighbourhoods: Vec<String>,
    pub state: RunStateOf<S, A, C>,
    pub ending: Option<Ending<S::Point>>,
    pub origin: Origin,
    /// How this process gets a cost, unless other processes help.
    pub backend: Backend<'static, S::Point, C>,
    pub log: Option<BoxedReplayLog<S::Point, C>>,
    pub cache: Option<BoxedCache<S::Point, C>>,
    /// The batch of a checkpoint whose last round is yet to be closed.
    #[cfg(feature = "checkpoint")]
    saved_batch: Option<usize>,
    /// The patience for a cost that has no violation to price.
    plain_patience: Patience,
    /// The patience for a cost that has one, which only a value of the cost shows.
    priced_patience: Patience,
    is_one_point: bool,
    pub walks: Option<Walks<A::State<C>>>,
    known_check: Option<Box<KnownCheck<S::Point, C>>>,
    /// The time at which the observer last heard.
    observed_at: Mutex<Duration>,
    /// There is a heartbeat if anything listens for beats.
    heartbeat: Option<Heartbeat>,
    #[cfg(feature = "progress")]
    bar: Option<Bar<C>>,
}

type Observe<'a, P, C> = &'a dyn Fn(&Progress<'_, P, C>);

/// What the driver borrows for the length of a step.
pub struct Host<'a, S: SearchSpace, A: Optimizer<S>, C: Cost> {
    pub objective: &'a dyn Source<S, C>,
    /// The same objective for other threads, if the search has any.
    pub shared: Option<&'a (dyn Source<S, C> + Sync)>,
    pub layer: &'a dyn Layer<S, A, C>,
    pub observer: Observe<'a, S::Point, C>,
    pub backend: Backend<'a, S::Point, C>,
    /// The other processes that play the same rounds.
    pub peers: Option<&'a dyn Peers<S, C>>,
}

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Clone for Host<'_, S, A, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Copy for Host<'_, S, A, C> {}

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Driver<S, A, C> {
    /// The search from its very beginning, for an objective that has no tracker.
    pub fn new(mut setup: Setup<S, A, C>) -> Result<Self> {
        // These steps call the user's space and optimizer, which may panic.
        let (plain_patience, priced_patience, is_one_point) = guarded(|| {
            setup.validate()?;
            if setup.config.threads.is_some() || setup.config.is_batched {
                setup.share_batches();
            }
            let is_one_point = setup.space.cardinality().exact() == Some(1);
            Ok::<_, Error>((setup.patience(false), setup.patience(true), is_one_point))
        })??;
        setup.config.clock.set(Duration::ZERO);
        #[cfg(feature = "checkpoint")]
        let saves = setup.checkpoint.is_some();
        #[cfg(not(feature = "checkpoint"))]
        let saves = false;

        let (config, space, backend) = (&setup.config, &setup.space, setup.backend());
        let stride =
            (STEPS_PER_VARIABLE * space.size() as u64).clamp(SHORTEST_STRIDE, LONGEST_STRIDE);
        let kept = match setup.optional.kept {
            Some(new) => new(space, config.keep_best),
            None => Kept::by_default(space),
        };
        Ok(Self {
            capabilities: Capabilities {
                is_improving: config.is_improving,
                ..Capabilities::untracked(stride)
            },
            neighbourhoods: Vec::new(),
            state: RunState::new(Record::new(config.direction, kept, config.new_log(space))),
            ending: None,
            origin: Origin::default(),
            backend,
            log: setup.optional.replay_log.map(|new| new()),
            cache: setup.optional.cache.zip(config.cache).map(|(new, points)| new(space, points)),
            #[cfg(feature = "checkpoint")]
            saved_batch: None,
            plain_patience,
            priced_patience,
            is_one_point,
            walks: config.all_cores.then(Walks::new),
            known_check: None,
            observed_at: Mutex::new(Duration::ZERO),
            heartbeat: (saves || config.observed).then(Heartbeat::default),
            #[cfg(feature = "progress")]
            bar: None,
            setup,
        })
    }

    /// Takes in any warm starts, plays one round, and checks the answer if the search has stopped.
    pub fn step(&mut self, host: Host<'_, S, A, C>) {
        #[cfg(feature = "checkpoint")]
        self.close_saved_round(host);
        if self.ending.is_none() && (self.state.optimizer.is_none() || self.setup.has_starts()) {
            self.evaluate_starts(host);
        }
        let has_played = self.ending.is_none() && self.play_round(host);
        self.check_answer(host);
        if has_played && !matches!(self.ending, Some(Ending::Waiting)) {
            let observed = self.observe(host, &self.progress());
            if let Err(panic) = observed {
                self.end(Ending::Failed(panic, None));
            }
        }
    }

    fn observe(&self, host: Host<'_, S, A, C>, progress: &Progress<'_, S::Point, C>) -> Result<()> {
        if self.setup.config.observed {
            guarded(|| (host.observer)(progress))?;
            *lock(&self.observed_at) = progress.elapsed();
        }
        Ok(())
    }

    pub fn progress(&self) -> Progress<'_, S::Point, C> {
        let (record, config) = (self.state.latest(), &self.setup.config);
        let cap = front_cap(&self.setup.space);
        Progress {
            best: record.best.as_ref(),
            evaluations: record.counts.evaluations,
            iterations: record.counts.iterations,
            clock: &config.clock,
            population: Box::new(|| self.state.population(&self.setup.optimizer)),
            front: Box::new(move || front_of(record, cap, config)),
        }
    }

    #[cfg(feature = "progress")]
    pub fn show_bar(&mut self) {
        self.bar = Bar::show(&self.setup.config, self.state.whole.counts);
        if self.bar.is_some() {
            self.heartbeat.get_or_insert_default();
        }
    }

    /// The patience that suits the cost of the best point.
    fn patience(&self) -> Patience {
        let best = &self.state.whole.best_score;
        match best.cost().and_then(|cost| cost.trade_off(cost, best.direction())) {
            Some(_) => self.priced_patience,
            None => self.plain_patience,
        }
    }

    /// Whether a round that was cut short holds answers which only a replay of it can use.
    #[cfg(any(feature = "parallel", feature = "checkpoint"))]
    pub fn has_answers_to_replay(&self) -> bool {
        self.log.as_ref().is_some_and(|log| !log.contents().entries.is_empty())
    }

    /// Forgets the answers of the round under way, as it will not be played again.
    fn forget_answers(&self) {
        if let Some(log) = &self.log {
            log.clear();
        }
    }

    /// Takes what was done of the round under way as final, as it cannot be played the same way again.
    fn close_round(&mut self) {
        self.state.close_partial();
        self.forget_answers();
    }

    /// The first failure is the ending that is named, or else the first stop.
    pub fn end(&mut self, ending: Ending<S::Point>) {
        if self.ending.as_ref().is_none_or(|first| ending.is_failure() && !first.is_failure()) {
            self.ending = Some(ending);
        }
    }

    pub fn has_failed(&self) -> bool {
        self.ending.as_ref().is_some_and(Ending::is_failure)
    }

    /// Turns the record into the search's result.
    pub fn conclude(mut self) -> SearchResult<S::Point, C> {
        let earlier = self.state.whole.first_failure.take();
        let mut record = self.state.partial.unwrap_or(self.state.whole);
        let (evaluations, cause) = (record.counts.evaluations, record.first_failure.take());
        let cause = earlier.or(cause).and_then(Arc::into_inner);
        let reason = match self.ending {
            Some(Ending::Failed(..)) => StopReason::Failed,
            Some(Ending::Stopped(reason)) => reason,
            Some(Ending::Waiting) | None => StopReason::Cancelled,
        };
        let Setup { space, config, .. } = &self.setup;
        let outcome =
            Outcome::new(record, space, config, &self.neighbourhoods, self.origin, reason);
        if let Some(Ending::Failed(error, point)) = self.ending {
            return Err(SearchError::new(error, point, outcome));
        }
        outcome.ok_or_else(|| Error::NoCost { evaluations, cause }.into())
    }
}
