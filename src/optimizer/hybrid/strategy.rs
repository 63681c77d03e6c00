//! The hybrid's strategies: which search it runs, by its settings, its budget and its objective.

use std::sync::Arc;

use super::Tuning;
use super::colony::Colony;
use super::noisy::{NoiseTest, NoisySearch, Surface};
use super::pareto::{FrontSearch, Scalarised};
use super::scheduler::Scheduler;
use super::small::{Memoised, Trials};
use crate::cost::IsPareto;
use crate::optimizer::{Bookkeeping, Evaluate, Halt, Sampler, best_points};
use crate::{Cost, Point, Rng, SearchSpace, Solution};

/// The state of a [`BaGaHybrid`](super::BaGaHybrid). A search keeps to one strategy, except that the
/// surrogate hands over to a later one.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
#[expect(clippy::large_enum_variant, reason = "it is always behind an `Arc`")]
pub enum Strategy<Bat, ScalarisedBat, C, Memory> {
    /// The method of the paper, with its bats.
    Classic(Vec<Bat>),
    /// A surrogate chooses the points. A search begins here, as only a round shows whether its budget is small.
    Surrogate {
        trials: Trials<Bat>,
        /// The warm starts, and then the best trials, from which the next strategy begins.
        colony: Colony<Bat, Memory>,
        noise_test: NoiseTest,
        /// Under noise it goes first, for as long as it fits.
        surface: Surface,
    },
    /// Phases search for one objective. Any `trials` answer for the points that come again.
    Single { scheduler: Scheduler<Bat, C, Memory>, trials: Option<Trials<Bat>> },
    /// The same phases search for one scalarisation of several objectives after another.
    Front { search: Arc<FrontSearch<ScalarisedBat, C, Memory>>, trials: Option<Trials<Bat>> },
    /// Methods that average the noise away take turns.
    Noisy(Arc<NoisySearch<Bat, C, Memory>>),
}

pub type StrategyOf<P, C, M> = Strategy<Solution<P, C>, Solution<P, Scalarised<C>>, C, M>;

impl<P: ?Sized + Point, C: Cost, M: Default + Clone> StrategyOf<P, C, M> {
    /// The default form before its first round, given the warm `starts`, best first.
    pub(super) fn new<S: SearchSpace<Point = P>>(
        space: &S,
        tuning: &Tuning,
        mut starts: Vec<Solution<P, C>>,
    ) -> Self {
        let trials = Trials::if_kept(space, tuning, &starts);
        starts.truncate(tuning.bats);
        let colony = Colony::new(starts);
        match trials {
            Some(trials) => Self::Surrogate {
                trials,
                colony,
                noise_test: NoiseTest::default(),
                surface: Surface::default(),
            },
            None => Self::walking(colony, None),
        }
    }

    /// The strategy that searches from `colony` by walks.
    fn walking(colony: Colony<Solution<P, C>, M>, trials: Option<Trials<Solution<P, C>>>) -> Self {
        if C::IS_PARETO {
            Self::Front { search: Arc::new(FrontSearch::new(colony.bats.first())), trials }
        } else {
            Self::Single { scheduler: Scheduler::new(colony), trials }
        }
    }

    /// The strategy that goes on from the surrogate's trials, or any other as it is.
    pub(super) fn without_surrogate(self) -> Self {
        match self {
            Self::Surrogate { trials, colony, .. } => Self::walking(colony, Some(trials)),
            other => other,
        }
    }

    /// Where a strategy that walks keeps the trials that answer for its repeats.
    pub(super) fn trials_for_repeats(&mut self) -> Option<&mut Option<Trials<Solution<P, C>>>> {
        match self {
            Self::Single { trials, .. } | Self::Front { trials, .. } => Some(trials),
            _ => None,
        }
    }

    /// Plays a round of the default form on a cost that repeats.
    pub(super) fn advance<S: SearchSpace<Point = P, Memory = M>>(
        mut self,
        space: &S,
        tuning: &Tuning,
        round: &mut impl Bookkeeping<S, C>,
        rng: &mut Rng,
    ) -> Result<Self, Halt> {
        let (budget, is_tracked) = (round.budget(), round.capabilities().is_tracked);
        // A trial is known by its point, which does not show what an improving objective was given.
        let may_keep_trials = !is_tracked && !round.capabilities().is_improving;
        if let Self::Surrogate { trials, colony, .. } = &mut self
            && may_keep_trials
            && trials.suit_surrogate(space, budget)
        {
            let batch = trials.propose(space, round, rng)?;
            if batch.is_empty() {
                return Err(round.exhausted());
            }
            trials.learn(space, &round.evaluate_all(batch)?);
            colony.bats = trials.best(tuning.bats).to_vec();
            return Ok(self);
        }
        let mut state = self.without_surrogate();

        // Without trials, as on any larger budget, `Memoised` passes every call straight on.
        let keeps_trials = may_keep_trials && (budget.is_small || tuning.is_tiny);
        let trials = match &mut state {
            Self::Single { scheduler, trials } if !C::IS_PARETO => {
                trials.take_if(|_| !keeps_trials);
                let memoised = &mut Memoised { space, round, trials: trials.as_mut() };
                let was_opening = !scheduler.colony.has_opened();
                scheduler.advance(space, tuning, memoised, rng)?;
                if was_opening && scheduler.colony.has_opened() && !is_tracked {
                    // The driver warns of noise if this point now has another cost.
                    memoised.evaluate(scheduler.colony.best().point().to_owned())?;
                }
                trials
            }
            Self::Front { search, trials } if C::IS_PARETO => {
                trials.take_if(|_| !keeps_trials);
                let memoised = &mut Memoised { space, round, trials: trials.as_mut() };
                Arc::make_mut(search).advance(space, tuning, memoised, rng)?;
                trials
            }
            // Only a checkpoint of another objective can hold another state.
            _ => return Ok(Self::walking(Colony::new(Vec::new()), None)),
        };

        let Some(trials) = trials else { return Ok(state) };
        if round.budget().spent == budget.spent {
            // The round has met only repeats, so new points are sought near the best.
            let batch = trials.near_best(space, round.budget(), rng);
            if batch.is_empty() {
                return Err(round.exhausted());
            }
            trials.learn(space, &round.evaluate_all(batch)?);
        }
        // The best trial may be one that only filled a batch, and that no walk has seen.
        if let Some(best) = trials.best(1).first().cloned() {
            state.welcome_if_best(space, &best, tuning.bats);
        }
        Ok(state)
    }

    /// Takes in a `solution` that beats all that the strategy holds.
    pub(super) fn welcome_if_best<S: SearchSpace<Point = P, Memory = M>>(
        &mut self,
        space: &S,
        solution: &Solution<P, C>,
        room: usize,
    ) {
        if self.population::<S>().iter().all(|bat| solution.score() < bat.score()) {
            self.welcome(space, solution, room);
        }
    }

    /// Plays a round of the default form under noise.
    pub(super) fn advance_noisy<S: SearchSpace<Point = P, Memory = M>>(
        mut self,
        space: &S,
        tuning: &Tuning,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<Self, Halt> {
        if let Self::Surrogate { trials, colony, noise_test, surface } = &mut self {
            if surface.advance(space, round, rng)? {
                return Ok(self);
            }
            let has_played = noise_test.play_surrogate(trials, space, round, rng)?;
            // The best trials are worth going on from only if they are not just the luckiest.
            if noise_test.is_quiet {
                colony.bats = trials.best(tuning.bats).to_vec();
            }
            if has_played {
                return Ok(self);
            }
        }
        let mut search = match self {
            Self::Noisy(search) => Arc::unwrap_or_clone(search),
            earlier => NoisySearch::new(earlier.population::<S>()),
        };
        search.advance(space, tuning, round, rng)?;
        Ok(Self::Noisy(Arc::new(search)))
    }

    pub(super) fn population<S: SearchSpace<Point = P, Memory = M>>(&self) -> Vec<Solution<P, C>> {
        match self {
            Self::Classic(bats) | Self::Surrogate { colony: Colony { bats, .. }, .. } => {
                bats.clone()
            }
            Self::Single { scheduler, .. } => scheduler.population::<S>(),
            Self::Front { search, .. } if C::IS_PARETO => search.population::<S>(),
            Self::Front { .. } => Vec::new(),
            Self::Noisy(search) => search.population::<S>(),
        }
    }

    pub(super) fn favourites<S: SearchSpace<Point = P, Memory = M>>(
        &self,
        space: &S,
    ) -> Vec<P::Owned> {
        match self {
            Self::Noisy(search) => search.favourites(space),
            Self::Surrogate { trials, surface, .. } => match surface.favourite(space) {
                Some(point) => vec![point],
                None => trials.favourites(space),
            },
            _ => best_points(self.population::<S>()),
        }
    }

    /// Takes in a `migrant`, as far as there is `room` for bats.
    pub(super) fn welcome<S: SearchSpace<Point = P, Memory = M>>(
        &mut self,
        space: &S,
        migrant: &Solution<P, C>,
        room: usize,
    ) {
        if let Self::Surrogate { trials, .. }
        | Self::Single { trials: Some(trials), .. }
        | Self::Front { trials: Some(trials), .. } = self
        {
            trials.note(space, migrant);
        }
        match self {
            Self::Classic(bats) => super::classic::welcome(bats, migrant, room),
            Self::Surrogate { colony, .. } => colony.admit(migrant.clone(), room),
            Self::Single { scheduler, .. } => scheduler.welcome::<S>(migrant, room),
            Self::Front { search, .. } if C::IS_PARETO => {
                Arc::make_mut(search).welcome::<S>(migrant, room)
            }
            // A migrant's mean is of other scenarios, so only a race can judge it.
            Self::Front { .. } | Self::Noisy(_) => {}
        }
    }
}
