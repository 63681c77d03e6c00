//! Warm starts are checked, evaluated first, and used.

use microbat::Error;
use microbat::prelude::*;
use microbat::problems::queens::Queens;
use microbat::problems::tsp::Tsp;

use crate::harness::{Case, GOAL};
use crate::subjects;

#[test]
fn a_known_solution_comes_back_from_a_budget_of_one() {
    for subject in subjects::chosen() {
        let case = Case { starts: vec![(24, GOAL)], max_evaluations: Some(1), ..Case::default() };
        for case in case.every_way() {
            assert_eq!(subject.solve(&case).best, (subject.sample)(24, GOAL));
        }
    }
}

#[test]
fn starts_are_evaluated_first_even_if_they_outnumber_the_population() {
    for subject in subjects::chosen() {
        let starts = (0..300).map(|seed| (24, seed)).collect();
        let report = subject.run(&Case { starts, ..Case::default() });
        assert!(
            (0..300)
                .zip(&report.calls)
                .all(|(seed, call)| call.genes == (subject.sample)(24, seed))
        );
        assert_eq!(report.summary.unwrap().evaluations, 600);
    }
}

#[test]
fn the_search_goes_on_from_the_best_start() {
    for subject in subjects::chosen().filter(|subject| subject.optimizer != "random") {
        let nearest = |starts: Vec<_>| {
            let calls = subject.run(&Case { size: 700, starts, ..Case::default() }).calls;
            calls[2..].iter().filter_map(|call| call.cost).fold(f64::INFINITY, f64::min)
        };
        assert!(nearest(vec![(700, 0), (700, GOAL)]) < nearest(vec![(700, 0), (700, 1)]) / 2.0);
    }
}

#[test]
fn a_start_of_the_wrong_length_is_named_before_any_evaluation() {
    for subject in subjects::chosen() {
        let report = subject.run(&Case { starts: vec![(24, 0), (23, 0)], ..Case::default() });
        assert!(
            matches!(report.error, Some(Error::Start { index: 1, .. })) && report.calls.is_empty()
        );
    }
}

#[test]
fn the_fault_of_a_start_is_spelt_out() {
    for (start, fault) in [
        (&[0, 1][..], "its length is 2, not 3"),
        (&[0, 1, 1], "item 1 is repeated"),
        (&[1, 2, 3], "item 3 is not below 3"),
    ] {
        let error =
            Queens::new(3).search(Hybrid::default()).start_from([start]).start().unwrap_err();
        assert_eq!(error.to_string(), format!("start 0 is not in the space: {fault}"));
    }
}

#[test]
fn a_start_that_the_objective_builds_for_another_space_is_refused() {
    let tsp = Tsp::from_coordinates(&[[0.0, 0.0]; 12]).unwrap();
    let error = optimize(tsp.by_ref(), PermutationSpace::new(10), Hybrid::default());
    let error = Error::from(error.unwrap_err());
    assert!(matches!(error, Error::Setting { name: "space", .. }), "{error}");
    assert!(error.to_string().ends_with("its length is 12, not 10"), "{error}");
}
