//! One run of CMA-ES, from its start until it has converged or is not worth going on with.

use std::borrow::BorrowMut;

use super::awaited::Awaited;
use super::distribution::{Distribution, Plan, Spread};
use super::gaussian::Draw;
use super::ranking::Ranking;
use crate::optimizer::records::Records;
use crate::optimizer::{Budget, Evaluate, Halt, order_of_scores, room_for};
use crate::space::Axis;
use crate::{Cost, Point, Rng, SearchSpace, Solution};

/// A run shrinks its generations so that the budget allows this many, times the root of the variables.
const GENERATIONS_LEFT: f64 = 24.0;

/// A run is given up once it lags the record by this many times the spread of its costs.
const HOPELESS: f64 = 140.0;

/// It has converged once its costs are within so many roundings.
const FLAT: f64 = 64.0;

/// What multiplies Hansen's patience, and what does so if there is a violation to weigh.
const PATIENCE: f64 = 0.8;
const PATIENCE_WITH_PRICE: f64 = 2.2;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Run<Found> {
    /// Children are copies of this point, moved along some of its axes.
    origin: Found,
    distribution: Distribution,
    ranking: Ranking,
    children: usize,
    records: Records<Found>,
    /// The children that are out, if answers come in any order.
    awaited: Awaited,
}

/// Hansen's number of children for so many variables.
fn usual_children(variables: usize) -> usize {
    4 + (3.0 * libm::log(variables as f64)) as usize
}

/// The children of the next generation in so many `variables`: as `planned`, if the `budget` allows.
fn generation_size(planned: usize, variables: usize, budget: Budget) -> usize {
    let left = budget.left.unwrap_or(u64::MAX) as f64;
    let affordable = (left / (GENERATIONS_LEFT * libm::sqrt(variables as f64))) as usize;
    let count = planned.min(affordable.max(usual_children(variables)));
    // Batches are filled as far as the budget goes.
    count.next_multiple_of(budget.batch).min(left as usize).max(count)
}

impl<P: ?Sized + Point, C: Cost> Run<Solution<P, C>> {
    /// A run along those axes of `origin` that are `wanted`, if there are any.
    pub(super) fn new<S: SearchSpace<Point = P>>(
        space: &S,
        origin: &Solution<P, C>,
        wanted: fn(&Axis) -> bool,
        plan: Plan,
        rng: &mut Rng,
    ) -> Option<Self> {
        let distribution = Distribution::new(&space.axes(origin.point()), wanted, plan, rng)?;
        let children = (plan.crowd * usual_children(distribution.variables()) as f64) as usize;
        Some(Self {
            origin: origin.clone(),
            distribution,
            ranking: Ranking::default(),
            // Each child also has two vectors of draws.
            children: children.min(room_for(space) / 4).max(4),
            records: Records::default(),
            awaited: Awaited::default(),
        })
    }

    /// Goes on from `origin`, with the shape that has been learnt.
    pub fn move_to<S: SearchSpace<Point = P>>(&mut self, space: &S, origin: &Solution<P, C>) {
        self.distribution.move_to(&space.axes(origin.point()));
        self.origin = origin.clone();
        self.awaited = Awaited::default();
        self.records = Records::default();
    }

    pub fn best(&self) -> Option<&Solution<P, C>> {
        self.records.best()
    }

    /// Breeds one generation, and says whether to go on, given the `record` from outside this run.
    pub(super) fn advance<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        record: &Solution<P, C>,
        round: &mut impl Evaluate<S, C>,
        rng: &mut Rng,
    ) -> Result<bool, Halt> {
        let variables = self.distribution.variables();
        let count = generation_size(self.children, variables, round.budget());
        let Self { origin, distribution, awaited, .. } = self;
        let child = |draw: &Draw, rng: &mut Rng| {
            let mut point = origin.point().to_owned();
            space.place(point.borrow_mut(), &mut distribution.positions(draw), rng);
            point
        };
        let (draws, children) = if round.capabilities().is_asynchronous {
            awaited.breed(count, &distribution.gaussian, &child, space, round, rng)?
        } else {
            let draws = distribution.gaussian.draw(count, rng);
            let children =
                round.build_and_evaluate(count, rng, |nth, rng| child(&draws[nth], rng))?;
            (draws, children)
        };
        let mut order = order_of_scores(&children);
        let (best, worst) = (&children[order[0]], &children[order[order.len() - 1]]);
        let median = &children[order[order.len() / 2]];
        self.ranking.reorder(&mut order, |child| children[child].score(), variables);
        self.distribution.learn(draws, &order);

        let (standing, lag) = self.records.note(best, median).score().compare(record.score());
        let (_, range) = worst.score().compare(best.score());
        let is_far =
            lag.level == range.level && lag.size.is_finite() && lag.size > HOPELESS * range.size;
        if !range.exceeds_roundings(FLAT) || (standing.is_gt() && is_far) {
            return Ok(false);
        }
        match self.distribution.review(count) {
            Spread::Useless => return Ok(false),
            Spread::Narrowing => self.records.idle = 0,
            Spread::Steady => {}
        }
        let factor = if self.ranking.has_price() { PATIENCE_WITH_PRICE } else { PATIENCE };
        let patience = factor * (10.0 + 30.0 * variables as f64 / order.len() as f64);
        Ok(f64::from(self.records.idle) < patience)
    }
}
