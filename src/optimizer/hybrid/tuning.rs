//! The default hybrid's settings, and what it knows of the shape of the space.

use super::{BaGaHybrid, HybridPart};
use crate::SearchSpace;
use crate::optimizer::incumbent::neighbourhood;
use crate::optimizer::{Budget, room_for};
use crate::space::Cardinality;

/// The bats of the colony by default. On bits there are more, to show which bits belong together.
const BATS: usize = 8;
const BATS_ON_BITS: usize = 128;

/// The default loudness: the flux with which an annealing of the reference length starts.
const LOUDNESS: f64 = 0.1;
const LOUDNESS_ON_BITS: f64 = 0.055;

const PULSE_RATE: f64 = 0.5;

/// No generation has more children than this.
const MOST_CHILDREN: usize = 1_000;

/// In a space of more points, a large budget is quicker to spend than to remember.
const TINY_SPACE: u128 = 128;

/// The first epoch has this many evaluations, and more for each variable.
const FIRST_EPOCH: u64 = 10_000;
const FIRST_EPOCH_PER_VARIABLE: u64 = 200;

/// An epoch takes all the budget if that is at most this many times its usual length.
const LAST_EPOCH_RATIO: u64 = 16;

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The number of variables, at least 1.
    pub size: u64,
    /// About how many moves lead from a point.
    pub moves: u64,
    /// See [`SearchSpace::distinct_items`].
    pub distinct_items: u64,
    /// The most children of a generation that there is room for.
    pub most_children: usize,
    /// Whether a variable has one move, as a bit has. A descent is then cheap, so restarts pay.
    pub is_binary: bool,
    /// Whether some variables are real, so that a descent has no natural end.
    pub is_continuous: bool,
    /// Whether the space has so few points that none is paid for twice, whatever the budget.
    pub is_tiny: bool,
    /// The most bats in the colony.
    pub bats: usize,
    pub pulse_rate: f64,
    pub loudness: f64,
    switched_off: u32,
}

impl Tuning {
    pub fn new(settings: &BaGaHybrid, space: &impl SearchSpace) -> Self {
        let is_binary = space.branching() <= 1;
        let usual_bats = if is_binary { BATS_ON_BITS } else { BATS };
        let usual_loudness = if is_binary { LOUDNESS_ON_BITS } else { LOUDNESS };
        Self {
            size: space.size().max(1) as u64,
            moves: neighbourhood(space),
            distinct_items: space.distinct_items() as u64,
            most_children: room_for(space).min(MOST_CHILDREN),
            is_binary,
            is_continuous: space.cardinality() == Cardinality::INFINITE,
            is_tiny: space.cardinality().exact().is_some_and(|points| points <= TINY_SPACE),
            bats: settings.population.unwrap_or(room_for(space).min(usual_bats)),
            pulse_rate: settings.pulse_rate.unwrap_or(PULSE_RATE),
            loudness: settings.loudness.unwrap_or(usual_loudness),
            switched_off: settings.switched_off,
        }
    }

    pub fn without(self, part: HybridPart) -> Self {
        Self { switched_off: self.switched_off | part.flag(), ..self }
    }

    pub fn louder(self, factor: f64) -> Self {
        Self { loudness: factor * self.loudness, ..self }
    }

    pub fn uses(&self, part: HybridPart) -> bool {
        self.switched_off & part.flag() == 0
    }

    /// The evaluations of so many *sweeps*. A sweep is one evaluation for each variable.
    pub fn sweeps(&self, sweeps: f64) -> u64 {
        (self.size as f64 * sweeps).max(1.0) as u64
    }

    /// The length of an *epoch* that `began` at so many evaluations. A search for a front or under noise
    /// goes through all its stages in one epoch. That is the whole `budget`, unless the budget is vast or
    /// unknown; then each epoch is longer than all before.
    pub fn epoch(&self, began: u64, budget: Budget) -> u64 {
        let usual = (FIRST_EPOCH + FIRST_EPOCH_PER_VARIABLE * self.size).max(2 * began);
        match budget.total().map(|total| total.saturating_sub(began)) {
            Some(rest) if rest / LAST_EPOCH_RATIO <= usual => rest.max(1),
            _ => usual,
        }
    }
}
