//! The schedule of an annealing run: how long it is, and how its temperature falls.

use std::ops::Range;

use super::Tuning;
use super::moves::Acceptance;
use super::phase::Requests;
use crate::optimizer::Budget;

/// The sweeps of the shortest run.
const SHORTEST_RUN: f64 = 50.0;

/// A run takes one evaluation for each so many of the search so far.
const SEARCH_PER_RUN: u64 = 4;

/// Past so many sweeps, several runs beat one longer one.
const LONGEST_RUN: f64 = 1_000.0;
const LONGEST_RUN_ON_BITS: f64 = 350.0;

/// With `n` distinct items a run may be longer: the fourth power of `n`, divided by this.
const QUARTIC_DIVISOR: u64 = 20;

/// On bits, this share of a budget goes to short runs first, so that restarts can show whether they pay.
const SHORT_RUNS_SHARE: f64 = 0.11;

/// The share of what is left that the last run leaves for its descent.
const DESCENT_RESERVE: f64 = 0.027;
const DESCENT_RESERVE_ON_REALS: f64 = 0.12;

/// The loudness is that of a run of so many sweeps.
const REFERENCE_SWEEPS: f64 = 500.0;

/// A short run could not come down again from as high as a long one. So the loudness grows with the
/// length to this power, until the run is the longest multiple of the reference.
const LOUDNESS_EXPONENT: f64 = 0.34;
const LONGEST_MULTIPLE: f64 = 30.0;

/// For this share of a run the temperature is steered by the flux.
const STEERED_SHARE: f64 = 0.77;

/// The flux falls by this factor in that time.
const FLUX_FALL: f64 = 80.0;

/// The temperature falls by this factor in the rest of the run.
const FINAL_COOLING: f64 = 3.9;

/// The last run cools this many times as fast while it is too hot. It so has more time for the rest.
const HASTE: f64 = 3.0;

/// After a run has frozen, the next cools this far past the stage at which it did. Half of the stages
/// that it so saves go to a louder start.
const FREEZE_MARGIN: f64 = 0.1;

/// The temperature is set at least this often in a run.
const FEWEST_STRETCHES: f64 = 16.0;

/// How long a run is.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub enum Length {
    Evaluations(u64),
    /// Until this share of the whole budget is left.
    Leaving(f64),
}

impl Length {
    /// Whether the run is planned as the last one.
    pub fn is_last(self) -> bool {
        !matches!(self, Self::Evaluations(_))
    }
}

/// The length of the next run. Runs grow with the search, until several would beat one longer one. Once
/// the budget that is left is little enough for one, a run takes most of it, unless the `requests` forbid that.
pub fn plan_length(tuning: &Tuning, budget: Budget, requests: Requests) -> Length {
    let longest = if tuning.is_binary { LONGEST_RUN_ON_BITS } else { LONGEST_RUN };
    let longest =
        tuning.sweeps(longest).max(tuning.distinct_items.saturating_pow(4) / QUARTIC_DIVISOR);
    let spent = budget.spent.saturating_sub(requests.spent_elsewhere);
    let usual = (spent / SEARCH_PER_RUN).max(tuning.sweeps(SHORTEST_RUN)).min(longest);
    let Some(left) = budget.left else { return Length::Evaluations(usual) };

    let total = spent as f64 + left as f64;
    let is_early = tuning.is_binary && (spent + usual) as f64 <= SHORT_RUNS_SHARE * total;
    let stays_short = (is_early || requests.keep_short) && 2 * usual < left;
    if stays_short || left / 2 > longest {
        return Length::Evaluations(usual);
    }
    let reserve = if tuning.is_continuous { DESCENT_RESERVE_ON_REALS } else { DESCENT_RESERVE };
    Length::Leaving(reserve * left as f64 / total)
}

/// How far a run has cooled.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Cooling {
    loudness: f64,
    pub length: Length,
    /// The stages that the flux goes through. The usual ones are from 0 to 1, and lower ones are louder.
    stages: Range<f64>,
    /// The share of the run that is done.
    pub done: f64,
    /// Whether the last stretch was worse than the colony's mark.
    pub is_too_hot: bool,
}

impl Cooling {
    /// The cooling of a run. If the one before was `frozen_at` some stage, this one spends no time below that.
    pub fn new(loudness: f64, length: Length, frozen_at: Option<f64>) -> Self {
        let stages = match frozen_at {
            Some(stage) => {
                let last = (stage + FREEZE_MARGIN).clamp(0.0, 1.0);
                (last - 1.0) / 2.0..last
            }
            None => 0.0..1.0,
        };
        Self { loudness, length, stages, done: 0.0, is_too_hot: false }
    }

    /// The stage that the flux has come to.
    pub fn stage(&self) -> f64 {
        self.stages.start + (self.stages.end - self.stages.start) * self.done / STEERED_SHARE
    }

    pub fn is_over(&self) -> bool {
        self.done >= 1.0 || self.done.is_nan()
    }

    /// Sets the temperature for the next stretch of the run, and returns its steps: at most a `stride`.
    pub fn next_stretch(
        &mut self,
        acceptance: &mut Acceptance,
        tuning: &Tuning,
        budget: Budget,
        is_tracked: bool,
        stride: u64,
    ) -> u64 {
        let whole = self.evaluations(budget);
        let steps = stride.min((whole / FEWEST_STRETCHES) as u64 + 1);
        // A walk makes whole turns, of one step if it is tracked.
        let made = if is_tracked { steps } else { steps.next_multiple_of(budget.batch as u64) };
        let pace = if self.is_too_hot && self.length.is_last() { HASTE } else { 1.0 };
        let share = pace * made as f64 / whole;

        if self.done < STEERED_SHARE {
            let multiple = whole / tuning.size as f64 / REFERENCE_SWEEPS;
            let boost = libm::pow(multiple.min(LONGEST_MULTIPLE), LOUDNESS_EXPONENT);
            let stage = self.stage();
            let loudness = self.loudness * boost * libm::pow(FLUX_FALL * boost, -stage);
            acceptance.steer(loudness, stage.max(0.0), whole);
        } else {
            acceptance.cool(libm::pow(FINAL_COOLING, -share / (1.0 - STEERED_SHARE)));
        }
        self.done += share;
        steps
    }

    /// The evaluations of the whole run. What is left may be an estimate, so they are worked out afresh
    /// for each stretch. A resumed search may have no budget any more.
    fn evaluations(&self, budget: Budget) -> f64 {
        let (spent, left) = (budget.spent as f64, budget.left.unwrap_or(0) as f64);
        match self.length {
            Length::Evaluations(length) => length as f64,
            Length::Leaving(share) => (left - share * (left + spent)).max(1.0) / (1.0 - self.done),
        }
    }
}
