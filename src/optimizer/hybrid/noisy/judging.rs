//! Judging a generation by noisy samples.

use crate::optimizer::race::{Scenarios, crossed};
use crate::optimizer::{Halt, Sampler};
use crate::{Cost, Estimate, Rng, Score, SearchSpace};

/// The children that share their scenarios.
pub const GROUP: usize = 16;

/// The weight of earlier generations in the variance of the noise.
const MEMORY: f64 = 0.7;

/// In a stall, proportional weights count for this many times the share of noise.
const PROPORTION_PER_NOISE: f64 = 3.0;

/// They count for at most this share. More is less efficient where the noise grows with the cost.
const LARGEST_PROPORTION: f64 = 0.65;

/// Their share falls by half once the children's own noise is only this many times their common luck.
const NOISE_PER_LUCK: f64 = 10.0;

/// So many `repeats` for each of `points` in turn.
///
/// Small groups share their scenarios, whose luck shows in the group's level. If all shared them,
/// a generation would move towards what suits those few.
pub fn sample_in_groups<S: SearchSpace, C: Cost>(
    points: &[&S::Point],
    repeats: usize,
    round: &mut impl Sampler<S, C>,
    rng: &mut Rng,
) -> Result<Vec<Score<C>>, Halt> {
    let (mut repeated, mut scenarios) = (Vec::new(), Vec::new());
    for group in points.chunks(GROUP) {
        let (its_points, its_scenarios) = crossed(group, &Scenarios::fresh(repeats, rng).seeds());
        repeated.extend(its_points);
        scenarios.extend(its_scenarios);
    }
    round.sample(&repeated, &scenarios)
}

/// Takes the luck of their scenarios out of those `samples`, and gives its mean square.
pub fn remove_luck<C: Cost>(samples: &mut [Score<C>], repeats: usize) -> f64 {
    let (overall, mut squares) = (level(samples.iter()), 0.0);
    for group in samples.chunks_mut(GROUP * repeats) {
        for scenario in 0..repeats {
            let luck = overall - level(group.iter().skip(scenario).step_by(repeats));
            squares += luck * luck;
            for sample in group.iter_mut().skip(scenario).step_by(repeats) {
                *sample = sample.raised(luck);
            }
        }
    }
    squares / (samples.len().div_ceil(GROUP * repeats) * repeats) as f64
}

/// The mean of the middle half of the losses, which one that diverges cannot mislead.
fn level<'a, C: Cost>(samples: impl Iterator<Item = &'a Score<C>>) -> f64 {
    let mut losses = Vec::from_iter(samples.filter_map(Score::finite_loss));
    losses.sort_by(f64::total_cmp);
    let middle = &losses[losses.len() / 4..losses.len() - losses.len() / 4];
    Estimate::of_values(middle.iter().copied()).map_or(0.0, |it| it.mean())
}

/// The recent variance of the children's means, and the share of that which is noise.
///
/// Ranks count a rare disaster as just one poor child, and so lead to a good median and a bad mean.
/// Weights in proportion to the losses lead to the best mean, but one steep slope can drown all
/// others. So a generation goes partly by those, the more as its differences are noise of
/// each child's own. Noise that children share, ranks deal with better.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Variance {
    of_means: f64,
    of_noise: f64,
    of_luck: f64,
}

impl Variance {
    pub fn share_of_noise(&self) -> f64 {
        if self.of_means > 0.0 { self.of_noise / self.of_means } else { 0.0 }
    }

    /// Takes in each child's `samples`, and the mean square of the `luck` that they shared.
    /// If all are feasible and finite, it gives each child's
    /// proportional weight, and the share that those should have.
    pub fn weigh<C: Cost>(
        &mut self,
        samples: &[&[Score<C>]],
        luck: f64,
    ) -> Option<(Vec<f64>, f64)> {
        let estimate = |samples: &&[Score<C>]| {
            Estimate::of_values(samples.iter().filter_map(Score::feasible_loss))
                .filter(|it| 2 * it.samples() > samples.len() as u64)
        };
        let children: Vec<Estimate> = samples.iter().map(estimate).collect::<Option<_>>()?;
        let (all, count) =
            (Estimate::of_values(children.iter().map(Estimate::mean))?, children.len() as f64);
        let squared = |estimate: &Estimate| estimate.standard_error() * estimate.standard_error();
        let noises = children.iter().map(squared).filter(|noise| noise.is_finite());
        let (of_means, of_noise) = (squared(&all) * count, noises.sum::<f64>() / count);
        if !(of_means + of_noise).is_finite() {
            return None;
        }
        // Only noise is worth remembering, as a slope is soon left behind.
        let kept = if self.of_means > 0.0 { MEMORY } else { 0.0 };
        let signal = (of_means - of_noise).max(0.0);
        self.of_noise = kept * self.of_noise + (1.0 - kept) * of_noise;
        self.of_means = (signal + self.of_noise).max((1.0 - MEMORY) * of_means);
        let unit = 1.0 / count / libm::sqrt(self.of_means);
        let weights = children.iter().map(|child| unit * (all.mean() - child.mean()));
        self.of_luck = kept * self.of_luck + (1.0 - kept) * luck / samples[0].len() as f64;
        let own = self.of_noise / (self.of_noise + NOISE_PER_LUCK * self.of_luck);
        let share = own * (PROPORTION_PER_NOISE * self.share_of_noise()).min(LARGEST_PROPORTION);
        (unit * share).is_finite().then(|| (weights.collect(), share))
    }
}
