//! Problems on bit strings, all shuffled and masked.

use super::super::Problem;
use super::super::generate::{Draws, chosen_sum, disguised, distance};

/// The chosen vertices of a graph, less two for each edge between them.
pub fn independent_set(vertices: usize) -> Problem {
    let edges = Draws::new(21).edges(4 * vertices, vertices);
    let value = move |chosen: &[bool]| {
        let clashes = edges.iter().filter(|&&(u, v)| chosen[u] & chosen[v]).count();
        chosen.iter().filter(|&&bit| bit).count() as f64 - 2.0 * clashes as f64
    };
    disguised(format!("independent-{vertices}"), vertices, value).maximize()
}

/// The profit within every capacity, else minus the total excess. Heavy items tend to pay more.
pub fn multi_knapsack(items: usize, resources: usize) -> Problem {
    let mut draws = Draws::new(22);
    let weights: Vec<Vec<i32>> = (0..resources).map(|_| draws.integers(items, 1..=1000)).collect();
    let capacities: Vec<i32> = weights.iter().map(|row| row.iter().sum::<i32>() / 4).collect();
    let mut profits = draws.integers(items, 0..=500);
    for (item, profit) in profits.iter_mut().enumerate() {
        *profit += weights.iter().map(|row| row[item]).sum::<i32>() / resources as i32;
    }
    let value = move |packed: &[bool]| {
        let over = |(row, capacity): (&Vec<i32>, &i32)| (chosen_sum(row, packed) - capacity).max(0);
        let excess: i32 = weights.iter().zip(&capacities).map(over).sum();
        f64::from(if excess > 0 { -excess } else { chosen_sum(&profits, packed) })
    };
    disguised(format!("multiknapsack-{items}"), items, value).maximize()
}

/// The price of the open sites, plus each customer's distance to the nearest of them.
pub fn facility_location(sites: usize, customers: usize) -> Problem {
    /// Longer than any distance: what a customer costs when no site is open.
    const UNSERVED: i32 = 2000;
    let mut draws = Draws::new(23);
    let (prices, places) = (draws.integers(sites, 300..=500), draws.places(sites));
    let nearest_first = |customer| {
        let mut sites: Vec<_> = places.iter().map(|&at| distance(customer, at)).zip(0..).collect();
        sites.sort_unstable();
        sites
    };
    let choices: Vec<Vec<(i32, usize)>> =
        draws.places(customers).into_iter().map(nearest_first).collect();
    disguised(format!("facilities-{sites}"), sites, move |open| {
        let trip = |sites: &Vec<(i32, usize)>| {
            sites.iter().find(|&&(_, site)| open[site]).map_or(UNSERVED, |&(length, _)| length)
        };
        f64::from(chosen_sum(&prices, open) + choices.iter().map(trip).sum::<i32>())
    })
}

/// A sparse quadratic form with weights of both signs.
pub fn quadratic_binary(size: usize) -> Problem {
    let mut draws = Draws::new(24);
    let pairs = draws.edges(4 * size, size);
    let (linear, weights) =
        (draws.integers(size, -100..=100), draws.integers(4 * size, -100..=100));
    let value = move |bits: &[bool]| {
        let terms = pairs.iter().zip(&weights).map(|(&(i, j), w)| w * i32::from(bits[i] & bits[j]));
        f64::from(chosen_sum(&linear, bits) + terms.sum::<i32>())
    };
    disguised(format!("qubo-{size}"), size, value).maximize()
}

/// The sum of a sequence's squared autocorrelations, for at most 64 bits.
pub fn low_autocorrelation(size: usize) -> Problem {
    disguised(format!("labs-{size}"), size, move |bits| {
        let word = bits.iter().fold(0, |word, &bit| word << 1 | u64::from(bit));
        let correlation = |lag: usize| {
            let overlap = size - lag;
            let unequal = (word ^ word >> lag) & ((1 << overlap) - 1);
            overlap as i32 - 2 * unequal.count_ones() as i32
        };
        f64::from((1..size).map(|lag| correlation(lag).pow(2)).sum::<i32>())
    })
}

/// Watson's hierarchy: each aligned block of 2^k equal bits is worth its length.
pub fn hierarchical_iff(size: usize) -> Problem {
    /// The worth of a block, and its bit if it has only one.
    fn worth(block: &[bool]) -> (usize, Option<bool>) {
        if let [bit] = block {
            return (1, Some(*bit));
        }
        let (left, right) = block.split_at(block.len() / 2);
        let ((left, left_bit), (right, right_bit)) = (worth(left), worth(right));
        let bit = left_bit.filter(|_| left_bit == right_bit);
        (left + right + bit.map_or(0, |_| block.len()), bit)
    }
    disguised(format!("hiff-{size}"), size, |bits| worth(bits).0 as f64)
        .maximize()
        .optimum(size as f64 * f64::from(size.ilog2() + 1))
}

#[cfg(test)]
mod tests {
    use super::super::super::generate::tests::plain_value;
    use super::*;

    #[test]
    fn a_barker_sequence_has_the_least_autocorrelation() {
        let barker = [1, 1, 1, 1, 1, 0, 0, 1, 1, 0, 1, 0, 1].map(|bit| bit == 1);
        assert_eq!(plain_value(&low_autocorrelation(13), &barker), 6.0);
    }

    #[test]
    fn the_hierarchy_rewards_equal_blocks() {
        let problem = hierarchical_iff(4);
        assert_eq!(Some(plain_value(&problem, &[false; 4])), problem.optimum);
        assert_eq!(plain_value(&problem, &[true, true, false, true]), 6.0);
    }

    #[test]
    fn every_edge_clashes_when_all_vertices_are_chosen() {
        assert_eq!(plain_value(&independent_set(20), &[true; 20]), 20.0 - 2.0 * 80.0);
    }
}
