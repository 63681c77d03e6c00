//! A population that keeps no point for its luck, and averages noise away over its members.

use std::borrow::{Borrow, BorrowMut};

use super::judging::{GROUP, Variance, remove_luck, sample_in_groups};
use super::progress::Progress;
use crate::optimizer::cma::{Fold, Gaussian};
use crate::optimizer::{Halt, Sampler, room_for};
use crate::space::{Axis, place_at_shares};
use crate::{Cost, Point, Rng, Score, SearchSpace, Solution};

/// On quantities alone, a usual generation has this many times CMA-ES's usual number of children.
const CHILDREN_FACTOR: f64 = 4.2;

/// With labels it has this many times the square root of the size.
const CHILDREN_FACTOR_WITH_LABELS: f64 = 12.0;

/// It has fewer if the budget would not last for so many generations.
const FEWEST_GENERATIONS: f64 = 60.0;

/// A stall begins after the samples of so many usual generations, and is complete after so many.
const STALL_BEGINS: f64 = 10.0;
const STALL_IS_COMPLETE: f64 = 25.0;

/// In a stall, a share of noise above this widens the deviations.
const TOLERABLE_NOISE: f64 = 0.7;

/// Their logarithms then grow by this many times the excess in each generation.
const WIDENING_RATE: f64 = 0.5;

/// On quantities alone, a generation takes the stalled samples divided by this, plus more for each variable.
const PACE: f64 = 7.0;
const PACE_PER_VARIABLE: f64 = 0.6;

/// With labels it takes them divided by this.
const PACE_WITH_LABELS: f64 = 20.0;

/// The most samples of one generation.
const MOST_SAMPLES: f64 = 1e5;

/// As a generation grows, the samples of one child grow to this power.
const REPEATS_EXPONENT: f64 = 0.6;

/// The share of the children that become parents.
const SELECTED_SHARE: f64 = 0.35;

/// The parents of one child.
const DONORS: usize = 9;

/// The chance of each further mutation of a child.
const MUTATION_RATE: f64 = 0.25;

/// The first deviation on an axis and the largest, as shares of it.
const FIRST_DEVIATION: f64 = 0.25;
const LARGEST_DEVIATION: f64 = 0.4;

/// The deviation of a whole number stays above this many units.
const LEAST_WHOLE_DEVIATION: f64 = 0.35;

/// A new mean's weight in the average is this many times its generation's share of the stalled samples.
const AVERAGING: f64 = 5.0;

/// Quantities are drawn as in CMA-ES, and all else is blended from the last generation's best.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Population<Found> {
    /// The distribution of the shares of the axes, if there are any.
    gaussian: Option<Gaussian>,
    /// The average of its recent means.
    average: Vec<f64>,
    variance: Variance,
    /// The progress is followed only if there are no labels, which need large generations anyway.
    progress: Progress,
    /// Best first.
    pub parents: Vec<Found>,
    spent: u64,
}

fn confine(share: f64) -> f64 {
    Fold::new(Axis::real(0.0..=1.0, 0.0), FIRST_DEVIATION).apply(share)
}

impl<P: ?Sized + Point, C: Cost> Population<Solution<P, C>> {
    pub fn new<S: SearchSpace<Point = P>>(space: &S, start: &P) -> Self {
        let average = Vec::from_iter(space.axes(start).iter().map(Axis::share));
        let spread = vec![FIRST_DEVIATION; average.len()];
        let gaussian = (!average.is_empty()).then(|| Gaussian::new(average.clone(), spread));
        Self {
            gaussian,
            average,
            variance: Variance::default(),
            progress: Progress::default(),
            parents: Vec::new(),
            spent: 0,
        }
    }

    /// Goes on around `point`, with the shape that has been learnt.
    pub fn move_to<S: SearchSpace<Point = P>>(&mut self, space: &S, point: &P) {
        self.average = Vec::from_iter(space.axes(point).iter().map(Axis::share));
        if let Some(gaussian) = &mut self.gaussian {
            gaussian.mean.clone_from(&self.average);
        }
        self.progress = Progress::default();
        for parent in self.parents.iter_mut().step_by(2) {
            *parent = Solution::new(point.to_owned(), parent.score().clone());
        }
    }

    /// Plays a generation. Noise that `has_faded` with the cost would only grow again if it spread out.
    pub fn breed<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        has_faded: bool,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let has_labels = self.has_labels(space);
        let unit = self.unit(space, has_labels, round.budget().left);
        let (count, repeats) = self.generation(space, has_labels, unit);
        let draws = self.gaussian.as_ref().map(|gaussian| gaussian.draw(count, rng));
        let children = round.build(count, rng, |child, rng| {
            let donors =
                (0..DONORS).filter_map(|_| self.parents.get(rng.below(self.parents.len())));
            let mut point = space.blend(&Vec::from_iter(donors.map(|it| (it.point(), 1.0))), rng);
            while has_labels && rng.chance(MUTATION_RATE) {
                space.mutate(point.borrow_mut(), rng);
            }
            if let Some((gaussian, draws)) = self.gaussian.as_ref().zip(draws.as_ref()) {
                place_at_shares(space, point.borrow_mut(), rng, |axis, _, _| {
                    Some(confine(gaussian.position(&draws[child], axis)))
                });
            }
            point
        })?;
        let points = Vec::from_iter(children.iter().map(Borrow::borrow));
        let mut samples = sample_in_groups(&points, repeats, round, rng)?;
        if !has_labels {
            self.progress.observe(&samples, round.noise());
        }
        let luck = remove_luck(&mut samples, repeats);
        let samples = Vec::from_iter(samples.chunks(repeats));
        let scores = Vec::from_iter(samples.iter().map(|samples| Score::mean(samples)));
        self.spent += (count * repeats) as u64;

        let mut order = Vec::from_iter(0..count);
        order.sort_by_key(|&child| &scores[child]);
        let selected = order.iter().take((SELECTED_SHARE * count as f64) as usize + 1);
        self.parents = selected
            .map(|&child| Solution::new(children[child].clone(), scores[child].clone()))
            .collect();
        let stalled = self.stalled(has_labels);
        if let Some((gaussian, draws)) = self.gaussian.as_mut().zip(draws) {
            let stall = if has_labels {
                1.0
            } else if has_faded {
                0.0
            } else {
                ((stalled / unit - STALL_BEGINS) / (STALL_IS_COMPLETE - STALL_BEGINS))
                    .clamp(0.0, 1.0)
            };
            let weights = self
                .variance
                .weigh(&Vec::from_iter(order.iter().map(|&child| samples[child])), luck)
                .map(|(weights, share)| (weights, stall * share));
            gaussian.learn_with(&Vec::from_iter(order.iter().map(|&child| &draws[child])), weights);
            // Children that differ by little but noise show no slope, so they must lie farther apart.
            let excess = (self.variance.share_of_noise() - TOLERABLE_NOISE).max(0.0);
            let widening = libm::exp(stall * WIDENING_RATE * excess);
            self.review(space, widening, (AVERAGING * (count * repeats) as f64 / stalled).min(1.0));
        }
        Ok(())
    }

    /// The samples of a usual generation.
    pub fn usual_generation(&self, space: &impl SearchSpace) -> f64 {
        self.unit(space, self.has_labels(space), None)
    }

    /// The samples that have brought no progress.
    pub fn stalled_for(&self, space: &impl SearchSpace) -> f64 {
        self.stalled(self.has_labels(space))
    }

    /// The samples since the median last fell by a good share of the noise.
    pub fn since_marked_gain(&self) -> f64 {
        self.progress.since_marked_gain
    }

    fn has_labels(&self, space: &impl SearchSpace) -> bool {
        self.average.len() < space.size()
    }

    /// The samples that count as having brought no progress.
    fn stalled(&self, has_labels: bool) -> f64 {
        if has_labels { self.spent as f64 } else { self.progress.stalled }
    }

    /// The samples of a usual generation, or of one that the budget can afford.
    fn unit(&self, space: &impl SearchSpace, has_labels: bool, left: Option<u64>) -> f64 {
        let size = space.size() as f64;
        let usual = if has_labels {
            CHILDREN_FACTOR_WITH_LABELS * libm::sqrt(size)
        } else {
            CHILDREN_FACTOR * (4.0 + 3.0 * libm::log(size))
        };
        let affordable =
            left.map_or(usual, |left| left.saturating_add(self.spent) as f64 / FEWEST_GENERATIONS);
        usual.min(affordable)
    }

    /// How many children to breed, and how often to sample each. Both grow in a stall, as ever finer
    /// differences must be told apart.
    fn generation(&self, space: &impl SearchSpace, has_labels: bool, unit: f64) -> (usize, usize) {
        let pace = if has_labels {
            PACE_WITH_LABELS
        } else {
            PACE + PACE_PER_VARIABLE * space.size() as f64
        };
        let wanted = self.stalled(has_labels) / pace;
        let fewest = unit.max(GROUP as f64);
        let samples = wanted.min(MOST_SAMPLES).max(fewest);
        let repeats = libm::round(libm::pow(samples / fewest, REPEATS_EXPONENT)) as usize;
        // It takes two samples to tell noise from a slope, which matters only once progress is slow.
        let is_measured = !self.average.is_empty() && (has_labels || wanted > unit);
        let repeats = repeats.max(if is_measured { 2 } else { 1 });
        let count = samples as usize / repeats;
        let count = if count > GROUP { count.next_multiple_of(GROUP) } else { count };
        (count.min(room_for(space) / 4).max(4), repeats)
    }

    /// Widens the deviations within reason, and gives the new mean this `weight` in the average.
    fn review<S: SearchSpace<Point = P>>(&mut self, space: &S, widening: f64, weight: f64) {
        let (Some(gaussian), best) = (&mut self.gaussian, self.parents[0].point()) else { return };
        for (variable, (axis, deviation)) in
            space.axes(best).iter().zip(gaussian.deviations()).enumerate()
        {
            let least = if axis.is_whole {
                LEAST_WHOLE_DEVIATION / (2.0 * axis.radius() + 1.0)
            } else {
                0.0
            };
            gaussian.stretch(
                variable,
                (widening * deviation).max(least).clamp(f64::EPSILON, LARGEST_DEVIATION)
                    / deviation,
            );
            self.average[variable] +=
                weight * (confine(gaussian.mean[variable]) - self.average[variable]);
        }
        // Its step and its shape may drift apart until one overflows.
        if !gaussian.deviations().iter().chain(&self.average).all(|it| it.is_finite()) {
            let fresh = Self::new(space, best);
            self.gaussian = fresh.gaussian;
            self.average = fresh.average;
        }
    }

    /// The middle of the population, of late and as it is now.
    pub fn centres<S: SearchSpace<Point = P>>(&self, space: &S) -> Vec<P::Owned> {
        let (Some(first), rng) = (self.parents.first(), &mut Rng::new(self.spent)) else {
            return Vec::new();
        };
        let mut median = first.point().to_owned();
        if self.has_labels(space) {
            let parents = Vec::from_iter(self.parents.iter().take(64).map(Solution::point));
            let remoteness =
                |point: &P| parents.iter().map(|it| space.distance(point, it)).sum::<usize>();
            let mut least = remoteness(median.borrow());
            for _ in 0..(4 * space.size()).min(400) {
                let mut nearer = median.clone();
                space.graft(nearer.borrow_mut(), parents[rng.below(parents.len())], &parents, rng);
                let found = remoteness(nearer.borrow());
                if found < least {
                    (median, least) = (nearer, found);
                }
            }
        }
        // The middle may lie just past a constraint that the best child keeps.
        let is_constrained =
            first.score().cost().is_some_and(|cost| cost.exact_violation().is_some());
        let fallback = is_constrained.then(|| first.point().to_owned());
        let latest = self
            .gaussian
            .iter()
            .map(|it| Vec::from_iter(it.mean.iter().map(|&share| confine(share))));
        let at = |shares: Vec<f64>| {
            let mut point = median.clone();
            place_at_shares(space, point.borrow_mut(), rng, |axis, _, _| Some(shares[axis]));
            point
        };
        [self.average.clone()].into_iter().chain(latest).map(at).chain(fallback).collect()
    }
}
