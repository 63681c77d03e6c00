//! A model's effort is in proportion to the job and to its limits.

use std::borrow::Borrow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use microbat::extend::ModelSpace;
use microbat::prelude::*;

/// The time limit, on a clock that counts a millisecond for each call of a closure.
const LIMIT: Duration = Duration::from_secs(100);

/// Checks that a search of `model` has set up, and made its first gain, within half of the limit.
#[track_caller]
fn assert_gains_early<S: ModelSpace>(model: &Model<S>, calls: &Arc<AtomicU64>) {
    let (start, calls) = (model.space().sample(&mut Rng::new(1)), Arc::clone(calls));
    let gain = Constrained::feasible(model.evaluate(start.borrow()).unwrap().value() - 1);
    let search = model.search(Hybrid::default()).start_from([start]).target(gain).seed(1);
    let search = search.time_limit(LIMIT).clock(move || Duration::from_millis(calls.load(Relaxed)));
    let outcome = search.run().unwrap();
    assert_eq!(outcome.stop_reason(), StopReason::Target);
    assert!((LIMIT / 5..LIMIT / 2).contains(&outcome.elapsed()), "{outcome}");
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
        assert_gains_early(&tour, &calls);

        let mut routes = Model::new(ListsSpace::new(items, 50));
        routes.soft("length").links(link);
        assert_gains_early(&routes, &calls);
    }
    let mut pairs = Model::new(IntegerSpace::new(vec![0..=99; 30]));
    for at in 1..30 {
        pairs.soft("gaps").term([at - 1, at], |it| count((it[0] - it[1] - 3).unsigned_abs() as _));
    }
    assert_gains_early(&pairs, &calls);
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
