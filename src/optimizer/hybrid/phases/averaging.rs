//! The genetic half: a population whose children each blend several of its best members.
//!
//! On bits and labels this is close to Mühlenbein's univariate marginal distribution algorithm. It
//! follows a trend that local ruggedness hides from one walker.

use std::borrow::BorrowMut;

use crate::optimizer::hybrid::colony::{BatOf, ColonyOf};
use crate::optimizer::hybrid::coverage::Coverage;
use crate::optimizer::hybrid::phase::{Phase, Turn, WalkEnd, WalkKind};
use crate::optimizer::hybrid::{HybridPart, Tuning};
use crate::optimizer::records::Records;
use crate::optimizer::{Budget, Evaluate, Halt, sort_best_first};
use crate::{Cost, SearchSpace};

/// The phase is tried if the first descent made fewer gains than this for each variable.
const FEW_GAINS: f64 = 0.33;

/// For `n` variables a generation has `CHILDREN_FACTOR * sqrt(n) * ln(n)` children.
const CHILDREN_FACTOR: f64 = 2.6;

/// It has fewer, down to the fewest, if the budget would not last for so many generations.
const FEWEST_GENERATIONS: f64 = 13.0;
const FEWEST_CHILDREN: usize = 8;

/// The share of the children that become parents.
const SELECTED_SHARE: f64 = 0.17;

/// The parents of one child.
const DONORS: usize = 9;

/// The chance that a child mutates.
const MUTATION_RATE: f64 = 0.34;

/// A population ends after so many generations with no gain.
const PATIENCE: u32 = 8;

/// It also ends if it is behind the colony after this share of the budget, or after so many generations.
const TRIAL_SHARE: f64 = 0.12;
const TRIAL_GENERATIONS: f64 = 40.0;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Averaging<Bat> {
    population: Option<Population<Bat>>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Population<Bat> {
    /// The children of a generation.
    children: usize,
    /// The evaluations that it may still spend without being ahead of the colony.
    credit: u64,
    parents: Vec<Bat>,
    /// The records of the best child and of the worst parent.
    records: Records<Bat>,
}

impl<Bat> Default for Averaging<Bat> {
    fn default() -> Self {
        Self { population: None }
    }
}

impl<Bat> Population<Bat> {
    /// A population with the `wanted` number of children, or fewer if they could not breed for long.
    fn new(wanted: usize, tuning: &Tuning, budget: Budget) -> Self {
        let left = budget.left.unwrap_or(u64::MAX) as f64;
        let affordable = (left / FEWEST_GENERATIONS) as usize;
        let children = wanted.min(affordable).max(FEWEST_CHILDREN).min(tuning.most_children);
        let credit = (TRIAL_SHARE * left).min(TRIAL_GENERATIONS * children as f64) as u64;
        Self { children, credit, parents: Vec::new(), records: Records::default() }
    }
}

impl<S: SearchSpace, C: Cost> Phase<S, C> for Averaging<BatOf<S, C>> {
    fn is_due(&self, _: &ColonyOf<S, C>) -> bool {
        self.population.is_some()
    }

    fn advance(
        &mut self,
        turn: &mut Turn<'_, S, C, impl Evaluate<S, C>>,
    ) -> Result<Option<WalkEnd<S, C>>, Halt> {
        let Some(population) = &mut self.population else { return Ok(None) };
        let (space, parents, count) = (turn.space, &population.parents, population.children);
        let mut children = turn.round.build_and_evaluate(count, turn.rng, |_, rng| {
            // The first generation has no parents, and a blend of no donors is a sample.
            let mut donors = Vec::with_capacity(DONORS);
            for _ in 0..DONORS {
                if let Some(parent) = parents.get(rng.below(parents.len())) {
                    donors.push((parent.point(), 1.0));
                }
            }
            let mut child = space.blend(&donors, rng);
            if rng.chance(MUTATION_RATE) {
                space.mutate(child.borrow_mut(), rng);
            }
            child
        })?;
        sort_best_first(&mut children);
        children.truncate(((SELECTED_SHARE * count as f64) as usize).max(2));
        let best = population.records.note(&children[0], &children[children.len() - 1]).clone();
        population.parents = children;
        population.credit = population.credit.saturating_sub(count as u64);

        let is_ahead = best.score() < turn.colony.best().score();
        if population.records.idle >= PATIENCE || (population.credit == 0 && !is_ahead) {
            // A population that has paid is followed by one of twice its size.
            let budget = turn.round.budget();
            self.population = is_ahead.then(|| Population::new(2 * count, turn.tuning, budget));
            turn.admit(best);
        }
        Ok(None)
    }

    fn hear(&mut self, end: &WalkEnd<S, C>, turn: &Turn<'_, S, C, impl Evaluate<S, C>>) {
        let Turn { tuning, colony, round, .. } = turn;
        if end.kind != WalkKind::Opening || !tuning.uses(HybridPart::Averaging) {
            return;
        }
        let size = tuning.size as f64;
        let gains =
            colony.experience.as_ref().map_or(0.0, |experience| experience.acceptance.gains());
        // Few gains are no sign of ruggedness after a good start.
        let seems_stuck = gains < FEW_GAINS * size && !colony.is_warm;
        // A tracker prices no child, and on numbers alone covariance adaptation averages better.
        let has_better_way = round.capabilities().is_tracked || colony.coverage == Coverage::Full;
        if seems_stuck && !has_better_way {
            let children = (CHILDREN_FACTOR * libm::sqrt(size) * libm::log(size)) as usize;
            self.population = Some(Population::new(children, tuning, round.budget()));
        }
    }

    fn best(&self) -> Option<&BatOf<S, C>> {
        self.population.as_ref()?.records.best()
    }
}
