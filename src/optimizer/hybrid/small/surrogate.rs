//! Choosing points by models of the trials.
//!
//! A crowd of close points makes its own neighbourhood look like all that matters. So the models see
//! only points that are some *spacing* apart, and a candidate must keep that from the best. A wide
//! spacing looks for other basins, and a fine one closes in on the best. As that stops paying, some
//! turns go to one [`Region`] alone: to another, whose best trials may be poor only because their other
//! settings are; or to the best point's own choices, which trials of other choices may be hiding.

use std::borrow::Borrow;

use super::candidates::Candidates;
use super::fit::{Fit, Focus};
use super::promise::Kernels;
use super::proposal::{least_crowded, most_promising};
use super::region::Region;
use super::table::{Table, features};
use super::view::{Ranked, ranked};
use crate::optimizer::Budget;
use crate::{Cost, Rng, SearchSpace, Solution};

/// The first points are spread over the space. There are this many, and more by the two rates below.
const DESIGN_POINTS: f64 = 4.0;
const DESIGN_POINTS_PER_VARIABLE: f64 = 0.5;
const DESIGN_POINTS_PER_EVALUATION: f64 = 0.12;

/// Those points take at most one of each so many evaluations.
const EVALUATIONS_PER_DESIGN_POINT: f64 = 3.0;

/// No model is fitted until this share of them have been evaluated.
const ANSWERED_DESIGN_SHARE: f64 = 0.5;

/// A batch is chosen by up to so many fits, so that it has points of several views.
const FITS_PER_BATCH: usize = 8;

/// The chance of a wide view at the start of the budget, and at its end.
const FIRST_WIDE_CHANCE: f64 = 0.8;
const LAST_WIDE_CHANCE: f64 = 0.15;

/// The first of those while the models follow values, which tell more with each step.
const FIRST_WIDE_CHANCE_OF_VALUES: f64 = 0.4;

/// The first spacing of each view, as a mean square of shares.
const FINE_SPACING: f64 = 0.003;
const WIDE_SPACING: f64 = 0.01;

/// The fine spacing is this share of itself while the models follow values, and not ranks.
const FINE_SPACING_OF_VALUES: f64 = 1e-4;

/// The wide spacing falls to this share of itself over the budget.
const WIDE_NARROWING: f64 = 0.2;

/// The fine spacing is doubled this many times after a point that gains.
const DOUBLINGS_AFTER_GAIN: f64 = 1.0;

/// It is halved this many times after one that does not, up to the most.
const HALVINGS_AFTER_NONE: f64 = 0.4;
const MOST_HALVINGS: f64 = 100.0;

/// The chance that a wide view is of one other region, and that a fine one is of the best point's labels.
const OTHER_REGION_CHANCE: f64 = 0.4;
const OWN_REGION_CHANCE: f64 = 0.85;
const LEAST_OWN_REGION_CHANCE: f64 = 0.25;

/// The fine view is *stale* after this many strict halvings. Those first two chances rise until then.
const HALVINGS_UNTIL_STALE: f64 = 5.0;

/// The fewest trials of those two kinds of region.
const FEWEST_IN_OTHER_REGION: usize = 2;
const FEWEST_IN_OWN_REGION: usize = 4;

/// The chance that a view of another region is local. Its spacing is then halved up to so many times.
const LOCAL_REGION_CHANCE: f64 = 0.5;
const LOCAL_REGION_HALVINGS: f64 = 12.0;

/// No other region is tried after this share of the budget.
const LAST_REGION_SHARE: f64 = 0.85;

/// If more than so many trials tie for the best, the models turn more and more often to the others,
/// up to this chance.
const TIES_OF_A_PLATEAU: f64 = 2.0;
const MOST_TURNS_FROM_PLATEAU: f64 = 0.85;

/// Values can lead the models into a crease or a rough spot, which ranks step over. So once the fine view
/// is stale, more and more fits are to ranks, up to this chance.
const MOST_TURNS_TO_RANKS: f64 = 0.7;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Surrogate {
    kernels: ViewKernels,
    /// The kernels of the fits that must be to ranks.
    rank_kernels: ViewKernels,
    /// How many times the fine spacing has been halved.
    halvings: f64,
    /// The same count if only a clear gain doubled the spacing. A model of values goes on making slight
    /// gains as it polishes one point, so only this count shows that the fine view is stale.
    strict_halvings: f64,
    /// The fingerprints of the points from a fine view whose costs are yet to come.
    awaited_fine: Vec<u64>,
    /// Whether the last fine fit that had the choice took values, and not ranks.
    has_values: bool,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct ViewKernels {
    fine: Kernels,
    wide: Kernels,
    own_region: Kernels,
}

/// What a trial has gained on the best before it.
#[derive(Clone, Copy, PartialEq)]
pub enum Gain {
    None,
    Slight,
    Clear,
}

impl Surrogate {
    /// Takes points until there is a batch, for a space in which a point has so many `variables`. The
    /// `budget` is the surrogate's own.
    pub fn choose<S: SearchSpace, C: Cost>(
        &mut self,
        trials: &[Solution<S::Point, C>],
        variables: usize,
        budget: Budget,
        candidates: &mut Candidates<S>,
        rng: &mut Rng,
    ) {
        let (space, left) = (candidates.space, budget.left.unwrap_or(0));
        let table = Table::new(space, trials);
        let mut pending = Vec::new();
        for point in candidates.pending {
            pending.push(features(space, point));
        }
        let is_flat = trials.first().map(Solution::score) == trials.last().map(Solution::score);
        if is_flat || is_designing(trials.len(), pending.len(), variables, budget.spent + left) {
            let mut earlier = table.into_features();
            earlier.append(&mut pending);
            while candidates.taken.len() < budget.batch
                && let Some(point) = least_crowded(candidates, &earlier, rng)
            {
                earlier.push(features(space, point.borrow()));
                candidates.take_if_new(point);
            }
            return;
        }

        // Trials of known cost stand for a part of the budget that has been used already.
        let used = trials.len() as f64 / (trials.len() as u64 + left) as f64;
        let sample_features = &|rng: &mut Rng| features(space, space.sample(rng).borrow());
        while candidates.taken.len() < budget.batch {
            let (mut fit, is_fine) = self.fit(table.clone(), used, sample_features, rng);
            let mut parents = Vec::new();
            for trial in &fit.view.trials {
                parents.push(trials[trial.index].point());
            }
            let mut added = 0;
            for _ in
                0..budget.batch.div_ceil(FITS_PER_BATCH).min(budget.batch - candidates.taken.len())
            {
                for features in &pending[added..] {
                    fit.add_pending(features, rng);
                }
                added = pending.len();
                let promising = most_promising(candidates, &parents, &fit, rng);
                let Some(point) = promising.or_else(|| candidates.sample(rng)) else { return };
                pending.push(features(space, point.borrow()));
                if is_fine {
                    self.awaited_fine.push(space.fingerprint(point.borrow()));
                }
                candidates.take_if_new(point);
            }
        }
    }

    /// Fits models to some of the trials, once a share of the budget is `used`, and says whether the view is fine.
    fn fit(
        &mut self,
        mut table: Table,
        used: f64,
        sample_features: &dyn Fn(&mut Rng) -> Vec<f64>,
        rng: &mut Rng,
    ) -> (Fit, bool) {
        if table.is_front() {
            // Only gains at one end of a front are heard of, which say nothing of the rest.
            (self.halvings, self.strict_halvings) = (0.0, 0.0);
        }
        let plateau = table.plateau();
        let mut is_by_ranks = false;
        if rng.chance((1.0 - TIES_OF_A_PLATEAU / plateau as f64).min(MOST_TURNS_FROM_PLATEAU)) {
            table.give_up(plateau);
        } else if !table.has_violations() && rng.chance(self.chance_of_ranks()) {
            is_by_ranks = true;
            table.has_values = false;
        }
        let (table, has_values) = (&table, self.has_values && !is_by_ranks);

        let first = if has_values { FIRST_WIDE_CHANCE_OF_VALUES } else { FIRST_WIDE_CHANCE };
        let is_fine = !rng.chance(first + (LAST_WIDE_CHANCE - first) * used);
        let focus = if is_fine {
            self.fine_focus(table, has_values, rng)
        } else {
            self.wide_focus(table, used, sample_features, rng)
        };
        let kernels = if is_by_ranks { &mut self.rank_kernels } else { &mut self.kernels };
        let kernels = match (is_fine, focus.region.is_some()) {
            (true, false) => &mut kernels.fine,
            (true, true) => &mut kernels.own_region,
            (false, false) => &mut kernels.wide,
            (false, true) => &mut Kernels::default(),
        };
        let fit = Fit::new(focus, table, kernels, rng);
        if is_fine && !is_by_ranks {
            self.has_values = fit.promise.has_values();
        }
        (fit, is_fine)
    }

    fn wide_focus(
        &self,
        table: &Table,
        used: f64,
        sample_features: &dyn Fn(&mut Rng) -> Vec<f64>,
        rng: &mut Rng,
    ) -> Focus {
        let (order, mut region) = (ranked(table, rng), None);
        if used < LAST_REGION_SHARE && rng.chance(OTHER_REGION_CHANCE * self.staleness()) {
            let best = &table.rows[order[0].index].features;
            region = Region::away_from(
                best,
                self.kernels.wide.weights(best.len()),
                sample_features,
                rng,
            )
            .filter(|region| trials_in(region, table) >= FEWEST_IN_OTHER_REGION);
        }
        let is_local = region.is_some() && rng.chance(LOCAL_REGION_CHANCE);
        let halvings = if is_local { LOCAL_REGION_HALVINGS * rng.unit() } else { 0.0 };
        let spacing = WIDE_SPACING * libm::pow(WIDE_NARROWING, used) * libm::exp2(-halvings);
        Focus { order, region, spacing, is_local }
    }

    fn fine_focus(&self, table: &Table, has_values: bool, rng: &mut Rng) -> Focus {
        let (order, mut region) = (ranked(table, rng), None);
        if rng.chance(LEAST_OWN_REGION_CHANCE.max(OWN_REGION_CHANCE * self.staleness())) {
            region = Region::of_labels(&table.rows[order[0].index].features, table)
                .filter(|region| trials_in(region, table) >= FEWEST_IN_OWN_REGION);
        }
        let spacing = if has_values {
            FINE_SPACING_OF_VALUES * FINE_SPACING * libm::exp2(-self.strict_halvings)
        } else {
            FINE_SPACING * libm::exp2(-self.halvings)
        };
        Focus { order, region, spacing, is_local: true }
    }

    /// How surely the fine view has stopped paying, from 0 to 1.
    fn staleness(&self) -> f64 {
        (self.strict_halvings / HALVINGS_UNTIL_STALE).min(1.0)
    }

    /// The chance that a fit must be to ranks. It rises from when the fine view is stale, for as long again.
    fn chance_of_ranks(&self) -> f64 {
        MOST_TURNS_TO_RANKS * (self.strict_halvings / HALVINGS_UNTIL_STALE - 1.0).clamp(0.0, 1.0)
    }

    /// If the point with this `fingerprint` came from the fine view, widens that after a `gain`, and
    /// otherwise narrows it.
    pub fn learn(&mut self, fingerprint: u64, gain: Gain) {
        if let Some(at) = self.awaited_fine.iter().position(|&awaited| awaited == fingerprint) {
            self.awaited_fine.swap_remove(at);
            self.halvings = adapted(self.halvings, gain != Gain::None);
            self.strict_halvings = adapted(self.strict_halvings, gain == Gain::Clear);
        }
    }

    /// The indices of the trials near the best, by the model's mean.
    pub fn by_mean(&self, table: &Table) -> Vec<usize> {
        if table.rows.len() < 2 {
            return Vec::from_iter(0..table.rows.len());
        }
        let (kernels, rng) = (&mut self.kernels.fine.clone(), &mut Rng::new(0));
        let focus = Focus { order: ranked(table, rng), region: None, spacing: 0.0, is_local: true };
        let Fit { promise, mut view, .. } = Fit::new(focus, table, kernels, rng);
        for trial in &mut view.trials {
            let row = &table.rows[trial.index];
            // Sorting is stable, so the infeasible stay in their order.
            trial.key =
                row.feasible_losses().map_or(f64::INFINITY, |_| promise.means(&row.features)[0]);
        }
        Ranked::sort(&mut view.trials);
        view.trials.into_iter().map(|trial| trial.index).collect()
    }
}

fn adapted(halvings: f64, has_gained: bool) -> f64 {
    let change = if has_gained { -DOUBLINGS_AFTER_GAIN } else { HALVINGS_AFTER_NONE };
    (halvings + change).clamp(0.0, MOST_HALVINGS)
}

fn trials_in(region: &Region, table: &Table) -> usize {
    table.rows.iter().filter(|row| region.holds(&row.features)).count()
}

/// Whether points are still to be spread over a space of so many `variables`, given all the
/// `evaluations`, the `trials` so far, and the points that are `pending`.
fn is_designing(trials: usize, pending: usize, variables: usize, evaluations: u64) -> bool {
    let (variables, evaluations) = (variables as f64, evaluations as f64);
    let wanted = DESIGN_POINTS
        + DESIGN_POINTS_PER_VARIABLE * variables
        + DESIGN_POINTS_PER_EVALUATION * evaluations;
    let wanted = wanted.min(evaluations / EVALUATIONS_PER_DESIGN_POINT);
    ((trials + pending) as f64) < wanted || (trials as f64) < ANSWERED_DESIGN_SHARE * wanted
}
