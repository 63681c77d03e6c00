//! Constraints that a search must work along or cross, each with a known optimum.

use microbat::prelude::*;

type Function<'a, T> = &'a dyn Fn(&[T]) -> Constrained<f64>;

/// How many of 11 searches come within 0.1% of `right` in 100,000 evaluations.
fn solved(cost: Function<f64>, space: &RealSpace, right: f64) -> usize {
    let near = Constrained::feasible(right + 1e-3 * right.abs());
    let search = |seed| Search::new(cost, space.clone(), Hybrid::default()).seed(seed).target(near);
    (1..=11)
        .filter(|&seed| search(seed).max_evaluations(100_000).run().unwrap().cost() <= near)
        .count()
}

fn equal(value: f64, left: f64, right: f64) -> Constrained<f64> {
    Constrained::new(value, (left - right).abs() - 1e-6)
}

#[test]
fn shares_that_sum_to_one_reach_the_lagrange_optimum() {
    let risk = |w: &[f64]| w.iter().zip(1..).map(|(w, i)| f64::from(i) * w * w).sum();
    let cost = |w: &[f64]| equal(risk(w), w.iter().sum(), 1.0);
    assert_eq!(solved(&cost, &RealSpace::new(vec![0.0..=1.0; 10]), 0.341_417), 11);
}

#[test]
fn a_curved_equality_is_followed() {
    let cost = |x: &[f64]| {
        equal(x[0] + 2.0 * x[1] + 2.0 * x[2] + 4.0 * x[3], x.iter().map(|x| x * x).sum(), 9.0)
    };
    assert_eq!(solved(&cost, &RealSpace::new(vec![-3.0..=3.0; 4]), -15.0), 11);
}

#[test]
fn an_equality_is_met_at_the_edge_of_a_step() {
    let cost = |x: &[f64]| {
        let fee = if x.iter().any(|&tonnes| tonnes > 10.0) { 500.0 } else { 0.0 };
        equal(5.0 * x[0] + 6.0 * x[1] + 7.0 * x[2] + fee, x.iter().sum(), 28.0)
    };
    assert_eq!(solved(&cost, &RealSpace::new(vec![0.0..=16.0; 3]), 166.0), 11);
}

#[test]
fn a_search_along_bands_ends_by_itself_in_either_direction() {
    for (sign, seed) in [1.0, -1.0].into_iter().flat_map(|sign| [(sign, 1), (sign, 2)]) {
        let cost: Function<f64> = &|x| {
            let outside = x.chunks(2).map(|p| ((p[0] + p[1] - 1.25).abs() - 0.25).max(0.0));
            Constrained::new(sign * x.iter().map(|x| x * x).sum::<f64>(), outside.sum())
        };
        let search = Search::new(cost, RealSpace::new(vec![-5.0..=5.0; 8]), Hybrid::default());
        let outcome = if sign < 0.0 { search.maximize() } else { search }.seed(seed).run().unwrap();
        assert!(outcome.is_feasible() && (outcome.cost().value() - sign * 2.0).abs() < 1e-9);
        assert!(outcome.evaluations() < 100_000, "{outcome}");
    }
}

/// The median of 11 searches for an assignment of `n` workers as bits, as a share of the optimum.
/// No move leads from one feasible point to another.
fn assignment(n: usize, optimizer: impl Optimizer<BitstringSpace> + Clone) -> f64 {
    let cost: Function<bool> = &|x| {
        let (mut total, mut counts) = (0, vec![-1i32; 2 * n]);
        for (row, column) in (0..n * n).filter(|&cell| x[cell]).map(|cell| (cell / n, cell % n)) {
            total += (row + 1) * (column + 1);
            counts[row] += 1;
            counts[n + column] += 1;
        }
        Constrained::new(total as f64, counts.iter().map(|count| count.abs()).sum::<i32>().into())
    };
    let search = |seed| Search::new(cost, BitstringSpace::new(n * n), optimizer.clone()).seed(seed);
    let mut costs: Vec<_> = (1..=11).map(|seed| search(seed).run().unwrap().cost()).collect();
    costs.sort_by(|a, b| a.rank(b, Direction::Minimize));
    assert!(costs[10].is_feasible());
    costs[5].value() / (n * (n + 1) * (n + 2) / 6) as f64
}

#[test]
#[ignore = "slow unless optimised"]
fn every_walk_passes_through_infeasible_points() {
    assert!(assignment(12, Hybrid::default()) <= 1.05);
    assert!(assignment(7, SimulatedAnnealing::default()) <= 1.02);
    assert!(assignment(7, TabuSearch::default()) <= 1.02);
}
