//! Problems on bit strings, most with a limit or a balance to keep; all shuffled and masked.

use super::super::Problem;
use super::super::generate::{Draws, chosen_sum, constrained, disguised, distance};

/// The edges cut between two sides of a mesh, plus the square of one side's surplus over half.
pub fn graph_bisection(vertices: usize) -> Problem {
    const REACH: i32 = 110;
    let mut draws = Draws::new(41);
    let places = draws.places(vertices);
    let mut edges = draws.edges(usize::MAX, vertices);
    edges.retain(|&(u, v)| distance(places[u], places[v]) <= REACH);
    disguised(format!("bisection-{vertices}"), vertices, move |side| {
        let cut = edges.iter().filter(|&&(u, v)| side[u] != side[v]).count();
        let surplus = side.iter().filter(|&&bit| bit).count().abs_diff(vertices / 2);
        (cut + surplus * surplus) as f64
    })
}

/// Projects that pay alone and in pairs: the profit within the budget, else minus the excess.
pub fn quadratic_knapsack(projects: usize) -> Problem {
    let mut draws = Draws::new(42);
    let (prices, profits) = (draws.integers(projects, 1..=50), draws.integers(projects, 1..=100));
    let budget = prices.iter().sum::<i32>() / 3;
    let pairs = draws.edges(8 * projects, projects);
    let bonuses = draws.integers(pairs.len(), 1..=100);
    let value = move |funded: &[bool]| {
        let excess = chosen_sum(&prices, funded) - budget;
        if excess > 0 {
            return f64::from(-excess);
        }
        let both = pairs.iter().map(|&(a, b)| i32::from(funded[a] & funded[b]));
        let bonus: i32 = both.zip(&bonuses).map(|(both, bonus)| both * bonus).sum();
        f64::from(chosen_sum(&profits, funded) + bonus)
    };
    disguised(format!("quadknapsack-{projects}"), projects, value).maximize()
}

/// The difference between the sums of two heaps of large numbers.
pub fn number_partition(count: usize) -> Problem {
    let numbers = Draws::new(43).integers(count, 1..=i32::MAX / count as i32);
    let total: i32 = numbers.iter().sum();
    disguised(format!("partition-{count}"), count, move |heap| {
        let sum = chosen_sum(&numbers, heap);
        f64::from(sum.abs_diff(total - sum))
    })
}

/// The homes within reach of at most `masts` chosen sites, else minus the sites too many.
pub fn maximum_coverage(sites: usize, masts: usize) -> Problem {
    const WORDS: usize = 16;
    const REACH: i32 = 130;
    let mut draws = Draws::new(44);
    let homes = draws.places(64 * WORDS);
    let reached_from = |site| -> [u64; WORDS] {
        let push = |word: u64, &home| word << 1 | u64::from(distance(site, home) <= REACH);
        std::array::from_fn(|word| homes[64 * word..][..64].iter().fold(0, push))
    };
    let reached: Vec<_> = draws.places(sites).into_iter().map(reached_from).collect();
    let value = move |built: &[bool]| {
        let excess = built.iter().filter(|&&bit| bit).count().saturating_sub(masts);
        if excess > 0 {
            return -(excess as f64);
        }
        let mut covered = [0; WORDS];
        for (homes, _) in reached.iter().zip(built).filter(|&(_, &bit)| bit) {
            covered.iter_mut().zip(homes).for_each(|(all, more)| *all |= more);
        }
        f64::from(covered.iter().map(|word| word.count_ones()).sum::<u32>())
    };
    disguised(format!("coverage-{sites}"), sites, value).maximize()
}

/// Five for each sample that a naive Bayes classifier gets wrong, plus one for each feature used.
pub fn feature_selection(features: usize) -> Problem {
    const SAMPLES: usize = 256;
    let mut draws = Draws::new(45);
    // A feature's evidence for each sample's true class. Some features are only noise.
    let mut evidence = vec![[0_i16; SAMPLES]; features];
    for (row, signal) in evidence.iter_mut().zip(draws.integers(features, -8..=12)) {
        for (vote, noise) in row.iter_mut().zip(draws.integers(SAMPLES, -100..=100)) {
            *vote = (signal.max(0) + noise) as i16;
        }
    }
    disguised(format!("features-{features}"), features, move |used| {
        let (mut margins, mut count) = ([0; SAMPLES], 0);
        for (row, _) in evidence.iter().zip(used).filter(|&(_, &bit)| bit) {
            margins.iter_mut().zip(row).for_each(|(margin, vote)| *margin += vote);
            count += 1;
        }
        (5 * margins.iter().filter(|&&margin| margin <= 0).count() + count) as f64
    })
}

/// The takings from bids on bundles of goods, less more than any bid for each good sold again.
pub fn auction(bids: usize) -> Problem {
    const FINE: i32 = 1000;
    let mut draws = Draws::new(46);
    let (sizes, rates) = (draws.integers(bids, 2..=6), draws.integers(bids, 80..=150));
    let offers: Vec<i32> = sizes.iter().zip(rates).map(|(size, rate)| size * rate).collect();
    let bundle = |&size: &i32| -> u128 {
        draws.distinct(size as usize, u128::BITS as usize).iter().map(|good| 1 << good).sum()
    };
    let bundles: Vec<u128> = sizes.iter().map(bundle).collect();
    let value = move |accepted: &[bool]| {
        let won = bundles.iter().zip(accepted).filter(|&(_, &bit)| bit);
        let sold = won.fold(0, |all, (bundle, _)| all | bundle).count_ones() as i32;
        f64::from(chosen_sum(&offers, accepted) - FINE * (chosen_sum(&sizes, accepted) - sold))
    };
    disguised(format!("auction-{bids}"), bids, value).maximize()
}

/// The worth of the features in a release, which must fit a budget and hold their prerequisites.
pub fn release_plan(features: usize) -> Problem {
    /// A missing prerequisite counts as an overrun of about one feature.
    const MISSING: i32 = 10;
    let mut draws = Draws::new(47);
    let (efforts, worths) = (draws.integers(features, 1..=20), draws.magnitudes(features, 2));
    let (needs, budget) = (draws.edges(features, features), efforts.iter().sum::<i32>() * 2 / 5);
    let value = move |built: &[bool]| {
        let missing = needs.iter().filter(|&&(first, then)| built[then] & !built[first]).count();
        let overrun = (chosen_sum(&efforts, built) - budget).max(0);
        constrained(chosen_sum(&worths, built), overrun + MISSING * missing as i32)
    };
    disguised(format!("release-{features}"), features, value).maximize()
}

#[cfg(test)]
mod tests {
    use super::super::super::generate::tests::{plain_cost, plain_value};
    use super::*;

    #[test]
    fn one_sided_choices_pay_their_penalties() {
        assert_eq!(plain_value(&graph_bisection(20), &[true; 20]), 100.0);
        assert_eq!(plain_value(&maximum_coverage(30, 4), &[true; 30]), -26.0);
        assert_eq!(plain_value(&feature_selection(10), &[false; 10]), 5.0 * 256.0);
        assert!(plain_value(&quadratic_knapsack(30), &[true; 30]) < 0.0);
        assert!(plain_value(&auction(100), &[true; 100]) < 0.0);
    }

    #[test]
    fn two_numbers_apart_leave_their_difference() {
        let numbers = Draws::new(43).integers(2, 1..=i32::MAX / 2);
        let difference = f64::from(numbers[0].abs_diff(numbers[1]));
        assert_eq!(plain_value(&number_partition(2), &[true, false]), difference);
    }

    #[test]
    fn a_release_of_everything_breaks_only_the_budget() {
        let mut draws = Draws::new(47);
        let effort: i32 = draws.integers(30, 1..=20).iter().sum();
        let all = constrained(draws.magnitudes(30, 2).iter().sum(), effort - effort * 2 / 5);
        assert_eq!(plain_cost(&release_plan(30), &[true; 30]), all);
    }
}
