//! How good the fronts are, by counts of evaluations.

use std::f64::consts::PI;

use microbat::prelude::*;

use crate::harness::{Knapsack, reals, sphere};

#[test]
fn a_concave_front_is_found_at_any_scale() {
    for scale in [1.0, 1e6, 1e-6] {
        let scaled = move |x: &[f64]| {
            let [x, y] = sphere(x);
            [scale * (x + 1e3), y]
        };
        let volume = reals(10, scaled)
            .max_evaluations(10_000)
            .run()
            .unwrap()
            .hypervolume([scale * 1_001.0, 1.0]);
        assert!(volume.unwrap() / scale > 0.995 * (1.0 - PI / 4.0));
    }
}

#[test]
fn every_piece_of_a_broken_front_is_found() {
    let zdt3 = |x: &[f64]| {
        let height = 1.0 + x[1..].iter().sum::<f64>();
        [x[0], height - (x[0] * height).sqrt() - x[0] * (10.0 * PI * x[0]).sin()]
    };
    let outcome = reals(10, zdt3).max_evaluations(10_000).keep_best(50).run().unwrap();
    let mut pieces = [0; 5];
    outcome.front().iter().for_each(|it| pieces[(it.point()[0] * 5.0 + 0.25) as usize] += 1);
    assert!(pieces.iter().all(|&points| points >= 6), "{pieces:?}");
}

#[test]
fn a_huge_penalty_hides_no_part_of_the_front() {
    let search = |penalty: f64| {
        let cost = move |x: &[f64]| {
            let [a, b] = sphere(x);
            [a, if x[1] > 0.6 { penalty } else { b }]
        };
        reals(4, cost).max_evaluations(3_000).run().unwrap().hypervolume([1.0; 2]).unwrap()
    };
    assert!(search(1e18) > 0.99 * search(2.0));
}

#[test]
#[ignore = "slow unless optimised"]
fn six_objectives_are_traded_off() {
    let outcome = reals(9, sphere::<6>).max_evaluations(10_000).keep_best(200).run().unwrap();
    let costs = Vec::from_iter(outcome.front().iter().flat_map(Solution::cost).map(|cost| cost.0));
    assert!((0..6).all(
        |i| costs.iter().any(|cost| cost[i] > 0.95) && costs.iter().any(|cost| cost[i] < 1e-6)
    ));
    assert!(outcome.balanced().unwrap().cost().unwrap().0.iter().all(|&value| value < 0.6));
}

#[test]
fn the_hybrid_is_ahead_of_nsga2_which_is_ahead_of_random_search() {
    fn volume(optimizer: impl Optimizer<BitstringSpace>) -> f64 {
        let knapsack = Knapsack::new(200);
        let outcome = knapsack.search(optimizer).seed(1).max_evaluations(20_000).run().unwrap();
        outcome.hypervolume([-5_000.0; 2]).unwrap()
    }
    let volumes =
        [volume(RandomSearch::default()), volume(Nsga2::default()), volume(Hybrid::default())];
    assert!(3.0 * volumes[0] < volumes[1] && 1.02 * volumes[1] < volumes[2], "{volumes:?}");
}

/// Checks that the front of `[n, most - n] + excess` is whole, where `measure` gives `[n, excess]`.
fn finds_every_count<S: SearchSpace>(space: S, most: usize, measure: fn(&S::Point) -> [usize; 2]) {
    let cost = |point: &S::Point| {
        let [count, excess] = measure(point);
        Pareto([count + excess, most - count + excess])
    };
    let outcome = Search::new(cost, space, Hybrid::default()).seed(1).run().unwrap();
    let front = Vec::from_iter(outcome.front().iter().flat_map(Solution::cost).map(|cost| cost.0));
    assert_eq!(front, Vec::from_iter((0..=most).map(|count| [count, most - count])));
}

#[test]
fn other_spaces_are_searched_too() {
    fn descents(order: &[usize]) -> usize {
        order.windows(2).filter(|pair| pair[0] > pair[1]).count()
    }
    finds_every_count(ListsSpace::new(8, 2), 8, |lists| {
        [lists[0].len(), descents(&lists[0]) + descents(&lists[1])]
    });
    let mixed =
        (PermutationSpace::new(7), IntegerSpace::new([0..=9, 0..=1_000]), SubsetSpace::new(9, 3));
    finds_every_count(mixed, 9, |(order, genes, chosen)| {
        let miss = genes[1].abs_diff(100 * genes[0]) as usize;
        [genes[0] as usize, descents(order) + miss + chosen.iter().sum::<usize>() - 3]
    });
}

#[test]
fn nsga2_checks_its_settings_and_takes_one_objective() {
    let knapsack = Knapsack::new(9);
    let usual = Nsga2::default;
    for (name, nsga2) in [
        ("`population`", usual().population(1)),
        ("`population`", usual().population(10_001)),
        ("`crossover_rate`", usual().crossover_rate(1.5)),
        ("`mutation_rate`", usual().mutation_rate(f64::NAN)),
    ] {
        assert!(knapsack.search(nsga2).run().unwrap_err().to_string().starts_with(name));
    }
    let ones = |bits: &[bool]| bits.iter().filter(|&&bit| bit).count();
    let outcome = Search::new(ones, BitstringSpace::new(60), usual()).seed(1).run().unwrap();
    assert_eq!((outcome.cost(), outcome.front().len()), (0, 1));
}
