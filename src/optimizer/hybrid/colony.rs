//! The self-tuning hybrid's colony: which bat flies next, and what its landing changes.

use std::borrow::{Borrow, BorrowMut};

use super::flight::Flight;
use super::pilot::Senses;
use super::scouts::Scouts;
use super::{HybridPart, Tuning};
use crate::optimizer::{Halt, Round};
use crate::{Cost, Point, Rng, SearchSpace, Solution};

/// The state of a [`BaGaHybrid`](super::BaGaHybrid).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Colony<Bat, Memory> {
    /// The bats that have landed, best first.
    pub(super) bats: Vec<Bat>,
    flight: Option<Flight<Bat>>,
    senses: Option<Senses<Memory>>,
    /// A scout's own, so that its poor start does not mislead the flights.
    scout_senses: Option<Senses<Memory>>,
    scouts: Scouts,
    /// Whether a flight with a cruise has been launched; the opening descent has none.
    opened: bool,
}

impl<P: ?Sized + Point, C: Cost, M: Default> Colony<Solution<P, C>, M> {
    pub(super) fn new(bats: Vec<Solution<P, C>>) -> Self {
        Self {
            bats,
            flight: None,
            senses: None,
            scout_senses: None,
            scouts: Scouts::default(),
            opened: false,
        }
    }

    pub(super) fn population(&self) -> Vec<Solution<P, C>> {
        let flying = self.flight.iter().map(|flight| &flight.best);
        self.bats.iter().chain(flying).cloned().collect()
    }

    /// Plays one round: a stretch of a flight, with its launch or landing if one is due.
    pub(super) fn advance<S: SearchSpace<Point = P, Memory = M>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let mut flight = match self.flight.take() {
            Some(flight) => flight,
            None => self.launch(space, tuning, round, rng)?,
        };
        let senses = if self.scouts.are_due() { &mut self.scout_senses } else { &mut self.senses };
        let senses = senses.get_or_insert_with(|| Senses::new(space, tuning, round.is_tracked()));
        flight.fly(space, tuning, senses, round, rng)?;
        if flight.has_landed() {
            return self.land(space, tuning, flight, round, rng);
        }
        self.flight = Some(flight);
        Ok(())
    }

    fn launch<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Flight<Solution<P, C>>, Halt> {
        let Some(best) = self.bats.first().cloned() else {
            return Ok(Flight::new(round.spawn(1, rng)?.remove(0), None, tuning.opening()));
        };
        if self.senses.is_none() {
            return Ok(Flight::new(best, None, tuning.opening()));
        }
        if self.scouts.are_due() {
            return Ok(Flight::new(round.spawn(1, rng)?.remove(0), None, tuning.scouting()));
        }
        self.opened = true;
        let length = tuning.flight_length(round.spent());
        let last = round.left().is_some_and(|left| tuning.is_last(length, left))
            && !self.scouts.are_paying();
        let start = if last {
            best
        } else if !tuning.binary && tuning.uses(HybridPart::Newcomers) && rng.chance(0.5) {
            round.spawn(1, rng)?.remove(0)
        } else if rng.chance(tuning.pulse_rate) {
            let (bat, frequency) =
                (&self.bats[rng.below(self.bats.len().min(4))], 0.7 * rng.unit());
            let mut point = bat.point().to_owned();
            space.approach(point.borrow_mut(), best.point(), frequency, rng);
            round.evaluate(point)?
        } else {
            best
        };
        let cruise = tuning.cruise((!last).then_some(length), round.is_tracked());
        Ok(Flight::new(start, cruise, tuning.landing()))
    }

    fn land<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        flight: Flight<Solution<P, C>>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let (record, before) = (self.bats.first().map(|best| best.score().clone()), round.spent());
        self.admit(flight.best.clone(), tuning.bats);
        if tuning.uses(HybridPart::Crossover) && self.bats.len() > 1 {
            // A whole evaluation costs about as much as a tracked move of every variable.
            let size = space.size().max(1) as u64;
            let price = if round.is_tracked() { 16 * size } else { 7 };
            let tries = (flight.spent / price).min(size.min(1_000)).max(4);
            let child = self.cross(space, &flight.best, tries, round, rng)?;
            self.admit(child, tuning.bats);
        }
        if self.scouts.are_due() {
            let helped = record.is_some_and(|record| *self.bats[0].score() < record);
            self.scouts.scout_landed(flight.spent + round.spent() - before, helped);
            self.scout_senses = None;
        } else if self.opened && tuning.binary && tuning.uses(HybridPart::Newcomers) {
            self.scouts.flight_landed(flight.spent);
        }
        Ok(())
    }

    /// Grafts pieces of the `newcomer` and of other bats onto the best, keeping any that is no worse.
    fn cross<S: SearchSpace<Point = P>>(
        &self,
        space: &S,
        newcomer: &Solution<P, C>,
        tries: u64,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Solution<P, C>, Halt> {
        let colony: Vec<_> = self.bats.iter().map(Solution::point).collect();
        let from_newcomer = if self.scouts.are_due() { 1.0 } else { 0.5 };
        let (mut child, batch) = (self.bats[0].clone(), round.batch());
        for _ in (0..tries).step_by(batch) {
            let mut grafts = round.build(batch, rng, |_, rng| {
                let other = colony[rng.below(colony.len())];
                let donor = if rng.chance(from_newcomer) { newcomer.point() } else { other };
                let mut point = child.point().to_owned();
                space.graft(point.borrow_mut(), donor, &colony, rng);
                point
            })?;
            grafts.retain(|point| point.borrow() != child.point());
            for graft in round.evaluate_all(grafts)? {
                child = std::cmp::min_by(graft, child, |a, b| a.score().cmp(b.score()));
            }
        }
        Ok(child)
    }

    /// Takes in a bat that is not here yet, in place of the worst if the colony is full.
    pub(super) fn admit(&mut self, bat: Solution<P, C>, room: usize) {
        if !self
            .bats
            .iter()
            .any(|other| other.score() == bat.score() && other.point() == bat.point())
        {
            self.bats.insert(self.bats.partition_point(|other| other.score() < bat.score()), bat);
            self.bats.truncate(room);
        }
    }
}
