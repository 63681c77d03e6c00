//! A row of points from the cheapest to the safest.
//!
//! Fixed scenarios rank near points well, but misjudge them all alike. So they are trusted to pick the
//! rungs, and only fresh samples to pick among them.

use std::borrow::BorrowMut;

use crate::search::evaluator::Found;
use crate::search::record::LimitSearch;
use crate::space::place_at_shares;
use crate::{Cost, Owned, Point, Rng, SearchSpace, Solution};

/// The most trials that are kept. Past that, the oldest that another beats in every way is dropped.
const MOST_TRIALS: usize = 400;

/// Between two trials there is a rung for each such share of a standard error of the fixed scenarios, up to the most.
const RUNG_SPACING: f64 = 0.05;
const MOST_RUNGS_BETWEEN: f64 = 64.0;

/// The risk of a limit that is surely broken.
pub const SURE_RISK: f64 = 1e6;

/// The ladder goes on past its safest trial, by this many times the way from the one before.
const EXTENSION: f64 = 3.0;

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

pub struct Rung<Point> {
    pub point: Point,
    /// By how many deviations of a sample it seems to break its worst limit.
    pub risk: f64,
}

/// The trials that no other beats in both cost and risk, cheapest first, with points between them.
pub fn rungs<S: SearchSpace, C: Cost>(
    space: &S,
    search: &LimitSearch<Found<S, C>>,
    rng: &mut Rng,
) -> Vec<Rung<Owned<S>>> {
    let mut trials = Vec::new();
    for trial in &search.trials {
        if let Some((cost, loss)) = trial.score().cost().zip(trial.score().finite_loss()) {
            let amount = |index| cost.constraint(index) + search.errors.get(index).unwrap_or(&0.0);
            let amounts = Vec::from_iter((0..C::CONSTRAINTS).map(amount));
            trials.push((
                loss,
                Rung { point: trial.point(), risk: risk(&amounts, &search.deviations) },
            ));
        }
    }
    trials.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.risk.total_cmp(&b.1.risk)));
    trials.dedup_by(|(_, later), (_, earlier)| later.risk >= earlier.risk);

    let (mut rungs, root) =
        (Vec::<Rung<Owned<S>>>::new(), libm::sqrt(search.scenarios.count as f64));
    for (index, (_, safer)) in trials.iter().enumerate() {
        let cheaper = &trials[index.saturating_sub(1)].1;
        let fall = cheaper.risk - safer.risk;
        let count = (fall * root / RUNG_SPACING).clamp(1.0, MOST_RUNGS_BETWEEN).ceil();
        let end = if index + 1 == trials.len() { 1.0 + EXTENSION } else { 1.0 };
        for step in 1..=(end * count) as usize {
            let share = step as f64 / count;
            let point = between(space, cheaper.point, safer.point, share, rng);
            // Integers are rounded, so a point counts where it has come furthest.
            let is_repeat = rungs.last().is_some_and(|last| last.point == point);
            if is_repeat && share <= 1.0 {
                rungs.pop();
            }
            if !is_repeat || share <= 1.0 {
                rungs.push(Rung { point, risk: safer.risk + (1.0 - share) * fall });
            }
        }
    }
    rungs
}

/// The worst of these `amounts` of the limits, each in the unit of its deviation.
pub fn risk(amounts: &[f64], deviations: &[f64]) -> f64 {
    let is_any_random = deviations.iter().any(|&deviation| deviation > 0.0);
    let of_limit = |(index, &amount): (usize, &f64)| match deviations.get(index) {
        Some(&deviation) if deviation > 0.0 => amount / deviation,
        // A limit that no chance decides must hold, and to have more slack is no safer.
        _ if is_any_random => SURE_RISK.copysign(if amount > 0.0 { 1.0 } else { -1.0 }),
        _ => amount,
    };
    amounts.iter().enumerate().map(of_limit).fold(f64::MIN, f64::max)
}

/// The `safer` point, with its quantities a `share` of the way to there from the `cheaper`.
fn between<S: SearchSpace>(
    space: &S,
    cheaper: &S::Point,
    safer: &S::Point,
    share: f64,
    rng: &mut Rng,
) -> Owned<S> {
    if share == 1.0 {
        return safer.to_owned();
    }
    let (from, mut point) = (space.axes(cheaper), safer.to_owned());
    place_at_shares(space, point.borrow_mut(), rng, |index, axis, _| {
        Some(from[index].share() + share * (axis.share() - from[index].share()))
    });
    point
}
