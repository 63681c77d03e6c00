//! Moving an answer away from where its samples break a rule or mostly fail.
//!
//! An optimizer ends at the edge of what it may do. If chance decides where that edge is, the few
//! samples by which it judges a point leave it where one in ten or twenty is still bad.

mod hazard;
mod line;

use std::borrow::{Borrow, BorrowMut};

pub use hazard::Hazard;

use crate::optimizer::race::{Scenarios, sample_each, sample_point};
use crate::optimizer::{Halt, Sampler};
use crate::{Cost, Owned, Rng, Score, SearchSpace};

/// The samples that a point is first screened with.
pub const FIRST_SCREENING: usize = 8;

/// A share of failures is known well enough after this many samples.
const FAILURE_SCREENING: usize = 32;

/// A point is given up if the hazard strikes most of its first so many samples.
const GLANCE: usize = 3;

/// With fewer samples left, failures say too little of a direction to be asked for one.
const FEWEST_FOR_FAILURE_SLOPE: usize = 400;

/// The random points that are tried as a refuge.
const REFUGES: usize = 12;

/// A refuge is tested in enough scenarios to be struck so many times, if it is no safer than the point.
const REFUGE_STRIKES: f64 = 5.0;

/// A point on the way is tested in this share of the samples that are left.
const TEST_SHARE: f64 = 1.0 / 30.0;

/// A neighbour is chosen among so many, on the latest bad scenarios and as many fresh ones.
const NEIGHBOURS: usize = 12;
const BAD_SCENARIOS: usize = 4;

pub struct Retreat<'a, S: SearchSpace> {
    space: &'a S,
    hazard: Hazard,
    /// Where it has come to.
    pub point: Owned<S>,
    pub has_moved: bool,
    /// How far it has gone along the axes.
    distance: f64,
    /// The direction of its latest move along them.
    heading: Option<Vec<f64>>,
    bad_scenarios: Vec<u64>,
    /// The share of the point's samples that the hazard struck, when it was last screened.
    strike_rate: f64,
}

impl<'a, S: SearchSpace> Retreat<'a, S> {
    pub fn new(space: &'a S, hazard: Hazard, point: Owned<S>) -> Self {
        Self {
            space,
            hazard,
            point,
            has_moved: false,
            distance: 0.0,
            heading: None,
            bad_scenarios: Vec::new(),
            strike_rate: 1.0,
        }
    }

    /// Moves the point and screens it, in turn. A violation is looked for until the round halts, as
    /// a rare one takes many samples to show.
    pub fn run<C: Cost>(
        &mut self,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        if self.hazard == Hazard::Violation {
            self.measure_hazard(round, rng)?;
            // The point stays where it is until a violation shows.
            if self.bad_scenarios.is_empty() {
                self.passes_screening(round, rng)?;
            }
        }
        loop {
            let before = self.point.clone();
            let stepped = self.step(round, rng);
            // The samples ran out before a safer point was found.
            if stepped.is_err() && self.point == before {
                self.press_on(rng);
            }
            stepped?;
            if self.passes_screening(round, rng)? {
                return Ok(());
            }
        }
    }

    /// Moves the point in the first way that works, from the gentlest to the most drastic.
    fn step<C: Cost>(&mut self, round: &mut impl Sampler<S, C>, rng: &mut Rng) -> Result<(), Halt> {
        if self.hazard == Hazard::Violation || left(round) >= FEWEST_FOR_FAILURE_SLOPE {
            if let Some(direction) = self.downhill(round, rng)?
                && let Some(safer) = self.search_line(&direction, round, rng)?
            {
                self.move_to(safer);
                return Ok(());
            }
            if let Some(safer) = self.safer_neighbour(round, rng)? {
                self.move_to(safer);
                return Ok(());
            }
        }
        if let Some(refuge) = self.refuge(round, rng)? {
            // The refuge stands if the samples run out on the way.
            let direction = self.towards(refuge.borrow());
            let nearer = self.search_line(&direction, round, rng);
            self.move_to(nearer.as_ref().ok().cloned().flatten().unwrap_or(refuge));
            nearer?;
        }
        Ok(())
    }

    /// Finds out how often the hazard strikes the point, and in which scenarios.
    fn measure_hazard<C: Cost>(
        &mut self,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let scenarios = Scenarios::fresh(tests_per_point(round), rng).seeds();
        let samples = sample_point(round, self.point.borrow(), &scenarios)?;
        self.record_strikes(&samples, &scenarios, samples.len());
        Ok(())
    }

    /// Takes in the last `samples` of the point, of so many `taken` in all.
    fn record_strikes<C: Cost>(&mut self, samples: &[Score<C>], scenarios: &[u64], taken: usize) {
        let mut struck = 0;
        for (sample, &scenario) in samples.iter().zip(scenarios) {
            if self.hazard.severity(sample) > 0.0 {
                struck += 1;
                self.bad_scenarios.insert(0, scenario);
                self.bad_scenarios.truncate(BAD_SCENARIOS);
            }
        }
        self.strike_rate = f64::from(struck.max(1)) / taken as f64;
    }

    /// So many scenarios to test a point in. The bad ones come last, as they may be bad there too.
    fn test_scenarios(&self, count: usize, rng: &mut Rng) -> Vec<u64> {
        let mut scenarios = Scenarios::fresh(count - self.bad_scenarios.len(), rng).seeds();
        scenarios.extend(&self.bad_scenarios);
        scenarios
    }

    fn move_to(&mut self, point: Owned<S>) {
        (self.point, self.has_moved) = (point, true);
    }

    /// Samples the point until a hazard shows, or until it is known to be clear.
    fn passes_screening<C: Cost>(
        &mut self,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<bool, Halt> {
        let mut taken = 0;
        while self.hazard == Hazard::Violation || taken < FAILURE_SCREENING {
            // Small batches leave more for the next move, once one has shown the hazard.
            let count = (taken / 2).min(left(round)).max(FIRST_SCREENING);
            let scenarios = Scenarios::fresh(count, rng).seeds();
            let samples = sample_point(round, self.point.borrow(), &scenarios)?;
            taken += count;
            if !Hazard::Violation.spares(&samples) {
                self.record_strikes(&samples, &scenarios, taken);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The samples of `point` in these `scenarios`, or in the first few if those settle the matter.
    fn sample_briefly<C: Cost>(
        &self,
        point: &S::Point,
        scenarios: &[u64],
        round: &mut impl Sampler<S, C>,
    ) -> Result<Vec<Score<C>>, Halt> {
        let mut samples = sample_point(round, point, &scenarios[..GLANCE])?;
        if self.hazard.share(&samples) <= 0.5 {
            samples.append(&mut sample_point(round, point, &scenarios[GLANCE..])?);
        }
        Ok(samples)
    }

    /// A random point that the hazard spares, if one is soon found.
    fn refuge<C: Cost>(
        &self,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<Option<Owned<S>>, Halt> {
        let wanted = (REFUGE_STRIKES / self.strike_rate) as usize;
        let count = wanted.clamp(FIRST_SCREENING, tests_per_point(round));
        let scenarios = self.test_scenarios(count, rng);
        for _ in 0..REFUGES {
            let point = self.space.sample(rng);
            if self.hazard.spares(&self.sample_briefly(point.borrow(), &scenarios, round)?) {
                return Ok(Some(point));
            }
        }
        Ok(None)
    }

    /// The best of some neighbours, if it suffers less from the hazard than the point does.
    fn safer_neighbour<C: Cost>(
        &self,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<Option<Owned<S>>, Halt> {
        let mut points = vec![self.point.clone(); 1 + NEIGHBOURS];
        for neighbour in &mut points[1..] {
            self.space.mutate(neighbour.borrow_mut(), rng);
        }
        let mut scenarios = Scenarios::fresh(BAD_SCENARIOS, rng).seeds();
        scenarios.extend(&self.bad_scenarios);
        let samples =
            sample_each(round, &Vec::from_iter(points.iter().map(Borrow::borrow)), &scenarios)?;
        let harm = |index: usize| -> f64 {
            let mean = Score::mean(&samples[index]);
            let severities = samples[index].iter().map(|sample| self.hazard.severity(sample));
            if mean.cost().is_some() || self.hazard == Hazard::Failure {
                severities.sum()
            } else {
                f64::INFINITY
            }
        };
        let by_harm_then_mean = |a: &usize, b: &usize| {
            let by_mean = || Score::mean(&samples[*a]).cmp(&Score::mean(&samples[*b]));
            harm(*a).total_cmp(&harm(*b)).then_with(by_mean)
        };
        let best = (1..points.len()).min_by(by_harm_then_mean).filter(|&best| harm(best) < harm(0));
        Ok(best.map(|best| points.swap_remove(best)))
    }
}

fn tests_per_point<S: SearchSpace, C: Cost>(round: &impl Sampler<S, C>) -> usize {
    FIRST_SCREENING.max((TEST_SHARE * left(round) as f64) as usize)
}

fn left<S: SearchSpace, C: Cost>(round: &impl Sampler<S, C>) -> usize {
    round.budget().left.map_or(usize::MAX, |left| left.try_into().unwrap_or(usize::MAX))
}
