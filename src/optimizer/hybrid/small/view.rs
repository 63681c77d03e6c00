//! Which trials a model is fitted to.

use std::borrow::Borrow;

use super::super::constants::small::*;
use super::process::{Kernel, Process, apart, distance};
use crate::cost::IsPareto;
use crate::front::loss;
use crate::operators::spin;
use crate::sorting::sort_by;
use crate::{Cost, Point, Rng, Score, SearchSpace, Solution};

/// A trial's index, and a number that rises with its rank and that equal trials share.
pub type Ranked = (usize, f64);

/// The trials that a model is fitted to, and how it tells near from far.
pub struct View {
    /// Best first.
    pub trials: Vec<Ranked>,
    /// The weight of each feature in a squared distance.
    pub metric: Vec<f64>,
}

impl View {
    /// The best of `order` that keep their `spacing`, and then others: of all ranks if it `is_wide`,
    /// or else those nearest to the best.
    pub fn new(
        order: Vec<Ranked>,
        features: &[Vec<f64>],
        kernel: &Kernel,
        spacing: f64,
        is_wide: bool,
    ) -> Self {
        let (best, weights) = (&features[order[0].0], kernel.weights(features[0].len()));
        // Half trusting the kernel, it still explores a feature that only seems idle.
        let sum: f64 = weights.iter().map(|&weight| libm::sqrt(weight)).sum();
        let metric = Vec::from_iter(weights.iter().map(|&weight| libm::sqrt(weight) / sum));
        // Multiples of the golden ratio scatter the ranks evenly.
        let mut queue = Vec::from_iter(order.iter().enumerate().map(|(rank, &(trial, _))| {
            let scattered = rank as f64 * (0.02 + (rank as f64 * 0.618_034).fract());
            let turn = if is_wide { scattered } else { distance(&features[trial], best, &weights) };
            (if rank < LEADERS[usize::from(is_wide)] { 0.0 } else { turn }, rank)
        }));
        sort_by(&mut queue, |a, b| a.0.total_cmp(&b.0));
        let room = if is_wide { FITTED } else { FITTED.min(NEAREST.0 + NEAREST.1 * best.len()) };
        let mut ranks: Vec<usize> = Vec::new();
        for (_, rank) in queue {
            let ours = &features[order[rank].0];
            let rival = ranks
                .iter()
                .position(|&other| distance(ours, &features[order[other].0], &metric) < spacing);
            match rival {
                None if ranks.len() == room => break,
                None => ranks.push(rank),
                Some(at) => ranks[at] = ranks[at].min(rank),
            }
        }
        ranks.sort_unstable();
        Self { trials: ranks.into_iter().map(|rank| order[rank]).collect(), metric }
    }

    pub fn fit(&self, kernel: &mut Kernel, features: &[Vec<f64>]) -> Process {
        let target = |&(_, key): &Ranked| {
            let ends = self.trials.partition_point(|it| it.1 < key)
                + self.trials.partition_point(|it| it.1 <= key);
            let share = ends as f64 / 2.0 / self.trials.len() as f64;
            // A smooth cost is flat near its least, and steep far from it.
            share - 0.5 * libm::log(1.0 - share)
        };
        let targets = Vec::from_iter(self.trials.iter().map(target));
        let points = Vec::from_iter(self.trials.iter().map(|&(trial, _)| &features[trial][..]));
        Process::fit(kernel, &points, &targets)
    }
}

/// The `trials` in order. Several objectives are weighed at random each time, as in Knowles's ParEGO (2006).
pub fn ranked<P: ?Sized + Point, C: Cost>(trials: &[Solution<P, C>], rng: &mut Rng) -> Vec<Ranked> {
    let scores = Vec::from_iter(trials.iter().map(Solution::score));
    let rank = |score: &&Score<C>| scores.partition_point(|other| other < score) as f64;
    let mut order = Vec::from_iter(scores.iter().map(rank).enumerate());
    if C::IS_PARETO {
        let feasible =
            &scores[..scores.partition_point(|it| it.cost().is_some_and(C::is_feasible))];
        let mut regrets = vec![[0.0_f64; 2]; feasible.len()];
        for objective in 0..C::OBJECTIVES {
            let mut losses = Vec::from_iter(feasible.iter().map(|score| loss(score, objective)));
            sort_by(&mut losses, f64::total_cmp);
            let weight = -libm::log(1.0 - rng.unit());
            for ([worst, sum], score) in regrets.iter_mut().zip(feasible) {
                let regret =
                    weight * losses.partition_point(|&it| it < loss(score, objective)) as f64;
                (*worst, *sum) = (worst.max(regret), *sum + regret);
            }
        }
        // Below zero, they stay ahead of the infeasible.
        for ((_, key), [worst, sum]) in order.iter_mut().zip(regrets) {
            *key = -1.0 / (1.0 + worst + 0.05 * sum);
        }
        sort_by(&mut order, |a, b| a.1.total_cmp(&b.1));
    }
    order
}

/// The points that are near one value in one feature, such as those that make a certain choice.
#[derive(Clone, Copy)]
pub struct Region {
    feature: usize,
    value: f64,
}

impl Region {
    /// One that is far from the `best` features, in a feature that is drawn by its weight in `kernel`.
    pub fn away_from(
        best: &[f64],
        kernel: &Kernel,
        space: &impl SearchSpace,
        rng: &mut Rng,
    ) -> Option<Self> {
        let all = Vec::from_iter(0..best.len());
        let features = spin(&all, kernel.weights(all.len()), DESIGN_SAMPLES, rng);
        let value = |feature: usize| Self {
            feature,
            value: space.features(space.sample(rng).borrow())[feature],
        };
        let mut regions = features.into_iter().map(value);
        regions.find(|region| apart(best[region.feature], region.value) > 2.0 * REGION)
    }

    pub fn holds(self, features: &[f64]) -> bool {
        apart(features[self.feature], self.value) < REGION
    }
}
