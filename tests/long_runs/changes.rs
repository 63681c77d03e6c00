//! A setting that has changed when a search resumes is honoured, and costs nothing that was saved.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use microbat::prelude::*;
use microbat::problems::queens::attacks;

use crate::harness::{Plan, Probe, Subject, genetic, islands, subjects};

#[test]
fn opening_with_fewer_kept_solutions_or_none_loses_none_of_them() {
    let (plan, _folder) = Plan { keep: 20, budget: 333, ..Plan::default() }.saved();
    let run = |keep| genetic().run(&Plan { keep, ..plan.clone() }, &Probe::default()).summary();
    let [all, none, few, again] = [20, 0, 3, 20].map(|keep| run(keep).solutions);
    assert_eq!((all.len(), &none[..], &few[..]), (20, &all[..1], &all[..3]));
    assert_eq!(again, all);
}

#[test]
fn a_new_start_is_taken_in_and_an_old_one_is_not_evaluated_again() {
    let old = Vec::from_iter(0..24);
    let perfect = Vec::from_iter((1..24).step_by(2).chain((0..24).step_by(2)));
    for (name, subject) in subjects() {
        let (plan, _folder) =
            Plan { budget: 77, starts: vec![old.clone()], ..Plan::default() }.saved();
        assert!(subject.run(&plan, &Probe::default()).outcome().cost() > 0);
        // There is room for one start, and for the check of the answer.
        let plan = Plan { budget: 79, starts: vec![old.clone(), perfect.clone()], ..plan };
        let resumed = subject.run(&plan, &Probe::default()).summary();
        assert_eq!(
            (&resumed.solutions[0], resumed.evaluations),
            (&(perfect.clone(), 0), 79),
            "{name}"
        );
        assert!(name == "random" || resumed.population.contains(&perfect), "{name}");
    }
}

#[test]
fn islands_resumed_under_a_tighter_budget_make_the_calls_that_they_report() {
    for budget in [100, 200, 201, 400] {
        let (plan, _folder) = Plan { budget: 10_000, ..Plan::default() }.saved();
        let cost = &|board: &[usize], call| {
            (call == 200).then(|| plan.cancel.cancel());
            Ok(attacks(board))
        };
        let probe = Probe { cost, ..Probe::default() };
        let islands = islands().interval(2_000);
        islands.run(&plan, &probe);
        let ended = islands.run(&Plan { budget, cancel: Cancel::new(), ..plan.clone() }, &probe);
        let calls = probe.calls() - ended.outcome().resume_evaluations();
        assert_eq!([calls, ended.outcome().evaluations()], [budget.max(200); 2]);
    }
}

#[test]
fn the_answers_saved_before_a_crash_count_under_another_batch() {
    let (plan, _folder) = Plan { budget: 12, ..Plan::default() }.saved();
    let (crashed, _other) = plan.saved();
    let (lucky, pause) = (AtomicU64::new(0), Duration::from_millis(30));
    let cost = &|board: &[usize], call| {
        let fingerprint = PermutationSpace::new(24).fingerprint(board);
        (call == 2).then(|| lucky.store(fingerprint, Relaxed));
        if call == 10 {
            std::fs::copy(plan.file.as_ref().unwrap(), crashed.file.as_ref().unwrap()).unwrap();
        }
        // Slow calls are saved as they come.
        (call < 10).then(|| std::thread::sleep(pause * call as u32 / 3));
        Ok(if fingerprint == lucky.load(Relaxed) { 1 } else { 50 })
    };
    let probe = Probe { cost, ..Probe::default() };
    genetic().run(&plan, &probe).found.unwrap();
    let resumed = genetic().run(&Plan { batch: 4, budget: 1, ..crashed.clone() }, &probe);
    assert_eq!(resumed.outcome().cost(), 1);
}
