//! Evaluating a noisy objective: single samples, and their means.

use std::borrow::Borrow;
use std::sync::Arc;

use crate::optimizer::noise::Noise;
use crate::optimizer::race::{Scenarios, crossed};
use crate::optimizer::{Budget, Halt, Sampler, Walked, Walker};
use crate::search::evaluator::{Advance, CostMode, DriverRound, Evaluator, Found};
use crate::search::record::{Sampling, Strata, calls_per_sample};
use crate::search::termination::{Ending, StopReason};
use crate::{Cost, Optimizer, Owned, Rng, Score, SearchSpace};

pub type NoisyRound<'r, 'a, S, C> = DriverRound<'r, 'a, S, C, BySamples>;

/// Prices a point by the mean of its samples.
#[derive(Clone)]
pub struct BySamples {
    /// The scenarios over which an evaluation is the mean.
    pub scenarios: Scenarios,
    pub noise: Noise,
    /// While there are strata, each sample is a stratified one, and the budget counts those.
    strata: Option<Arc<Strata>>,
    /// Whether two samples of one point have differed in their violation.
    pub saw_random_violation: bool,
}

impl BySamples {
    pub fn new<Found>(sampling: &Sampling<Found>) -> Self {
        Self {
            scenarios: sampling.scenarios,
            noise: sampling.noise.unwrap_or(Noise::UNMEASURED),
            strata: None,
            saw_random_violation: false,
        }
    }

    /// Pushes a sample of each point, in the scenario at the same index, unless the round ends first.
    fn measure<S: SearchSpace, C: Cost>(
        &mut self,
        evaluator: &mut Evaluator<'_, S, C>,
        points: &[&S::Point],
        scenarios: &[u64],
        samples: &mut Vec<Score<C>>,
    ) -> Result<(), Halt> {
        let measured = match &self.strata {
            Some(strata) => measure_by_strata(evaluator, strata, points, scenarios, samples),
            None => evaluator.measure_together(points, scenarios, samples),
        };
        self.saw_random_violation |= shows_random_violation(points, samples);
        measured
    }
}

impl<S: SearchSpace, C: Cost> CostMode<S, C> for BySamples {
    fn budget(&self, evaluator: &Evaluator<'_, S, C>) -> Budget {
        let (budget, calls) = (evaluator.budget(), calls_per_sample(&self.strata));
        Budget { spent: budget.spent / calls, left: budget.left.map(|left| left / calls), ..budget }
    }

    /// The best of these means stands in the round's record until the layer takes it out as its leader.
    fn evaluate_all(
        &mut self,
        evaluator: &mut Evaluator<'_, S, C>,
        points: Vec<Owned<S>>,
    ) -> Result<Vec<Found<S, C>>, Halt> {
        let borrowed: Vec<&S::Point> = points.iter().map(Borrow::borrow).collect();
        let (repeated, scenarios) = crossed(&borrowed, &self.scenarios.seeds());
        let mut samples = Vec::new();
        let measured = self.measure(evaluator, &repeated, &scenarios, &mut samples);
        let means = samples.chunks_exact(self.scenarios.count).map(Score::mean).collect();
        let found = evaluator.offer_all(points, means);
        measured.map(|()| found)
    }

    fn walk(
        &mut self,
        evaluator: &mut Evaluator<'_, S, C>,
        start: &Found<S, C>,
        samples: u64,
        walker: &mut impl Walker<S, C>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, C>, Halt> {
        let steps = samples.div_ceil(self.scenarios.count as u64 * calls_per_sample(&self.strata));
        let width = evaluator.budget().batch;
        self.walk_whole_points(evaluator, start, steps, width, walker, rng)
    }

    fn lend_advance<A: Optimizer<S>, R>(
        &self,
        optimizer: &A,
        work: impl FnOnce(Advance<'_, S, C, A::State<C>>) -> R,
    ) -> R {
        work(Advance::OnAnyThread(&|state, evaluator, rng| {
            let (space, mode) = (evaluator.space(), self.clone());
            optimizer.advance_noisy(space, state, &mut DriverRound { evaluator, mode }, rng)
        }))
    }
}

impl<S: SearchSpace, C: Cost> Sampler<S, C> for NoisyRound<'_, '_, S, C> {
    fn sample(&mut self, points: &[&S::Point], scenarios: &[u64]) -> Result<Vec<Score<C>>, Halt> {
        assert_eq!(points.len(), scenarios.len(), "`sample` takes one scenario for each point");
        let mut samples = Vec::with_capacity(points.len());
        self.mode.measure(self.evaluator, points, scenarios, &mut samples)?;
        Ok(samples)
    }

    fn noise(&self) -> Noise {
        self.mode.noise
    }
}

impl<S: SearchSpace, C: Cost> NoisyRound<'_, '_, S, C> {
    /// Does `work` with its samples taken by these `strata`, if there are any.
    pub fn by_strata<T>(
        &mut self,
        strata: Option<Arc<Strata>>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.mode.strata = strata;
        let result = work(self);
        self.mode.strata = None;
        result
    }
}

impl<S: SearchSpace, C: Cost, M> DriverRound<'_, '_, S, C, M> {
    /// Does `work` as if only so many calls were `left`. It gives nothing if they ran out, or the points did.
    pub fn within<T>(
        &mut self,
        left: Option<u64>,
        work: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Result<Option<T>, Halt> {
        let evaluator = &mut *self.evaluator;
        let whole = evaluator.allowance;
        if let Some(left) = left {
            let limit = evaluator.record.counts.evaluations.saturating_add(left);
            evaluator.allowance.budget.left = Some(evaluator.made().saturating_add(left));
            evaluator.allowance.limit = whole.limit.min(limit);
        }
        evaluator.skip_beats();

        let result = work(self);

        let evaluator = &mut *self.evaluator;
        let has_run_out = matches!(
            evaluator.ending,
            Some(Ending::Stopped(StopReason::MaxEvaluations | StopReason::Exhausted))
        );
        if has_run_out {
            evaluator.ending = None;
        }
        evaluator.allowance = whole;
        evaluator.skip_beats();
        if has_run_out { Ok(None) } else { result.map(Some) }
    }
}

/// Pushes a stratified sample of each point: the weighted mean of one call in each stratum.
fn measure_by_strata<S: SearchSpace, C: Cost>(
    evaluator: &mut Evaluator<'_, S, C>,
    strata: &Strata,
    points: &[&S::Point],
    scenarios: &[u64],
    samples: &mut Vec<Score<C>>,
) -> Result<(), Halt> {
    let (mut repeated, mut drawn) = (Vec::new(), Vec::new());
    for (&point, &seed) in points.iter().zip(scenarios) {
        repeated.extend(std::iter::repeat_n(point, strata.count()));
        drawn.extend(strata.draw(seed));
    }
    let mut parts = Vec::new();
    let measured = evaluator.measure_together(&repeated, &drawn, &mut parts);
    let weights = strata.weights();
    for parts in parts.chunks_exact(strata.count()) {
        samples.push(Score::weighted_mean(parts, &weights));
    }
    measured
}

/// Whether a point that comes twice in a row has two violations.
fn shows_random_violation<P: ?Sized, C: Cost>(points: &[&P], samples: &[Score<C>]) -> bool {
    points.windows(2).zip(samples.windows(2)).any(|(points, samples)| {
        let costs = samples[0].cost().zip(samples[1].cost());
        std::ptr::eq(points[0], points[1])
            && costs.is_some_and(|(first, second)| first.infeasibility() != second.infeasibility())
    })
}
