//! A walk's steps: proposing moves, judging them, and learning from how they fared.

mod acceptance;
mod move_cache;
mod selection;

use std::hint::select_unpredictable;
use std::rc::Rc;

pub use acceptance::Acceptance;
use acceptance::{TOLERANCES, Tolerances};
use move_cache::MoveCache;
use selection::Selection;

use super::{HybridPart, Tuning};
use crate::objective::{Request, Steering};
use crate::optimizer::penalty::Penalty;
use crate::optimizer::walk::Skim;
use crate::optimizer::{Evaluate, MoveCounts, Proposal, ProposalNote, Walker};
use crate::space::Feedback;
use crate::{Cost, Gap, Rng, Score, SearchSpace};

/// How much more often a tracker's suggestion is drawn than all of the space's moves.
const SUGGESTION_BIAS: f64 = 10.0;

/// The move cache has this many entries for each move from a point.
const CACHE_ENTRIES_PER_MOVE: usize = 4;

/// The most draws for one step, while the move cache advises against them.
const MOST_DRAWS: usize = 3;

/// After so many accepted moves in a row, as on a wide plateau, the cache has little to pass over. It then
/// rests until a move is refused.
const ACCEPTED_UNTIL_REST: u32 = 12;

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
            selection: Selection::new(&biases, is_tracked),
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
    proposed: Vec<ProposalNote>,
    counts: Vec<MoveCounts>,
    /// How many kinds are the space's own. The next is the tracker's suggestion, and any more are the user's.
    kinds: usize,
    /// What tells a model which of those to write, if it has a choice.
    steering: Option<Rc<Steering>>,
    is_tracked: bool,
    tolerances: &'static Tolerances,
    /// The moves of the present kind that were screened out, of which `experience` has not heard yet.
    screened: u32,
    /// The tolerance that has been drawn for this turn's move, if that has passed the screening.
    tolerance: Option<f64>,
    accepted_in_a_row: u32,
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
            is_tracked,
            tolerances: &TOLERANCES,
            screened: 0,
            tolerance: None,
            accepted_in_a_row: 0,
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

    /// Tells the experience of the moves that were screened out, and of so many `more` that are to be judged
    /// now, for a cost of so many `levels`.
    #[inline]
    fn enter_moves(&mut self, more: u32, levels: usize) {
        let screened = std::mem::take(&mut self.screened);
        if self.is_tracked {
            self.experience.selection.tried(self.proposed[0].0, screened);
        }
        self.experience.acceptance.warm((screened + more).into(), levels);
    }

    /// The temperature at which tracked moves are screened, if they are. The last move of a streak is not,
    /// so that the space learns from some refusals too.
    #[inline]
    fn screening_temperature(&self, levels: usize) -> Option<f64> {
        let Experience { selection, acceptance, .. } = &self.experience;
        (self.is_tracked && acceptance.is_calibrated && selection.streak_left() > 0)
            .then(|| acceptance.temperature(levels - 1))
    }

    /// Whether `score` is too far above `current` to need judging. If not, its tolerance is kept for that.
    #[inline(always)]
    fn screens_out<C: Cost>(
        &mut self,
        score: &Score<C>,
        current: &Score<C>,
        temperature: f64,
        rng: &mut Rng,
    ) -> bool {
        let tolerance = self.tolerances.draw(rng);
        let (order, gap) = score.compare(current);
        // A change in a violation is for the penalty to judge.
        let is_plain = gap.level + 1 == C::LEVELS && C::CONSTRAINTS == 1 && score.cost().is_some();
        let bar = tolerance * temperature + TIE_ROUNDINGS * gap.rounding;
        // Sizes are ordered as their bits are. A branch on the order would be hard to predict.
        let bar = select_unpredictable(order.is_gt(), bar.to_bits(), u64::MAX);
        if is_plain && gap.size.to_bits() > bar {
            self.experience.penalty.note(current);
            return true;
        }
        self.tolerance = Some(tolerance);
        false
    }

    /// Counts so many `moves` of the present kind that were screened out.
    #[inline]
    fn count_screened(&mut self, moves: u32) {
        self.screened += moves;
        self.counts[self.proposed[0].0].tried += u64::from(moves);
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
        if self.experience.selection.streak_left() == 0 && self.screened > 0 {
            self.enter_moves(0, C::LEVELS);
        }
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
        let is_cache_resting = self.accepted_in_a_row >= ACCEPTED_UNTIL_REST;
        let (Some(move_cache), false) = (move_cache, is_cache_resting) else {
            self.space.aim_move(kind, point, memory, step, rng);
            return Proposal::Drawn;
        };
        // A move that was refused is tried again as often as a somewhat smaller rise would pass.
        let bar = (1.0 + self.tolerances.draw(rng)) * acceptance.temperature(C::LEVELS - 1);
        for draw in 1..=MOST_DRAWS {
            self.space.aim_move(kind, point, memory, step, rng);
            let key = self.space.move_key(point, step);
            self.proposed[slot].1 = key;
            if draw == MOST_DRAWS || key.is_none_or(|key| move_cache.recall(key) <= bar) {
                break;
            }
        }
        Proposal::Drawn
    }

    #[inline(always)]
    fn skim(&mut self, mut cost: C, mut skim: Skim<'_, S, C>) -> Option<C> {
        let Some(temperature) = self.screening_temperature(C::LEVELS) else { return Some(cost) };
        let most = u64::from(self.experience.selection.streak_left()).min(skim.room) as u32;
        let (kind, direction) = (self.proposed[0].0, skim.current.direction());
        let mut screened = 0;
        let last = loop {
            let score = Score::new(cost.clone(), direction);
            if screened == most || !self.screens_out(&score, skim.current, temperature, skim.rng) {
                break Some(cost);
            }
            screened += 1;
            let mut proposal = Proposal::Suggested;
            if kind < self.kinds {
                let memory = &mut self.experience.memory;
                self.space.aim_move(kind, skim.point, memory, skim.step, skim.rng);
                proposal = Proposal::Drawn;
            }
            let Some(next) = skim.price(proposal) else { break None };
            cost = next;
        };
        self.experience.selection.skip(screened);
        self.count_screened(screened);
        last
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
        // The walk must be the same whether or not its pricer skims.
        if self.tolerance.is_none()
            && let Some(temperature) = self.screening_temperature(C::LEVELS)
            && let [score] = scores
            && self.screens_out(score, current, temperature, rng)
        {
            self.count_screened(1);
            return None;
        }
        self.enter_moves(steps.len() as u32, C::LEVELS);
        self.experience.penalty.note(current);
        let mut choice = None;
        for (slot, (step, score)) in steps.iter().zip(scores).enumerate() {
            let (worse, gap) = self.compare(score, current);
            let (kind, key) = self.proposed[slot];
            self.experience.selection.tried(kind, 1);
            let tolerance = self.tolerance.take().unwrap_or_else(|| self.tolerances.draw(rng));
            if worse {
                self.experience.acceptance.met(gap);
            }
            let accepted = !worse | self.experience.acceptance.tolerates(gap, tolerance);
            self.counts[kind].tried += 1;
            if self.tuning.uses(HybridPart::Memory) {
                let feedback = Feedback::new(if worse { gap.size } else { -gap.size }, accepted);
                self.space.learn(&mut self.experience.memory, point, step, feedback);
            }
            if let Some((move_cache, key)) = self.experience.move_cache.as_mut().zip(key) {
                // Rises are in the units of the last level, where none matches one at an earlier.
                let rise = if gap.level + 1 < C::LEVELS { f64::INFINITY } else { gap.size };
                move_cache.note(key, if accepted { 0.0 } else { rise });
            }
            self.accepted_in_a_row = if accepted { self.accepted_in_a_row + 1 } else { 0 };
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

    fn note_proposal(&self) -> ProposalNote {
        self.proposed[0]
    }

    fn recall_proposal(&mut self, note: ProposalNote) {
        self.proposed[0] = note;
    }

    fn prefers(&mut self, score: &Score<C>, current: &Score<C>) -> bool {
        self.experience.penalty.compare(score, current).0.is_lt()
    }

    fn steering(&self) -> Option<Rc<Steering>> {
        self.steering.clone()
    }
}
