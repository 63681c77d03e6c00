//! The log of evaluations, and the warning of noise.

use std::sync::Mutex;

use microbat::prelude::*;

use crate::harness::{bowl, cube, plain};

#[test]
fn the_log_has_every_call_in_order_and_changes_nothing() {
    let calls = Mutex::new(Vec::new());
    let cost = |x: &[i64]| {
        calls.lock().unwrap().push(x.to_vec());
        if x[0] > 90 { f64::NAN } else { bowl(x) }
    };
    let search = || plain(&cost, cube(4, 100)).max_evaluations(3_000);
    let outcome = search().log_evaluations().run().unwrap();
    assert!(
        outcome.log().iter().map(Solution::point).eq(calls
            .lock()
            .unwrap()
            .iter()
            .map(Vec::as_slice))
    );
    let empty = outcome.log_csv().unwrap().lines().filter(|row| row.contains(",,")).count() as u64;
    assert!(empty > 0 && empty == outcome.nan_evaluations());
    let unlogged = search().run().unwrap();
    assert!(unlogged.log().is_empty() && unlogged.history() == outcome.history());
}

#[test]
fn tracked_moves_on_islands_are_logged_with_their_violations() {
    let mut model = Model::new(BitstringSpace::new(12));
    model.soft("off").sum((0..12).map(|bit| (bit, 1)), |on| 12 - on);
    model.hard("pair").term([0, 1], |bits| i64::from(bits[0] && bits[1]));
    let search = model.search(Islands::new(SimulatedAnnealing::default(), 2)).seed(1);
    let outcome = search.max_evaluations(500).log_evaluations().run().unwrap();
    assert!(outcome.log().len() == 500 && outcome.full_evaluations() < 250);
    assert!(outcome.log().iter().all(|it| it.cost() == model.evaluate(it.point()).ok()));
    let (first, csv) = (outcome.log()[0].cost().unwrap(), outcome.log_csv().unwrap());
    let start =
        format!("evaluation,cost,violation,point\n1,{},{},", first.value(), first.violation());
    assert!(csv.starts_with(&start), "{}", &csv[..80]);
}

#[test]
fn a_log_that_was_not_kept_is_not_written_as_an_empty_one() {
    let outcome = plain(&bowl, cube(2, 9)).max_evaluations(3).run().unwrap();
    assert!(outcome.log_csv().unwrap_err().to_string().contains("`log_evaluations`"));
}

/// Whole numbers that claim to be so large that a log has room for only 250 of them.
#[derive(Clone)]
struct Bulky;

impl SearchSpace for Bulky {
    type Point = u64;
    type Move = u64;
    type Memory = ();

    fn size(&self) -> usize {
        microbat::MAX_TOTAL_SIZE / 250
    }
    fn sample(&self, rng: &mut Rng) -> u64 {
        rng.bits()
    }
    fn draw_move(&self, _: &u64, step: &mut u64, rng: &mut Rng) {
        *step = rng.bits();
    }
    fn apply(&self, point: &mut u64, step: &mut u64) {
        *point ^= *step;
    }
    fn undo(&self, point: &mut u64, step: &mut u64) {
        self.apply(point, step);
    }
}

#[test]
fn a_full_log_keeps_its_start_and_the_search_goes_on() {
    for islands in [1, 3] {
        let search = |budget| {
            let optimizer = Islands::new(RandomSearch::default(), islands).interval(40);
            let search = Search::new(|x: &u64| *x, Bulky, optimizer).seed(1);
            search.start_from_known([(u64::MAX, u64::MAX)]).max_evaluations(budget)
        };
        let outcome = search(1_000).log_evaluations().run().unwrap();
        assert_eq!(outcome.history(), search(1_000).run().unwrap().history());
        let logged = outcome.log().len() as u64 - 1;
        assert!((40..=252).contains(&logged) && (islands > 1 || logged == 249), "{logged}");
        assert_eq!(logged + outcome.unlogged_evaluations(), 1_000);
        assert!(outcome.to_string().contains("full, so the last"));
        let last_row = outcome.log_csv().unwrap().lines().last().unwrap().to_owned();
        assert!(last_row.starts_with(&format!("{logged},")), "{last_row}");

        #[cfg(feature = "checkpoint")]
        {
            let folder = tempfile::tempdir().unwrap();
            let saved = |budget| {
                search(budget).checkpoint(folder.path().join("job"), std::time::Duration::MAX)
            };
            saved(100).log_evaluations().run().unwrap();
            let [full, resumed] = [600, 1_000].map(|budget| saved(budget).run().unwrap());
            assert_eq!(resumed.log_csv().unwrap(), full.log_csv().unwrap());
            assert_eq!(resumed.log().len() as u64 - 1 + resumed.unlogged_evaluations(), 1_000);
        }
    }
}

#[test]
fn a_plain_objective_with_two_costs_is_pointed_to_noisy() {
    let rng = Mutex::new(Rng::new(1));
    let jitter = |x: &[i64]| bowl(x) + rng.lock().unwrap().normal();
    let outcome = plain(&|x| 1e14 + jitter(x), cube(30, 100)).max_evaluations(5_000).run().unwrap();
    assert!(!outcome.saw_noise(), "noise that rounding hides is none");
    for (budget, cache) in [(50, None), (5_000, None), (5_000, Some(9_000))] {
        let search = cache.into_iter().fold(plain(&jitter, cube(30, 100)), Search::cache);
        let outcome = search.max_evaluations(budget).log_evaluations().run().unwrap();
        assert!(outcome.saw_noise() && outcome.to_string().contains("`Noisy`"));
        let last = outcome.log().last().unwrap();
        assert_eq!((last.point(), last.cost()), (outcome.best(), Some(outcome.cost())));
    }
    let outcome = plain(&bowl, cube(30, 100)).max_evaluations(5_000).run().unwrap();
    assert!(!outcome.to_string().contains("Noisy") && outcome.estimate().is_none());
}

#[cfg(feature = "checkpoint")]
#[test]
fn a_log_outlasts_a_cut_round_and_a_change_of_optimizer() {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
    use std::time::Duration;

    let (folder, cancel, calls) = (tempfile::tempdir().unwrap(), Cancel::new(), AtomicU64::new(0));
    let cost = |x: &[i64]| {
        if calls.fetch_add(1, Relaxed) == 777 {
            cancel.cancel();
        }
        bowl(x)
    };
    let search = || plain(&cost, cube(9, 100)).max_evaluations(2_000);
    let path = folder.path().join("log");
    let cut = search().log_evaluations().cancel_with(&cancel).checkpoint(&path, Duration::MAX);
    assert_eq!(cut.run().unwrap().log().len(), 778);
    let resumed = search().checkpoint(&path, Duration::MAX).run().unwrap();
    assert_eq!(
        resumed.log_csv().unwrap(),
        search().log_evaluations().run().unwrap().log_csv().unwrap()
    );

    let changed = Search::new(
        &bowl as crate::harness::Plain<[i64]>,
        cube(9, 100),
        Hybrid::default().population(3),
    );
    let outcome = changed.max_evaluations(2_100).checkpoint(&path, Duration::MAX).run().unwrap();
    assert_eq!(outcome.resumed(), Some(microbat::Resumed::FromPopulation));
    assert!(
        outcome.log().len() == 2_100
            && outcome.log_csv().unwrap().starts_with(&resumed.log_csv().unwrap())
    );
}

#[test]
fn a_parameter_does_not_take_the_name_of_another_column() {
    let space = ParameterSpace::new().integer("cost", 1..=2).integer("evaluation", 1..=2);
    let search = plain(&|_| 0.0, space.integer("gamma", 1..=2)).log_evaluations();
    let outcome = search.max_evaluations(1).run().unwrap();
    let header = |csv: String| csv.lines().next().unwrap().replace('"', "");
    let log = "evaluation,cost,cost (parameter),evaluation (parameter),gamma";
    assert_eq!(header(outcome.log_csv().unwrap()), log);
    assert_eq!(
        header(outcome.front_csv(["gamma"]).unwrap()),
        "gamma,cost,evaluation,gamma (parameter)"
    );
}
