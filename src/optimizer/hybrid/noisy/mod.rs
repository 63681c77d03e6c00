//! The default hybrid on a noisy objective.
//!
//! Two methods take turns, each from the point that wins a race. A population sees a trend through
//! loud noise, as every sample tells of every variable. The colony, on the mean of fixed scenarios,
//! finds what only a move can: another basin, or a better order.

mod averaged;
mod judging;
mod population;
mod probe;
mod progress;

use std::borrow::{Borrow, BorrowMut};

use super::colony::Colony;
use super::constants::noise::*;
use super::{HybridPart, Tuning};
use crate::optimizer::race::{Scenarios, race};
use crate::optimizer::{Halt, Round, best_points};
use crate::space::place_at_shares;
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
        let length = tuning.epoch(self.epoch_began, round.spent(), round.left());
        let racing = (RACE * round.spent() as f64) as u64;
        let mut favourites = self.favourites(space);
        let is_cold = favourites.is_empty();
        if is_cold {
            favourites.push(round.construct(rng)?.unwrap_or_else(|| space.sample(rng)));
        }
        // Blends of points that have no features, such as orders, keep little of what is good in them.
        let can_breed = !space.features(favourites[0].borrow()).is_empty();
        let is_numeric = space.axes(favourites[0].borrow()).len() == space.size();
        let is_short = length < SHORT_EPOCH[usize::from(can_breed && is_numeric)];
        self.stage = self.next_stage(is_first, is_short, can_breed, round.spent());
        if self.population.is_none() && self.stage != Stage::Opening {
            // Luck may have led to a poor corner, which the middle of the ranges would beat.
            let mut middle = favourites[0].clone();
            place_at_shares(space, middle.borrow_mut(), rng, |_, _, _| Some(0.5));
            favourites.insert(usize::from(!is_cold), middle);
        }
        let points = Vec::from_iter(favourites.iter().map(Borrow::borrow));
        let start = points[race(round, &points, racing, rng)?];

        let is_probed =
            self.stage != Stage::Opening && length >= FEWEST_PROBED[usize::from(can_breed)];
        let probe =
            if is_probed { Probe::around(space, start, round, rng)? } else { Probe::default() };
        let has_overtaken = self.beats_population(space, start, racing, round, rng)?;
        let is_real = tuning.continuous && is_numeric;
        let breeds = match self.stage {
            _ if is_probed && probe.is_silent() => false,
            Stage::Opening | Stage::Flying => false,
            Stage::Breeding => true,
            Stage::Closing => is_short || is_real || !has_overtaken,
        };
        if can_breed && breeds {
            let population = self.population.get_or_insert_with(|| Population::new(space, start));
            if has_overtaken {
                population.move_to(space, start);
            }
            self.pricing = None;
            return Ok(());
        }
        let until = self.stage_end(tuning, round);
        // Among reals it only looks for another basin, which one scenario shows.
        let count = if is_real {
            1
        } else {
            probe.scenarios(until.saturating_sub(round.spent()), tuning.size)
        };
        let pricing = Pricing::new(Scenarios::fresh(count, rng), probe.noise, round.spent());
        let pricing = self.pricing.insert(pricing);
        let start = Averaged { space, round, pricing, until }.evaluate(start.to_owned())?;
        self.colony = Colony::new(vec![start]);
        Ok(())
    }

    /// An epoch that `is_short` has room for only one stage.
    fn next_stage(&mut self, is_first: bool, is_short: bool, can_breed: bool, spent: u64) -> Stage {
        if self.stage == Stage::Closing {
            self.epoch_began = spent;
        }
        match self.stage {
            _ if is_short => Stage::Closing,
            _ if is_first => Stage::Opening,
            Stage::Opening | Stage::Closing if can_breed => Stage::Breeding,
            Stage::Flying => Stage::Closing,
            _ => Stage::Flying,
        }
    }

    /// Whether `point` is clearly better than the centre of the population, if there is one.
    fn beats_population<S: SearchSpace<Point = P>>(
        &self,
        space: &S,
        point: &P,
        budget: u64,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<bool, Halt> {
        let Some(centre) = self.population.iter().flat_map(|it| it.centres(space)).next() else {
            return Ok(true);
        };
        Ok(!S::is_same(centre.borrow(), point)
            && race(round, &[centre.borrow(), point], budget, rng)? == 1)
    }
}
