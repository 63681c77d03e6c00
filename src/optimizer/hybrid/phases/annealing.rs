//! Annealing runs, which have every round that no other phase wants. Each ends in a descent.

use std::borrow::BorrowMut;

use crate::optimizer::hybrid::colony::{BatOf, ColonyOf};
use crate::optimizer::hybrid::cooling::{Cooling, plan_length};
use crate::optimizer::hybrid::coverage::Coverage;
use crate::optimizer::hybrid::descent::{Descent, PLATEAU_FACTOR, PLATEAU_TIES, StopRule};
use crate::optimizer::hybrid::freeze::FreezeWatch;
use crate::optimizer::hybrid::moves::Experience;
use crate::optimizer::hybrid::phase::{Phase, Turn, WalkEnd, WalkKind};
use crate::optimizer::hybrid::track::{Track, stride};
use crate::optimizer::hybrid::{HybridPart, Tuning};
use crate::optimizer::{Evaluate, Halt};
use crate::{Cost, Score, SearchSpace};

/// The chance that a run which is not the last starts from a random point.
const FRESH_START_CHANCE: f64 = 0.3;

/// At the pulse rate, a run starts from one of so many best bats.
const LEADING_BATS: usize = 4;

/// That bat first moves a random share of the way to the best, up to this one.
const LARGEST_APPROACH: f64 = 0.7;

/// For this share of a run, its start does not count as its best point, so that the run may leave it.
const LEAVING_SHARE: f64 = 0.3;

/// The final descent takes at most this share of its annealing, unless it is converging.
const FINAL_DESCENT_SHARE: f64 = 0.21;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Annealing<Bat, C> {
    run: Option<Run<Bat, C>>,
    /// The descent that follows a run.
    descent: Option<Descent<Bat, C>>,
    /// The stage of cooling at which a run that was to be the last has frozen.
    frozen_at: Option<f64>,
}

/// The stretch of a run in which uphill moves are accepted.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Run<Bat, C> {
    track: Track<Bat>,
    start_score: Score<C>,
    cooling: Cooling,
    watch: FreezeWatch<C>,
}

impl<Bat, C> Default for Annealing<Bat, C> {
    fn default() -> Self {
        Self { run: None, descent: None, frozen_at: None }
    }
}

impl<S: SearchSpace, C: Cost> Phase<S, C> for Annealing<BatOf<S, C>, C> {
    fn is_due(&self, _: &ColonyOf<S, C>) -> bool {
        true
    }

    fn advance(
        &mut self,
        turn: &mut Turn<'_, S, C, impl Evaluate<S, C>>,
    ) -> Result<Option<WalkEnd<S, C>>, Halt> {
        let final_rule = final_descent(turn.tuning, turn.colony.coverage);
        if self.run.is_none() && self.descent.is_none() {
            let length = plan_length(turn.tuning, turn.round.budget(), turn.requests);
            let start =
                if length.is_last() { turn.colony.best().clone() } else { pick_start(turn)? };
            if turn.tuning.loudness > 0.0 {
                let start_score = start.score().clone();
                let cooling = Cooling::new(turn.tuning.loudness, length, self.frozen_at);
                let watch = FreezeWatch::new(start_score.clone(), cooling.stage());
                self.run = Some(Run { track: Track::new(start), start_score, cooling, watch });
            } else {
                self.descent = Some(Descent::new(start, final_rule));
            }
        }
        let Some(run) = &mut self.run else {
            return Descent::advance(&mut self.descent, WalkKind::Main, None, turn);
        };

        let Turn { space, tuning, colony, round, rng, .. } = turn;
        let experience =
            colony.experience.get_or_insert_with(|| Experience::new(*space, tuning, *round));
        let (budget, is_tracked) = (round.budget(), round.capabilities().is_tracked);
        let longest = stride(tuning, *round);
        let steps = run.cooling.next_stretch(
            &mut experience.acceptance,
            tuning,
            budget,
            is_tracked,
            longest,
        );
        let is_leaving =
            run.cooling.done < LEAVING_SHARE && *run.track.best.score() >= run.start_score;
        let stretch = run.track.walk(steps, *space, tuning, experience, *round, rng)?;
        let (best, mark) = (stretch.best.score(), colony.mark.as_ref().map(|mark| mark.score()));
        run.cooling.is_too_hot = mark.is_some_and(|mark| best > mark);
        if stretch.ties as f64 > PLATEAU_TIES * stretch.steps as f64 {
            // A walk on a plateau is still on its way, though its cost stands.
            run.watch = FreezeWatch::new(best.clone(), run.cooling.stage());
        } else {
            run.watch.note(best, stretch.steps, run.cooling.stage(), mark, is_leaving);
        }
        if is_leaving {
            run.track.best = stretch.best;
        }

        let left = round.budget().left.unwrap_or(0);
        let length = run.track.spent.saturating_add(left);
        let is_frozen =
            run.cooling.length.is_last() && run.watch.is_frozen_early(length, left, tuning.moves);
        if is_frozen {
            self.frozen_at = Some(run.watch.stage);
        }
        if is_frozen || run.cooling.is_over() {
            experience.acceptance.descend();
            let longest = (FINAL_DESCENT_SHARE * run.track.spent as f64) as u64 + 1;
            let mut descent =
                Descent::new(run.track.best.clone(), StopRule { longest, ..final_rule });
            descent.track.spent = run.track.spent;
            self.descent = Some(descent);
            self.run = None;
        }
        Ok(None)
    }

    fn best(&self) -> Option<&BatOf<S, C>> {
        match &self.run {
            Some(run) => Some(&run.track.best),
            None => self.descent.as_ref().map(|descent| &descent.track.best),
        }
    }

    fn take_over(&mut self, migrant: &BatOf<S, C>) -> bool {
        match &mut self.run {
            Some(run) => run.track.take_over(migrant),
            None => self.descent.as_mut().is_some_and(|descent| descent.track.take_over(migrant)),
        }
    }
}

/// The start of a run that is not the last: a new point, a leading bat moved towards the best, or the best.
fn pick_start<S: SearchSpace, C: Cost>(
    turn: &mut Turn<'_, S, C, impl Evaluate<S, C>>,
) -> Result<BatOf<S, C>, Halt> {
    // On bits the restarts bring new points.
    let may_start_afresh = !turn.tuning.is_binary && turn.tuning.uses(HybridPart::Newcomers);
    if may_start_afresh && turn.rng.chance(FRESH_START_CHANCE) {
        return turn.fresh_start();
    }
    let Turn { space, tuning, colony, round, rng, .. } = turn;
    if !rng.chance(tuning.pulse_rate) {
        return Ok(colony.best().clone());
    }
    let bat = &colony.bats[rng.below(colony.bats.len().min(LEADING_BATS))];
    let share = LARGEST_APPROACH * rng.unit();
    let mut point = bat.point().to_owned();
    space.approach(point.borrow_mut(), colony.best().point(), share, rng);
    round.evaluate(point)
}

fn final_descent(tuning: &Tuning, coverage: Coverage) -> StopRule {
    if tuning.is_continuous {
        return StopRule::polishing(u64::MAX, coverage != Coverage::None, tuning);
    }
    StopRule { plateau_window: PLATEAU_FACTOR * tuning.size, ..StopRule::with_window(tuning.size) }
}
