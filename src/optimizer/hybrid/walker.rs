//! A flight's steps: proposing moves, judging them, and learning from how they fared.

use super::acceptance::Acceptance;
use super::constants::selection::{CACHE_WARMTH, DRAWS, SUGGESTION_BIAS};
use super::move_cache::MoveCache;
use super::selection::Selection;
use super::{HybridPart, Tuning};
use crate::optimizer::penalty::Penalty;
use crate::optimizer::temperature::passes;
use crate::optimizer::{MoveCounts, Proposal, Round, Walker};
use crate::space::Feedback;
use crate::{Cost, Gap, Rng, Score, SearchSpace};

/// What has been learnt about moves, which passes from one flight to the next.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Experience<M> {
    selection: Selection,
    pub acceptance: Acceptance,
    penalty: Penalty,
    memory: M,
    move_cache: Option<MoveCache>,
}

impl<M: Default> Experience<M> {
    pub fn new(space: &impl SearchSpace, tuning: &Tuning, tracked: bool) -> Self {
        let kinds = 0..space.move_kinds().max(1);
        let mut biases: Vec<_> = kinds.map(|kind| space.move_bias(kind)).collect();
        biases.extend(tracked.then(|| SUGGESTION_BIAS * biases.iter().sum::<f64>()));
        let moves = space.size().saturating_mul(space.branching()).saturating_mul(4);
        // A tracked move is priced about as quickly as it is looked up.
        let cached = !tracked && tuning.uses(HybridPart::Echoes);
        let (acceptance, penalty, memory) = Default::default();
        let move_cache = cached.then(|| MoveCache::new(moves));
        Self { selection: Selection::new(&biases), acceptance, penalty, memory, move_cache }
    }

    /// The same, as after a flight.
    pub fn at_rest(&self) -> Self
    where
        M: Clone,
    {
        let mut rested = self.clone();
        rested.acceptance.descend();
        rested.acceptance.calibrated = true;
        rested
    }
}

pub(super) struct MoveControl<'a, S: SearchSpace> {
    space: &'a S,
    tuning: &'a Tuning,
    experience: &'a mut Experience<S::Memory>,
    /// The kind and the key of the move in each slot.
    proposed: Vec<(usize, Option<u64>)>,
    counts: Vec<MoveCounts>,
    /// How many kinds are the space's own. One more is the tracker's suggestion.
    kinds: usize,
    /// A mask of the refusals that the memory skips: 7 in 8, if a step is as cheap as learning.
    unlearnt: u64,
    ties: u64,
}

impl<'a, S: SearchSpace> MoveControl<'a, S> {
    pub fn new<C: Cost>(
        space: &'a S,
        tuning: &'a Tuning,
        experience: &'a mut Experience<S::Memory>,
        round: &impl Round<S, C>,
    ) -> Self {
        let counts = vec![MoveCounts::default(); experience.selection.kinds()];
        let (proposed, kinds) = (vec![(0, None); round.batch()], space.move_kinds());
        let unlearnt = if round.is_tracked() { 7 } else { 0 };
        Self { space, tuning, experience, proposed, counts, kinds, unlearnt, ties: 0 }
    }

    pub fn gains_and_ties(&self) -> (u64, u64) {
        (self.counts.iter().map(|kind| kind.gained).sum(), self.ties)
    }

    /// Whether `score` is worse than `current`, and how far apart they are.
    #[inline(always)]
    fn compare<C: Cost>(&mut self, score: &Score<C>, current: &Score<C>) -> (bool, Gap) {
        let (order, gap) = self.experience.penalty.compare(score, current);
        if gap.exceeds_roundings(2.0) { (order.is_gt(), gap) } else { (false, Gap::new(0.0)) }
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
            return Proposal::Suggested;
        }
        for _ in 0..DRAWS {
            self.space.aim_move(kind, point, memory, step, rng);
            let Some(move_cache) = move_cache else { break };
            let key = self.space.move_key(point, step);
            self.proposed[slot].1 = key;
            // The benefit of the doubt: it is tried as often as it would pass if it were warmer.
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
        let (mut choice, Experience { acceptance, penalty, .. }) = (None, &mut *self.experience);
        acceptance.warm(steps.len() as f64, C::LEVELS);
        penalty.note(current);
        for (slot, (step, score)) in steps.iter().zip(scores).enumerate() {
            let ((worse, gap), (kind, key)) = (self.compare(score, current), self.proposed[slot]);
            let Experience { selection, acceptance, memory, move_cache, .. } = self.experience;
            selection.tried(kind);
            let accepted = !worse || acceptance.accepts(gap, rng);
            self.counts[kind].tried += 1;
            let is_lesson = self.counts[kind].tried & self.unlearnt == 0 || accepted;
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
                choice = choice.filter(|&best| scores[best] <= *score).or(Some(slot));
            }
        }
        choice
    }

    fn moves(&self) -> &[MoveCounts] {
        &self.counts
    }
}
