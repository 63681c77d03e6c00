//! The self-tuning hybrid's colony: which bat flies next, and what the end of its flight changes.

use std::borrow::{Borrow, BorrowMut};

use super::averaging::Averaging;
use super::constants::{annealing::FRESH_STARTS, descent::EVALUATIONS_PER_GRAFT};
use super::covariance::Covariance;
use super::flight::{Flight, Length, share_used};
use super::repair::Repairs;
use super::restarts::Restarts;
use super::walker::Experience;
use super::{HybridPart, Tuning};
use crate::optimizer::{Halt, Round};
use crate::{Cost, Point, Rng, SearchSpace, Solution};

/// The state of a [`BaGaHybrid`](super::BaGaHybrid).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Colony<Bat, C, Memory> {
    /// The bats whose flights have ended, best first.
    pub(super) bats: Vec<Bat>,
    flight: Option<Flight<Bat, C>>,
    averaging: Option<Averaging<Bat>>,
    covariance: Option<Covariance<Bat>>,
    experience: Option<Experience<Memory>>,
    /// A restart's own, so that its poor start does not mislead the flights.
    restart_experience: Option<Experience<Memory>>,
    restarts: Restarts,
    repairs: Repairs<Bat>,
    /// Whether the first descent began at a warm start.
    warm: bool,
}

impl<P: ?Sized + Point, C: Cost, M: Default> Colony<Solution<P, C>, C, M> {
    pub(super) fn new(bats: Vec<Solution<P, C>>) -> Self {
        let (flight, averaging, covariance, experience, restart_experience, restarts) =
            Default::default();
        let (repairs, warm) = (Repairs::default(), !bats.is_empty());
        Self {
            bats,
            flight,
            averaging,
            covariance,
            experience,
            restart_experience,
            restarts,
            repairs,
            warm,
        }
    }

    /// A colony of other `bats`, under a cost that is like the last, which keeps what has been learnt.
    pub(super) fn successor(&self, bats: Vec<Solution<P, C>>) -> Self
    where
        M: Clone,
    {
        Self { experience: self.experience().map(Experience::at_rest), ..Self::new(bats) }
    }

    pub(super) fn experience(&self) -> Option<&Experience<M>> {
        self.experience.as_ref()
    }

    /// Whether the first descent has ended.
    pub(super) fn has_opened(&self) -> bool {
        self.experience().is_some_and(|experience| experience.acceptance.calibrated)
    }

    pub(super) fn population(&self) -> Vec<Solution<P, C>> {
        let flying = self.flight.iter().map(|flight| &flight.best).chain(self.repairs.best());
        let bred = self.averaging.iter().flat_map(|averaging| averaging.records.best());
        let bred = bred.chain(self.covariance.iter().flat_map(Covariance::best));
        self.bats.iter().chain(flying).chain(bred).cloned().collect()
    }

    /// Plays one round: a generation, or a stretch of a flight, which may begin or end it.
    pub(super) fn advance<S: SearchSpace<Point = P, Memory = M>, R: Round<S, C>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        round: &mut R,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        if R::MAY_BE_TRACKED && self.repairs.best().is_some() {
            if let Some(best) = self.repairs.advance(space, round, rng)? {
                self.admit(best, tuning.bats);
            }
            return Ok(());
        }
        if let Some(averaging) = &mut self.averaging {
            if let Some(best) = averaging.breed(space, &self.bats[0], round, rng)? {
                let paid = best.score() < self.bats[0].score();
                self.averaging = paid.then(|| averaging.doubled(tuning, round.left()));
                self.admit(best, tuning.bats);
            }
            return Ok(());
        }
        if let Some(covariance) = &mut self.covariance
            && covariance.is_due()
            && self.flight.is_none()
        {
            if let Some(best) = covariance.breed(space, &self.bats[0], round, rng)? {
                self.admit(best, tuning.bats);
            }
            return Ok(());
        }
        let mut flight = match self.flight.take() {
            Some(flight) => flight,
            None => self.begin_flight(space, tuning, round, rng)?,
        };
        let experience = if self.restarts.are_due() {
            &mut self.restart_experience
        } else {
            &mut self.experience
        };
        let experience =
            experience.get_or_insert_with(|| Experience::new(space, tuning, round.is_tracked()));
        flight.fly(space, tuning, experience, round, rng)?;
        if flight.has_ended {
            return self.end_flight(space, tuning, flight, round, rng);
        }
        self.flight = Some(flight);
        Ok(())
    }

    fn begin_flight<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Flight<Solution<P, C>, C>, Halt> {
        let Some(best) = self.bats.first().cloned() else {
            let start = round.spawn(1, rng)?.remove(0);
            return Ok(Flight::new(start, None, tuning.opening(round.left(), round.can_repair())));
        };
        if self.experience.is_none() {
            return Ok(Flight::new(best, None, tuning.opening(round.left(), round.can_repair())));
        }
        if self.restarts.are_due() {
            return Ok(Flight::new(round.spawn(1, rng)?.remove(0), None, tuning.restart()));
        }
        let covariance = self.covariance.as_ref();
        if covariance.is_some_and(Covariance::wants_probe) {
            return Ok(Flight::new(best, None, tuning.probe()));
        }
        let flown =
            round.spent().saturating_sub(covariance.map_or(0, |covariance| covariance.spent));
        let paying = self.restarts.are_paying() || covariance.is_some_and(Covariance::is_paying);
        let lengths =
            [paying, true].map(|paying| tuning.flight_length(flown, round.left(), paying));
        let length = self.repairs.flight_length(lengths, share_used(round));
        let start = if !matches!(length, Length::Evaluations(_)) {
            best
        } else if !tuning.binary && tuning.uses(HybridPart::Newcomers) && rng.chance(FRESH_STARTS) {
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
        Ok(Flight::new(start, tuning.annealing(length), tuning.final_descent(covariance.is_some())))
    }

    fn end_flight<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        flight: Flight<Solution<P, C>, C>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let (record, before) = (self.bats.first().map(|best| best.score().clone()), round.spent());
        self.admit(flight.best.clone(), tuning.bats);
        if tuning.uses(HybridPart::Crossover) && self.bats.len() > 1 {
            // A whole evaluation costs about as much as a tracked move of every variable.
            let price = if round.is_tracked() { 16 * tuning.size } else { EVALUATIONS_PER_GRAFT };
            let tries = (flight.spent / price).min(tuning.size.min(1_000)).max(4);
            let child = self.cross(space, &flight.best, tries, round, rng)?;
            self.admit(child, tuning.bats);
        }
        let gain = record.as_ref().map_or(0.0, |record| record.gap(self.bats[0].score()).size);
        if !self.restarts.are_due() && round.can_repair() {
            self.repairs.flight_ended(&self.bats[0], gain, tuning, share_used(round));
        }
        let opened = self.experience.as_mut().map(|experience| &mut experience.acceptance);
        if let Some(acceptance) = opened.filter(|acceptance| !acceptance.calibrated) {
            acceptance.calibrated = true;
            self.covariance = Covariance::if_useful(space, tuning, &self.bats[0], round.left());
            let polish = tuning.polish(round.left(), self.covariance.is_some());
            let polish = polish.filter(|_| flight.is_converging);
            self.flight = polish.map(|polish| Flight::new(flight.best, None, polish));
            // Few gains are no sign of ruggedness after a good start, and a tracker prices no child.
            // On numbers alone, covariance adaptation is the better way to average.
            let is_covered = self.covariance.as_ref().is_some_and(|it| !it.is_partial);
            if !self.warm && !round.is_tracked() && !is_covered {
                self.averaging = Averaging::if_stuck(tuning, acceptance.gains(), round.left());
            }
        } else if self.restarts.are_due() {
            let helped = record.is_some_and(|record| *self.bats[0].score() < record);
            self.restarts.restart_ended(flight.spent + round.spent() - before, helped);
            self.restart_experience = None;
        } else if tuning.binary && tuning.uses(HybridPart::Newcomers) {
            self.restarts.flight_ended(flight.spent);
        }
        if let Some(covariance) = &mut self.covariance {
            covariance.flight_ended(space, &self.bats[0], flight.spent);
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
        let from_newcomer = if self.restarts.are_due() { 1.0 } else { 0.5 };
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

    /// Takes in a migrant. One that beats all that is here also takes over the flight under way,
    /// which may be the last.
    pub(super) fn welcome(&mut self, migrant: &Solution<P, C>, room: usize) {
        let beats = |bat: &Solution<P, C>| migrant.score() < bat.score();
        match &mut self.flight {
            Some(flight) if beats(&flight.best) && self.bats.iter().all(beats) => {
                flight.move_to(migrant);
            }
            _ => self.admit(migrant.clone(), room),
        }
    }

    /// Takes in a bat that is not here yet, in place of the worst if the colony is full.
    fn admit(&mut self, bat: Solution<P, C>, room: usize) {
        if !bat.is_among(&self.bats) {
            self.bats.insert(self.bats.partition_point(|other| other.score() < bat.score()), bat);
            self.bats.truncate(room);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::flight::Descent;
    use super::*;
    use crate::{Direction, Score};

    #[test]
    fn only_a_migrant_that_beats_all_takes_over_the_flight() {
        let bat =
            |cost: u8| Solution::<[u8], _>::new(vec![cost], Score::new(cost, Direction::Minimize));
        let mut colony = Colony::<_, _, ()>::new(vec![bat(5)]);
        colony.flight = Some(Flight::new(bat(9), None, Descent::default()));
        let flying = [7, 5, 4, 6].map(|cost| {
            colony.welcome(&bat(cost), 8);
            colony.flight.as_ref().and_then(|flight| flight.best.cost())
        });
        assert_eq!(flying, [9, 9, 4, 4].map(Some));
    }
}
