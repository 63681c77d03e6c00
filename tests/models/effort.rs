//! A model's effort is in proportion to the job and to its limits.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use microbat::extend::ModelSpace;
use microbat::prelude::*;

/// The time limit, on a clock that counts the calls of closures.
const CALLS: u64 = 60_000;

/// The evaluations that a search of `model` makes within the time limit.
fn evaluations_in_time<S: ModelSpace>(model: &Model<S>, calls: &Arc<AtomicU64>) -> u64 {
    let calls = Arc::clone(calls);
    let search = model.search(Hybrid::default()).seed(1).time_limit(Duration::from_millis(CALLS));
    search.clock(move || Duration::from_millis(calls.load(Relaxed))).run().unwrap().evaluations()
}

#[test]
fn setting_up_leaves_most_of_a_time_limit_for_searching() {
    let calls = Arc::new(AtomicU64::new(0));
    let count = |cost: usize| {
        calls.fetch_add(1, Relaxed);
        cost as i64
    };
    let link =
        |from: Option<usize>, to: Option<usize>| count(from.unwrap_or(0).abs_diff(to.unwrap_or(0)));
    // Every pair of the fewer items is tried, and only some of the more.
    for items in [500, 2_100] {
        let mut tour = Model::new(PermutationSpace::new(items));
        tour.soft("length").links(link);
        let evaluations = evaluations_in_time(&tour, &calls);
        assert!(evaluations > CALLS / 30, "{evaluations}");

        let mut routes = Model::new(ListsSpace::new(items, 50));
        routes.soft("length").links(link);
        let evaluations = evaluations_in_time(&routes, &calls);
        assert!(evaluations > CALLS / 300, "{evaluations}");
    }
    let mut pairs = Model::new(IntegerSpace::new(vec![0..=99; 30]));
    for at in 1..30 {
        pairs.soft("gaps").term([at - 1, at], |it| count((it[0] - it[1] - 3).unsigned_abs() as _));
    }
    let evaluations = evaluations_in_time(&pairs, &calls);
    assert!(evaluations > CALLS / 30, "{evaluations}");
}

/// The evaluations that it takes to give each variable the cheapest of so many `values`.
fn evaluations_to_choose(values: usize, are_labels: bool) -> u64 {
    let (size, rng) = (20, &mut Rng::new(1));
    let space = IntegerSpace::new(vec![0..=values as i64 - 1; size]);
    let mut model = Model::new(if are_labels { space.categorical(0..size) } else { space });
    let mut optimum = 0;
    for variable in 0..size {
        let prices = Vec::from_iter((0..values).map(|_| rng.below(1_000_000) as i64));
        optimum += prices.iter().min().unwrap();
        model.soft("price").term([variable], move |value| prices[value[0] as usize]);
    }
    let search = model.search(Hybrid::default()).target(Constrained::feasible(optimum));
    let outcome = search.seed(1).run().unwrap();
    assert_eq!(outcome.cost().value(), optimum, "{values} values");
    outcome.evaluations()
}

#[test]
fn one_value_more_than_a_table_takes_is_no_cliff() {
    assert!(evaluations_to_choose(257, true) <= 2 * evaluations_to_choose(256, true));
    // A blind search would try each value of each variable several times over.
    for (values, are_labels) in [(257, false), (1_025, true)] {
        let evaluations = evaluations_to_choose(values, are_labels);
        assert!(evaluations < 20 * values as u64, "{evaluations} for {values} values");
    }
}
