//! Keeping the answer of a noisy search clear of random violations and of failures.

use std::borrow::Borrow;

use super::reserve::reserve;
use super::round::NoisyRound;
use crate::optimizer::race::{Scenarios, sample_point};
use crate::optimizer::retreat::{FIRST_SCREENING, Hazard, Retreat};
use crate::optimizer::{Budget, Evaluate, Halt};
use crate::search::evaluator::Found;
use crate::search::record::{Record, Screening};
use crate::{Cost, Owned, Point, Rng, Score, SearchSpace, Solution};

/// The screening, any retreat and the last audit have this share of the budget.
const LATE_SHARE: f64 = 0.3;

/// They need about this many samples, for which they may take up to the larger share.
const NEEDED_SAMPLES: f64 = 200.0;
const LARGEST_LATE_SHARE: f64 = 0.6;

/// The samples that those three may take, in a search of so many `evaluations`.
fn late_samples(evaluations: f64) -> u64 {
    let needed = NEEDED_SAMPLES.min(LARGEST_LATE_SHARE * evaluations);
    needed.max(LATE_SHARE * evaluations) as u64
}

/// Whether no more of the budget is left than a retreat may need.
pub fn is_late(budget: Budget) -> bool {
    budget.left.is_some_and(|left| left <= late_samples(left as f64 + budget.spent as f64))
}

/// Whether a sample has failed, or one can be infeasible.
pub fn may_have_hazards<P: ?Sized + Point, C: Cost>(record: &Record<P, C>) -> bool {
    let is_constrained =
        record.best_score.cost().is_some_and(|cost| cost.exact_violation().is_some());
    is_constrained || record.counts.nan + record.counts.failed > 0
}

/// What so many samples of `point` show, unless they are too few to tell.
pub fn screen<S: SearchSpace, C: Cost>(
    point: Owned<S>,
    count: u64,
    round: &mut NoisyRound<'_, '_, S, C>,
    rng: &mut Rng,
) -> Result<Option<Screening<Found<S, C>>>, Halt> {
    if count < FIRST_SCREENING as u64 {
        return Ok(None);
    }
    let scenarios = Scenarios::fresh(count as usize, rng).seeds();
    let samples = sample_point(round, point.borrow(), &scenarios)?;
    Ok(Some(match Hazard::among(&samples) {
        Some(hazard) => Screening::Hazardous(hazard),
        None => Screening::Clear(Solution::new(point, Score::mean(&samples))),
    }))
}

/// Moves `point` away from a `hazard`, if it can, and leaves the samples of the last audit.
pub fn retreat<S: SearchSpace, C: Cost>(
    point: Owned<S>,
    hazard: Hazard,
    round: &mut NoisyRound<'_, '_, S, C>,
    rng: &mut Rng,
) -> Result<Option<Owned<S>>, Halt> {
    let budget = round.budget();
    let most = late_samples(budget.spent as f64 / (1.0 - LARGEST_LATE_SHARE));
    let samples = match budget.left.zip(budget.total()) {
        Some((left, total)) => left.saturating_sub(reserve(total)).min(most),
        None => most / 2,
    };
    let mut retreat = Retreat::new(round.evaluator.space(), hazard, point);
    round.within(Some(samples), |round| retreat.run(round, rng))?;
    Ok(retreat.has_moved.then_some(retreat.point))
}
