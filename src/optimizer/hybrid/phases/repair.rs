//! Repairs: walks that a model leads, by raising the weights of the places that stay broken.
//!
//! They take turns with annealing runs, until a run gains about as much on a feasible point as the
//! last repair did. Where hard rules are so tight that an annealing freezes, none does.

use crate::optimizer::hybrid::colony::{BatOf, ColonyOf};
use crate::optimizer::hybrid::phase::{LastRun, Phase, Requests, Turn, WalkEnd, WalkKind};
use crate::optimizer::{Budget, Evaluate, Halt, MoveCounts, Proposal, Walker};
use crate::{Cost, Point, Rng, Score, SearchSpace, Solution};

/// How long a rise in a weight lasts, in rises for each variable. No one length suits all
/// problems, so the repairs take these in turn.
const MEMORIES: [f64; 4] = [0.3, 1.2, 0.3, 5.0];

/// A rise lasts for at least this many later ones.
const LEAST_MEMORY: f64 = 8.0;

/// A repair ends after so many sweeps with no gain, or after as many as it took to make the last.
/// The number doubles when every memory has had its turn.
const PATIENCE: f64 = 200.0;

/// A search with no budget is to end soon, so it has less patience with a feasible start.
const PATIENCE_WITHOUT_BUDGET: f64 = 20.0;

/// The most that a repair takes of what is left of the budget.
const LARGEST_SHARE: f64 = 0.5;

/// The share of the budget for trying repairs on a feasible point, and for each run against them.
const TRIAL_SHARE: f64 = 0.06;

/// A later such run takes this share of what has been used, as it may only win if it is long.
const TRIAL_GROWTH: f64 = 0.4;

/// An annealing run ends the repairs if it gains this share of what the last one did.
const RIVAL_SHARE: f64 = 0.3;

/// If no point is feasible, this share of the budget goes to a last run, which finds the least violation.
const LAST_RUN_SHARE: f64 = 0.3;

/// The sweeps of a repair's first round.
const FIRST_ROUND: u64 = 2;

/// The most evaluations of a round, unless a stride is longer.
const LONGEST_ROUND: u64 = 1 << 17;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Repairs<Bat> {
    current: Option<Repair<Bat>>,
    /// The repairs that have begun.
    count: u32,
    /// What the last one gained once it was feasible.
    feasible_gain: f64,
    /// Whether one has had a feasible point to work on.
    have_been_feasible: bool,
    /// Whether they have had their last turn.
    are_over: bool,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Repair<Bat> {
    position: Bat,
    best: Bat,
    /// See [`Proposal::Repair`].
    memory: u32,
    /// The evaluations made by this repair.
    made: u64,
    /// The fewest evaluations that it may make without a gain.
    patience: u64,
    /// It stops at this count of its evaluations unless it improves.
    gives_up_at: u64,
    /// The share of the budget at which it ends. Its steps are slow, so a count would not do.
    ends_at_share: f64,
}

impl<Bat> Default for Repairs<Bat> {
    fn default() -> Self {
        Self {
            current: None,
            count: 0,
            feasible_gain: 0.0,
            have_been_feasible: false,
            are_over: false,
        }
    }
}

impl<S: SearchSpace, C: Cost> Phase<S, C> for Repairs<BatOf<S, C>> {
    fn is_due(&self, _: &ColonyOf<S, C>) -> bool {
        self.current.is_some()
    }

    fn advance(
        &mut self,
        turn: &mut Turn<'_, S, C, impl Evaluate<S, C>>,
    ) -> Result<Option<WalkEnd<S, C>>, Halt> {
        let Some(mut repair) = self.current.take() else { return Ok(None) };
        // The weights start afresh in each round, so rounds grow.
        let longest = turn.round.stride().max(LONGEST_ROUND);
        let steps = (repair.made / 2 + FIRST_ROUND * turn.space.size() as u64).min(longest);
        let counts = vec![MoveCounts::default(); turn.space.move_kinds() + 1];
        let before = turn.round.budget().spent;
        let walker = &mut Follower { memory: repair.memory, counts };
        let walked = turn.round.walk(&repair.position, steps, walker, turn.rng)?;
        repair.position = walked.end;
        repair.made += turn.round.budget().spent - before;
        if walked.best.score() < repair.best.score() {
            if is_feasible(&repair.best) {
                self.feasible_gain += walked.best.score().gap(repair.best.score()).size;
            }
            repair.best = walked.best;
            repair.gives_up_at = repair.made.saturating_add(repair.patience.max(repair.made));
        }

        let used = turn.round.budget().share_used();
        if !self.have_been_feasible && is_feasible(&repair.best) {
            self.have_been_feasible = true;
            repair.ends_at_share = repair.ends_at_share.min(used.unwrap_or(0.0) + TRIAL_SHARE);
        }
        if repair.made < repair.gives_up_at && used.is_none_or(|used| used < repair.ends_at_share) {
            self.current = Some(repair);
            return Ok(None);
        }
        // A search with no budget is to end soon, so it does not go on with slow steps that gain nothing.
        let has_gained = repair.gives_up_at != repair.patience;
        self.are_over |= self.have_been_feasible && used.is_none() && !has_gained;
        turn.admit(repair.best);
        Ok(None)
    }

    fn hear(&mut self, end: &WalkEnd<S, C>, turn: &Turn<'_, S, C, impl Evaluate<S, C>>) {
        if end.kind == WalkKind::Restart || !turn.round.capabilities().can_repair {
            return;
        }
        self.are_over |= self.have_been_feasible && end.gain > RIVAL_SHARE * self.feasible_gain;
        if self.are_over {
            return;
        }
        let (best, size, used) =
            (turn.colony.best(), turn.tuning.size as f64, turn.round.budget().share_used());
        let memory = MEMORIES[self.count as usize % MEMORIES.len()];
        let doublings = self.count / MEMORIES.len() as u32;
        let sweeps =
            if used.is_none() && is_feasible(best) { PATIENCE_WITHOUT_BUDGET } else { PATIENCE };
        let patience = (sweeps * size * libm::pow(2.0, doublings.into())) as u64;
        self.current = Some(Repair {
            position: best.clone(),
            best: best.clone(),
            memory: (memory * size).max(LEAST_MEMORY) as u32,
            made: 0,
            patience,
            gives_up_at: patience,
            ends_at_share: used.map_or(1.0, |used| used + LARGEST_SHARE * (1.0 - used)),
        });
        self.count += 1;
        self.feasible_gain = 0.0;
    }

    fn best(&self) -> Option<&BatOf<S, C>> {
        self.current.as_ref().map(|repair| &repair.best)
    }

    fn request(&self, requests: &mut Requests, budget: Budget) {
        if self.count == 0 {
            return;
        }
        let used = Requests::share_used(budget);
        if !self.have_been_feasible && used < 1.0 - LAST_RUN_SHARE {
            requests.keep_short = true;
        } else if self.have_been_feasible && !self.are_over {
            requests.last_run = LastRun::Trial(TRIAL_SHARE.max(TRIAL_GROWTH * used));
        } else {
            requests.last_run = LastRun::ByShare;
        }
    }
}

fn is_feasible<P: ?Sized + Point, C: Cost>(bat: &Solution<P, C>) -> bool {
    bat.score().cost().is_some_and(C::is_feasible)
}

/// Takes every move that the model picks.
struct Follower {
    memory: u32,
    counts: Vec<MoveCounts>,
}

impl<S: SearchSpace, C: Cost> Walker<S, C> for Follower {
    fn propose(&mut self, _: usize, _: &S::Point, _: &mut S::Move, _: &mut Rng) -> Proposal {
        Proposal::Repair { memory: self.memory }
    }

    fn choose(
        &mut self,
        _: &S::Point,
        current: &Score<C>,
        _: &[S::Move],
        scores: &[Score<C>],
        _: &mut Rng,
    ) -> Option<usize> {
        let suggested = self.counts.last_mut()?;
        suggested.tried += 1;
        suggested.accepted += 1;
        suggested.gained += u64::from(scores[0] < *current);
        Some(0)
    }

    fn moves(&self) -> &[MoveCounts] {
        &self.counts
    }
}
