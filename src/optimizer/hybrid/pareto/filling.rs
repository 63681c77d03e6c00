//! Filling in the front from its own points.

use super::super::constants::filling::*;
use super::super::walker::{Experience, MoveControl};
use super::super::{HybridPart, Tuning};
use super::breeding::{Operator, breed, family};
use super::normalisation::Normalisation;
use super::scalarisation::Scalarisation;
use super::subproblem::Subproblem;
use super::{growth, weights};
use crate::optimizer::{Halt, Round};
use crate::{Cost, Rng, SearchSpace};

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
        let [least, most] = END_WEIGHTS;
        let mut pair = [1.0, libm::exp2(least + (most - least) * rng.unit())];
        rng.shuffle(&mut pair);
        scale.sum(&weights::corner(objectives, rng.below(objectives), pair))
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
    /// It starts as the colony's.
    experience: Option<Experience<M>>,
    growth: [f64; WAYS.len()],
    /// In steps of a walk.
    effort: [f64; WAYS.len()],
}

impl<M: Default + Clone> Filling<M> {
    pub fn advance<S: SearchSpace<Memory = M>, C: Cost>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        scale: &Normalisation,
        learnt: Option<&Experience<M>>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let (is_tracked, stride) = (round.is_tracked(), round.stride());
        let brood = round.batch().max(BROOD).min(tuning.most_children).max(2);
        // A tracker is reset for each walk, and prices no child.
        let (steps, child, mut left) = match is_tracked {
            true => (
                (TRACKED_STEPS * stride as f64) as u64,
                (TRACKED_CHILD * tuning.size as f64).max(1.0),
                stride as f64,
            ),
            false => (STEPS, 1.0, stride.min(ROUND) as f64),
        };
        let [walk, brood_effort] = [steps as f64, child * brood as f64];
        while left > 0.0 {
            let nth = self.draw(tuning, [walk, brood_effort], rng);
            let (before, spent) = (growth(round), round.spent());
            let effort = match WAYS[nth] {
                Way::Descent(function) => {
                    let function = &function(scale, C::OBJECTIVES, rng);
                    let Some(start) = function.start_on(round.front()) else { return Ok(()) };
                    let experience = self.experience.get_or_insert_with(|| {
                        learnt.map_or_else(
                            || Experience::new(space, tuning, is_tracked),
                            Experience::at_rest,
                        )
                    });
                    let round = &mut Subproblem { round, function, span: [spent, spent + steps] };
                    round.walk(
                        &start,
                        steps,
                        &mut MoveControl::new(space, tuning, experience, round),
                        rng,
                    )?;
                    round.spent() as f64
                }
                Way::Brood(operator) => {
                    let Some(front) = round.front() else { return Ok(()) };
                    let children =
                        breed(operator, space, &family(front, scale, brood / 2, rng), rng);
                    // A child that is dropped as a copy has still taken some time.
                    child * round.evaluate_all(children)?.len().max(brood / 2) as f64
                }
            };
            let kept = 1.0 - effort / (effort + HORIZON * walk.max(brood_effort));
            self.growth.iter_mut().chain(&mut self.effort).for_each(|sum| *sum *= kept);
            self.growth[nth] += growth(round) - before;
            self.effort[nth] += effort;
            left -= effort;
        }
        Ok(())
    }

    /// Shares out effort by the cube of each way's rate, given what a `walk` and a `brood` take.
    fn draw(&self, tuning: &Tuning, [walk, brood]: [f64; 2], rng: &mut Rng) -> usize {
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
