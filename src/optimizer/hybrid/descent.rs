//! A descent: a walk that accepts no rise, and ends when its gains dry up.

use super::grafting::graft_onto_best;
use super::moves::Experience;
use super::phase::{Turn, WalkEnd, WalkKind};
use super::track::{Track, stride};
use super::{HybridPart, Tuning};
use crate::optimizer::{Evaluate, Halt};
use crate::{Cost, Point, Score, SearchSpace, Solution};

/// At this share of ties among its steps, a walk is wholly on a plateau.
pub const PLATEAU_TIES: f64 = 0.05;

/// On a plateau a window may be this many times as long.
pub const PLATEAU_FACTOR: u64 = 8;

/// A window is at least this share of the descent so far.
const WINDOW_GROWTH: f64 = 0.65;

/// Past its allowance, a window must add this share to the descent's gains.
const WORTHWHILE_GAIN: f64 = 0.029;

/// A descent is converging if this share of a window's steps gain, as they can on reals.
const CONVERGING_SHARE: f64 = 0.04;

/// A descent crawls if each window gains between these multiples of what the last did.
const CRAWLING: std::ops::Range<f64> = 0.09..3.0;

/// The sweeps of the window of a descent that lasts only while it converges.
const POLISH_WINDOW: f64 = 30.0;

/// Beside covariance adaptation that window is shorter.
const HASTY_POLISH_WINDOW: f64 = 15.0;

/// When a descent ends. It is reviewed after each *window* of steps, and ends if that gained little.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct StopRule {
    /// The evaluations of a window. Late ones are longer.
    pub window: u64,
    /// The evaluations of a window on a plateau, across which a walk may yet find a way down.
    pub plateau_window: u64,
    /// For this many evaluations any gain keeps the descent going.
    pub allowance: u64,
    /// After this many evaluations it ends whatever it gains.
    pub longest: u64,
    /// For this many evaluations nothing ends a descent that is converging.
    pub polish: u64,
    /// Whether only quick convergence counts, as covariance adaptation will see to the slow kind.
    pub is_hasty: bool,
}

impl StopRule {
    /// A descent that goes on while each `window` gains enough.
    pub fn with_window(window: u64) -> Self {
        Self {
            window,
            plateau_window: window,
            allowance: 0,
            longest: u64::MAX,
            polish: 0,
            is_hasty: false,
        }
    }

    /// A descent on reals that may go on converging for so many `evaluations`.
    pub fn polishing(evaluations: u64, is_hasty: bool, tuning: &Tuning) -> Self {
        let window = tuning.sweeps(if is_hasty { HASTY_POLISH_WINDOW } else { POLISH_WINDOW });
        Self { polish: evaluations, is_hasty, ..Self::with_window(window) }
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Descent<Bat, C> {
    pub track: Track<Bat>,
    pub rule: StopRule,
    /// The best score at the last review.
    reviewed_score: Score<C>,
    progress: Progress,
}

/// What a descent has made and gained.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Progress {
    /// The descent's evaluations.
    made: u64,
    /// Its evaluations at the last review.
    reviewed_at: u64,
    /// The steps that gained since then.
    gaining_steps: u64,
    /// The gain for each evaluation of the last window.
    pace: f64,
    /// What the descent has gained at the level of the cost that last improved.
    total_gain: f64,
    level: usize,
    /// Whether many steps gained in the last window.
    is_converging: bool,
}

impl<P: ?Sized + Point, C: Cost> Descent<Solution<P, C>, C> {
    pub fn new(start: Solution<P, C>, rule: StopRule) -> Self {
        let reviewed_score = start.score().clone();
        Self { track: Track::new(start), rule, reviewed_score, progress: Progress::default() }
    }

    /// Plays a round of the descent in `slot`, which learns into the colony's experience unless it
    /// has its `own`. If that was its last, it empties the slot and gives the news.
    pub fn advance<S: SearchSpace<Point = P>>(
        slot: &mut Option<Self>,
        kind: WalkKind,
        own: Option<&mut Experience<S::Memory>>,
        turn: &mut Turn<'_, S, C, impl Evaluate<S, C>>,
    ) -> Result<Option<WalkEnd<S, C>>, Halt> {
        let Some(mut descent) = slot.take() else { return Ok(None) };
        let Turn { space, tuning, colony, round, rng, .. } = turn;
        let experience = match own {
            Some(own) => own,
            None => {
                colony.experience.get_or_insert_with(|| Experience::new(*space, tuning, *round))
            }
        };
        let steps = descent.progress.steps_to_review(&descent.rule).min(stride(tuning, *round));
        let stretch = descent.track.walk(steps, *space, tuning, experience, *round, rng)?;

        let progress = &mut descent.progress;
        progress.made += stretch.steps;
        progress.gaining_steps += stretch.gains;
        let ties = stretch.ties as f64 / stretch.steps.max(1) as f64;
        if progress.made < progress.next_review(&descent.rule, ties) || descent.passes_review() {
            *slot = Some(descent);
            return Ok(None);
        }
        descent.finish(kind, turn).map(Some)
    }

    /// Whether the window that has just ended has gained enough to go on.
    fn passes_review(&mut self) -> bool {
        let best = self.track.best.score().clone();
        let (order, gain) = best.compare(&self.reviewed_score);
        let has_gained = order.is_lt() && gain.exceeds_roundings(2.0);
        let goes_on = self.progress.review(&self.rule, gain.size, gain.level);
        self.reviewed_score = best;
        has_gained && goes_on
    }

    /// Admits the descent's best point to the colony, and crosses the colony's best with it.
    fn finish<S: SearchSpace<Point = P>>(
        self,
        kind: WalkKind,
        turn: &mut Turn<'_, S, C, impl Evaluate<S, C>>,
    ) -> Result<WalkEnd<S, C>, Halt> {
        let Track { best, spent, .. } = self.track;
        let before = turn.colony.bats.first().map(|best| best.score().clone());
        let walked_until = turn.round.budget().spent;
        turn.admit(best.clone());
        if turn.tuning.uses(HybridPart::Crossover) && turn.colony.bats.len() > 1 {
            let child = graft_onto_best(&best, spent, turn)?;
            turn.admit(child);
        }
        // A whole evaluation takes about as long as a tracked sweep.
        let steps_per_graft =
            if turn.round.capabilities().is_tracked { turn.tuning.size } else { 1 };
        let after = turn.colony.best().score();
        Ok(WalkEnd {
            kind,
            best,
            spent,
            grafts: (turn.round.budget().spent - walked_until) * steps_per_graft,
            has_improved: before.is_some_and(|before| *after < before),
            is_converging: self.progress.is_converging,
        })
    }
}

impl Progress {
    fn steps_to_review(&self, rule: &StopRule) -> u64 {
        let due = self.next_review(rule, 0.0);
        if due > self.made { due - self.made } else { rule.window }
    }

    /// The evaluations at which the next review is due, given the share of `ties` among recent steps.
    fn next_review(&self, rule: &StopRule, ties: f64) -> u64 {
        let (least, most) = (rule.window as f64, rule.plateau_window as f64);
        let window = least + (most - least) * (ties / PLATEAU_TIES).min(1.0);
        let window = window.max(WINDOW_GROWTH * self.reviewed_at as f64);
        self.reviewed_at.saturating_add(window as u64).min(rule.longest.max(rule.polish))
    }

    /// Enters a window's `gain` at this `level` of the cost, and says whether the `rule` allows another.
    fn review(&mut self, rule: &StopRule, gain: f64, level: usize) -> bool {
        let steps = (self.made - self.reviewed_at) as f64;
        let earlier_gain = if level == self.level { self.total_gain } else { 0.0 };
        let is_worthwhile = self.made < rule.allowance || gain >= WORTHWHILE_GAIN * earlier_gain;
        let pace = gain / steps;
        let is_crawling = rule.is_hasty && CRAWLING.contains(&(pace / self.pace));
        let is_converging = self.gaining_steps as f64 > CONVERGING_SHARE * steps;
        let is_polishing = is_converging && !is_crawling && self.made < rule.polish;

        *self = Self {
            made: self.made,
            reviewed_at: self.made,
            gaining_steps: 0,
            pace,
            total_gain: earlier_gain + gain,
            level,
            is_converging,
        };
        is_polishing || (is_worthwhile && self.made < rule.longest)
    }
}
