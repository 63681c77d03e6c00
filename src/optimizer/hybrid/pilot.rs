//! Steering a flight, move by move.

use super::bandit::Bandit;
use super::echoes::{Echo, Echoes};
use super::terrain::Terrain;
use super::{HybridPart, Tuning};
use crate::optimizer::thermostat::{Thermostat, passes};
use crate::optimizer::{Proposal, Walker};
use crate::space::Feedback;
use crate::{Cost, Gap, Rng, Score, SearchSpace};

/// A tracker's suggestions start out this many times as likely as all of the space's moves.
const SUGGESTION_BIAS: f64 = 10.0;

/// A move made lately earns this share of what a novel one does.
const STALE_REWARD: f64 = 0.2;

/// A feasible bat stays feasible until it has been stuck for this many moves a variable. The way
/// back takes no heed of the value, so leaving undoes much of its work.
const PATIENCE_WITH_WALLS: u64 = 5;

/// Passing over a move costs no evaluation, but it costs time; and echoes go out of date.
const MOST_DRAWS: usize = 4;

/// What has been learnt about moves, which passes from one flight to the next.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Senses<M> {
    bandit: Bandit,
    memory: M,
    echoes: Option<Echoes>,
    pub terrain: Terrain,
}

impl<M: Default> Senses<M> {
    pub fn new(space: &impl SearchSpace, tuning: &Tuning, tracked: bool) -> Self {
        let biases = (0..space.move_kinds().max(1)).map(|kind| space.move_bias(kind));
        let suggestions = tracked.then(|| SUGGESTION_BIAS * biases.clone().sum::<f64>());
        let moves = space.size().saturating_mul(space.branching()).saturating_mul(4);
        Self {
            bandit: Bandit::new(biases.chain(suggestions)),
            memory: M::default(),
            // A tracked move is priced about as quickly as it is looked up.
            echoes: (!tracked && tuning.uses(HybridPart::Echoes)).then(|| Echoes::new(moves)),
            terrain: Terrain::default(),
        }
    }
}

/// What the pilot knew of a move when it proposed it.
#[derive(Clone, Copy, Default)]
struct Proposed {
    kind: usize,
    key: Option<u64>,
    /// It was accepted last time too. Such moves rattle to and fro, and lead nowhere.
    stale: bool,
}

pub(super) struct Pilot<'a, S: SearchSpace> {
    space: &'a S,
    tuning: &'a Tuning,
    senses: &'a mut Senses<S::Memory>,
    thermostat: &'a mut Thermostat,
    proposed: Vec<Proposed>,
}

impl<'a, S: SearchSpace> Pilot<'a, S> {
    pub fn new(
        space: &'a S,
        tuning: &'a Tuning,
        senses: &'a mut Senses<S::Memory>,
        thermostat: &'a mut Thermostat,
        batch: usize,
    ) -> Self {
        Self { space, tuning, senses, thermostat, proposed: vec![Proposed::default(); batch] }
    }

    /// Tells every sense how one move fared.
    #[inline]
    fn learn(
        &mut self,
        slot: usize,
        point: &S::Point,
        step: &S::Move,
        feedback: Feedback,
        rise: f64,
    ) {
        let (senses, Proposed { kind, key, stale }) = (&mut *self.senses, self.proposed[slot]);
        if self.tuning.uses(HybridPart::Memory) {
            self.space.learn(&mut senses.memory, point, step, feedback);
        }
        if let Some((echoes, key)) = senses.echoes.as_mut().zip(key) {
            echoes.note(key, if feedback.accepted { Echo::Accepted } else { Echo::Refused(rise) });
        }
        if feedback.accepted && self.tuning.uses(HybridPart::Bandit) {
            let reward = senses.terrain.reward(feedback.change.abs(), !self.thermostat.is_silent());
            senses.bandit.reward(kind, if stale { STALE_REWARD * reward } else { reward });
        }
        senses.terrain.note_move(feedback, !stale);
    }

    /// How far `score` is from `current`: endlessly far, if it breaks a constraint
    /// while the bat can still get on without.
    #[inline]
    fn gap<C: Cost>(&self, score: &Score<C>, current: &Score<C>) -> Gap {
        let is_feasible = |score: &Score<C>| score.cost().is_some_and(C::is_feasible);
        let barred = !is_feasible(score)
            && is_feasible(current)
            && self.senses.terrain.idle < PATIENCE_WITH_WALLS * self.space.size() as u64;
        if barred { Gap::new(f64::INFINITY) } else { score.gap(current) }
    }

    /// Whether to take a move that is worse by `gap`.
    #[inline]
    fn climbs<C: Cost>(&mut self, gap: Gap, novel: bool, rng: &mut Rng) -> bool {
        let (terrain, last) = (&mut self.senses.terrain, C::LEVELS - 1);
        if gap.level == last || gap.size.is_infinite() {
            terrain.note_rise(gap.size, self.tuning.binary);
        }
        // A wall counts as a refusal, up to the temperature at which most other moves pass.
        if gap.size.is_infinite() && self.thermostat.temperature(last) < terrain.usual_rise {
            self.thermostat.refuse(last);
        }
        self.thermostat.accepts(gap, novel, rng)
    }
}

impl<S: SearchSpace, C: Cost> Walker<S, C> for Pilot<'_, S> {
    #[inline]
    fn propose(
        &mut self,
        slot: usize,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Proposal {
        let Senses { bandit, memory, echoes, .. } = self.senses;
        let kind = bandit.draw(rng);
        self.proposed[slot] = Proposed { kind, key: None, stale: false };
        if kind >= self.space.move_kinds() {
            return Proposal::Suggested;
        }
        for passes_left in (0..MOST_DRAWS).rev() {
            self.space.aim_move(kind, point, memory, step, rng);
            let Some(echoes) = echoes else { break };
            let key = self.space.move_key(point, step);
            let echo = key.and_then(|key| echoes.recall(key));
            self.proposed[slot] = Proposed { kind, key, stale: echo == Some(Echo::Accepted) };
            let Some(Echo::Refused(rise)) = echo else { break };
            // The benefit of the doubt: it is tried as often as it would pass if it were warmer.
            let warmer = 1.5 * self.thermostat.temperature(C::LEVELS - 1);
            if passes_left == 0 || passes(rise - warmer, warmer, rng) {
                break;
            }
            self.thermostat.refuse(C::LEVELS - 1);
        }
        Proposal::Drawn
    }

    #[inline]
    fn choose(
        &mut self,
        point: &S::Point,
        current: &Score<C>,
        steps: &[S::Move],
        scores: &[Score<C>],
        rng: &mut Rng,
    ) -> Option<usize> {
        let mut choice = None;
        for (slot, (step, score)) in steps.iter().zip(scores).enumerate() {
            let gap = self.gap(score, current);
            let size = if gap.exceeds_roundings(2.0) { gap.size } else { 0.0 };
            let change = if score > current { size } else { -size };
            let accepted = change <= 0.0 || self.climbs::<C>(gap, !self.proposed[slot].stale, rng);
            // Echoes are in the units of the last level, where no rise matches one at an earlier.
            let rise = if gap.level + 1 < C::LEVELS { f64::INFINITY } else { size };
            self.learn(slot, point, step, Feedback::new(change, accepted), rise);
            if accepted && choice.is_none_or(|best| *score < scores[best]) {
                choice = Some(slot);
            }
        }
        choice
    }
}
