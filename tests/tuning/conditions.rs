//! Integers on a log scale, and parameters that exist only under a choice.

use std::collections::BTreeSet;

use microbat::Error;
use microbat::prelude::*;

use crate::harness::{median, plain};

/// It has 1 + 3 * (1 + 4) = 16 points.
fn solvers() -> ParameterSpace {
    ParameterSpace::new().choice("solver", ["direct", "amg"]).when("solver", "amg", |space| {
        let space = space.log_integer("levels", 1..=3).choice("smoother", ["none", "jacobi"]);
        space.when("smoother", "jacobi", |space| space.integer("sweeps", 2..=5))
    })
}

fn time(p: &Parameters) -> f64 {
    20.0 - (p.integer("levels") * p.integer("sweeps")) as f64
}

#[test]
fn a_point_is_paid_for_once_whatever_its_inactive_parameters() {
    assert_eq!(solvers().cardinality().exact(), Some(16));
    let outcome = plain(&time, solvers()).max_evaluations(100).log_evaluations().run().unwrap();
    let tried = BTreeSet::from_iter(outcome.log().iter().map(|it| it.point().to_string()));
    assert_eq!((outcome.evaluations(), tried.len(), outcome.cost()), (16, 16, 5.0));
    assert!(
        tried.contains("solver = direct")
            && tried.contains("solver = amg, levels = 2, smoother = none")
    );
    assert!(outcome.log_csv().unwrap().contains(",18.0,\"direct\",,,\n"));
}

#[test]
fn every_move_changes_an_active_value_and_is_undone() {
    let space = solvers().when("solver", "amg", |space| space.real("strength", 0.0..=1.0));
    let (rng, step) = (&mut Rng::new(1), &mut Default::default());
    for _ in 0..300 {
        let before = space.sample(rng);
        let mut point = before.clone();
        space.draw_move(&point, step, rng);
        space.apply(&mut point, step);
        assert_ne!(point.to_string(), before.to_string());
        space.undo(&mut point, step);
        let read = space.point(point.values()).unwrap();
        assert_eq!((&read, space.fingerprint(&read)), (&before, space.fingerprint(&before)));
        assert_eq!(space.features(&read), space.features(&before));
    }
}

#[test]
fn a_condition_that_cannot_hold_is_refused() {
    let level = |space: ParameterSpace| space.integer("level", 0..=1);
    let unsound = [
        solvers().when("solver", "amgg", level),
        solvers().when("levels", 2, level),
        ParameterSpace::new().when("solver", "amg", level).choice("solver", ["amg"]),
        solvers().when("solver", "direct", |space| space.when("smoother", "none", level)),
    ];
    for space in unsound {
        assert!(matches!(space.validate(), Err(Error::Setting { name: "when", .. })), "{space:?}");
    }
    for range in [0..=5, 1..=i64::MAX] {
        assert!(ParameterSpace::new().log_integer("trees", range).validate().is_err());
    }
}

#[test]
fn a_log_scale_finds_a_count_by_its_magnitude_and_keeps_large_ones_exact() {
    let space =
        ParameterSpace::new().log_integer("a", 1..=100_000).log_integer("b", 1..=10_i64.pow(13));
    let miss = |p: &Parameters| {
        (p.integer("a") as f64 / 12.0).ln().powi(2) + (p.integer("b") as f64 / 300.0).ln().powi(2)
    };
    let search =
        |seed| plain(&miss, space.clone()).seed(seed).max_evaluations(60).run().unwrap().cost();
    assert!(median((1..=3).map(search)) < 1e-3);
    for count in (0..1_000).map(|less| 10_i64.pow(13) - less * less) {
        assert_eq!(space.point([("a", 1), ("b", count)]).unwrap().integer("b"), count);
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn a_slope_is_found_beside_a_choice_that_is_flat() {
    let space = ParameterSpace::new()
        .choice("kind", ["stock", "tuned"])
        .real("x", -50.0..=50.0)
        .real("idle", 0.0..=1.0);
    let cost =
        |p: &Parameters| if p.choice("kind") == "stock" { 1.0 } else { (p.real("x") - 2.0).abs() };
    let is_found = |seed: &u64| {
        plain(&cost, space.clone()).seed(*seed).max_evaluations(100).run().unwrap().cost() < 0.01
    };
    assert!((1..=11).filter(is_found).count() >= 9);
}

#[test]
#[cfg(feature = "checkpoint")]
fn a_checkpoint_keeps_the_conditions() {
    let folder = tempfile::tempdir().unwrap();
    let search = |space, budget| {
        plain(&time, space)
            .max_evaluations(budget)
            .checkpoint(folder.path().join("solvers"), std::time::Duration::MAX)
            .run()
    };
    search(solvers(), 5).unwrap();
    assert_eq!(search(solvers(), 100).unwrap().evaluations(), 16);
    assert!(
        search(solvers().when("solver", "direct", |space| space.integer("blocks", 1..=2)), 100)
            .is_err()
    );
}
