//! A view of a noisy round, for phases that minimise the mean over some fixed scenarios.

use std::borrow::Borrow;

use crate::optimizer::hybrid::colony::BatOf;
use crate::optimizer::race::{Duel, Scenarios, sample_each, sample_point};
use crate::optimizer::walk::{Pricer, Walk};
use crate::optimizer::{Budget, Capabilities, Evaluate, Halt, Sampler, Sealed, Walked, Walker};
use crate::{Cost, Owned, Rng, Score, SearchSpace, Solution};

/// A neighbour is dropped once its differences add up to this many deviations.
const ALLOWED_DEVIATIONS: f64 = 2.5;

/// A neighbour's next batch of samples is one more than its samples so far divided by this.
const SAMPLES_PER_EXTRA: usize = 4;

/// The guess at how many samples a point takes counts for as much as so many points that were priced.
const PRIOR_POINTS: f64 = 20.0;

/// How the points of one stage are priced.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Means {
    pub scenarios: Scenarios,
    /// The deviation of the difference between two neighbours in one scenario.
    noise: f64,
    /// The search's samples at which the stage began.
    began: u64,
    /// The points that have been priced, which are the stage's evaluations.
    priced: u64,
}

impl Means {
    pub fn new(scenarios: Scenarios, noise: f64, began: u64) -> Self {
        Self { scenarios, noise, began, priced: 0 }
    }
}

pub struct Averaged<'a, S, R> {
    pub space: &'a S,
    pub round: &'a mut R,
    pub means: &'a mut Means,
    /// The search's samples at which the stage is to end.
    pub until: u64,
}

impl<S, R> Sealed for Averaged<'_, S, R> {}

impl<S: SearchSpace, C: Cost, R: Sampler<S, C>> Evaluate<S, C> for Averaged<'_, S, R> {
    /// The budget of the stage, in points. How many are left goes by the samples that each has taken.
    fn budget(&self) -> Budget {
        let (Means { began, priced, scenarios, .. }, samples) = (&*self.means, self.round.budget());
        let guess = libm::sqrt(scenarios.count as f64);
        let taken = samples.spent.saturating_sub(*began) as f64;
        let samples_each = (taken + PRIOR_POINTS * guess) / (*priced as f64 + PRIOR_POINTS);
        let left = (self.until.saturating_sub(samples.spent) as f64 / samples_each) as u64;
        Budget { spent: *priced, left: Some(left), ..samples }
    }

    fn capabilities(&self) -> Capabilities {
        self.round.capabilities()
    }

    fn build<T: Send>(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(usize, &mut Rng) -> T + Sync,
    ) -> Result<Vec<T>, Halt> {
        self.round.build(count, rng, make)
    }

    fn build_and_evaluate(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(usize, &mut Rng) -> Owned<S> + Sync,
    ) -> Result<Vec<BatOf<S, C>>, Halt> {
        let points = self.build(count, rng, make)?;
        self.evaluate_all(points)
    }

    fn spawn(&mut self, count: usize, rng: &mut Rng) -> Result<Vec<BatOf<S, C>>, Halt> {
        let space = self.space;
        self.build_and_evaluate(count, rng, |_, rng| space.sample(rng))
    }

    fn evaluate_all(&mut self, points: Vec<Owned<S>>) -> Result<Vec<BatOf<S, C>>, Halt> {
        let borrowed = Vec::from_iter(points.iter().map(Borrow::borrow));
        let samples = sample_each(self.round, &borrowed, &self.means.scenarios.seeds())?;
        self.means.priced += points.len() as u64;
        let with_mean = |(point, samples): (_, Vec<_>)| Solution::new(point, Score::mean(&samples));
        Ok(points.into_iter().zip(samples).map(with_mean).collect())
    }

    fn walk(
        &mut self,
        start: &BatOf<S, C>,
        steps: u64,
        walker: &mut impl Walker<S, C>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, C>, Halt> {
        let mut walk = Walk::new(self.space, start, self.round.budget().batch);
        let mut pricer = RacingPricer {
            held: sample_point(self.round, start.point(), &self.means.scenarios.seeds())?,
            neighbours: Vec::new(),
            best: start.clone(),
            until: self.means.priced + steps,
            view: self,
        };
        walk.run(&mut pricer, walker, rng)?;
        let best = pricer.best;
        self.round.count_moves(walker.moves());
        Ok(Walked { end: walk.into_solution(), best })
    }
}

/// Prices a neighbour by a race against the walk's point. The neighbour is sampled only while it may
/// be the better, so most cost a few samples.
struct RacingPricer<'v, 'a, S: SearchSpace, C, R> {
    view: &'v mut Averaged<'a, S, R>,
    /// The samples of the walk's point, in every scenario.
    held: Vec<Score<C>>,
    /// This turn's neighbours.
    neighbours: Vec<Neighbour<Owned<S>, C>>,
    best: BatOf<S, C>,
    /// The count of priced points at which the walk ends.
    until: u64,
}

struct Neighbour<P, C> {
    point: P,
    duel: Duel,
    /// Its samples so far. Once it has them all, they are in the order of the scenarios.
    samples: Vec<Score<C>>,
}

impl<S: SearchSpace, C: Cost, R: Sampler<S, C>> RacingPricer<'_, '_, S, C, R> {
    /// Samples the neighbours in the scenarios from the `first` on, and drops each that falls behind.
    fn race(&mut self, first: usize) -> Result<(), Halt> {
        let Averaged { round, means, .. } = self.view;
        let (count, batch) = (self.held.len(), round.budget().batch);
        let (mut running, mut taken) = (Vec::from_iter(0..self.neighbours.len()), 0);
        while taken < count && !running.is_empty() {
            let more =
                (batch / running.len()).max(1 + taken / SAMPLES_PER_EXTRA).min(count - taken);
            let indices = Vec::from_iter((taken..taken + more).map(|nth| (first + nth) % count));
            let scenarios = Vec::from_iter(indices.iter().map(|&index| means.scenarios.nth(index)));
            let points =
                Vec::from_iter(running.iter().map(|&slot| self.neighbours[slot].point.borrow()));
            for (&slot, samples) in running.iter().zip(sample_each(*round, &points, &scenarios)?) {
                let neighbour = &mut self.neighbours[slot];
                for (sample, &index) in samples.into_iter().zip(&indices) {
                    neighbour.duel.add(&sample, &self.held[index]);
                    neighbour.samples.push(sample);
                }
            }
            taken += more;
            let allowance = ALLOWED_DEVIATIONS * means.noise / taken as f64;
            running.retain(|&slot| self.neighbours[slot].duel.bound(0.0) <= allowance);
        }
        Ok(())
    }
}

impl<S: SearchSpace, C: Cost, R: Sampler<S, C>> Pricer<S, C> for RacingPricer<'_, '_, S, C, R> {
    fn price(
        &mut self,
        walk: &mut Walk<'_, S, C>,
        walker: &mut (impl Walker<S, C> + ?Sized),
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        self.neighbours.clear();
        for point in walk.draw_neighbours(0..walk.moves.len(), walker, rng) {
            self.neighbours.push(Neighbour { point, duel: Duel::default(), samples: Vec::new() });
        }
        let first = rng.below(self.held.len());
        self.race(first)?;
        self.view.means.priced += self.neighbours.len() as u64;
        for Neighbour { duel, samples, .. } in &mut self.neighbours {
            let (is_whole, rise) = (samples.len() == self.held.len(), duel.bound(0.0));
            if is_whole {
                samples.rotate_right(first);
            }
            // A few samples have the luck of their scenarios, which their mean rise does not.
            let has_own_mean = is_whole || rise.is_infinite();
            walk.scores.push(if has_own_mean {
                Score::mean(samples)
            } else {
                walk.score.raised(rise)
            });
        }
        Ok(())
    }

    fn follow(&mut self, walk: &mut Walk<'_, S, C>, chosen: Option<usize>) -> Result<(), Halt> {
        let Some(slot) = chosen else { return Ok(()) };
        let Neighbour { point, samples, .. } = self.neighbours.swap_remove(slot);
        self.held = if samples.len() == self.held.len() {
            samples
        } else {
            sample_point(self.view.round, point.borrow(), &self.view.means.scenarios.seeds())?
        };
        let reached = Solution::new(point, Score::mean(&self.held));
        walk.jump_to(&reached);
        if reached.score() <= self.best.score() {
            self.best = reached;
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.view.means.priced >= self.until || self.view.round.budget().spent >= self.view.until
    }
}
