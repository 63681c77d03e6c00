//! An objective that fails, panics or is cancelled loses no work.

use std::sync::Barrier;

use microbat::{Cancel, Error, StopReason};

use crate::harness::{Call, Case};
use crate::subjects;

#[test]
fn an_error_comes_with_its_cause_its_point_and_the_best_so_far() {
    for subject in subjects::chosen() {
        for (bad, batch) in [(1, 1), (37, 1), (37, 8), (333, 1)] {
            let objective =
                |call: &Call| if call.number == bad { Err("no licence") } else { Ok(call.miss) };
            let report = subject.run(&Case { objective: &objective, batch, ..Case::default() });
            assert!(
                matches!(&report.error, Some(Error::Objective(cause)) if cause.to_string() == "no licence")
            );
            assert_eq!(report.culprit.as_ref(), report.calls.last().map(|call| &call.genes));
            let so_far =
                report.summary.map(|so_far| (so_far.evaluations, so_far.failed, so_far.reason));
            assert_eq!(so_far, (bad > 1).then_some((bad, 1, StopReason::Failed)));
        }
    }
}

#[test]
fn a_panic_in_the_objective_or_its_tracker_is_an_error_with_the_best_so_far() {
    let objective = |call: &Call| if call.number == 137 { panic!("torn") } else { Ok(call.miss) };
    for subject in subjects::chosen() {
        let case = Case { objective: &objective, tolerate_failures: true, ..Case::default() };
        for case in case.in_order() {
            let report = subject.run(&case);
            assert!(matches!(&report.error, Some(Error::Panic(message)) if message == "torn"));
            // A tracked best is recounted before it is reported.
            let calls = 137..=137 + usize::from(case.tracked);
            assert!(calls.contains(&report.calls.len()) && report.summary.is_some());
        }
    }
}

#[test]
fn a_failure_is_the_same_on_any_number_of_threads() {
    for subject in subjects::chosen() {
        let case = Case { batch: 8, ..Case::default() };
        let calls = subject.run(&case).calls;
        let bad = &calls[137..].iter().find(|call| call.genes != calls[0].genes).unwrap().genes;
        let fails = |call: &Call| if call.genes == bad { Err("no licence") } else { Ok(call.miss) };
        let panics = |call: &Call| Ok(fails(call).unwrap());
        for case in
            [Case { objective: &fails, ..case.clone() }, Case { objective: &panics, ..case }]
        {
            let [one, two, eight] = [1, 2, 8].map(|threads| {
                let report = subject.run(&Case { threads: Some(threads), ..case.clone() });
                (report.error.unwrap().to_string(), report.culprit, report.summary)
            });
            assert_eq!(one.1.as_ref(), Some(bad));
            assert_eq!([&two, &eight], [&one; 2]);
        }
    }
}

#[test]
fn tolerated_failures_rank_last_and_are_counted() {
    let objective =
        |call: &Call| if call.number % 3 == 1 { Err("no licence") } else { Ok(call.miss) };
    for subject in subjects::chosen() {
        for (threads, batch) in [(None, 1), (Some(2), 8)] {
            let case = Case { objective: &objective, threads, batch, ..Case::default() };
            let summary = subject.solve(&Case { tolerate_failures: true, ..case });
            assert_eq!((summary.failed, summary.evaluations), (200, 600));
        }
    }
}

#[test]
fn another_thread_can_cancel_between_two_evaluations() {
    for subject in subjects::chosen() {
        let (cancel, meeting) = (Cancel::new(), Barrier::new(2));
        let objective = |call: &Call| {
            if call.number == 37 {
                meeting.wait();
                meeting.wait();
            }
            Ok(call.miss)
        };
        let case = Case { objective: &objective, cancel: cancel.clone(), ..Case::default() };
        std::thread::scope(|scope| {
            scope.spawn(|| {
                meeting.wait();
                cancel.cancel();
                meeting.wait();
            });
            let summary = subject.solve(&case);
            assert_eq!((summary.evaluations, summary.reason), (37, StopReason::Cancelled));
        });
    }
}

#[test]
fn a_search_cancelled_beforehand_still_has_an_answer() {
    for subject in subjects::chosen() {
        let case = Case::default();
        case.cancel.cancel();
        for case in case.every_way() {
            let summary = subject.solve(&case);
            assert_eq!((summary.evaluations, summary.reason), (1, StopReason::Cancelled));
        }
    }
}
