//! Move selection: which kind of move to try next.

use crate::Rng;

/// How strongly the odds of a kind follow its rewards.
struct Greed {
    /// The odds go by the kind's reward rate to this power, if there are [`USUAL_KINDS`].
    sharpness: f64,
    /// A few kinds tend to need each other, while many tend to stand in for each other. So the
    /// sharpness grows with their number, to this power.
    sharpening: f64,
    /// The share of draws that ignores rewards.
    exploration: f64,
}

const IN_ANNEALING: Greed = Greed { sharpness: 0.58, sharpening: 0.84, exploration: 0.1 };
const IN_DESCENT: Greed = Greed { sharpness: 3.1, sharpening: 0.58, exploration: 0.089 };
const USUAL_KINDS: f64 = 4.0;
const GREATEST_SHARPNESS: f64 = 6.0;

/// Every kind is taken to have had this many average trials.
const PRIOR_TRIALS: f64 = 4.2;

/// Every kind is also taken to have had this many draws that no tracker declined.
const PRIOR_DRAWS: f64 = 0.3;

/// The trials that are remembered at first, and at last.
const FIRST_HORIZON: f64 = 150.0;
const LAST_HORIZON: f64 = 4_200.0;

/// What each step adds to the horizon.
const HORIZON_GROWTH: f64 = 0.27;

/// Each review shares out this reward by trials. Rewards that are long past so fade into a tie, and
/// never into slow subnormal numbers.
const TOKEN_REWARD: f64 = 1e-6;

/// The longest streak of trials for one draw, which is reached with the last horizon.
const LONGEST_STREAK: f64 = 16.0;

/// Tracked moves are so cheap that the last horizon and the longest streak are this many times as long.
const TRACKED_SCALE: f64 = 4.0;

/// The odds are reviewed so often within one horizon.
const REVIEWS_PER_HORIZON: f64 = 8.0;

/// The unit of reward starts as the mean of so many changes.
const FIRST_CHANGES: u32 = 12;

/// How quickly the unit then follows a change of its own size.
const UNIT_RATE: f64 = 0.05;

/// How quickly it follows a tiny one. That is slow, so that no number of those can make themselves count.
const UNIT_RATE_WHEN_TINY: f64 = 0.006;

/// A change counts as at most this many units.
const LARGEST_CHANGE: f64 = 2.0;

/// Draws each kind of move by its bias, and by how far it has lately moved the cost.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Selection {
    kinds: Vec<Kind>,
    /// How many trials are remembered.
    horizon: f64,
    /// What multiplies the last horizon and the longest streak.
    scale: f64,
    /// The size of a change that matters. Changes far below it earn next to nothing.
    unit: f64,
    /// The changes that have been seen, up to [`FIRST_CHANGES`].
    changes: u32,
    /// The kind that was last drawn.
    current: usize,
    /// The trials that each draw stands for.
    streak: u32,
    /// The trials until the next draw.
    until_draw: u32,
    /// The draws until the odds are next reviewed.
    until_review: u32,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Kind {
    bias: f64,
    /// The kind's recent moves.
    draws: f64,
    /// Those of them that were tried, as a tracker may decline some.
    trials: f64,
    reward: f64,
    /// The chance of drawing this kind or an earlier one.
    threshold: f64,
}

impl Kind {
    /// The kind's odds before rewards, which are lower if a tracker declines it.
    fn prior(&self) -> f64 {
        self.bias * ((self.trials + PRIOR_DRAWS) / (self.draws + PRIOR_DRAWS)).min(1.0)
    }
}

impl Selection {
    pub fn new(biases: &[f64], is_tracked: bool) -> Self {
        let scale = if is_tracked { TRACKED_SCALE } else { 1.0 };
        let all: f64 = biases.iter().sum();
        let kinds = biases.iter().map(|bias| Kind { bias: bias / all, ..Kind::default() });
        Self { kinds: kinds.collect(), horizon: FIRST_HORIZON, scale, ..Self::default() }
    }

    pub fn kinds(&self) -> usize {
        self.kinds.len()
    }

    /// How many more moves are of the last one's kind.
    #[inline]
    pub fn streak_left(&self) -> u32 {
        self.until_draw
    }

    /// Takes so many of those `moves` at once.
    #[inline]
    pub fn skip(&mut self, moves: u32) {
        self.until_draw -= moves;
    }

    /// The kind to try next.
    #[inline]
    pub fn next(&mut self, is_descending: bool, rng: &mut Rng) -> usize {
        if self.until_draw == 0 {
            self.draw(is_descending, rng);
        }
        self.until_draw -= 1;
        self.current
    }

    fn draw(&mut self, is_descending: bool, rng: &mut Rng) {
        if self.until_review == 0 {
            self.review_odds(is_descending);
            self.age();
        }
        let (draw, all_but_last) = (rng.unit(), &self.kinds[..self.kinds.len() - 1]);
        self.current = all_but_last.iter().filter(|kind| kind.threshold <= draw).count();
        self.kinds[self.current].draws += f64::from(self.streak);
        self.until_draw = self.streak;
        self.until_review -= 1;
    }

    #[inline]
    pub fn tried(&mut self, kind: usize, moves: u32) {
        self.kinds[kind].trials += f64::from(moves);
    }

    /// Credits `kind` with an accepted change of this `size`. A descent wants gains.
    /// An annealing wants the cost to diffuse, which goes by their squares.
    #[inline]
    pub fn reward(&mut self, kind: usize, size: f64, is_descending: bool) {
        let ratio = (size / self.unit).min(LARGEST_CHANGE);
        if self.changes < FIRST_CHANGES {
            self.changes += 1;
            self.unit += (size - self.unit) / f64::from(self.changes);
        } else {
            let pull = (UNIT_RATE * ratio.min(1.0) + UNIT_RATE_WHEN_TINY) * (ratio - 1.0);
            self.unit = (self.unit * (1.0 + pull)).min(1e300);
        }
        let reward = if is_descending { ratio } else { ratio * ratio };
        self.kinds[kind].reward += reward.min(1.0);
    }

    /// Sets each kind's threshold by its reward for each trial, beside the average.
    fn review_odds(&mut self, is_descending: bool) {
        let greed = if is_descending { IN_DESCENT } else { IN_ANNEALING };
        let crowding = self.kinds.len() as f64 / USUAL_KINDS;
        let sharpness =
            (greed.sharpness * libm::pow(crowding, greed.sharpening)).min(GREATEST_SHARPNESS);
        let exploration = if is_descending {
            greed.exploration
        } else {
            greed.exploration / libm::sqrt(crowding)
        };

        let trials: f64 = self.kinds.iter().map(|kind| kind.trials).sum();
        let reward: f64 = self.kinds.iter().map(|kind| kind.reward).sum();
        let (mut all_odds, mut all_priors) = (0.0, 0.0);
        for kind in &mut self.kinds {
            let earned = if reward > 0.0 { kind.reward / reward * trials } else { kind.trials };
            let rate = (earned + PRIOR_TRIALS) / (kind.trials + PRIOR_TRIALS);
            // The threshold holds the kind's own odds until the next loop, which saves an allocation.
            kind.threshold = kind.prior() * libm::pow(rate, sharpness);
            all_odds += kind.threshold;
            all_priors += kind.prior();
        }
        let mut threshold = 0.0;
        for kind in &mut self.kinds {
            threshold += exploration * kind.prior() / all_priors
                + (1.0 - exploration) * kind.threshold / all_odds;
            kind.threshold = threshold;
        }
    }

    /// Plans the next review, and lets the past fade. Steps get cheaper as the odds settle: streaks
    /// get longer, and reviews rarer.
    fn age(&mut self) {
        let maturity = self.horizon / (self.scale * LAST_HORIZON);
        self.streak = 1 + ((self.scale * LONGEST_STREAK - 1.0) * maturity * maturity) as u32;
        self.until_review = (self.horizon / REVIEWS_PER_HORIZON) as u32 / self.streak;

        let steps = f64::from(self.streak * self.until_review);
        let kept = 1.0 - steps / self.horizon;
        let trials: f64 = self.kinds.iter().map(|kind| kind.trials).sum();
        for kind in &mut self.kinds {
            kind.reward = kept * kind.reward + TOKEN_REWARD * kind.trials / trials.max(1.0);
            kind.draws *= kept;
            kind.trials *= kept;
        }
        self.horizon = (self.horizon + HORIZON_GROWTH * steps).min(self.scale * LAST_HORIZON);
    }
}
