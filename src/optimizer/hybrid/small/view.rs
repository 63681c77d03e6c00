//! Which trials a model is fitted to.

use super::kernel::distance;
use super::table::{Row, Table};
use crate::Rng;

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

/// Trials that tie fill at most this share of a view, or a plateau would crowd out all else.
const LARGEST_TIE_SHARE: f64 = 0.25;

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
    /// The best of `order` that keep their `spacing`, and then others: those nearest to the best if it
    /// `is_local`, or else of all ranks.
    pub fn new(
        order: Vec<Ranked>,
        table: &Table,
        weights: &[f64],
        spacing: f64,
        is_local: bool,
    ) -> Self {
        let at_rank = |rank: usize| &table.rows[order[rank].index].features;
        // The roots of the weights trust the kernel only half, so a feature that seems idle is still explored.
        let sum: f64 = weights.iter().map(|&weight| libm::sqrt(weight)).sum();
        let metric = Vec::from_iter(weights.iter().map(|&weight| libm::sqrt(weight) / sum));

        let leaders = if is_local { FINE_LEADERS } else { WIDE_LEADERS };
        let mut queue = Vec::with_capacity(order.len());
        for rank in 0..order.len() {
            let turn = if rank < leaders {
                0.0
            } else if !is_local {
                rank as f64 * (LEAST_SCATTER + (rank as f64 * GOLDEN_FRACTION).fract())
            } else {
                distance(at_rank(rank), at_rank(0), weights)
            };
            queue.push(Ranked { index: rank, key: turn });
        }
        Ranked::sort(&mut queue);

        let nearest = NEAREST_TRIALS + NEAREST_TRIALS_PER_FEATURE * at_rank(0).len();
        let room = if is_local { MOST_FITTED.min(nearest) } else { MOST_FITTED };
        let mut ranks: Vec<usize> = Vec::new();
        for Ranked { index: rank, .. } in queue {
            let is_too_near =
                |&other: &usize| distance(at_rank(rank), at_rank(other), &metric) < spacing;
            let ties = ranks.iter().filter(|&&other| order[other].key == order[rank].key).count();
            // Failed trials all tie, but each helps to place the edge of the region that fails.
            let has_cost = table.rows[order[rank].index].numbers.is_some();
            match ranks.iter().position(is_too_near) {
                None if has_cost && ties as f64 >= LARGEST_TIE_SHARE * room as f64 => {}
                None if ranks.len() == room => break,
                None => ranks.push(rank),
                Some(rival) => ranks[rival] = ranks[rival].min(rank),
            }
        }
        ranks.sort_unstable();
        Self { trials: ranks.into_iter().map(|rank| order[rank]).collect(), metric }
    }

    pub fn rows<'a>(&self, table: &'a Table) -> Vec<&'a Row> {
        self.trials.iter().map(|trial| &table.rows[trial.index]).collect()
    }
}

/// The order of the trials. Several objectives are weighed at random each time, as in Knowles's
/// ParEGO (2006).
pub fn ranked(table: &Table, rng: &mut Rng) -> Vec<Ranked> {
    let ranks = table.rows.iter().enumerate().map(|(index, row)| Ranked { index, key: row.rank });
    let mut order = Vec::from_iter(ranks);
    Ranked::sort(&mut order);
    let feasible = Vec::from_iter(table.rows.iter().map_while(Row::feasible_losses));
    if let Some(objectives @ 2..) = feasible.first().map(|losses| losses.len()) {
        let losses_in =
            |objective| feasible.iter().map(|losses: &&[f64]| losses[objective]).collect();
        weigh_objectives(
            &mut order[..feasible.len()],
            (0..objectives).map(losses_in).collect(),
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
