//! Measuring how much noise is left between neighbours that share a scenario.

use std::borrow::{Borrow, BorrowMut};

use super::super::constants::noise::*;
use crate::optimizer::race::{Duel, Scenarios, sample_each};
use crate::optimizer::{Halt, Round};
use crate::sorting::sort_by;
use crate::{Cost, Rng, Score, SearchSpace};

/// How some neighbours of a point differ from it. The default is silent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Probe {
    /// The median and the largest deviation of a difference, from one scenario to the next.
    pub noise: f64,
    loudest: f64,
    /// The median size of a difference.
    signal: f64,
}

impl Probe {
    pub fn around<S: SearchSpace, C: Cost>(
        space: &S,
        point: &S::Point,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Self, Halt> {
        let (neighbours, scenarios) = PROBE;
        let mut points = vec![point.to_owned(); 1 + neighbours];
        points[1..].iter_mut().for_each(|neighbour| space.mutate(neighbour.borrow_mut(), rng));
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
            return Ok(Self { loudest: f64::INFINITY, ..Self::default() });
        }
        [&mut sizes, &mut deviations]
            .into_iter()
            .for_each(|values| sort_by(values, f64::total_cmp));
        let (middle, last) = (sizes.len() / 2, sizes.len() - 1);
        let loudest = if is_chancy { f64::INFINITY } else { deviations[last] };
        Ok(Self { noise: deviations[middle], signal: sizes[middle], loudest })
    }

    /// Whether one scenario is as good as any number, as it is if the noise is the same at every point.
    pub fn is_silent(&self) -> bool {
        self.loudest <= SILENT * self.signal
    }

    /// How many scenarios a colony should take the mean of, with a `budget` for a space of this `size`.
    pub fn scenarios(&self, budget: u64, size: u64) -> usize {
        if self.is_silent() {
            return 1;
        }
        let affordable = SCENARIOS * budget as f64 / size as f64;
        let needed = RESOLUTION * self.loudest / self.signal;
        affordable.min(needed * needed).clamp(2.0, MOST_SCENARIOS) as usize
    }
}
