//! The first descent. It is all that an easy problem or a small budget needs, and its gains set the
//! units of the temperature.

use crate::objective::Weighable;
use crate::optimizer::hybrid::Tuning;
use crate::optimizer::hybrid::colony::{BatOf, ColonyOf};
use crate::optimizer::hybrid::coverage::Coverage;
use crate::optimizer::hybrid::descent::{Descent, PLATEAU_FACTOR, StopRule};
use crate::optimizer::hybrid::phase::{Phase, Turn, WalkEnd, WalkKind};
use crate::optimizer::{Budget, Capabilities, Evaluate, Halt};
use crate::{Cost, SearchSpace};

/// A window takes this share of the budget, within the sweeps below. A plateau's longer one takes no more.
const WINDOW_SHARE: f64 = 0.05;
const SHORTEST_WINDOW: f64 = 10.0;
const LONGEST_WINDOW: f64 = 30.0;

/// On bits a window has this many sweeps, whatever the budget.
const WINDOW_ON_BITS: f64 = 1.2;

/// Any gain counts in so many windows: the last few steps to a solution add little to a descent's gains.
const ALLOWED_WINDOWS: u64 = 3;

/// The descent's best point after this share of the budget is the colony's mark.
const MARK_SHARE: f64 = 0.02;

/// If a model has weights to offer, the descent is not left to crawl on past so many sweeps.
const SWEEPS_BEFORE_WEIGHTS: f64 = 30.0;

/// If it also has soft rules, which a descent neglects, that takes at most this share of the budget.
const SHARE_BEFORE_WEIGHTS: f64 = 0.03;

/// On routes it may take this share. Its rebuilds are what turns a random point into a plan.
const SHARE_ON_ROUTES: f64 = 0.8;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Opening<Bat, C> {
    descent: Option<Descent<Bat, C>>,
    /// Whether the descent was planned with a budget. A time limit gives no estimate at first.
    knows_budget: bool,
}

impl<Bat, C> Default for Opening<Bat, C> {
    fn default() -> Self {
        Self { descent: None, knows_budget: false }
    }
}

impl<S: SearchSpace, C: Cost> Phase<S, C> for Opening<BatOf<S, C>, C> {
    fn is_due(&self, colony: &ColonyOf<S, C>) -> bool {
        !colony.has_opened()
    }

    fn advance(
        &mut self,
        turn: &mut Turn<'_, S, C, impl Evaluate<S, C>>,
    ) -> Result<Option<WalkEnd<S, C>>, Halt> {
        let descent = match &mut self.descent {
            Some(descent) => descent,
            None => {
                let start = match turn.colony.bats.first() {
                    Some(warm_start) => warm_start.clone(),
                    None => turn.fresh_start()?,
                };
                let rule = stop_rule(turn.tuning, turn.round.budget(), turn.round.capabilities());
                self.descent.insert(Descent::new(start, rule))
            }
        };
        let budget = turn.round.budget();
        if !self.knows_budget && budget.left.is_some() {
            descent.rule = stop_rule(turn.tuning, budget, turn.round.capabilities());
            self.knows_budget = true;
        }

        let end = Descent::advance(&mut self.descent, WalkKind::Opening, None, turn)?;
        let is_mark_due = turn.round.budget().share_used().is_some_and(|used| used >= MARK_SHARE);
        // A warm start may be better than any run would be until it froze.
        if turn.colony.mark.is_none() && !turn.colony.is_warm && (is_mark_due || end.is_some()) {
            let best = end.as_ref().map(|end| &end.best).or(Phase::<S, C>::best(self));
            turn.colony.mark = best.cloned();
        }
        if end.is_some() {
            let Turn { space, tuning, colony, round, .. } = turn;
            if let Some(experience) = &mut colony.experience {
                experience.acceptance.is_calibrated = true;
            }
            let axes = || space.axes(colony.best().point());
            colony.coverage = Coverage::of(space.size(), &axes, tuning, round.budget());
        }
        Ok(end)
    }

    fn best(&self) -> Option<&BatOf<S, C>> {
        self.descent.as_ref().map(|descent| &descent.track.best)
    }

    fn take_over(&mut self, migrant: &BatOf<S, C>) -> bool {
        self.descent.as_mut().is_some_and(|descent| descent.track.take_over(migrant))
    }
}

fn stop_rule(tuning: &Tuning, budget: Budget, capabilities: Capabilities) -> StopRule {
    let weighable = capabilities.weighable;
    let affordable = budget.share_of_left(WINDOW_SHARE);
    let window = if tuning.is_binary {
        tuning.sweeps(WINDOW_ON_BITS)
    } else {
        affordable.clamp(tuning.sweeps(SHORTEST_WINDOW), tuning.sweeps(LONGEST_WINDOW))
    };
    let longest = if weighable == Weighable::Nothing {
        u64::MAX
    } else {
        tuning.sweeps(SWEEPS_BEFORE_WEIGHTS)
    };
    if weighable == Weighable::SoftRules {
        let share = if capabilities.has_routes { SHARE_ON_ROUTES } else { SHARE_BEFORE_WEIGHTS };
        let longest = longest.min(budget.share_of_left(share)).max(1);
        return StopRule { longest, ..StopRule::with_window(tuning.size) };
    }
    StopRule {
        plateau_window: affordable.min(PLATEAU_FACTOR * window).max(window),
        allowance: ALLOWED_WINDOWS * affordable.min(window),
        longest,
        ..StopRule::with_window(window)
    }
}
