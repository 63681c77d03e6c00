//! The selections.

use rand_distr::Distribution;
use rand_distr::weighted::WeightedIndex;

use super::Selection;
use crate::error::ensure_within;
use crate::{Cost, Result, Rng, Score};

/// Each parent is the best of a few members, drawn with replacement. The default size is 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TournamentSelection {
    size: usize,
}

impl TournamentSelection {
    /// Tournaments of `size` members, from 1 (a uniform choice) to 1,000.
    pub fn new(size: usize) -> Self {
        Self { size }
    }
}

impl Default for TournamentSelection {
    fn default() -> Self {
        Self::new(2)
    }
}

impl Selection for TournamentSelection {
    fn select<C: Cost>(&self, scores: &[Score<C>], count: usize, rng: &mut Rng) -> Vec<usize> {
        let mut winner =
            || (0..self.size).map(|_| rng.below(scores.len())).min_by_key(|&at| &scores[at]);
        (0..count).filter_map(|_| winner()).collect()
    }

    fn validate(&self) -> Result<()> {
        ensure_within("tournament size", self.size, 1..=1_000)
    }
}

/// Fitness-proportional selection: a member's chance grows in step with its lead over the worst.
///
/// The textbook's wheel takes the fitness as it is, so it needs a positive one to maximise. This
/// one scales costs linearly to a fixed ratio between the best and the worst, 10 by default, and so
/// takes any costs. An infinite gap between two neighbours in rank counts as the widest finite one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RouletteSelection {
    ratio: f64,
}

impl RouletteSelection {
    /// The best member is picked `ratio` times as often as the worst, from 1 to a million.
    pub fn new(ratio: f64) -> Self {
        Self { ratio }
    }
}

impl Default for RouletteSelection {
    fn default() -> Self {
        Self::new(10.0)
    }
}

impl Selection for RouletteSelection {
    fn select<C: Cost>(&self, scores: &[Score<C>], count: usize, rng: &mut Rng) -> Vec<usize> {
        let members = worst_first(scores);
        let gap = |pair: &[usize]| {
            let (worse, better) = (&scores[pair[0]], &scores[pair[1]]);
            if worse == better { 0.0 } else { worse.gap(better).size }
        };
        // Leads are summed from scaled gaps, so they cannot overflow, and rise even for tuples.
        let gaps: Vec<_> = members.windows(2).map(gap).collect();
        let widest =
            gaps.iter().copied().filter(|gap| gap.is_finite()).fold(f64::MIN_POSITIVE, f64::max);
        let (mut lead, mut leads) = (0.0, vec![0.0]);
        for gap in gaps {
            lead += (gap / widest).min(1.0);
            leads.push(lead);
        }
        let slope = if lead > 0.0 { (self.ratio - 1.0) / lead } else { 0.0 };
        spin(&members, leads.iter().map(|lead| 1.0 + slope * lead), count, rng)
    }

    fn validate(&self) -> Result<()> {
        ensure_within("ratio", self.ratio, 1.0..=1e6)
    }
}

/// Baker's linear ranking: chances fall evenly from the best to the worst, and ties share theirs.
/// The default pressure is 1.8.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RankSelection {
    pressure: f64,
}

impl RankSelection {
    /// The best member is picked `pressure` times as often as the average one, from 1 to 2.
    pub fn new(pressure: f64) -> Self {
        Self { pressure }
    }
}

impl Default for RankSelection {
    fn default() -> Self {
        Self::new(1.8)
    }
}

impl Selection for RankSelection {
    fn select<C: Cost>(&self, scores: &[Score<C>], count: usize, rng: &mut Rng) -> Vec<usize> {
        let members = worst_first(scores);
        let slope = 2.0 * (self.pressure - 1.0) / (members.len().max(2) - 1) as f64;
        let mut weights = Vec::with_capacity(members.len());
        for tied in members.chunk_by(|&a, &b| scores[a] == scores[b]) {
            let rank = weights.len() as f64 + (tied.len() - 1) as f64 / 2.0;
            weights.extend(tied.iter().map(|_| 2.0 - self.pressure + slope * rank));
        }
        spin(&members, weights, count, rng)
    }

    fn validate(&self) -> Result<()> {
        ensure_within("pressure", self.pressure, 1.0..=2.0)
    }
}

fn worst_first<C: Cost>(scores: &[Score<C>]) -> Vec<usize> {
    let mut members: Vec<_> = (0..scores.len()).collect();
    members.sort_by(|&a, &b| scores[b].cmp(&scores[a]));
    members
}

/// Draws `count` of `members` in proportion to their weights, or evenly if those add up to no
/// positive number.
pub(crate) fn spin(
    members: &[usize],
    weights: impl IntoIterator<Item = f64>,
    count: usize,
    rng: &mut Rng,
) -> Vec<usize> {
    // `WeightedIndex` only adds and compares, so it draws alike in every build.
    let wheel = WeightedIndex::new(weights);
    let mut draw = || match &wheel {
        Ok(wheel) => wheel.sample(rng),
        Err(_) => rng.below(members.len()),
    };
    (0..count).filter_map(|_| members.get(draw()).copied()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Direction::{self, Maximize, Minimize};
    use crate::operators::testing::assert_distribution;

    #[track_caller]
    fn assert_odds(selection: impl Selection, costs: [f64; 3], way: Direction, odds: [f64; 3]) {
        let scores = costs.map(|cost| Score::new(cost, way));
        let mut picks = selection.select(&scores, 100_000, &mut Rng::new(1)).into_iter();
        assert_distribution((0..).zip(odds), |_| picks.next().unwrap());
    }

    #[test]
    fn tournaments_follow_the_order_statistic() {
        assert_odds(TournamentSelection::new(1), [2.0, 1.0, 3.0], Minimize, [1.0; 3]);
        assert_odds(TournamentSelection::new(2), [2.0, 1.0, 3.0], Minimize, [3.0, 5.0, 1.0]);
        assert_odds(TournamentSelection::new(3), [2.0, 1.0, 3.0], Maximize, [7.0, 1.0, 19.0]);
        assert_odds(TournamentSelection::new(2), [1.0, f64::NAN, 1.0], Maximize, [4.0, 1.0, 4.0]);
    }

    #[test]
    fn ranking_is_linear_and_ties_share() {
        assert_odds(RankSelection::new(1.5), [2.0, 1e9, -3.0], Minimize, [1.0, 0.5, 1.5]);
        assert_odds(RankSelection::new(2.0), [2.0, 1e9, -3.0], Maximize, [1.0, 2.0, 0.0]);
        assert_odds(RankSelection::new(2.0), [7.0, 1.0, 7.0], Minimize, [0.5, 2.0, 0.5]);
        let alone = [Score::new(1.0, Minimize)];
        assert_eq!(RankSelection::new(2.0).select(&alone, 2, &mut Rng::new(0)), [0, 0]);
    }

    #[test]
    fn roulette_copes_with_any_costs_in_both_directions() {
        for (costs, minimizing, maximizing) in [
            ([-8.0, -3.0, -1.0], [28.0, 13.0, 7.0], [7.0, 22.0, 28.0]),
            ([0.0; 3], [1.0; 3], [1.0; 3]),
            ([5.0, 5.0, 5.02], [4.0, 4.0, 1.0], [1.0, 1.0, 4.0]),
            ([f64::MAX, f64::MAX, 1.0], [1.0, 1.0, 4.0], [4.0, 4.0, 1.0]),
            ([f64::MAX, 0.0, f64::MIN], [2.0, 5.0, 8.0], [8.0, 5.0, 2.0]),
            ([1.0, f64::INFINITY, 2.0], [8.0, 2.0, 5.0], [2.0, 8.0, 5.0]),
            ([f64::INFINITY, f64::INFINITY, f64::NAN], [4.0, 4.0, 1.0], [4.0, 4.0, 1.0]),
        ] {
            assert_odds(RouletteSelection::new(4.0), costs, Minimize, minimizing);
            assert_odds(RouletteSelection::new(4.0), costs, Maximize, maximizing);
        }
    }
}
