//! The default hybrid on a noisy objective.
//!
//! Three methods take turns, each from the point that wins a race. A descent of the mean is right
//! under any noise, as it goes by the samples' values. A population goes by their ranks, which is
//! quicker where the noise is symmetric or the variables are entangled. The usual phases, on the mean of
//! fixed scenarios, find what only a move can: another basin, or a better order.

mod averaged;
mod descent;
mod handover;
mod judging;
mod least_squares;
mod noise_test;
mod population;
mod probe;
mod progress;
mod schedule;
mod surface;
mod verdict;

use super::colony::Colony;
use super::scheduler::Scheduler;
use super::{HybridPart, Tuning};
use crate::optimizer::{Halt, Sampler, best_points};
use crate::{Cost, Point, Rng, SearchSpace, Solution};
use averaged::{Averaged, Means};
use descent::MeanDescent;
use handover::Handover;
pub use noise_test::NoiseTest;
use population::Population;
use schedule::{Schedule, Stage};
pub use surface::Surface;
use verdict::Shape;

/// The population's first stage ends after this many generations without a marked gain.
const RANKING_PATIENCE: f64 = 12.0;

/// Each of those generations counts as at most this share of the epoch.
const GENERATION_SHARE: f64 = 0.008;

/// Under skewed noise, the population's second stage ends after this many generations without progress.
const BREEDING_PATIENCE: f64 = 25.0;

/// How many of the best bats are offered as the answer.
const FAVOURITE_BATS: usize = 2;

/// The method whose turn it is.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
enum Method {
    Descent,
    Population,
    /// The usual phases, on these means.
    Phases(Means),
}

/// The state of a [`BaGaHybrid`](super::BaGaHybrid) on a noisy objective.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct NoisySearch<Bat, C, Memory> {
    scheduler: Scheduler<Bat, C, Memory>,
    population: Option<Population<Bat>>,
    descent: Option<MeanDescent<Bat>>,
    /// The best warm start, until the descent has begun from it.
    given_start: Option<Bat>,
    /// Whether the descent's point is the answer. It is until another has proved better.
    trusts_descent: bool,
    /// Whether the phases have had another method's stage, as there seemed to be no noise to speak of.
    seemed_silent: bool,
    /// What the noise looked like when it was last tested.
    shape: Shape,
    schedule: Schedule,
    /// There is none before the first round.
    method: Option<Method>,
}

impl<P: ?Sized + Point, C: Cost, M: Default + Clone> NoisySearch<Solution<P, C>, C, M> {
    pub fn new(starts: Vec<Solution<P, C>>) -> Self {
        Self {
            scheduler: Scheduler::new(Colony::new(starts)),
            population: None,
            descent: None,
            given_start: None,
            trusts_descent: true,
            seemed_silent: false,
            shape: Shape::Unknown,
            schedule: Schedule::default(),
            method: None,
        }
    }

    pub fn population<S: SearchSpace<Point = P, Memory = M>>(&self) -> Vec<Solution<P, C>> {
        let leader = match (&self.method, &self.population, &self.descent) {
            (Some(Method::Population), Some(population), _) => population.parents.first(),
            (Some(Method::Descent), _, Some(descent)) => descent.latest.as_ref(),
            _ => return self.scheduler.population::<S>(),
        };
        leader.map_or(Vec::new(), |leader| vec![leader.clone()])
    }

    pub fn favourites<S: SearchSpace<Point = P, Memory = M>>(&self, space: &S) -> Vec<P::Owned> {
        match &self.descent {
            Some(descent) if self.trusts_descent => descent.centres(space),
            _ => self.favourites_by_rank(space),
        }
    }

    /// The best points of the population and of the phases, with those of the current method first.
    fn favourites_by_rank<S: SearchSpace<Point = P, Memory = M>>(
        &self,
        space: &S,
    ) -> Vec<P::Owned> {
        let centres =
            self.population.as_ref().map_or(Vec::new(), |population| population.centres(space));
        let mut bats = best_points(self.scheduler.population::<S>());
        bats.truncate(FAVOURITE_BATS);
        match self.method {
            Some(Method::Phases(_)) => [bats, centres].concat(),
            _ => [centres, bats].concat(),
        }
    }

    pub fn advance<S: SearchSpace<Point = P, Memory = M>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        if self.is_stage_over(
            space,
            self.schedule.epoch_length(tuning, round.budget()),
            round.budget().spent,
        ) {
            let method = Handover { search: self, space, tuning, round, rng }.begin_stage()?;
            self.method = Some(method);
        }
        let epoch = self.schedule.epoch_length(tuning, round.budget());
        match (&mut self.method, &mut self.population, &mut self.descent) {
            (Some(Method::Phases(means)), ..) => {
                let mut tuning = *tuning;
                if means.scenarios.count > 1 {
                    // Whole points would each take every scenario, and a move's price is only rough.
                    for part in
                        [HybridPart::Averaging, HybridPart::Covariance, HybridPart::Crossover]
                    {
                        tuning = tuning.without(part);
                    }
                }
                let averaged =
                    &mut Averaged { space, round, means, until: self.schedule.stage_end(epoch) };
                self.scheduler.advance(space, &tuning, averaged, rng)
            }
            (Some(Method::Population), Some(population), _) => {
                population.breed(space, self.shape == Shape::Faded, round, rng)
            }
            (Some(Method::Descent), _, Some(descent)) => {
                let left = self.schedule.epoch_end(epoch).saturating_sub(round.budget().spent);
                descent.advance(space, left, round, rng)
            }
            _ => Ok(()),
        }
    }

    /// Whether the stage is over after so many samples are `spent`, in an `epoch` of this length.
    fn is_stage_over<S: SearchSpace>(&self, space: &S, epoch: u64, spent: u64) -> bool {
        let has_no_use = match (self.schedule.stage, &self.population) {
            (None, _) => true,
            (Some(Stage::Ranking | Stage::Converging), Some(_)) => {
                !self.do_ranks_gain(space, epoch)
            }
            (Some(Stage::Breeding), _) => self.do_ranks_mislead(space),
            _ => false,
        };
        has_no_use || spent >= self.schedule.stage_end(epoch)
    }

    /// Whether the population has lately made a marked gain, in an `epoch` of this length.
    fn do_ranks_gain<S: SearchSpace>(&self, space: &S, epoch: u64) -> bool {
        self.population.as_ref().is_some_and(|population| {
            let generation =
                population.usual_generation(space).min(GENERATION_SHARE * epoch as f64);
            population.since_marked_gain() < RANKING_PATIENCE * generation
        })
    }

    /// Under skewed noise ranks are of use only while the typical sample still falls.
    fn do_ranks_mislead<S: SearchSpace>(&self, space: &S) -> bool {
        let has_stalled = self.population.as_ref().is_some_and(|population| {
            population.stalled_for(space) >= BREEDING_PATIENCE * population.usual_generation(space)
        });
        has_stalled && self.shape == Shape::Skewed
    }
}
