//! Move selection: which kind of move to try next.

use super::constants::selection::*;
use crate::Rng;

/// Draws each kind of move by its bias, and by how far it has lately moved the cost.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Selection {
    kinds: Vec<Kind>,
    /// How many trials are remembered.
    horizon: f64,
    /// The size of a change that matters. Changes far below it earn next to nothing.
    unit: f64,
    changes: u32,
    current: usize,
    /// A kind is drawn for a streak of trials, and the odds are reviewed after some draws.
    streak: u32,
    until_draw: u32,
    until_review: u32,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Kind {
    bias: f64,
    /// Its recent moves, and those that were tried: a tracker may decline some.
    draws: f64,
    trials: f64,
    reward: f64,
    /// The chance of drawing it or an earlier one.
    threshold: f64,
}

impl Kind {
    /// Its odds before rewards, which are lower if a tracker declines it.
    fn prior(&self) -> f64 {
        self.bias * ((self.trials + 0.3) / (self.draws + 0.3)).min(1.0)
    }
}

impl Selection {
    pub fn new(biases: &[f64]) -> Self {
        let all: f64 = biases.iter().sum();
        let kinds = biases.iter().map(|bias| Kind { bias: bias / all, ..Kind::default() });
        Self { kinds: kinds.collect(), horizon: HORIZON[0], ..Self::default() }
    }

    pub fn kinds(&self) -> usize {
        self.kinds.len()
    }

    /// The kind to try next.
    #[inline]
    pub fn next(&mut self, descending: bool, rng: &mut Rng) -> usize {
        if self.until_draw == 0 {
            self.draw(descending, rng);
        }
        self.until_draw -= 1;
        self.current
    }

    fn draw(&mut self, descending: bool, rng: &mut Rng) {
        if self.until_review == 0 {
            self.review(descending);
        }
        let (draw, others) = (rng.unit(), &self.kinds[..self.kinds.len() - 1]);
        self.current = others.iter().filter(|kind| kind.threshold <= draw).count();
        self.kinds[self.current].draws += f64::from(self.streak);
        (self.until_draw, self.until_review) = (self.streak, self.until_review - 1);
    }

    #[inline]
    pub fn tried(&mut self, kind: usize) {
        self.kinds[kind].trials += 1.0;
    }

    /// Credits `kind` with an accepted change of this `size`. A descent wants gains.
    /// An annealing wants the cost to diffuse, which goes by their squares.
    #[inline]
    pub fn reward(&mut self, kind: usize, size: f64, descending: bool) {
        let ratio = (size / self.unit).min(2.0);
        if self.changes < FIRST_CHANGES {
            self.changes += 1;
            self.unit += (size - self.unit) / f64::from(self.changes);
        } else {
            // Small changes barely move the unit, so that no number of them can make themselves count.
            let pull = (UNIT_RATE[0] * ratio.min(1.0) + UNIT_RATE[1]) * (ratio - 1.0);
            self.unit = (self.unit * (1.0 + pull)).min(1e300);
        }
        let reward = if descending { ratio / FULL_GAIN } else { ratio * ratio };
        self.kinds[kind].reward += reward.min(1.0);
    }

    fn review(&mut self, descending: bool) {
        let trials: f64 = self.kinds.iter().map(|kind| kind.trials).sum();
        let reward: f64 = self.kinds.iter().map(|kind| kind.reward).sum();
        // A few kinds tend to need each other, while many tend to stand in for each other.
        let (count, phase) = (self.kinds.len() as f64 / 4.0, usize::from(descending));
        let sharpness = (SHARPNESS[phase] * libm::pow(count, SHARPENING[phase])).min(6.0);
        let floor = EXPLORATION[phase] / if descending { 1.0 } else { libm::sqrt(count) };
        for kind in &mut self.kinds {
            let earned = if reward > 0.0 { kind.reward / reward * trials } else { kind.trials };
            let rate = (earned + PRIOR_TRIALS) / (kind.trials + PRIOR_TRIALS);
            kind.threshold = kind.prior() * libm::pow(rate, sharpness);
        }
        let odds: f64 = self.kinds.iter().map(|kind| kind.threshold).sum();
        let priors: f64 = self.kinds.iter().map(Kind::prior).sum();
        // Steps get cheaper as the odds settle: longer streaks, and rarer reviews.
        let maturity = self.horizon / HORIZON[1];
        self.streak = 1 + (7.0 * maturity * maturity) as u32;
        self.until_review = (self.horizon / 64.0).clamp(16.0, 64.0) as u32;
        let steps = f64::from(self.streak * self.until_review);
        let (mut threshold, kept) = (0.0, (1.0 - steps / self.horizon).max(0.2));
        for kind in &mut self.kinds {
            threshold += floor * kind.prior() / priors + (1.0 - floor) * kind.threshold / odds;
            // Rewards that are long past fade into a tie, and never into slow subnormal numbers.
            kind.reward = kept * kind.reward + 1e-6 * kind.trials / trials.max(1.0);
            kind.threshold = threshold;
            (kind.draws, kind.trials) = (kept * kind.draws, kept * kind.trials);
        }
        self.horizon = (self.horizon + HORIZON_GROWTH * steps).min(HORIZON[1]);
    }
}
