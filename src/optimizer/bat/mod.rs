//! The bat algorithm.

use std::borrow::BorrowMut;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Halt, Optimizer, Round, Signature, Solution, ensure_room, keep_record, room_for};
use crate::error::ensure_within;
use crate::{Cost, Point, Result, Rng, SearchSpace};

const USUAL_POPULATION: usize = 30;

/// A bat never gets quieter than this share of its first loudness, or it would stop moving.
const QUIETEST: f64 = 0.25;

/// This many bats are in the air at once, which bounds the memory for the points that they try.
const FLOCK: usize = 256;

/// Yang's bat algorithm ("A New Metaheuristic Bat-Inspired Algorithm", 2010), on any space.
///
/// In a round, each bat either [flies](SearchSpace::fly) at a random frequency, with its pulse rate
/// as the chance, or [wanders](SearchSpace::wander) a small step from the best point. It moves to
/// what it finds if that is no worse, with its loudness as the chance. A gain makes it quieter,
/// and raises its pulse rate to `pulse_rate * (1 - exp(-pulse_growth * round))`.
/// With [`ask_one`](crate::AskTell::ask_one), a round waits for all answers of the last.
///
/// The flight is the space's: Yang's for [real vectors](crate::RealSpace#method.fly), that
/// of Mirjalili, Mirjalili and Yang (2014)
/// for [bits](crate::BitstringSpace#method.fly), and after Osaba et al. (2016) for
/// [permutations](crate::PermutationSpace#method.fly).
///
/// | setting | default |
/// |---|---|
/// | [`population`](Self::population) | 30, or as many as fit in [`MAX_TOTAL_SIZE`](crate::MAX_TOTAL_SIZE) |
/// | [`frequency`](Self::frequency) | 0 to 1 |
/// | [`loudness`](Self::loudness), [`loudness_decay`](Self::loudness_decay) | 0.9, 0.98 |
/// | [`pulse_rate`](Self::pulse_rate), [`pulse_growth`](Self::pulse_growth) | 0.2, 0.9 |
///
/// Yang's own versions differ. Here bats fly towards the best point and not away from it, a bat
/// compares a find with its own cost, and every find that is no worse than the best point replaces
/// it. Also, loudness stops falling at a quarter of its first value, and a bat that has wandered to
/// a new place starts from rest.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::attacks;
///
/// let bats = BatAlgorithm::default().population(20).pulse_rate(0.5);
/// assert_eq!(Search::new(attacks, PermutationSpace::new(12), bats).seed(1).run()?.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct BatAlgorithm {
    population: Option<usize>,
    frequency: RangeInclusive<f64>,
    loudness: f64,
    loudness_decay: f64,
    pulse_rate: f64,
    pulse_growth: f64,
}

impl Default for BatAlgorithm {
    fn default() -> Self {
        Self {
            population: None,
            frequency: 0.0..=1.0,
            loudness: 0.9,
            loudness_decay: 0.98,
            pulse_rate: 0.2,
            pulse_growth: 0.9,
        }
    }
}

/// The state of a [`BatAlgorithm`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Colony<T> {
    bats: Vec<Bat<T>>,
    best: Option<T>,
    rounds: u64,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Bat<T> {
    place: T,
    /// Empty at rest.
    velocity: Arc<Vec<f64>>,
    loudness: f64,
    pulse_rate: f64,
}

impl<P: ?Sized + Point, C: Cost> Colony<Solution<P, C>> {
    fn offer(&mut self, found: &Solution<P, C>) {
        if self.best.as_ref().is_none_or(|best| found.score() <= best.score()) {
            self.best = Some(found.clone());
        }
    }
}

impl BatAlgorithm {
    /// The number of bats, from 1 to [`MAX_POPULATION`](crate::MAX_POPULATION).
    pub fn population(self, bats: usize) -> Self {
        Self { population: Some(bats), ..self }
    }

    /// The range, within 0 to 100, of a flight's frequency: how hard the best point pulls.
    pub fn frequency(self, frequency: RangeInclusive<f64>) -> Self {
        Self { frequency, ..self }
    }

    /// A bat's first loudness, from 0 to 1: its chance to move to a point that is no worse.
    pub fn loudness(self, loudness: f64) -> Self {
        Self { loudness, ..self }
    }

    /// Yang's alpha, from 0 to 1: the factor by which a gain changes a bat's loudness.
    pub fn loudness_decay(self, loudness_decay: f64) -> Self {
        Self { loudness_decay, ..self }
    }

    /// A bat's final pulse rate, from 0 to 1: its chance to fly instead of wandering near the best.
    pub fn pulse_rate(self, pulse_rate: f64) -> Self {
        Self { pulse_rate, ..self }
    }

    /// Yang's gamma, from 0 to 100: how soon pulse rates near their final value.
    pub fn pulse_growth(self, pulse_growth: f64) -> Self {
        Self { pulse_growth, ..self }
    }

    fn pulse_rate_in(&self, round: u64) -> f64 {
        self.pulse_rate * (1.0 - libm::exp(-self.pulse_growth * round as f64))
    }

    fn new_bat<T>(&self, place: T) -> Bat<T> {
        let (loudness, pulse_rate) = (self.loudness, self.pulse_rate_in(1));
        Bat { place, velocity: Arc::default(), loudness, pulse_rate }
    }

    /// The acceptance rule, for a uniform `draw`. Says whether the bat has moved.
    fn land<P: ?Sized + Point, C: Cost>(
        &self,
        bat: &mut Bat<Solution<P, C>>,
        found: Solution<P, C>,
        draw: f64,
        round: u64,
    ) -> bool {
        if draw >= bat.loudness || found.score() > bat.place.score() {
            return false;
        }
        if found.score() < bat.place.score() {
            bat.loudness = (bat.loudness * self.loudness_decay).max(QUIETEST * self.loudness);
            bat.pulse_rate = self.pulse_rate_in(round);
        }
        bat.place = found;
        true
    }

    /// The points that `bat` tries in one round, and its new velocity if it flies to them.
    fn propose<S: SearchSpace, C: Cost>(
        &self,
        space: &S,
        bat: &Bat<Solution<S::Point, C>>,
        best: &S::Point,
        mean_loudness: f64,
        rng: &mut Rng,
    ) -> (Vec<crate::Owned<S>>, Option<Vec<f64>>) {
        if !rng.chance(bat.pulse_rate) {
            let mut nearby = best.to_owned();
            space.wander(nearby.borrow_mut(), mean_loudness, rng);
            return (vec![nearby], None);
        }
        let (low, high) = (self.frequency.start(), self.frequency.end());
        let (frequency, mut velocity) = (low + (high - low) * rng.unit(), bat.velocity.to_vec());
        let points =
            space.fly(bat.place.point(), &mut velocity, best, frequency, bat.pulse_rate, rng);
        (points, Some(velocity))
    }
}

impl<S: SearchSpace> Optimizer<S> for BatAlgorithm {
    type State<C: Cost> = Colony<Solution<S::Point, C>>;

    fn start<C: Cost>(&self, space: &S, starts: Vec<Solution<S::Point, C>>) -> Self::State<C> {
        let mut colony = Colony { bats: Vec::new(), best: None, rounds: 0 };
        self.welcome(space, &mut colony, &starts);
        colony
    }

    fn validate_objectives(&self, count: usize) -> Result<()> {
        super::ensure_one_objective("BatAlgorithm", count)
    }

    fn signature(&self) -> Signature {
        Signature::new("BatAlgorithm", 1).settings(self)
    }

    fn advance<C: Cost>(
        &self,
        space: &S,
        colony: &Self::State<C>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        let (mut next, size) = (colony.clone(), self.capacity(space));
        let Some(best) = colony.best.as_ref().filter(|_| colony.bats.len() >= size) else {
            let newcomers = round.spawn(size.saturating_sub(colony.bats.len()), rng)?;
            self.welcome(space, &mut next, &newcomers);
            return Ok(next);
        };
        next.rounds += 1;
        let mean_loudness = colony.bats.iter().map(|bat| bat.loudness).sum::<f64>() / size as f64;
        for (first, flock) in (0..).step_by(FLOCK).zip(colony.bats.chunks(FLOCK)) {
            let mut proposals = round.build(flock.len(), rng, |index, rng| {
                self.propose(space, &flock[index], best.point(), mean_loudness, rng)
            })?;
            let tries: Vec<_> = proposals.iter().map(|(points, _)| points.len()).collect();
            let points = proposals.iter_mut().flat_map(|(points, _)| points.drain(..)).collect();
            let mut finds = round.evaluate_all(points)?.into_iter();
            for ((index, tries), (_, velocity)) in (first..).zip(tries).zip(proposals) {
                let Some(found) =
                    finds.by_ref().take(tries).min_by(|a, b| a.score().cmp(b.score()))
                else {
                    continue;
                };
                next.offer(&found);
                let bat = &mut next.bats[index];
                let moved = self.land(bat, found, rng.unit(), next.rounds);
                if moved || velocity.is_some() {
                    bat.velocity = Arc::new(velocity.unwrap_or_default());
                }
            }
        }
        Ok(next)
    }

    fn validate(&self, space: &S) -> Result<()> {
        ensure_room("population", self.capacity(space), 1, space)?;
        ensure_within("frequency", *self.frequency.end(), 0.0..=100.0)?;
        ensure_within("frequency", *self.frequency.start(), 0.0..=*self.frequency.end())?;
        ensure_within("loudness", self.loudness, 0.0..=1.0)?;
        ensure_within("loudness_decay", self.loudness_decay, 0.0..=1.0)?;
        ensure_within("pulse_rate", self.pulse_rate, 0.0..=1.0)?;
        ensure_within("pulse_growth", self.pulse_growth, 0.0..=100.0)
    }

    fn capacity(&self, space: &S) -> usize {
        self.population.unwrap_or(USUAL_POPULATION.min(room_for(space)))
    }

    /// The bats' places; the best point stands in for the worst of them if it beats them all.
    fn population<C: Cost>(&self, colony: &Self::State<C>) -> Vec<Solution<S::Point, C>> {
        let mut places: Vec<_> = colony.bats.iter().map(|bat| bat.place.clone()).collect();
        if let Some(best) = &colony.best {
            keep_record(&mut places, best);
        }
        places
    }

    /// Migrants displace the worst bats, if they are better.
    fn welcome<C: Cost>(
        &self,
        space: &S,
        colony: &mut Self::State<C>,
        migrants: &[Solution<S::Point, C>],
    ) {
        for migrant in migrants.iter().rev() {
            colony.offer(migrant);
        }
        colony.bats.extend(migrants.iter().map(|migrant| self.new_bat(migrant.clone())));
        colony.bats.sort_by(|a, b| a.place.score().cmp(b.place.score()));
        colony.bats.truncate(self.capacity(space));
    }
}

#[cfg(test)]
mod tests;
