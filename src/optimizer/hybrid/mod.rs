//! The bat and genetic hybrid.
//!
//! `strategy.rs` picks a strategy. The usual one is `scheduler.rs`, which gives each round to one of the
//! `phases/`. Searches for a front, under noise and on a small budget each have a folder, and run
//! schedulers of their own on a view of the round. `docs/benchmarks.md` says on which problems the constants
//! were tuned.

mod asynchronous;
mod classic;
mod colony;
mod cooling;
mod coverage;
mod descent;
mod effort;
mod freeze;
mod grafting;
mod moves;
mod noisy;
mod pareto;
mod phase;
mod phase_list;
mod phases;
mod scheduler;
mod small;
mod strategy;
mod track;
mod tuning;
mod weighted;

use std::sync::Arc;

use classic::Classic;
use strategy::{Strategy, StrategyOf};
use tuning::Tuning;

use super::{
    AdvanceAsynchronously, Halt, Optimizer, Round, Sampler, Signature, Solution, ensure_room,
    sort_best_first,
};
use crate::error::ensure_within;
use crate::{Cost, Owned, Result, Rng, SearchSpace};

/// The short name of [`BaGaHybrid`].
pub type Hybrid = BaGaHybrid;

/// The bat and genetic hybrid. Its default tunes itself, and is the optimizer to try first.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::attacks;
///
/// assert_eq!(optimize(attacks, PermutationSpace::new(50), Hybrid::default())?.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
///
/// # The default
///
/// It is a simulated annealing that sets its own temperature and learns which moves pay, inside a
/// small population of *bats*. It first descends greedily; if that is soon stuck, it breeds a larger
/// population to look for a trend. Then it makes annealing runs, each of which:
///
/// 1. **starts** from the best bat; or, at the *pulse rate*, from one of the four best, moved a
///    random share of the way to it; or afresh;
/// 2. **cools**, at whatever temperature lets the cost rise by a falling amount for each
///    evaluation (the *loudness*), so that no cost scale is ever set;
/// 3. **ends** in a descent, replaces the worst bat, and is crossed piece by piece with the best.
///
/// | on | it also |
/// |---|---|
/// | Reals and wide integers | Gives turns to [`CmaEs`](crate::CmaEs), and more of them while that improves the best point |
/// | A [`Pareto`](crate::Pareto) cost | Minimises weighted sums and Chebyshev functions of the objectives in turn, and fills in the front from its own points |
/// | A [`Model`](crate::Model) with hard rules | Gives each place of those a weight that adapts, and anneals the soft cost plus the weighted violation |
/// | A budget of up to 1,000 | Pays for no point twice. Among up to 40 numbers, choices or bits, Gaussian processes of the cost and of each constraint choose the points, a batch in each iteration |
/// | A [`Noisy`](crate::Noisy) objective | Gives turns to a descent of the mean and to a population, which average the noise away |
///
/// Runs grow longer as the search goes on. Under a limit, one takes the rest of the budget once that
/// is not far more than the space needs, so a search that knows its budget does better than one that
/// is cut short. An iteration is a stretch of a run: up to 1,000 evaluations, or more with a tracker.
///
/// The frame is that of the paper below. The annealing and every [`HybridPart`] are our own.
///
/// # The classic form
///
/// [`classic`](Self::classic) follows Al-Gburi, Naim and Boraik, "Hybridization of Bat and Genetic
/// Algorithm to Solve N-Queens Problem" (2018). In an iteration each bat tries one candidate: at
/// the pulse rate a crossover with a mate, and otherwise a mutant of the best bat. It takes a
/// candidate that is no worse, with the loudness as the chance. The paper gives no population,
/// selection or mutation; we use 50 bats, a binary tournament, and the space's usual crossover and
/// mutation. So that no record is lost, a new best that its bat turns down replaces the worst bat.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BaGaHybrid {
    classic: bool,
    population: Option<usize>,
    loudness: Option<f64>,
    pulse_rate: Option<f64>,
    switched_off: u32,
}

/// A part of the default [`Hybrid`] that can be [switched off](BaGaHybrid::without), to see what
/// it earns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HybridPart {
    /// Trying most often the kinds of move that have lately paid.
    Bandit,
    /// Aiming moves by what the space has [learnt](SearchSpace::learn).
    Memory,
    /// Passing over moves that lately proved bad, without evaluating them.
    Echoes,
    /// Copying pieces of a new bat into the best, after each annealing run.
    Crossover,
    /// Starting afresh: some of the annealing runs or, on bits, quick descents between them.
    Newcomers,
    /// Breeding a population, if the first descent is soon stuck.
    Averaging,
    /// Learning how reals and wide integers correlate, as [`CmaEs`](crate::CmaEs) does.
    Covariance,
    /// On a small budget, letting Gaussian processes of the cost and its constraints choose points,
    /// and paying for none twice.
    Surrogate,
}

impl HybridPart {
    fn flag(self) -> u32 {
        1 << self as u32
    }
}

impl BaGaHybrid {
    /// The method of the paper: 50 bats, with a loudness and a pulse rate of 0.5.
    pub fn classic() -> Self {
        Self { classic: true, ..Self::default() }
    }

    /// The most bats in the colony, at least 1. The default form keeps 8, or 128 on bits.
    #[must_use]
    pub fn population(self, bats: usize) -> Self {
        Self { population: Some(bats), ..self }
    }

    /// The loudness, from 0 to 1. In the default form it is how far the cost rises for each
    /// evaluation as annealing starts, in mean gains of the first descent: 0.1 by default.
    /// A long run raises it, and at 0 no uphill move is taken.
    #[must_use]
    pub fn loudness(self, loudness: f64) -> Self {
        Self { loudness: Some(loudness), ..self }
    }

    /// The chance, from 0 to 1, of working from another bat than the best; 0.5 by default.
    #[must_use]
    pub fn pulse_rate(self, rate: f64) -> Self {
        Self { pulse_rate: Some(rate), ..self }
    }

    /// Switches off a part of the default form. The classic form has none of them.
    #[must_use]
    pub fn without(self, part: HybridPart) -> Self {
        Self { switched_off: self.switched_off | part.flag(), ..self }
    }
}

impl<S: SearchSpace> Optimizer<S> for BaGaHybrid {
    // The driver copies a state more often than a round changes it.
    type State<C: Cost> = Arc<StrategyOf<S::Point, C, S::Memory>>;

    fn start<C: Cost>(&self, space: &S, mut starts: Vec<Solution<S::Point, C>>) -> Self::State<C> {
        if self.classic {
            starts.truncate(self.capacity(space));
            return Arc::new(Strategy::Classic(starts));
        }
        Arc::new(Strategy::new(space, &Tuning::new(self, space), starts))
    }

    fn advance<C: Cost>(
        &self,
        space: &S,
        state: &Self::State<C>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        Ok(Arc::new(match &**state {
            Strategy::Classic(bats) => {
                Strategy::Classic(Classic::new(self, space).advance(space, bats, round, rng)?)
            }
            other => other.clone().advance(space, &Tuning::new(self, space), round, rng)?,
        }))
    }

    fn advance_noisy<C: Cost>(
        &self,
        space: &S,
        state: &Self::State<C>,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        Ok(Arc::new(match &**state {
            Strategy::Classic(bats) => {
                Strategy::Classic(Classic::new(self, space).advance(space, bats, round, rng)?)
            }
            other => other.clone().advance_noisy(space, &Tuning::new(self, space), round, rng)?,
        }))
    }

    fn asynchronous<C: Cost>(&self) -> Option<AdvanceAsynchronously<Self, S, C>> {
        (!self.classic).then_some(|hybrid, space, state, arrivals, rng| {
            let (state, tuning) = (Strategy::clone(state), &Tuning::new(hybrid, space));
            state.advance_asynchronously(space, tuning, arrivals, rng).map(Arc::new)
        })
    }

    fn validate_objectives(&self, count: usize) -> Result<()> {
        if self.classic {
            super::ensure_one_objective("BaGaHybrid::classic()", count)
        } else {
            Ok(())
        }
    }

    fn validate(&self, space: &S) -> Result<()> {
        ensure_room("population", self.capacity(space), 1, space)?;
        ensure_within("loudness", self.loudness.unwrap_or(0.0), 0.0..=1.0)?;
        ensure_within("pulse_rate", self.pulse_rate.unwrap_or(0.0), 0.0..=1.0)
    }

    fn signature(&self) -> Signature {
        Signature::new("BaGaHybrid", 12).settings((self, phases::NAMES))
    }

    fn capacity(&self, space: &S) -> usize {
        if self.classic { Classic::new(self, space).bats } else { Tuning::new(self, space).bats }
    }

    fn population<C: Cost>(&self, state: &Self::State<C>) -> Vec<Solution<S::Point, C>> {
        let mut bats = state.population::<S>();
        sort_best_first(&mut bats);
        bats
    }

    fn favourites<C: Cost>(&self, space: &S, state: &Self::State<C>) -> Vec<Owned<S>> {
        state.favourites(space)
    }

    fn welcome<C: Cost>(
        &self,
        space: &S,
        state: &mut Self::State<C>,
        migrants: &[Solution<S::Point, C>],
    ) {
        for migrant in migrants {
            Arc::make_mut(state).welcome(space, migrant, self.capacity(space));
        }
    }
}
