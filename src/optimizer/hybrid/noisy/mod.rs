//! The default hybrid on a noisy objective.
//!
//! Two methods take turns, each from the point that wins a race. A population sees a trend through
//! loud noise, as every sample tells of every variable. The colony, on the mean of fixed scenarios,
//! finds what only a move can: another basin, or a better order.

mod averaged;
mod population;
mod probe;

use std::borrow::Borrow;

use super::colony::Colony;
use super::constants::noise::*;
use super::{HybridPart, Tuning};
use crate::optimizer::race::{Scenarios, race};
use crate::optimizer::{Halt, Round, best_points};
use crate::{Cost, Point, Rng, SearchSpace, Solution};
use averaged::{Averaged, Pricing};
use population::Population;
use probe::Probe;

/// What a stretch of an epoch is spent on, in order. The constant `ENDS` says how long each is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
enum Stage {
    /// The colony on one scenario, which is enough while differences are large.
    Opening,
    Breeding,
    Flying,
    /// Whichever of those two suits the problem.
    Closing,
}

/// The state of a [`BaGaHybrid`](super::BaGaHybrid) on a noisy objective.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct NoisySearch<Bat, C, Memory> {
    colony: Colony<Bat, C, Memory>,
    population: Option<Population<Bat>>,
    /// The colony's, while it is the colony's turn.
    pricing: Option<Pricing>,
    stage: Stage,
    epoch_began: u64,
}

impl<P: ?Sized + Point, C: Cost, M: Default> NoisySearch<Solution<P, C>, C, M> {
    pub(super) fn new(starts: Vec<Solution<P, C>>) -> Self {
        let (population, pricing, epoch_began) = Default::default();
        Self {
            colony: Colony::new(starts),
            population,
            pricing,
            stage: Stage::Opening,
            epoch_began,
        }
    }

    pub(super) fn population(&self) -> Vec<Solution<P, C>> {
        match self.population.as_ref().filter(|_| self.pricing.is_none()) {
            Some(population) => population.parents.iter().take(1).cloned().collect(),
            None => self.colony.population(),
        }
    }

    pub(super) fn favourites<S: SearchSpace<Point = P>>(&self, space: &S) -> Vec<P::Owned> {
        let centres = self.population.iter().flat_map(|population| population.centres(space));
        let bats = best_points(self.colony.population()).into_iter().take(2);
        if self.pricing.is_some() {
            bats.chain(centres).collect()
        } else {
            centres.chain(bats).collect()
        }
    }

    pub(super) fn advance<S: SearchSpace<Point = P, Memory = M>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let is_new = self.pricing.is_none() && self.population.is_none();
        if is_new || round.spent() >= self.stage_end(tuning, round) {
            self.begin_stage(space, tuning, is_new, round, rng)?;
        }
        let until = self.stage_end(tuning, round);
        match (&mut self.pricing, &mut self.population) {
            (Some(pricing), _) => {
                // Whole points would each take every scenario, and a move's price is only rough.
                let dear = [HybridPart::Averaging, HybridPart::Covariance, HybridPart::Crossover];
                let dear = dear.into_iter().filter(|_| pricing.scenarios.count > 1);
                let tuning = dear.fold(*tuning, Tuning::without);
                self.colony.advance(
                    space,
                    &tuning,
                    &mut Averaged { space, round, pricing, until },
                    rng,
                )
            }
            (None, population) => {
                population.iter_mut().try_for_each(|it| it.breed(space, round, rng))
            }
        }
    }

    /// The evaluations at which the stage ends.
    fn stage_end<S: SearchSpace>(&self, tuning: &Tuning, round: &impl Round<S, C>) -> u64 {
        let length = tuning.epoch(self.epoch_began, round.spent(), round.left());
        self.epoch_began + (ENDS[self.stage as usize] * length as f64) as u64
    }

    fn begin_stage<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        is_first: bool,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let favourites = self.favourites(space);
        let points = Vec::from_iter(favourites.iter().map(Borrow::borrow));
        let winner = race(round, &points, (RACE * round.spent() as f64) as u64, rng)?;
        let Some(&start) = points.get(winner) else {
            self.pricing = Some(Pricing::new(Scenarios::fresh(1, rng), 0.0, round.spent()));
            return Ok(());
        };
        self.stage = match self.stage {
            _ if is_first => Stage::Opening,
            Stage::Opening => Stage::Breeding,
            Stage::Breeding => Stage::Flying,
            Stage::Flying => Stage::Closing,
            Stage::Closing => {
                self.epoch_began = round.spent();
                Stage::Breeding
            }
        };
        let probe =
            if is_first { Probe::default() } else { Probe::around(space, start, round, rng)? };
        let mut has_overtaken = true;
        if let Some(centre) = self.population.iter().flat_map(|it| it.centres(space)).next() {
            let budget = (RACE * round.spent() as f64) as u64;
            has_overtaken = !S::is_same(centre.borrow(), start)
                && race(round, &[centre.borrow(), start], budget, rng)? == 1;
        }
        let is_real = tuning.continuous && space.axes(start).len() == space.size();
        let breeds = match self.stage {
            _ if probe.is_silent() => false,
            Stage::Opening | Stage::Flying => false,
            Stage::Breeding => true,
            Stage::Closing => !has_overtaken || is_real,
        };
        if breeds {
            let population = self.population.get_or_insert_with(|| Population::new(space, start));
            if has_overtaken {
                population.move_to(space, start);
            }
            self.pricing = None;
            return Ok(());
        }
        let until = self.stage_end(tuning, round);
        let count = probe.scenarios(until.saturating_sub(round.spent()), tuning.size, is_real);
        let pricing = self.pricing.insert(Pricing::new(
            Scenarios::fresh(count, rng),
            probe.noise,
            round.spent(),
        ));
        let start = Averaged { space, round, pricing, until }.evaluate(start.to_owned())?;
        self.colony = Colony::new(vec![start]);
        Ok(())
    }
}
