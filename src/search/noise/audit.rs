//! Sampling a point afresh, for an estimate that had no part in choosing it.

use std::borrow::Borrow;

use super::mean_limit::{doubt_constants, limits_of, shown};
use crate::optimizer::Halt;
use crate::optimizer::race::Scenarios;
use crate::search::evaluator::{Evaluator, Witness};
use crate::{Cost, Estimate, Owned, Rng, Score, SearchSpace, Solution};

/// An audit that is cut short is as good as a whole one once it has this many samples.
pub const ENOUGH_SAMPLES: u64 = 30;

/// So many samples show whether a point mostly fails.
const TELLING_TRIES: u64 = 8;

/// Fresh samples of one point.
pub struct Audit<S: SearchSpace> {
    pub point: Owned<S>,
    /// The estimate that the search would report without it.
    pub standing: Option<Estimate>,
}

/// The fresh samples of one point so far.
pub struct Drawn<C> {
    pub samples: Vec<Score<C>>,
    scenarios: Vec<u64>,
}

impl<C: Cost> Drawn<C> {
    pub fn new() -> Self {
        Self { samples: Vec::new(), scenarios: Vec::new() }
    }

    /// Adds `count` fresh samples of `point`. If it is cut short, it keeps those that it has had.
    pub fn draw<S: SearchSpace>(
        &mut self,
        point: &S::Point,
        count: u64,
        evaluator: &mut Evaluator<'_, S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let scenarios = Scenarios::fresh(count as usize, rng).seeds();
        let (points, mut samples) = (vec![point; scenarios.len()], Vec::new());
        let measured = evaluator.measure_together(&points, &scenarios, &mut samples);
        self.scenarios.extend(scenarios);
        self.samples.extend(samples);
        measured
    }
}

impl<S: SearchSpace> Audit<S> {
    /// Takes `count` samples, adds any `earlier` ones, and recommends the point on their strength.
    /// If it is cut short, it does so only if it has as many as the standing estimate. A point that
    /// mostly fails does not displace one that does not.
    pub fn sample<C: Cost>(
        &self,
        count: u64,
        earlier: Option<Estimate>,
        evaluator: &mut Evaluator<'_, S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let mut drawn = Drawn::new();
        let measured = drawn.draw(self.point.borrow(), count, evaluator, rng);
        self.conclude(drawn, measured, earlier, &[], evaluator)
    }

    /// Recommends the point on the samples that are `drawn`. `measured` says whether they were cut short.
    /// Limits on means are judged in view of their [`jumps`](crate::search::record::LimitSearch::jumps).
    pub fn conclude<C: Cost>(
        &self,
        Drawn { samples, scenarios }: Drawn<C>,
        measured: Result<(), Halt>,
        earlier: Option<Estimate>,
        jumps: &[f64],
        evaluator: &mut Evaluator<'_, S, C>,
    ) -> Result<(), Halt> {
        let standing = evaluator.record.annex.estimate.or(self.standing);
        let needed = standing.filter(|_| measured.is_err());
        let needed = needed.map_or(0, |standing| standing.samples().min(ENOUGH_SAMPLES));
        let estimate = earlier.into_iter().chain(Estimate::of(&samples)).reduce(Estimate::pooled);
        let mut limits = if C::HAS_LIMITS_ON_MEANS { limits_of(&samples) } else { Vec::new() };
        doubt_constants(&mut limits, jumps);
        let bounds = Vec::from_iter(limits.iter().map(shown));
        if let Some(mut estimate) = estimate
            && estimate.samples() >= needed
            && !standing.is_some_and(|standing| is_safer(&standing, &estimate))
        {
            let direction = evaluator.record.best_score.direction();
            let mut score = estimate.score::<C>(0.0, direction);
            if C::HAS_LIMITS_ON_MEANS {
                score = Score::of(C::from_means(estimate.mean(), &bounds), direction);
                estimate = estimate.with_violation(score.cost().map_or(0.0, C::infeasibility));
            }
            if score.cost().is_some() {
                evaluator.record.best = Some(Solution::new(self.point.clone(), score));
                evaluator.record.annex.estimate = Some(estimate);
                evaluator.record.annex.limits = limits;
                self.leave_witnesses(&samples, &scenarios, evaluator);
            }
        }
        measured
    }

    /// Gives any checkpoint the best and the worst of these `samples`, to know the objective by.
    fn leave_witnesses<C: Cost>(
        &self,
        samples: &[Score<C>],
        scenarios: &[u64],
        evaluator: &Evaluator<'_, S, C>,
    ) {
        let Some(log) = evaluator.oracle.context.log else { return };
        let costed = samples.iter().zip(scenarios).filter(|(sample, _)| sample.cost().is_some());
        let extremes = [costed.clone().min(), costed.max()].into_iter().flatten();
        let witnesses = extremes.filter_map(|(sample, &scenario)| {
            let cost = sample.cost()?.clone();
            Some(Witness { point: self.point.clone(), scenario: Some(scenario), cost })
        });
        log.contents().witnesses.audited = witnesses.collect();
    }
}

/// Whether only the `challenger` mostly fails, and the `standing` estimate is not just lucky.
fn is_safer(standing: &Estimate, challenger: &Estimate) -> bool {
    let is_telling = standing.tries() >= TELLING_TRIES.min(challenger.tries());
    is_telling && standing.failure_share() <= 0.5 && challenger.failure_share() > 0.5
}
