//! The default hybrid on a noisy objective.
//!
//! Three methods take turns, each from the point that wins a race. A descent of the mean is right
//! under any noise, as it goes by the samples' values. A population goes by their ranks, which is
//! quicker where the noise is symmetric or the variables are entangled. The colony, on the mean of
//! fixed scenarios, finds what only a move can: another basin, or a better order.

mod averaged;
mod descent;
mod judging;
mod population;
mod probe;
mod progress;
mod schedule;
mod verdict;

use std::borrow::{Borrow, BorrowMut};

use super::colony::Colony;
use super::constants::noise::*;
use super::{HybridPart, Tuning};
use crate::optimizer::race::{Scenarios, race};
use crate::optimizer::{Halt, Round, best_points};
use crate::space::place_at_shares;
use crate::{Cost, Point, Rng, SearchSpace, Solution};
use averaged::{Averaged, Pricing};
use descent::{MeanDescent, uncosted};
use population::Population;
use probe::Probe;
use schedule::{Schedule, Situation, Stage};
use verdict::Shape;

/// The population's first stage ends after this many generations without a marked gain. Each counts
/// as at most the given share of the epoch.
const RANKING_PATIENCE: f64 = 12.0;
const GENERATION_SHARE: f64 = 0.008;

/// Under skewed noise, its second stage ends after this many generations without progress.
const BREEDING_PATIENCE: f64 = 25.0;

/// Warm starts race on a tenth of the epoch, within these bounds, as their costs may be luck or hearsay.
const FEWEST_FOR_STARTS: u64 = 12;
const MOST_FOR_STARTS: u64 = 200;

/// The method whose turn it is.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
enum Turn {
    Descent,
    Population,
    Colony(Pricing),
}

/// The state of a [`BaGaHybrid`](super::BaGaHybrid) on a noisy objective.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct NoisySearch<Bat, C, Memory> {
    colony: Colony<Bat, C, Memory>,
    population: Option<Population<Bat>>,
    descent: Option<MeanDescent<Bat>>,
    /// The best warm start, until the descent has begun from it.
    given_start: Option<Bat>,
    /// Whether the descent's point is the answer. It is until another has proved better.
    trusts_descent: bool,
    /// Whether the colony has had another method's stage, as there seemed to be no noise to speak of.
    seemed_silent: bool,
    /// What the noise looked like when it was last tested.
    shape: Shape,
    schedule: Schedule,
    /// There is none before the first round.
    turn: Option<Turn>,
}

impl<P: ?Sized + Point, C: Cost, M: Default> NoisySearch<Solution<P, C>, C, M> {
    pub(super) fn new(starts: Vec<Solution<P, C>>) -> Self {
        Self {
            given_start: None,
            colony: Colony::new(starts),
            population: None,
            descent: None,
            trusts_descent: true,
            seemed_silent: false,
            shape: Shape::Unknown,
            schedule: Schedule::default(),
            turn: None,
        }
    }

    pub(super) fn population(&self) -> Vec<Solution<P, C>> {
        match (&self.turn, &self.population, &self.descent) {
            (Some(Turn::Population), Some(population), _) => {
                population.parents.iter().take(1).cloned().collect()
            }
            (Some(Turn::Descent), _, Some(descent)) => descent.latest.iter().cloned().collect(),
            _ => self.colony.population(),
        }
    }

    pub(super) fn favourites<S: SearchSpace<Point = P>>(&self, space: &S) -> Vec<P::Owned> {
        match self.descent.as_ref().filter(|_| self.trusts_descent) {
            Some(descent) => descent.centres(space),
            None => self.favourites_by_rank(space),
        }
    }

    /// The best points of the population and of the colony.
    fn favourites_by_rank<S: SearchSpace<Point = P>>(&self, space: &S) -> Vec<P::Owned> {
        let centres = self.population.iter().flat_map(|population| population.centres(space));
        let bats = best_points(self.colony.population()).into_iter().take(2);
        if matches!(self.turn, Some(Turn::Colony(_))) {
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
        if self.is_stage_over(space, self.schedule.epoch_length(tuning, round), round.spent()) {
            self.turn = Some(self.begin_stage(space, tuning, round, rng)?);
        }
        let length = self.schedule.epoch_length(tuning, round);
        match (&mut self.turn, &mut self.population, &mut self.descent) {
            (Some(Turn::Colony(pricing)), ..) => {
                // Whole points would each take every scenario, and a move's price is only rough.
                let dear = [HybridPart::Averaging, HybridPart::Covariance, HybridPart::Crossover];
                let dear = dear.into_iter().filter(|_| pricing.scenarios.count > 1);
                let tuning = dear.fold(*tuning, Tuning::without);
                let until = self.schedule.stage_end(length);
                self.colony.advance(
                    space,
                    &tuning,
                    &mut Averaged { space, round, pricing, until },
                    rng,
                )
            }
            (Some(Turn::Population), Some(population), _) => {
                population.breed(space, self.shape == Shape::Faded, round, rng)
            }
            (Some(Turn::Descent), _, Some(descent)) => {
                let left = self.schedule.epoch_end(length).saturating_sub(round.spent());
                descent.advance(space, left, round, rng)
            }
            _ => Ok(()),
        }
    }

    fn is_stage_over<S: SearchSpace>(&self, space: &S, length: u64, spent: u64) -> bool {
        let has_no_use = match (self.schedule.stage, &self.population) {
            (None, _) => true,
            (Some(Stage::Ranking | Stage::Converging), Some(_)) => {
                !self.do_ranks_gain(space, length)
            }
            (Some(Stage::Breeding), _) => self.do_ranks_mislead(space),
            _ => false,
        };
        has_no_use || spent >= self.schedule.stage_end(length)
    }

    /// Whether the population has lately made a marked gain, in an epoch of this `length`.
    fn do_ranks_gain<S: SearchSpace>(&self, space: &S, length: u64) -> bool {
        self.population.as_ref().is_some_and(|population| {
            let generation =
                population.usual_generation(space).min(GENERATION_SHARE * length as f64);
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

    fn begin_stage<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Turn, Halt> {
        let length = self.schedule.epoch_length(tuning, round);
        let mut favourites = self.favourites_by_rank(space);
        let mut is_converging = false;
        match (self.schedule.stage, &self.descent) {
            (Some(Stage::Ranking), _)
                if self.do_ranks_gain(space, length) || round.noise().has_even_outliers =>
            {
                self.shape = verdict::shape_at(favourites[0].borrow(), length, round, rng)?;
                is_converging = self.do_ranks_gain(space, length)
                    && matches!(self.shape, Shape::Symmetric | Shape::Faded | Shape::Outlying);
            }
            (Some(Stage::Descending), Some(descent)) => {
                let centre = descent.centres(space).remove(0);
                self.shape = verdict::shape_at(centre.borrow(), length, round, rng)?;
                favourites.insert(favourites.len().min(1), centre);
            }
            _ => {}
        }
        let is_cold = favourites.is_empty();
        if is_cold {
            favourites.push(round.construct(rng)?.unwrap_or_else(|| space.sample(rng)));
        }
        let situation = Situation {
            has_features: !space.features(favourites[0].borrow()).is_empty(),
            is_numeric: space.axes(favourites[0].borrow()).len() == space.size(),
            do_ranks_mislead: self.do_ranks_mislead(space),
            is_converging,
            has_even_outliers: round.noise().has_even_outliers && self.shape != Shape::Skewed,
            is_symmetric: self.shape == Shape::Symmetric,
        };
        let stage = self.schedule.advance(situation, tuning, round);
        if stage == Stage::Ranking {
            // Luck may have led to a poor corner, which the middle of the ranges would beat.
            favourites.insert(usize::from(!is_cold), middle(space, favourites[0].borrow(), rng));
        }
        let points = Vec::from_iter(favourites.iter().map(Borrow::borrow));
        let is_warm = self.turn.is_none() && !is_cold;
        let samples = if is_warm {
            (length / 10).clamp(FEWEST_FOR_STARTS, MOST_FOR_STARTS)
        } else {
            racing(round)
        };
        let start = points[race(round, &points, samples, rng)?];
        if is_warm {
            self.given_start = Some(uncosted(start.to_owned()));
        }

        let length = self.schedule.epoch_length(tuning, round);
        let is_probed =
            stage != Stage::Opening && length >= FEWEST_PROBED[usize::from(situation.has_features)];
        // If the noise is the same at every point, the colony on one scenario can do no better.
        let may_be_silent = !round.noise().was_seen() && self.descent.is_none();
        let mut probe = None;
        if is_probed && may_be_silent {
            probe = Some(Probe::around(space, start, round, rng)?);
        }
        let is_real = tuning.continuous && situation.is_numeric;
        let is_silent = probe.is_some_and(|probe| probe.is_silent());
        self.seemed_silent |= is_silent;
        if situation.has_features
            && !is_silent
            && let Some(turn) = self.turn_for(stage, space, start, is_real, length, round, rng)?
        {
            return Ok(turn);
        }
        // Among reals the colony only looks for another basin, which one scenario shows.
        let probe = match probe {
            _ if is_real || !is_probed => Probe::default(),
            Some(probe) => probe,
            None => Probe::around(space, start, round, rng)?,
        };
        let until = self.schedule.stage_end(length);
        let count = probe.scenarios(until.saturating_sub(round.spent()), tuning.size);
        let mut pricing = Pricing::new(Scenarios::fresh(count, rng), probe.noise, round.spent());
        let averaged = &mut Averaged { space, round, pricing: &mut pricing, until };
        self.colony = Colony::new(vec![averaged.evaluate(start.to_owned())?]);
        Ok(Turn::Colony(pricing))
    }

    /// Readies the descent or the population for this `stage`, unless it is the colony's.
    #[expect(clippy::too_many_arguments, reason = "it is a part of `begin_stage`")]
    fn turn_for<S: SearchSpace<Point = P>>(
        &mut self,
        stage: Stage,
        space: &S,
        start: &P,
        is_real: bool,
        length: u64,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Option<Turn>, Halt> {
        match (stage, &self.descent) {
            // Noise that has stayed hidden so far is rare, and the descent may have missed its stage.
            (_, None) if self.seemed_silent => {
                self.ready_descent(space, start, rng);
                return Ok(Some(Turn::Descent));
            }
            (Stage::Opening | Stage::Annealing, _) => return Ok(None),
            (Stage::Closing, None) if self.population.is_some() => {}
            (Stage::Descending, _) | (Stage::Closing, None) => {
                self.ready_descent(space, start, rng);
                return Ok(Some(Turn::Descent));
            }
            (Stage::Closing, Some(descent)) => {
                let centre = descent.centres(space).remove(0);
                let points = [centre.borrow(), start];
                self.trusts_descent =
                    verdict::prefers_mean(points, self.shape, length, round, rng)?;
                if self.trusts_descent {
                    return Ok(Some(Turn::Descent));
                }
            }
            (Stage::Ranking | Stage::Converging | Stage::Breeding, _) => {}
        }
        let has_overtaken = self.beats_population(space, start, round, rng)?;
        if stage == Stage::Closing && has_overtaken && !is_real {
            return Ok(None);
        }
        let may_mislead =
            self.descent.is_some() && matches!(self.shape, Shape::Unknown | Shape::Skewed);
        if stage == Stage::Closing && has_overtaken && may_mislead {
            // The colony has found a better point, from which ranks might lead away again.
            self.ready_descent(space, start, rng);
            self.trusts_descent = true;
            return Ok(Some(Turn::Descent));
        }
        let population = self.population.get_or_insert_with(|| Population::new(space, start));
        if has_overtaken {
            population.move_to(space, start);
        }
        Ok(Some(Turn::Population))
    }

    /// Begins the descent, or begins it again from `best` if it has been beaten.
    fn ready_descent<S: SearchSpace<Point = P>>(&mut self, space: &S, best: &P, rng: &mut Rng) {
        let start = match (&self.descent, self.given_start.take()) {
            (Some(_), _) if self.trusts_descent => return,
            (Some(_), _) => best.to_owned(),
            (None, Some(given)) => given.into_point(),
            // The other methods may have been led to a corner that is only lucky.
            (None, None) => middle(space, best, rng),
        };
        self.descent = Some(MeanDescent::new(space, start.borrow(), rng));
    }

    /// Whether `point` is clearly better than the centre of the population, if there is one.
    fn beats_population<S: SearchSpace<Point = P>>(
        &self,
        space: &S,
        point: &P,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<bool, Halt> {
        let Some(centre) = self.population.iter().flat_map(|it| it.centres(space)).next() else {
            return Ok(true);
        };
        Ok(!S::is_same(centre.borrow(), point)
            && race(round, &[centre.borrow(), point], racing(round), rng)? == 1)
    }
}

/// The samples of a race between stages.
fn racing<S: SearchSpace, C: Cost>(round: &impl Round<S, C>) -> u64 {
    (RACE * round.spent() as f64) as u64
}

/// `point`, with each of its quantities in the middle of its range.
fn middle<S: SearchSpace>(space: &S, point: &S::Point, rng: &mut Rng) -> crate::Owned<S> {
    let mut middle = point.to_owned();
    place_at_shares(space, middle.borrow_mut(), rng, |_, _, _| Some(0.5));
    middle
}
