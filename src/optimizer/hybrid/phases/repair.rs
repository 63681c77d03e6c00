//! Repairs: walks that a model leads to a feasible point, by raising the weights of the places that stay
//! broken. While no point is feasible, they take turns with annealing runs.

use std::rc::Rc;

use crate::objective::{Learnt, Request, Steering, Weighable};
use crate::optimizer::hybrid::colony::{BatOf, ColonyOf};
use crate::optimizer::hybrid::phase::{Phase, Turn, WalkEnd, WalkKind};
use crate::optimizer::{Evaluate, Halt, MoveCounts, Proposal, Walker};
use crate::{Cost, Point, Rng, Score, SearchSpace, Solution};

/// How long a rise in a weight lasts, in rises for each variable. No one length suits all
/// problems, so the repairs take these in turn.
const MEMORIES: [f64; 4] = [0.3, 1.2, 0.3, 5.0];

/// A rise lasts for at least this many later ones.
const LEAST_MEMORY: f64 = 8.0;

/// A repair ends after so many sweeps with no gain, or after as many as it took to make the last.
/// The number doubles when every memory has had its turn.
const PATIENCE: f64 = 200.0;

/// The most that a repair takes of what is left of the budget.
const LARGEST_SHARE: f64 = 0.5;

/// If there are only hard rules, a repair may price this many sweeps of moves by closures however short
/// the walk before it was.
const LEAST_TRIALS: f64 = 1_000.0;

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
    learnt: Learnt,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Repair<Bat> {
    position: Bat,
    best: Bat,
    /// See [`Request::Repair`].
    memory: u32,
    /// The evaluations made by this repair.
    made: u64,
    /// The fewest evaluations that it may make without a gain.
    patience: u64,
    /// It stops at this count of its evaluations unless it improves.
    gives_up_at: u64,
    /// The moves that it may still price by closures. Each takes as long as a step of an annealing.
    trials_left: u64,
    /// The share of the budget at which it ends. Its steps are slow, so a count would not do.
    ends_at_share: f64,
}

impl<Bat> Default for Repairs<Bat> {
    fn default() -> Self {
        Self { current: None, count: 0, learnt: Learnt::default() }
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
        let steering = Rc::new(Steering {
            request: Request::Repair { memory: repair.memory }.into(),
            learnt: std::mem::take(&mut self.learnt).into(),
            ..Steering::default()
        });
        let mut follower = Follower {
            space: turn.space,
            steering: Rc::clone(&steering),
            most_trials: repair.trials_left,
            counts: vec![MoveCounts::default(); turn.space.move_kinds() + 1],
            has_asked: false,
            is_led: false,
        };
        let before = turn.round.budget().spent;
        let walked = turn.round.walk(&repair.position, steps, &mut follower, turn.rng)?;
        self.learnt = steering.learnt.take();
        repair.position = walked.end;
        repair.made += turn.round.budget().spent - before;
        repair.trials_left = repair.trials_left.saturating_sub(steering.trials.get());
        if walked.best.score() < repair.best.score() {
            repair.best = walked.best;
            repair.gives_up_at = repair.made.saturating_add(repair.patience.max(repair.made));
        }

        let was_led = follower.counts.last().is_some_and(|counts| counts.tried > 0);
        let has_time =
            turn.round.budget().share_used().is_none_or(|used| used < repair.ends_at_share);
        let has_effort = repair.made < repair.gives_up_at && repair.trials_left > 0;
        if was_led && has_time && has_effort && may_be_infeasible(&repair.best) {
            self.current = Some(repair);
        } else {
            turn.admit(repair.best);
        }
        Ok(None)
    }

    fn hear(&mut self, end: &WalkEnd<S, C>, turn: &Turn<'_, S, C, impl Evaluate<S, C>>) {
        let least_trials = match (turn.round.capabilities().weighable, end.kind) {
            (Weighable::Nothing, _) | (_, WalkKind::Restart) => return,
            // An annealing also lowers the soft cost, and so has the first try.
            (Weighable::SoftRules, WalkKind::Opening) => return,
            (Weighable::SoftRules, _) => 0,
            (Weighable::OnlyHardRules, _) => turn.tuning.sweeps(LEAST_TRIALS),
        };
        let (best, size) = (turn.colony.best(), turn.tuning.size as f64);
        if !may_be_infeasible(best) {
            return;
        }
        let memory = MEMORIES[self.count as usize % MEMORIES.len()];
        let doublings = self.count / MEMORIES.len() as u32;
        let patience = (PATIENCE * size * libm::pow(2.0, doublings.into())) as u64;
        let used = turn.round.budget().share_used();
        self.current = Some(Repair {
            position: best.clone(),
            best: best.clone(),
            memory: (memory * size).max(LEAST_MEMORY) as u32,
            made: 0,
            patience,
            gives_up_at: patience,
            trials_left: end.spent.max(least_trials),
            ends_at_share: used.map_or(1.0, |used| used + LARGEST_SHARE * (1.0 - used)),
        });
        self.count += 1;
    }

    fn best(&self) -> Option<&BatOf<S, C>> {
        self.current.as_ref().map(|repair| &repair.best)
    }
}

/// A tracker that wraps a model's may give a cost that does not say whether it is feasible.
fn may_be_infeasible<P: ?Sized + Point, C: Cost>(bat: &Solution<P, C>) -> bool {
    bat.score().cost().is_none_or(|cost| !cost.is_feasible() || cost.exact_violation().is_none())
}

/// Takes every move that the model picks. If that has none, or has had its trials, it descends by random moves.
struct Follower<'a, S> {
    space: &'a S,
    steering: Rc<Steering>,
    most_trials: u64,
    counts: Vec<MoveCounts>,
    /// Whether the model has been asked for this step's move.
    has_asked: bool,
    /// Whether this step's move is the model's.
    is_led: bool,
}

impl<S: SearchSpace, C: Cost> Walker<S, C> for Follower<'_, S> {
    fn propose(
        &mut self,
        _: usize,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Proposal {
        self.is_led = !self.has_asked && self.steering.trials.get() < self.most_trials;
        self.has_asked = true;
        if self.is_led {
            return Proposal::Suggested;
        }
        self.space.draw_move(point, step, rng);
        Proposal::Drawn
    }

    fn choose(
        &mut self,
        _: &S::Point,
        current: &Score<C>,
        _: &[S::Move],
        scores: &[Score<C>],
        _: &mut Rng,
    ) -> Option<usize> {
        self.has_asked = false;
        if !self.is_led {
            return (scores[0] <= *current).then_some(0);
        }
        let suggested = self.counts.last_mut()?;
        suggested.tried += 1;
        suggested.accepted += 1;
        suggested.gained += u64::from(scores[0] < *current);
        Some(0)
    }

    fn moves(&self) -> &[MoveCounts] {
        &self.counts
    }

    fn steering(&self) -> Option<Rc<Steering>> {
        Some(Rc::clone(&self.steering))
    }
}
