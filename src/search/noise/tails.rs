//! Measuring how much of the noise comes from rare events.

use std::borrow::Borrow;

use crate::optimizer::noise::{Noise, has_outliers_on_both_sides, is_skewed, median};
use crate::optimizer::race::{Scenarios, sample_point};
use crate::optimizer::{Halt, Sampler};
use crate::{Cost, Estimate, Owned, Rng, Score, SearchSpace};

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

/// An event may have missed a few scenarios by luck. So single points are sampled until the probe
/// has seen this many, unless that takes more than this share of the budget.
const WATCHED_SCENARIOS: f64 = 250.0;
const WATCH_SHARE: f64 = 0.12;

/// If no noise has shown, the search will be easy, and can spare this share for the watch.
const SILENT_WATCH_SHARE: f64 = 0.05;

/// The watch samples each point at least so many times, and takes at most so many points.
const SCENARIOS_PER_POINT: usize = 30;
const MOST_POINTS: usize = 8;

/// Noise of this kurtosis surely has rare events, as one in ten would give it.
const HEAVY_TAILS: f64 = 8.0;

/// What a probe has seen.
pub struct Tails<S: SearchSpace, C> {
    /// The noise between random points, at its worst.
    pub noise: Noise,
    /// The point that shows the events best.
    pub loudest: Option<Sampled<S, C>>,
}

/// A point with its sample in each of some scenarios.
pub struct Sampled<S: SearchSpace, C> {
    pub point: Owned<S>,
    pub scenarios: Scenarios,
    pub samples: Vec<Score<C>>,
}

impl<S: SearchSpace, C: Cost> Sampled<S, C> {
    fn at_random(
        space: &S,
        scenarios: Scenarios,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<Self, Halt> {
        let point = space.sample(rng);
        let samples = sample_point(round, point.borrow(), &scenarios.seeds())?;
        Ok(Self { point, scenarios, samples })
    }

    fn deviation(&self) -> f64 {
        Estimate::of(&self.samples).map_or(0.0, |estimate| estimate.deviation())
    }

    fn shows_a_rare_event(&self) -> bool {
        let strays = from_their_median(&self.samples);
        noise_in(strays.clone(), 0.0).is_some_and(|noise| noise.kurtosis > HEAVY_TAILS)
            && is_skewed(strays)
    }
}

/// Measures the noise between random points, unless the budget is too small.
pub fn probe<S: SearchSpace, C: Cost>(
    space: &S,
    round: &mut impl Sampler<S, C>,
    rng: &mut Rng,
) -> Result<Option<Tails<S, C>>, Halt> {
    let affordable = round.budget().left.map(|left| (SHARE * left as f64 / 2.0) as usize);
    let scenarios = affordable.unwrap_or(USUAL_SCENARIOS).min(MOST_SCENARIOS);
    if scenarios < FEWEST_SCENARIOS {
        return Ok(None);
    }
    let mut tails = Tails::between_pairs(space, scenarios, round, rng)?;
    if tails.noise.kurtosis <= HEAVY_TAILS && !tails.noise.has_even_outliers {
        tails.watch_for_events(space, scenarios, round, rng)?;
    }
    Ok(Some(tails))
}

impl<S: SearchSpace, C: Cost> Tails<S, C> {
    /// Samples pairs of random points in so many `scenarios` in all.
    fn between_pairs(
        space: &S,
        scenarios: usize,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<Self, Halt> {
        let pairs = (scenarios / SCENARIOS_PER_PAIR).clamp(1, MOST_PAIRS);
        let mut worst = Noise { deviation: 0.0, kurtosis: 0.0, has_even_outliers: true };
        let mut probed = Vec::new();
        for _ in 0..pairs {
            let scenarios = Scenarios::fresh(scenarios / pairs, rng);
            let first = Sampled::at_random(space, scenarios, round, rng)?;
            let second = Sampled::at_random(space, scenarios, round, rng)?;
            if let Some(noise) = noise_between(&first.samples, &second.samples) {
                worst.deviation = worst.deviation.max(noise.deviation);
                worst.kurtosis = worst.kurtosis.max(noise.kurtosis);
                worst.has_even_outliers &= noise.has_even_outliers;
            }
            probed.extend([first, second]);
        }
        // Rare events that strike each point by itself fall on both sides of a difference.
        let strays = Vec::from_iter(probed.iter().flat_map(|it| from_their_median(&it.samples)));
        worst.has_even_outliers &=
            worst.was_seen() && has_outliers_on_both_sides(strays.clone()) && !is_skewed(strays);
        let loudest = probed.into_iter().max_by(|a, b| a.deviation().total_cmp(&b.deviation()));
        Ok(Self { noise: worst, loudest })
    }

    /// Looks in more scenarios than the `seen` ones for a rare event, at half the price of a pair.
    fn watch_for_events(
        &mut self,
        space: &S,
        seen: usize,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let mut wanted = WATCHED_SCENARIOS;
        if let Some(left) = round.budget().left.map(|left| left as f64) {
            if !self.noise.was_seen() {
                wanted = wanted.max(SILENT_WATCH_SHARE * left).min(MOST_SCENARIOS as f64);
            }
            wanted = wanted.min(seen as f64 + WATCH_SHARE * left);
        }
        let allowance = (wanted as usize).saturating_sub(seen);
        let (each, began) =
            (SCENARIOS_PER_POINT.max(allowance / MOST_POINTS), round.budget().spent);
        while (round.budget().spent - began) as usize + each <= allowance {
            let watched = Sampled::at_random(space, Scenarios::fresh(each, rng), round, rng)?;
            if !watched.shows_a_rare_event() {
                continue;
            }
            // An event that adds the same to every point changes no choice.
            let other = Sampled::at_random(space, watched.scenarios, round, rng)?;
            let noise = noise_between(&watched.samples, &other.samples);
            if let Some(noise) = noise.filter(|noise| noise.kurtosis > HEAVY_TAILS) {
                self.noise.deviation = self.noise.deviation.max(noise.deviation);
                self.noise.kurtosis = noise.kurtosis;
                self.loudest = Some(watched);
                break;
            }
        }
        Ok(())
    }
}

/// How far each finite loss is above the median of them.
fn from_their_median<C: Cost>(samples: &[Score<C>]) -> Vec<f64> {
    let mut losses = Vec::from_iter(samples.iter().filter_map(Score::finite_loss));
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
    noise_in(differences, largest)
}

/// The noise in these `differences` between costs of up to the `largest` size, if there is any.
fn noise_in(differences: Vec<f64>, largest: f64) -> Option<Noise> {
    let estimate = Estimate::of_values(differences.iter().copied())?;
    let deviation = estimate.deviation();
    if !deviation.is_finite() || deviation <= ROUNDING * largest {
        return None;
    }
    let fourth_power = |value: &f64| libm::pow((value - estimate.mean()) / deviation, 4.0);
    let kurtosis = differences.iter().map(fourth_power).sum::<f64>() / differences.len() as f64;
    Some(Noise { deviation, kurtosis, has_even_outliers: has_outliers_on_both_sides(differences) })
}
