//! Telling whether a search has the objective that its checkpoint was saved with.

use std::borrow::Borrow;

use crate::cost::{IsPareto, TOLERATED_ROUNDINGS};
use crate::front::loss;
use crate::search::config::Config;
use crate::search::evaluator::{Source, Witness, Witnesses};
use crate::search::record::Record;
use crate::{Cost, Owned, Result, SearchSpace, Solution};

/// A float cost may have drifted by this share, as with another compiler or processor.
const DRIFT: f64 = 1e-9;

/// A cost near 0 drifts as the terms that cancel in it do, whose size the other costs show. A
/// penalty says nothing of that size, so it is taken as at most this.
const LARGEST_SCALE: f64 = 1e4;

/// Besides the ends of a front, one kept solution is checked for each so many evaluations of the
/// saved search, evenly spaced and within these bounds.
const EVALUATIONS_PER_CHECK: u64 = 100;
const FEWEST_SPACED: u64 = 3;
const MOST_SPACED: u64 = 64;

/// A point whose cost has changed is evaluated up to so many times more, to see whether it changes
/// each time.
const PLAIN_REPEATS: usize = 3;

/// It gets more repeats if the objective is known to be noisy, as the noise may be rare.
const NOISY_REPEATS: usize = 30;

/// An objective that does not repeat has changed if every cost has moved by this many times the
/// range of its own repeats.
const RANGES_APART: f64 = 3.0;

pub enum Verdict<C> {
    Same,
    Changed { saved: C, current: C },
}

/// Why one saved cost differs from the current one.
enum Cause {
    /// Repeats differ about as much.
    Noise,
    /// Repeats differ, but by far less. The saved cost may have been picked for its luck.
    MoreThanNoise,
    /// Repeats do not differ.
    Objective,
}

/// A saved evaluation, to be made again.
struct Saved<'a, P: ?Sized, C> {
    point: &'a P,
    scenario: Option<u64>,
    cost: &'a C,
}

pub struct ObjectiveCheck<'a, S: SearchSpace, C: Cost> {
    objective: &'a dyn Source<S, C>,
    config: &'a Config<C>,
    /// A tracked float carries the coarsest rounding of the costs that it came down from.
    past_rounding: f64,
    pub calls: u64,
}

impl<'a, S: SearchSpace, C: Cost> ObjectiveCheck<'a, S, C> {
    pub fn new(
        objective: &'a dyn Source<S, C>,
        is_tracked: bool,
        config: &'a Config<C>,
        record: &Record<S::Point, C>,
    ) -> Self {
        let past = record.history.iter().filter(|_| is_tracked);
        let past_rounding = past.map(|gain| gain.cost.gap(&gain.cost).rounding).fold(0.0, f64::max);
        Self { objective, config, past_rounding, calls: 0 }
    }

    /// Evaluates some of the record's solutions and the `witnesses` again.
    pub fn verdict(
        &mut self,
        record: &Record<S::Point, C>,
        witnesses: &Witnesses<Owned<S>, C>,
    ) -> Result<Verdict<C>> {
        // Under noise a solution's cost is a mean, which no one sample can confirm.
        // An improving objective may rewrite a solution again, so a witness stands for its best.
        let has_stand_in = self.config.is_improving && !witnesses.audited.is_empty();
        let solutions =
            if self.config.is_noisy || has_stand_in { Vec::new() } else { telling::<S, _>(record) };
        let mut all = Vec::from_iter(solutions.iter().filter_map(|solution| {
            Some(Saved { point: solution.point(), scenario: None, cost: solution.score().cost()? })
        }));
        for Witness { point, scenario, cost } in witnesses.first.iter().chain(&witnesses.audited) {
            let point = point.borrow();
            if !all.iter().any(|it| it.scenario == *scenario && S::is_same(it.point, point)) {
                all.push(Saved { point, scenario: *scenario, cost });
            }
        }
        let scales = scales(all.iter().map(|saved| saved.cost));
        let is_noisy = self.config.is_noisy || record.annex.saw_noise;
        let repeats = if is_noisy { NOISY_REPEATS } else { PLAIN_REPEATS };

        // An objective that does not repeat has changed only if every one of its costs has.
        let mut change_under_noise = None;
        for saved in &all {
            let Some(current) = self.evaluate(saved)? else { continue };
            if self.is_near(saved.cost, &current, &scales) {
                if change_under_noise.is_some() {
                    return Ok(Verdict::Same);
                }
                continue;
            }
            let cause = self.cause_of_change(saved, &current, repeats, &scales)?;
            let changed = Verdict::Changed { saved: saved.cost.clone(), current };
            match cause {
                Cause::Noise => return Ok(Verdict::Same),
                Cause::Objective if change_under_noise.is_none() => return Ok(changed),
                Cause::Objective | Cause::MoreThanNoise => change_under_noise = Some(changed),
            }
        }
        Ok(change_under_noise.unwrap_or(Verdict::Same))
    }

    /// The cost now, unless the objective fails in a way that the search tolerates.
    fn evaluate(&mut self, saved: &Saved<'_, S::Point, C>) -> Result<Option<C>> {
        self.calls += 1;
        match self.objective.cost_of(saved.point, saved.scenario) {
            Err(error) if self.config.tolerates(&error) => Ok(None),
            answer => answer.map(Some),
        }
    }

    /// Repeats an evaluation, until that explains how its `current` cost differs from the saved one.
    fn cause_of_change(
        &mut self,
        saved: &Saved<'_, S::Point, C>,
        current: &C,
        repeats: usize,
        scales: &[f64],
    ) -> Result<Cause> {
        let (change, mut cause) = (saved.cost.gap(current).size, Cause::Objective);
        for _ in 0..repeats {
            if let Some(repeat) = self.evaluate(saved)?
                && !self.is_near(current, &repeat, scales)
            {
                let range = current.gap(&repeat).size;
                if range.is_nan() || change <= RANGES_APART * range {
                    return Ok(Cause::Noise);
                }
                cause = Cause::MoreThanNoise;
            }
        }
        Ok(cause)
    }

    /// Whether each part of two costs differs by no more than drift or rounding.
    fn is_near(&self, a: &C, b: &C, scales: &[f64]) -> bool {
        if a.is_nan() || b.is_nan() {
            return a.is_nan() == b.is_nan();
        }
        if a == b || C::EXACT {
            return a == b;
        }
        let gap = a.gap(b);
        let rounding = TOLERATED_ROUNDINGS * gap.rounding.max(self.past_rounding);
        if parts(a).eq(parts(b)) {
            // The later parts of a tuple show only in the gap, whose rounding gives their size.
            let size = (gap.rounding / f64::EPSILON).clamp(1.0, LARGEST_SCALE);
            return gap.size <= rounding.max(DRIFT * size);
        }
        parts(a).zip(parts(b)).zip(scales).all(|((a, b), scale)| {
            let allowance = rounding.max(DRIFT * a.abs().min(b.abs()).max(*scale));
            a == b || (a - b).abs() <= allowance
        })
    }
}

/// The best solution, each end of a front, and some of the others that are kept.
fn telling<S: SearchSpace, C: Cost>(record: &Record<S::Point, C>) -> Vec<Solution<S::Point, C>> {
    let solutions = record.solutions::<S>();
    let Some(last) = solutions.len().checked_sub(1) else { return solutions };
    let affordable = record.counts.evaluations / EVALUATIONS_PER_CHECK;
    let spaced = affordable.clamp(FEWEST_SPACED, MOST_SPACED) as usize;
    let mut chosen = Vec::from_iter((0..=spaced).map(|nth| nth * last / spaced));
    if C::IS_PARETO {
        for objective in 0..C::OBJECTIVES {
            let loss = |index: &usize| loss(solutions[*index].score(), objective);
            chosen.extend((0..=last).min_by(|a, b| loss(a).total_cmp(&loss(b))));
        }
    }
    chosen.sort_unstable();
    chosen.dedup();
    chosen.into_iter().map(|index| solutions[index].clone()).collect()
}

/// The objectives of a cost, and its violation.
fn parts<C: Cost>(cost: &C) -> impl Iterator<Item = f64> {
    (0..C::OBJECTIVES).map(|index| cost.objective_at(index).value).chain([cost.infeasibility()])
}

/// For each part, the least size that drift is measured against.
fn scales<'a, C: Cost>(costs: impl Iterator<Item = &'a C>) -> Vec<f64> {
    let mut scales = vec![0.0; C::OBJECTIVES + 1];
    for cost in costs {
        for (scale, part) in scales.iter_mut().zip(parts(cost)) {
            *scale = part.abs().min(LARGEST_SCALE).max(*scale);
        }
    }
    // A feasible point hides the size of its constraint, so the value stands in for it.
    scales[C::OBJECTIVES] = scales[C::OBJECTIVES].max(scales[0].min(1.0));
    scales
}
