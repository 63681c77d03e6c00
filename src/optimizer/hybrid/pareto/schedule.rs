//! Sharing the budget among the stages of a search for a front.

use crate::optimizer::Budget;
use crate::optimizer::hybrid::Tuning;

/// The shares of an epoch that its stages take.
struct Shares {
    /// The most for the centre.
    centre: f64,
    /// For all the ends together.
    ends: f64,
    /// For each later stage.
    stage: f64,
    /// The first part of the epoch, in which there is no filling.
    before_filling: f64,
}

const SHARES: Shares = Shares { centre: 0.04, ends: 0.1, stage: 0.03, before_filling: 0.5 };
const SHARES_ON_REALS: Shares =
    Shares { centre: 0.25, ends: 0.08, stage: 0.015, before_filling: 0.3 };

/// The most of an epoch for the descents on reals.
const DESCENTS_SHARE: f64 = 0.45;

/// From this many objectives on, the middle of the front is searched too, for this share.
const MANY_OBJECTIVES: usize = 4;
const MIDDLE_SHARE: f64 = 0.04;

/// The last part of an epoch, in which there is only filling.
const ONLY_FILLING_SHARE: f64 = 0.12;

/// On reals, the descents and the centre each have at least this share of the epoch.
const LEAST_DESCENTS_SHARE: f64 = 0.08;
const LEAST_CENTRE_SHARE: f64 = 0.05;

/// Each then ends once it has gone on for this many times as long as its last gain took.
const PATIENCE: f64 = 2.5;

/// A run may be loud only if it has time to try every move this often, and so to come down again.
const LOUD_TRIES: f64 = 4.0;

/// The weight of the latest run in the rate of its kind.
const RECENCY: f64 = 0.4;

/// A new point on the front is new work for filling, whose rate so gains this share of a stage's.
const SPILL: f64 = 0.3;

/// What the rate of annealing counts for against that of filling.
const ANNEALING_BIAS: f64 = 0.7;

/// After so many stages in a row that add nothing, every other stage is a restart of this share.
const FRUITLESS_STAGES: u32 = 2;
const RESTART_SHARE: f64 = 0.06;

/// What a stretch of the budget is spent on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub enum Stage {
    /// On reals, minimising the sum of all objectives by descents alone. If the variables are
    /// loosely coupled, that finds the right basin of each sooner than all the phases do.
    Descents,
    /// Minimising that sum by every means.
    #[default]
    Centre,
    /// Minimising one objective.
    End(usize),
    /// Among many objectives, minimising all but one. Random weights hardly ever lead there.
    AllBut(usize),
    /// Among many objectives, minimising the worst of them all.
    Middle,
    /// An annealing run for other weights.
    Annealing {
        is_loud: bool,
    },
    /// A search for other weights from a new sample, when nothing near the front adds to it.
    Restart,
    Filling,
}

/// An [epoch](Tuning::epoch) goes from the centre and the ends, through annealing runs, to filling.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Schedule {
    pub stage: Stage,
    /// The evaluations at which the epoch began.
    epoch_began: u64,
    /// The evaluations at which the stage began.
    stage_began: u64,
    /// The evaluations of the epoch.
    length: f64,
    /// The share of the epoch at which the stage ends, as a time limit gives no exact count.
    until: f64,
    /// How much the front has grown in this stage.
    pub growth: f64,
    /// The front's recent growth for each evaluation of a quiet run, if one has been tried.
    quiet_rate: Option<f64>,
    /// The same for a loud run.
    loud_rate: Option<f64>,
    /// The same for filling.
    filling_rate: f64,
    /// The stages in a row, restarts aside, in which the front has not grown.
    fruitless: u32,
}

impl Schedule {
    /// Plans the epoch afresh, as what is left of the `budget` may be an estimate.
    pub fn plan(&mut self, tuning: &Tuning, budget: Budget) {
        self.length = tuning.epoch(self.epoch_began, budget) as f64;
    }

    fn used(&self, spent: u64) -> f64 {
        spent.saturating_sub(self.epoch_began) as f64 / self.length
    }

    pub fn is_epoch_over(&self, spent: u64) -> bool {
        self.used(spent) >= 1.0
    }

    /// The evaluations from the stage's beginning to its end.
    pub fn span(&self) -> std::ops::Range<u64> {
        self.stage_began..self.epoch_began + (self.until.min(1.0) * self.length) as u64
    }

    /// Whether a search of the centre on reals, which last gained at `gained_at`, has had its chance.
    pub fn has_converged(&self, spent: u64, gained_at: u64) -> bool {
        let made = |at: u64| at.saturating_sub(self.stage_began) as f64;
        let least =
            if self.stage == Stage::Centre { LEAST_CENTRE_SHARE } else { LEAST_DESCENTS_SHARE };
        made(spent) > least * self.length + PATIENCE * made(gained_at)
    }

    /// Begins an epoch. While no point is feasible, its first stage is as long as the search so far.
    pub fn begin_epoch(&mut self, tuning: &Tuning, budget: Budget, seeks_feasible: bool) {
        self.epoch_began = budget.spent;
        self.stage_began = budget.spent;
        self.growth = 0.0;
        self.plan(tuning, budget);
        let centre = shares(tuning).centre;
        (self.stage, self.until) = if seeks_feasible {
            (Stage::Centre, centre.max(budget.spent as f64 / self.length))
        } else if tuning.is_continuous {
            (Stage::Descents, DESCENTS_SHARE)
        } else {
            (Stage::Centre, centre)
        };
    }

    /// Goes on to the next stage.
    pub fn advance(&mut self, tuning: &Tuning, spent: u64, objectives: usize) {
        self.note_rate(spent);
        let (used, shares) = (self.used(spent), shares(tuning));
        let each_end = shares.ends / objectives as f64;
        let (stage, share) = match self.stage {
            Stage::Descents => (Stage::Centre, shares.centre),
            Stage::Centre => (Stage::End(0), each_end),
            Stage::End(end) if end + 1 < objectives => (Stage::End(end + 1), each_end),
            Stage::End(_) if objectives >= MANY_OBJECTIVES => (Stage::AllBut(0), each_end),
            Stage::AllBut(spared) if spared + 1 < objectives => {
                (Stage::AllBut(spared + 1), each_end)
            }
            Stage::AllBut(_) => (Stage::Middle, MIDDLE_SHARE),
            Stage::Annealing { .. } | Stage::Filling if self.fruitless >= FRUITLESS_STAGES => {
                (Stage::Restart, RESTART_SHARE)
            }
            _ => (self.annealing_or_filling(tuning, used), shares.stage),
        };
        self.stage = stage;
        self.stage_began = spent;
        self.until = used + share;
    }

    /// The stage that has lately grown the front fastest, once this share of the epoch is `used`.
    fn annealing_or_filling(&self, tuning: &Tuning, used: f64) -> Stage {
        let shares = shares(tuning);
        // A kind of run that has not been tried gets the benefit of the doubt.
        let quiet_rate = self.quiet_rate.unwrap_or(f64::INFINITY);
        let loud_rate = self.loud_rate.unwrap_or(f64::INFINITY);
        let can_come_down = shares.stage * self.length >= LOUD_TRIES * tuning.moves as f64;
        let is_loud = loud_rate > quiet_rate && can_come_down;
        let rate = if is_loud { loud_rate } else { quiet_rate };
        let does_pay = ANNEALING_BIAS * rate >= self.filling_rate;
        if used < shares.before_filling || (does_pay && used < 1.0 - ONLY_FILLING_SHARE) {
            Stage::Annealing { is_loud }
        } else {
            Stage::Filling
        }
    }

    /// Enters how fast the stage that is ending has grown the front.
    fn note_rate(&mut self, spent: u64) {
        let rate = self.growth / spent.saturating_sub(self.stage_began).max(1) as f64;
        self.growth = 0.0;
        if self.stage != Stage::Restart {
            self.fruitless = if rate > 0.0 { 0 } else { self.fruitless.saturating_add(1) };
        }
        match self.stage {
            Stage::Filling => self.filling_rate = rate,
            _ => self.filling_rate += SPILL * rate,
        }
        if let Stage::Annealing { is_loud } = self.stage {
            let recent = if is_loud { &mut self.loud_rate } else { &mut self.quiet_rate };
            let last = recent.unwrap_or(rate);
            *recent = Some(last + RECENCY * (rate - last));
        }
    }
}

fn shares(tuning: &Tuning) -> Shares {
    if tuning.is_continuous { SHARES_ON_REALS } else { SHARES }
}
