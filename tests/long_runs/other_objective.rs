//! Resuming under an objective that is not quite the one that was saved.

use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use microbat::prelude::*;
use microbat::{CheckpointFault, Error, SearchResult};

type Plain<'a, C> = &'a dyn Fn(&[f64]) -> C;
type Simulation<'a> = &'a dyn Fn(&[f64], &mut Rng) -> f64;

fn square() -> RealSpace {
    RealSpace::new([0.0..=1.0, 0.0..=1.0])
}

fn search<C: Cost>(
    cost: Plain<'_, C>,
    budget: u64,
) -> Search<Plain<'_, C>, RealSpace, RandomSearch> {
    Search::new(cost, square(), RandomSearch::default()).seed(1).max_evaluations(budget)
}

fn plain(cost: Plain<'_, f64>, budget: u64, file: &Path) -> SearchResult<[f64], f64> {
    search(cost, budget).checkpoint(file, Duration::MAX).run()
}

fn noisy(simulate: Simulation<'_>, budget: u64, file: &Path) -> SearchResult<[f64], f64> {
    let search = Search::new(Noisy::new(simulate), square(), RandomSearch::default());
    search.seed(1).max_evaluations(budget).checkpoint(file, Duration::MAX).run()
}

fn bowl(x: &[f64]) -> f64 {
    x.iter().map(|x| (x - 0.3) * (x - 0.3)).sum()
}

#[track_caller]
fn assert_refused<C: Cost>(result: SearchResult<[f64], C>) {
    let error = result.unwrap_err();
    let Error::Checkpoint { fault: CheckpointFault::Mismatch { what, .. }, .. } = error.error()
    else {
        panic!("{error}")
    };
    assert!(*what == "objective" && error.to_string().contains("`start_from_checkpoint`"));
}

#[test]
fn a_change_away_from_the_best_point_is_refused_and_a_drift_is_not() {
    let folder = tempfile::tempdir().unwrap();
    for (name, scale) in [("usual", 1.0), ("tiny", 1e-15), ("huge", 1e15)] {
        let file = folder.path().join(name);
        let cost = |x: &[f64]| scale * bowl(x);
        let first = search(&cost, 200).start_from_known([([0.3, 0.3], 0.0)]);
        assert_eq!(first.checkpoint(&file, Duration::MAX).run().unwrap().cost(), 0.0);
        assert_refused(plain(&|x| 1.001 * scale * bowl(x), 300, &file));
        assert_refused(plain(&|x| scale * (bowl(x) + 1e-6), 300, &file));
        let drifted = |x: &[f64]| scale * bowl(x) * (1.0 + 1e-10) + 1e-12 * scale.min(1.0);
        assert_eq!(plain(&drifted, 300, &file).unwrap().evaluations(), 300);
    }
}

#[test]
fn a_change_to_any_objective_of_a_front_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let run = |first: f64, second: f64| {
        // The second price applies only at the far end of the front.
        let cost =
            |x: &[f64]| Pareto([first * x[0], 1.0 - x[0] + if x[0] > 0.99 { second } else { 0.0 }]);
        search(&cost, 500).checkpoint(folder.path().join("front"), Duration::MAX).run()
    };
    let front = run(1.0, 0.0).unwrap().front().len();
    assert_refused(run(2.0, 0.0));
    assert_refused(run(1.0 + 1e-12, 0.001));
    assert_eq!(run(1.0 + 1e-12, 0.0).unwrap().front().len(), front);
}

#[test]
fn a_simulation_is_known_by_its_saved_scenarios() {
    let folder = tempfile::tempdir().unwrap();
    let run = |offset: f64, accident: f64, budget| {
        let simulate = |x: &[f64], rng: &mut Rng| {
            offset + bowl(x) + 0.1 * rng.normal() + if rng.chance(0.05) { accident } else { 0.0 }
        };
        noisy(&simulate, budget, &folder.path().join("job"))
    };
    run(0.0, 5.0, 3_000).unwrap();
    assert_refused(run(0.01, 5.0, 3_100));
    assert_refused(run(0.0, 6.0, 3_100));
    assert_eq!(run(0.0, 5.0, 3_100).unwrap().evaluations(), 3_100);
}

#[test]
fn noise_that_never_repeats_is_no_change_unless_it_has_moved_far() {
    let (folder, rng) = (tempfile::tempdir().unwrap(), Mutex::new(Rng::new(1)));
    let sample = |x: &[f64]| bowl(x) + 0.1 * rng.lock().unwrap().normal();
    let [first, second] = ["plain", "noisy"].map(|name| folder.path().join(name));
    for budget in (1..=20).map(|step| 100 * step) {
        assert!(plain(&sample, budget, &first).unwrap().saw_noise());
        assert_eq!(noisy(&|x, _| sample(x), budget, &second).unwrap().evaluations(), budget);
    }
    assert_refused(plain(&|x| 100.0 + sample(x), 3_000, &first));
    assert_refused(noisy(&|x, _| 100.0 + sample(x), 3_000, &second));
    // A shift of twenty deviations is far too.
    assert_refused(noisy(&|x, _| 2.0 + sample(x), 3_000, &second));
}

#[test]
fn noise_that_often_gives_the_same_cost_is_no_change() {
    let (folder, rng) = (tempfile::tempdir().unwrap(), Mutex::new(Rng::new(1)));
    let sample = |x: &[f64]| bowl(x) - f64::from(rng.lock().unwrap().chance(0.3));
    let file = folder.path().join("coin");
    for budget in (1..=20).map(|step| 100 * step) {
        assert_eq!(noisy(&|x, _| sample(x), budget, &file).unwrap().evaluations(), budget);
    }
}

#[test]
fn a_later_part_of_a_tuple_may_drift_but_not_change() {
    let folder = tempfile::tempdir().unwrap();
    let run = |factor: f64| {
        let cost = |x: &[f64]| (0_u32, factor * (1.0 + bowl(x)));
        search(&cost, 100).checkpoint(folder.path().join("tuple"), Duration::MAX).run()
    };
    run(1.0).unwrap();
    assert_refused(run(1.001));
    assert_eq!(run(1.0 + 1e-12).unwrap().evaluations(), 100);
}

#[test]
fn a_few_evaluations_of_an_old_front_span_it() {
    let folder = tempfile::tempdir().unwrap();
    let (file, cost) = (folder.path().join("front"), |x: &[f64]| Pareto([x[0], 1.0 - x[0]]));
    search(&cost, 500).checkpoint(&file, Duration::MAX).run().unwrap();
    let new = search(&cost, 8).start_from_checkpoint(&file).run().unwrap();
    let quarters = new.front().iter().map(|member| (4.0 * member.point()[0]) as usize);
    assert_eq!(std::collections::BTreeSet::from_iter(quarters).len(), 4);
}

#[test]
fn a_new_search_starts_from_the_saved_points_and_leaves_the_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("old");
    let old = search(&bowl, 300).keep_best(4).checkpoint(&file, Duration::MAX).run().unwrap();
    let bytes = std::fs::read(&file).unwrap();
    let changed = |x: &[f64]| 100.0 + bowl(x);
    let new = search(&changed, 4).keep_best(4).start_from_checkpoint(&file).run().unwrap();
    for (old, new) in old.solutions().iter().zip(new.solutions()) {
        assert_eq!((new.point(), new.cost()), (old.point(), Some(changed(old.point()))));
    }
    assert_eq!((new.solutions().len(), std::fs::read(&file).unwrap()), (4, bytes));

    let missing = search(&changed, 4).start_from_checkpoint(folder.path().join("none")).run();
    assert!(matches!(
        missing.unwrap_err().error(),
        Error::Checkpoint { fault: CheckpointFault::Io(_), .. }
    ));
    let wider =
        Search::new(&changed as Plain<f64>, RealSpace::new([0.0..=2.0]), RandomSearch::default());
    assert!(
        wider.start_from_checkpoint(&file).run().unwrap_err().to_string().contains("another space")
    );
}
