//! Parts of the space to which a model keeps.

use super::kernel::apart;
use super::table::{Row, Table};
use crate::Rng;
use crate::operators::spin;

/// The square of how far a region reaches, as a share of its feature.
const REGION_REACH: f64 = 0.03;

/// The regions that are drawn in search of one that is far from the best point.
const REGION_DRAWS: usize = 24;

/// A trust region reaches past its trials by this share of their spread, and by this share of the whole range.
const MARGIN_OF_SPREAD: f64 = 0.15;
const MARGIN_OF_RANGE: f64 = 0.02;

/// The points that are near certain values in some features, such as those that make a certain choice.
pub struct Region(Vec<(usize, f64)>);

impl Region {
    /// A region that is far from the `best` features, in a feature that is drawn by its share of the `weights`.
    pub fn away_from(
        best: &[f64],
        weights: Vec<f64>,
        sample_features: &dyn Fn(&mut Rng) -> Vec<f64>,
        rng: &mut Rng,
    ) -> Option<Self> {
        let all = Vec::from_iter(0..best.len());
        for feature in spin(&all, weights, REGION_DRAWS, rng) {
            let value = sample_features(rng)[feature];
            if apart(best[feature], value) > 2.0 * REGION_REACH {
                return Some(Self(vec![(feature, value)]));
            }
        }
        None
    }

    /// The points that have all the labels of the `best` features, unless there are none.
    pub fn of_labels(best: &[f64], table: &Table) -> Option<Self> {
        let labels = (0..best.len()).filter(|&feature| table.is_label(feature));
        let labels = Vec::from_iter(labels.map(|feature| (feature, best[feature])));
        (!labels.is_empty()).then_some(Self(labels))
    }

    pub fn holds(&self, features: &[f64]) -> bool {
        self.0.iter().all(|&(feature, value)| apart(features[feature], value) < REGION_REACH)
    }
}

/// The least and the most of each feature at which a model is believed.
pub struct TrustRegion(Vec<(f64, f64)>);

impl TrustRegion {
    const UNBOUNDED: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

    pub fn everywhere(features: usize) -> Self {
        Self(vec![Self::UNBOUNDED; features])
    }

    /// A box around some `rows` of the `table`, in which labels are free.
    pub fn around(rows: &[&Row], table: &Table) -> Self {
        let mut bounds = Vec::new();
        for feature in 0..rows[0].features.len() {
            let values = rows.iter().map(|row| row.features[feature]);
            let (low, high) = (values.clone().fold(1.0, f64::min), values.fold(0.0, f64::max));
            let margin = MARGIN_OF_SPREAD * (high - low) + MARGIN_OF_RANGE;
            let is_free = table.is_label(feature);
            bounds.push(if is_free { Self::UNBOUNDED } else { (low - margin, high + margin) });
        }
        Self(bounds)
    }

    pub fn holds(&self, features: &[f64]) -> bool {
        // A point that was placed on an edge may have been rounded past it.
        let is_within =
            |(value, (low, high)): (&f64, &(f64, f64))| (low - 1e-9..=high + 1e-9).contains(value);
        features.iter().zip(&self.0).all(is_within)
    }

    /// The ends between which a `feature` that is a quantity may move.
    pub fn ends(&self, feature: usize) -> (f64, f64) {
        let (low, high) = self.0[feature];
        (low.max(0.0), high.min(1.0))
    }
}
