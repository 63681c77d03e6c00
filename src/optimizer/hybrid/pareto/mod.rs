//! The default hybrid on several objectives.
//!
//! The phases minimise one scalarisation after another, each from the best point that the front has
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
use super::scheduler::Scheduler;
use super::small::Memoised;
use super::{HybridPart, Tuning};
use crate::front::{Cloud, Front};
use crate::optimizer::{Bookkeeping, Evaluate, Halt};
use crate::{Cost, Point, Rng, SearchSpace, Solution};
use filling::Filling;
use normalisation::Normalisation;
pub use scalarisation::Scalarised;
use scalarisation::{Scalarisation, original};
use schedule::{Schedule, Stage};
use subproblem::Subproblem;

/// The samples that give the first scale.
const SAMPLES: usize = 8;

/// The weight of the other objectives at an end that is searched.
const END_WEIGHT: f64 = 0.02;

/// On reals, a gain keeps the search of the centre going if it is this share of the samples' spread.
const WORTHWHILE_GAIN: f64 = 1e-4;

/// What multiplies the loudness of a quiet run, and of a loud one.
const QUIET_FACTOR: f64 = 0.8;
const LOUD_FACTOR: f64 = 5.0;

/// The state of a [`BaGaHybrid`](super::BaGaHybrid) on several objectives.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct FrontSearch<Bat, C, Memory> {
    scale: Normalisation,
    schedule: Schedule,
    /// What the phases minimise.
    function: Scalarisation,
    scheduler: Scheduler<Bat, Scalarised<C>, Memory>,
    /// The function's value after the last gain that counted, and the evaluations by then.
    last_gain: Option<(f64, u64)>,
    /// It counts the runs from a random number, so that islands take different weights.
    runs: usize,
    filling: Filling<Memory>,
}

impl<P: ?Sized + Point, C: Cost, M: Default + Clone> FrontSearch<Solution<P, Scalarised<C>>, C, M> {
    /// Feasible warm starts are on the front, so the best `start` is needed only if there is none.
    pub fn new(start: Option<&Solution<P, C>>) -> Self {
        let function = Scalarisation::default();
        let starts = Vec::from_iter(start.map(|start| function.solution(start)));
        Self {
            scale: Normalisation::default(),
            schedule: Schedule::default(),
            function,
            scheduler: Scheduler::new(Colony::new(starts)),
            last_gain: None,
            runs: 0,
            filling: Filling::default(),
        }
    }

    pub fn population<S: SearchSpace<Point = P, Memory = M>>(&self) -> Vec<Solution<P, C>> {
        self.scheduler.population::<S>().iter().filter_map(original).collect()
    }

    /// Takes in a migrant that is infeasible. A feasible one has been offered to the front, which
    /// islands share.
    pub fn welcome<S: SearchSpace<Point = P, Memory = M>>(
        &mut self,
        migrant: &Solution<P, C>,
        room: usize,
    ) {
        if !migrant.score().cost().is_some_and(C::is_feasible) {
            self.scheduler.welcome::<S>(&self.function.solution(migrant), room);
        }
    }

    pub(super) fn advance<S: SearchSpace<Point = P, Memory = M>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        round: &mut Memoised<'_, S, C, impl Bookkeeping<S, C>>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        if !self.scale.is_set() {
            return self.open(space, tuning, round, rng);
        }
        self.schedule.plan(tuning, round.budget());
        if self.is_stage_over(tuning, round.front(), round.budget().spent) {
            self.begin_stage(tuning, round, rng);
        }
        let tuning = &match self.schedule.stage {
            Stage::Descents => tuning.louder(0.0).without(HybridPart::Covariance),
            Stage::Annealing { is_loud: false } => tuning.louder(QUIET_FACTOR),
            Stage::Annealing { is_loud: true } => tuning.louder(LOUD_FACTOR),
            _ => *tuning,
        };
        let before = growth(round.front());
        if self.schedule.stage == Stage::Filling {
            let learnt = self.scheduler.colony.experience.as_ref();
            self.filling.advance(space, tuning, &self.scale, learnt, round, rng)?;
        } else {
            let subproblem =
                &mut Subproblem { round, function: &self.function, span: self.schedule.span() };
            self.scheduler.advance(space, tuning, subproblem, rng)?;
        }
        self.schedule.growth += growth(round.front()) - before;
        Ok(())
    }

    /// Takes the first scale from samples.
    fn open<S: SearchSpace<Point = P, Memory = M>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        round: &mut Memoised<'_, S, C, impl Bookkeeping<S, C>>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let count = SAMPLES.max(round.budget().batch).min(tuning.most_children);
        let samples = round.build_and_evaluate(count, rng, |_, rng| space.sample(rng))?;
        self.scale = Normalisation::new(&Cloud::of(samples));
        self.runs = rng.below(1 << 16);
        self.schedule.begin_epoch(tuning, round.budget(), false);
        self.function = self.scale.sum(&weights::even(C::OBJECTIVES));
        // Without a warm start the opening makes its own, which the objective may construct.
        let mut starts = Vec::new();
        if let Some(warm) = self.population::<S>().first() {
            starts.push(
                self.function.start_on(round.front()).unwrap_or(self.function.solution(warm)),
            );
        }
        self.scheduler = Scheduler::new(Colony::new(starts));
        Ok(())
    }

    /// On reals the centre may converge long before its time, or find basin after basin.
    fn is_stage_over(&mut self, tuning: &Tuning, front: Option<&Front<P, C>>, spent: u64) -> bool {
        if tuning.is_continuous
            && matches!(self.schedule.stage, Stage::Descents | Stage::Centre)
            && let Some((value, _)) = front.and_then(|front| self.function.least_on(front))
        {
            self.last_gain.take_if(|(last, _)| value < *last - WORTHWHILE_GAIN);
            let (_, gained_at) = *self.last_gain.get_or_insert((value, spent));
            if self.schedule.has_converged(spent, gained_at) {
                return true;
            }
        }
        spent >= self.schedule.span().end
    }

    fn begin_stage<S: SearchSpace<Point = P>>(
        &mut self,
        tuning: &Tuning,
        round: &Memoised<'_, S, C, impl Bookkeeping<S, C>>,
        rng: &mut Rng,
    ) {
        let (budget, front) = (round.budget(), round.front().filter(|front| !front.is_empty()));
        if front.is_none() || self.schedule.is_epoch_over(budget.spent) {
            self.schedule.begin_epoch(tuning, budget, front.is_none());
        } else {
            self.schedule.advance(tuning, budget.spent, C::OBJECTIVES);
        }
        // Until a point is feasible, the phases go on as they were.
        let Some(front) = front else { return };
        let (stage, objectives) = (self.schedule.stage, C::OBJECTIVES);
        if matches!(
            stage,
            Stage::Middle | Stage::Annealing { .. } | Stage::Restart | Stage::Filling
        ) {
            self.scale.rescale(front);
        }
        self.function = match stage {
            Stage::Descents | Stage::Centre => self.scale.sum(&weights::even(objectives)),
            Stage::End(end) => self.scale.sum(&weights::corner(objectives, end, 1.0, END_WEIGHT)),
            Stage::AllBut(spared) => {
                self.scale.sum(&weights::corner(objectives, spared, END_WEIGHT, 1.0))
            }
            Stage::Middle => self.scale.chebyshev(&vec![0.0; objectives]),
            Stage::Annealing { .. } | Stage::Restart => {
                self.runs += 1;
                self.scale.function_for(weights::spread(objectives, self.runs, rng), front, rng)
            }
            Stage::Filling => return,
        };
        let start = self.function.start_on(Some(front)).filter(|_| stage != Stage::Restart);
        // Covariance adaptation and weights begin only after an opening.
        let needs_opening = start.is_none()
            || round.capabilities().can_weigh()
            || (tuning.is_continuous && !matches!(stage, Stage::Annealing { .. }));
        let starts = Vec::from_iter(start);
        self.scheduler = if needs_opening {
            Scheduler::new(Colony::new(starts))
        } else {
            self.scheduler.successor(starts)
        };
        self.last_gain = None;
    }
}

/// How much the `front` has grown in this round.
fn growth<P: ?Sized + Point, C: Cost>(front: Option<&Front<P, C>>) -> f64 {
    front.map_or(0.0, Front::growth)
}
