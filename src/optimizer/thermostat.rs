//! A temperature that needs no cost scale.

use crate::{Gap, Rng};

/// Costs with more levels than this share the last temperature.
const LEVELS: usize = 4;

/// Accepts uphill moves by Metropolis's rule, at a temperature that it steers so that a wanted
/// share of them pass. Each level of a cost has its own, as their units differ.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Thermostat {
    levels: [Level; LEVELS],
    wanted: f64,
    agility: f64,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Level {
    /// Zero until the first uphill move gives a scale.
    temperature: f64,
    /// By what share of itself the temperature falls at an acceptance. It starts high, to find
    /// the scale quickly, and settles at the thermostat's agility.
    gain: f64,
}

impl Thermostat {
    /// Sets the share of uphill moves to accept, and the share of itself, about 0.01 to 0.2, by
    /// which a temperature answers one acceptance.
    pub fn set(&mut self, wanted: f64, agility: f64) {
        (self.wanted, self.agility) = (wanted, agility);
    }

    /// Stops steering, and multiplies every temperature by `factor`.
    pub fn cool(&mut self, factor: f64) {
        self.agility = 0.0;
        for level in &mut self.levels {
            *level = Level { temperature: level.temperature * factor, gain: 0.0 };
        }
    }

    /// Whether it accepts no uphill move.
    #[inline]
    pub fn is_silent(&self) -> bool {
        self.wanted == 0.0
    }

    #[inline]
    pub fn temperature(&self, level: usize) -> f64 {
        self.levels[level.min(LEVELS - 1)].temperature
    }

    /// Notes an uphill move that was turned down.
    #[inline]
    pub fn refuse(&mut self, level: usize) {
        let level = &mut self.levels[level.min(LEVELS - 1)];
        level.temperature = (level.temperature * (1.0 + level.gain * self.wanted)).min(f64::MAX);
    }

    /// Whether to take a move that is worse by `gap`. Taking it counts only if it is `novel`.
    #[inline]
    pub fn accepts(&mut self, gap: Gap, novel: bool, rng: &mut Rng) -> bool {
        if self.is_silent() || !gap.size.is_finite() {
            return false;
        }
        let level = &mut self.levels[gap.level.min(LEVELS - 1)];
        if level.temperature == 0.0 {
            *level = Level { temperature: gap.size * self.wanted, gain: 0.5 };
        }
        let accepted = passes(gap.size, level.temperature, rng);
        if !accepted {
            self.refuse(gap.level);
        } else if novel {
            level.temperature /= 1.0 + level.gain * (1.0 - self.wanted);
            level.gain = (level.gain * 0.9).max(self.agility);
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
        let (mut thermostat, mut rng) = (Thermostat::default(), Rng::new(0));
        thermostat.set(0.05, 0.02);
        for (level, scale) in [(0, 1e-9), (1, 1e12)] {
            let mut step = || {
                let gap = Gap::new(scale * (0.1 + rng.unit())).after(level);
                thermostat.accepts(gap, true, &mut rng)
            };
            let accepted = (0..40_000).filter(|_| step()).count();
            assert!(accepted.abs_diff(2_000) < 100, "{accepted}");
        }
    }

    #[test]
    fn nothing_passes_when_silent_or_infinitely_worse() {
        let (mut thermostat, mut rng) = (Thermostat::default(), Rng::new(0));
        assert!(!(0..100).any(|_| thermostat.accepts(Gap::new(1e-300), true, &mut rng)));
        thermostat.set(0.9, 0.2);
        assert!(!(0..100).any(|_| thermostat.accepts(Gap::new(f64::INFINITY), true, &mut rng)));
    }
}
