//! Measuring how much of the noise comes from rare events.

use std::borrow::Borrow;

use crate::optimizer::noise::{Noise, has_outliers_on_both_sides, is_skewed, median};
use crate::optimizer::race::{Scenarios, sample_each};
use crate::optimizer::{Halt, Round};
use crate::{Cost, Estimate, Rng, Score, SearchSpace};

/// The probe takes this share of the budget.
const SHARE: f64 = 0.025;

/// Fewer scenarios would tell nothing. A search with no budget takes the usual number.
const FEWEST_SCENARIOS: usize = 12;
const USUAL_SCENARIOS: usize = 100;
const MOST_SCENARIOS: usize = 4_000;

/// Rare events may matter in only a part of the space, so it takes a further pair of points for
/// each so many scenarios.
const SCENARIOS_PER_PAIR: usize = 100;
const MOST_PAIRS: usize = 4;

/// A difference that varies by less than this share of the costs is taken for rounding.
const ROUNDING: f64 = 1e-9;

/// The noise between random points, at its worst; unless the budget is too small to measure it.
pub fn probe<S: SearchSpace, C: Cost>(
    space: &S,
    round: &mut impl Round<S, C>,
    rng: &mut Rng,
) -> Result<Option<Noise>, Halt> {
    let affordable = round.left().map(|left| (SHARE * left as f64 / 2.0) as usize);
    let scenarios = affordable.unwrap_or(USUAL_SCENARIOS).min(MOST_SCENARIOS);
    if scenarios < FEWEST_SCENARIOS {
        return Ok(None);
    }
    let pairs = (scenarios / SCENARIOS_PER_PAIR).clamp(1, MOST_PAIRS);
    let mut worst = Noise { deviation: 0.0, kurtosis: 0.0, has_even_outliers: true };
    let mut strays = Vec::new();
    for _ in 0..pairs {
        let (first, second) = (space.sample(rng), space.sample(rng));
        let seeds = Scenarios::fresh(scenarios / pairs, rng).seeds();
        let samples = sample_each(round, &[first.borrow(), second.borrow()], &seeds)?;
        if let Some(noise) = noise_between(&samples[0], &samples[1]) {
            worst.deviation = worst.deviation.max(noise.deviation);
            worst.kurtosis = worst.kurtosis.max(noise.kurtosis);
            worst.has_even_outliers &= noise.has_even_outliers;
        }
        strays.extend(samples.iter().flat_map(|samples| from_their_median(samples)));
    }
    // Rare events that strike each point by itself fall on both sides of a difference.
    worst.has_even_outliers &=
        worst.was_seen() && has_outliers_on_both_sides(strays.clone()) && !is_skewed(strays);
    Ok(Some(worst))
}

/// How far each finite loss is above the median of them.
fn from_their_median<C: Cost>(samples: &[Score<C>]) -> Vec<f64> {
    let losses = samples.iter().filter_map(Score::loss).map(|[_, loss]| loss);
    let mut losses = Vec::from_iter(losses.filter(|loss| loss.is_finite()));
    let middle = if losses.is_empty() { 0.0 } else { median(&mut losses) };
    losses.into_iter().map(|loss| loss - middle).collect()
}

/// The noise in the differences between the samples of two points, if there is any.
fn noise_between<C: Cost>(first: &[Score<C>], second: &[Score<C>]) -> Option<Noise> {
    let (mut differences, mut largest) = (Vec::new(), 0.0_f64);
    for (first, second) in first.iter().zip(second) {
        if let Some(([_, first], [_, second])) = first.loss().zip(second.loss())
            && (first - second).is_finite()
        {
            differences.push(first - second);
            largest = largest.max(first.abs());
        }
    }
    let estimate = Estimate::of_values(differences.iter().copied())?;
    let deviation = estimate.deviation();
    if !deviation.is_finite() || deviation <= ROUNDING * largest {
        return None;
    }
    let fourth_power = |value: &f64| libm::pow((value - estimate.mean()) / deviation, 4.0);
    let kurtosis = differences.iter().map(fourth_power).sum::<f64>() / differences.len() as f64;
    Some(Noise { deviation, kurtosis, has_even_outliers: has_outliers_on_both_sides(differences) })
}
