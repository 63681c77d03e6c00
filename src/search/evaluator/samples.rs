//! Evaluating a noisy objective: single samples, and their means.

use std::sync::Arc;

use super::evaluate::Evaluator;
use crate::optimizer::Halt;
use crate::optimizer::race::crossed;
use crate::search::record::Strata;
use crate::search::termination::{Ending, StopReason};
use crate::{Cost, CostOf, Objective, Score, SearchSpace};

impl<O: Objective<S>, S: SearchSpace> Evaluator<'_, O, S> {
    /// Pushes the mean of each point over the budget's scenarios, unless the round ends first.
    pub(super) fn measure_means(
        &mut self,
        points: &[&S::Point],
        scores: &mut Vec<Score<CostOf<O, S>>>,
    ) -> Result<(), Halt> {
        let (scenarios, mut samples) = (self.budget.scenarios, Vec::new());
        let (repeated, each) = crossed(points, &scenarios.seeds());
        let measured = self.measure_samples(&repeated, &each, &mut samples);
        scores.extend(samples.chunks_exact(scenarios.count).map(Score::mean));
        measured
    }

    /// Pushes a sample of each point, in the scenario at the same index, unless the round ends first.
    pub(super) fn measure_samples(
        &mut self,
        points: &[&S::Point],
        scenarios: &[u64],
        scores: &mut Vec<Score<CostOf<O, S>>>,
    ) -> Result<(), Halt> {
        let earlier = scores.len();
        let measured = match self.strata.clone() {
            Some(strata) => self.measure_by_strata(&strata, points, scenarios, scores),
            None => self.measure_in(points, scenarios, scores),
        };
        self.saw_random_violation |= shows_random_violation(points, &scores[earlier..]);
        measured
    }

    fn measure_by_strata(
        &mut self,
        strata: &Strata,
        points: &[&S::Point],
        scenarios: &[u64],
        scores: &mut Vec<Score<CostOf<O, S>>>,
    ) -> Result<(), Halt> {
        let repeated = points.iter().flat_map(|&point| std::iter::repeat_n(point, strata.count()));
        let drawn = scenarios.iter().flat_map(|&seed| strata.draw(seed));
        let mut parts = Vec::new();
        let measured =
            self.measure_in(&Vec::from_iter(repeated), &Vec::from_iter(drawn), &mut parts);
        let weights = strata.weights();
        let samples = parts.chunks_exact(strata.count());
        scores.extend(samples.map(|parts| Score::weighted_mean(parts, &weights)));
        measured
    }

    /// The calls of the objective that count, for an optimizer, as one evaluation.
    pub(super) fn calls_per_sample(&self) -> u64 {
        match &self.strata {
            Some(strata) if O::MAY_BE_NOISY => strata.count() as u64,
            _ => 1,
        }
    }

    /// Does `work` with its samples taken by these `strata`, if there are any.
    pub fn by_strata<T>(
        &mut self,
        strata: Option<Arc<Strata>>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.strata = strata;
        let result = work(self);
        self.strata = None;
        result
    }

    /// Does `work` as if only so many evaluations were `left`. It gives nothing if they ran out.
    pub fn within<T>(
        &mut self,
        left: Option<u64>,
        work: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Result<Option<T>, Halt> {
        let whole = self.budget;
        if let Some(left) = left {
            self.budget.left = Some(self.made().saturating_add(left));
            self.budget.limit =
                whole.limit.min(self.record.counts.evaluations.saturating_add(left));
        }
        self.skip_beats();
        let result = work(self);
        let ran_out =
            self.ending.take_if(|it| matches!(it, Ending::Stopped(StopReason::MaxEvaluations)));
        self.budget = whole;
        self.skip_beats();
        if ran_out.is_some() { Ok(None) } else { result.map(Some) }
    }
}

/// Whether a point that comes twice in a row has two violations.
fn shows_random_violation<P: ?Sized, C: Cost>(points: &[&P], samples: &[Score<C>]) -> bool {
    points.windows(2).zip(samples.windows(2)).any(|(points, samples)| {
        let costs = samples[0].cost().zip(samples[1].cost());
        std::ptr::eq(points[0], points[1])
            && costs.is_some_and(|(first, second)| first.infeasibility() != second.infeasibility())
    })
}
