//! One bat's flight: a walk whose loudness falls, and then a silent descent.

use super::pilot::{Pilot, Senses};
use crate::optimizer::thermostat::Thermostat;
use crate::optimizer::{Halt, Round};
use crate::{Cost, Point, Rng, SearchSpace, Solution};

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Course {
    /// Accepts a share of uphill moves that falls from `loud` to `quiet`.
    Loud {
        loud: f64,
        quiet: f64,
        /// The evaluations to spend, or else nearly all that are left.
        length: Option<u64>,
        flown: f64,
    },
    /// Accepts no uphill move, and lands after `patience` evaluations without a gain.
    Silent {
        patience: u64,
        idle: u64,
        most: u64,
    },
    Landed,
}

#[cfg_attr(
    feature = "checkpoint",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound(
        serialize = "Solution<P, C>: serde::Serialize",
        deserialize = "Solution<P, C>: serde::Deserialize<'de>"
    ))
)]
#[derive(Debug)]
pub(super) struct Flight<P: ?Sized + Point, C> {
    pub position: Solution<P, C>,
    pub best: Solution<P, C>,
    pub course: Course,
    pub thermostat: Thermostat,
}

impl<P: ?Sized + Point, C: Clone> Clone for Flight<P, C> {
    fn clone(&self) -> Self {
        let Self { position, best, course, thermostat } = self;
        Self {
            position: position.clone(),
            best: best.clone(),
            course: *course,
            thermostat: thermostat.clone(),
        }
    }
}

impl<P: ?Sized + Point, C: Cost> Flight<P, C> {
    pub fn new(start: Solution<P, C>, course: Course) -> Self {
        Self { position: start.clone(), best: start, course, thermostat: Thermostat::default() }
    }

    /// Flies on for at most a stride.
    pub fn fly<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        senses: &mut Senses<S::Memory>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let mut steps = round.stride();
        match &mut self.course {
            Course::Loud { loud, quiet, length, flown } => {
                let to_go = match *length {
                    Some(length) => (1.0 - *flown) * length as f64,
                    None => {
                        let left = round.left().unwrap_or(0) as f64;
                        left - (left + round.spent() as f64) * 0.02_f64
                    }
                };
                let whole = to_go.max(1.0) / (1.0 - *flown);
                steps = steps.min((whole / 16.0) as u64 + 1);
                let agility = (0.03_f64 * libm::sqrt(20_000.0 / whole)).min(0.2);
                self.thermostat.set(*loud * libm::pow(*quiet / *loud, *flown), agility);
                if *flown > 2.0_f64 {
                    self.thermostat
                        .cool(libm::pow(4.0_f64, -(steps as f64 / whole) / (1.0 - 2.0_f64)));
                }
                *flown += steps as f64 / whole;
            }
            Course::Silent { patience, idle, .. } => steps = steps.min(*patience - *idle),
            Course::Landed => return Ok(()),
        }
        let mut pilot = Pilot::new(space, senses, &mut self.thermostat, round.batch());
        let walked = round.walk(&self.position, steps, &mut pilot, rng)?;
        let gained = walked.best.score().gap(self.best.score()).exceeds_roundings(2.0)
            && walked.best.score() < self.best.score();
        if walked.best.score() <= self.best.score() {
            self.best = walked.best;
        }
        self.position = walked.end;
        match &mut self.course {
            Course::Loud { flown, .. } if *flown >= 1.0 => {
                let patience = (space.size() as f64
                    * if space.branching() > 1 { 5.0_f64 } else { 1.5_f64 })
                    as u64
                    + 1;
                *self = Self::new(
                    self.best.clone(),
                    Course::Silent { patience, idle: 0, most: u64::MAX },
                );
            }
            Course::Silent { patience, idle, most } => {
                *idle = if gained { 0 } else { *idle + steps };
                *most = most.saturating_sub(steps);
                if idle >= patience || *most == 0 {
                    self.course = Course::Landed;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
