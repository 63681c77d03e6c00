//! Choices of what to open, keep or build.

use crate::fronts::{Objectives, Problem, Reading};
use crate::problems::generate::{Draws, chosen_sum, distance};

pub fn problems() -> Vec<Problem> {
    vec![facilities(), test_suite(), next_release(), two_cuts()]
}

fn problem(
    name: &str,
    count: usize,
    size: usize,
    function: impl Fn(&[bool]) -> Reading + Send + Sync + 'static,
) -> Problem {
    Problem::new(name, count, Objectives::Bits(size, Box::new(function)))
}

/// A set of `members` numbers below `size`, as a mask.
fn mask(draws: &mut Draws, members: usize, size: usize) -> u128 {
    draws.distinct(members, size).into_iter().map(|member| 1 << member).sum()
}

/// The union of the `masks` whose bit is set.
fn chosen_union(masks: &[u128], bits: &[bool]) -> u128 {
    masks.iter().zip(bits).fold(0, |all, (mask, &bit)| all | (mask * u128::from(bit)))
}

/// The cost of the open sites, against the customers' travel to their nearest.
fn facilities() -> Problem {
    const SITES: usize = 80;
    let mut draws = Draws::new(701);
    let (sites, costs) = (draws.places(SITES), draws.integers(SITES, 200_000..=900_000));
    let by_distance = |home| {
        let mut trips: Vec<_> =
            sites.iter().map(|&site| distance(home, site)).zip(0..SITES).collect();
        trips.sort_unstable();
        trips
    };
    let customers: Vec<_> = draws.places(120).into_iter().map(by_distance).collect();
    problem("facilities-80", 2, SITES, move |open| {
        let trip = |trips: &Vec<(i32, usize)>| {
            trips.iter().find(|&&(_, site)| open[site]).unwrap_or(&trips[SITES - 1]).0
        };
        let mean_trip = f64::from(customers.iter().map(trip).sum::<i32>()) / customers.len() as f64;
        let count = open.iter().filter(|&&open| open).count();
        Reading::of([chosen_sum(&costs, open).into(), mean_trip]).violating(3.0 - count as f64)
    })
}

/// A suite's running time, against the branches and the past faults that it misses.
fn test_suite() -> Problem {
    const TESTS: usize = 200;
    let mut draws = Draws::new(702);
    let reaches = draws.integers(TESTS, 2..=10);
    let times: Vec<i32> =
        reaches.iter().zip(draws.integers(TESTS, 20..=200)).map(|(a, b)| a * b).collect();
    let branches: Vec<_> =
        reaches.iter().map(|&reach| mask(&mut draws, reach as usize, 128)).collect();
    let finds = draws.integers(TESTS, 0..=2);
    let faults: Vec<_> = finds.iter().map(|&found| mask(&mut draws, found as usize, 48)).collect();
    problem("test-suite-200", 3, TESTS, move |kept| {
        let missed =
            |masks, all: f64| 1.0 - f64::from(chosen_union(masks, kept).count_ones()) / all;
        Reading::of([
            chosen_sum(&times, kept).into(),
            missed(&branches, 128.0),
            missed(&faults, 48.0),
        ])
    })
}

/// The effort of a release, against the worth of the customers who get all that they asked for.
/// Some features need others.
fn next_release() -> Problem {
    const FEATURES: usize = 120;
    let mut draws = Draws::new(703);
    let (efforts, needs) = (draws.integers(FEATURES, 1..=20), draws.edges(50, FEATURES));
    let features: Vec<u128> = (0..FEATURES).map(|feature| 1 << feature).collect();
    let sizes = draws.integers(100, 1..=5);
    let wishes: Vec<_> =
        sizes.iter().map(|&size| mask(&mut draws, size as usize, FEATURES)).collect();
    let worths = draws.integers(wishes.len(), 5_000..=60_000);
    problem("next-release-120", 2, FEATURES, move |built| {
        let release = chosen_union(&features, built);
        let won =
            wishes.iter().zip(&worths).map(|(wish, worth)| worth * i32::from(wish & !release == 0));
        let unmet = needs.iter().filter(|&&(base, feature)| built[feature] & !built[base]).count();
        Reading::of([chosen_sum(&efforts, built), -won.sum::<i32>()].map(f64::from))
            .violating(unmet as f64)
    })
}

/// One cut of a graph, under two sets of signed weights.
fn two_cuts() -> Problem {
    const VERTICES: usize = 150;
    let mut draws = Draws::new(704);
    let edges = draws.edges(600, VERTICES);
    let weights = draws.integers(2 * edges.len(), -50..=100);
    problem("two-cuts-150", 2, VERTICES, move |side| {
        let mut cuts = [0; 2];
        for (&(u, v), weights) in edges.iter().zip(weights.as_chunks::<2>().0) {
            let cut = i32::from(side[u] != side[v]);
            cuts = [cuts[0] - cut * weights[0], cuts[1] - cut * weights[1]];
        }
        Reading::of(cuts.map(f64::from))
    })
}
