//! The default hybrid on several objectives.
//!
//! The colony minimises one scalarisation after another, each from the best point that the front has
//! for it. That moves the front forward. Filling then works from the front's own points, and finds
//! those between. The front is the driver's, so it has every point that either has evaluated.

mod breeding;
mod filling;
mod normalisation;
mod scalarisation;
mod schedule;
mod subproblem;
mod weights;

use super::colony::Colony;
use super::constants::front::*;
use super::{HybridPart, Tuning};
use crate::front::Cloud;
use crate::optimizer::{Halt, Round};
use crate::{Cost, Point, Rng, SearchSpace, Solution};
use filling::Filling;
use normalisation::Normalisation;
pub use scalarisation::Scalarised;
use scalarisation::{Scalarisation, original};
use schedule::{Schedule, Stage};
use subproblem::Subproblem;

/// The state of a [`BaGaHybrid`](super::BaGaHybrid) on several objectives.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct FrontSearch<Bat, C, Memory> {
    scale: Normalisation,
    schedule: Schedule,
    /// What the colony minimises.
    function: Scalarisation,
    colony: Colony<Bat, Scalarised<C>, Memory>,
    /// The function's value after the last gain that counted, and the evaluations by then.
    last_gain: Option<(f64, u64)>,
    /// Counts the flights from a random number, so that islands take different weights.
    flights: usize,
    filling: Filling<Memory>,
}

/// How much the front has grown in this round.
fn growth<S: SearchSpace, C: Cost>(round: &impl Round<S, C>) -> f64 {
    round.front().map_or(0.0, |front| front.growth())
}

impl<P: ?Sized + Point, C: Cost, M: Default + Clone> FrontSearch<Solution<P, Scalarised<C>>, C, M> {
    /// Feasible warm starts are on the front, so the best `start` is needed only if there is none.
    pub(super) fn new(start: Option<&Solution<P, C>>) -> Self {
        let (scale, schedule, last_gain, flights, filling) = Default::default();
        let function = Scalarisation::default();
        let colony = Colony::new(Vec::from_iter(start.map(|start| function.solution(start))));
        Self { scale, schedule, function, colony, last_gain, flights, filling }
    }

    pub(super) fn population(&self) -> Vec<Solution<P, C>> {
        self.colony.population().iter().filter_map(original).collect()
    }

    /// Takes in a migrant that is infeasible. A feasible one has been offered to the front, which
    /// islands share.
    pub(super) fn welcome(&mut self, migrant: &Solution<P, C>, room: usize) {
        if !migrant.score().cost().is_some_and(C::is_feasible) {
            self.colony.welcome(&self.function.solution(migrant), room);
        }
    }

    pub(super) fn advance<S: SearchSpace<Point = P, Memory = M>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        if !self.scale.is_set() {
            return self.open(space, tuning, round, rng);
        }
        self.schedule.plan(tuning, round.spent(), round.left());
        if self.is_stage_over(tuning, round) {
            self.begin_stage(tuning, round, rng);
        }
        let tuning = &match self.schedule.stage {
            Stage::Descents => tuning.louder(0.0).without(HybridPart::Covariance),
            Stage::Flight(kind) => tuning.louder(LOUDNESS[kind]),
            _ => *tuning,
        };
        let before = growth(round);
        if self.schedule.stage == Stage::Filling {
            self.filling.advance(
                space,
                tuning,
                &self.scale,
                self.colony.experience(),
                round,
                rng,
            )?;
        } else {
            let (function, span) = (&self.function, self.schedule.span());
            self.colony.advance(space, tuning, &mut Subproblem { round, function, span }, rng)?;
        }
        self.schedule.growth += growth(round) - before;
        Ok(())
    }

    /// Takes the first scale from samples.
    fn open<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let count = SAMPLES.max(round.batch()).min(tuning.most_children);
        let samples = round.build_and_evaluate(count, rng, |_, rng| space.sample(rng))?;
        self.scale = Normalisation::new(&Cloud::of(samples));
        self.flights = rng.below(1 << 16);
        self.schedule.begin_epoch(tuning, round.spent(), round.left(), false);
        self.function = self.scale.sum(&weights::even(C::OBJECTIVES));
        // Without a warm start the colony makes its own, which the objective may construct.
        let warm = self.population().first().map(|start| self.function.solution(start));
        let warm = warm.map(|start| self.function.start_on(round.front()).unwrap_or(start));
        self.colony = Colony::new(Vec::from_iter(warm));
        Ok(())
    }

    /// On reals the centre may converge long before its time, or find basin after basin.
    fn is_stage_over<S: SearchSpace<Point = P>>(
        &mut self,
        tuning: &Tuning,
        round: &impl Round<S, C>,
    ) -> bool {
        let spent = round.spent();
        if tuning.continuous
            && matches!(self.schedule.stage, Stage::Descents | Stage::Centre)
            && let Some((value, _)) = round.front().and_then(|front| self.function.least_on(front))
        {
            self.last_gain.take_if(|(last, _)| value < *last - GAIN);
            if self.schedule.has_converged(spent, self.last_gain.get_or_insert((value, spent)).1) {
                return true;
            }
        }
        spent >= self.schedule.span()[1]
    }

    fn begin_stage<S: SearchSpace<Point = P>>(
        &mut self,
        tuning: &Tuning,
        round: &impl Round<S, C>,
        rng: &mut Rng,
    ) {
        let (spent, front) = (round.spent(), round.front().filter(|front| !front.is_empty()));
        if front.is_none() || self.schedule.is_epoch_over(spent) {
            self.schedule.begin_epoch(tuning, spent, round.left(), front.is_none());
        } else {
            self.schedule.advance(tuning, spent, C::OBJECTIVES);
        }
        let (stage, Some(front)) = (self.schedule.stage, front) else { return };
        self.function = match stage {
            Stage::Descents | Stage::Centre => self.scale.sum(&weights::even(C::OBJECTIVES)),
            Stage::End(end) => {
                self.scale.sum(&weights::corner(C::OBJECTIVES, end, [1.0, END_WEIGHT]))
            }
            Stage::AllBut(spared) if spared < C::OBJECTIVES => {
                self.scale.sum(&weights::corner(C::OBJECTIVES, spared, [END_WEIGHT, 1.0]))
            }
            Stage::AllBut(_) => {
                self.scale.rescale(front);
                self.scale.chebyshev(&vec![0.0; C::OBJECTIVES])
            }
            Stage::Flight(_) | Stage::Restart => {
                self.scale.rescale(front);
                self.flights += 1;
                self.scale.function_for(
                    weights::spread(C::OBJECTIVES, self.flights, rng),
                    front,
                    rng,
                )
            }
            Stage::Filling => return self.scale.rescale(front),
        };
        let start = self.function.start_on(Some(front)).filter(|_| stage != Stage::Restart);
        let starts = Vec::from_iter(start);
        // Covariance adaptation and repairs are taken up only by a new colony.
        let is_new = starts.is_empty()
            || round.can_repair()
            || tuning.continuous && !matches!(stage, Stage::Flight(_));
        self.colony = if is_new { Colony::new(starts) } else { self.colony.successor(starts) };
        self.last_gain = None;
    }
}
