//! A tracked cost never drifts from a recount.

use microbat::prelude::*;
use microbat::problems::qap::Qap;
use microbat::problems::tsp::Tsp;

use crate::{distances, random_cities, random_matrix, rounded};

/// Any move at all, often at an end, between neighbours, on one index or over an empty block.
fn any_move(size: usize, rng: &mut Rng) -> PermutationMove {
    let near = rng.below(size);
    let mut cuts = [(); 3].map(|()| match rng.below(6) {
        0 => 0,
        1 => size,
        2 | 3 => near + rng.below(2),
        _ => rng.below(size + 1),
    });
    let swap = PermutationMove::Swap(cuts[0].min(size - 1), cuts[1].min(size - 1));
    cuts.sort_unstable();
    let ([start, middle, end], reverse_first, reverse_second) =
        (cuts, rng.chance(0.5), rng.chance(0.5));
    match rng.below(3) {
        0 => swap,
        1 => PermutationMove::Reverse { start, end },
        _ => PermutationMove::Rotate { start, middle, end, reverse_first, reverse_second },
    }
}

/// Checks the price of `steps` moves, takes about half, and returns how many were not declined.
pub fn follow<P>(problem: &P, steps: usize, rng: &mut Rng) -> usize
where
    P: Problem<Space = PermutationSpace> + Objective<PermutationSpace, Output = i64>,
{
    let space = problem.space();
    let mut point = problem.construct(&space, rng).unwrap_or_else(|| space.sample(rng));
    assert_eq!(space.fault(&point), None);
    let (mut cost, mut priced) = (problem.evaluate(&point), 0);
    let mut tracker = problem.tracker().unwrap();
    tracker.reset(&space.sample(rng));
    tracker.reset(&point);
    for _ in 0..steps {
        let mut step = any_move(point.len(), rng);
        let suggested = rng.chance(0.3) && tracker.suggest(&point, &mut step, rng);
        let Some(price) = tracker.peek(&point, &cost, &step) else {
            assert!(!suggested, "its own {step:?} was declined");
            continue;
        };
        let mut moved = point.clone();
        space.apply(&mut moved, &mut step);
        assert_eq!(price, problem.evaluate(&moved), "{step:?} from {point:?}");
        if rng.chance(0.5) {
            tracker.commit(&point, &step);
            (point, cost) = (moved, price);
        }
        priced += 1;
    }
    priced
}

#[test]
fn tour_prices_equal_recounts() {
    let rng = &mut Rng::new(1);
    for size in [1, 2, 3, 4, 5, 6, 50] {
        let instances = [
            Tsp::from_coordinates(&random_cities(size, 1000, rng)),
            rounded(&random_cities(size, 3, rng)),
            Tsp::from_matrix(&random_matrix(size, 100_000_000_000_000, true, rng)),
            Tsp::from_matrix(&random_matrix(size, 100_000_000_000_000, false, rng)),
        ];
        for tsp in instances {
            assert!(follow(&tsp.unwrap(), 10_000, rng) > 4000);
        }
    }
}

#[test]
fn assignment_prices_equal_recounts() {
    let rng = &mut Rng::new(2);
    // From entries that fit 16 bits with ease, through the edge of that, to the edge of 64.
    for (size, most) in [(1, 9), (2, 9), (3, 9), (17, 99), (8, 4000), (16, 16_000), (5, 60_000_000)]
    {
        for symmetry in [[true, true], [true, false], [false, true], [false, false]] {
            let [flows, distances] = symmetry.map(|even| random_matrix(size, most, even, rng));
            let qap = Qap::from_matrices(&flows, &distances).unwrap();
            assert!(follow(&qap, 10_000, rng) > 3000);
        }
    }
}

#[test]
fn a_sum_too_large_for_32_bits_is_priced_in_64() {
    // Every entry fits 16 bits, but the rows of facility 0 and location 0 stand far from the rest.
    let star: Vec<Vec<_>> =
        (0..16).map(|a| (0..16).map(|b| if a * b == 0 { 10_000 } else { 0 }).collect()).collect();
    let qap = Qap::from_matrices(&star, &star).unwrap();
    assert!(follow(&qap, 2000, &mut Rng::new(3)) > 600);
}

/// A tracker with stale positions, or a wrongly built move, would still be priced rightly.
#[test]
fn taking_the_suggestions_that_gain_shortens_a_random_tour_past_a_greedy_one() {
    let rng = &mut Rng::new(4);
    let plane = Tsp::from_coordinates(&random_cities(200, 10_000, rng)).unwrap();
    let mut one_way = distances(&plane);
    one_way.iter_mut().flatten().for_each(|weight| *weight += rng.below(200) as i64);
    for tsp in [plane, Tsp::from_matrix(&one_way).unwrap()] {
        let (space, mut tracker) = (tsp.space(), tsp.tracker().unwrap());
        let greedy = tsp.length(&tsp.construct(&space, rng).unwrap());
        let (mut tour, mut step) = (space.sample(rng), PermutationMove::default());
        let mut length = tsp.length(&tour);
        tracker.reset(&tour);
        for _ in 0..20_000 {
            if tracker.suggest(&tour, &mut step, rng)
                && let Some(price) = tracker.peek(&tour, &length, &step).filter(|&p| p <= length)
            {
                tracker.commit(&tour, &step);
                space.apply(&mut tour, &mut step);
                length = price;
            }
        }
        assert!(length < greedy, "{length} against {greedy} on {tsp:?}");
    }
}

#[test]
fn the_greedy_start_and_the_suggestions_switch_off() {
    let rng = &mut Rng::new(5);
    let tsp = Tsp::from_coordinates(&random_cities(30, 100, rng)).unwrap();
    let (space, tsp) = (tsp.space(), tsp.greedy_start(false).suggestions(false));
    assert_eq!(tsp.construct(&space, rng), None);
    let (mut tracker, tour) = (tsp.tracker().unwrap(), space.sample(rng));
    tracker.reset(&tour);
    assert!(!tracker.suggest(&tour, &mut PermutationMove::default(), rng));
}
