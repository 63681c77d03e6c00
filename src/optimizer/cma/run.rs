//! One run of CMA-ES, from its start until it has converged or is not worth going on with.

use std::borrow::BorrowMut;

use super::constants::{FARTHEST, run::*};
use super::fold::Fold;
use super::gaussian::{Draw, Gaussian};
use super::integers;
use super::ranking::Ranking;
use crate::optimizer::records::Records;
use crate::optimizer::{Evaluate, Halt, room_for};
use crate::sorting::sort_by_key;
use crate::space::Axis;
use crate::{Cost, Point, Rng, SearchSpace, Solution};

/// Where a run starts, and with how many children.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// The children of a generation, as a multiple of the usual number.
    pub crowd: f64,
    /// The first deviation, as a share of each axis's scale.
    pub spread: f64,
    /// It starts at its origin, or else at random in this middle share of each range.
    pub zone: Option<f64>,
}

impl Plan {
    /// The first mean and deviation along `axis`.
    fn start(&self, axis: &Axis, rng: &mut Rng) -> (f64, f64) {
        let scale = axis.scale();
        let middle = if axis.is_vast() { axis.at } else { axis.low.midpoint(axis.high) };
        let mean =
            self.zone.map_or(axis.at, |zone| middle + zone * (2.0 * rng.unit() - 1.0) * scale);
        (mean.clamp(-FARTHEST, FARTHEST), self.spread * scale.min(FARTHEST))
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Run<Found> {
    /// Children are copies of this point, moved along some of its axes.
    origin: Found,
    /// Each axis, with its variable of the distribution if it is searched.
    axes: Vec<(Fold, Option<usize>)>,
    gaussian: Gaussian,
    ranking: Ranking,
    children: usize,
    records: Records<Found>,
    /// The mean logarithm of the deviations, when it last fell much.
    narrowest: f64,
}

/// Hansen's number of children for so many variables.
fn usual_children(variables: usize) -> usize {
    4 + (3.0 * libm::log(variables as f64)) as usize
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
        let (mut axes, mut starts) = (Vec::new(), Vec::new());
        for axis in space.axes(origin.point()) {
            let start = plan.start(&axis, rng);
            axes.push((Fold::new(axis, start.1), wanted(&axis).then_some(starts.len())));
            starts.extend(wanted(&axis).then_some(start));
        }
        let (mean, deviations): (Vec<_>, _) = starts.into_iter().unzip();
        let children = (plan.crowd * usual_children(mean.len()) as f64) as usize;
        (!mean.is_empty()).then(|| Self {
            origin: origin.clone(),
            axes,
            gaussian: Gaussian::new(mean, deviations),
            ranking: Ranking::default(),
            // Each child also has two vectors of draws.
            children: children.min(room_for(space) / 4).max(4),
            records: Records::default(),
            narrowest: f64::INFINITY,
        })
    }

    /// Goes on from `origin`, with the shape that has been learnt.
    pub fn move_to<S: SearchSpace<Point = P>>(&mut self, space: &S, origin: &Solution<P, C>) {
        for ((fold, variable), axis) in self.axes.iter_mut().zip(space.axes(origin.point())) {
            fold.axis = axis;
            if let Some(variable) = *variable {
                self.gaussian.mean[variable] = axis.at.clamp(-FARTHEST, FARTHEST);
            }
        }
        (self.origin, self.records) = (origin.clone(), Records::default());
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
        let variables = self.gaussian.mean.len();
        let generations = GENERATIONS_LEFT * libm::sqrt(variables as f64);
        let left = round.budget().left.unwrap_or(u64::MAX) as f64;
        let affordable = (left / generations) as usize;
        let count = self.children.min(affordable.max(usual_children(variables)));
        // Batches are filled as far as the budget goes.
        let count = count.next_multiple_of(round.budget().batch).min(left as usize).max(count);
        let draws = self.gaussian.draw(count, rng);
        let children = round.build_and_evaluate(draws.len(), rng, |child, rng| {
            let mut point = self.origin.point().to_owned();
            let mut positions = self.axes.iter().map(|(fold, variable)| match *variable {
                Some(variable) => fold.apply(self.gaussian.position(&draws[child], variable)),
                None => fold.axis.at,
            });
            space.place(point.borrow_mut(), &mut positions, rng);
            point
        })?;
        let (mut order, score) =
            (Vec::from_iter(0..draws.len()), |child: usize| children[child].score());
        sort_by_key(&mut order, |&child| score(child));
        let [best, median, worst] = [0, order.len() / 2, order.len() - 1].map(|rank| order[rank]);
        self.ranking.reorder(&mut order, score, variables);
        self.learn(draws, &order);

        let (standing, lag) =
            self.records.note(&children[best], &children[median]).score().compare(record.score());
        let (_, spread) = score(worst).compare(score(best));
        let is_far =
            lag.level == spread.level && lag.size.is_finite() && lag.size > HOPELESS * spread.size;
        let is_over = !spread.exceeds_roundings(FLAT) || (standing.is_gt() && is_far);
        let patience = 10.0 + 30.0 * variables as f64 / order.len() as f64;
        let patience = PATIENCE[usize::from(self.ranking.has_price())] * patience;
        Ok(!is_over && self.review_deviations(count) && f64::from(self.records.idle) < patience)
    }

    /// Updates the distribution from `draws`, whose indices `order` lists best first.
    fn learn(&mut self, draws: Vec<Draw>, order: &[usize]) {
        let mut draws: Vec<Option<Draw>> = draws.into_iter().map(Some).collect();
        let mut ranked: Vec<Draw> = order.iter().filter_map(|&child| draws[child].take()).collect();
        let whole_axes = self.axes.iter().filter(|(fold, _)| fold.axis.is_whole);
        let whole: Vec<usize> = whole_axes.filter_map(|(_, variable)| *variable).collect();
        integers::centre(&self.gaussian, &whole, &mut ranked[..order.len() / 2]);
        self.gaussian.learn(&ranked.iter().collect::<Vec<_>>());
    }

    /// Keeps integers from freezing, and says whether `children` can still differ in a useful way.
    fn review_deviations(&mut self, children: usize) -> bool {
        let least = integers::least_deviation(self.gaussian.mean.len(), children);
        let (deviations, mut can_move) = (self.gaussian.deviations(), false);
        for (axis, variable) in self.axes.iter().filter_map(|(fold, at)| Some((fold.axis, (*at)?)))
        {
            let (deviation, mean) = (deviations[variable], self.gaussian.mean[variable]);
            if !(deviation < 1e3 * axis.radius() && mean.is_finite()) {
                return false;
            }
            can_move |= deviation > (f64::EPSILON * mean.abs()).max(f64::MIN_POSITIVE);
            if axis.is_whole && deviation < least {
                self.gaussian.stretch(variable, least / deviation);
            }
        }
        // A run that narrows is getting somewhere, even if a price keeps it from setting records.
        let width =
            deviations.iter().copied().map(libm::log).sum::<f64>() / deviations.len() as f64;
        if width < self.narrowest - 0.5 {
            (self.narrowest, self.records.idle) = (width, 0);
        }
        can_move
    }
}
