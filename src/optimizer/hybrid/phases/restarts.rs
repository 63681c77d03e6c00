//! On bits, quick descents from random points between the annealing runs.
//!
//! They seldom beat the best bat. But they bring the pieces that a deceptive problem hides, and
//! show which bits belong together.

use crate::optimizer::hybrid::HybridPart;
use crate::optimizer::hybrid::colony::{BatOf, ColonyOf};
use crate::optimizer::hybrid::descent::{Descent, StopRule};
use crate::optimizer::hybrid::effort::{Effort, Ratios};
use crate::optimizer::hybrid::moves::Experience;
use crate::optimizer::hybrid::phase::{Phase, Requests, Turn, WalkEnd, WalkKind};
use crate::optimizer::{Budget, Evaluate, Halt};
use crate::{Cost, SearchSpace};

/// What restarts may spend, as a multiple of the run before them.
const EFFORT: Ratios = Ratios { first: 0.15, least: 0.03, most: 4.0 };

/// That multiple grows by this factor after restarts have improved the best bat.
const REWARD: f64 = 3.0;

/// It shrinks by this factor after they have not.
const CUT: f64 = 0.7;

/// Above this multiple, restarts do not give way to one last annealing run.
const PAYING_EFFORT: f64 = 0.2;

/// A tracked annealing screens out most of its moves, so a step of a restart takes as long as this many of those.
const TRACKED_WEIGHT: f64 = 4.0;

/// The most sweeps of one restart. Its window is one sweep.
const LONGEST_RESTART: u64 = 2;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Restarts<Bat, C, Memory> {
    effort: Effort,
    /// Whether restarts have improved the best bat since the last run.
    have_helped: bool,
    descent: Option<Descent<Bat, C>>,
    /// The descent learns apart, so that its poor start does not mislead the annealing.
    experience: Option<Experience<Memory>>,
}

impl<Bat, C, Memory> Default for Restarts<Bat, C, Memory> {
    fn default() -> Self {
        Self { effort: Effort::new(EFFORT), have_helped: false, descent: None, experience: None }
    }
}

impl<Bat, C, Memory> Restarts<Bat, C, Memory> {
    /// Earns a share of a run that has `spent` so many evaluations.
    fn earn(&mut self, spent: u64) {
        self.effort.adjust(if self.have_helped { REWARD } else { CUT }, EFFORT);
        self.effort.earn(spent);
        self.have_helped = false;
    }
}

impl<S: SearchSpace, C: Cost> Phase<S, C> for Restarts<BatOf<S, C>, C, S::Memory> {
    fn is_due(&self, _: &ColonyOf<S, C>) -> bool {
        self.effort.has_credit()
    }

    fn advance(
        &mut self,
        turn: &mut Turn<'_, S, C, impl Evaluate<S, C>>,
    ) -> Result<Option<WalkEnd<S, C>>, Halt> {
        if self.descent.is_none() {
            let sweep = turn.tuning.size;
            let rule =
                StopRule { longest: LONGEST_RESTART * sweep, ..StopRule::with_window(sweep) };
            self.descent = Some(Descent::new(turn.fresh_start()?, rule));
            self.experience = Some(Experience::new(turn.space, turn.tuning, turn.round));
        }
        let end =
            Descent::advance(&mut self.descent, WalkKind::Restart, self.experience.as_mut(), turn)?;
        if let Some(end) = &end {
            let weight = if turn.round.capabilities().is_tracked { TRACKED_WEIGHT } else { 1.0 };
            self.effort.spend(weight * (end.spent + end.grafts) as f64);
            self.have_helped |= end.has_improved;
            self.experience = None;
        }
        Ok(end)
    }

    fn hear(&mut self, end: &WalkEnd<S, C>, turn: &Turn<'_, S, C, impl Evaluate<S, C>>) {
        if end.kind == WalkKind::Main
            && turn.tuning.is_binary
            && turn.tuning.uses(HybridPart::Newcomers)
        {
            self.earn(end.spent);
        }
    }

    fn best(&self) -> Option<&BatOf<S, C>> {
        self.descent.as_ref().map(|descent| &descent.track.best)
    }

    fn take_over(&mut self, migrant: &BatOf<S, C>) -> bool {
        self.descent.as_mut().is_some_and(|descent| descent.track.take_over(migrant))
    }

    fn request(&self, requests: &mut Requests, _: Budget) {
        requests.keep_short |= self.have_helped || self.effort.ratio > PAYING_EFFORT;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The restarts of 100 evaluations that follow the tenth run of 10,000.
    fn restarts_after_ten_runs(do_help: bool) -> usize {
        let mut restarts = Restarts::<(), (), ()>::default();
        let mut count = 0;
        for _ in 0..10 {
            restarts.earn(10_000);
            count = 0;
            while restarts.effort.has_credit() {
                restarts.effort.spend(100.0);
                restarts.have_helped |= do_help;
                count += 1;
            }
        }
        count
    }

    #[test]
    fn effort_follows_success_within_bounds() {
        assert_eq!((restarts_after_ten_runs(true), restarts_after_ten_runs(false)), (400, 3));
    }
}
