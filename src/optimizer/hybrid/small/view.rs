//! Which trials a model is fitted to.

use super::process::{Kernel, Process, apart, distance};
use crate::cost::IsPareto;
use crate::front::loss;
use crate::operators::spin;
use crate::{Cost, Point, Rng, Solution};

/// The most trials that a model is fitted to, as that takes time in their cube.
pub const MOST_FITTED: usize = 64;

/// How many of the best trials each view takes before any others.
const FINE_LEADERS: usize = 4;
const WIDE_LEADERS: usize = 16;

/// The fine view holds this many trials, and more for each feature.
const NEAREST_TRIALS: usize = 10;
const NEAREST_TRIALS_PER_FEATURE: usize = 4;

/// Multiples of this, the fraction of the golden ratio, scatter the ranks evenly.
const GOLDEN_FRACTION: f64 = 0.618_034;

/// In the wide view, a trial's turn is at least this share of its rank.
const LEAST_SCATTER: f64 = 0.02;

/// The weight of the sum of a trial's regrets, beside that of the worst.
const AUGMENTATION: f64 = 0.05;

/// The square of how far a region reaches, as a share of its feature.
const REGION_REACH: f64 = 0.03;

/// The regions that are drawn in search of one that is far from the best point.
const REGION_DRAWS: usize = 24;

/// A trial's place in an order.
#[derive(Clone, Copy)]
pub struct Ranked {
    pub index: usize,
    /// A number that rises with the trial's rank, and that equal trials share.
    pub key: f64,
}

impl Ranked {
    pub fn sort(order: &mut [Self]) {
        order.sort_by(|a, b| a.key.total_cmp(&b.key));
    }
}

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
        let at_rank = |rank: usize| &features[order[rank].index];
        let weights = kernel.weights(features[0].len());
        // The roots of the weights trust the kernel only half, so a feature that seems idle is still explored.
        let sum: f64 = weights.iter().map(|&weight| libm::sqrt(weight)).sum();
        let metric = Vec::from_iter(weights.iter().map(|&weight| libm::sqrt(weight) / sum));

        let leaders = if is_wide { WIDE_LEADERS } else { FINE_LEADERS };
        let mut queue = Vec::with_capacity(order.len());
        for rank in 0..order.len() {
            let turn = if rank < leaders {
                0.0
            } else if is_wide {
                rank as f64 * (LEAST_SCATTER + (rank as f64 * GOLDEN_FRACTION).fract())
            } else {
                distance(at_rank(rank), at_rank(0), &weights)
            };
            queue.push(Ranked { index: rank, key: turn });
        }
        Ranked::sort(&mut queue);

        let nearest = NEAREST_TRIALS + NEAREST_TRIALS_PER_FEATURE * at_rank(0).len();
        let room = if is_wide { MOST_FITTED } else { MOST_FITTED.min(nearest) };
        let mut ranks: Vec<usize> = Vec::new();
        for Ranked { index: rank, .. } in queue {
            let is_too_near =
                |&other: &usize| distance(at_rank(rank), at_rank(other), &metric) < spacing;
            match ranks.iter().position(is_too_near) {
                None if ranks.len() == room => break,
                None => ranks.push(rank),
                Some(rival) => ranks[rival] = ranks[rival].min(rank),
            }
        }
        ranks.sort_unstable();
        Self { trials: ranks.into_iter().map(|rank| order[rank]).collect(), metric }
    }

    pub fn fit(&self, kernel: &mut Kernel, features: &[Vec<f64>]) -> Process {
        let (mut points, mut targets) = (Vec::new(), Vec::new());
        for trial in &self.trials {
            let better = self.trials.partition_point(|other| other.key < trial.key);
            let no_worse = self.trials.partition_point(|other| other.key <= trial.key);
            let share = (better + no_worse) as f64 / 2.0 / self.trials.len() as f64;
            points.push(&features[trial.index][..]);
            // A smooth cost is flat near its least, and steep far from it.
            targets.push(share - 0.5 * libm::log(1.0 - share));
        }
        Process::fit(kernel, &points, &targets)
    }
}

/// The order of `trials`, which are sorted by score. Several objectives are weighed at random each
/// time, as in Knowles's ParEGO (2006).
pub fn ranked<P: ?Sized + Point, C: Cost>(trials: &[Solution<P, C>], rng: &mut Rng) -> Vec<Ranked> {
    let mut order: Vec<Ranked> = Vec::with_capacity(trials.len());
    for (index, trial) in trials.iter().enumerate() {
        let is_tie = index > 0 && trials[index - 1].score() == trial.score();
        order.push(Ranked { index, key: if is_tie { order[index - 1].key } else { index as f64 } });
    }
    if C::IS_PARETO {
        let is_feasible = |trial: &Solution<P, C>| trial.score().cost().is_some_and(C::is_feasible);
        let feasible = &trials[..trials.partition_point(is_feasible)];
        let losses_in =
            |objective| feasible.iter().map(|trial| loss(trial.score(), objective)).collect();
        weigh_objectives(
            &mut order[..feasible.len()],
            (0..C::OBJECTIVES).map(losses_in).collect(),
            rng,
        );
        Ranked::sort(&mut order);
    }
    order
}

/// Gives the `feasible` trials keys by a random Chebyshev function of their ranks in each objective.
fn weigh_objectives(feasible: &mut [Ranked], losses_by_objective: Vec<Vec<f64>>, rng: &mut Rng) {
    let (mut worst, mut sums) = (vec![0.0_f64; feasible.len()], vec![0.0; feasible.len()]);
    for losses in losses_by_objective {
        let mut sorted = losses.clone();
        sorted.sort_by(f64::total_cmp);
        let weight = -libm::log(1.0 - rng.unit());
        for (trial, loss) in losses.iter().enumerate() {
            let regret = weight * sorted.partition_point(|other| other < loss) as f64;
            worst[trial] = worst[trial].max(regret);
            sums[trial] += regret;
        }
    }
    for (index, trial) in feasible.iter_mut().enumerate() {
        // Keys below zero stay ahead of those of the infeasible trials.
        trial.key = -1.0 / (1.0 + worst[index] + AUGMENTATION * sums[index]);
    }
}

/// The points that are near one value in one feature, such as those that make a certain choice.
#[derive(Clone, Copy)]
pub struct Region {
    feature: usize,
    value: f64,
}

impl Region {
    /// A region that is far from the `best` features, in a feature that is drawn by its weight in `kernel`.
    pub fn away_from(
        best: &[f64],
        kernel: &Kernel,
        sample_features: &dyn Fn(&mut Rng) -> Vec<f64>,
        rng: &mut Rng,
    ) -> Option<Self> {
        let all = Vec::from_iter(0..best.len());
        for feature in spin(&all, kernel.weights(all.len()), REGION_DRAWS, rng) {
            let value = sample_features(rng)[feature];
            if apart(best[feature], value) > 2.0 * REGION_REACH {
                return Some(Self { feature, value });
            }
        }
        None
    }

    pub fn holds(self, features: &[f64]) -> bool {
        apart(features[self.feature], self.value) < REGION_REACH
    }
}
