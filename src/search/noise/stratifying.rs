//! Finding the scenarios in which a rare event strikes every point.
//!
//! One sample shows whether a scenario holds such an event, while a slope takes several. So it is
//! cheaper to count the events at one point, and then to compare points on a few of each kind.

use std::borrow::Borrow;

use super::partition::divide;
use super::tails::Sampled;
use crate::optimizer::noise::median;
use crate::optimizer::race::{Scenarios, sample_each, sample_point};
use crate::optimizer::{Budget, Halt, Sampler};
use crate::search::record::Strata;
use crate::{Cost, Estimate, Rng, SearchSpace};

/// The pool takes at most this share of what is left.
const POOL_SHARE: f64 = 0.25;

/// It holds at most this many scenarios, or as many as the search has had samples, so that a long
/// search has a good answer early.
const FIRST_POOL: u64 = 8_000;

/// The mean of a pool of this size is far surer than any that a search reports.
const LARGEST_POOL: u64 = 250_000;

/// A pool is outgrown once one of this many times its size can be afforded.
const POOL_GROWTH: usize = 3;

/// The pool is sampled in batches of this size, as a backend may copy the point for each sample.
const POOL_BATCH: usize = 1_024;

/// Strata are tested on at most so many random pairs of points, with so many samples from each stratum.
const TESTED_PAIRS: usize = 6;
const TESTED_DRAWS: usize = 4;

/// They help a pair if they divide the variance of its difference by this, for the same calls.
const LEAST_GAIN: f64 = 3.0;

/// A variance below this share of a squared difference is taken for rounding.
const ROUNDING: f64 = 1e-18;

/// Strata by the losses of the `reference` point, if they tell of other points too.
pub fn stratify<S: SearchSpace, C: Cost>(
    space: &S,
    reference: Sampled<S, C>,
    round: &mut impl Sampler<S, C>,
    rng: &mut Rng,
) -> Result<Option<Strata>, Halt> {
    let Sampled { point, scenarios, mut samples } = reference;
    if !do_strata_help(space, &divide(scenarios, &samples), round, rng)? {
        return Ok(None);
    }
    let pool = Scenarios { count: scenarios.count + affordable_pool(round.budget()), ..scenarios };
    for seeds in pool.seeds()[scenarios.count..].chunks(POOL_BATCH) {
        samples.append(&mut sample_point(round, point.borrow(), seeds)?);
    }
    Ok(Some(divide(pool, &samples)))
}

/// Whether the search has become so long that the luck of this pool would limit its answer.
pub fn is_outgrown(strata: &Strata, budget: Budget) -> bool {
    affordable_pool(budget) >= POOL_GROWTH * strata.pool.count
}

fn affordable_pool(budget: Budget) -> usize {
    budget.share_of_left(POOL_SHARE).min(budget.spent.clamp(FIRST_POOL, LARGEST_POOL)) as usize
}

/// Whether `strata` help most of the random pairs that show any noise. One pair may do so by luck.
fn do_strata_help<S: SearchSpace, C: Cost>(
    space: &S,
    strata: &Strata,
    round: &mut impl Sampler<S, C>,
    rng: &mut Rng,
) -> Result<bool, Halt> {
    if strata.count() < 2 {
        return Ok(false);
    }
    let (mut helped, mut hindered) = (0, 0);
    for _ in 0..TESTED_PAIRS {
        let (first, second) = (space.sample(rng), space.sample(rng));
        let seeds = Vec::from_iter((0..TESTED_DRAWS).flat_map(|_| strata.draw(rng.bits())));
        let samples = sample_each(round, &[first.borrow(), second.borrow()], &seeds)?;
        let mut differences = Vec::new();
        for (first, second) in samples[0].iter().zip(&samples[1]) {
            let losses = first.loss().zip(second.loss());
            differences.push(losses.map_or(f64::NAN, |([_, first], [_, second])| first - second));
        }
        match gain(&differences, &strata.weights()) {
            Some(gain) if gain >= LEAST_GAIN => helped += 1,
            Some(_) => hindered += 1,
            None => {}
        }
        if hindered > helped + 1 {
            break;
        }
    }
    Ok(helped >= 2 && helped > hindered)
}

/// The variance between strata over what is left within them, for the same calls; unless these
/// `differences` show no noise. They come from each stratum in turn.
fn gain(differences: &[f64], weights: &[f64]) -> Option<f64> {
    // A failure would spoil a whole stratified sample.
    if !differences.iter().all(|difference| difference.is_finite()) {
        return Some(0.0);
    }
    let largest = differences.iter().fold(f64::MIN_POSITIVE, |most, it| most.max(it.abs()));
    let (mut medians, mut within) = (Vec::new(), 0.0);
    for (stratum, weight) in weights.iter().enumerate() {
        let own = differences.iter().skip(stratum).step_by(weights.len());
        let mut own = Vec::from_iter(own.map(|difference| difference / largest));
        let error = weight * Estimate::of_values(own.iter().copied())?.deviation();
        within += error * error;
        // A mean would be moved by an event that has nothing to do with the stratum.
        medians.push(median(&mut own));
    }
    let weighted = || medians.iter().zip(weights);
    let overall: f64 = weighted().map(|(median, weight)| weight * median).sum();
    let square = |median: f64| (median - overall) * (median - overall);
    let between: f64 = weighted().map(|(median, weight)| weight * square(*median)).sum();
    (between + within > ROUNDING).then(|| between / (weights.len() as f64 * within))
}
