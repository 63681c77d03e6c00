//! Filling in the front from its own points.

use super::breeding::{Operator, breed, family};
use super::normalisation::Normalisation;
use super::scalarisation::Scalarisation;
use super::subproblem::Subproblem;
use super::{growth, weights};
use crate::optimizer::hybrid::moves::{Experience, MoveControl};
use crate::optimizer::hybrid::small::Memoised;
use crate::optimizer::hybrid::{HybridPart, Tuning};
use crate::optimizer::{Bookkeeping, Evaluate, Halt};
use crate::{Cost, Rng, SearchSpace};

/// The steps of a descent.
const DESCENT_STEPS: u64 = 30;

/// A tracker is reset for each walk, so its descent has this share of a stride.
const TRACKED_DESCENT_SHARE: f64 = 0.125;

/// A tracker prices no child, which is then as dear as this many steps for each variable.
const TRACKED_CHILD_SWEEPS: f64 = 0.25;

/// The children of one family.
const BROOD: usize = 8;

/// The most evaluations of a round without a tracker.
const LONGEST_ROUND: u64 = 300;

/// Past a corner, the lesser weight is 2 to a random power between these.
const LEAST_END_EXPONENT: f64 = -13.0;
const LARGEST_END_EXPONENT: f64 = -3.0;

/// The turns that are remembered.
const HORIZON: f64 = 160.0;

/// The odds of a way that earns nothing, beside those of an average one.
const EXPLORATION: f64 = 0.05;

/// A way to get new points from a place on the front: a short descent, or a brood.
#[derive(Clone, Copy)]
enum Way {
    Descent(fn(&Normalisation, usize, &mut Rng) -> Scalarisation),
    Brood(Operator),
}

const WAYS: [Way; 7] = [
    // Into a gap.
    Way::Descent(|scale, objectives, rng| {
        scale.chebyshev(&weights::any_reference(objectives, rng))
    }),
    // Along the front.
    Way::Descent(|scale, objectives, rng| scale.sum(&weights::any(objectives, rng))),
    // Past a corner.
    Way::Descent(|scale, objectives, rng| {
        let exponent =
            LEAST_END_EXPONENT + (LARGEST_END_EXPONENT - LEAST_END_EXPONENT) * rng.unit();
        let mut pair = [1.0, libm::exp2(exponent)];
        rng.shuffle(&mut pair);
        scale.sum(&weights::corner(objectives, rng.below(objectives), pair[0], pair[1]))
    }),
    Way::Brood(Operator::Crossover),
    Way::Brood(Operator::Graft),
    Way::Brood(Operator::Approach),
    Way::Brood(Operator::Difference),
];

/// Takes each way by how much it has lately grown the front.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Filling<M> {
    /// What filling has learnt about moves. It starts as a copy of what the phases have.
    experience: Option<Experience<M>>,
    /// How much each way has lately grown the front.
    growth: [f64; WAYS.len()],
    /// What each has lately spent, in steps of a walk.
    effort: [f64; WAYS.len()],
}

impl<M: Default + Clone> Filling<M> {
    pub fn advance<S: SearchSpace<Memory = M>, C: Cost>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        scale: &Normalisation,
        learnt: Option<&Experience<M>>,
        round: &mut Memoised<'_, S, C, impl Bookkeeping<S, C>>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let (is_tracked, stride) = (round.capabilities().is_tracked, round.stride());
        let brood = round.budget().batch.max(BROOD).min(tuning.most_children).max(2);
        let steps =
            if is_tracked { (TRACKED_DESCENT_SHARE * stride as f64) as u64 } else { DESCENT_STEPS };
        let child_effort =
            if is_tracked { (TRACKED_CHILD_SWEEPS * tuning.size as f64).max(1.0) } else { 1.0 };
        let (walk_effort, brood_effort) = (steps as f64, child_effort * brood as f64);

        let mut left = if is_tracked { stride } else { stride.min(LONGEST_ROUND) } as f64;
        while left > 0.0 {
            let way = self.draw(tuning, walk_effort, brood_effort, rng);
            let (growth_before, spent) = (growth(round.front()), round.budget().spent);
            let effort = match WAYS[way] {
                Way::Descent(draw_function) => {
                    let function = &draw_function(scale, C::OBJECTIVES, rng);
                    let Some(start) = function.start_on(round.front()) else { return Ok(()) };
                    let experience = self.experience.get_or_insert_with(|| match learnt {
                        Some(learnt) => learnt.at_rest(),
                        None => Experience::new(space, tuning, round),
                    });
                    let walker = &mut MoveControl::new(space, tuning, experience, round);
                    let mut subproblem = Subproblem { round, function, span: spent..spent + steps };
                    subproblem.walk(&start, steps, walker, rng)?;
                    subproblem.budget().spent as f64
                }
                Way::Brood(operator) => {
                    let Some(front) = round.front() else { return Ok(()) };
                    let children =
                        breed(operator, space, &family(front, scale, brood / 2, rng), rng);
                    // A child that is dropped as a copy has still taken some time.
                    let effort = child_effort * children.len().max(brood / 2) as f64;
                    round.exchange(children)?;
                    effort
                }
            };
            let kept = 1.0 - effort / (effort + HORIZON * walk_effort.max(brood_effort));
            for sum in self.growth.iter_mut().chain(&mut self.effort) {
                *sum *= kept;
            }
            self.growth[way] += growth(round.front()) - growth_before;
            self.effort[way] += effort;
            left -= effort;
        }
        Ok(())
    }

    /// Draws a way, so that effort is shared out by the cube of each way's rate, given what a `walk` and a `brood` take.
    fn draw(&self, tuning: &Tuning, walk: f64, brood: f64, rng: &mut Rng) -> usize {
        let usual =
            (self.growth.iter().sum::<f64>() + 1e-100) / (self.effort.iter().sum::<f64>() + 1.0);
        let odds: [f64; WAYS.len()] = std::array::from_fn(|nth| {
            let rate = (self.growth[nth] / usual + walk) / (self.effort[nth] + walk);
            let share = rate * rate * rate + EXPLORATION;
            match WAYS[nth] {
                Way::Descent(_) => share / walk,
                Way::Brood(_) if tuning.uses(HybridPart::Crossover) => share / brood,
                Way::Brood(_) => 0.0,
            }
        });
        let mut draw = rng.unit() * odds.iter().sum::<f64>();
        let is_drawn = |odds: &f64| {
            draw -= odds;
            draw < 0.0
        };
        odds.iter().position(is_drawn).unwrap_or(0)
    }
}
