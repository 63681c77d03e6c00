//! Problems of choosing exactly so many items.

use std::array::from_fn;

use super::super::Problem;
use super::super::generate::{Draws, constrained, distance, distances};

const CUSTOMERS: usize = 256;

/// Each customer's distance to the nearest open site. Sites are numbered from west to east, as a
/// user who has read the manual would number them.
fn nearest_site(sites: usize, seed: u64) -> impl Fn(&[usize]) -> [i16; CUSTOMERS] {
    let mut draws = Draws::new(seed);
    let (customers, mut places) = (draws.places(CUSTOMERS), draws.places(sites));
    places.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let trips: Vec<[i16; CUSTOMERS]> =
        places.iter().map(|&site| from_fn(|c| distance(site, customers[c]) as i16)).collect();
    move |open| {
        let mut nearest = [i16::MAX; CUSTOMERS];
        for &site in open {
            nearest.iter_mut().zip(&trips[site]).for_each(|(best, &trip)| *best = trip.min(*best));
        }
        nearest
    }
}

fn total(trips: [i16; CUSTOMERS]) -> i32 {
    trips.into_iter().map(i32::from).sum()
}

/// The sum of the customers' trips.
pub fn p_median(sites: usize, open: usize) -> Problem {
    let nearest = nearest_site(sites, 91);
    let cost = move |open: &[usize]| f64::from(total(nearest(open)));
    Problem::subset(format!("pmedian-{sites}x{open}"), (sites, open), cost)
}

/// The longest of the customers' trips. Most moves tie or lose.
pub fn p_centre(sites: usize, open: usize) -> Problem {
    let nearest = nearest_site(sites, 92);
    let cost = move |open: &[usize]| f64::from(nearest(open).into_iter().fold(0, i16::max));
    Problem::subset(format!("pcentre-{sites}x{open}"), (sites, open), cost)
}

/// The sum of the trips, when the budget is about half of what so many sites usually cost.
pub fn budgeted_median(sites: usize, open: usize) -> Problem {
    let (nearest, rents) = (nearest_site(sites, 93), Draws::new(94).integers(sites, 10..=100));
    let budget = 28 * open as i32;
    Problem::subset(format!("budgetmedian-{sites}x{open}"), (sites, open), move |open| {
        constrained(
            total(nearest(open)),
            open.iter().map(|&site| rents[site]).sum::<i32>() - budget,
        )
    })
}

/// The branches of a program, out of 1,024, that a few of its tests reach.
pub fn test_suite(tests: usize, kept: usize) -> Problem {
    const WORDS: usize = 16;
    let mut draws = Draws::new(95);
    let mut reaches = vec![[0_u64; WORDS]; tests];
    for (reach, count) in reaches.iter_mut().zip(draws.integers(tests, 30..=40)) {
        for branch in draws.distinct(count as usize, 64 * WORDS) {
            reach[branch / 64] |= 1 << (branch % 64);
        }
    }
    let value = move |kept: &[usize]| {
        let reached = |word| kept.iter().fold(0, |all, &test| all | reaches[test][word]);
        f64::from((0..WORDS).map(reached).map(u64::count_ones).sum::<u32>())
    };
    Problem::subset(format!("testsuite-{tests}x{kept}"), (tests, kept), value).maximize()
}

/// The entries of a square `table` for each pair of the `chosen`.
fn between<'a>(table: &'a [i32], items: usize, chosen: &'a [usize]) -> impl Iterator<Item = i32> {
    chosen.iter().enumerate().flat_map(move |(place, &item)| {
        let row = &table[item * items..][..items];
        chosen[..place].iter().map(move |&other| row[other])
    })
}

/// The distance between the two nearest of the chosen places.
pub fn max_min_spread(places: usize, chosen: usize) -> Problem {
    let table = distances(&Draws::new(96).places(places));
    let value = move |c: &[usize]| f64::from(between(&table, places, c).fold(i32::MAX, i32::min));
    Problem::subset(format!("maxmin-{places}x{chosen}"), (places, chosen), value).maximize()
}

/// The sum of the unlikeness, drawn at random, of each pair of the chosen.
pub fn max_sum_spread(items: usize, chosen: usize) -> Problem {
    let table = Draws::new(97).integers(items * items, 0..=100);
    let value = move |chosen: &[usize]| f64::from(between(&table, items, chosen).sum::<i32>());
    Problem::subset(format!("maxsum-{items}x{chosen}"), (items, chosen), value).maximize()
}

/// A panel that mirrors its population: the squared errors of its totals in 32 traits.
pub fn panel(people: usize, seats: usize) -> Problem {
    const TRAITS: usize = 32;
    let traits = Draws::new(98).integers(people * TRAITS, 0..=20);
    let quotas: [i32; TRAITS] =
        from_fn(|t| traits[t..].iter().step_by(TRAITS).sum::<i32>() * seats as i32 / people as i32);
    Problem::subset(format!("panel-{people}x{seats}"), (people, seats), move |chosen| {
        let mut errors = quotas;
        for &person in chosen {
            let own = &traits.as_chunks::<TRAITS>().0[person];
            errors.iter_mut().zip(own).for_each(|(error, own)| *error -= own);
        }
        f64::from(errors.iter().map(|error| error * error).sum::<i32>())
    })
}

#[cfg(test)]
mod tests {
    use super::super::super::generate::tests::{list_cost, order_value};
    use super::*;

    #[test]
    fn customers_go_to_the_nearer_of_two_sites() {
        let trips = |seed| {
            let mut draws = Draws::new(seed);
            let (customers, sites) = (draws.places(CUSTOMERS), draws.places(2));
            customers.into_iter().map(move |at| distance(at, sites[0]).min(distance(at, sites[1])))
        };
        assert_eq!(order_value(&p_median(2, 2), &[0, 1]), f64::from(trips(91).sum::<i32>()));
        assert_eq!(order_value(&p_centre(2, 2), &[0, 1]), f64::from(trips(92).fold(0, i32::max)));
        let rent: i32 = Draws::new(94).integers(2, 10..=100).iter().sum();
        let expected = constrained(trips(93).sum(), rent - 56);
        assert_eq!(list_cost(&budgeted_median(2, 2), &[0, 1]), expected);
    }

    #[test]
    fn a_lone_test_reaches_its_own_branches() {
        let count = Draws::new(95).integers(5, 30..=40)[3];
        assert_eq!(order_value(&test_suite(5, 1), &[3]), f64::from(count));
    }

    #[test]
    fn each_pair_counts_once() {
        let table: Vec<i32> = (0..16).collect();
        assert_eq!(between(&table, 4, &[0, 2, 3]).collect::<Vec<_>>(), [8, 12, 14]);
    }

    #[test]
    fn a_whole_population_mirrors_itself() {
        assert_eq!(order_value(&panel(3, 3), &[0, 1, 2]), 0.0);
        assert!(order_value(&panel(3, 2), &[0, 1]) > 0.0);
    }
}
