//! The steps of a weighted annealing.

use std::rc::Rc;

use super::{Heat, Sharing, losses};
use crate::objective::{Adjustment, Request, Steering};
use crate::optimizer::temperature::passes;
use crate::optimizer::{MoveCounts, Proposal, Walker};
use crate::space::Feedback;
use crate::{Cost, Rng, Score, SearchSpace};

/// The most proposals of one kind in a row.
const BATCH: u64 = 100;

/// A batch ends early after so many proposals in a row that come to nothing.
const MOST_MISSES_OF_A_KIND: u32 = 8;

/// After so many such proposals in all, a move of the space's own is tried, before the driver gives up.
const MOST_MISSES: u32 = 32;

/// The work of a proposal and of an evaluation, besides that of the model.
const PROPOSAL_WORK: f64 = 4.0;
const EVALUATION_WORK: f64 = 6.0;

/// The steps between two adjustments of the weights, unless a run would then have too few or too many.
const USUAL_INTERVAL: f64 = 500.0;
const FEWEST_ADJUSTMENTS: f64 = 1e3;
const MOST_ADJUSTMENTS: f64 = 1e5;

/// An accepted move earns its kind the size of its change in temperatures, up to this many.
const LARGEST_REWARD: f64 = 1e3;

/// The space learns from one refusal in this many.
const REFUSALS_PER_LESSON: u64 = 8;

/// The part of a change in the `whole` violation that is not the `model`'s, and so has no weight. A tracker
/// that wraps the model's may add rules of its own. If it gives less than the model, it has only rescaled that.
#[inline]
fn unweighed(whole: f64, model: f64) -> f64 {
    if (model.min(0.0)..=model.max(0.0)).contains(&whole) { 0.0 } else { whole - model }
}

/// The proposals of one kind that are under way.
#[derive(Default)]
struct Batch {
    kind: usize,
    left: u32,
    reward: f64,
    /// The work so far, besides that of the model.
    work: f64,
    /// The model's work before it.
    began_at: u64,
}

pub struct WeightedWalker<'a, S: SearchSpace> {
    space: &'a S,
    memory: &'a mut S::Memory,
    heat: &'a mut Heat,
    sharing: &'a mut Sharing,
    steering: &'a Rc<Steering>,
    /// The counts of the space's kinds, of the model's suggestions, and of its neighbourhoods.
    counts: Vec<MoveCounts>,
    batch: Batch,
    /// The proposals since the last evaluation.
    proposals: u32,
    temperature: f64,
    price: f64,
    /// The steps between two adjustments, and the share of the run that they make.
    interval: u64,
    share: f64,
    until_adjustment: u64,
}

impl<'a, S: SearchSpace> WeightedWalker<'a, S> {
    /// A walker for one round of a run of `length` evaluations.
    pub fn new(
        space: &'a S,
        memory: &'a mut S::Memory,
        heat: &'a mut Heat,
        sharing: &'a mut Sharing,
        steering: &'a Rc<Steering>,
        length: f64,
    ) -> Self {
        let interval =
            USUAL_INTERVAL.clamp(length / MOST_ADJUSTMENTS, length / FEWEST_ADJUSTMENTS).ceil();
        let (temperature, price) = (heat.temperature(), heat.price());
        steering.adjustment.set(Some(Adjustment { temperature, price, ..Adjustment::default() }));
        Self {
            space,
            memory,
            steering,
            counts: vec![MoveCounts::default(); sharing.kinds()],
            batch: Batch::default(),
            proposals: 0,
            temperature,
            price,
            interval: interval as u64,
            share: interval / length,
            until_adjustment: interval as u64,
            heat,
            sharing,
        }
    }

    #[cold]
    fn begin_batch(&mut self, rng: &mut Rng) {
        let (work, own_kinds) = (self.steering.work.get(), self.space.move_kinds());
        let Batch { kind, reward, work: own_work, began_at, .. } = self.batch;
        if own_work > 0.0 {
            self.sharing.credit(kind, reward, own_work + work.saturating_sub(began_at) as f64);
        }
        let kind = if self.proposals < MOST_MISSES {
            self.sharing.draw(rng)
        } else {
            rng.below(own_kinds)
        };
        let left = self.interval.min(BATCH) as u32;
        self.batch = Batch { kind, left, reward: 0.0, work: 0.0, began_at: work };
        let neighbourhood = kind.checked_sub(own_kinds + 1);
        self.steering
            .request
            .set(neighbourhood.map_or(Request::Suggestion, Request::Neighbourhood));
    }

    #[cold]
    fn adjust(&mut self, is_feasible: bool) {
        self.until_adjustment = self.interval;
        let adjustment = self.heat.advance(self.share, is_feasible);
        self.steering.adjustment.set(Some(adjustment));
        self.temperature = adjustment.temperature;
        self.price = adjustment.price;
    }
}

impl<S: SearchSpace, C: Cost> Walker<S, C> for WeightedWalker<'_, S> {
    #[inline(always)]
    fn propose(
        &mut self,
        _: usize,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Proposal {
        self.proposals += 1;
        if self.batch.left == 0 || self.proposals.is_multiple_of(MOST_MISSES_OF_A_KIND) {
            self.begin_batch(rng);
        }
        self.batch.left -= 1;
        self.batch.work += PROPOSAL_WORK;
        if self.batch.kind >= self.space.move_kinds() {
            return Proposal::Suggested;
        }
        self.space.aim_move(self.batch.kind, point, self.memory, step, rng);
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
        self.proposals = 0;
        self.batch.work += EVALUATION_WORK;
        self.until_adjustment -= 1;
        if self.until_adjustment == 0 {
            self.adjust(current.cost().is_some_and(C::is_feasible));
        }
        let effect = self.steering.effect.take();
        let counts = &mut self.counts[self.batch.kind];
        counts.tried += 1;
        let Some([violation, value]) = losses(&scores[0], current) else {
            return (scores[0] < *current).then_some(0);
        };
        let weighted = effect.weighted + unweighed(violation, effect.violation);
        let loss = value + effect.guidance + self.price * weighted;
        let is_accepted = loss <= 0.0 || passes(loss, self.temperature, rng);
        let is_own = self.batch.kind < self.space.move_kinds();
        if is_own
            && !loss.is_nan()
            && (is_accepted || counts.tried.is_multiple_of(REFUSALS_PER_LESSON))
        {
            self.space.learn(self.memory, point, &steps[0], Feedback::new(loss, is_accepted));
        }
        if !is_accepted {
            return None;
        }
        counts.accepted += 1;
        counts.gained += u64::from(scores[0] < *current);
        self.batch.reward += (loss.abs() / self.temperature).min(LARGEST_REWARD);
        Some(0)
    }

    fn moves(&self) -> &[MoveCounts] {
        &self.counts
    }

    fn steering(&self) -> Option<Rc<Steering>> {
        Some(Rc::clone(self.steering))
    }
}
