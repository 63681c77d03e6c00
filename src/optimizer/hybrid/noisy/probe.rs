//! Measuring how much noise is left between neighbours that share a scenario.

use std::borrow::{Borrow, BorrowMut};

use crate::optimizer::race::{Duel, Scenarios, sample_each};
use crate::optimizer::{Halt, Sampler};
use crate::{Cost, Rng, Score, SearchSpace};

/// A probe samples so many neighbours, in at least so many scenarios.
const NEIGHBOURS: usize = 8;
const FEWEST_PROBE_SCENARIOS: usize = 6;

/// Noise is ignored if it is this small a share of the usual difference between neighbours.
const SILENT: f64 = 1e-6;

/// A mean has this many scenarios for each sweep of the stage's budget, up to the most.
const SCENARIOS_PER_SWEEP: f64 = 0.09;
const MOST_SCENARIOS: f64 = 2_000.0;

/// It has fewer if those make the usual difference this many times the noise.
const RESOLUTION: f64 = 20.0;

/// A probe may take this share of what is left, to meet some rare events.
const RARE_PROBE_SHARE: f64 = 0.03;

/// A rare event strikes only some neighbours, so their noise is then taken at this quantile.
const RARE_QUANTILE: f64 = 0.8;

/// To hold rare events, a mean may have this many times the scenarios that it could usually afford.
const RARE_EXTRAVAGANCE: f64 = 3.0;

/// Silence is confirmed in so many scenarios, unless that takes more than this share of what is left.
const SILENCE_SCENARIOS: f64 = 200.0;
const SILENCE_SHARE: f64 = 0.02;

/// It is confirmed against so many random points.
const SILENCE_POINTS: usize = 3;

/// How some neighbours of a point differ from it. The default is silent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Probe {
    /// The median deviation of a difference, from one scenario to the next.
    pub noise: f64,
    /// The largest such deviation.
    loudest: f64,
    /// The median size of a difference.
    signal: f64,
    /// The scenarios that a mean needs to hold some rare events.
    for_rare_events: usize,
}

impl Probe {
    pub fn around<S: SearchSpace, C: Cost>(
        space: &S,
        point: &S::Point,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<Self, Halt> {
        let far_noise = round.noise();
        let for_rare_events = far_noise.scenarios_for_rare_events();
        let affordable =
            (round.budget().share_of_left(RARE_PROBE_SHARE) / NEIGHBOURS as u64) as usize;
        let scenarios = (for_rare_events / 3).min(affordable).max(FEWEST_PROBE_SCENARIOS);
        let mut points = vec![point.to_owned(); 1 + NEIGHBOURS];
        for neighbour in &mut points[1..] {
            space.mutate(neighbour.borrow_mut(), rng);
        }
        let scenarios = Scenarios::fresh(scenarios, rng).seeds();
        let samples =
            sample_each(round, &Vec::from_iter(points.iter().map(Borrow::borrow)), &scenarios)?;
        let rises = samples[1..].iter().filter_map(|theirs| Duel::of(theirs, &samples[0]).rise);
        let (mut sizes, mut deviations): (Vec<_>, Vec<_>) = rises
            .map(|rise| {
                (rise.mean().abs(), rise.standard_error() * libm::sqrt(rise.samples() as f64))
            })
            .filter(|&(size, deviation)| size + deviation > 0.0 && deviation.is_finite())
            .unzip();
        let violation = |sample: &Score<C>| sample.loss().map(|[violation, _]| violation);
        let is_chancy =
            samples.iter().any(|its| its.iter().any(|it| violation(it) != violation(&its[0])));
        // That nothing differs shows only that differences are rare.
        if sizes.is_empty() {
            return Ok(Self { loudest: f64::INFINITY, for_rare_events, ..Self::default() });
        }
        sizes.sort_by(f64::total_cmp);
        deviations.sort_by(f64::total_cmp);
        let (middle, last) = (sizes.len() / 2, sizes.len() - 1);
        let has_missed = deviations[last] <= SILENT * sizes[middle]
            && (far_noise.was_seen() || has_rare_noise(space, point, sizes[middle], round, rng)?);
        let loudest = if is_chancy || has_missed { f64::INFINITY } else { deviations[last] };
        let typical = if far_noise.has_rare_events() {
            (RARE_QUANTILE * last as f64) as usize
        } else {
            middle
        };
        Ok(Self { noise: deviations[typical], signal: sizes[middle], loudest, for_rare_events })
    }

    /// Whether one scenario is as good as any number, as it is if the noise is the same at every point.
    pub fn is_silent(&self) -> bool {
        self.loudest <= SILENT * self.signal
    }

    /// How many scenarios the phases should take the mean of, with a `budget` for a space of this `size`.
    pub fn scenarios(&self, budget: u64, size: u64) -> usize {
        if self.is_silent() {
            return 1;
        }
        let affordable = SCENARIOS_PER_SWEEP * budget as f64 / size as f64;
        let needed = RESOLUTION * self.loudest / self.signal;
        let for_rare_events = (self.for_rare_events as f64).min(RARE_EXTRAVAGANCE * affordable);
        affordable.min(needed * needed).max(for_rare_events).clamp(2.0, MOST_SCENARIOS) as usize
    }
}

/// Whether more scenarios show a difference between `point` and others that varies beside this `signal`.
fn has_rare_noise<S: SearchSpace, C: Cost>(
    space: &S,
    point: &S::Point,
    signal: f64,
    round: &mut impl Sampler<S, C>,
    rng: &mut Rng,
) -> Result<bool, Halt> {
    let others = Vec::from_iter((0..SILENCE_POINTS).map(|_| space.sample(rng)));
    let points = Vec::from_iter([point].into_iter().chain(others.iter().map(Borrow::borrow)));
    let affordable = round.budget().left.map_or(f64::INFINITY, |left| SILENCE_SHARE * left as f64);
    let count = (affordable / points.len() as f64).min(SILENCE_SCENARIOS) as usize;
    let samples = sample_each(round, &points, &Scenarios::fresh(count, rng).seeds())?;
    let rises = samples[1..].iter().filter_map(|theirs| Duel::of(theirs, &samples[0]).rise);
    Ok(rises.into_iter().any(|rise| rise.deviation() > SILENT * signal.max(rise.mean().abs())))
}
