//! How much worse each child's sample is than its scenario explains.

use super::GROUP;
use crate::{Cost, Estimate, Score};

/// A sample that fails counts as this many deviations worse than the mean.
const FAILURE: f64 = 2.0;

/// The price of a violation is steered to leave this share of the children infeasible.
const INFEASIBLE: f64 = 0.2;

/// A generation has at most this weight in the remembered deviations, and less if those would
/// then hold fewer than so many rare events.
const NEWNESS: f64 = 0.3;
const REMEMBERED_EVENTS: f64 = 4.0;

/// A generation is measured by its own deviation only as far as that is over so many times the old.
const LARGEST_JUMP: f64 = 2.0;

/// What has been learnt of the noise. It is remembered from one generation to the next, as one
/// that happens to hold no rare event would look all but free of noise.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Residuals {
    /// The deviation of a loss among children that share a scenario.
    within: f64,
    /// The deviation of the mean loss of such a group.
    between: f64,
    /// What a unit of violation adds to a loss, or 0 until there has been one.
    price: f64,
}

impl Residuals {
    /// Each sample's residual, in deviations; unless they show no difference.
    pub fn of<C: Cost>(&mut self, samples: &[Score<C>], kurtosis: f64) -> Option<Vec<f64>> {
        let losses = self.losses(samples)?;
        let levels = Vec::from_iter(losses.chunks(GROUP).map(|group| mean(group.iter().copied())));
        let overall = mean(levels.iter().copied());
        let within =
            Vec::from_iter(losses.iter().enumerate().map(|(at, it)| it - levels[at / GROUP]));
        let size = GROUP as f64;
        let now_within = deviation(&within) * libm::sqrt(size / (size - 1.0));
        let now_between = deviation(&levels);
        let (scale, luck) = (usable(self.within, now_within), usable(self.between, now_between));
        let weight = NEWNESS.min(levels.len() as f64 / (REMEMBERED_EVENTS * kurtosis));
        self.within = remember(self.within, now_within, weight);
        self.between = remember(self.between, now_between, weight);

        // A group's level tells of its children only as far as it is not the luck of their scenario.
        let ratio = scale / luck;
        let trust = (ratio * ratio / size).min(1.0);
        let residual =
            |(at, it): (usize, &f64)| (it + trust * (levels[at / GROUP] - overall)) / scale;
        let residuals = Vec::from_iter(within.iter().enumerate().map(residual));
        residuals.iter().all(|it| it.is_finite()).then_some(residuals)
    }

    /// One number for each sample, in which violations and failures have a price.
    fn losses<C: Cost>(&mut self, samples: &[Score<C>]) -> Option<Vec<f64>> {
        let finite =
            |sample: &Score<C>| sample.loss().filter(|it| it.iter().all(|it| it.is_finite()));
        let parts = Vec::from_iter(samples.iter().map(finite));
        let first = parts.iter().flatten().next()?;
        let values = Vec::from_iter(parts.iter().flatten().map(|[_, value]| *value));
        let violations =
            Vec::from_iter(parts.iter().flatten().map(|it| it[0]).filter(|it| *it > 0.0));
        // Where the value is flat, any scale will do.
        let spread = [deviation(&values), first[1].abs(), 1.0].into_iter().find(|it| *it > 0.0)?;
        if self.price == 0.0 && !violations.is_empty() {
            self.price = 2.0 * spread / mean(violations.iter().copied());
        }
        let excess = violations.len() as f64 / values.len() as f64 - INFEASIBLE;
        self.price = (self.price * libm::exp(excess)).min(f64::MAX);

        let priced = |[violation, value]: [f64; 2]| value + self.price * violation;
        let losses = Vec::from_iter(parts.iter().flatten().copied().map(priced));
        let failed = mean(losses.iter().copied()) + FAILURE * deviation(&losses).max(spread);
        Some(parts.into_iter().map(|parts| parts.map_or(failed, priced)).collect())
    }
}

/// The deviation to measure a generation by. It is the earlier one if possible, since one that is
/// raised by a rare event would belittle that very event.
fn usable(earlier: f64, now: f64) -> f64 {
    if earlier > 0.0 { earlier.max(now / LARGEST_JUMP) } else { now }
}

fn remember(earlier: f64, now: f64, weight: f64) -> f64 {
    let weight = if earlier > 0.0 { weight } else { 1.0 };
    let pooled = libm::hypot(libm::sqrt(1.0 - weight) * earlier, libm::sqrt(weight) * now);
    if pooled.is_finite() { pooled } else { earlier }
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    Estimate::of_values(values).map_or(0.0, |estimate| estimate.mean())
}

fn deviation(values: &[f64]) -> f64 {
    let estimate = Estimate::of_values(values.iter().copied()).filter(|it| it.samples() > 1);
    estimate.map_or(0.0, |estimate| estimate.deviation())
}
