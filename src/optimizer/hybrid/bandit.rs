//! Choosing the kind of move.

use crate::Rng;

/// Once the horizon has grown, a kind is tried this many times in a row: it is quicker.
const STREAK: u32 = 4;

/// The odds are worked out again after this many trials.
const REFRESH: u32 = 8 * STREAK;

/// The share of draws that goes by bias alone, so that no kind is written off.
const FLOOR: f64 = 0.1;

/// Each kind is credited with this many average trials, so that one lucky draw counts for little.
const PRIOR_TRIALS: f64 = 5.0;

/// How many trials are remembered. The first few hundred go stale quickly, so it grows to this.
const HORIZON: f64 = 5_000.0;

/// Draws each kind of move in proportion to its bias and the cube of its recent reward per trial.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Bandit {
    arms: Vec<Arm>,
    /// For each arm but the last, the chance of drawing it or an earlier one.
    thresholds: Vec<f32>,
    horizon: f64,
    until_refresh: u32,
    kind: usize,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Arm {
    bias: f64,
    trials: f64,
    reward: f64,
}

impl Bandit {
    pub fn new(biases: impl Iterator<Item = f64>) -> Self {
        let arms = biases.map(|bias| Arm { bias, trials: 0.0, reward: 0.0 }).collect();
        Self { arms, thresholds: Vec::new(), horizon: 150.0, until_refresh: 0, kind: 0 }
    }

    /// Draws a kind, and counts a trial of it.
    #[inline]
    pub fn draw(&mut self, rng: &mut Rng) -> usize {
        if self.until_refresh.is_multiple_of(STREAK) || self.horizon < HORIZON {
            if self.until_refresh == 0 {
                self.refresh();
            }
            let draw = rng.unit() as f32;
            self.kind = self.thresholds.iter().filter(|&&below| below <= draw).count();
        }
        self.until_refresh -= 1;
        self.arms[self.kind].trials += 1.0;
        self.kind
    }

    #[inline]
    pub fn reward(&mut self, kind: usize, reward: f64) {
        self.arms[kind].reward += reward;
    }

    fn refresh(&mut self) {
        let sum = |part: &dyn Fn(&Arm) -> f64| self.arms.iter().map(part).sum::<f64>();
        let (trials, reward) = (sum(&|arm| arm.trials), sum(&|arm| arm.reward));
        let odds = |arm: &Arm| {
            let earned = if reward > 0.0 { arm.reward / reward * trials } else { arm.trials };
            let rate = (earned + PRIOR_TRIALS) / (arm.trials + PRIOR_TRIALS);
            arm.bias * rate * rate * rate
        };
        let (per_bias, per_odds) = (FLOOR / sum(&|arm| arm.bias), (1.0 - FLOOR) / sum(&odds));
        let (mut threshold, kept) = (0.0, 1.0 - f64::from(REFRESH) / self.horizon);
        self.thresholds.clear();
        for arm in &mut self.arms {
            threshold += per_bias * arm.bias + per_odds * odds(arm);
            self.thresholds.push(threshold as f32);
            (arm.trials, arm.reward) = (arm.trials * kept, arm.reward * kept);
        }
        self.thresholds.pop();
        self.horizon = (self.horizon + 0.6 * f64::from(REFRESH)).min(HORIZON);
        self.until_refresh = REFRESH;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shares(bandit: &mut Bandit, paying: Option<usize>) -> [f64; 3] {
        let (mut rng, mut shares) = (Rng::new(0), [0.0; 3]);
        for _ in 0..40_000 {
            let kind = bandit.draw(&mut rng);
            bandit.reward(kind, f64::from(Some(kind) == paying));
            shares[kind] += 1.0 / 40_000.0;
        }
        shares
    }

    #[test]
    fn without_rewards_draws_follow_the_biases() {
        let shares = shares(&mut Bandit::new([1.0, 1.0, 2.0].into_iter()), None);
        assert!(shares.iter().zip([0.25, 0.25, 0.5]).all(|(got, due)| (got - due).abs() < 0.02));
    }

    #[test]
    fn draws_follow_the_reward_when_it_moves() {
        let mut bandit = Bandit::new([1.0; 3].into_iter());
        assert!(shares(&mut bandit, Some(0))[0] > 0.9);
        let later = shares(&mut bandit, Some(2));
        assert!(later[2] > 0.8 && later[1] > 0.02, "{later:?}");
    }
}
