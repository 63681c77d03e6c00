//! A descent of the mean cost, by natural gradients of the samples' own values.
//!
//! Ranks count a rare disaster as one poor child, and so lead to the best typical sample. Every step
//! here is linear in the losses, so it is right on average whatever their distribution. Its length
//! goes by a t statistic: the slope over its standard error. The quantities follow separable natural
//! evolution strategies (Schaul, Glasmachers and Schmidhuber, 2011).

mod labels;
mod quantities;
mod residuals;

use std::borrow::{Borrow, BorrowMut};

use crate::optimizer::race::Scenarios;
use crate::optimizer::{Halt, Sampler, room_for};
use crate::space::place_at_shares;
use crate::{Cost, Point, Rng, Score, SearchSpace, Solution};
use labels::Labels;
use quantities::Quantities;
use residuals::Residuals;

/// The children that share a scenario: two mirrored pairs. More would see fewer rare events.
const GROUP: usize = 4;

const FEWEST_CHILDREN: f64 = 12.0;
const MOST_CHILDREN: f64 = 20_000.0;

/// The budget is split into at most so many generations; fewer, if each is to hold a rare event.
const MOST_GENERATIONS: f64 = 300.0;
const FEWEST_GENERATIONS: f64 = 15.0;

/// A generation has at least this share of the samples so far.
const GENERATION_GROWTH: f64 = 0.025;

/// A centre's weight in the average is this many times its generation's share of the samples.
const AVERAGING: f64 = 4.0;

/// The labels of children come from this many random walks.
const CHAINS: usize = 64;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct MeanDescent<Found> {
    quantities: Quantities,
    labels: Labels,
    /// Where each random walk over the labels stands. They have no costs.
    chains: Vec<Found>,
    residuals: Residuals,
    /// A recent child with its one sample, which stands for the descent among observers.
    pub latest: Option<Found>,
    /// The samples that it has taken.
    spent: u64,
}

impl<P: ?Sized + Point, C: Cost> MeanDescent<Solution<P, C>> {
    pub fn new<S: SearchSpace<Point = P>>(space: &S, start: &P, rng: &mut Rng) -> Self {
        let labels = Labels::new(space, start, rng);
        let others = if labels.is_empty() { 0 } else { CHAINS.min(room_for(space) / 4) };
        let points = [start.to_owned()].into_iter().chain((1..others).map(|_| space.sample(rng)));
        Self {
            quantities: Quantities::new(&space.axes(start)),
            labels,
            chains: points.map(uncosted).collect(),
            residuals: Residuals::default(),
            latest: None,
            spent: 0,
        }
    }

    /// Samples a generation and learns from it. The descent is to have about `left` more samples.
    pub fn advance<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        left: u64,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let count = self.generation(left, round.noise().kurtosis).min(room_for(space) / 4);
        let count = GROUP * (count / GROUP).max(1);
        let draws = self.quantities.draw(count, rng);
        let mut children = Vec::with_capacity(count);
        for (index, draw) in draws.iter().enumerate() {
            let chain = index % self.chains.len();
            let mut child = self.chains[chain].point().to_owned();
            if !self.labels.is_empty() {
                self.labels.wander(space, child.borrow_mut(), rng);
                self.chains[chain] = uncosted(child.clone());
            }
            place_at_shares(space, child.borrow_mut(), rng, |axis, _, _| {
                Some(self.quantities.share(axis, draw))
            });
            children.push(child);
        }
        let points = Vec::from_iter(children.iter().map(Borrow::borrow));
        let seeds = Scenarios::fresh(count / GROUP, rng);
        let scenarios = Vec::from_iter((0..count).map(|index| seeds.nth(index / GROUP)));
        let samples = round.sample(&points, &scenarios)?;
        self.spent += count as u64;
        self.latest = Some(Solution::new(children[0].clone(), samples[0].clone()));

        if let Some(residuals) = self.residuals.of(&samples, round.noise().kurtosis) {
            let weight = (AVERAGING * count as f64 / self.spent as f64).min(1.0);
            self.quantities.learn(&space.axes(points[0]), &draws, &residuals, weight);
            self.labels.learn(space, &points, &residuals);
        }
        Ok(())
    }

    /// The size of the next generation. It grows as finer differences have to be told apart.
    fn generation(&self, left: u64, kurtosis: f64) -> usize {
        let (spent, left) = (self.spent as f64, left as f64);
        let usual = ((spent + left) / MOST_GENERATIONS).max(GENERATION_GROWTH * spent);
        let with_a_rare_event = (GROUP as f64 * kurtosis).min((spent + left) / FEWEST_GENERATIONS);
        let wanted = usual.max(with_a_rare_event).clamp(FEWEST_CHILDREN, MOST_CHILDREN);
        // A small last generation would take as long a step as any, on little evidence.
        let size = if left < 1.5 * wanted { left.max(wanted / 2.0) } else { wanted };
        size as usize
    }

    /// The points that it thinks best: the average of its recent centres, and the latest.
    pub fn centres<S: SearchSpace<Point = P>>(&self, space: &S) -> Vec<P::Owned> {
        let rng = &mut Rng::new(self.spent);
        let mut likeliest = self.chains[0].point().to_owned();
        self.labels.climb(space, likeliest.borrow_mut(), rng);
        let at = |shares: &[f64]| {
            let mut point = likeliest.clone();
            place_at_shares(space, point.borrow_mut(), rng, |axis, _, _| Some(shares[axis]));
            point
        };
        self.quantities.centres().map(at).into()
    }
}

/// A state holds its points as solutions, even those that have no cost.
pub fn uncosted<P: ?Sized + Point, C: Cost>(point: P::Owned) -> Solution<P, C> {
    Solution::new(point, Score::last(crate::Direction::Minimize))
}
