//! Every limit means the same with islands as without.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use microbat::Error;
use microbat::prelude::*;
use microbat::problems::queens::attacks;

use crate::harness::{Plan, Probe, Subject, genetic};

#[test]
fn islands_that_have_converged_end_as_soon_as_one_population_does() {
    let inbred = genetic().mutation_rate(0.0).crossover_rate(0.0);
    let plan = Plan { budget: u64::MAX, ..Plan::default() };
    let nested = Islands::new(Islands::new(inbred.clone(), 2), 2);
    let ended = nested.run(&plan, &Probe::default());
    assert_eq!(ended.outcome().stop_reason(), StopReason::Exhausted);
    assert!(ended.outcome().iterations() <= 2, "{}", ended.outcome());
}

#[test]
#[ignore = "slow unless optimised"]
fn a_stall_limit_is_shared_and_any_islands_gain_renews_it() {
    let run = |cost: fn(&[usize], u64) -> Result<usize, String>, seed| {
        let (probe, islands) =
            (Probe { cost: &cost, ..Probe::default() }, Islands::new(Hybrid::default(), 64));
        let search = Search::new(probe.by_ref(), PermutationSpace::new(24), islands);
        let outcome = search.seed(seed).stall_limit(100).max_evaluations(300_000).run().unwrap();
        (outcome.stop_reason(), outcome.evaluations())
    };
    // With the last two seeds, the last island ends its round well before the others.
    for seed in [0, 591, 592] {
        assert_eq!(run(|_, _| Ok(1), seed), (StopReason::Stalled, 64 + 100 + 1));
        let gaining = run(|_, call| Ok(usize::MAX - call as usize), seed);
        assert_eq!(gaining, (StopReason::MaxEvaluations, 300_000));
    }
}

#[test]
fn a_time_limit_is_shared_among_islands_that_wait_for_a_thread() {
    static SECONDS: AtomicU64 = AtomicU64::new(0);
    let space = PermutationSpace::new(200);
    let starts: Vec<_> = (0..4).map(|seed| space.sample(&mut Rng::new(seed))).collect();
    let calls = [const { AtomicU64::new(0) }; 4];
    let cost = &|board: &[usize], _| {
        let links = |order: &[usize]| {
            HashSet::<_>::from_iter(order.windows(2).map(|w| w[0].min(w[1]) * 200 + w[0].max(w[1])))
        };
        let home =
            (0..4).max_by_key(|&island| links(board).intersection(&links(&starts[island])).count());
        calls[home.unwrap()].fetch_add(1, Relaxed);
        SECONDS.fetch_add(1, Relaxed);
        Ok(attacks(board))
    };
    let probe = Probe { cost, ..Probe::default() };
    let outcome = Search::new(probe.by_ref(), space, Islands::new(Hybrid::default(), 4))
        .start_from(starts.clone())
        .clock(|| Duration::from_secs(SECONDS.load(Relaxed)))
        .time_limit(Duration::from_secs(80))
        .run();
    assert_eq!(outcome.unwrap().stop_reason(), StopReason::TimeLimit);
    let mut calls = calls.map(AtomicU64::into_inner);
    calls.sort_unstable();
    assert_eq!(calls, [20, 20, 20, 21], "one call more checks the answer");
}

#[test]
fn more_ant_colonies_than_fit_in_memory_are_refused() {
    let space = PermutationSpace::new(AntColony::MAX_ITEMS);
    let refused = Optimizer::validate(&Islands::new(AntColony::default(), 100), &space);
    assert!(matches!(refused, Err(Error::Setting { name: "count", .. })));
}

#[test]
fn the_hits_of_a_small_cache_do_not_depend_on_the_threads() {
    for target in [None, Some(0)] {
        let hits = [1, 2, 5, 5].map(|threads| {
            let plan = Plan {
                size: 6,
                budget: 5_000,
                cache: Some(40),
                target,
                threads,
                ..Plan::default()
            };
            // Uneven sleeps change the order in which the islands come.
            let cost = &|board: &[usize], call| {
                std::thread::sleep(Duration::from_micros(call % 3 * 20));
                Ok(attacks(board))
            };
            let probe = Probe { cost, ..Probe::default() };
            let ended = Islands::new(Hybrid::default(), 5).interval(300).run(&plan, &probe);
            let outcome = ended.outcome();
            assert_eq!(
                probe.calls() + outcome.cache_hits(),
                outcome.evaluations() + outcome.surplus_evaluations()
            );
            outcome.cache_hits()
        });
        assert_eq!(hits, [hits[0]; 4]);
    }
}
