//! Arrays of constraints: what they mean, and that their scales do not matter to a search.

use microbat::prelude::*;

#[test]
fn the_slack_of_one_constraint_is_kept_and_hides_no_other() {
    let cost = Constrained::new(7, [-10, 2, 0, 3]);
    assert_eq!((cost.violation(), cost.constraints()), (5, &[-10, 2, 0, 3][..]));
    assert!(!cost.is_feasible());
    assert!(Constrained::new(100, [-1, 0, 0, 0]) < cost);
    assert_eq!(Constrained::new(7, [-4, -1]), Constrained::feasible(7));
    assert_eq!(Constrained::new(7, -4).constraints(), [-4]);
    assert_eq!(cost.to_string(), "7 (violation 5)");
}

#[test]
fn a_sum_of_violations_neither_overflows_nor_hides_nan() {
    assert_eq!(Constrained::new(0, [200_u8, 56]).violation(), u8::MAX);
    assert!(Constrained::new(0, [-1.0, f64::NAN]).is_nan());
    assert!(Constrained::new(0, [f64::NEG_INFINITY, 0.0]).is_feasible());
    assert!(!Constrained::new(0, [f64::NEG_INFINITY, f64::INFINITY]).is_nan());
}

#[test]
fn no_constraints_at_all_always_hold() {
    let cost = |x: &[i64]| Constrained::new(x[0].abs_diff(3), [0.0; 0]);
    let outcome = optimize(cost, IntegerSpace::new([0..=500]), Hybrid::default()).unwrap();
    assert_eq!(outcome.cost(), Constrained::feasible(0));
}

/// Twelve workers and tasks as bits, with a constraint for each worker and task. Those are counted in
/// `units` that take turns. The least cost is 364.
fn assignment(bits: &[bool], units: [f64; 3]) -> Constrained<usize, [f64; 24]> {
    let (mut total, mut counts) = (0, [-1.0_f64; 24]);
    for cell in (0..144).filter(|&cell| bits[cell]) {
        total += (cell / 12 + 1) * (cell % 12 + 1);
        counts[cell / 12] += 1.0;
        counts[12 + cell % 12] += 1.0;
    }
    Constrained::new(total, std::array::from_fn(|rule| counts[rule].abs() * units[rule % 3]))
}

#[test]
#[ignore = "slow unless optimised"]
fn an_assignment_as_bits_is_within_a_hundredth_and_its_units_hardly_matter() {
    let [plain, scaled] = [[1.0; 3], [1e-6, 1.0, 1e6]].map(|units| {
        let cost = |bits: &[bool]| assignment(bits, units);
        let search =
            |seed| Search::new(cost, BitstringSpace::new(144), Hybrid::default()).seed(seed);
        let mut costs = Vec::from_iter((1..=31).map(|seed| search(seed).run().unwrap().cost()));
        costs.sort_by(|a, b| a.rank(b, Direction::Minimize));
        assert!(costs[30].is_feasible(), "{units:?}");
        costs[15].value() as f64
    });
    assert!(plain <= 1.01 * 364.0, "{plain}");
    assert!(scaled <= 1.01 * plain, "{scaled} against {plain}");
}

#[test]
fn a_corner_of_constraints_in_unlike_units_is_found_on_reals() {
    // Each variable is to be at least 1, so the least cost is 4.
    let cost = |x: &[f64]| {
        let limits = [0, 1, 2, 3].map(|index| (1.0 - x[index]) * [1e-6, 1e-2, 1e2, 1e6][index]);
        Constrained::new(x.iter().map(|x| x * x).sum::<f64>(), limits)
    };
    let near = Constrained::feasible(4.0001);
    for seed in 1..=5 {
        let search = Search::new(cost, RealSpace::new(vec![-5.0..=5.0; 4]), Hybrid::default());
        let outcome = search.seed(seed).target(near).max_evaluations(20_000).run().unwrap();
        assert!(outcome.cost() <= near, "{outcome}");
    }
}

#[test]
fn a_constraint_that_cannot_hold_leaves_the_others_met() {
    let cost = |x: &[i64]| {
        let total: i64 = x.iter().sum();
        Constrained::new(total, [1, 50 - total, x[0] + x[1] - 3])
    };
    for seed in 1..=5 {
        let search = Search::new(cost, IntegerSpace::new(vec![0..=9; 12]), Hybrid::default());
        let found = search.seed(seed).max_evaluations(10_000).run().unwrap().cost();
        assert_eq!((found.violation(), found.value()), (1, 50));
    }
}

#[test]
fn a_front_keeps_to_every_constraint() {
    let cost =
        |x: &[i64]| Constrained::new(Pareto([x[0], x[1]]), [6 - x[0] - x[1], x[0] - 4, x[1] - 5]);
    let search = Search::new(cost, IntegerSpace::new([0..=20, 0..=20]), Hybrid::default());
    let outcome = search.seed(1).max_evaluations(5_000).run().unwrap();
    let front = Vec::from_iter(outcome.front().iter().map(|solution| solution.point()));
    assert_eq!(front, [[1, 5], [2, 4], [3, 3], [4, 2]]);
}

#[test]
fn a_noisy_search_keeps_to_every_constraint() {
    let sample = |x: &[i64], rng: &mut Rng| {
        Constrained::new((x[0] + x[1]) as f64 + 0.1 * rng.normal(), [3 - x[0], 4 - x[1]])
    };
    let space = IntegerSpace::new([0..=9, 0..=9]);
    let search = Search::new(Noisy::new(sample), space, Hybrid::default());
    assert_eq!(search.seed(1).max_evaluations(3_000).run().unwrap().best(), [3, 4]);
}
