//! An objective that takes many points at a time.

use microbat::Error;
use microbat::prelude::*;

use crate::harness::{Plan, Probe, Subject, genetic, subjects};

#[test]
fn a_batch_objective_gives_the_result_of_a_plain_one_within_the_budget() {
    let plan = Plan { batch: 8, budget: 701, ..Plan::default() };
    for (name, subject) in subjects() {
        let probe = Probe { batched: true, ..Probe::default() };
        let batched = subject.run(&plan, &probe).summary();
        assert_eq!(batched, subject.run(&plan, &Probe::default()).summary(), "{name}");
        assert_eq!(probe.batches.lock().unwrap().iter().sum::<usize>(), 701, "{name}");
    }
}

#[test]
fn a_generation_is_one_call() {
    let probe = Probe { batched: true, ..Probe::default() };
    let iterations = genetic().run(&Plan::default(), &probe).outcome().iterations();
    let batches = probe.batches.into_inner().unwrap();
    let (&check, generations) = batches.split_last().unwrap();
    assert!(generations[0] == 16 && generations.len() as u64 <= iterations, "{batches:?}");
    assert_eq!(check, 1);
}

#[test]
fn a_wrong_number_of_costs_or_a_failed_call_is_named() {
    let run = |costs: &dyn Fn(usize) -> Vec<Result<i32, &'static str>>| {
        let objective = Batched::new(|points: &[&[bool]]| costs(points.len()));
        Error::from(
            optimize(objective, BitstringSpace::new(9), RandomSearch::default()).unwrap_err(),
        )
    };
    for wrong in [0, 99, 101] {
        let error = run(&|_| vec![Ok(1); wrong]);
        assert!(matches!(error, Error::Batch { points: 100, costs, .. } if costs == wrong));
    }
    assert_eq!(run(&|_| vec![Err("no GPU")]).to_string(), "the objective failed: no GPU");
    assert!(matches!(run(&|_| panic!("out of memory")), Error::Panic(_)));
}

#[test]
fn a_failed_call_that_is_tolerated_fails_each_of_its_points() {
    let first = std::cell::Cell::new(true);
    let objective = Batched::new(|points: &[&[bool]]| match first.replace(false) {
        true => vec![Err("no GPU")],
        false => vec![Ok(1); points.len()],
    });
    let search = Search::new(objective, BitstringSpace::new(9), RandomSearch::default());
    let outcome = search.tolerate_failures().max_evaluations(300).run().unwrap();
    assert_eq!((outcome.failed_evaluations(), outcome.evaluations()), (100, 300));
}

#[test]
fn a_search_cancelled_beforehand_pays_for_one_point_and_not_for_a_batch() {
    let starts = Vec::from_iter((0..5).map(|by| (0..24).map(|row| (row + by) % 24).collect()));
    let plan = Plan { batch: 8, starts, ..Plan::default() };
    plan.cancel.cancel();
    for (name, subject) in subjects() {
        let probe = Probe { batched: true, ..Probe::default() };
        let batched = subject.run(&plan, &probe).summary();
        assert_eq!(*probe.batches.lock().unwrap(), [1], "{name}");
        assert_eq!(batched, subject.run(&plan, &Probe::default()).summary(), "{name}");
    }
}
