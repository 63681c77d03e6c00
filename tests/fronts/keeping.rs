//! What the front holds, and what ends a search for one.

use std::cmp::Reverse;
use std::time::Duration;

use microbat::Error;
use microbat::prelude::*;

use crate::harness::{Function, Knapsack, reals, sphere, values};

#[test]
fn the_front_is_that_of_every_evaluation_tracked_or_not() {
    for (is_tracked, budget) in
        [false, true].into_iter().flat_map(|is| [1, 9, 100, 3_333, 20_000].map(|n| (is, n)))
    {
        let knapsack = Knapsack::new(80).tracked(is_tracked);
        let outcome =
            knapsack.search(Hybrid::default()).seed(budget).max_evaluations(budget).run().unwrap();
        assert_eq!(knapsack.checked(outcome.front()), knapsack.front_seen());
        assert_eq!(
            (outcome.evaluations(), outcome.solutions()[0].cost()),
            (budget, Some(outcome.cost()))
        );
        assert!(budget < 100 || is_tracked == (outcome.full_evaluations() < budget));
        let outcome =
            knapsack.search(Nsga2::default()).seed(1).max_evaluations(budget).run().unwrap();
        assert_eq!(knapsack.checked(outcome.front()), knapsack.front_seen());
    }
}

#[test]
fn a_cap_keeps_the_ends_and_lets_in_no_dominated_point() {
    let knapsack = Knapsack::new(120);
    let search = || knapsack.search(Hybrid::default()).seed(1).max_evaluations(20_000);
    let whole = values(search().run().unwrap().front());
    assert!(whole.len() > 40);
    for cap in [1, 2, 3, 20] {
        let capped = values(search().keep_best(cap).run().unwrap().front());
        assert!(capped.iter().all(|point| whole.contains(point)));
        assert_eq!((capped.len(), capped.first()), (cap, whole.first()));
        assert!(cap == 1 || capped.last() == whole.last());
    }
}

#[test]
fn an_endless_front_stays_even_within_the_usual_cap() {
    let outcome =
        reals(1, |x| [x[0].powi(3), -1e9 * x[0].powi(3)]).max_evaluations(40_000).run().unwrap();
    let places =
        Vec::from_iter(outcome.front().iter().flat_map(Solution::cost).map(|cost| cost.0[0]));
    assert_eq!((places.len(), places[0], places[4_999]), (5_000, 0.0, 1.0));
    assert!(places.windows(2).all(|pair| pair[1] - pair[0] < 3.0 / 5_000.0));
}

#[test]
fn with_no_feasible_point_the_front_is_empty_and_the_best_is_the_least_violation() {
    let mut knapsack = Knapsack::new(30);
    knapsack.room = -5;
    let outcome = knapsack.search(Hybrid::default()).seed(1).run().unwrap();
    assert_eq!((outcome.cost().violation(), outcome.stop_reason()), (5, StopReason::Stalled));
    assert!(outcome.front().is_empty() && outcome.balanced().is_none());
    assert_eq!(outcome.hypervolume([0.0, 0.0]).unwrap(), 0.0);
}

#[test]
fn any_point_that_is_as_good_in_every_objective_meets_a_target() {
    for is_tracked in [false, true] {
        let knapsack = Knapsack::new(14).tracked(is_tracked);
        let exact = knapsack.exact_front();
        let middle = exact[exact.len() / 2];
        let search = |target| {
            knapsack.search(Hybrid::default()).seed(1).target(Constrained::feasible(Pareto(target)))
        };
        let outcome = search(middle).keep_best(2).run().unwrap();
        assert_eq!(outcome.stop_reason(), StopReason::Target);
        assert!(values(outcome.front()).contains(&middle));
        assert_eq!(
            search([middle[0], middle[1] - 1]).run().unwrap().stop_reason(),
            StopReason::Stalled
        );
    }
}

#[test]
fn a_search_stops_by_itself_once_the_front_has_stopped_growing() {
    let knapsack = Knapsack::new(16);
    let outcome = knapsack.search(Hybrid::default()).seed(1).run().unwrap();
    assert_eq!(
        (values(outcome.front()), outcome.stop_reason()),
        (knapsack.exact_front(), StopReason::Stalled)
    );

    // One end is found at once, and new points never stop coming.
    let covers_the_front = |search: Search<Function<2>, RealSpace, Hybrid>| {
        let outcome = search.run().unwrap();
        assert!(outcome.evaluations() < 200_000 && outcome.stop_reason() == StopReason::Stalled);
        outcome.hypervolume([1.0, 1.0]).unwrap() > 0.99 * (1.0 - std::f64::consts::FRAC_PI_4)
    };
    assert!(covers_the_front(reals(5, sphere::<2>)));
    // So tight a limit ends about one search in 16 early, so one seed would test luck.
    let impatient = (1..=6).map(|seed| reals(5, sphere::<2>).stall_limit(500).seed(seed));
    assert!(impatient.map(covers_the_front).filter(|&covers| covers).count() >= 5);

    let outcome = reals(3, |x| [x[0] + x[1], x[0] + x[2]]).run().unwrap();
    assert_eq!((outcome.front().len(), outcome.cost()), (1, Pareto([0.0, 0.0])));
}

#[test]
fn nan_is_never_on_the_front_and_infinity_misleads_no_search() {
    let spoilt = |x: &[f64]| match x[1] {
        ..0.1 => [f64::NAN, -1.0],
        0.8.. => [-0.5, f64::INFINITY],
        _ => sphere(x),
    };
    let outcome = reals(4, spoilt).max_evaluations(10_000).run().unwrap();
    assert_eq!(outcome.cost(), Pareto([-0.5, f64::INFINITY]));
    assert!(outcome.nan_evaluations() > 0 && outcome.hypervolume([1.0, 1.0]).unwrap() > 0.21);
    let error = reals(4, |_| [0.0, f64::NAN]).run().unwrap_err();
    assert!(matches!(error.into(), Error::NoCost { .. }));
    for scale in [f64::MAX / 4.0, 1e-300] {
        let outcome = reals(4, move |x| sphere(x).map(|value| scale * value))
            .max_evaluations(5_000)
            .run()
            .unwrap();
        let Pareto([x, y]) = outcome.balanced().unwrap().cost().unwrap();
        assert!((x / scale).max(y / scale) < 0.72, "{x} {y}");
    }
}

#[test]
fn a_reversed_part_runs_against_the_direction() {
    let cost = |x: &[i64]| Pareto((x[0] as u8, Reverse(Duration::from_secs((x[0] + x[1]) as u64))));
    let search = Search::new(cost, IntegerSpace::new([1..=3, 0..=5]), RandomSearch::default());
    let outcome = search.maximize().seed(1).run().unwrap();
    assert!(outcome.front().iter().map(Solution::point).eq([[3, 0], [2, 0], [1, 0]].iter()));
    assert_eq!(outcome.hypervolume([0.0, 4.0]).unwrap(), 6.0);
    assert_eq!(outcome.front_csv(["a", "b"]).unwrap().lines().nth(1), Some("3,3.0,\"[3, 0]\""));
}

#[test]
fn the_optimizers_for_one_objective_refuse_by_name() {
    fn refusal<S: SearchSpace>(optimizer: impl Optimizer<S>) -> String {
        assert!(optimizer.validate_objectives(1).is_ok());
        optimizer.validate_objectives(2).unwrap_err().to_string()
    }
    for (name, refusal) in [
        ("AntColony", refusal(AntColony::default())),
        ("BaGaHybrid::classic()", refusal::<RealSpace>(BaGaHybrid::classic())),
        ("BatAlgorithm", refusal::<RealSpace>(BatAlgorithm::default())),
        ("CmaEs", refusal::<RealSpace>(CmaEs::default())),
        ("GeneticAlgorithm", refusal::<RealSpace>(GeneticAlgorithm::default())),
        ("MembranePso", refusal::<RealSpace>(MembranePso::default())),
        ("SimulatedAnnealing", refusal::<RealSpace>(SimulatedAnnealing::default())),
        ("TabuSearch", refusal::<RealSpace>(Islands::new(TabuSearch::default(), 2))),
    ] {
        assert!(refusal.starts_with(&format!("`optimizer` is {name}, but")), "{refusal}");
    }
    let knapsack = Knapsack::new(9);
    assert!(
        knapsack.search(BaGaHybrid::classic()).run().is_err()
            && knapsack.seen.lock().unwrap().is_empty()
    );
}
