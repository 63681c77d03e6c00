//! Choosing points by a model of the ranks.
//!
//! Ranks need no scale, and a run that diverges or fails is merely the last of them. But a crowd of
//! close points takes up most ranks, and makes its own neighbourhood look like all that matters. So
//! the model sees only points that are some *spacing* apart, and a candidate must keep that from
//! the best. A wide spacing looks for other basins, and a fine one closes in on the best.
//! As that stops paying, some turns go to a model of one other [`Region`] alone, whose best
//! trials may be poor only because their other settings are.

use std::borrow::Borrow;

use super::candidates::Candidates;
use super::process::{Kernel, Process, distance};
use super::proposal::{least_crowded, most_promising};
use super::view::{MOST_FITTED, Ranked, Region, View, ranked};
use crate::optimizer::Budget;
use crate::{Cost, Rng, SearchSpace, Solution};

/// The first points are spread over the space. There are this many, and more by the two rates below.
const DESIGN_POINTS: f64 = 4.0;
const DESIGN_POINTS_PER_VARIABLE: f64 = 0.5;
const DESIGN_POINTS_PER_EVALUATION: f64 = 0.12;

/// Those points take at most one of each so many evaluations.
const EVALUATIONS_PER_DESIGN_POINT: f64 = 3.0;

/// A candidate keeps its spacing from so many of the best trials.
const SHUNNED: usize = 8;

/// The chance of a wide view at the start of the budget, and at its end.
const FIRST_WIDE_CHANCE: f64 = 0.8;
const LAST_WIDE_CHANCE: f64 = 0.15;

/// The first spacing of each view, as a mean square of shares.
const FINE_SPACING: f64 = 0.003;
const WIDE_SPACING: f64 = 0.01;

/// The wide spacing falls to this share of itself over the budget.
const WIDE_NARROWING: f64 = 0.2;

/// The fine spacing is doubled this many times after a batch that gains.
const DOUBLINGS_AFTER_GAIN: f64 = 1.0;

/// It is halved this many times after one that does not, up to the most.
const HALVINGS_AFTER_NONE: f64 = 0.4;
const MOST_HALVINGS: f64 = 100.0;

/// The chance that a wide view is of one other region alone.
const REGION_CHANCE: f64 = 0.4;

/// That chance is reached once the fine spacing has been halved this many times.
const HALVINGS_FOR_REGIONS: f64 = 5.0;

/// No other region is tried after this share of the budget.
const LAST_REGION_SHARE: f64 = 0.85;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Surrogate {
    fine_kernel: Kernel,
    wide_kernel: Kernel,
    /// How many times the fine spacing has been halved.
    halvings: f64,
    /// Whether the last batch came from the fine view.
    was_fine: bool,
}

/// A model of some trials, and the points that it may not propose.
struct Fit {
    process: Process,
    view: View,
    region: Option<Region>,
    spacing: f64,
    /// The features of the points from which a candidate must keep its spacing.
    shunned: Vec<Vec<f64>>,
}

impl Surrogate {
    /// Takes points until there is a batch. The `budget` is the surrogate's own.
    pub fn choose<S: SearchSpace, C: Cost>(
        &mut self,
        trials: &[Solution<S::Point, C>],
        budget: Budget,
        candidates: &mut Candidates<S>,
        rng: &mut Rng,
    ) {
        let (space, left) = (candidates.space, budget.left.unwrap_or(0));
        let mut features = features_of(space, trials);
        let is_flat = trials.first().map(Solution::score) == trials.last().map(Solution::score);
        self.was_fine = false;
        if is_flat || (trials.len() as f64) < design_points(space.size(), budget.spent + left) {
            while candidates.taken.len() < budget.batch
                && let Some(point) = least_crowded(candidates, &features, rng)
            {
                features.push(space.features(point.borrow()));
                candidates.take_if_new(point);
            }
            return;
        }

        // Trials of known cost stand for a part of the budget that has been used already.
        let used = trials.len() as f64 / (trials.len() as u64 + left) as f64;
        let is_wide = rng.chance(FIRST_WIDE_CHANCE + (LAST_WIDE_CHANCE - FIRST_WIDE_CHANCE) * used);
        let order = ranked(trials, rng);
        let sample_features = &|rng: &mut Rng| space.features(space.sample(rng).borrow());
        let mut fit = self.fit(order, &features, used, is_wide, sample_features, rng);
        let mut parents = Vec::new();
        for trial in &fit.view.trials {
            parents.push(trials[trial.index].point());
        }
        while candidates.taken.len() < budget.batch {
            let promising =
                most_promising(candidates, &parents, |features| fit.promise(features), rng);
            let Some(point) = promising.or_else(|| candidates.sample(rng)) else { return };
            fit.add_pending(space.features(point.borrow()));
            candidates.take_if_new(point);
        }
    }

    /// Fits a model to the trials in this `order`, once a share of the budget is `used`.
    fn fit(
        &mut self,
        mut order: Vec<Ranked>,
        features: &[Vec<f64>],
        used: f64,
        is_wide: bool,
        sample_features: &dyn Fn(&mut Rng) -> Vec<f64>,
        rng: &mut Rng,
    ) -> Fit {
        let spacing = if is_wide {
            WIDE_SPACING * libm::pow(WIDE_NARROWING, used)
        } else {
            FINE_SPACING * libm::exp2(-self.halvings)
        };
        let region_chance = REGION_CHANCE * (self.halvings / HALVINGS_FOR_REGIONS).min(1.0);
        let mut region = None;
        if is_wide && used < LAST_REGION_SHARE && rng.chance(region_chance) {
            region = Region::away_from(
                &features[order[0].index],
                &self.wide_kernel,
                sample_features,
                rng,
            );
        }
        // A model of a region needs two trials there.
        let trials_in = |region: &Region| {
            order.iter().filter(|trial| region.holds(&features[trial.index])).count()
        };
        let region = region.filter(|region| trials_in(region) >= 2);

        let mut region_kernel = Kernel::default();
        let kernel = match region {
            Some(region) => {
                order.retain(|trial| region.holds(&features[trial.index]));
                &mut region_kernel
            }
            None if is_wide => &mut self.wide_kernel,
            None => &mut self.fine_kernel,
        };
        let view = View::new(order, features, kernel, spacing, is_wide);
        let process = view.fit(kernel, features);
        let shunned =
            view.trials.iter().take(SHUNNED).map(|trial| features[trial.index].clone()).collect();
        self.was_fine = !is_wide;
        Fit { process, view, region, spacing, shunned }
    }

    /// Widens the fine spacing if its last batch `has_gained`, and otherwise narrows it.
    pub fn learn(&mut self, has_gained: bool) {
        if std::mem::take(&mut self.was_fine) {
            let change = if has_gained { -DOUBLINGS_AFTER_GAIN } else { HALVINGS_AFTER_NONE };
            self.halvings = (self.halvings + change).clamp(0.0, MOST_HALVINGS);
        }
    }

    /// The indices of the `trials` near the best, by the model's mean.
    pub fn by_mean<S: SearchSpace, C: Cost>(
        &self,
        space: &S,
        trials: &[Solution<S::Point, C>],
    ) -> Vec<usize> {
        if trials.len() < 2 {
            return Vec::from_iter(0..trials.len());
        }
        let (features, kernel) = (features_of(space, trials), &mut self.fine_kernel.clone());
        let mut view = View::new(ranked(trials, &mut Rng::new(0)), &features, kernel, 0.0, false);
        let process = view.fit(kernel, &features);
        for trial in &mut view.trials {
            (trial.key, _) = process.predict(&features[trial.index]);
        }
        Ranked::sort(&mut view.trials);
        view.trials.into_iter().map(|trial| trial.index).collect()
    }
}

impl Fit {
    /// How promising a point with these `features` is, unless it may not be proposed.
    fn promise(&self, features: &[f64]) -> Option<f64> {
        let is_apart =
            |other: &Vec<f64>| distance(features, other, &self.view.metric) >= self.spacing;
        let is_allowed = self.region.is_none_or(|region| region.holds(features))
            && self.shunned.iter().all(is_apart);
        is_allowed.then(|| self.process.promise(features))
    }

    /// Keeps the rest of a batch away from a point with these `features`, whose cost is not known yet.
    fn add_pending(&mut self, features: Vec<f64>) {
        if self.process.len() < 2 * MOST_FITTED {
            self.process.add(&features, None);
            self.shunned.push(features);
        }
    }
}

/// How many points are spread over a space of this `size` before any model, given the `evaluations`.
fn design_points(size: usize, evaluations: u64) -> f64 {
    let (size, evaluations) = (size as f64, evaluations as f64);
    let wanted = DESIGN_POINTS
        + DESIGN_POINTS_PER_VARIABLE * size
        + DESIGN_POINTS_PER_EVALUATION * evaluations;
    wanted.min(evaluations / EVALUATIONS_PER_DESIGN_POINT)
}

fn features_of<S: SearchSpace, C: Cost>(
    space: &S,
    trials: &[Solution<S::Point, C>],
) -> Vec<Vec<f64>> {
    let mut features = Vec::with_capacity(trials.len());
    for trial in trials {
        features.push(space.features(trial.point()));
    }
    features
}
