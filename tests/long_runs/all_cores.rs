//! A search on all cores keeps its limits and its books, whichever way it uses them.
//!
//! A tracker makes it choose walks, however quick the machine is.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use microbat::prelude::*;
use microbat::problems::queens::attacks;

use crate::harness::{Plan, Probe, Subject, subjects};

fn on(threads: usize, budget: u64) -> Plan {
    Plan { threads, budget, all_cores: true, size: 12, ..Plan::default() }
}

#[test]
fn the_budget_is_spent_exactly_on_few_cores_or_many() {
    for (name, subject) in subjects() {
        for (threads, budget, tracked) in
            [(2, 40_001, false), (3, 60_001, true), (64, 60_001, true)]
        {
            let peeks = AtomicU64::new(0);
            let count = || _ = peeks.fetch_add(1, Relaxed);
            let probe = Probe { on_peek: tracked.then_some(&count), ..Probe::default() };
            let plan = on(threads, budget);
            let summary = subject.run(&plan, &probe).summary();
            // The tracker's prices of the other kept solutions are recounted outside the budget.
            let has_prices = peeks.load(Relaxed) > 0;
            let recounts = if has_prices { plan.keep as u64 - 1 } else { 0 };
            let calls = probe.calls() + peeks.load(Relaxed) - recounts;
            assert_eq!((summary.evaluations, calls), (budget, budget), "{name}");
            assert!(summary.solutions.iter().all(|(board, cost)| attacks(board) == *cost));
        }
    }
}

#[test]
fn a_tracker_gets_a_walk_on_each_core() {
    let (plan, threads) = (on(3, 50_000_000), Mutex::new(HashSet::new()));
    let meet = || {
        let mut threads = threads.lock().unwrap();
        if threads.insert(thread::current().id()) && threads.len() == 3 {
            plan.cancel.cancel();
        }
    };
    let ended = Hybrid::default().run(&plan, &Probe { on_peek: Some(&meet), ..Probe::default() });
    assert_eq!(ended.outcome().stop_reason(), StopReason::Cancelled);
}

#[test]
fn slow_evaluations_are_shared_and_the_search_is_that_of_threads() {
    let cost = &|board: &[usize], _| {
        thread::sleep(Duration::from_micros(100));
        Ok(attacks(board))
    };
    let [all, threads] = [true, false].map(|all_cores| {
        let plan = Plan { all_cores, batch: 8, ..on(2, 1_000) };
        Hybrid::default().run(&plan, &Probe { cost, ..Probe::default() }).summary()
    });
    assert_eq!(all, threads);
}

#[cfg(feature = "checkpoint")]
#[test]
fn walks_that_are_cancelled_resume_with_all_that_they_found() {
    let (plan, _folder) = on(3, 200_000).saved();
    let peeks = AtomicU64::new(0);
    let stop = || _ = (peeks.fetch_add(1, Relaxed) == 50_000).then(|| plan.cancel.cancel());
    let probe = Probe { on_peek: Some(&stop), ..Probe::default() };
    let first = Hybrid::default().run(&plan, &probe).summary();
    assert_eq!(first.stop_reason, StopReason::Cancelled);
    for all_cores in [true, false] {
        let plan = Plan {
            all_cores,
            budget: first.evaluations + 1,
            cancel: Cancel::new(),
            ..plan.clone()
        };
        let second = Hybrid::default().run(&plan, &Probe::tracked(true)).summary();
        assert_eq!(second.evaluations, plan.budget);
        assert!(second.solutions.iter().zip(&first.solutions).all(|(now, then)| now.1 <= then.1));
    }
}
