//! A temperature that needs no cost scale.

use crate::{Gap, Rng};

/// Costs with more levels than this share the last temperature.
pub(crate) const LEVELS: usize = 4;

/// Accepts uphill moves by Metropolis's rule, at a temperature that it steers so that a wanted
/// share of them pass. Each level of a cost has its own, as their units differ.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Temperature {
    levels: [Level; LEVELS],
    wanted: f64,
    responsiveness: f64,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Level {
    /// Zero until the first uphill move gives a scale.
    value: f64,
    /// By what share of itself the temperature falls at an acceptance. It starts high, to find
    /// the scale quickly, and settles at the responsiveness.
    gain: f64,
}

impl Temperature {
    /// Sets the share of uphill moves to accept, and the share of itself, about 0.01 to 0.2, by
    /// which a temperature answers one acceptance.
    pub fn set(&mut self, wanted: f64, responsiveness: f64) {
        (self.wanted, self.responsiveness) = (wanted, responsiveness);
    }

    /// Whether to take a move that is worse by `gap`.
    #[inline]
    pub fn accepts(&mut self, gap: Gap, rng: &mut Rng) -> bool {
        if self.wanted == 0.0 || !gap.size.is_finite() {
            return false;
        }
        let level = &mut self.levels[gap.level.min(LEVELS - 1)];
        if level.value == 0.0 {
            *level = Level { value: gap.size * self.wanted, gain: 0.5 };
        }
        let accepted = passes(gap.size, level.value, rng);
        if !accepted {
            level.value = (level.value * (1.0 + level.gain * self.wanted)).min(f64::MAX);
        } else {
            level.value /= 1.0 + level.gain * (1.0 - self.wanted);
            level.gain = (level.gain * 0.9).max(self.responsiveness);
        }
        accepted
    }
}

/// True with probability `exp(-rise / temperature)`. Cheap bounds settle most moves.
#[inline]
pub(crate) fn passes(rise: f64, temperature: f64, rng: &mut Rng) -> bool {
    if rise >= 12.0 * temperature {
        return false;
    }
    let (x, draw) = (rise / temperature, rng.unit());
    draw * (1.0 + x * (1.0 + x * (0.5 + x * (1.0 / 6.0)))) < 1.0 && draw < libm::exp(-x)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_level_finds_the_wanted_rate_at_any_scale() {
        let (mut temperature, mut rng) = (Temperature::default(), Rng::new(0));
        temperature.set(0.05, 0.02);
        for (level, scale) in [(0, 1e-9), (1, 1e12)] {
            let mut step = || {
                let gap = Gap::new(scale * (0.1 + rng.unit())).after(level);
                temperature.accepts(gap, &mut rng)
            };
            let accepted = (0..40_000).filter(|_| step()).count();
            assert!(accepted.abs_diff(2_000) < 100, "{accepted}");
        }
    }

    #[test]
    fn nothing_passes_when_greedy_or_infinitely_worse() {
        let (mut temperature, mut rng) = (Temperature::default(), Rng::new(0));
        assert!(!(0..100).any(|_| temperature.accepts(Gap::new(1e-300), &mut rng)));
        temperature.set(0.9, 0.2);
        assert!(!(0..100).any(|_| temperature.accepts(Gap::new(f64::INFINITY), &mut rng)));
    }
}
