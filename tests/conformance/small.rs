//! With no settings, small problems are solved and unsolvable ones end with an honest reason.

use microbat::StopReason::{Exhausted, MaxEvaluations, Stalled, Target};
use microbat::problems::queens::attacks;

use crate::harness::{Call, Case, Subject};
use crate::subjects;

fn unlimited() -> Case<'static> {
    Case { max_evaluations: None, ..Case::default() }
}

fn defaults_on(space: &str) -> impl Iterator<Item = Subject> {
    subjects::chosen()
        .filter(move |subject| subject.space == space && subject.optimizer != "climber")
}

#[test]
fn eight_queens_are_solved_and_two_or_three_end_unsolved() {
    let objective = |call: &Call| {
        let board: Vec<_> = call.genes.iter().map(|&column| column as usize).collect();
        Ok(attacks(&board) as f64)
    };
    for subject in defaults_on("permutations") {
        let unsolved = if subject.recalls_points() { Exhausted } else { Stalled };
        for (size, cost, reason) in [(8, 0.0, Target), (2, 2.0, unsolved), (3, 2.0, unsolved)] {
            let case = Case { objective: &objective, size, target: Some(0.0), ..unlimited() };
            let summary = subject.solve(&case);
            assert_eq!((summary.cost, summary.reason), (cost, reason));
            assert!(size == 8 || summary.evaluations < 2_000);
        }
    }
}

#[test]
fn onemax_on_64_bits_is_solved_by_all_but_random_search() {
    for subject in defaults_on("bits") {
        let summary = subject.solve(&Case { size: 64, target: Some(0.0), ..unlimited() });
        assert_eq!(summary.reason, if subject.optimizer == "random" { Stalled } else { Target });
    }
}

#[test]
fn a_flat_objective_stalls() {
    for subject in subjects::chosen() {
        let summary = subject.solve(&Case { objective: &|_| Ok(1.0), size: 10, ..unlimited() });
        assert_eq!((summary.reason, summary.history), (Stalled, vec![(1, 1.0)]));
        // The patience for ten variables is 12,000 evaluations; islands notice when they next meet.
        assert!(summary.evaluations < 12_500, "{}", summary.evaluations);
    }
}

#[test]
fn a_tiny_space_ends_with_its_optimum() {
    for subject in subjects::chosen() {
        for size in 0..=3 {
            for case in (Case { size, ..unlimited() }).in_order() {
                let summary = subject.solve(&case);
                // Reals only come close.
                assert!(summary.cost < 1e-2, "{summary:?}");
                assert!(matches!(summary.reason, Stalled | Exhausted));
            }
            let summary = subject.solve(&Case { size, ..Case::default() });
            assert!(matches!(summary.reason, MaxEvaluations | Exhausted));
        }
    }
}

#[test]
fn a_space_of_one_point_takes_one_evaluation() {
    for subject in defaults_on("permutations") {
        for starts in [vec![], vec![(1, 0)]] {
            let summary = subject.solve(&Case { size: 1, starts, ..Case::default() });
            assert_eq!((summary.evaluations, summary.reason), (1, Exhausted));
        }
    }
}
