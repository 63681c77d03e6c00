//! A round as it looks to a colony that minimises the mean over some fixed scenarios.

use std::borrow::Borrow;

use super::super::constants::noise::ALLOWANCE;
use crate::front::Front;
use crate::optimizer::hybrid::wrapping::{forward_round, neighbours};
use crate::optimizer::race::{Duel, Scenarios, sample_each};
use crate::optimizer::{Halt, Round, Sealed, Walked, Walker};
use crate::{Cost, Owned, Rng, Score, SearchSpace, Solution};

type Found<S, C> = Solution<<S as SearchSpace>::Point, C>;

/// A neighbour's score, and its samples.
type Priced<C> = (Score<C>, Vec<Score<C>>);

/// How one colony's points are priced.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Pricing {
    pub scenarios: Scenarios,
    /// The deviation of the difference between two neighbours in one scenario.
    noise: f64,
    /// The search's evaluations at which the colony began.
    began: u64,
    /// The points that have been priced, which are the colony's evaluations.
    priced: u64,
}

impl Pricing {
    pub fn new(scenarios: Scenarios, noise: f64, began: u64) -> Self {
        Self { scenarios, noise, began, priced: 0 }
    }
}

pub struct Averaged<'a, S, R> {
    pub space: &'a S,
    pub round: &'a mut R,
    pub pricing: &'a mut Pricing,
    /// The search's evaluations at which the colony is to end.
    pub until: u64,
}

impl<S: SearchSpace, R> Averaged<'_, S, R> {
    /// The scores of `neighbours` beside a point that has the `held` samples and this `score`, each
    /// with its samples. One is sampled only while it may be the better, so most cost a few.
    fn price<C: Cost>(
        &mut self,
        neighbours: &[Owned<S>],
        (held, score): (&[Score<C>], &Score<C>),
        first: usize,
    ) -> Result<Vec<Priced<C>>, Halt>
    where
        R: Round<S, C>,
    {
        let (count, mut taken) = (held.len(), 0);
        let mut duels = vec![(Duel::default(), Vec::new()); neighbours.len()];
        let mut running = Vec::from_iter(0..neighbours.len());
        while taken < count && !running.is_empty() {
            let more = (self.round.batch() / running.len()).max(1 + taken / 4).min(count - taken);
            let indices = Vec::from_iter((taken..taken + more).map(|nth| (first + nth) % count));
            let scenarios =
                Vec::from_iter(indices.iter().map(|&index| self.pricing.scenarios.nth(index)));
            let points = Vec::from_iter(running.iter().map(|&slot| neighbours[slot].borrow()));
            for (&slot, samples) in
                running.iter().zip(sample_each(self.round, &points, &scenarios)?)
            {
                let (duel, all) = &mut duels[slot];
                samples
                    .iter()
                    .zip(&indices)
                    .for_each(|(sample, &index)| duel.add(sample, &held[index]));
                all.extend(samples);
            }
            taken += more;
            let allowance = ALLOWANCE * self.pricing.noise / taken as f64;
            running.retain(|&slot| duels[slot].0.bound(0.0) <= allowance);
        }
        self.pricing.priced += neighbours.len() as u64;
        let priced = |(duel, mut samples): (Duel, Vec<Score<C>>)| {
            if samples.len() == count {
                samples.rotate_right(first);
            }
            let is_plain = samples.len() == count || duel.bound(0.0).is_infinite();
            (if is_plain { Score::mean(&samples) } else { score.raised(duel.bound(0.0)) }, samples)
        };
        Ok(duels.into_iter().map(priced).collect())
    }

    fn sample_all<C: Cost>(&mut self, points: &[&S::Point]) -> Result<Vec<Vec<Score<C>>>, Halt>
    where
        R: Round<S, C>,
    {
        sample_each(self.round, points, &self.pricing.scenarios.seeds())
    }
}

impl<S, R> Sealed for Averaged<'_, S, R> {}

impl<S: SearchSpace, C: Cost, R: Round<S, C>> Round<S, C> for Averaged<'_, S, R> {
    forward_round!(C);

    fn spent(&self) -> u64 {
        self.pricing.priced
    }

    fn left(&self) -> Option<u64> {
        let (Pricing { began, priced, scenarios, .. }, spent) =
            (&*self.pricing, self.round.spent());
        let usual = libm::sqrt(scenarios.count as f64);
        let price = (spent.saturating_sub(*began) as f64 + 20.0 * usual) / (*priced as f64 + 20.0);
        Some((self.until.saturating_sub(spent) as f64 / price) as u64)
    }

    fn front(&self) -> Option<&Front<S::Point, C>> {
        None
    }

    fn build_and_evaluate(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(usize, &mut Rng) -> Owned<S> + Sync,
    ) -> Result<Vec<Found<S, C>>, Halt> {
        let points = self.build(count, rng, make)?;
        self.evaluate_all(points)
    }

    fn spawn(&mut self, count: usize, rng: &mut Rng) -> Result<Vec<Found<S, C>>, Halt> {
        let space = self.space;
        self.build_and_evaluate(count, rng, |_, rng| space.sample(rng))
    }

    fn evaluate(&mut self, point: Owned<S>) -> Result<Found<S, C>, Halt> {
        Ok(self.evaluate_all(vec![point])?.remove(0))
    }

    fn evaluate_all(&mut self, points: Vec<Owned<S>>) -> Result<Vec<Found<S, C>>, Halt> {
        let samples = self.sample_all(&Vec::from_iter(points.iter().map(Borrow::borrow)))?;
        self.pricing.priced += points.len() as u64;
        Ok(points
            .into_iter()
            .zip(samples)
            .map(|(point, it)| Solution::new(point, Score::mean(&it)))
            .collect())
    }

    fn walk(
        &mut self,
        start: &Found<S, C>,
        steps: u64,
        walker: &mut impl Walker<S, C>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, C>, Halt> {
        let (space, until) = (self.space, self.pricing.priced + steps);
        let mut held = self.sample_all(&[start.point()])?.remove(0);
        let (mut end, mut best) = (start.clone(), start.clone());
        let mut moves = Vec::from_iter(std::iter::repeat_with(S::Move::default).take(self.batch()));
        loop {
            let neighbours = neighbours(space, end.point(), &mut moves, walker, rng);
            let priced = self.price(&neighbours, (&held, end.score()), rng.below(held.len()))?;
            let (scores, mut samples): (Vec<_>, Vec<_>) = priced.into_iter().unzip();
            if let Some(slot) = walker.choose(end.point(), end.score(), &moves, &scores, rng) {
                held = match samples.swap_remove(slot) {
                    all if all.len() == held.len() => all,
                    _ => self.sample_all(&[neighbours[slot].borrow()])?.remove(0),
                };
                end = Solution::new(neighbours[slot].clone(), Score::mean(&held));
                best = std::cmp::min_by(end.clone(), best, |a, b| a.score().cmp(b.score()));
            }
            if self.pricing.priced >= until || self.round.spent() >= self.until {
                self.round.count_moves(walker.moves());
                return Ok(Walked { end, best });
            }
        }
    }
}
