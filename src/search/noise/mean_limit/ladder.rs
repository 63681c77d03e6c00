//! A row of points from the cheapest to the safest, and finding the first that is safe enough.
//!
//! Fixed scenarios rank near points well, but misjudge them all alike. So they are trusted to pick the
//! rungs, and only fresh samples to pick among them.

use std::borrow::{Borrow, BorrowMut};
use std::ops::Range;

use crate::optimizer::Halt;
use crate::search::evaluator::Found;
use crate::search::record::LimitSearch;
use crate::space::place_at_shares;
use crate::{Cost, Estimate, Owned, Point, Rng, SearchSpace, Solution};

/// The most trials that are kept. Past that, the oldest that another beats in every way is dropped.
const MOST_TRIALS: usize = 400;

/// Between two trials there is a rung for each such share of a standard error of the fixed scenarios, up to the most.
const RUNG_SPACING: f64 = 0.05;
const MOST_RUNGS_BETWEEN: f64 = 64.0;

/// A rung is first sampled so many times, and then as often again until it is judged.
const FIRST_BLOCK: u64 = 32;

/// It is judged at once if it is this many standard errors to either side of the margin.
const CLEAR_ERRORS: f64 = 2.5;

/// Otherwise it takes this share of the samples that are left, and is safe if it is so by these errors.
const LARGEST_SHARE: f64 = 0.4;
const LIKELY_ERRORS: f64 = 0.8;

/// Adds `trial` to the `trials`, unless it is among them.
pub fn keep<P: ?Sized + Point, C: Cost>(trials: &mut Vec<Solution<P, C>>, trial: Solution<P, C>) {
    if trials.iter().any(|other| other.point() == trial.point()) {
        return;
    }
    trials.push(trial);
    if trials.len() > MOST_TRIALS {
        let is_beaten = |trial: &Solution<P, C>| trials.iter().any(|other| beats(other, trial));
        trials.remove(trials.iter().position(is_beaten).unwrap_or(0));
    }
}

/// Whether `a` is cheaper than `b`, and no nearer to any limit.
fn beats<P: ?Sized + Point, C: Cost>(a: &Solution<P, C>, b: &Solution<P, C>) -> bool {
    let Some((ours, theirs)) = a.score().cost().zip(b.score().cost()) else {
        return a.cost().is_some();
    };
    a.score().finite_loss() < b.score().finite_loss()
        && (0..C::CONSTRAINTS).all(|index| ours.constraint(index) <= theirs.constraint(index))
}

struct Rung<'a, P: ?Sized> {
    point: &'a P,
    loss: f64,
    /// By how many deviations of a sample it seems to break its worst limit.
    risk: f64,
}

/// The trials that no other beats in both cost and risk, cheapest first, with points between them.
pub fn rungs<S: SearchSpace, C: Cost>(
    space: &S,
    search: &LimitSearch<Found<S, C>>,
    rng: &mut Rng,
) -> Vec<Owned<S>> {
    let mut trials = Vec::new();
    for trial in &search.trials {
        if let Some((cost, loss)) = trial.score().cost().zip(trial.score().finite_loss()) {
            trials.push(Rung { point: trial.point(), loss, risk: risk(cost, search) });
        }
    }
    trials.sort_by(|a, b| a.loss.total_cmp(&b.loss).then(a.risk.total_cmp(&b.risk)));
    trials.dedup_by(|later, earlier| later.risk >= earlier.risk);

    let (mut rungs, root) = (Vec::<Owned<S>>::new(), libm::sqrt(search.scenarios.count as f64));
    for (index, trial) in trials.iter().enumerate() {
        rungs.push(trial.point.to_owned());
        let Some(next) = trials.get(index + 1) else { break };
        let count =
            ((trial.risk - next.risk) * root / RUNG_SPACING).min(MOST_RUNGS_BETWEEN) as usize;
        for step in 1..count {
            let point = between(space, trial.point, next.point, step as f64 / count as f64, rng);
            if point.borrow() != next.point && rungs.last() != Some(&point) {
                rungs.push(point);
            }
        }
    }
    rungs
}

fn risk<Found, C: Cost>(cost: &C, search: &LimitSearch<Found>) -> f64 {
    let of_limit = |index: usize| {
        let amount = cost.constraint(index) + search.errors.get(index).unwrap_or(&0.0);
        match search.deviations.get(index) {
            Some(&deviation) if deviation > 0.0 => amount / deviation,
            // A limit that no chance decides must hold, and to have more slack is no safer.
            _ if amount <= 0.0 && search.deviations.iter().any(|&other| other > 0.0) => f64::MIN,
            _ if C::CONSTRAINTS > 1 && amount > 0.0 => f64::MAX,
            _ => amount,
        }
    };
    (0..C::CONSTRAINTS).map(of_limit).fold(f64::MIN, f64::max)
}

/// The `safer` point, with its quantities a `share` of the way to there from the `cheaper`.
fn between<S: SearchSpace>(
    space: &S,
    cheaper: &S::Point,
    safer: &S::Point,
    share: f64,
    rng: &mut Rng,
) -> Owned<S> {
    let (from, mut point) = (space.axes(cheaper), safer.to_owned());
    place_at_shares(space, point.borrow_mut(), rng, |index, axis, _| {
        Some(from[index].share() + share * (axis.share() - from[index].share()))
    });
    point
}

/// Gives the estimates of the limits at a rung, from the scenarios with these indices.
type SampleRung<'a> = &'a mut dyn FnMut(usize, Range<usize>) -> Result<Vec<Estimate>, Halt>;

/// The first of so many `rungs` that meets each limit by its margin, by bisection within so many
/// `samples`. It is the last rung if none does. Each of the `margins` comes with the usual deviation of a sample.
pub fn lowest_safe(
    rungs: usize,
    mut samples: u64,
    margins: &[(f64, f64)],
    sample: SampleRung<'_>,
) -> Result<usize, Halt> {
    let (mut low, mut high) = (0, rungs.saturating_sub(1));
    while low < high && samples > 0 {
        let (middle, most) = (low.midpoint(high), ((LARGEST_SHARE * samples as f64) as u64).max(1));
        let (mut taken, mut limits) = (0, Vec::new());
        let is_safe = loop {
            let end = (2 * taken).max(FIRST_BLOCK).min(most);
            let block = sample(middle, taken as usize..end as usize)?;
            limits = pooled(limits, block);
            taken = end;
            let excess = |errors| worst_excess(&limits, margins, errors);
            if excess(CLEAR_ERRORS) <= 0.0 || excess(-CLEAR_ERRORS) > 0.0 || taken == most {
                break excess(LIKELY_ERRORS) <= 0.0;
            }
        };
        samples -= taken;
        (low, high) = if is_safe { (low, middle) } else { (middle + 1, high) };
    }
    Ok(high)
}

fn pooled(earlier: Vec<Estimate>, later: Vec<Estimate>) -> Vec<Estimate> {
    if earlier.is_empty() || later.is_empty() {
        return [earlier, later].concat();
    }
    earlier.into_iter().zip(later).map(|(earlier, later)| earlier.pooled(later)).collect()
}

/// The most by which one of the `limits` misses its margin, if it is worse by so many standard `errors`.
/// A point that gave no sample misses it without end.
fn worst_excess(limits: &[Estimate], margins: &[(f64, f64)], errors: f64) -> f64 {
    let excess = |(index, limit): (usize, &Estimate)| {
        let (margin, deviation) = margins.get(index).copied().unwrap_or_default();
        // Samples that have met no rare event yet vary too little, so the deviation is at least the usual one.
        let error = limit.standard_error().max(deviation / libm::sqrt(limit.samples() as f64));
        limit.mean() + margin + errors * error
    };
    limits.iter().enumerate().map(excess).reduce(f64::max).unwrap_or(f64::INFINITY)
}
