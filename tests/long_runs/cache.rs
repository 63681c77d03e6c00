//! With a cache no point is paid for twice, and nothing else changes.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Duration;

use microbat::Error;
use microbat::prelude::*;
use microbat::problems::queens::attacks;

use crate::ask_and_tell::answer_at_random;
use crate::harness::{Plan, Probe, Subject, genetic, subjects};

#[test]
fn each_distinct_point_is_one_call_however_it_is_evaluated() {
    for (name, subject) in subjects() {
        let plain = Plan { size: 5, batch: 8, tolerant: true, ..Plan::default() };
        let fussy =
            |board: &[usize], _| if board[0] == 1 { Err("no".into()) } else { Ok(attacks(board)) };
        let expected = subject.run(&plain, &Probe { cost: &fussy, ..Probe::default() }).summary();
        for (threads, batched, asks) in
            [(1, false, false), (4, false, false), (4, true, false), (1, false, true)]
        {
            let (seen, repeats) = (Mutex::new(HashSet::new()), Mutex::new(Vec::new()));
            let cost = &|board: &[usize], call| {
                let is_new = seen.lock().unwrap().insert(board.to_vec());
                if !is_new && board[0] != 1 {
                    repeats.lock().unwrap().push(board.to_vec());
                }
                if threads > 1 && call < 10 {
                    std::thread::sleep(Duration::from_micros(200));
                }
                fussy(board, call)
            };
            let probe = Probe { cost, batched, ..Probe::default() };
            let plan = Plan { threads, cache: Some(120), ..plain.clone() };
            let ended = match asks {
                true => answer_at_random(subject.ask_and_tell(&plan), &probe),
                false => subject.run(&plan, &probe),
            };
            assert_eq!(ended.summary(), expected, "{name}");
            let outcome = ended.outcome();
            assert_eq!(probe.calls() + outcome.cache_hits(), outcome.evaluations(), "{name}");
            // Only the check of the answer goes past the cache, unless every point has been tried.
            let is_checked = outcome.stop_reason() != StopReason::Exhausted;
            let checks = Vec::from_iter(is_checked.then(|| outcome.best().to_vec()));
            assert_eq!(*repeats.lock().unwrap(), checks, "{name}");
        }
    }
}

#[test]
fn a_failure_is_not_remembered() {
    for threads in [1, 4] {
        let cost = &|board: &[usize], call| {
            if call == 1 { Err("busy".into()) } else { Ok(attacks(board)) }
        };
        let (starts, probe) = (vec![(0..24).collect(); 4], Probe { cost, ..Probe::default() });
        let plan =
            Plan { starts, threads, budget: 4, cache: Some(9), tolerant: true, ..Plan::default() };
        let outcome = genetic().run(&plan, &probe).found.unwrap();
        assert_eq!([probe.calls(), outcome.failed_evaluations(), outcome.cache_hits()], [2, 1, 2]);
    }
}

#[test]
fn a_round_that_holds_one_point_four_times_pays_once() {
    for threads in [1, 4] {
        let (starts, probe) = (vec![(0..24).collect(); 4], Probe::default());
        let plan = Plan { starts, threads, budget: 4, cache: Some(1), ..Plan::default() };
        assert_eq!((genetic().run(&plan, &probe).outcome().cache_hits(), probe.calls()), (3, 1));
    }
}

#[test]
fn a_tiny_space_ends_with_its_optimum() {
    let crowd = GeneticAlgorithm::default().population(50);
    // Of several points, the best is evaluated once more.
    for (size, calls, optimum) in [(3, 6 + 1, 2), (1, 1, 0)] {
        let probe = Probe::default();
        let search = Search::new(probe.by_ref(), PermutationSpace::new(size), crowd.clone());
        assert_eq!(search.cache(100).seed(1).run().unwrap().cost(), optimum);
        assert_eq!(probe.calls(), calls);
    }
}

#[test]
fn a_cache_has_a_size_that_fits_in_memory() {
    for points in [0, usize::MAX] {
        let ended =
            genetic().run(&Plan { cache: Some(points), ..Plan::default() }, &Probe::default());
        assert!(matches!(ended.error(), Error::Setting { name: "cache", .. }));
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn memory_and_the_checkpoint_stay_flat_when_every_call_is_a_record() {
    let [short, long] = [15_000, 150_000].map(|budget| {
        let plan = Plan { size: 12, budget, cache: Some(100), ..Plan::default() };
        #[cfg(feature = "checkpoint")]
        let (plan, _folder) = plan.saved();
        let probe = Probe { cost: &|_, call| Ok(usize::MAX - call as usize), ..Probe::default() };
        let peak =
            allocation_counter::measure(|| drop(genetic().run(&plan, &probe).found.unwrap()));
        #[cfg(feature = "checkpoint")]
        assert!(std::fs::metadata(plan.file.unwrap()).unwrap().len() < 16_000);
        peak.bytes_max
    });
    assert!(long < short + 32_000, "the peak grew from {short} to {long} bytes");
}
