//! A response surface (Box and Wilson, 1951): one quadratic through samples from all over the space.
//!
//! Near a minimum the slope drowns in the noise, and far from it the slope is plain. So if a quadratic
//! fits, distant samples place the minimum far better than near ones. The surface goes on for only as long
//! as it does fit, and as the noise is of the kind against which no other method does better: even in size,
//! light in its tails, and not shared among the points of a scenario.

use std::borrow::{Borrow, BorrowMut};
use std::f64::consts::PI;

use super::least_squares::LeastSquares;
use crate::optimizer::{Halt, Sampler};
use crate::space::{Axis, place_at_shares};
use crate::{Cost, Owned, Rng, SearchSpace};

/// The most variables of a surface, and the fewest samples of the budget for each of its terms.
const MOST_VARIABLES: usize = 6;
const SAMPLES_PER_TERM: u64 = 16;

/// With more samples than this, other methods resolve what a quadratic would smooth away.
const LARGEST_BUDGET: u64 = 5_000;

/// The first round has this many points besides one for each term, and a later one this share of all before.
const SPARE_POINTS: usize = 3;
const GROWTH: f64 = 0.3;

/// A test fails at this many standard errors.
const ERRORS: f64 = 3.0;

/// With so many sites, a threshold is twice as high.
const FEW_SITES: f64 = 10.0;

/// The largest kurtosis of light tails.
const LIGHT_TAILS: f64 = 6.0;

/// The minimum is sought by so many sweeps over the variables.
const SWEEPS: usize = 50;

/// A point with its losses in two scenarios, which it shares with one other point.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Site {
    /// Its place on each axis, from -1 to 1.
    place: Vec<f64>,
    losses: [f64; 2],
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Surface {
    sites: Vec<Site>,
    /// The place of the quadratic's minimum, while it fits.
    minimum: Option<Vec<f64>>,
    is_given_up: bool,
}

impl Surface {
    /// Samples more points and fits the quadratic again, if it is still in use. It says whether it did.
    pub fn advance<S: SearchSpace, C: Cost>(
        &mut self,
        space: &S,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<bool, Halt> {
        let budget = round.budget();
        if self.is_given_up || round.noise().has_rare_events() || !is_suited(space, budget.total())
        {
            *self = Self { is_given_up: true, ..Self::default() };
            return Ok(false);
        }
        let wanted = (terms(space.size()).len() + SPARE_POINTS)
            .max((GROWTH * self.sites.len() as f64) as usize);
        let affordable = budget.left.map_or(usize::MAX, |left| left as usize / 4);
        let pairs = wanted.max(budget.batch / 2).div_ceil(2).min(affordable).max(1);
        let points = Vec::from_iter((0..2 * pairs).map(|_| spread_point(space, rng)));
        let (mut repeated, mut scenarios): (Vec<&S::Point>, _) = (Vec::new(), Vec::new());
        for pair in points.chunks(2) {
            let seeds = [rng.bits(), rng.bits()];
            for point in pair {
                repeated.extend([point.borrow(); 2]);
                scenarios.extend(seeds);
            }
        }
        let samples = round.sample(&repeated, &scenarios)?;
        for (point, samples) in points.iter().zip(samples.chunks(2)) {
            let place =
                space.axes(point.borrow()).iter().map(|axis| 2.0 * axis.share() - 1.0).collect();
            let losses = [0, 1].map(|nth| samples[nth].feasible_loss().unwrap_or(f64::NAN));
            self.sites.push(Site { place, losses });
        }
        self.minimum = minimum_if_fitting(&self.sites);
        self.is_given_up = self.minimum.is_none();
        Ok(true)
    }

    /// The point at which the quadratic is least, if it fits.
    pub fn favourite<S: SearchSpace>(&self, space: &S) -> Option<Owned<S>> {
        let (minimum, rng) = (self.minimum.as_ref()?, &mut Rng::new(0));
        let mut point = space.sample(rng);
        place_at_shares(space, point.borrow_mut(), rng, |index, _, _| {
            Some(minimum[index].midpoint(1.0))
        });
        Some(point)
    }
}

/// Whether a `space` has only a few quantities, and the `budget` is neither too small nor too large for those.
fn is_suited<S: SearchSpace>(space: &S, budget: Option<u64>) -> bool {
    if space.size() > MOST_VARIABLES {
        return false;
    }
    let axes = space.axes(space.sample(&mut Rng::new(0)).borrow());
    let least = SAMPLES_PER_TERM * terms(space.size()).len() as u64;
    axes.len() == space.size()
        && !axes.iter().any(Axis::is_fixed)
        && budget.is_some_and(|budget| (least..=LARGEST_BUDGET).contains(&budget))
}

/// A random point, which is likelier to be near the ends of each axis, where a sample tells most.
fn spread_point<S: SearchSpace>(space: &S, rng: &mut Rng) -> Owned<S> {
    let mut point = space.sample(rng);
    place_at_shares(space, point.borrow_mut(), rng, |_, _, rng| {
        Some(libm::cos(PI * rng.unit()).midpoint(1.0))
    });
    point
}

/// A product of up to two variables.
type Term = [Option<usize>; 2];

fn terms(variables: usize) -> Vec<Term> {
    let factors = Vec::from_iter([None].into_iter().chain((0..variables).map(Some)));
    let with_later = |first: usize| {
        let factor = factors[first];
        factors[first..].iter().map(move |&second| [factor, second])
    };
    (0..factors.len()).flat_map(with_later).collect()
}

fn value_of(term: &Term, place: &[f64]) -> f64 {
    term.iter().flatten().map(|&variable| place[variable]).product()
}

/// The place at which the quadratic through these `sites` is least, unless a test rules it out.
fn minimum_if_fitting(sites: &[Site]) -> Option<Vec<f64>> {
    let (variables, count) = (sites[0].place.len(), sites.len() as f64);
    // Each of these is noise alone, and as large as the noise of a site's mean.
    let noises = Vec::from_iter(sites.iter().map(|site| (site.losses[0] - site.losses[1]) / 2.0));
    let noise = noises.iter().map(|noise| noise * noise).sum::<f64>() / count;
    let terms = terms(variables);
    let mut fit = LeastSquares::new(
        sites.iter().map(|site| site.losses[0].midpoint(site.losses[1])).collect(),
    );
    for term in &terms {
        fit.add(sites.iter().map(|site| value_of(term, &site.place)).collect());
    }
    let minimum = least_place(&terms, &fit.coefficients(), variables);
    let distance = |site: &Site| {
        libm::sqrt(site.place.iter().zip(&minimum).map(|(a, b)| (a - b) * (a - b)).sum())
    };
    let distances = Vec::from_iter(sites.iter().map(distance));

    // The ratio of two mean squares has about this error in its logarithm.
    let fits = |squares: f64, freedom: f64| {
        libm::log(squares / freedom / noise) < ERRORS * libm::sqrt(2.0 / freedom + 2.0 / count)
    };
    let has_no_ripples = fits(fit.unexplained(), (count - terms.len() as f64).max(1.0));
    let mut gains = vec![fit.add(distances.clone())];
    for variable in 0..variables {
        gains
            .push(fit.add(sites.iter().map(|site| libm::pow(site.place[variable], 3.0)).collect()));
    }
    let has_no_bend = gains.iter().all(|gain| gain / noise < ERRORS * ERRORS * leniency(count));
    (has_no_ripples && has_no_bend && is_plain_noise(&noises, noise, &distances)).then_some(minimum)
}

/// What multiplies a test's threshold, as a few sites show the size of the noise poorly.
fn leniency(sites: f64) -> f64 {
    1.0 + FEW_SITES / sites
}

/// Whether these `noises` of this `variance` have light tails, are not shared within a pair, and do not
/// grow with the `distances` from the minimum.
fn is_plain_noise(noises: &[f64], variance: f64, distances: &[f64]) -> bool {
    let count = noises.len() as f64;
    let kurtosis =
        noises.iter().map(|noise| libm::pow(noise * noise / variance, 2.0)).sum::<f64>() / count;
    let unshared =
        noises.chunks(2).map(|pair| (pair[0] - pair[1]) * (pair[0] - pair[1])).sum::<f64>() / count;
    let mut sizes = LeastSquares::new(noises.iter().map(|noise| noise.abs()).collect());
    sizes.add(vec![1.0; noises.len()]);
    let growth = sizes.add(distances.to_vec());
    kurtosis < LIGHT_TAILS * leniency(count)
        && libm::log(variance / unshared) < ERRORS * libm::sqrt(2.0 / count)
        && growth * count < ERRORS * ERRORS * leniency(count) * sizes.unexplained()
}

/// Where a quadratic with these `coefficients` of its `terms` is least, by descent along one variable at a time.
fn least_place(terms: &[Term], coefficients: &[f64], variables: usize) -> Vec<f64> {
    let height = |place: &[f64]| {
        terms.iter().zip(coefficients).map(|(term, it)| it * value_of(term, place)).sum::<f64>()
    };
    let mut place = vec![0.0; variables];
    for variable in (0..variables).cycle().take(SWEEPS * variables) {
        let [low, middle, high] = [-1.0, 0.0, 1.0].map(|at| {
            place[variable] = at;
            height(&place)
        });
        let bend = (low + high - 2.0 * middle).max(f64::MIN_POSITIVE);
        place[variable] = ((low - high) / (2.0 * bend)).clamp(-1.0, 1.0);
    }
    place
}
