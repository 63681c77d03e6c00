//! Evaluating a point by the means of its cost and its limits over fixed scenarios.

use std::borrow::Borrow;

use super::evidence::{mean_of, note_jumps, shifted};
use crate::optimizer::race::{Scenarios, crossed};
use crate::optimizer::{Budget, Halt, SMALL_BUDGET, Walked, Walker};
use crate::search::evaluator::{Advance, CostMode, DriverRound, Evaluator, Found};
use crate::search::record::LimitSearch;
use crate::{Cost, Optimizer, Owned, Rng, SearchSpace, Solution};

pub struct ByMeans<Found> {
    scenarios: Scenarios,
    shifts: Vec<f64>,
    /// The samples that the search had spent when the optimizer was started.
    began: u64,
    /// The points that it has evaluated, with their limits shifted.
    pub found: Vec<Found>,
    /// The search's [jumps](LimitSearch::jumps), with what those points have shown.
    pub jumps: Vec<f64>,
}

impl<Found> ByMeans<Found> {
    pub fn new(search: &LimitSearch<Found>, budget: Budget) -> Self {
        let began = search.stage_began.min(budget.spent);
        Self {
            scenarios: search.scenarios,
            shifts: search.shifts.clone(),
            began,
            found: Vec::new(),
            jumps: search.jumps.clone(),
        }
    }
}

impl<S: SearchSpace, C: Cost> CostMode<S, C> for ByMeans<Found<S, C>> {
    /// The optimizer counts means, from the start of its stage.
    fn budget(&self, evaluator: &Evaluator<'_, S, C>) -> Budget {
        let (samples, each) = (evaluator.budget(), self.scenarios.count as u64);
        let (spent, left) =
            (samples.spent.saturating_sub(self.began) / each, samples.left.map(|left| left / each));
        let is_small = left.is_some_and(|left| spent + left <= SMALL_BUDGET);
        Budget { spent, left, batch: samples.batch.div_ceil(self.scenarios.count), is_small }
    }

    fn evaluate_all(
        &mut self,
        evaluator: &mut Evaluator<'_, S, C>,
        points: Vec<Owned<S>>,
    ) -> Result<Vec<Found<S, C>>, Halt> {
        let borrowed: Vec<&S::Point> = points.iter().map(Borrow::borrow).collect();
        let (repeated, scenarios) = crossed(&borrowed, &self.scenarios.seeds());
        let mut samples = Vec::new();
        let measured = evaluator.measure_together(&repeated, &scenarios, &mut samples);
        let mut found = Vec::new();
        for (point, samples) in points.into_iter().zip(samples.chunks_exact(self.scenarios.count)) {
            note_jumps(&mut self.jumps, samples);
            found.push(shifted(&Solution::new(point, mean_of(samples)), &self.shifts, 1.0));
        }
        self.found.extend_from_slice(&found);
        measured.map(|()| found)
    }

    fn walk(
        &mut self,
        evaluator: &mut Evaluator<'_, S, C>,
        start: &Found<S, C>,
        steps: u64,
        walker: &mut impl Walker<S, C>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, C>, Halt> {
        let width = self.budget(evaluator).batch;
        self.walk_whole_points(evaluator, start, steps, width, walker, rng)
    }

    fn lend_advance<A: Optimizer<S>, R>(
        &self,
        optimizer: &A,
        work: impl FnOnce(Advance<'_, S, C, A::State<C>>) -> R,
    ) -> R {
        work(Advance::OnAnyThread(&|state, evaluator, rng| {
            // A lane sees only its share of the samples, so it cannot count from the start of the stage.
            let (scenarios, shifts) = (self.scenarios, self.shifts.clone());
            let mode = Self { scenarios, shifts, began: 0, found: Vec::new(), jumps: Vec::new() };
            optimizer.advance(evaluator.space(), state, &mut DriverRound { evaluator, mode }, rng)
        }))
    }
}
