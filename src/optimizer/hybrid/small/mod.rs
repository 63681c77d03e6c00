//! The default hybrid on a small budget, where no point is to be paid for twice.
//!
//! If the space has features, a [surrogate] chooses the points. Otherwise, and once a larger budget
//! has had enough of that, the usual search runs, with its repeats [answered from a memo](memoised).

mod candidates;
mod climb;
mod corners;
mod fit;
mod kernel;
mod limit;
mod memoised;
mod model;
mod normal;
mod process;
mod promise;
mod proposal;
mod refinement;
mod region;
mod surrogate;
mod table;
mod unfolding;
mod view;
mod warp;

use std::borrow::Borrow;

use super::{HybridPart, Tuning};
use crate::cost::IsPareto;
use crate::optimizer::{Bookkeeping, Budget, Halt};
use crate::space::{ABSENT, Axis};
use crate::{Cost, Owned, Point, Rng, Score, SearchSpace, Solution};
pub use candidates::Candidates;
pub use memoised::Memoised;
use surrogate::{Gain, Surrogate};
use table::Table;

/// Trials are kept only in a space of up to so many variables.
const MOST_VARIABLES_KEPT: u64 = 1_000;

/// The surrogate models only a space of up to so many.
const MOST_VARIABLES_MODELLED: usize = 40;

/// The most warm starts that are kept.
const MOST_STARTS: usize = 2_000;

/// The surrogate's part of a budget. Past a few hundred evaluations, the usual search makes more of them.
struct Share {
    /// It has all of a budget of up to this many evaluations.
    whole: u64,
    /// It has this many of a larger budget.
    opening: u64,
}

const SHARE_FOR_ONE_OBJECTIVE: Share = Share { whole: 500, opening: 250 };
const SHARE_FOR_A_FRONT: Share = Share { whole: 300, opening: 150 };

/// A gain is clear if it is this share of the way from the median trial to the best.
const CLEAR_GAIN: f64 = 0.01;

/// How many trials are offered as the answer of a noisy search.
const FAVOURITES: usize = 3;

/// Every point that has been evaluated, and what has been learnt from them.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Trials<Found> {
    /// The trials, best first.
    ranked: Vec<Found>,
    /// The same, in the order in which they came.
    arrivals: Vec<Found>,
    /// The fingerprints of the trials, in ascending order.
    fingerprints: Vec<u64>,
    /// For each of those fingerprints, its trial's index among the arrivals.
    arrival_of: Vec<usize>,
    /// The repeats that have been answered from these trials.
    repeats: u64,
    surrogate: Surrogate,
}

impl<P: ?Sized + Point, C: Cost> Trials<Solution<P, C>> {
    /// The trials that the warm `starts` make, unless none are to be kept even on a small budget.
    pub fn if_kept<S: SearchSpace<Point = P>>(
        space: &S,
        tuning: &Tuning,
        starts: &[Solution<P, C>],
    ) -> Option<Self> {
        if !tuning.uses(HybridPart::Surrogate) || tuning.size > MOST_VARIABLES_KEPT {
            return None;
        }
        let mut trials = Self {
            ranked: Vec::new(),
            arrivals: Vec::new(),
            fingerprints: Vec::new(),
            arrival_of: Vec::new(),
            repeats: 0,
            surrogate: Surrogate::default(),
        };
        for start in &starts[..starts.len().min(MOST_STARTS)] {
            trials.note(space, start);
        }
        Some(trials)
    }

    /// All trials, best first.
    pub fn ranked(&self) -> &[Solution<P, C>] {
        &self.ranked
    }

    /// All trials, in the order in which they came.
    pub fn arrivals(&self) -> &[Solution<P, C>] {
        &self.arrivals
    }

    /// The best trials, up to this `count`.
    pub fn best(&self, count: usize) -> &[Solution<P, C>] {
        &self.ranked[..count.min(self.ranked.len())]
    }

    /// Keeps `trial`, unless its point has been tried.
    pub fn note<S: SearchSpace<Point = P>>(&mut self, space: &S, trial: &Solution<P, C>) {
        let fingerprint = space.fingerprint(trial.point());
        if let Err(place) = self.fingerprints.binary_search(&fingerprint) {
            self.fingerprints.insert(place, fingerprint);
            self.arrival_of.insert(place, self.arrivals.len());
            self.arrivals.push(trial.clone());
            let rank = self.ranked.partition_point(|other| other.score() <= trial.score());
            self.ranked.insert(rank, trial.clone());
            let gain = if rank == 0 { self.lead_of_best() } else { Gain::None };
            self.surrogate.learn(fingerprint, gain);
        }
    }

    /// By how much the best trial leads the next.
    fn lead_of_best(&self) -> Gain {
        let [best, next, ..] = &self.ranked[..] else { return Gain::Clear };
        let lead = best.score().gap(next.score());
        let spread = best.score().gap(self.ranked[self.ranked.len() / 2].score());
        let is_clear = lead.level != spread.level || lead.size > CLEAR_GAIN * spread.size;
        if is_clear { Gain::Clear } else { Gain::Slight }
    }

    /// The trial of the point with this `fingerprint`, if there has been one.
    fn recall(&self, fingerprint: u64) -> Option<&Solution<P, C>> {
        let place = self.fingerprints.binary_search(&fingerprint).ok()?;
        Some(&self.arrivals[self.arrival_of[place]])
    }

    /// The score of that trial, which counts as a repeat.
    pub fn repeat(&mut self, fingerprint: u64) -> Option<Score<C>> {
        let score = self.recall(fingerprint)?.score().clone();
        self.repeats += 1;
        Some(score)
    }

    /// The `budget` with the repeats as spent, or a walk that meets only those would never end.
    pub fn with_repeats(&self, budget: Budget) -> Budget {
        Budget { spent: budget.spent + self.repeats, ..budget }
    }

    /// The fingerprints of the trials, in ascending order.
    pub fn fingerprints(&self) -> &[u64] {
        &self.fingerprints
    }

    /// Whether the surrogate is to choose the next batch.
    pub fn suit_surrogate<S: SearchSpace<Point = P>>(&self, space: &S, budget: Budget) -> bool {
        let has_budget = budget.is_small && budget.spent < surrogate_budget::<C>(budget);
        has_budget && (1..=MOST_VARIABLES_MODELLED).contains(&self.modelled_variables(space))
    }

    /// How many variables a model would have to learn: those that exist at a typical point.
    fn modelled_variables<S: SearchSpace<Point = P>>(&self, space: &S) -> usize {
        let any = space.sample(&mut Rng::new(0));
        let best = self.ranked.first().map_or(any.borrow(), Solution::point);
        let features = space.features(any.borrow());
        // Within bounds that only stand for none, all good points have the same features.
        if features.is_empty() || space.axes(best).iter().any(Axis::is_vast) {
            return 0;
        }
        space.size().saturating_sub(features.iter().filter(|&&feature| feature == ABSENT).count())
    }

    /// The surrogate's next batch of new points. It is empty if there are none.
    pub fn propose<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        round: &mut impl Bookkeeping<S, C>,
        rng: &mut Rng,
    ) -> Result<Vec<Owned<S>>, Halt> {
        let budget = round.budget();
        let start = if budget.spent == 0 { round.construct(rng)? } else { None };
        Ok(self.propose_beside(&[], start, space, budget, rng))
    }

    /// The same while some points are `pending`. The batch begins with any `start`.
    pub fn propose_beside<S: SearchSpace<Point = P>>(
        &mut self,
        pending: &[&P],
        start: Option<Owned<S>>,
        space: &S,
        budget: Budget,
        rng: &mut Rng,
    ) -> Vec<Owned<S>> {
        let mut candidates = Candidates::new(space, &self.fingerprints, pending);
        if let Some(start) = start {
            candidates.take_if_new(start);
        }
        let plan = Budget {
            left: Some(surrogate_budget::<C>(budget) - budget.spent),
            batch: affordable_batch(budget),
            ..budget
        };
        let variables = self.modelled_variables(space);
        self.surrogate.choose(&self.ranked, variables, plan, &mut candidates, rng);
        candidates.taken
    }

    /// A batch of new points near the best trial. It is empty if there are none.
    pub fn near_best<S: SearchSpace<Point = P>>(
        &self,
        space: &S,
        budget: Budget,
        rng: &mut Rng,
    ) -> Vec<Owned<S>> {
        let mut candidates = Candidates::new(space, &self.fingerprints, &[]);
        if let Some(best) = self.ranked.first() {
            candidates.fill(best.point(), affordable_batch(budget), rng);
        }
        candidates.taken
    }

    /// Keeps a `batch` that has been evaluated.
    pub fn learn<S: SearchSpace<Point = P>>(&mut self, space: &S, batch: &[Solution<P, C>]) {
        for trial in batch {
            self.note(space, trial);
        }
    }

    /// The trials that the surrogate thinks best, as it sees through noise.
    pub fn favourites<S: SearchSpace<Point = P>>(&self, space: &S) -> Vec<P::Owned> {
        let order = self.surrogate.by_mean(&Table::new(space, &self.ranked));
        order
            .into_iter()
            .take(FAVOURITES)
            .map(|trial| self.ranked[trial].point().to_owned())
            .collect()
    }
}

/// How many points are worth building: those that the budget allows, or one to learn that it is spent.
fn affordable(budget: Budget) -> usize {
    budget.left.map_or(usize::MAX, |left| left.max(1).try_into().unwrap_or(usize::MAX))
}

fn affordable_batch(budget: Budget) -> usize {
    budget.batch.min(affordable(budget))
}

/// The evaluations for which the surrogate chooses the points.
pub fn surrogate_budget<C: Cost>(budget: Budget) -> u64 {
    let share = if C::IS_PARETO { SHARE_FOR_A_FRONT } else { SHARE_FOR_ONE_OBJECTIVE };
    let total = budget.total().unwrap_or(share.whole);
    if total <= share.whole { total.max(budget.spent + 1) } else { share.opening }
}
