//! One bat's flight: a walk whose loudness falls, and then a silent descent.

use super::Tuning;
use super::pilot::{Pilot, Senses};
use crate::optimizer::thermostat::Thermostat;
use crate::optimizer::{Halt, Round};
use crate::{Cost, Point, Rng, SearchSpace, Solution};

/// For this share of a flight the temperature follows the loudness. Later too few moves pass to
/// steer by, so it just falls, by `FINAL_COOLING` in all.
const STEERED: f64 = 0.6;
const FINAL_COOLING: f64 = 2.5;

/// The share of the budget that the last flight leaves for its landing.
const RESERVE: f64 = 0.01;

/// The stretch of a flight in which uphill moves are accepted.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Cruise {
    /// The share of uphill moves to accept, at first and when steering ends.
    pub loudness: [f64; 2],
    /// The evaluations to spend, or else all that are left.
    pub length: Option<u64>,
    /// The share that has been flown.
    pub flown: f64,
}

/// The stretch in which none is.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Descent {
    /// It ends after this many evaluations without a gain, or `longest` in all.
    pub patience: u64,
    pub longest: u64,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Flight<Bat> {
    position: Bat,
    pub best: Bat,
    cruise: Option<Cruise>,
    descent: Descent,
    thermostat: Thermostat,
    /// The evaluations made, and those of the descent since it last gained.
    pub spent: u64,
    idle: u64,
}

impl<P: ?Sized + Point, C: Cost> Flight<Solution<P, C>> {
    pub fn new(start: Solution<P, C>, cruise: Option<Cruise>, descent: Descent) -> Self {
        let thermostat = Thermostat::default();
        Self {
            position: start.clone(),
            best: start,
            cruise,
            descent,
            thermostat,
            spent: 0,
            idle: 0,
        }
    }

    pub fn has_landed(&self) -> bool {
        self.idle >= self.descent.patience || self.spent >= self.descent.longest
    }

    /// Flies on for at most a stride.
    pub fn fly<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        senses: &mut Senses<S::Memory>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let steps = match &mut self.cruise {
            Some(cruise) => cruise.advance(&mut self.thermostat, senses.terrain.damping(), round),
            None => self.descent.patience.min(self.descent.longest - self.spent),
        };
        let steps = steps.min(round.stride());
        let mut pilot = Pilot::new(space, tuning, senses, &mut self.thermostat, round.batch());
        let walked = round.walk(&self.position, steps, &mut pilot, rng)?;

        let (best, before) = (walked.best.score(), self.best.score());
        let gained = best < before && best.gap(before).exceeds_roundings(2.0);
        if best <= before {
            self.best = walked.best;
        }
        self.position = walked.end;
        self.spent += steps;
        match self.cruise {
            Some(cruise) if cruise.flown < 1.0 => {}
            Some(_) => {
                *self =
                    Self { spent: self.spent, ..Self::new(self.best.clone(), None, self.descent) }
            }
            None if gained => self.idle = 0,
            // A descent that drifts across ties may yet find a way down, so it is given longer.
            None if !tuning.binary => {
                self.idle += steps.div_ceil(1 + (200.0 * senses.terrain.ties).min(5.0) as u64)
            }
            None => self.idle += steps,
        }
        Ok(())
    }
}

impl Cruise {
    /// Sets the thermostat for the next stretch, and returns that stretch's length.
    fn advance<S: SearchSpace, C: Cost>(
        &mut self,
        thermostat: &mut Thermostat,
        damping: f64,
        round: &impl Round<S, C>,
    ) -> u64 {
        // What is left may be an estimate, so the whole is worked out afresh each time.
        let whole = self.length.map_or_else(
            || {
                let left = round.left().unwrap_or(0) as f64;
                (left - RESERVE * (left + round.spent() as f64)).max(1.0) / (1.0 - self.flown)
            },
            |length| length as f64,
        );
        let steps = round.stride().min((whole / 16.0) as u64 + 1);
        let share = steps as f64 / whole;
        if self.flown < STEERED {
            let [loud, quiet] = self.loudness;
            let loudness = loud * libm::pow(quiet / loud, self.flown / STEERED);
            thermostat.set(loudness / damping, (4.0 / libm::sqrt(whole)).min(0.2));
        } else {
            thermostat.cool(libm::pow(FINAL_COOLING, -share / (1.0 - STEERED)));
        }
        self.flown += share;
        steps
    }
}
