//! Constraints, failures and fronts on a small budget.

use microbat::prelude::*;

use crate::harness::median;

type Judge<'a> = &'a dyn Fn(&[f64]) -> Result<Constrained<f64, [f64; 3]>, &'static str>;

/// The share by which the median search misses the `least` value.
fn excess(judge: Judge<'_>, space: &RealSpace, budget: u64, least: f64) -> f64 {
    median((1..=3).map(|seed| {
        let search = Search::new(judge, space.clone(), Hybrid::default()).tolerate_failures();
        let outcome = search.seed(seed).max_evaluations(budget).run().unwrap();
        if outcome.is_feasible() { outcome.cost().value() / least - 1.0 } else { f64::INFINITY }
    }))
}

/// A can of a litre, at most 9 cm high, has at least this much surface.
const LEAST_SURFACE: f64 = 558.571;

fn can(x: &[f64]) -> Constrained<f64, [f64; 3]> {
    let lid = std::f64::consts::PI * x[0] * x[0];
    Constrained::new(
        2.0 * lid * (1.0 + x[1] / x[0]),
        [1_000.0 - lid * x[1], x[1] / 9.0 - 1.0, -1.0],
    )
}

#[test]
fn a_corner_of_two_limits_is_found_beside_points_that_crash() {
    let space = RealSpace::new([1.0..=30.0, 1.0..=30.0]);
    assert!(excess(&|x| Ok(can(x)), &space, 40, LEAST_SURFACE) < 1e-3);
    let crashing =
        |x: &[f64]| if x[0] < 5.5 || x[1] > 12.0 { Err("it buckles") } else { Ok(can(x)) };
    assert!(excess(&crashing, &space, 60, LEAST_SURFACE) < 1e-2);
}

#[test]
#[ignore = "slow unless optimised"]
fn a_least_cost_on_the_edge_of_a_region_that_crashes_is_neared() {
    // The least is 3, at (1, 1, 1).
    let bowl = |x: &[f64]| {
        let cost = x.iter().map(|x| x * x).sum::<f64>();
        if x.iter().sum::<f64>() > 3.0 { Ok(cost) } else { Err("a crash") }
    };
    let is_near = |seed: &u64| {
        let search = Search::new(bowl, RealSpace::new(vec![-5.0..=5.0; 3]), Hybrid::default());
        search.tolerate_failures().max_evaluations(100).seed(*seed).run().unwrap().cost() < 3.3
    };
    assert!((1..=31).filter(is_near).count() >= 16);
}

#[test]
fn a_violation_with_no_slack_is_followed_too() {
    let clipped = |x: &[f64]| {
        Ok(Constrained::new(can(x).value(), [can(x).constraints()[0].max(0.0), x[1] - 9.0, 0.0]))
    };
    assert!(excess(&clipped, &RealSpace::new([1.0..=30.0, 1.0..=30.0]), 60, LEAST_SURFACE) < 1e-2);
}

#[test]
fn an_equality_is_met_within_its_tolerance() {
    let shares = |x: &[f64]| {
        Ok(Constrained::new(
            3.0 * x[0] * x[0] + x[1] * x[1],
            [(x[0] + x[1] - 1.0).abs() - 1e-3, -1.0, -1.0],
        ))
    };
    assert!(excess(&shares, &RealSpace::new(vec![-10.0..=10.0; 2]), 70, 0.7485) < 1e-2);
}

#[test]
fn an_integer_on_its_limit_is_found_when_maximising() {
    let trees = |x: &[i64]| Constrained::new(x[0], x[0] - 137);
    for seed in 1..=5 {
        let search = Search::new(trees, IntegerSpace::new([1..=1_000]), Hybrid::default());
        assert_eq!(search.maximize().seed(seed).max_evaluations(30).run().unwrap().best(), [137]);
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn a_front_with_corners_in_its_variables_is_mostly_covered() {
    let shifted = |x: &[f64]| {
        let distance = 1.0 + 1.8 * x[1..].iter().map(|x| (x - 0.35).abs()).sum::<f64>();
        Pareto([x[0], distance - (x[0] * distance).sqrt()])
    };
    let covered = median((1..=5).map(|seed| {
        let search = Search::new(shifted, RealSpace::new(vec![0.0..=1.0; 6]), Hybrid::default());
        search.seed(seed).max_evaluations(100).run().unwrap().hypervolume([1.1; 2]).unwrap()
    }));
    assert!(covered >= 0.65, "{covered}");
}
