//! Going from one stage to the next: where the next starts, and which method gets it.

use std::borrow::{Borrow, BorrowMut};

use super::averaged::{Averaged, Means};
use super::descent::{MeanDescent, uncosted};
use super::population::Population;
use super::probe::Probe;
use super::schedule::{Situation, Stage};
use super::verdict::{Shape, prefers_mean, shape_at};
use super::{Method, NoisySearch};
use crate::optimizer::hybrid::Tuning;
use crate::optimizer::hybrid::colony::{BatOf, Colony};
use crate::optimizer::hybrid::scheduler::Scheduler;
use crate::optimizer::race::{Scenarios, race};
use crate::optimizer::{Evaluate, Halt, Sampler};
use crate::space::place_at_shares;
use crate::{Cost, Owned, Rng, SearchSpace};

/// A race between stages takes this share of the samples so far.
const RACE_SHARE: f64 = 0.03;

/// The costs of warm starts may be luck or hearsay. So they race on one of each so many samples of
/// the epoch, within the bounds below.
const EPOCH_PER_STARTS_SAMPLE: u64 = 10;
const FEWEST_FOR_STARTS: u64 = 12;
const MOST_FOR_STARTS: u64 = 200;

/// An epoch of fewer samples has no probe of the noise between neighbours.
const SHORTEST_PROBED_EPOCH: u64 = 2_000;

/// Where points have no features only the phases can search, so a shorter epoch has one too.
const SHORTEST_PROBED_EPOCH_WITHOUT_FEATURES: u64 = 400;

pub struct Handover<'a, S: SearchSpace, C, R> {
    pub search: &'a mut NoisySearch<BatOf<S, C>, C, S::Memory>,
    pub space: &'a S,
    pub tuning: &'a Tuning,
    pub round: &'a mut R,
    pub rng: &'a mut Rng,
}

impl<S: SearchSpace, C: Cost, R: Sampler<S, C>> Handover<'_, S, C, R> {
    /// Reviews the stage that has ended, begins the next, and readies its method.
    pub(super) fn begin_stage(mut self) -> Result<Method, Halt> {
        let (space, last_epoch) = (self.space, self.epoch());
        let mut favourites = self.search.favourites_by_rank(space);
        let is_converging = self.review_stage(&mut favourites, last_epoch)?;
        let is_cold = favourites.is_empty();
        if is_cold {
            favourites
                .push(self.round.construct(self.rng)?.unwrap_or_else(|| space.sample(self.rng)));
        }
        let situation = self.situation(favourites[0].borrow(), is_converging);
        let stage = self.search.schedule.advance(situation, self.tuning, self.round.budget());
        if stage == Stage::Ranking {
            // Luck may have led to a poor corner, which the middle of the ranges would beat.
            let middle = self.middle(favourites[0].borrow());
            favourites.insert(if is_cold { 0 } else { 1 }, middle);
        }
        let are_warm_starts = self.search.method.is_none() && !is_cold;
        let start = self.pick_start(favourites, are_warm_starts, last_epoch)?;
        self.ready_method(stage, situation, start.borrow())
    }

    fn epoch(&self) -> u64 {
        self.search.schedule.epoch_length(self.tuning, self.round.budget())
    }

    /// Tests the shape of the noise where the stage has ended, if that may matter, and adds the descent's
    /// point to the `favourites`. It says whether the population is to go on converging.
    fn review_stage(&mut self, favourites: &mut Vec<Owned<S>>, epoch: u64) -> Result<bool, Halt> {
        let Self { search, space, round, rng, .. } = self;
        let do_ranks_gain = search.do_ranks_gain(*space, epoch);
        match (search.schedule.stage, &search.descent) {
            (Some(Stage::Ranking), _) if do_ranks_gain || round.noise().has_even_outliers => {
                search.shape = shape_at(favourites[0].borrow(), epoch, *round, rng)?;
                let suits_ranks =
                    matches!(search.shape, Shape::Symmetric | Shape::Faded | Shape::Outlying);
                Ok(do_ranks_gain && suits_ranks)
            }
            (Some(Stage::Descending), Some(descent)) => {
                let centre = descent.centres(*space).remove(0);
                search.shape = shape_at(centre.borrow(), epoch, *round, rng)?;
                favourites.insert(favourites.len().min(1), centre);
                Ok(false)
            }
            _ => Ok(false),
        }
    }

    fn situation(&self, point: &S::Point, is_converging: bool) -> Situation {
        let (space, shape) = (self.space, self.search.shape);
        Situation {
            has_features: !space.features(point).is_empty(),
            is_numeric: space.axes(point).len() == space.size(),
            do_ranks_mislead: self.search.do_ranks_mislead(space),
            is_converging,
            has_even_outliers: self.round.noise().has_even_outliers && shape != Shape::Skewed,
            is_symmetric: shape == Shape::Symmetric,
        }
    }

    /// The winner of a race among the `favourites`.
    fn pick_start(
        &mut self,
        mut favourites: Vec<Owned<S>>,
        are_warm_starts: bool,
        epoch: u64,
    ) -> Result<Owned<S>, Halt> {
        let samples = if are_warm_starts {
            (epoch / EPOCH_PER_STARTS_SAMPLE).clamp(FEWEST_FOR_STARTS, MOST_FOR_STARTS)
        } else {
            self.race_samples()
        };
        let points = Vec::from_iter(favourites.iter().map(Borrow::borrow));
        let winner = race(self.round, &points, samples, self.rng)?;
        let start = favourites.swap_remove(winner);
        if are_warm_starts {
            self.search.given_start = Some(uncosted(start.clone()));
        }
        Ok(start)
    }

    fn race_samples(&self) -> u64 {
        (RACE_SHARE * self.round.budget().spent as f64) as u64
    }

    /// Picks the method for this `stage`, and readies it to go on from `start`.
    fn ready_method(
        &mut self,
        stage: Stage,
        situation: Situation,
        start: &S::Point,
    ) -> Result<Method, Halt> {
        let epoch = self.epoch();
        let shortest_probed = if situation.has_features {
            SHORTEST_PROBED_EPOCH
        } else {
            SHORTEST_PROBED_EPOCH_WITHOUT_FEATURES
        };
        let can_probe = stage != Stage::Opening && epoch >= shortest_probed;
        let may_be_silent = !self.round.noise().was_seen() && self.search.descent.is_none();
        let mut probe = None;
        if can_probe && may_be_silent {
            probe = Some(Probe::around(self.space, start, self.round, self.rng)?);
        }
        // If the noise is the same at every point, nothing does better than the phases on one scenario.
        let is_silent = probe.is_some_and(|probe| probe.is_silent());
        self.search.seemed_silent |= is_silent;

        let is_real = self.tuning.is_continuous && situation.is_numeric;
        if situation.has_features
            && !is_silent
            && let Some(method) = self.ready_other_method(stage, start, is_real, epoch)?
        {
            return Ok(method);
        }
        let probe = match probe {
            // Among reals the phases only look for another basin, which one scenario shows.
            _ if is_real || !can_probe => Probe::default(),
            Some(probe) => probe,
            None => Probe::around(self.space, start, self.round, self.rng)?,
        };
        self.ready_phases(start, probe, epoch)
    }

    /// Readies the descent or the population, unless this `stage` is one for the phases.
    fn ready_other_method(
        &mut self,
        stage: Stage,
        start: &S::Point,
        is_real: bool,
        epoch: u64,
    ) -> Result<Option<Method>, Halt> {
        if self.search.seemed_silent && self.search.descent.is_none() {
            // Noise that has stayed hidden so far is rare, and the descent may have missed its stage.
            return Ok(Some(self.ready_descent(start)));
        }
        match stage {
            Stage::Opening | Stage::Annealing => Ok(None),
            Stage::Descending => Ok(Some(self.ready_descent(start))),
            Stage::Ranking | Stage::Converging | Stage::Breeding => {
                let has_overtaken = self.beats_population(start)?;
                Ok(Some(self.ready_population(start, has_overtaken)))
            }
            Stage::Closing => self.ready_best_method(start, is_real, epoch),
        }
    }

    /// Readies the method that has done best for the last stage, unless that is the phases.
    fn ready_best_method(
        &mut self,
        start: &S::Point,
        is_real: bool,
        epoch: u64,
    ) -> Result<Option<Method>, Halt> {
        if let Some(descent) = &self.search.descent {
            let centre = descent.centres(self.space).remove(0);
            let points = [centre.borrow(), start];
            self.search.trusts_descent =
                prefers_mean(points, self.search.shape, epoch, self.round, self.rng)?;
            if self.search.trusts_descent {
                return Ok(Some(Method::Descent));
            }
        } else if self.search.population.is_none() {
            return Ok(Some(self.ready_descent(start)));
        }

        let has_overtaken = self.beats_population(start)?;
        if has_overtaken && !is_real {
            return Ok(None);
        }
        let may_mislead = matches!(self.search.shape, Shape::Unknown | Shape::Skewed);
        if has_overtaken && may_mislead && self.search.descent.is_some() {
            // The phases have found a better point, from which ranks might lead away again.
            let method = self.ready_descent(start);
            self.search.trusts_descent = true;
            return Ok(Some(method));
        }
        Ok(Some(self.ready_population(start, has_overtaken)))
    }

    /// Begins the descent, or begins it again from `best` if it has been beaten.
    fn ready_descent(&mut self, best: &S::Point) -> Method {
        let given_start = self.search.given_start.take();
        let start = match (&self.search.descent, given_start) {
            (Some(_), _) if self.search.trusts_descent => return Method::Descent,
            (Some(_), _) => best.to_owned(),
            (None, Some(given)) => given.into_point(),
            // The other methods may have been led to a corner that is only lucky.
            (None, None) => self.middle(best),
        };
        self.search.descent = Some(MeanDescent::new(self.space, start.borrow(), self.rng));
        Method::Descent
    }

    /// Begins the population, or moves it to `start` if that `has_overtaken` it.
    fn ready_population(&mut self, start: &S::Point, has_overtaken: bool) -> Method {
        let population =
            self.search.population.get_or_insert_with(|| Population::new(self.space, start));
        if has_overtaken {
            population.move_to(self.space, start);
        }
        Method::Population
    }

    /// Begins the phases afresh from `start`, on as many scenarios as the `probe` advises.
    fn ready_phases(&mut self, start: &S::Point, probe: Probe, epoch: u64) -> Result<Method, Halt> {
        let (spent, until) = (self.round.budget().spent, self.search.schedule.stage_end(epoch));
        let count = probe.scenarios(until.saturating_sub(spent), self.tuning.size);
        let mut means = Means::new(Scenarios::fresh(count, self.rng), probe.noise, spent);
        let mut averaged =
            Averaged { space: self.space, round: self.round, means: &mut means, until };
        let start = averaged.evaluate(start.to_owned())?;
        self.search.scheduler = Scheduler::new(Colony::new(vec![start]));
        Ok(Method::Phases(means))
    }

    /// Whether `point` is clearly better than the centre of the population, or there is none.
    fn beats_population(&mut self, point: &S::Point) -> Result<bool, Halt> {
        let centres =
            self.search.population.as_ref().map(|population| population.centres(self.space));
        let Some(centre) = centres.as_ref().and_then(|centres| centres.first()) else {
            return Ok(true);
        };
        if S::is_same(centre.borrow(), point) {
            return Ok(false);
        }
        let samples = self.race_samples();
        Ok(race(self.round, &[centre.borrow(), point], samples, self.rng)? == 1)
    }

    /// `point`, with each of its quantities in the middle of its range.
    fn middle(&mut self, point: &S::Point) -> Owned<S> {
        let mut middle = point.to_owned();
        place_at_shares(self.space, middle.borrow_mut(), self.rng, |_, _, _| Some(0.5));
        middle
    }
}
