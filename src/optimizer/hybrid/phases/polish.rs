//! On reals, going on with the first descent for as long as it converges.

use crate::optimizer::hybrid::colony::{BatOf, ColonyOf};
use crate::optimizer::hybrid::coverage::Coverage;
use crate::optimizer::hybrid::descent::{Descent, StopRule};
use crate::optimizer::hybrid::phase::{Phase, Turn, WalkEnd, WalkKind};
use crate::optimizer::{Evaluate, Halt};
use crate::{Cost, SearchSpace};

/// The most that it takes of what is left of the budget.
const LARGEST_SHARE: f64 = 0.8;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Polish<Bat, C> {
    descent: Option<Descent<Bat, C>>,
}

impl<Bat, C> Default for Polish<Bat, C> {
    fn default() -> Self {
        Self { descent: None }
    }
}

impl<S: SearchSpace, C: Cost> Phase<S, C> for Polish<BatOf<S, C>, C> {
    fn is_due(&self, _: &ColonyOf<S, C>) -> bool {
        self.descent.is_some()
    }

    fn advance(
        &mut self,
        turn: &mut Turn<'_, S, C, impl Evaluate<S, C>>,
    ) -> Result<Option<WalkEnd<S, C>>, Halt> {
        Descent::advance(&mut self.descent, WalkKind::Main, None, turn)
    }

    fn hear(&mut self, end: &WalkEnd<S, C>, turn: &Turn<'_, S, C, impl Evaluate<S, C>>) {
        if end.kind == WalkKind::Opening && end.is_converging && turn.tuning.is_continuous {
            let evaluations = turn.round.budget().share_of_left(LARGEST_SHARE);
            let is_hasty = turn.colony.coverage != Coverage::None;
            // Only convergence keeps this descent going, and no other gain.
            let rule =
                StopRule { longest: 0, ..StopRule::polishing(evaluations, is_hasty, turn.tuning) };
            self.descent = Some(Descent::new(end.best.clone(), rule));
        }
    }

    fn best(&self) -> Option<&BatOf<S, C>> {
        self.descent.as_ref().map(|descent| &descent.track.best)
    }

    fn take_over(&mut self, migrant: &BatOf<S, C>) -> bool {
        self.descent.as_mut().is_some_and(|descent| descent.track.take_over(migrant))
    }
}
