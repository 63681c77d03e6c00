//! Each stop ends a search on time, and the first one reached is named.

use std::time::Duration;

use microbat::StopReason::{MaxEvaluations, MaxIterations, Stalled, Target, TimeLimit};
use microbat::{Cancel, GeneticAlgorithm, Hybrid, Pareto, PermutationSpace, RealSpace, Search};

use crate::books::needle;
use crate::harness::{Call, Case, subject};
use crate::subjects;

const FIVE_CALLS: Option<Duration> = Some(Duration::from_millis(50));

#[test]
fn the_clock_is_read_between_evaluations() {
    for subject in subjects::chosen() {
        for case in
            (Case { time_limit: FIVE_CALLS, max_evaluations: None, ..Case::default() }).every_way()
        {
            let summary = subject.solve(&case);
            let most = if case.tracked { 64 + 2 } else { 4 + case.threads.unwrap_or(1) as u64 };
            assert_eq!(summary.reason, TimeLimit);
            assert!((5..=most).contains(&summary.evaluations), "{summary:?}");
        }
    }
}

#[test]
fn a_target_ends_the_search_at_the_call_that_meets_it() {
    for subject in subjects::chosen() {
        for (at, sign) in [(1, 1.0), (3, 1.0), (3, -1.0), (250, 1.0)] {
            let needle = needle(at);
            let objective = |call: &Call| Ok(sign * needle(call));
            let case = Case { objective: &objective, maximize: sign < 0.0, ..Case::default() };
            for case in (Case { target: Some(-sign), ..case }).in_order() {
                let summary = subject.solve(&case);
                // A tracker's price is recounted first.
                let &(met_at, cost) = summary.history.last().unwrap();
                assert!((at..=at + u64::from(case.tracked)).contains(&met_at));
                // The answer is then checked, unless it is the only point.
                let checked_at = met_at + u64::from(at > 1 && subject.checks_answer());
                assert_eq!(
                    (summary.evaluations, cost, summary.reason),
                    (checked_at, -sign, Target)
                );
            }
        }
    }
}

#[test]
fn of_several_limits_the_first_reached_is_named() {
    let far = Case {
        objective: &|call| Ok(-(call.number.min(4) as f64)),
        target: Some(-5.0),
        max_evaluations: Some(100_000),
        max_iterations: Some(100_000),
        stall_limit: Some(100_000),
        time_limit: Some(Duration::MAX),
        ..Case::default()
    };
    for subject in subjects::chosen() {
        for (case, reason) in [
            (Case { target: Some(-4.0), max_evaluations: Some(4), ..far.clone() }, Target),
            (
                Case { max_evaluations: Some(4), time_limit: FIVE_CALLS, ..far.clone() },
                MaxEvaluations,
            ),
            (Case { max_evaluations: Some(6), time_limit: FIVE_CALLS, ..far.clone() }, TimeLimit),
        ] {
            assert_eq!(subject.solve(&case).reason, reason);
        }
        let summary = subject.solve(&Case { max_iterations: Some(3), ..far.clone() });
        assert_eq!((summary.iterations, summary.reason), (3, MaxIterations));
    }
}

#[test]
fn ties_and_rounding_count_as_stalling() {
    let creeping = |call: &Call| Ok(1.0 - (call.number / 50) as f64 * f64::EPSILON);
    for subject in subjects::chosen() {
        let case = Case { stall_limit: Some(300), max_evaluations: None, ..Case::default() };
        for case in [
            Case { objective: &|_| Ok(1.0), ..case.clone() },
            Case { objective: &creeping, ..case },
        ] {
            for case in case.every_way() {
                let summary = subject.solve(&case);
                // Each of three islands makes a first evaluation, and may recount a tracked best.
                // The last evaluation checks the answer.
                let walks = if subject.optimizer.starts_with("islands") { 3 } else { 1 };
                let check = u64::from(subject.checks_answer());
                let most = 300 + walks * (1 + u64::from(case.tracked)) + check;
                assert_eq!(summary.reason, Stalled);
                assert!((301 + check..=most).contains(&summary.evaluations), "{summary:?}");
            }
        }
    }
}

#[test]
fn a_large_population_is_given_its_generations_before_it_stalls() {
    let crowd =
        subject::<PermutationSpace>("crowd", GeneticAlgorithm::default().population(20_000));
    let summary = crowd.solve(&Case {
        size: 9,
        objective: &|_| Ok(1.0),
        max_evaluations: None,
        audited: false,
        ..Case::default()
    });
    assert!(summary.reason == Stalled && summary.iterations >= 30, "{summary:?}");
}

#[test]
fn the_largest_limits_do_not_overflow() {
    for subject in subjects::chosen() {
        let case = Case {
            objective: &|call| Ok(if call.number < 3_000 { call.miss } else { -1.0 }),
            target: Some(-1.0),
            max_evaluations: None,
            ..Case::default()
        };
        let most = Some(u64::MAX);
        for case in [
            Case { max_evaluations: most, stall_limit: most, ..case.clone() },
            Case { max_iterations: most, time_limit: Some(Duration::MAX), ..case },
        ] {
            assert_eq!(subject.solve(&case).reason, Target);
        }
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn a_search_on_thirty_two_objectives_stops_by_itself() {
    // Every point is on the front, which can never be filled.
    let both_ways = |x: &[f64]| -> Pareto<[f64; 32]> {
        Pareto(std::array::from_fn(|i| if i % 2 == 0 { x[i / 2] } else { 1.0 - x[i / 2] }))
    };
    let cancel = Cancel::new();
    let search = Search::new(both_ways, RealSpace::new(vec![0.0..=1.0; 16]), Hybrid::default());
    let search = search.seed(1).cancel_with(&cancel).observe(|progress| {
        if progress.evaluations() > 60_000 {
            cancel.cancel();
        }
    });
    assert_eq!(search.run().unwrap().stop_reason(), Stalled);
}
