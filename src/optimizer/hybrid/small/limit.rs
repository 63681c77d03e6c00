//! Models of whether a point is allowed: by one constraint, or by its evaluation not failing.

use super::kernel::Kernel;
use super::model::{Model, Targets};
use super::normal::chance_below;
use super::process::Process;
use super::unfolding::{Unfolded, unfold};
use crate::Rng;

/// A constraint that shows no slack needs so many violations to say where they lead.
const FEWEST_VIOLATIONS: usize = 4;

/// A model that misjudges more than this share of its own points is joined by one of the breaches alone.
const MOST_MISJUDGED: f64 = 0.1;

/// A point is taken to fail past this share of the way from a success to a failure. The share is under a
/// half, as a failure says nothing of the cost.
const EDGE_OF_FAILURES: f64 = 0.3;

/// A point is allowed where the process is below the threshold.
#[derive(Clone)]
pub struct Limit {
    pub process: Process,
    pub threshold: f64,
}

/// The kernels of the models that one constraint may need.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct ConstraintKernels {
    pub amounts: Kernel,
    unfolded: Kernel,
    breaches: Kernel,
}

impl Limit {
    /// The limits that stand for a constraint with these `amounts` at these `points`.
    pub fn of_constraint(
        kernels: &mut ConstraintKernels,
        points: &[&[f64]],
        amounts: &[f64],
        rng: &mut Rng,
    ) -> Vec<Self> {
        if !varies(amounts) {
            return Vec::new();
        }
        let is_broken = Vec::from_iter(amounts.iter().map(|&amount| amount > 0.0));
        if amounts.contains(&0.0) && amounts.iter().all(|&amount| amount >= 0.0) {
            let of_violations = Self::without_slack(&mut kernels.amounts, points, amounts);
            let of_breaches = Self::of_failures(&mut kernels.breaches, points, &is_broken);
            return of_violations.into_iter().chain(of_breaches).collect();
        }
        let model = Model::fit(&mut kernels.amounts, points, amounts, Targets::Values);
        if let Some(band) = Self::of_equality(kernels, &model, points, amounts, rng) {
            return band.into();
        }
        let mut limits = vec![Self::below(0.0, model)];
        let is_wrong = |at: usize| limits[0].allows(points[at]) == is_broken[at];
        let wrong = (0..points.len()).filter(|&at| is_wrong(at)).count();
        if wrong as f64 > MOST_MISJUDGED * points.len() as f64 {
            limits.extend(Self::of_failures(&mut kernels.breaches, points, &is_broken));
        }
        limits
    }

    /// The model of which `points` have `failed`, unless all or none have.
    pub fn of_failures(kernel: &mut Kernel, points: &[&[f64]], failed: &[bool]) -> Option<Self> {
        let labels = Vec::from_iter(failed.iter().map(|&has_failed| f64::from(has_failed)));
        if !varies(&labels) {
            return None;
        }
        let Model { process, warp, .. } = Model::fit(kernel, points, &labels, Targets::Ranks);
        let (success, failure) = (warp.apply(0.0), warp.apply(1.0));
        Some(Self { process, threshold: success + EDGE_OF_FAILURES * (failure - success) })
    }

    /// Zeros would put a corner in the model just where it matters. So it is fitted to the violations,
    /// and each zero then gets the slack that is expected of a point that is known to be allowed.
    fn without_slack(kernel: &mut Kernel, points: &[&[f64]], amounts: &[f64]) -> Option<Self> {
        let (broken, allowed): (Vec<usize>, Vec<usize>) =
            (0..points.len()).partition(|&at| amounts[at] > 0.0);
        let violations = Vec::from_iter(broken.iter().map(|&at| amounts[at]));
        if broken.len() < FEWEST_VIOLATIONS || !varies(&violations) {
            return None;
        }
        let broken = Vec::from_iter(broken.iter().map(|&at| points[at]));
        let mut limit = Self::below(0.0, Model::fit(kernel, &broken, &violations, Targets::Values));
        for at in allowed {
            let guess = limit.process.predict(points[at]);
            let shift = chance_below((limit.threshold - guess.mean) / guess.deviation).slope;
            limit.process.add(points[at], Some(guess.mean - guess.deviation * shift));
        }
        Some(limit)
    }

    /// The two sides of an equality, if that explains the `amounts` better than their own `model`.
    fn of_equality(
        kernels: &mut ConstraintKernels,
        model: &Model,
        points: &[&[f64]],
        amounts: &[f64],
        rng: &mut Rng,
    ) -> Option<[Self; 2]> {
        let has_own = kernels.unfolded.is_for(points[0].len());
        let kernel = if has_own { &kernels.unfolded } else { &kernels.amounts };
        let Unfolded { values, tolerance } = unfold(kernel, points, amounts, rng)?;
        let signed = Model::fit(&mut kernels.unfolded, points, &values, Targets::Values);
        if signed.likelihood < model.likelihood {
            return None;
        }
        let lower =
            Self { process: signed.process.negated(), threshold: -signed.warp.apply(-tolerance) };
        Some([lower, Self::below(tolerance, signed)])
    }

    fn below(most: f64, model: Model) -> Self {
        Self { process: model.process, threshold: model.warp.apply(most) }
    }

    /// Whether a point with these `features` is likelier to be allowed than not.
    pub fn allows(&self, features: &[f64]) -> bool {
        self.process.predict(features).mean <= self.threshold
    }
}

pub fn varies(values: &[f64]) -> bool {
    values.iter().any(|&value| value != values[0])
}
