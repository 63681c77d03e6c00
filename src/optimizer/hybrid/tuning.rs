//! The self-tuning hybrid's lengths and rates, which depend on the shape of the space alone.

use super::flight::{Cruise, Descent};
use super::{BaGaHybrid, HybridPart};
use crate::SearchSpace;
use crate::optimizer::room_for;

pub(super) struct Tuning {
    size: u64,
    /// Whether a variable has one move, as a bit has. A descent is then cheap, so scouts pay.
    pub binary: bool,
    pub bats: usize,
    pub pulse_rate: f64,
    loudness: Option<f64>,
    switched_off: u32,
}

impl Tuning {
    pub fn new(settings: &BaGaHybrid, space: &impl SearchSpace) -> Self {
        let binary = space.branching() <= 1;
        Self {
            size: space.size().max(1) as u64,
            binary,
            bats: settings.population.unwrap_or(room_for(space).min(if binary { 128 } else { 8 })),
            pulse_rate: settings.pulse_rate.unwrap_or(0.5),
            loudness: settings.loudness,
            switched_off: settings.switched_off,
        }
    }

    #[inline]
    pub fn uses(&self, part: HybridPart) -> bool {
        self.switched_off & part.flag() == 0
    }

    /// So many evaluations a variable: the first figure for binary spaces, the second for others.
    fn each(&self, binary: u64, other: u64) -> u64 {
        self.size.saturating_mul(if self.binary { binary } else { other })
    }

    /// The first descent, which is all that an easy problem or a small budget needs.
    pub fn opening(&self) -> Descent {
        Descent { patience: self.each(2, 30), longest: self.each(u64::MAX, 60) }
    }

    pub fn scouting(&self) -> Descent {
        Descent { patience: self.size, longest: 2 * self.size }
    }

    pub fn landing(&self) -> Descent {
        Descent { patience: self.each(2, 5), longest: u64::MAX }
    }

    /// Flights grow with the evaluations spent, until several would beat one longer one.
    pub fn flight_length(&self, spent: u64) -> u64 {
        (spent / 4).clamp(self.each(35, 100), self.longest_flight())
    }

    fn longest_flight(&self) -> u64 {
        (self.size.saturating_pow(4) / 20).max(self.each(350, 1_000))
    }

    /// Whether what is `left` is better spent on one flight than on more of this `length`.
    pub fn is_last(&self, length: u64, left: u64) -> bool {
        left < length.saturating_mul(11).min(self.longest_flight().saturating_mul(2))
    }

    /// The cruise of a flight, unless it is to be silent.
    pub fn cruise(&self, length: Option<u64>, tracked: bool) -> Option<Cruise> {
        // Where no echo tells stale moves from novel ones, more must pass for the same effect.
        let [loud, quiet] = if self.binary || tracked { [0.2, 0.02] } else { [0.1, 0.008] };
        let chosen = self.loudness.unwrap_or(loud);
        (chosen > 0.0).then_some(Cruise {
            loudness: [chosen, chosen * quiet / loud],
            length,
            flown: 0.0,
        })
    }
}
