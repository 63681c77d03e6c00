//! Acceptance: whether to take a move that makes the cost worse.

use std::sync::LazyLock;

use crate::optimizer::temperature::LEVELS;
use crate::{Gap, Rng};

/// The highest temperature, in mean gains of the first descent.
const HOTTEST: f64 = 6.0;

/// The temperature's settled response to a rise, times the square root of the run's length.
const RESPONSE: f64 = 8.0;

/// The response with which a run starts, to find the scale quickly. No settled one is higher.
const FIRST_RESPONSE: f64 = 0.5;

/// The most by which the response settles at one accepted rise, as a share of itself.
const SETTLING: f64 = 0.15;

/// The estimate of a small rise is multiplied by these after a smaller rise and after a larger one.
/// It so comes to rest where about a tenth of all rises are smaller.
const SMALL_RISE_DOWN: f64 = 0.9;
const SMALL_RISE_UP: f64 = 1.01;

/// A rise passes with the probability `exp(-(rise / temperature)²)`. Beside Metropolis's rule that takes
/// fewer large rises, which a short run has no time to undo.
///
/// The temperature is steered by the *flux*: the sum of the accepted rises
/// for each evaluation. A move counts by its size, so small ones cannot drag the temperature down,
/// and ties and walls do not count at all. The flux is in units of the first descent's gains.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Acceptance {
    /// Each level of a cost has its own units.
    levels: [Level; LEVELS],
    is_annealing: bool,
    /// Set once the first descent has ended.
    pub is_calibrated: bool,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Level {
    /// How many gains the first descent made.
    gains: f64,
    /// Their mean.
    mean: f64,
    /// The mean of their logarithms.
    mean_log: f64,
    /// A rise that a tenth of that descent's were below. It counts as one gain, as there may be none.
    small_rise: f64,
    temperature: f64,
    hottest: f64,
    /// The flux to aim for.
    flux: f64,
    /// How strongly the temperature answers. It starts high, to find the scale, and settles.
    response: f64,
    settled_response: f64,
}

impl Acceptance {
    /// Aims for a flux of `loudness` usual gains, at a `stage` from 0 to 1 of an annealing of `length`.
    pub fn steer(&mut self, loudness: f64, stage: f64, length: f64) {
        self.is_annealing = true;
        for level in self.levels.iter_mut().filter(|level| level.small_rise > 0.0) {
            let prior = 1.0 / (level.gains + 1.0);
            let mean = level.mean + prior * (level.small_rise - level.mean);
            let log = level.mean_log + prior * (libm::log(level.small_rise) - level.mean_log);
            // If gains come on several scales, the large ones set the start and the common ones the end.
            level.flux = loudness * mean * libm::pow(libm::exp(log) / mean, stage);
            level.hottest = (HOTTEST * mean).min(f64::MAX);
            level.settled_response = (RESPONSE / libm::sqrt(length)).min(FIRST_RESPONSE);
            if level.temperature == 0.0 {
                level.temperature = mean;
                level.response = FIRST_RESPONSE;
            }
        }
    }

    /// Stops steering, and multiplies every temperature by `factor`.
    pub fn cool(&mut self, factor: f64) {
        for level in &mut self.levels {
            level.response = 0.0;
            level.settled_response = 0.0;
            level.temperature *= factor;
        }
    }

    /// Accepts no more rises, until it is steered again.
    pub fn descend(&mut self) {
        self.cool(0.0);
        self.is_annealing = false;
    }

    #[inline]
    pub fn is_descending(&self) -> bool {
        !self.is_annealing
    }

    #[inline]
    pub fn temperature(&self, level: usize) -> f64 {
        self.levels[level.min(LEVELS - 1)].temperature
    }

    /// Raises the temperature for some `evaluations` of a cost with this many `levels`. Rises lower it again.
    #[inline]
    pub fn warm(&mut self, evaluations: f64, levels: usize) {
        for level in &mut self.levels[..levels.min(LEVELS)] {
            let warmer = level.temperature + evaluations * level.response * level.flux;
            level.temperature = if warmer < level.hottest { warmer } else { level.hottest };
        }
    }

    /// Whether a `rise` is within this [tolerance](Tolerances).
    #[inline]
    pub fn tolerates(&self, rise: Gap, tolerance: f64) -> bool {
        rise.size < tolerance * self.temperature(rise.level)
    }

    /// Notes a `rise` that has been priced, from which the first descent learns what a small one is.
    #[inline]
    pub fn met(&mut self, rise: Gap) {
        let level = &mut self.levels[rise.level.min(LEVELS - 1)];
        if !self.is_calibrated && rise.size.is_finite() {
            let factor = if rise.size < level.small_rise { SMALL_RISE_DOWN } else { SMALL_RISE_UP };
            let nudged = level.small_rise * factor;
            level.small_rise = if nudged > 0.0 { nudged.min(f64::MAX) } else { rise.size };
        }
    }

    /// Counts an accepted `rise` against the flux.
    #[inline]
    pub fn rose(&mut self, rise: Gap) {
        let level = &mut self.levels[rise.level.min(LEVELS - 1)];
        let weight = rise.size / level.temperature;
        level.temperature /= 1.0 + level.response * weight;
        level.response *= 1.0 - SETTLING * weight.min(1.0);
        level.response = level.response.max(level.settled_response);
    }

    /// Notes a `gain`, from which the first descent learns the units.
    #[inline]
    pub fn gained(&mut self, gain: Gap) {
        if !self.is_calibrated && gain.size.is_finite() {
            let level = &mut self.levels[gain.level.min(LEVELS - 1)];
            level.gains += 1.0;
            level.mean += (gain.size - level.mean) / level.gains;
            level.mean_log += (libm::log(gain.size) - level.mean_log) / level.gains;
        }
    }

    /// How many gains the first descent made.
    pub fn gains(&self) -> f64 {
        self.levels.iter().map(|level| level.gains).sum()
    }
}

/// The largest rise that is to pass, as a multiple of the temperature, at evenly spaced probabilities. To
/// work one out would take as long as the rest of a tracked step.
pub struct Tolerances([f32; 1024]);

pub static TOLERANCES: LazyLock<Tolerances> = LazyLock::new(|| {
    let mut table = [0.0; 1024];
    let count = table.len() as f64;
    for (index, tolerance) in table.iter_mut().enumerate() {
        let probability = (index as f64 + 0.5) / count;
        *tolerance = libm::sqrt(-libm::log(probability)) as f32;
    }
    Tolerances(table)
});

impl Tolerances {
    /// A tolerance that is above `x` with the probability `exp(-x²)`.
    #[inline]
    pub fn draw(&self, rng: &mut Rng) -> f64 {
        self.0[rng.below(self.0.len())].into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rise_passes_with_the_stated_probability() {
        let rng = &mut Rng::new(0);
        for rise in [0.3_f64, 1.0, 2.0] {
            let passed = (0..200_000).filter(|_| rise < TOLERANCES.draw(rng)).count();
            let ratio = passed as f64 / 2e5 / (-rise * rise).exp();
            assert!((0.95..1.05).contains(&ratio), "{rise}: {ratio}");
        }
    }

    #[test]
    fn the_flux_is_met_at_any_scale_however_many_rises_are_tiny() {
        for (scale, tiny) in [(1e-9, 0.0), (1e12, 0.0), (1.0, 0.9)] {
            let (mut acceptance, rng) = (Acceptance::default(), &mut Rng::new(0));
            acceptance.met(Gap::new(scale));
            acceptance.is_calibrated = true;
            acceptance.steer(0.01, 0.0, 1e5);
            let mut risen = 0.0;
            for _ in 0..100_000 {
                let rise = Gap::new(scale * if rng.chance(tiny) { 1e-6 } else { 0.5 + rng.unit() });
                acceptance.warm(1.0, 1);
                if acceptance.tolerates(rise, TOLERANCES.draw(rng)) {
                    acceptance.rose(rise);
                    risen += rise.size / scale;
                }
            }
            assert!((950.0..1_050.0).contains(&risen), "{risen}");
        }
    }
}
