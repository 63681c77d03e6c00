//! The best point is never lost, no point leaves the space, and the counts are true.
//! `Report::audit` checks much of this on every search of the suite.

use std::sync::Mutex;

use microbat::StopReason;

use crate::harness::{Call, Case, GOAL};
use crate::subjects;

/// Neighbours have unrelated costs, so a good point is as likely to be left behind as any other.
pub fn rugged(call: &Call) -> Result<f64, &'static str> {
    Ok(call.genes.iter().fold(0.5, |hash, gene| (hash * 997.0 + gene * 0.377).rem_euclid(1.0)))
}

#[test]
fn a_budget_is_spent_exactly_and_the_best_point_survives_a_cut_round() {
    for subject in subjects::chosen() {
        for budget in [1, 15, 16, 17, 101, 777] {
            let case =
                Case { objective: &rugged, max_evaluations: Some(budget), ..Case::default() };
            for case in case.every_way() {
                let summary = subject.solve(&case);
                assert_eq!(summary.reason, StopReason::MaxEvaluations);
                assert_eq!(summary.evaluations, budget);
                assert_eq!(
                    rugged(&Call { number: 0, genes: &summary.best, miss: 0.0 }),
                    Ok(summary.cost)
                );
            }
        }
    }
}

/// The miss, but for the point of call number `at`, which from then on costs -1.
pub fn needle(at: u64) -> impl Fn(&Call) -> f64 + Sync {
    let found = Mutex::new(None);
    move |call| {
        let mut found = found.lock().unwrap();
        if call.number <= at {
            *found = (call.number == at).then(|| call.genes.to_vec());
        }
        if found.as_deref() == Some(call.genes) { -1.0 } else { call.miss }
    }
}

#[test]
fn a_single_good_call_is_kept_whenever_it_comes() {
    for subject in subjects::chosen() {
        for at in [1, 2, 9, 101, 199, 200] {
            let needle = needle(at);
            let objective = |call: &Call| Ok(needle(call));
            let case =
                Case { objective: &objective, max_evaluations: Some(200), ..Case::default() };
            for case in case.in_order() {
                assert_eq!(subject.solve(&case).history.last(), Some(&(at, -1.0)));
            }
        }
    }
}

#[test]
fn a_lucky_cost_is_replaced_by_a_fresh_one() {
    for subject in subjects::chosen().filter(|subject| subject.checks_answer()) {
        for (budget, target) in [(50, None), (1_100, None), (1_100, Some(-1.0))] {
            let objective = |call: &Call| Ok(if call.number == 9 { -1.0 } else { call.miss });
            let (max_evaluations, objective) = (Some(budget), &objective);
            let case =
                Case { objective, max_evaluations, target, audited: false, ..Case::default() };
            for case in [Case { batch: 8, ..case.clone() }, case] {
                let summary = subject.solve(&case);
                let goal = (subject.sample)(case.size, GOAL);
                let miss = summary.best.iter().zip(goal).map(|(gene, goal)| (gene - goal).abs());
                assert_eq!((summary.cost, summary.evaluations), (miss.sum(), budget));
                assert_eq!(summary.reason, StopReason::MaxEvaluations);
                assert_eq!(summary.history.last().unwrap().1, summary.cost);
            }
        }
    }
}

#[test]
fn a_long_pull_against_the_edge_stays_in_the_space() {
    for subject in subjects::chosen() {
        for maximize in [false, true] {
            let objective = |call: &Call| Ok(call.genes[0] - call.genes[4]);
            let case = Case { objective: &objective, size: 5, maximize, ..Case::default() };
            let summary = subject.solve(&Case { max_evaluations: Some(5_000), ..case });
            assert!(if maximize { summary.cost > 0.0 } else { summary.cost < 0.0 });
        }
    }
}
