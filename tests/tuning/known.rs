//! Starts whose costs are said to be known.

use microbat::prelude::*;

use crate::harness::{bowl, cube, plain};

#[test]
fn a_wrong_known_cost_is_never_the_answer() {
    let search =
        |most| plain(&bowl, cube(1, most)).start_from_known([([0], -1.0), ([0], f64::NAN)]);
    for budget in [1, 2, 100, 20_000] {
        let outcome = search(999).max_evaluations(budget).run().unwrap();
        assert_eq!(outcome.cost(), bowl(outcome.best()));
        assert!(outcome.history().iter().all(|gain| gain.cost >= 10.0) && !outcome.saw_noise());
    }
    assert_ne!(search(9).target(0.0).run().unwrap().stop_reason(), StopReason::Target);
    assert_eq!(search(9).start().unwrap().finish().unwrap().cost(), bowl(&[0]));
    let outcome = search(0).run().unwrap();
    assert_eq!((outcome.cost(), outcome.evaluations()), (bowl(&[0]), 1));
}

#[test]
fn a_known_point_must_be_of_the_space() {
    let search = plain(&bowl, cube(1, 9)).start_from_known([([0], 1.0), ([10], 0.0)]);
    assert!(matches!(search.run().unwrap_err().error(), microbat::Error::Start { index: 1, .. }));
}

#[test]
fn stale_costs_take_half_of_the_budget_at_most_and_none_is_kept() {
    let stale = (100..400).map(|x| ([x], -bowl(&[x])));
    let search = plain(&bowl, cube(1, 999)).start_from_known(stale).keep_best(30);
    let outcome = search.max_evaluations(40).log_evaluations().run().unwrap();
    assert!(outcome.solutions().iter().all(|it| it.cost() == Some(bowl(it.point()))));
    // The checks go down the known ranking, which begins at 399.
    let evaluated = outcome.log()[300..].iter().map(|it| it.point()[0]);
    assert_eq!(evaluated.zip((0..400).rev()).take_while(|(x, next)| x == next).count(), 20);
}

#[test]
fn the_costs_of_another_objective_do_not_steer_the_search() {
    let stale = Vec::from_iter((0..100).map(|x| ([x], (x - 90_i64).abs() as f64)));
    let search = || plain(&bowl, cube(1, 99)).max_evaluations(30).log_evaluations();
    let misled = search().start_from_known(stale).run().unwrap();
    // The three best known points are checked, and then nothing else of the list counts.
    let checked = search().start_from([[90], [89], [91]]).run().unwrap();
    assert_eq!(format!("{:?}", &misled.log()[100..]), format!("{:?}", checked.log()));
}

#[test]
fn the_log_of_each_day_holds_all_earlier_days_with_their_failures() {
    let patchy = |x: &[i64]| if x[0] > 60 { f64::NAN } else { bowl(x) };
    let day = |seed| plain(&patchy, cube(3, 100)).seed(seed).max_evaluations(30).log_evaluations();
    let first = day(1).run().unwrap();
    let second = day(2).start_from_known(first.log()).run().unwrap();
    let third = day(3).start_from_known(second.log()).run().unwrap();
    assert!(first.nan_evaluations() > 0);
    let rows = |log: &[Solution<[i64], f64>]| format!("{log:?}");
    assert_eq!((third.log().len(), rows(&third.log()[..30])), (90, rows(first.log())));
    // Only the best of the known points is paid for again.
    let is_old = |it: &&Solution<_, _>| second.log().iter().any(|old| old.point() == it.point());
    assert_eq!(third.log()[60..].iter().filter(is_old).count(), 1);
    let csv = third.log_csv().unwrap();
    let numbers =
        csv.lines().skip(1).map(|row| row.split(',').next().unwrap().parse::<u64>().unwrap());
    assert!(numbers.eq([0; 60].into_iter().chain(1..=30)));
}

#[cfg(feature = "checkpoint")]
#[test]
fn a_rounded_known_cost_does_not_keep_a_search_from_resuming() {
    let folder = tempfile::tempdir().unwrap();
    for budget in [5, 10] {
        let search =
            plain(&bowl, cube(1, 999)).start_from_known([([30], 9.999)]).max_evaluations(budget);
        let search = search.checkpoint(folder.path().join("job"), std::time::Duration::MAX);
        let outcome = search.log_evaluations().run().unwrap();
        assert_eq!((outcome.cost(), outcome.evaluations()), (10.0, budget));
        assert_eq!(outcome.log().len() as u64, 1 + budget);
    }
}
