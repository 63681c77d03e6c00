//! Steering a flight, move by move.

use super::bandit::Bandit;
use super::echoes::Echoes;
use crate::extend::Feedback;
use crate::optimizer::thermostat::Thermostat;
use crate::optimizer::{Proposal, Walker};
use crate::{Cost, Rng, Score, SearchSpace};

/// What the colony has learnt about moves, which every flight uses and adds to.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Senses<M> {
    pub bandit: Bandit,
    memory: M,
    echoes: Option<Echoes>,
    /// The mean change of a recent accepted move, by which a tie is rewarded.
    usual_change: f64,
}

impl<M: Default> Senses<M> {
    pub fn new(space: &impl SearchSpace, tracked: bool) -> Self {
        let moves = space.size().saturating_mul(space.branching()).saturating_mul(8.0_f64 as usize);
        Self {
            // A tracker's suggestions are one more kind.
            bandit: Bandit::new(
                (0..space.move_kinds().max(1))
                    .map(|kind| space.move_bias(kind))
                    .chain(tracked.then_some(10.0_f64)),
                if space.branching() > 1 { 0.1_f64 } else { 0.03_f64 },
            ),
            memory: M::default(),
            // A tracked move is priced about as quickly as it is looked up.
            echoes: (!tracked && 1.0_f64 > 0.0).then(|| Echoes::new(moves)),
            usual_change: 0.0,
        }
    }
}

pub(super) struct Pilot<'a, S: SearchSpace> {
    space: &'a S,
    senses: &'a mut Senses<S::Memory>,
    thermostat: &'a mut Thermostat,
    /// The kind and key of the move in each slot.
    proposed: Vec<(usize, Option<u64>)>,
}

impl<'a, S: SearchSpace> Pilot<'a, S> {
    pub fn new(
        space: &'a S,
        senses: &'a mut Senses<S::Memory>,
        thermostat: &'a mut Thermostat,
        batch: usize,
    ) -> Self {
        Self { space, senses, thermostat, proposed: vec![(0, None); batch] }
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
        self.proposed[slot] = (kind, None);
        if kind >= self.space.move_kinds() {
            return Proposal::Suggested;
        }
        loop {
            self.space.aim_move(kind, point, memory, step, rng);
            let Some(echoes) = echoes else { break };
            let Some(key) = self.space.move_key(point, step) else { break };
            self.proposed[slot].1 = Some(key);
            let (rise, temperature) =
                (echoes.recall(key), self.thermostat.temperature(C::LEVELS - 1));
            if rise <= 1e-290 {
                break;
            }
            let excess = rise / (temperature * 1.3_f64) - 1.0_f64;
            let retry = if excess > 6.0 { 0.0 } else { libm::exp(-excess) };
            if rng.chance(retry.max(0.05_f64)) {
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
        let Senses { bandit, memory, echoes, usual_change } = self.senses;
        let mut choice = None;
        for (slot, (step, score)) in steps.iter().zip(scores).enumerate() {
            let (gap, worse) = (score.gap(current), score > current);
            let tie = !gap.exceeds_roundings(2.0);
            let (kind, key) = self.proposed[slot];
            let old = echoes.as_ref().zip(key).is_some_and(|(e, key)| {
                let r = e.recall(key);
                r > 0.0 && r < 1e-290
            });
            let accepted =
                tie || !worse || self.thermostat.accepts(gap, if old { 0.3_f64 } else { 1.0 }, rng);
            let novelty = if old { 0.4_f64 } else { 1.0 };
            let change = if tie {
                0.0
            } else if worse {
                gap.size
            } else {
                -gap.size
            };
            self.space.learn(memory, point, step, Feedback::new(change, accepted));
            if let (Some(echoes), Some(key)) = (echoes.as_mut(), key) {
                let rise = if gap.level + 1 < C::LEVELS { f64::MAX } else { gap.size };
                echoes.note(key, if accepted { 1e-300 } else { rise });
            }
            if !accepted {
                continue;
            }
            if tie {
                bandit.reward(kind, novelty * 0.05_f64 * *usual_change);
            } else if gap.size.is_finite() {
                let size = if *usual_change > 0.0 {
                    gap.size.min(10.0_f64 * *usual_change)
                } else {
                    gap.size
                };
                *usual_change +=
                    (size - *usual_change) * if *usual_change > 0.0 { 0.05 } else { 1.0 };
                bandit.reward(kind, novelty * if worse { size * 1.0_f64 } else { size });
            }
            if choice.is_none_or(|best| *score < scores[best]) {
                choice = Some(slot);
            }
        }
        choice
    }
}
