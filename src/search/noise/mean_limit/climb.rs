//! Finding the cheapest rung of a ladder that is safe enough.
//!
//! Each block of fresh samples goes to the rung that seems to be it, and shows how far the ladder's
//! risks are off there. That corrects the rungs near it too, as in Robbins and Monro's method (1951).

use std::collections::BTreeMap;

use super::ladder::{Rung, SURE_RISK, risk};
use crate::Estimate;
use crate::optimizer::Halt;

/// The samples go in so many blocks, each this many times as large as the last.
const BLOCKS: i32 = 14;
const GROWTH: f64 = 1.25;

/// A difference between two rungs' risks may be wrong by this share of itself.
const SLOPE_ERROR: f64 = 0.5;

pub struct Climb<'a> {
    /// The risk of each rung by the fixed scenarios, falling.
    risks: Vec<f64>,
    /// The units of those risks.
    deviations: &'a [f64],
    /// A rung is safe if its means meet the limits by this many deviations of a sample.
    margin: f64,
}

/// Gives the estimates of the limits from so many fresh samples at a rung, unless all fail.
type SampleRung<'a> = &'a mut dyn FnMut(usize, u64) -> Result<Vec<Estimate>, Halt>;

/// The estimates of the limits at each rung that has been sampled.
pub type Evidence = BTreeMap<usize, Vec<Estimate>>;

/// Pools the `limits` that were seen at a `rung` with the earlier `evidence`.
pub fn add(evidence: &mut Evidence, rung: usize, mut limits: Vec<Estimate>) {
    for (limit, earlier) in limits.iter_mut().zip(evidence.remove(&rung).unwrap_or_default()) {
        *limit = limit.pooled(earlier);
    }
    evidence.insert(rung, limits);
}

impl<'a> Climb<'a> {
    pub fn new<Point>(rungs: &[Rung<Point>], deviations: &'a [f64], margin: f64) -> Self {
        Self { risks: rungs.iter().map(|rung| rung.risk).collect(), deviations, margin }
    }

    /// Spends so many `samples` on the rungs that seem to be the first safe one.
    pub fn gather(&self, samples: u64, sample: SampleRung<'_>) -> Result<Evidence, Halt> {
        let (mut evidence, mut taken) = (Evidence::new(), 0);
        for block in 1..=BLOCKS {
            let share =
                (libm::pow(GROWTH, block.into()) - 1.0) / (libm::pow(GROWTH, BLOCKS.into()) - 1.0);
            let size = ((share * samples as f64) as u64).saturating_sub(taken);
            if size < 2 || self.risks.len() < 2 {
                continue;
            }
            let rung = self.lowest_safe(&evidence);
            add(&mut evidence, rung, sample(rung, size)?);
            taken += size;
        }
        Ok(evidence)
    }

    /// The first safe rung, by the `evidence`. It is the last if none is safe.
    pub fn lowest_safe(&self, evidence: &Evidence) -> usize {
        let is_safe = |&rung: &usize| self.corrected(rung, evidence) <= 0.0;
        (0..self.risks.len()).find(is_safe).unwrap_or(self.risks.len().saturating_sub(1))
    }

    /// The risk of a `rung` with its margin, as the `evidence` corrects it.
    fn corrected(&self, rung: usize, evidence: &Evidence) -> f64 {
        if evidence.get(&rung).is_some_and(Vec::is_empty) {
            return SURE_RISK;
        }
        let (mut sum, mut total) = (0.0, 0.0);
        for (&other, limits) in evidence.iter().filter(|(_, limits)| !limits.is_empty()) {
            let with_margin =
                |limit: &Estimate| limit.mean() + self.margin * limit.deviation().min(f64::MAX);
            let seen = risk(&Vec::from_iter(limits.iter().map(with_margin)), self.deviations);
            let drift = SLOPE_ERROR * (self.risks[rung] - self.risks[other]);
            let weight = 1.0 / (1.0 / limits[0].samples() as f64 + drift * drift);
            sum += weight * (seen.clamp(-SURE_RISK, SURE_RISK) - self.risks[other]);
            total += weight;
        }
        self.risks[rung] + if total > 0.0 { sum / total } else { 0.0 }
    }
}
