//! Comparing the points of a noisy objective on common random numbers.

use super::noise::Noise;
use super::{Halt, Sampler};
use crate::{Cost, Estimate, Rng, Score, SearchSpace};

/// A challenger must be ahead by this many standard errors.
const DOUBT: f64 = 1.5;

/// It must also have had the chance to meet about so many rare events.
const EVENTS_TO_WIN: f64 = 4.0;

/// The seeds of some samples of a noisy objective, which are the same for every point.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Scenarios {
    pub(crate) seed: u64,
    pub(crate) count: usize,
}

impl Scenarios {
    /// So many that no point has been sampled in, but at least one.
    pub(crate) fn fresh(count: usize, rng: &mut Rng) -> Self {
        Self { seed: rng.bits(), count: count.max(1) }
    }

    pub(crate) fn nth(self, index: usize) -> u64 {
        Rng::stream(self.seed, index as u64).bits()
    }

    pub(crate) fn seeds(self) -> Vec<u64> {
        Vec::from_iter((0..self.count).map(|index| self.nth(index)))
    }
}

/// Each of `points` in each of `scenarios` in turn, as [`Sampler::sample`] takes them.
pub(crate) fn crossed<'a, P: ?Sized>(
    points: &[&'a P],
    scenarios: &[u64],
) -> (Vec<&'a P>, Vec<u64>) {
    let repeated = points.iter().flat_map(|&point| std::iter::repeat_n(point, scenarios.len()));
    (repeated.collect(), scenarios.repeat(points.len()))
}

/// The samples of one `point` in these `scenarios`.
pub(crate) fn sample_point<S: SearchSpace, C: Cost>(
    round: &mut impl Sampler<S, C>,
    point: &S::Point,
    scenarios: &[u64],
) -> Result<Vec<Score<C>>, Halt> {
    round.sample(&vec![point; scenarios.len()], scenarios)
}

/// For each of `points`, its samples in these `scenarios`, of which there must be some.
pub(crate) fn sample_each<S: SearchSpace, C: Cost>(
    round: &mut impl Sampler<S, C>,
    points: &[&S::Point],
    scenarios: &[u64],
) -> Result<Vec<Vec<Score<C>>>, Halt> {
    let (repeated, each) = crossed(points, scenarios);
    let samples = round.sample(&repeated, &each)?;
    Ok(samples.chunks(scenarios.len()).map(<[_]>::to_vec).collect())
}

/// How a challenger has fared against a holder, scenario by scenario.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Duel {
    count: usize,
    /// How much more often it was the worse, where either had no finite cost.
    lapses: isize,
    /// By how much its violations add up to more.
    violation: f64,
    /// By how much its value is worse.
    pub rise: Option<Estimate>,
}

impl Duel {
    pub fn of<C: Cost>(challenger: &[Score<C>], holder: &[Score<C>]) -> Self {
        let mut duel = Self::default();
        duel.add_all(challenger, holder);
        duel
    }

    fn add_all<C: Cost>(&mut self, challenger: &[Score<C>], holder: &[Score<C>]) {
        challenger.iter().zip(holder).for_each(|(challenger, holder)| self.add(challenger, holder));
    }

    pub fn add<C: Cost>(&mut self, challenger: &Score<C>, holder: &Score<C>) {
        self.count += 1;
        let pair = challenger.loss().zip(holder.loss());
        let rise = pair.map(|(ours, theirs)| ours[1] - theirs[1]).filter(|rise| rise.is_finite());
        if let Some((ours, theirs)) = pair.filter(|(ours, theirs)| ours[0] != theirs[0]) {
            self.violation += ours[0] - theirs[0];
        } else if rise.is_none() {
            self.lapses += challenger.cmp(holder) as isize;
        }
        self.rise = self.rise.into_iter().chain(Estimate::of_values(rise)).reduce(Estimate::pooled);
    }

    /// Whether the challenger is clearly the better, under this `noise`.
    pub fn is_won(&self, noise: Noise) -> bool {
        // A few samples may agree by chance.
        let bound = self.bound(DOUBT * (1.0 + 4.0 / self.count as f64));
        // Samples that hold no rare event agree on the wrong point.
        let has_met_events = self.count as f64 >= EVENTS_TO_WIN * noise.rarity();
        bound < 0.0 && (bound.is_infinite() || has_met_events)
    }

    /// Whether it has at least half of the scenarios that a mean needs under this `noise`.
    pub fn is_informed(&self, noise: Noise) -> bool {
        2 * self.count >= noise.scenarios_for_rare_events()
    }

    /// The mean rise plus so many standard `errors`. It is infinite if failures or violations decide.
    pub fn bound(&self, errors: f64) -> f64 {
        if 2 * self.lapses.unsigned_abs() > self.count {
            return self.lapses as f64 * f64::INFINITY;
        }
        if self.violation.abs() > 0.0 {
            return self.violation * f64::INFINITY;
        }
        let margin =
            |rise: &Estimate| if errors == 0.0 { 0.0 } else { errors * rise.standard_error() };
        self.rise.map_or(0.0, |rise| rise.mean() + margin(&rise))
    }
}

/// Which of `points` is best, by successive halving within a `budget` of samples. The first is the
/// favourite, and stands unless it is clearly beaten.
pub(crate) fn race<S: SearchSpace, C: Cost>(
    round: &mut impl Sampler<S, C>,
    points: &[&S::Point],
    budget: u64,
    rng: &mut Rng,
) -> Result<usize, Halt> {
    let (mut field, mut left) =
        (Vec::from_iter((1..points.len()).map(|at| (at, Duel::default()))), budget);
    while !field.is_empty() {
        let (heats, runners) =
            (field.len().next_power_of_two().ilog2() + 1, field.len() as u64 + 1);
        let each = left / u64::from(heats) / runners;
        if each > 0 {
            let running = Vec::from_iter(
                [0].iter().chain(field.iter().map(|(at, _)| at)).map(|&at| points[at]),
            );
            let scenarios = Scenarios::fresh(each as usize, rng).seeds();
            let samples = sample_each(round, &running, &scenarios)?;
            for ((_, duel), ours) in field.iter_mut().zip(&samples[1..]) {
                duel.add_all(ours, &samples[0]);
            }
            left -= each * runners;
        }
        field.sort_by(|(_, a), (_, b)| a.bound(0.0).total_cmp(&b.bound(0.0)));
        if let [(at, duel)] = field[..] {
            return Ok(if duel.is_won(round.noise()) { at } else { 0 });
        }
        field.truncate(field.len().div_ceil(2));
    }
    Ok(0)
}
