//! The self-tuning hybrid's colony: which bat flies next, and what its landing changes.

use std::borrow::{Borrow, BorrowMut};

use super::flight::{Course, Flight};
use super::pilot::Senses;
use crate::optimizer::{Halt, Round, room_for};
use crate::{Cost, Point, Rng, SearchSpace, Solution};

#[cfg_attr(
    feature = "checkpoint",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound(
        serialize = "Solution<P, C>: serde::Serialize, M: serde::Serialize",
        deserialize = "Solution<P, C>: serde::Deserialize<'de>, M: serde::Deserialize<'de>"
    ))
)]
#[derive(Debug)]
pub struct Colony<P: ?Sized + Point, M, C> {
    /// Best first.
    pub(super) bats: Vec<Solution<P, C>>,
    flight: Option<Flight<P, C>>,
    senses: Option<Senses<M>>,
    scout_senses: Option<Senses<M>>,
    scouting: bool,
    scout_share: f64,
    scout_until: u64,
    scout_won: bool,
    flights: u64,
}

impl<P: ?Sized + Point, M: Clone, C: Clone> Clone for Colony<P, M, C> {
    fn clone(&self) -> Self {
        Self {
            bats: self.bats.clone(),
            flight: self.flight.clone(),
            senses: self.senses.clone(),
            scout_senses: self.scout_senses.clone(),
            ..*self
        }
    }
}

impl<P: ?Sized + Point, M: Default + Clone, C: Cost> Colony<P, M, C> {
    pub(super) fn new(bats: Vec<Solution<P, C>>) -> Self {
        Self {
            bats,
            flight: None,
            senses: None,
            scout_senses: None,
            scouting: false,
            scout_share: 0.1_f64,
            scout_until: 0,
            scout_won: false,
            flights: 0,
        }
    }

    pub(super) fn population(&self) -> Vec<Solution<P, C>> {
        self.bats.iter().chain(self.flight.iter().map(|flight| &flight.best)).cloned().collect()
    }

    pub(super) fn advance<S: SearchSpace<Point = P, Memory = M>>(
        &mut self,
        space: &S,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let mut flight = match self.flight.take() {
            Some(flight) => flight,
            None => self.launch(space, round, rng)?,
        };
        let senses = if self.scouting { &mut self.scout_senses } else { &mut self.senses }
            .get_or_insert_with(|| Senses::new(space, round.is_tracked()));
        flight.fly(space, senses, round, rng)?;
        if matches!(flight.course, Course::Landed) {
            self.land(space, flight.best, round, rng)?;
        } else {
            self.flight = Some(flight);
        }
        Ok(())
    }

    fn launch<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Flight<P, C>, Halt> {
        let (n, w) = (space.size().max(1) as f64, space.branching().max(1) as f64);
        let bits = w <= 1.0;
        if self.senses.is_none() {
            let start = match self.bats.first() {
                Some(best) => best.clone(),
                None => round.spawn(1, rng)?.remove(0),
            };
            let patience = (n * if bits { 3.0_f64 } else { 30.0_f64 }) as u64;
            let most = (n * if bits { 1000.0_f64 } else { 100.0_f64 }) as u64;
            return Ok(Flight::new(start, Course::Silent { patience, idle: 0, most }));
        }
        let base = n * if bits { 35.0_f64 } else { 100.0_f64 };
        let length = base.max(round.spent() as f64 * 0.25_f64) as u64;
        if self.scout_until == 0 && bits && self.flights > 0 {
            self.scout_until = round.spent() + (self.scout_share * length as f64) as u64;
        }
        self.scouting = round.spent() < self.scout_until;
        if self.scouting {
            self.scout_senses = None;
            let start = round.spawn(1, rng)?.remove(0);
            return Ok(Flight::new(
                start,
                Course::Silent { patience: n as u64, idle: 0, most: (n * 2.0_f64) as u64 },
            ));
        }
        self.scout_until = 0;
        self.scout_share = if self.scout_won {
            (self.scout_share * 3.0_f64).min(4.0)
        } else {
            (self.scout_share * 0.7).max(0.03)
        };
        self.scout_won = false;
        self.flights += 1;
        let last = round.left().is_some_and(|left| (left as f64) < 11.0_f64 * length as f64)
            && self.scout_share < 0.25;
        let start = if !bits && self.flights.is_multiple_of(2) && !last {
            round.spawn(1, rng)?.remove(0)
        } else {
            let bat = &self.bats[rng.below(self.bats.len().min(4))];
            if last || rng.chance(0.5) {
                self.bats[0].clone()
            } else {
                let mut point = bat.point().to_owned();
                space.approach(point.borrow_mut(), self.bats[0].point(), 0.7 * rng.unit(), rng);
                round.evaluate(point)?
            }
        };
        let jitter = if last { 0.5 } else { rng.unit() };
        let (loud, quiet) = if bits {
            (0.24_f64 * libm::pow(2.0, -jitter), 0.008_f64)
        } else {
            ((12.0_f64 / w).min(0.5) * libm::pow(10.0, -jitter), 0.04_f64 / w)
        };
        let whole = if last { round.left().unwrap_or(1) } else { length } as f64;
        let loud =
            (loud * libm::pow(whole / n / if bits { 150.0 } else { 1000.0 }, 0.0_f64)).min(0.5);
        let (loud, quiet) = if bits {
            (loud, quiet)
        } else {
            let f = libm::pow(w / 25.0, 0.3_f64);
            ((loud * f).min(0.5), quiet * f)
        };
        Ok(Flight::new(
            start,
            Course::Loud { loud, quiet, length: (!last).then_some(length), flown: 0.0 },
        ))
    }

    fn land<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        bat: Solution<P, C>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let record = self.bats.first().cloned();
        self.admit(space, bat.clone());
        let tries = (space.size() as f64 * if self.scouting { 0.3_f64 } else { 1.0_f64 }) as usize;
        let tries = if round.is_tracked() { tries.min(200) } else { tries };
        let colony: Vec<_> = self.bats.iter().map(Solution::point).collect();
        let mut child = self.bats[0].clone();
        for _ in 0..tries {
            let donor = if self.scouting || (bat.score() > child.score() && rng.chance(0.5)) {
                bat.point()
            } else {
                colony[rng.below(colony.len())]
            };
            let mut point = child.point().to_owned();
            space.graft(point.borrow_mut(), donor, &colony, rng);
            if point.borrow() != child.point() {
                let grafted = round.evaluate(point)?;
                if grafted.score() <= child.score() {
                    child = grafted;
                }
            }
        }
        self.scout_won |=
            self.scouting && record.is_some_and(|record| child.score() < record.score());
        self.admit(space, child);
        Ok(())
    }

    pub(super) fn admit(&mut self, space: &impl SearchSpace, bat: Solution<P, C>) {
        if self
            .bats
            .iter()
            .any(|other| other.score() == bat.score() && other.point() == bat.point())
        {
            return;
        }
        let rank = self.bats.partition_point(|other| other.score() < bat.score());
        self.bats.insert(rank, bat);
        self.bats.truncate(
            (if space.branching() > 1 { 8.0_f64 as usize } else { 128 }).min(room_for(space)),
        );
    }
}
