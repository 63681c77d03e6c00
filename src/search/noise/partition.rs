//! Dividing a pool of scenarios into strata, by the losses of one point.

use crate::optimizer::noise::median;
use crate::optimizer::race::Scenarios;
use crate::search::record::Strata;
use crate::{Cost, Score};

/// Each stratum takes a call of the objective in every sample.
const MOST_STRATA: usize = 4;

/// A cut that gains less than this, on losses that reach to 1, only parts roundings.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Copy)]
struct Member {
    /// Its distance above the median loss, as a share of the greatest such distance.
    loss: f64,
    index: u32,
}

/// The strata of a `pool` with these `samples`. Each cut in turn is the one that takes most off
/// the variance of a stratified sample.
pub fn divide<C: Cost>(pool: Scenarios, samples: &[Score<C>]) -> Strata {
    let sorted = sorted_members(samples);
    let mut strata = vec![&sorted[..]];
    while strata.len() < MOST_STRATA {
        let cuts = strata.iter().map(|stratum| best_cut(stratum)).enumerate();
        let best = cuts.max_by(|(_, a), (_, b)| a.gain.total_cmp(&b.gain));
        let Some((stratum, cut)) = best.filter(|(_, cut)| cut.gain > ROUNDING) else { break };
        let (lower, upper) = strata[stratum].split_at(cut.position);
        strata[stratum] = lower;
        strata.push(upper);
    }
    let indices = |stratum: &[Member]| Vec::from_iter(stratum.iter().map(|member| member.index));
    Strata { pool, members: strata.into_iter().map(indices).collect() }
}

/// A sample without a finite loss says nothing of its scenario, so it counts as the median.
fn sorted_members<C: Cost>(samples: &[Score<C>]) -> Vec<Member> {
    let mut finite = Vec::from_iter(samples.iter().filter_map(Score::finite_loss));
    let middle = if finite.is_empty() { 0.0 } else { median(&mut finite) };
    let reach = finite.iter().fold(f64::MIN_POSITIVE, |most, it| most.max((it - middle).abs()));
    let mut members = Vec::new();
    for (index, sample) in (0..).zip(samples) {
        let loss = sample.finite_loss().unwrap_or(middle);
        members.push(Member { loss: (loss - middle) / reach, index });
    }
    members.sort_by(|a, b| a.loss.total_cmp(&b.loss));
    members
}

struct Cut {
    position: usize,
    gain: f64,
}

fn best_cut(stratum: &[Member]) -> Cut {
    // Equal losses then add up to exactly 0.
    let heights = || stratum.iter().map(|member| member.loss - stratum[0].loss);
    let whole = heights().fold(Sums::default(), Sums::with);
    let (mut best, mut lower) = (Cut { position: 0, gain: 0.0 }, Sums::default());
    for (position, height) in (1..stratum.len()).zip(heights()) {
        lower = lower.with(height);
        let gain = whole.variance() - lower.variance() - whole.without(lower).variance();
        if gain > best.gain {
            best = Cut { position, gain };
        }
    }
    best
}

#[derive(Clone, Copy, Default)]
struct Sums {
    count: f64,
    values: f64,
    squares: f64,
}

impl Sums {
    fn with(self, value: f64) -> Self {
        let Self { count, values, squares } = self;
        Self { count: count + 1.0, values: values + value, squares: squares + value * value }
    }

    fn without(self, part: Self) -> Self {
        Self {
            count: self.count - part.count,
            values: self.values - part.values,
            squares: self.squares - part.squares,
        }
    }

    /// The variance of one member times the count, which is how it enters a stratified sum.
    fn variance(self) -> f64 {
        self.count * self.squares - self.values * self.values
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Direction;

    fn members(losses: &[f64]) -> Vec<Vec<u32>> {
        let samples = Vec::from_iter(losses.iter().map(|it| Score::new(*it, Direction::Minimize)));
        let mut members = divide(Scenarios { seed: 0, count: losses.len() }, &samples).members;
        for stratum in &mut members {
            stratum.sort_unstable();
        }
        members.sort();
        members
    }

    #[test]
    fn scenarios_with_the_same_event_share_a_stratum_at_any_scale() {
        for scale in [1e-170, 0.1, 1e160] {
            let losses = [3.0, 3.0, 90.0, 3.0, f64::NAN, -50.0, 90.0, 3.0].map(|it| it * scale);
            assert_eq!(members(&losses), [vec![0, 1, 3, 4, 7], vec![2, 6], vec![5]]);
        }
    }

    #[test]
    fn a_pool_without_events_is_one_stratum() {
        assert_eq!(members(&[0.1; 3]), [[0, 1, 2]]);
        assert_eq!(members(&[f64::NAN; 2]), [[0, 1]]);
    }
}
