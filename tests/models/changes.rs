//! Closures whose data changes between searches.

use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};

use microbat::prelude::*;

/// Each variable is to be the `wish`. The closures count their `calls`.
fn wishes<'a>(wish: &'a AtomicI64, calls: &'a AtomicU64) -> Model<'a, IntegerSpace> {
    let mut model = Model::new(IntegerSpace::new(vec![0..=99; 10]));
    for variable in 0..10 {
        model.soft("near").term([variable], |value| {
            calls.fetch_add(1, Relaxed);
            (value[0] - wish.load(Relaxed)).abs()
        });
    }
    model
}

#[test]
fn a_later_search_tabulates_afresh() {
    let (wish, calls) = (AtomicI64::new(0), AtomicU64::new(0));
    let mut model = wishes(&wish, &calls);
    model.soft("nothing").term([0], |_| 0);
    let traded = model.pareto(["near", "nothing"]).unwrap();
    for now in [1, 80] {
        wish.store(now, Relaxed);
        let outcome = model.search(Hybrid::default()).seed(1).max_evaluations(2_000).run().unwrap();
        assert_eq!((outcome.best(), outcome.cost().value()), (&[now; 10][..], 0));
        let search = traded.search(Hybrid::default()).check_tracker();
        search.seed(1).max_evaluations(2_000).run().unwrap();
    }
}

#[test]
fn a_later_search_finds_near_items_afresh() {
    let stride = AtomicI64::new(1);
    let tour = || {
        let place =
            |stop: Option<usize>| stop.map_or(0, |it| it as i64 * stride.load(Relaxed) % 61);
        let mut model = Model::new(PermutationSpace::new(60));
        model.soft("length").links(move |from, to| (place(from) - place(to)).abs());
        model
    };
    let best = |model: &Model<_>| {
        model.search(Hybrid::default()).seed(1).max_evaluations(500).run().unwrap().into_best()
    };
    let used = tour();
    best(&used);
    stride.store(17, Relaxed);
    assert_eq!(best(&used), best(&tour()));
}

#[test]
fn searches_that_take_turns_each_tabulate_once() {
    let (wish, calls) = (AtomicI64::new(5), AtomicU64::new(0));
    let model = wishes(&wish, &calls);
    let search = |seed| model.search(Hybrid::default()).seed(seed).max_evaluations(9_000);
    let alone = Vec::from_iter((0..6).map(|seed| search(seed).run().unwrap().cost()));
    let calls_alone = calls.swap(0, Relaxed);
    let mut runs = Vec::from_iter((0..6).map(|seed| search(seed).start().unwrap()));
    while runs.iter_mut().map(|run| run.step()).filter(|&goes_on| goes_on).count() > 0 {}
    assert!(runs.into_iter().map(|run| run.finish().unwrap().cost()).eq(alone));
    assert!(calls.load(Relaxed) <= calls_alone, "{calls:?}, against {calls_alone}");
}

#[test]
fn a_search_that_is_still_alive_lends_no_tables_to_the_next() {
    let (wish, calls) = (AtomicI64::new(5), AtomicU64::new(0));
    let model = wishes(&wish, &calls);
    let search = || model.search(Hybrid::default()).seed(1).max_evaluations(2_000);
    let mut first = search().start().unwrap();
    assert!(first.step());
    wish.store(70, Relaxed);
    assert_eq!(search().run().unwrap().best(), [70; 10]);
}

#[test]
fn the_tables_of_ended_searches_are_freed() {
    let (wish, calls) = (AtomicI64::new(5), AtomicU64::new(0));
    let model = wishes(&wish, &calls);
    let bytes = |searches| {
        let search = |_| _ = model.search(Hybrid::default()).seed(1).max_evaluations(50).run();
        allocation_counter::measure(|| (0..searches).for_each(search)).bytes_max
    };
    assert!(2 * bytes(1) > bytes(30));
}

#[cfg(feature = "parallel")]
#[test]
fn islands_share_their_tables() {
    let last_cells = AtomicU64::new(0);
    let mut model = Model::new(IntegerSpace::new(vec![0..=99; 2]));
    model.soft("low").term([0, 1], |values| {
        last_cells.fetch_add((values == [99, 99]).into(), Relaxed);
        values[0] + values[1]
    });
    let search = model.search(Islands::new(Hybrid::default(), 3)).threads(3);
    search.seed(1).max_evaluations(3_000).run().unwrap();
    assert_eq!(last_cells.load(Relaxed), 1);
}
