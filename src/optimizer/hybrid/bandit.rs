//! Choosing the kind of move.

use crate::Rng;

/// The odds are worked out again after this many trials.
const REFRESH: u32 = 32;

/// Draws each kind of move in proportion to the square of its recent reward per trial.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Bandit {
    arms: Vec<Arm>,
    until_refresh: u32,
    /// The share of draws that is spread evenly, so that no kind is written off.
    floor: f64,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Arm {
    bias: f64,
    trials: f64,
    reward: f64,
    /// The chance of drawing this arm or an earlier one.
    threshold: f64,
}

impl Bandit {
    pub fn new(biases: impl Iterator<Item = f64>, floor: f64) -> Self {
        Self {
            arms: biases.map(|bias| Arm { bias, ..Arm::default() }).collect(),
            until_refresh: 0,
            floor,
        }
    }

    /// Draws a kind, and counts a trial of it.
    #[inline]
    pub fn draw(&mut self, rng: &mut Rng) -> usize {
        if self.until_refresh == 0 {
            self.refresh();
        }
        self.until_refresh -= 1;
        let draw = rng.unit();
        let kind =
            self.arms[..self.arms.len() - 1].iter().filter(|arm| arm.threshold <= draw).count();
        self.arms[kind].trials += 1.0;
        kind
    }

    #[inline]
    pub fn reward(&mut self, kind: usize, reward: f64) {
        self.arms[kind].reward = (self.arms[kind].reward + reward).min(1e300);
    }

    fn refresh(&mut self) {
        self.until_refresh = REFRESH;
        let count = self.arms.len() as f64;
        let trials: f64 = self.arms.iter().map(|arm| arm.trials).sum();
        let reward: f64 = self.arms.iter().map(|arm| arm.reward).sum();
        let (prior, power) = (10.0_f64, 2.0_f64);
        // Each arm is credited with a few average trials, so that one lucky draw counts for little.
        let odds = |arm: &Arm| {
            let share = if reward > 0.0 { arm.reward / reward * trials } else { arm.trials };
            let rate = (share + prior) / (arm.trials + prior);
            arm.bias * if power == 2.0 { rate * rate } else { rate.powf(power) }
        };
        let total: f64 = self.arms.iter().map(odds).sum();
        let (mut threshold, kept) = (0.0, 1.0 - f64::from(REFRESH) / 6000.0_f64);
        for arm in &mut self.arms {
            threshold += self.floor / count + (1.0 - self.floor) * odds(arm) / total;
            *arm = Arm { trials: arm.trials * kept, reward: arm.reward * kept, threshold, ..*arm };
        }
    }
}
