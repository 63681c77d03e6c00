//! NaN, infinities, direction and overflow.

use microbat::Error;
use microbat::prelude::*;

use crate::harness::{Call, Case};
use crate::subjects;

#[test]
fn nan_of_either_sign_ranks_last_and_is_counted() {
    for subject in subjects::chosen() {
        for (nan, maximize, period) in [
            (f64::NAN, false, 3),
            (-f64::NAN, false, 600),
            (f64::NAN, true, 600),
            (-f64::NAN, true, 3),
        ] {
            let objective =
                |call: &Call| Ok(if call.number % period == 1 { nan } else { call.miss });
            for case in (Case { objective: &objective, maximize, ..Case::default() }).in_order() {
                let report = subject.run(&case);
                // The recount of a tracked best repeats its price, whichever call it is.
                let is_nan = |cost: &f64| cost.is_nan();
                let nan = report.calls.iter().filter_map(|call| call.cost).filter(is_nan).count();
                assert!(nan as u64 == 600 / period || (case.tracked && nan > 0));
                let summary = report.summary.unwrap();
                assert_eq!((summary.nan, summary.evaluations), (nan as u64, 600));
            }
        }
    }
}

#[test]
fn nothing_but_nan_is_an_error() {
    for subject in subjects::chosen() {
        for max_evaluations in [Some(300), None] {
            let case =
                Case { objective: &|_| Ok(f64::NAN), size: 4, max_evaluations, ..Case::default() };
            let report = subject.run(&case);
            let calls = report.calls.len() as u64;
            assert!(
                matches!(report.error, Some(Error::NoCost { evaluations, .. }) if evaluations == calls)
            );
        }
    }
}

#[test]
fn if_every_tolerated_call_fails_the_cause_survives() {
    for subject in subjects::chosen() {
        let case =
            Case { objective: &|_| Err("no licence"), tolerate_failures: true, ..Case::default() };
        let Some(Error::NoCost { cause: Some(cause), .. }) = subject.run(&case).error else {
            panic!()
        };
        assert_eq!(cause.to_string(), "no licence");
    }
}

#[test]
fn extreme_costs_neither_derail_nor_end_a_search() {
    const EXTREMES: [f64; 8] =
        [f64::INFINITY, f64::MAX, 0.0, -0.0, 5e-324, f64::NAN, 1.0, -f64::MAX];
    for subject in subjects::chosen() {
        for sign in [1.0, -1.0] {
            let objective = |call: &Call| Ok(sign * EXTREMES[call.miss as usize / 2 % 8]);
            let case = Case { objective: &objective, maximize: sign < 0.0, ..Case::default() };
            let summary = subject.solve(&Case { max_evaluations: Some(3_000), ..case });
            assert_eq!((summary.cost, summary.evaluations), (sign * -f64::MAX, 3_000));
        }
    }
}

#[test]
fn the_worst_infinity_is_a_cost_and_the_best_ends_the_search() {
    for subject in subjects::chosen() {
        let case = Case { objective: &|_| Ok(f64::INFINITY), ..Case::default() };
        let worst = subject.solve(&case);
        assert_eq!((worst.cost, worst.reason), (f64::INFINITY, StopReason::MaxEvaluations));
        let best = subject.solve(&Case { maximize: true, ..case });
        assert_eq!((best.evaluations, best.reason), (1, StopReason::Ideal));
    }
}

/// Asserts that searching `disguise` of the usual cost visits the same points.
fn assert_same_path(disguise: fn(f64) -> f64, maximize: bool) {
    for subject in subjects::chosen() {
        let plain = Case { max_evaluations: Some(3_000), ..Case::default() };
        let objective = |call: &Call| Ok(disguise(call.miss));
        let ours = subject.run(&plain);
        let theirs = subject.run(&Case { objective: &objective, maximize, ..plain });
        let parting = ours.calls.iter().zip(&theirs.calls).position(|(a, b)| a.genes != b.genes);
        assert_eq!(parting, None);
        assert_eq!(disguise(ours.summary.unwrap().cost), theirs.summary.unwrap().cost);
    }
}

#[test]
fn maximising_the_negated_cost_visits_the_same_points() {
    assert_same_path(|cost| -cost, true);
}

#[test]
fn the_scale_of_the_cost_does_not_matter() {
    // A power of two changes no rounding.
    assert_same_path(|cost| cost / (1u64 << 40) as f64, false);
}

#[test]
fn integer_costs_keep_their_exact_order_to_the_ends_of_their_range() {
    let space = BitstringSpace::new(12);
    let ones = |bits: &[bool]| bits.iter().filter(|&&bit| bit).count() as i64;
    let far_apart = |ones| if ones == 12 { i64::MAX } else { i64::MIN + ones };
    let costs: [&dyn Fn(i64) -> i64; 3] =
        [&|ones| i64::MIN + ones, &|ones| (1 << 53) + ones, &far_apart];
    for cost in costs {
        let search =
            || Search::new(|bits: &[bool]| cost(ones(bits)), space.clone(), Hybrid::default());
        assert_eq!(search().seed(1).maximize().run().unwrap().cost(), cost(12));
        assert_eq!(search().seed(1).run().unwrap().cost(), cost(0));
    }
}

#[test]
fn an_unsigned_zero_is_ideal_only_when_minimising() {
    let first = |bits: &[bool]| u64::from(bits[0]);
    let search = || {
        Search::new(first, BitstringSpace::new(3), RandomSearch::default()).start_from([[false; 3]])
    };
    let lowest = search().run().unwrap();
    assert_eq!((lowest.evaluations(), lowest.stop_reason()), (1, StopReason::Ideal));
    let highest = search().maximize().run().unwrap();
    assert_eq!((highest.cost(), highest.stop_reason()), (1, StopReason::Stalled));
    let endless = search().keep_going().max_evaluations(9).run().unwrap();
    assert_eq!(endless.evaluations(), 9);
}
