//! Weighing several constraints against each other.

use super::mean::{GeometricMean, is_real_change};
use crate::Cost;

/// The boosts are reviewed once in so many infeasible steps.
const STEPS_PER_REVIEW: u32 = 16;

/// A review raises the logarithm of a broken constraint's boost by this much over that of the others.
const BOOST_STEP: f64 = 0.007;

/// The bound on such a logarithm, to either side. A constraint that can never hold would otherwise
/// drown the rest.
const LARGEST_LOG_BOOST: f64 = 3.0;

/// A weight for each constraint. It is a *boost*, which grows while the constraint is broken more often
/// than the others, divided by the constraint's usual change. So the constraints' units do not matter.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Weights {
    constraints: Vec<Weighed>,
    steps_since_review: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Weighed {
    /// The usual size of the constraint's first changes. Later ones would shift the unit of the price.
    change: GeometricMean,
    log_boost: f64,
    /// It is 0 until the constraint has changed.
    weight: f64,
}

impl Weighed {
    fn update_weight(&mut self) {
        self.weight = libm::exp(self.log_boost) / self.change.get();
    }
}

impl Weights {
    /// By how much the weighted violation of `new` is above that of `old`.
    pub fn rise<C: Cost>(&mut self, new: &C, old: &C) -> f64 {
        self.constraints.resize(C::CONSTRAINTS, Weighed::default());
        let mut rise = 0.0;
        for (index, weighed) in self.constraints.iter_mut().enumerate() {
            let (new, old) = (new.constraint(index), old.constraint(index));
            if new == old {
                continue;
            }
            if !weighed.change.is_settled() && is_real_change(new - old, old) {
                weighed.change.note(new - old);
                weighed.update_weight();
            }
            rise += weighed.weight * (new.max(0.0) - old.max(0.0));
        }
        rise
    }

    /// Notes that the walk stands for one step at a point with this infeasible `cost`.
    pub fn note<C: Cost>(&mut self, cost: &C) {
        self.steps_since_review = (self.steps_since_review + 1) % STEPS_PER_REVIEW;
        if self.steps_since_review > 0 {
            return;
        }
        let is_broken = |index: usize| cost.constraint(index) > 0.0;
        let broken = (0..C::CONSTRAINTS).filter(|&index| is_broken(index)).count();
        let broken_share = broken as f64 / C::CONSTRAINTS as f64;
        for (index, weighed) in self.constraints.iter_mut().enumerate() {
            let push = f64::from(is_broken(index)) - broken_share;
            weighed.log_boost = (weighed.log_boost + BOOST_STEP * push)
                .clamp(-LARGEST_LOG_BOOST, LARGEST_LOG_BOOST);
            if weighed.weight > 0.0 {
                weighed.update_weight();
            }
        }
    }
}
