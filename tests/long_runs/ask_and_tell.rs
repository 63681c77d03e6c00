//! Ask and tell is `run` by another road, whatever the order of the answers.

use std::collections::HashSet;

use microbat::prelude::*;
use microbat::problems::queens::attacks;
use microbat::{Candidate, Error};

use crate::harness::{Asker, Ended, Plan, Probe, Subject, genetic, islands, subjects};

/// Answers a random few of the outstanding candidates between asks, until the search ends.
pub fn answer_at_random(mut search: Box<dyn Asker>, probe: &Probe<'_>) -> Ended {
    let (mut outstanding, mut rng) = (Vec::<Candidate<_>>::new(), Rng::new(1));
    loop {
        match search.ask() {
            Ok(Some(candidates)) => outstanding.extend(candidates),
            Ok(None) => return search.end(),
            Err(Error::Unanswered { candidates, .. }) => assert_eq!(candidates, outstanding.len()),
            Err(error) => panic!("{error}"),
        }
        for _ in 0..=rng.below(outstanding.len()) {
            let candidate = outstanding.swap_remove(rng.below(outstanding.len()));
            search.tell(candidate.id(), probe.evaluate(candidate.point())).unwrap();
        }
    }
}

#[test]
fn every_optimizer_gives_the_result_of_run() {
    let starts = vec![(0..24).collect(), (0..24).rev().collect()];
    let plans = [
        Plan::default(),
        Plan { batch: 8, starts, ..Plan::default() },
        Plan { batch: 3, size: 7, target: Some(0), ..Plan::default() },
        Plan { batch: 8, size: 5, cache: Some(30), ..Plan::default() },
    ];
    for (name, subject) in subjects() {
        for plan in &plans {
            let told = answer_at_random(subject.ask_and_tell(plan), &Probe::default());
            assert_eq!(told.summary(), subject.run(plan, &Probe::default()).summary(), "{name}");
        }
    }
}

#[test]
fn a_failed_candidate_is_an_objective_that_failed() {
    let cost = &|board: &[usize], _| match board {
        [3, ..] => Err(format!("no {board:?}")),
        _ => Ok(attacks(board)),
    };
    for (subject, tolerant) in
        [(&genetic() as &dyn Subject, true), (&genetic(), false), (&islands(), true)]
    {
        let (plan, probe) =
            (Plan { tolerant, size: 9, ..Plan::default() }, Probe { cost, ..Probe::default() });
        let (told, ran) =
            (answer_at_random(subject.ask_and_tell(&plan), &probe), subject.run(&plan, &probe));
        assert!(told.outcome().failed_evaluations() > 0);
        assert_eq!(told.summary(), ran.summary());
        let cause = |ended: Ended| ended.found.err().map(|error| error.to_string());
        assert_eq!(cause(told), cause(ran));
    }
}

#[test]
fn misuse_is_an_error_that_changes_nothing() {
    let plan = Plan { budget: 60, ..Plan::default() };
    let mut search = genetic().ask_and_tell(&plan);
    while let Some(candidates) = search.ask().unwrap() {
        for candidate in candidates.iter().rev() {
            assert!(matches!(search.ask(), Err(Error::Unanswered { .. })));
            assert!(matches!(search.tell(u64::MAX, Ok(0)), Err(Error::UnknownCandidate { .. })));
            search.tell(candidate.id(), Ok(attacks(candidate.point()))).unwrap();
            let again = search.tell(candidate.id(), Ok(0));
            assert!(
                matches!(again, Err(Error::UnknownCandidate { id, .. }) if id == candidate.id())
            );
        }
    }
    assert_eq!(search.end().summary(), genetic().run(&plan, &Probe::default()).summary());
}

#[test]
fn all_islands_ask_at_once() {
    let mut search = Islands::new(Islands::new(genetic(), 2), 3).ask_and_tell(&Plan::default());
    let ids: HashSet<_> = search.ask().unwrap().unwrap().iter().map(Candidate::id).collect();
    assert_eq!(ids.len(), 2 * 3 * 16);
}

#[test]
fn a_cancel_keeps_answers_that_came_out_of_turn() {
    let plan = Plan::default();
    let mut search = genetic().ask_and_tell(&plan);
    let candidates = search.ask().unwrap().unwrap();
    search.tell(candidates[9].id(), Ok(5)).unwrap();
    search.tell(candidates[4].id(), Ok(8)).unwrap();
    plan.cancel.cancel();
    assert!(search.ask().unwrap().is_none());
    let outcome = search.end().found.unwrap();
    assert_eq!((outcome.best(), outcome.cost()), (candidates[9].point(), 5));
    assert_eq!((outcome.evaluations(), outcome.stop_reason()), (2, StopReason::Cancelled));
}

#[test]
fn a_search_that_was_told_nothing_has_no_outcome() {
    let ended = genetic().ask_and_tell(&Plan::default()).end();
    assert!(matches!(ended.error(), Error::NoCost { evaluations: 0, .. }));
}

#[cfg(feature = "checkpoint")]
#[test]
fn answers_outstanding_at_a_save_can_be_told_after_a_restart() {
    for subject in [&genetic() as &dyn Subject, &islands()] {
        let plan = Plan { budget: 40, ..Plan::default() };
        let ((saved, _folder), probe) = (plan.saved(), Probe::default());
        let mut search = subject.ask_and_tell(&saved);
        let candidates = search.ask().unwrap().unwrap();
        let tell = |search: &mut Box<dyn Asker>, index: usize| {
            search.tell(candidates[index].id(), probe.evaluate(candidates[index].point()))
        };
        tell(&mut search, 1).unwrap();
        drop(search);

        let mut search = subject.ask_and_tell(&saved);
        tell(&mut search, 2).unwrap();
        let resumed = answer_at_random(search, &probe);
        assert_eq!(resumed.summary(), subject.run(&plan, &Probe::default()).summary());
        assert_eq!(probe.calls(), 40);
    }
}

#[test]
fn at_a_time_limit_the_answer_is_still_handed_out_for_its_check() {
    let search = Search::external(RealSpace::new([0.0..=1.0]), RandomSearch::default());
    let search = search.seed(1).time_limit(std::time::Duration::from_millis(300));
    let (mut search, mut rng) = (search.ask_and_tell().unwrap(), Rng::new(1));
    let mut last = (Vec::new(), 0.0);
    while let Some(candidates) = search.ask().unwrap() {
        for candidate in candidates {
            last = (candidate.point().to_vec(), rng.normal());
            search.tell(candidate.id(), last.1).unwrap();
        }
    }
    let outcome = search.finish().unwrap();
    assert_eq!((outcome.best().to_vec(), outcome.cost()), last);
    assert!(outcome.saw_noise());
}
