//! CMA-ES on the reals and wide integers of the best bat.
//!
//! Walks move one variable at a time, which is quicker if those are loosely coupled. So the two
//! take turns, and the budget goes to whichever sets records.

use crate::optimizer::cma::{Restarts, Run};
use crate::optimizer::hybrid::colony::{BatOf, ColonyOf};
use crate::optimizer::hybrid::coverage::{Coverage, is_wide};
use crate::optimizer::hybrid::descent::{Descent, StopRule};
use crate::optimizer::hybrid::effort::{Effort, Ratios};
use crate::optimizer::hybrid::phase::{Phase, Requests, Turn, WalkEnd, WalkKind};
use crate::optimizer::{Budget, Evaluate, Halt};
use crate::{Cost, Point, SearchSpace, Solution};

/// What CMA-ES may spend as a multiple of the walk before, if it has all of the variables.
const FULL_EFFORT: Ratios = Ratios { first: 1.4, least: 0.05, most: 48.0 };

/// The same, if it has only some of them.
const PARTIAL_EFFORT: Ratios = Ratios { first: 0.3, least: 0.05, most: 4.0 };

/// That multiple grows by this factor when a turn shows that CMA-ES is ahead.
const REWARD: f64 = 1.65;

/// It shrinks by this factor when a turn shows that the walks are ahead.
const CUT: f64 = 0.43;

/// Above this multiple, CMA-ES does not give way to one last annealing run.
const PAYING_EFFORT: f64 = 0.65;

/// A gain counts if it is this share of the last one that did.
const WORTHWHILE_GAIN: f64 = 0.01;

/// A run of CMA-ES that is behind may overspend by this share of what is left of the budget.
const OVERDRAFT: f64 = 0.3;

/// Annealing takes the place of probes once this share of CMA-ES's evaluations has come since a gain.
const STALE_SHARE: f64 = 0.5;

/// The sweeps of a probe's window.
const PROBE_WINDOW: f64 = 55.0;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Covariance<Bat, C> {
    /// There is none unless the opening has found variables that suit it.
    contest: Option<Contest<Bat>>,
    /// A descent between the turns of CMA-ES, which shows cheaply whether single variables can gain.
    probe: Option<Descent<Bat, C>>,
}

/// CMA-ES, and how it fares against the walks.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Contest<Bat> {
    run: Option<Run<Bat>>,
    restarts: Restarts,
    /// Whether there are other variables, which only walks can change.
    is_partial: bool,
    effort: Effort,
    /// Whether the run under way goes on to its end, whatever the credit.
    is_finishing: bool,
    /// The evaluations that CMA-ES has made.
    spent: u64,
    /// Those that it has made since the last gain that counted.
    spent_since_gain: u64,
    /// The best bat when the last turn ended, of either side.
    best_after_turn: Bat,
    /// The size of the last gain that counted.
    last_gain: f64,
    /// Whether CMA-ES made that gain.
    is_ahead: bool,
    /// Whether the last walk made a gain that counted.
    has_walk_helped: bool,
}

impl<Bat, C> Default for Covariance<Bat, C> {
    fn default() -> Self {
        Self { contest: None, probe: None }
    }
}

impl<S: SearchSpace, C: Cost> Phase<S, C> for Covariance<BatOf<S, C>, C> {
    fn is_due(&self, _: &ColonyOf<S, C>) -> bool {
        self.contest
            .as_ref()
            .is_some_and(|contest| contest.wants_generation() || contest.wants_probe())
    }

    fn advance(
        &mut self,
        turn: &mut Turn<'_, S, C, impl Evaluate<S, C>>,
    ) -> Result<Option<WalkEnd<S, C>>, Halt> {
        if let Some(contest) = self.contest.as_mut().filter(|contest| contest.wants_generation()) {
            contest.breed(turn)?;
            return Ok(None);
        }
        if self.probe.is_none() {
            let rule = StopRule::with_window(turn.tuning.sweeps(PROBE_WINDOW));
            self.probe = Some(Descent::new(turn.colony.best().clone(), rule));
        }
        Descent::advance(&mut self.probe, WalkKind::Main, None, turn)
    }

    fn hear(&mut self, end: &WalkEnd<S, C>, turn: &Turn<'_, S, C, impl Evaluate<S, C>>) {
        let (best, coverage) = (turn.colony.best(), turn.colony.coverage);
        if end.kind == WalkKind::Opening && coverage != Coverage::None {
            self.contest = Some(Contest::new(best, coverage == Coverage::Partial));
        }
        if let Some(contest) = &mut self.contest {
            contest.follow_walk(turn.space, best, end.spent);
        }
    }

    fn best(&self) -> Option<&BatOf<S, C>> {
        let probed = self.probe.as_ref().map(|probe| &probe.track.best);
        let bred = self.contest.as_ref().and_then(Contest::best);
        match (probed, bred) {
            (Some(probed), Some(bred)) if bred.score() < probed.score() => Some(bred),
            _ => probed.or(bred),
        }
    }

    fn take_over(&mut self, migrant: &BatOf<S, C>) -> bool {
        self.probe.as_mut().is_some_and(|probe| probe.track.take_over(migrant))
    }

    fn request(&self, requests: &mut Requests, _: Budget) {
        if let Some(contest) = &self.contest {
            requests.keep_short |= contest.effort.ratio > PAYING_EFFORT;
            requests.spent_elsewhere += contest.spent;
        }
    }
}

fn ratios(is_partial: bool) -> Ratios {
    if is_partial { PARTIAL_EFFORT } else { FULL_EFFORT }
}

impl<P: ?Sized + Point, C: Cost> Contest<Solution<P, C>> {
    fn new(best: &Solution<P, C>, is_partial: bool) -> Self {
        Self {
            run: None,
            restarts: Restarts::after_descent(),
            is_partial,
            effort: Effort::new(ratios(is_partial)),
            is_finishing: false,
            spent: 0,
            spent_since_gain: 0,
            best_after_turn: best.clone(),
            last_gain: 0.0,
            is_ahead: false,
            has_walk_helped: true,
        }
    }

    fn wants_generation(&self) -> bool {
        self.effort.has_credit() || self.is_finishing
    }

    /// Whether the next walk should be a probe, and not a whole annealing run.
    fn wants_probe(&self) -> bool {
        let is_stale = self.spent_since_gain as f64 > STALE_SHARE * self.spent as f64;
        !self.is_partial && (self.has_walk_helped || (self.is_ahead && !is_stale))
    }

    fn best(&self) -> Option<&Solution<P, C>> {
        self.run.as_ref()?.best()
    }

    /// Judges a walk that has `spent` so many evaluations and left this `best` bat, and earns a share of it.
    fn follow_walk<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        best: &Solution<P, C>,
        spent: u64,
    ) {
        if let Some(run) = &mut self.run
            && self.is_partial
            && best.score() < self.best_after_turn.score()
        {
            run.move_to(space, best);
        }
        if self.spent > 0 {
            self.has_walk_helped = self.judge_turn(best, false);
        }
        self.best_after_turn = best.clone();
        self.effort.earn(spent);
    }

    /// Breeds one generation, and gives the colony a bat if a run or the turn has ended.
    fn breed<S: SearchSpace<Point = P>>(
        &mut self,
        turn: &mut Turn<'_, S, C, impl Evaluate<S, C>>,
    ) -> Result<(), Halt> {
        let (best, before) = (turn.colony.best().clone(), turn.round.budget().spent);
        let mut found = self.restarts.advance(
            &mut self.run,
            turn.space,
            &best,
            is_wide,
            turn.round,
            turn.rng,
        )?;
        let budget = turn.round.budget();
        let spent = (budget.spent - before).max(1);
        // A whole evaluation costs about as much as a tracked move of every variable.
        let price =
            if turn.round.capabilities().is_tracked { turn.space.size() as f64 } else { 1.0 };
        self.effort.spend(price * spent as f64);
        self.spent += spent;
        self.spent_since_gain += spent;

        let leads = self.best().is_some_and(|ours| ours.score() < best.score());
        let is_affordable =
            budget.left.is_none_or(|left| -self.effort.credit < OVERDRAFT * left as f64);
        // A run shows what it is worth only at its end, unless walks may change its problem.
        let is_trusted = !self.is_partial && (self.is_ahead || is_affordable);
        self.is_finishing = self.run.is_some() && (leads || is_trusted);
        if !self.wants_generation() {
            found = found.or_else(|| self.best().cloned());
            let record = found.as_ref().filter(|found| found.score() < best.score());
            self.judge_turn(record.unwrap_or(&best), true);
        }
        if let Some(found) = found {
            turn.admit(found);
        }
        Ok(())
    }

    /// Adjusts the effort after a turn that left this `best` point, and says whether the turn helped.
    fn judge_turn(&mut self, best: &Solution<P, C>, was_ours: bool) -> bool {
        let (order, gain) = best.score().compare(self.best_after_turn.score());
        // Polishing what the other method has found earns nothing.
        let has_helped = order.is_lt() && gain.size > WORTHWHILE_GAIN * self.last_gain;
        if has_helped {
            let has_units = gain.level + 1 == C::LEVELS && gain.size.is_finite();
            self.last_gain = if has_units { gain.size } else { 0.0 };
            self.is_ahead = was_ours;
            self.spent_since_gain = 0;
        }
        // A turn without a gain counts only against the side that is behind.
        if has_helped || was_ours != self.is_ahead {
            self.effort.adjust(if self.is_ahead { REWARD } else { CUT }, ratios(self.is_partial));
        }
        self.best_after_turn = best.clone();
        has_helped
    }
}
