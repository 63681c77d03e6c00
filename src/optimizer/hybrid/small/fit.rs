//! The models of one view, and the points that they may not propose.

use super::kernel::distance;
use super::promise::{Kernels, Promise};
use super::region::{Region, TrustRegion};
use super::table::Table;
use super::view::{Ranked, View};
use crate::Rng;

/// A candidate keeps its spacing from so many of the best trials.
const SHUNNED: usize = 8;

/// The models take in at most so many points whose evaluations have not ended.
const MOST_PENDING: usize = 64;

/// Models of values can tell near points apart, so in a region they keep only this share of the spacing.
const SPACING_OF_VALUES_IN_REGION: f64 = 0.01;

/// Where to look.
pub struct Focus {
    /// The trials that may be seen, best first.
    pub order: Vec<Ranked>,
    pub region: Option<Region>,
    pub spacing: f64,
    /// Whether to see the trials that are nearest to the best, and not some of all ranks.
    pub is_local: bool,
}

pub struct Fit {
    pub promise: Promise,
    pub view: View,
    pub trust_region: TrustRegion,
    region: Option<Region>,
    spacing: f64,
    /// The features of the points from which a candidate must keep its spacing.
    shunned: Vec<Vec<f64>>,
}

impl Fit {
    pub fn new(focus: Focus, table: &Table, kernels: &mut Kernels, rng: &mut Rng) -> Self {
        let Focus { mut order, region, mut spacing, is_local } = focus;
        if let Some(region) = &region {
            order.retain(|trial| region.holds(&table.rows[trial.index].features));
        }
        let view = View::new(order, table, &kernels.weights(table.features()), spacing, is_local);
        let rows = view.rows(table);
        let promise = Promise::fit(kernels, table, &rows, rng);
        // A model of values that has seen only near trials promises too much far from them.
        let trust_region = if is_local && promise.has_values() {
            TrustRegion::around(&rows, table)
        } else {
            TrustRegion::everywhere(table.features())
        };
        if region.is_some() && promise.has_values() {
            spacing *= SPACING_OF_VALUES_IN_REGION;
        }
        let shunned = rows.iter().take(SHUNNED).map(|row| row.features.clone()).collect();
        Self { promise, view, trust_region, region, spacing, shunned }
    }

    /// The promise of a point with these `features`, if it is above the `floor` and may be proposed.
    pub fn promise_above(&self, floor: f64, features: &[f64]) -> Option<f64> {
        let is_apart =
            |other: &Vec<f64>| distance(features, other, &self.view.metric) >= self.spacing;
        let is_allowed = self.region.as_ref().is_none_or(|region| region.holds(features))
            && self.trust_region.holds(features)
            && self.shunned.iter().all(is_apart);
        if is_allowed { self.promise.above(floor, features) } else { None }
    }

    /// Keeps later proposals away from a point with these `features`, whose cost is not known yet.
    pub fn add_pending(&mut self, features: &[f64], rng: &mut Rng) {
        if self.shunned.len() < SHUNNED + MOST_PENDING {
            self.promise.add_pending(features, rng);
            self.shunned.push(features.to_vec());
        }
    }
}
