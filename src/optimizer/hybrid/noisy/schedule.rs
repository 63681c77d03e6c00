//! The stages of an epoch under noise: their order and their lengths.

use super::super::Tuning;
use crate::optimizer::Budget;

/// An epoch of fewer samples is too short to give every method a fair turn on quantities.
const SHORT_EPOCH: u64 = 5_000;

/// In an epoch of fewer samples the phases have no stage but the last.
const FEWEST_FOR_PHASES: u64 = 2_000;

/// An epoch of fewer samples has only one stage.
const TINY_EPOCH: u64 = 1_200;

/// The descent is not begun with less than this share of the epoch left.
const LEAST_FOR_DESCENT: f64 = 0.3;

/// The most that each of the first three stages takes of the epoch.
const OPENING_SHARE: f64 = 0.04;
const RANKING_SHARE: f64 = 0.2;
const CONVERGING_SHARE: f64 = 0.25;

/// The most that each later stage takes of what is left of the epoch.
const DESCENDING_PART: f64 = 0.22;
const BREEDING_PART: f64 = 0.28;
const ANNEALING_PART: f64 = 0.18;

/// In a short epoch the descent takes this part of what is left.
const SHORT_DESCENDING_PART: f64 = 0.55;

/// Under outliers on both sides the annealing takes this part of what is left.
const OUTLIER_ANNEALING_PART: f64 = 0.4;

/// The annealing takes this share of the epoch if no other method can search the space.
const LONE_ANNEALING_SHARE: f64 = 0.48;

/// It takes only this share if ranks mislead.
const SKEWED_ANNEALING_SHARE: f64 = 0.03;

/// What a stretch of an epoch is spent on, in order.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub enum Stage {
    /// The phases on one scenario, which is enough while differences are large.
    Opening,
    /// The population, for as long as the typical sample falls by more than the noise.
    Ranking,
    /// More of that, if the noise at the population's centre gives no cause for doubt.
    Converging,
    /// The descent of the mean.
    Descending,
    /// The population again.
    Breeding,
    /// The phases on the mean of some scenarios.
    Annealing,
    /// Whichever of the three methods has done best.
    Closing,
}

/// What decides which stages an epoch has.
#[derive(Clone, Copy)]
pub struct Situation {
    /// Whether points have features. Only the phases can search those that have none, such as orders.
    pub has_features: bool,
    /// Whether every variable is a quantity, on which the population can tell when it has stalled.
    pub is_numeric: bool,
    /// Whether the population still gains, and no rare loss seems to hide from it.
    pub is_converging: bool,
    /// Whether the noise was seen to be symmetric, so that ranks lead to the best mean too.
    pub is_symmetric: bool,
    /// Whether the noise has outliers alike on both sides, under which ranks are far surer than means.
    pub has_even_outliers: bool,
    /// Whether the population would only follow the typical sample away from the best mean.
    pub do_ranks_mislead: bool,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Schedule {
    /// There is none before the first round.
    pub stage: Option<Stage>,
    stage_began: u64,
    epoch_began: u64,
    /// The share of the epoch that the stage may take.
    share: f64,
}

impl Schedule {
    pub fn epoch_length(&self, tuning: &Tuning, budget: Budget) -> u64 {
        tuning.epoch(self.epoch_began, budget)
    }

    /// The evaluations at which an epoch of this `length` ends.
    pub fn epoch_end(&self, length: u64) -> u64 {
        self.epoch_began + length
    }

    /// The evaluations at which the stage ends, in an epoch of this `length`.
    pub fn stage_end(&self, length: u64) -> u64 {
        self.epoch_end(length).min(self.stage_began + (self.share * length as f64) as u64)
    }

    /// Begins the next stage that suits the `situation`.
    pub fn advance(&mut self, situation: Situation, tuning: &Tuning, budget: Budget) -> Stage {
        if self.stage.is_none_or(|stage| stage == Stage::Closing) {
            self.epoch_began = budget.spent;
        }
        let length = self.epoch_length(tuning, budget);
        let left = self.epoch_end(length).saturating_sub(budget.spent) as f64 / length as f64;
        let mut stage = self.stage.map_or(Stage::Opening, Stage::next);
        loop {
            if let Some(share) = stage.share(situation, length, left) {
                *self = Self { stage: Some(stage), stage_began: budget.spent, share, ..*self };
                return stage;
            }
            stage = stage.next();
        }
    }
}

impl Stage {
    fn next(self) -> Self {
        match self {
            Self::Opening => Self::Ranking,
            Self::Ranking => Self::Converging,
            Self::Converging | Self::Closing => Self::Descending,
            Self::Descending => Self::Breeding,
            Self::Breeding => Self::Annealing,
            Self::Annealing => Self::Closing,
        }
    }

    /// The most that it takes of an epoch of this `length`, of which a share is `left`; unless it
    /// does not suit the `situation`.
    fn share(self, situation: Situation, length: u64, left: f64) -> Option<f64> {
        let has_room = situation.has_features && length >= TINY_EPOCH;
        let is_short = situation.is_numeric && length < SHORT_EPOCH;
        let has_phases = length >= FEWEST_FOR_PHASES && !is_short;
        let may_descend = has_room && left >= LEAST_FOR_DESCENT;
        match self {
            Self::Opening if has_phases => Some(OPENING_SHARE),
            Self::Ranking if has_room && situation.is_numeric => Some(RANKING_SHARE),
            Self::Converging if situation.is_converging => {
                Some(if is_short { 1.0 } else { CONVERGING_SHARE })
            }
            Self::Descending if situation.has_even_outliers && situation.is_numeric => None,
            Self::Descending if is_short && situation.is_symmetric => None,
            Self::Descending if may_descend && length < SHORT_EPOCH => {
                Some(SHORT_DESCENDING_PART * left)
            }
            Self::Descending if may_descend => Some(DESCENDING_PART * left),
            Self::Breeding if has_room && !is_short && !situation.do_ranks_mislead => {
                Some(BREEDING_PART * left)
            }
            Self::Annealing if has_phases && !situation.has_features => Some(LONE_ANNEALING_SHARE),
            Self::Annealing if has_phases && situation.do_ranks_mislead => {
                Some(SKEWED_ANNEALING_SHARE)
            }
            Self::Annealing if has_phases && situation.has_even_outliers => {
                Some(OUTLIER_ANNEALING_PART * left)
            }
            Self::Annealing if has_phases => Some(ANNEALING_PART * left),
            Self::Closing => Some(1.0),
            _ => None,
        }
    }
}
