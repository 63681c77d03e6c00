//! Searching the space for the new point that a model likes best.

use std::borrow::{Borrow, BorrowMut};

use super::candidates::Candidates;
use super::fit::Fit;
use super::kernel::apart;
use super::refinement::refined;
use super::table::features;
use super::view::MOST_FITTED;
use crate::space::{Axis, place_at_shares};
use crate::{Owned, Rng, SearchSpace};

/// Each of the first points is the least crowded of so many samples.
const DESIGN_SAMPLES: usize = 24;

/// Two values of a feature crowd each other by half at a squared difference of one in this many.
const CROWDING_SHARPNESS: f64 = 100.0;

/// The candidates for one point.
const TRIES: usize = 130;

/// A candidate is a variant of one of so many best trials, or of the best candidate so far.
const PARENTS: usize = 15;

/// The chance that it is a variant of a new sample, and not of a trial.
const FRESH_CHANCE: f64 = 0.15;

/// The chance that a variant takes a piece of another trial.
const APPROACH_CHANCE: f64 = 0.1;

/// That piece is up to this share of the way.
const LARGEST_APPROACH: f64 = 0.6;

/// The chance that any other variant is a mutant.
const MUTATION_CHANCE: f64 = 0.35;

/// The chance that a step along the axes goes straight away from the other trial.
const STRAIGHT_CHANCE: f64 = 0.2;

/// Of some new samples, the one that crowds the `earlier` points least in any one feature. That
/// comes near a Latin hypercube, in any space and for any number of points.
pub fn least_crowded<S: SearchSpace>(
    candidates: &Candidates<S>,
    earlier: &[Vec<f64>],
    rng: &mut Rng,
) -> Option<Owned<S>> {
    let mut least: Option<(f64, Owned<S>)> = None;
    for _ in 0..DESIGN_SAMPLES {
        let Some(point) = candidates.sample(rng) else { break };
        let crowding = crowding(&features(candidates.space, point.borrow()), earlier);
        if least.as_ref().is_none_or(|(least, _)| crowding < *least) {
            least = Some((crowding, point));
        }
    }
    least.map(|(_, point)| point)
}

/// How much a point with these `features` crowds the latest of the `earlier` ones.
fn crowding(features: &[f64], earlier: &[Vec<f64>]) -> f64 {
    let mut crowding = 0.0;
    for other in &earlier[earlier.len().saturating_sub(MOST_FITTED)..] {
        for (&theirs, &ours) in other.iter().zip(features) {
            crowding += 1.0 / (1.0 + CROWDING_SHARPNESS * apart(theirs, ours));
        }
    }
    crowding
}

/// The new point of most promise that a short search finds, from `parents` that are best first.
pub fn most_promising<S: SearchSpace>(
    candidates: &Candidates<S>,
    parents: &[&S::Point],
    fit: &Fit,
    rng: &mut Rng,
) -> Option<Owned<S>> {
    let space = candidates.space;
    let mut contest = Contest { candidates, fit, champion: None, promise: f64::MIN };
    for tried in 0..TRIES {
        let mut point = match &contest.champion {
            Some(champion) if rng.chance(tried as f64 / TRIES as f64) => champion.clone(),
            _ if rng.chance(FRESH_CHANCE) => space.sample(rng),
            _ => parents[rng.heavy_tailed(parents.len().min(PARENTS)) - 1].to_owned(),
        };
        vary(space, point.borrow_mut(), parents[rng.heavy_tailed(parents.len()) - 1], rng);
        contest.enter(point);
    }
    // Ranks are too rough to be worth following closely.
    if fit.promise.has_values() {
        // Another integer or label may pay only once the other variables have followed it.
        let mut mutant = parents[0].to_owned();
        space.mutate(mutant.borrow_mut(), rng);
        let mut starts = vec![parents[0].to_owned(), mutant];
        starts.extend(contest.champion.clone());
        for start in starts {
            contest.enter(refined(space, start, fit, rng));
        }
    }
    contest.champion
}

/// The most promising new point so far.
struct Contest<'a, S: SearchSpace> {
    candidates: &'a Candidates<'a, S>,
    fit: &'a Fit,
    champion: Option<Owned<S>>,
    promise: f64,
}

impl<S: SearchSpace> Contest<'_, S> {
    fn enter(&mut self, point: Owned<S>) {
        if self.candidates.is_new(point.borrow())
            && let features = features(self.candidates.space, point.borrow())
            && let Some(promise) = self.fit.promise_above(self.promise, &features)
        {
            (self.champion, self.promise) = (Some(point), promise);
        }
    }
}

/// Takes a piece of `other`, or a move of the space, or a step along the axes.
fn vary<S: SearchSpace>(space: &S, point: &mut S::Point, other: &S::Point, rng: &mut Rng) {
    let their_axes = space.axes(other);
    if rng.chance(APPROACH_CHANCE) {
        space.approach(point, other, LARGEST_APPROACH * rng.unit(), rng);
    } else if their_axes.is_empty() || rng.chance(MUTATION_CHANCE) {
        space.mutate(point, rng);
    } else {
        let step = Step::new(&space.axes(point), &their_axes, rng);
        place_at_shares(space, point, rng, |index, axis, rng| step.share(index, axis, rng));
    }
}

/// A step along some axes that is about as long as the way to another point.
struct Step {
    /// How far the point is past the other on each axis, as a share.
    gaps: Vec<f64>,
    /// The mean size of those gaps, or a small random one if the points coincide.
    usual_gap: f64,
    /// The axis that is sure to move.
    sure_axis: usize,
    /// The chance that any other axis moves.
    rate: f64,
    /// The step's length in gaps, from a quarter to 2.
    length: f64,
    is_straight: bool,
}

impl Step {
    fn new(ours: &[Axis], theirs: &[Axis], rng: &mut Rng) -> Self {
        let gaps = Vec::from_iter(
            ours.iter().zip(theirs).map(|(ours, theirs)| ours.share() - theirs.share()),
        );
        let mean_gap = gaps.iter().map(|gap| gap.abs()).sum::<f64>() / gaps.len() as f64;
        Self {
            usual_gap: if mean_gap > 0.0 { mean_gap } else { libm::exp2(-2.0 - 8.0 * rng.unit()) },
            sure_axis: rng.below(theirs.len()),
            rate: rng.heavy_tailed(theirs.len()) as f64 / theirs.len() as f64,
            length: libm::exp2(1.0 - 3.0 * rng.unit()),
            is_straight: rng.chance(STRAIGHT_CHANCE),
            gaps,
        }
    }

    /// The new share on the `axis` at this `index`, if it moves.
    fn share(&self, index: usize, axis: &Axis, rng: &mut Rng) -> Option<f64> {
        let gap = self.gaps[index];
        if self.is_straight {
            return Some(axis.share() + self.length * gap);
        }
        let does_move = index == self.sure_axis || rng.chance(self.rate);
        does_move.then(|| {
            axis.share() + self.length * (gap.abs() + self.usual_gap) * (rng.unit() - rng.unit())
        })
    }
}
