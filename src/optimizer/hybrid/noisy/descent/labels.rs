//! The evidence on each value of each label, and points that are drawn by it.
//!
//! A space has no way to set a label. So points come from Metropolis walks by the space's own moves.

use std::borrow::{Borrow, BorrowMut};
use std::collections::BTreeMap;

use crate::space::place_at_shares;
use crate::{Rng, SearchSpace};

/// The moves that a walk tries from one child to the next: one for each variable, up to this many.
const MOST_STEPS: usize = 24;

/// The moves that are tried in search of the likeliest point, for each variable.
const CLIMBING_STEPS: usize = 60;

/// Each move reads every feature, so a large space gets fewer: they read at most so many in all.
const WANDERING_WORK: usize = 24_000;
const CLIMBING_WORK: usize = 100_000_000;

/// The share of the evidence that a generation keeps. What a value is worth depends on the other
/// labels, which change.
const EVIDENCE_KEPT: f64 = 0.9;

/// The log-odds against a value are this many times its statistic.
const SHARPNESS: f64 = 0.6;

/// The odds against a value stay below about this many times the number of labels, so that one
/// which was only unlucky can redeem itself.
const RARITY: f64 = 2.0;

/// For each feature that is a label, the evidence on each value that has been seen.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Labels {
    features: Vec<Option<BTreeMap<i64, Evidence>>>,
    count: usize,
}

/// What the samples say of one value of a label, beside its other values.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Evidence {
    /// The sum of the residuals of the children that had it.
    sum: f64,
    /// The variance of that sum, if the value makes no difference.
    variance: f64,
}

impl Evidence {
    /// The t statistic, which is positive if the value seems worse than the others.
    fn statistic(self) -> f64 {
        self.sum / libm::sqrt(self.variance + 1.0)
    }
}

impl Labels {
    pub fn new<S: SearchSpace>(space: &S, point: &S::Point, rng: &mut Rng) -> Self {
        // With every quantity inside its range, the features that are whole numbers are labels.
        let mut inside = point.to_owned();
        place_at_shares(space, inside.borrow_mut(), rng, |_, _, _| Some(0.5));
        let label = |value: f64| (value.fract() == 0.0).then(BTreeMap::new);
        let features = Vec::from_iter(space.features(inside.borrow()).into_iter().map(label));
        Self { count: features.iter().flatten().count(), features }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn learn<S: SearchSpace>(&mut self, space: &S, children: &[&S::Point], residuals: &[f64]) {
        if self.is_empty() {
            return;
        }
        let features = Vec::from_iter(children.iter().map(|child| space.features(child)));
        for (index, values) in self.features.iter_mut().enumerate() {
            let Some(values) = values else { continue };
            for evidence in values.values_mut() {
                evidence.sum *= EVIDENCE_KEPT;
                evidence.variance *= EVIDENCE_KEPT * EVIDENCE_KEPT;
            }
            let mut seen = BTreeMap::<i64, (f64, f64)>::new();
            for (features, residual) in features.iter().zip(residuals) {
                let (count, sum) = seen.entry(features[index] as i64).or_default();
                *count += 1.0;
                *sum += residual;
            }
            for (value, (count, sum)) in seen {
                let evidence = values.entry(value).or_default();
                evidence.sum += sum;
                evidence.variance += count * (1.0 - count / children.len() as f64);
            }
        }
    }

    /// Takes `point` a few steps towards a draw in which each value is about as likely as it is
    /// to be the best.
    pub fn wander<S: SearchSpace>(&self, space: &S, point: &mut S::Point, rng: &mut Rng) {
        let limit = libm::log(RARITY * self.count as f64 + 4.0) / (2.0 * SHARPNESS);
        let steps = space.size().min(MOST_STEPS).min(WANDERING_WORK.div_ceil(self.features.len()));
        self.walk(space, point, steps, limit, rng, |rise, rng| {
            rng.unit() < libm::exp(-SHARPNESS * rise)
        });
    }

    /// Takes `point` to the labels that the evidence favours.
    pub fn climb<S: SearchSpace>(&self, space: &S, point: &mut S::Point, rng: &mut Rng) {
        if !self.is_empty() {
            let steps = (CLIMBING_STEPS * space.size()).min(CLIMBING_WORK / self.features.len());
            self.walk(space, point, steps, f64::INFINITY, rng, |rise, _| rise < 0.0);
        }
    }

    fn walk<S: SearchSpace>(
        &self,
        space: &S,
        point: &mut S::Point,
        steps: usize,
        limit: f64,
        rng: &mut Rng,
        accepts: impl Fn(f64, &mut Rng) -> bool,
    ) {
        let (mut step, mut features) = (S::Move::default(), space.features(point));
        for _ in 0..steps {
            space.draw_move(point, &mut step, rng);
            space.apply(point, &mut step);
            let moved = space.features(point);
            if accepts(self.rise(&features, &moved, limit), rng) {
                features = moved;
            } else {
                space.undo(point, &mut step);
            }
        }
    }

    /// How much the statistics of the labels rise from one point's features to another's, if each
    /// is cut off at this `limit`.
    fn rise(&self, from: &[f64], to: &[f64], limit: f64) -> f64 {
        let mut rise = 0.0;
        for ((from, to), values) in from.iter().zip(to).zip(&self.features) {
            if from != to
                && let Some(values) = values
            {
                let statistic = |value: f64| {
                    let evidence = values.get(&(value as i64)).copied().unwrap_or_default();
                    evidence.statistic().clamp(-limit, limit)
                };
                rise += statistic(*to) - statistic(*from);
            }
        }
        rise
    }
}
