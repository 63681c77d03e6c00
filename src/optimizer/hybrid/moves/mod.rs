//! A walk's steps: proposing moves, judging them, and learning from how they fared.

mod acceptance;
mod move_cache;
mod selection;

use std::rc::Rc;

pub use acceptance::Acceptance;
use move_cache::MoveCache;
use selection::Selection;

use super::{HybridPart, Tuning};
use crate::objective::{Request, Steering};
use crate::optimizer::penalty::Penalty;
use crate::optimizer::temperature::passes;
use crate::optimizer::{Evaluate, MoveCounts, Proposal, Walker};
use crate::space::Feedback;
use crate::{Cost, Gap, Rng, Score, SearchSpace};

/// How much more often a tracker's suggestion is drawn than all of the space's moves.
const SUGGESTION_BIAS: f64 = 10.0;

/// The move cache has this many entries for each move from a point.
const CACHE_ENTRIES_PER_MOVE: usize = 4;

/// The most draws for one step, while the move cache advises against them.
const MOST_DRAWS: usize = 4;

/// The cache judges a refused move as if the temperature were this many times as high.
const CACHE_WARMTH: f64 = 1.8;

/// A tracked step is as cheap as learning from it, so the space learns from only one refusal in
/// this many. It is a power of two.
const TRACKED_REFUSALS_PER_LESSON: u64 = 8;

/// A change of up to this many roundings is a tie.
const TIE_ROUNDINGS: f64 = 2.0;

/// What has been learnt about moves, which passes from one walk to the next.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Experience<M> {
    selection: Selection,
    pub acceptance: Acceptance,
    penalty: Penalty,
    pub memory: M,
    move_cache: Option<MoveCache>,
}

impl<M> Experience<M> {
    pub fn new<S: SearchSpace<Memory = M>, C: Cost>(
        space: &S,
        tuning: &Tuning,
        round: &impl Evaluate<S, C>,
    ) -> Self
    where
        M: Default,
    {
        let is_tracked = round.capabilities().is_tracked;
        let mut biases = Vec::new();
        for kind in 0..space.move_kinds().max(1) {
            biases.push(space.move_bias(kind));
        }
        if is_tracked {
            let all: f64 = biases.iter().sum();
            biases.push(SUGGESTION_BIAS * all);
            // Each of the user's own moves is at first drawn as often as all of the space's.
            biases.resize(biases.len() + round.capabilities().own_moves, all);
        }
        let moves = space.size().saturating_mul(space.branching());
        // A tracked move is priced about as quickly as it is looked up.
        let has_cache = !is_tracked && tuning.uses(HybridPart::Echoes);
        Self {
            selection: Selection::new(&biases),
            acceptance: Acceptance::default(),
            penalty: Penalty::default(),
            memory: M::default(),
            move_cache: has_cache
                .then(|| MoveCache::new(moves.saturating_mul(CACHE_ENTRIES_PER_MOVE))),
        }
    }

    /// A copy that is as after the end of a run: calibrated, and accepting no rise.
    pub fn at_rest(&self) -> Self
    where
        M: Clone,
    {
        let mut rested = self.clone();
        rested.acceptance.descend();
        rested.acceptance.is_calibrated = true;
        rested
    }
}

/// The walker of every annealing run and descent.
pub struct MoveControl<'a, S: SearchSpace> {
    space: &'a S,
    tuning: &'a Tuning,
    experience: &'a mut Experience<S::Memory>,
    /// The kind and the key of the move in each slot.
    proposed: Vec<(usize, Option<u64>)>,
    counts: Vec<MoveCounts>,
    /// How many kinds are the space's own. The next is the tracker's suggestion, and any more are the user's.
    kinds: usize,
    /// What tells a model which of those to write, if it has a choice.
    steering: Option<Rc<Steering>>,
    /// The space learns from a refusal only if the kind's count of tries has none of these bits.
    lesson_mask: u64,
    /// The moves that were accepted and changed nothing.
    pub ties: u64,
}

impl<'a, S: SearchSpace> MoveControl<'a, S> {
    pub fn new<C: Cost>(
        space: &'a S,
        tuning: &'a Tuning,
        experience: &'a mut Experience<S::Memory>,
        round: &impl Evaluate<S, C>,
    ) -> Self {
        let is_tracked = round.capabilities().is_tracked;
        Self {
            space,
            tuning,
            proposed: vec![(0, None); round.budget().batch],
            counts: vec![MoveCounts::default(); experience.selection.kinds()],
            experience,
            kinds: space.move_kinds(),
            steering: (round.capabilities().own_moves > 0).then(Rc::default),
            lesson_mask: if is_tracked { TRACKED_REFUSALS_PER_LESSON - 1 } else { 0 },
            ties: 0,
        }
    }

    /// The moves that gained.
    pub fn gains(&self) -> u64 {
        self.counts.iter().map(|kind| kind.gained).sum()
    }

    /// Whether `score` is worse than `current`, and how far apart they are.
    #[inline(always)]
    fn compare<C: Cost>(&mut self, score: &Score<C>, current: &Score<C>) -> (bool, Gap) {
        let (order, gap) = self.experience.penalty.compare(score, current);
        if gap.exceeds_roundings(TIE_ROUNDINGS) {
            (order.is_gt(), gap)
        } else {
            (false, Gap::new(0.0))
        }
    }

    /// Notes an accepted move of this `kind`.
    #[inline]
    fn credit(&mut self, kind: usize, worse: bool, gap: Gap) {
        self.counts[kind].accepted += 1;
        if gap.size == 0.0 {
            self.ties += 1;
            return;
        }
        let Experience { selection, acceptance, .. } = self.experience;
        if worse {
            acceptance.rose(gap);
        } else {
            acceptance.gained(gap);
            self.counts[kind].gained += 1;
        }
        if self.tuning.uses(HybridPart::Bandit) && gap.size.is_finite() {
            selection.reward(kind, gap.size, acceptance.is_descending());
        }
    }
}

impl<S: SearchSpace, C: Cost> Walker<S, C> for MoveControl<'_, S> {
    #[inline(always)]
    fn propose(
        &mut self,
        slot: usize,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Proposal {
        let Experience { selection, acceptance, memory, move_cache, .. } = self.experience;
        let kind = selection.next(acceptance.is_descending(), rng);
        self.proposed[slot] = (kind, None);
        if kind >= self.kinds {
            if let Some(steering) = &self.steering {
                let own = (kind - self.kinds).checked_sub(1);
                steering.request.set(own.map_or(Request::Suggestion, Request::Neighbourhood));
            }
            return Proposal::Suggested;
        }
        for _ in 0..MOST_DRAWS {
            self.space.aim_move(kind, point, memory, step, rng);
            let Some(move_cache) = move_cache else { break };
            let key = self.space.move_key(point, step);
            self.proposed[slot].1 = key;
            // A move that was refused is tried again as often as it would pass at a higher temperature.
            let warmer = CACHE_WARMTH * acceptance.temperature(C::LEVELS - 1);
            let refused = key.and_then(|key| move_cache.recall(key));
            if refused.is_none_or(|rise| rise <= warmer || passes(rise - warmer, warmer, rng)) {
                break;
            }
        }
        Proposal::Drawn
    }

    #[inline(always)]
    fn choose(
        &mut self,
        point: &S::Point,
        current: &Score<C>,
        steps: &[S::Move],
        scores: &[Score<C>],
        rng: &mut Rng,
    ) -> Option<usize> {
        self.experience.acceptance.warm(steps.len() as f64, C::LEVELS);
        self.experience.penalty.note(current);
        let mut choice = None;
        for (slot, (step, score)) in steps.iter().zip(scores).enumerate() {
            let (worse, gap) = self.compare(score, current);
            let (kind, key) = self.proposed[slot];
            let Experience { selection, acceptance, memory, move_cache, .. } = self.experience;
            selection.tried(kind);
            let accepted = !worse || acceptance.accepts(gap, rng);
            self.counts[kind].tried += 1;
            let is_lesson = self.counts[kind].tried & self.lesson_mask == 0 || accepted;
            if is_lesson && self.tuning.uses(HybridPart::Memory) {
                let change = if worse { gap.size } else { -gap.size };
                self.space.learn(memory, point, step, Feedback::new(change, accepted));
            }
            if let Some((move_cache, key)) = move_cache.as_mut().zip(key) {
                // Rises are in the units of the last level, where none matches one at an earlier.
                let rise = if gap.level + 1 < C::LEVELS { f64::INFINITY } else { gap.size };
                move_cache.note(key, if accepted { 0.0 } else { rise });
            }
            if accepted {
                self.credit(kind, worse, gap);
                if choice.is_none_or(|best: usize| *score < scores[best]) {
                    choice = Some(slot);
                }
            }
        }
        choice
    }

    fn moves(&self) -> &[MoveCounts] {
        &self.counts
    }

    fn steering(&self) -> Option<Rc<Steering>> {
        self.steering.clone()
    }
}
