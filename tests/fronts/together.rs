//! Fronts with threads, islands, ask and tell, checkpoints and the other settings.

use std::time::Duration;

use microbat::prelude::*;

use crate::harness::{Knapsack, values};

#[cfg(feature = "parallel")]
#[test]
fn threads_and_a_cache_change_nothing() {
    let knapsack = Knapsack::new(60);
    let search = || knapsack.search(Hybrid::default()).seed(1).max_evaluations(5_000);
    let expected = knapsack.checked(search().threads(1).run().unwrap().front());
    assert_eq!(expected, knapsack.front_seen());
    assert_eq!(values(search().threads(3).batch(8).cache(100).run().unwrap().front()), expected);
}

#[test]
fn islands_keep_the_front_of_all_of_them() {
    for migration in [Migration::Ring, Migration::AllToAll, Migration::Pool] {
        let knapsack = Knapsack::new(60).tracked(migration == Migration::Ring);
        let hybrids = Islands::new(Hybrid::default(), 3).migration(migration).interval(500);
        let search = || knapsack.search(hybrids.clone()).seed(1).max_evaluations(10_000);
        let front = knapsack.checked(search().run().unwrap().front());
        assert_eq!(front, knapsack.front_seen());
        #[cfg(feature = "parallel")]
        assert_eq!(
            values(search().threads(2).batch(1).run().unwrap().front()),
            knapsack.front_seen()
        );

        let genetic =
            Islands::new(Nsga2::default().population(20), 3).migration(migration).interval(500);
        let outcome = knapsack.search(genetic).seed(1).max_evaluations(10_000).run().unwrap();
        assert_eq!(knapsack.checked(outcome.front()), knapsack.front_seen());
    }
}

#[cfg(feature = "parallel")]
#[test]
fn all_cores_keep_the_front_of_every_walk() {
    let (knapsack, budget) = (Knapsack::new(40).tracked(true), 60_000);
    let outcome = knapsack
        .search(Hybrid::default())
        .threads(2)
        .all_cores()
        .max_evaluations(budget)
        .seed(1)
        .run();
    assert_eq!(knapsack.checked(outcome.unwrap().front()), knapsack.front_seen());
    let outcome = knapsack
        .search(Nsga2::default())
        .threads(2)
        .all_cores()
        .max_evaluations(budget)
        .seed(1)
        .run();
    assert_eq!(knapsack.checked(outcome.unwrap().front()), knapsack.front_seen());
}

#[test]
fn ask_and_tell_gives_the_front_of_a_run_and_shows_it_on_the_way() {
    let knapsack = Knapsack::new(40);
    let expected =
        knapsack.search(Hybrid::default()).seed(1).batch(4).max_evaluations(3_000).run().unwrap();
    knapsack.front_seen();
    let search = Search::external(knapsack.space(), Hybrid::default());
    let mut search = search.seed(1).batch(4).max_evaluations(3_000).ask_and_tell().unwrap();
    let mut is_early = true;
    while let Some(candidates) = search.ask().unwrap() {
        if is_early && search.progress().evaluations() > 2_000 {
            assert_eq!(values(&search.progress().front()), knapsack.front_seen());
            is_early = false;
        }
        for candidate in candidates.iter().rev() {
            search.tell(candidate.id(), knapsack.evaluate(candidate.point())).unwrap();
        }
    }
    assert_eq!(values(search.finish().unwrap().front()), values(expected.front()));
}

#[test]
fn warm_starts_are_on_the_front_and_are_built_on() {
    let knapsack = Knapsack::new(200);
    let gains = [1, 2, 3, 4].map(|seed| {
        let search = |budget| knapsack.search(Hybrid::default()).seed(seed).max_evaluations(budget);
        let first = search(20_000).run().unwrap();
        let starts = first.front().iter().map(Solution::point);
        let second = search(5_000).start_from(starts).run().unwrap();
        second.hypervolume([0.0; 2]).unwrap() - first.hypervolume([0.0; 2]).unwrap()
    });
    // So short a second search finds nothing new for about two seeds in five.
    assert!(gains.iter().all(|&gain| gain >= 0.0), "{gains:?}");
    assert!(gains.iter().any(|&gain| gain > 0.0), "{gains:?}");
}

#[test]
fn a_limit_on_time_is_planned_for() {
    // Each evaluation takes a microsecond by this clock.
    let knapsack = std::sync::Arc::new(Knapsack::new(100));
    let timed = knapsack.clone();
    let now = move || Duration::from_micros(timed.seen.lock().unwrap().len() as u64);
    let search = || knapsack.search(Hybrid::default()).seed(1);
    let [by_time, by_count] = [
        search().clock(now).time_limit(Duration::from_millis(20)),
        search().max_evaluations(20_000),
    ]
    .map(|search| search.run().unwrap().hypervolume([-2_500.0; 2]).unwrap());
    assert!(by_time > 0.99 * by_count);
}

#[cfg(feature = "checkpoint")]
mod checkpoints {
    use microbat::Resumed;

    use super::*;
    use crate::harness::{reals, sphere};

    #[test]
    #[ignore = "slow unless optimised"]
    fn a_resumed_search_stalls_where_an_unbroken_one_does() {
        for is_tracked in [false, true] {
            let (knapsack, folder) =
                (Knapsack::new(30).tracked(is_tracked), tempfile::tempdir().unwrap());
            let search = || knapsack.search(Hybrid::default()).seed(1).keep_best(7);
            let expected = search().run().unwrap();
            let saved = || search().checkpoint(folder.path().join("front"), Duration::MAX);
            for _ in 0..4 {
                let mut run = saved().start().unwrap();
                let until = run.progress().evaluations() + expected.evaluations() / 6;
                while run.step() && run.progress().evaluations() < until {}
                run.finish().unwrap();
            }
            let outcome = saved().run().unwrap();
            assert_eq!(
                (outcome.resumed(), outcome.evaluations()),
                (Some(Resumed::WithState), expected.evaluations())
            );
            assert_eq!(values(outcome.front()), values(expected.front()));
        }
    }

    #[test]
    fn a_front_that_has_been_thinned_resumes_exactly_from_within_a_round() {
        let folder = tempfile::tempdir().unwrap();
        let saved = |cancel_at: u64| {
            let (cancel, calls) = (Cancel::new(), std::sync::atomic::AtomicU64::new(0));
            let handle = cancel.clone();
            let function = move |x: &[f64]| {
                if calls.fetch_add(1, std::sync::atomic::Ordering::Relaxed) == cancel_at {
                    handle.cancel();
                }
                sphere::<2>(x)
            };
            reals(1, function).max_evaluations(50_000).cancel_with(&cancel)
        };
        let expected = saved(u64::MAX).run().unwrap();
        let outcomes = [20_011, 20_011, u64::MAX].map(|at| {
            saved(at).checkpoint(folder.path().join("front"), Duration::MAX).run().unwrap()
        });
        assert_eq!(outcomes[1].stop_reason(), StopReason::Cancelled);
        assert!(
            outcomes[2]
                .front()
                .iter()
                .map(Solution::point)
                .eq(expected.front().iter().map(Solution::point))
        );
    }

    #[test]
    fn the_file_holds_the_whole_front_whatever_the_cap_and_the_settings() {
        let (knapsack, folder) = (Knapsack::new(120), tempfile::tempdir().unwrap());
        let saved = |hybrid| {
            knapsack.search(hybrid).seed(1).checkpoint(folder.path().join("front"), Duration::MAX)
        };
        assert_eq!(
            saved(Hybrid::default())
                .keep_best(3)
                .max_evaluations(10_000)
                .run()
                .unwrap()
                .front()
                .len(),
            3
        );
        let outcome = saved(Hybrid::default().population(3)).max_evaluations(10_500).run().unwrap();
        assert_eq!(outcome.resumed(), Some(Resumed::FromPopulation));
        assert_eq!(knapsack.checked(outcome.front()), knapsack.front_seen());
    }
}
