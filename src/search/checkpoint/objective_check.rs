//! Telling whether a search has the objective that its checkpoint was saved with.

use std::borrow::Borrow;

use crate::cost::{IsPareto, TOLERATED_ROUNDINGS};
use crate::front::loss;
use crate::search::config::Config;
use crate::search::evaluator::{Witness, Witnesses, call_in};
use crate::search::record::Record;
use crate::{Cost, CostOf, Objective, Owned, Result, SearchSpace, Solution};

/// A float cost may have drifted by this share, as with another compiler or processor.
const DRIFT: f64 = 1e-9;

/// So many of the other kept solutions are checked, evenly spaced, besides the ends of a front.
const SPACED_SOLUTIONS: usize = 3;

/// A point whose cost has changed is evaluated so many times more, to see whether it changes each time.
const PLAIN_REPEATS: usize = 3;

/// Noise from outside a `Noisy` objective's stream may be rare, and samples are cheap.
const NOISY_REPEATS: usize = 30;

/// An objective that never repeats has changed if every cost has moved by this many times the
/// range of those repeats.
const RANGES_APART: f64 = 20.0;

pub enum Verdict<C> {
    Same,
    Changed { saved: C, current: C },
}

/// A saved evaluation, to be made again.
struct Saved<'a, P: ?Sized, C> {
    point: &'a P,
    scenario: Option<u64>,
    cost: &'a C,
}

pub struct ObjectiveCheck<'a, O: Objective<S>, S: SearchSpace> {
    objective: &'a O,
    config: &'a Config<CostOf<O, S>>,
    /// A tracked float carries the coarsest rounding of the costs that it came down from.
    past_rounding: f64,
    pub calls: u64,
}

impl<'a, O: Objective<S>, S: SearchSpace> ObjectiveCheck<'a, O, S> {
    pub fn new(
        objective: &'a O,
        config: &'a Config<CostOf<O, S>>,
        record: &Record<S::Point, CostOf<O, S>>,
    ) -> Self {
        let past = record.history.iter().filter(|_| objective.tracker().is_some());
        let past_rounding = past.map(|gain| gain.cost.gap(&gain.cost).rounding).fold(0.0, f64::max);
        Self { objective, config, past_rounding, calls: 0 }
    }

    /// Evaluates some of the record's solutions and the `witnesses` again.
    pub fn verdict(
        &mut self,
        record: &Record<S::Point, CostOf<O, S>>,
        witnesses: &Witnesses<Owned<S>, CostOf<O, S>>,
    ) -> Result<Verdict<CostOf<O, S>>> {
        // Under noise a solution's cost is a mean, which no one sample can confirm.
        let solutions = if self.config.is_noisy { Vec::new() } else { telling::<S, _>(record) };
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

        // The range of one point's repeats, once the objective has proved not to repeat.
        let mut noise = None;
        let mut change = Verdict::Same;
        for saved in &all {
            let Some(current) = self.evaluate(saved)? else { continue };
            if noise.is_none() && !self.is_near(saved.cost, &current, &scales) {
                noise = self.range_of_repeats(saved, &current, &scales)?;
                change = Verdict::Changed { saved: saved.cost.clone(), current: current.clone() };
                if noise.is_none() {
                    return Ok(change);
                }
            }
            if noise.is_some_and(|range| saved.cost.gap(&current).size <= RANGES_APART * range) {
                return Ok(Verdict::Same);
            }
        }
        Ok(change)
    }

    /// The cost now, unless the objective fails in a way that the search tolerates.
    fn evaluate(
        &mut self,
        saved: &Saved<'_, S::Point, CostOf<O, S>>,
    ) -> Result<Option<CostOf<O, S>>> {
        self.calls += 1;
        match call_in(self.objective, saved.point, saved.scenario) {
            Err(error) if self.config.tolerates(&error) => Ok(None),
            answer => answer.map(Some),
        }
    }

    /// How far repeats of an evaluation stray from its `current` cost, if they do at all.
    fn range_of_repeats(
        &mut self,
        saved: &Saved<'_, S::Point, CostOf<O, S>>,
        current: &CostOf<O, S>,
        scales: &[f64],
    ) -> Result<Option<f64>> {
        let mut range = None;
        for _ in 0..if self.config.is_noisy { NOISY_REPEATS } else { PLAIN_REPEATS } {
            if let Some(repeat) = self.evaluate(saved)?
                && !self.is_near(current, &repeat, scales)
            {
                let size = current.gap(&repeat).size;
                let size = if size.is_nan() { f64::INFINITY } else { size };
                range = Some(size.max(range.unwrap_or(0.0)));
            }
        }
        Ok(range)
    }

    /// Whether each part of two costs differs by no more than drift or rounding.
    fn is_near(&self, a: &CostOf<O, S>, b: &CostOf<O, S>, scales: &[f64]) -> bool {
        if a.is_nan() || b.is_nan() {
            return a.is_nan() == b.is_nan();
        }
        if a == b || CostOf::<O, S>::EXACT {
            return a == b;
        }
        let gap = a.gap(b);
        let rounding = TOLERATED_ROUNDINGS * gap.rounding.max(self.past_rounding);
        let mut largest_allowance = 0.0;
        for ((a, b), scale) in parts(a).zip(parts(b)).zip(scales) {
            let allowance = rounding.max(DRIFT * a.abs().min(b.abs()).max(*scale));
            if a != b && (a - b).abs() > allowance {
                return false;
            }
            largest_allowance = allowance.max(largest_allowance);
        }
        // The later parts of a tuple show only in the gap.
        gap.size.is_finite() && gap.size <= largest_allowance
    }
}

/// The best solution, each end of a front, and a few of the others that are kept.
fn telling<S: SearchSpace, C: Cost>(record: &Record<S::Point, C>) -> Vec<Solution<S::Point, C>> {
    let solutions = record.solutions::<S>();
    let Some(last) = solutions.len().checked_sub(1) else { return solutions };
    let mut chosen =
        Vec::from_iter((0..=SPACED_SOLUTIONS).map(|nth| nth * last / SPACED_SOLUTIONS));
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

/// For each part, the least size that drift is measured against. A cost near 0 drifts as the terms
/// that cancel in it do, whose size the other costs show. A penalty says nothing of that size, so
/// it is taken as at most 1.
fn scales<'a, C: Cost>(costs: impl Iterator<Item = &'a C>) -> Vec<f64> {
    let mut scales = vec![0.0; C::OBJECTIVES + 1];
    for cost in costs {
        for (scale, part) in scales.iter_mut().zip(parts(cost)) {
            *scale = part.abs().min(1.0).max(*scale);
        }
    }
    scales
}
