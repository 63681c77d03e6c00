//! Choosing between the point that follows the mean and the one that follows ranks.

use crate::optimizer::race::{Duel, Scenarios, sample_each, sample_point};
use crate::optimizer::{Halt, Sampler, noise};
use crate::{Cost, Estimate, Rng, Score, SearchSpace};

/// Noise has faded once its deviation is this share of that between random points.
const FADED: f64 = 0.1;

/// The shares of an epoch for the test of skew, and at most for the comparison.
const SKEW_TEST: f64 = 0.015;
const COMPARISON: f64 = 0.04;

/// With fewer samples, either would too often miss a loss that comes one time in ten.
const FEWEST_FOR_SKEW: f64 = 50.0;
const FEWEST_COMPARED: f64 = 120.0;

/// The comparison is made in this many parts, and ends once the descent leads by [`DECISIVE`].
const PARTS: usize = 4;

/// A lead of this many standard errors in the mean settles the matter.
const DECISIVE: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub enum Shape {
    /// No noise was seen, which may hide a rare event.
    Unknown,
    Symmetric,
    /// It is symmetric here, but the noise between random points has rare events.
    Outlying,
    /// Its mean and its median differ.
    Skewed,
    /// It is skewed, but only a small share of the noise between random points.
    Faded,
}

/// The shape of the noise at `point`, as far as an epoch of this `length` can afford to see.
pub fn shape_at<S: SearchSpace, C: Cost>(
    point: &S::Point,
    length: u64,
    round: &mut impl Sampler<S, C>,
    rng: &mut Rng,
) -> Result<Shape, Halt> {
    let count = (SKEW_TEST * length as f64).max(FEWEST_FOR_SKEW) as usize;
    let samples = sample_point(round, point, &Scenarios::fresh(count, rng).seeds())?;
    let (deviation, far) = (Estimate::of(&samples).map_or(0.0, |it| it.deviation()), round.noise());
    Ok(match is_skewed(&samples) {
        _ if deviation == 0.0 => Shape::Unknown,
        true if far.was_seen() && deviation < FADED * far.deviation => Shape::Faded,
        true => Shape::Skewed,
        false if far.has_rare_events() => Shape::Outlying,
        false => Shape::Symmetric,
    })
}

/// Whether the first of two `points`, which follows the mean, is to be preferred to the second,
/// which follows ranks.
///
/// Under symmetric noise the typical sample tells the mean, and tells it more surely. Under skewed
/// noise ranks mislead, so their point must show a clearly better mean.
pub fn prefers_mean<S: SearchSpace, C: Cost>(
    points: [&S::Point; 2],
    shape: Shape,
    length: u64,
    round: &mut impl Sampler<S, C>,
    rng: &mut Rng,
) -> Result<bool, Halt> {
    let (mut by_mean, mut by_rank, mut duel) = (Vec::new(), Vec::new(), Duel::default());
    let each = (COMPARISON * length as f64).max(FEWEST_COMPARED) as usize / PARTS / points.len();
    for _ in 0..PARTS {
        let mut samples = sample_each(round, &points, &Scenarios::fresh(each, rng).seeds())?;
        by_mean.append(&mut samples[0]);
        by_rank.append(&mut samples[1]);
        duel = Duel::of(&by_rank, &by_mean);
        if duel.bound(-DECISIVE) > 0.0 {
            return Ok(true);
        }
    }
    if duel.bound(0.0).is_infinite() {
        return Ok(false);
    }
    if matches!(shape, Shape::Skewed | Shape::Faded) || is_skewed(&by_mean) || is_skewed(&by_rank) {
        return Ok(!duel.is_informed(round.noise()) || duel.bound(DECISIVE) >= 0.0);
    }
    let net_losses: i64 = by_mean.iter().zip(&by_rank).map(|(a, b)| a.cmp(b) as i64).sum();
    Ok(net_losses <= 0)
}

fn is_skewed<C: Cost>(samples: &[Score<C>]) -> bool {
    noise::is_skewed(samples.iter().filter_map(Score::loss).map(|[_, loss]| loss).collect())
}
