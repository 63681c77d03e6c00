//! Where a checkpoint is saved, by whom, and what happens when it cannot be.

use std::fs;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use microbat::prelude::*;
use microbat::problems::queens::attacks;
use microbat::{CheckpointFault, Error};

use crate::harness::{Plan, Probe, Subject, genetic};

#[cfg(unix)]
#[test]
fn a_link_is_followed_and_the_file_keeps_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (plan, folder) = Plan { budget: 20, ..Plan::default() }.saved();
    let (file, link) = (plan.file.clone().unwrap(), folder.path().join("link"));
    let linked = Plan { budget: 40, file: Some(link.clone()), ..plan.clone() };
    symlink("run.checkpoint", &link).unwrap();
    let dangling = genetic().run(&linked, &Probe::default());
    assert!(dangling.error().to_string().contains("a link to a file that is not there"));

    genetic().run(&plan, &Probe::default()).found.unwrap();
    for mode in [0o600, 0o664] {
        fs::set_permissions(&file, fs::Permissions::from_mode(mode)).unwrap();
        genetic().run(&linked, &Probe::default()).found.unwrap();
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, mode);
    }
    assert_eq!(genetic().run(&plan, &Probe::default()).outcome().evaluations(), 40);
    assert!(link.is_symlink());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_second_search_is_refused_while_the_first_has_the_file() {
    let (plan, _folder) = Plan::default().saved();
    let first = genetic().ask_and_tell(&plan);
    for _ in 0..2 {
        let refused = genetic().open(&plan);
        assert!(matches!(refused, Err(Error::Checkpoint { fault: CheckpointFault::InUse, .. })));
    }
    drop(first);
    genetic().open(&plan).unwrap();
}

/// Runs 8 islands whose saves fail from call 20 until the call `mended`. Gives the calls too.
fn with_failing_saves(mended: u64) -> (crate::harness::Found, u64) {
    let (plan, folder) = Plan { budget: 20_000, ..Plan::default() }.saved();
    let draft = folder.path().join("run.checkpoint.tmp");
    let cost = &|board: &[usize], call| {
        (call == 20).then(|| fs::create_dir(&draft).unwrap());
        // It is slow for a while, so that a save falls due.
        (20..23).contains(&call).then(|| std::thread::sleep(Duration::from_millis(100)));
        (call == mended).then(|| fs::remove_dir(&draft).unwrap());
        Ok(attacks(board))
    };
    let probe = Probe { cost, ..Probe::default() };
    (Islands::new(Hybrid::default(), 8).run(&plan, &probe).found, probe.calls())
}

#[test]
fn a_save_that_fails_for_a_moment_is_tried_again() {
    assert_eq!(with_failing_saves(23).0.unwrap().evaluations(), 20_000);
}

#[test]
fn a_save_that_keeps_failing_stops_the_islands_promptly() {
    let (found, calls) = with_failing_saves(u64::MAX);
    let error = found.unwrap_err();
    assert!(matches!(error.error(), Error::Checkpoint { fault: CheckpointFault::Io(_), .. }));
    assert_eq!(error.outcome().unwrap().evaluations(), calls);
    assert!(calls < 1_100, "{calls} calls");
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(tag = "shape")]
enum Shape {
    Circle { radius: usize },
}

struct Shapes;

impl SearchSpace for Shapes {
    type Point = Shape;
    type Move = ();
    type Memory = ();

    fn size(&self) -> usize {
        1
    }
    fn sample(&self, rng: &mut Rng) -> Shape {
        Shape::Circle { radius: 1 + rng.below(9) }
    }
    fn draw_move(&self, _: &Shape, (): &mut (), _: &mut Rng) {}
    fn apply(&self, _: &mut Shape, (): &mut ()) {}
    fn undo(&self, _: &mut Shape, (): &mut ()) {}
}

#[test]
fn a_point_that_could_never_be_loaded_is_found_at_its_first_save() {
    let (folder, calls) = (tempfile::tempdir().unwrap(), AtomicU64::new(0));
    let radius = |Shape::Circle { radius }: &Shape| {
        calls.fetch_add(1, Relaxed);
        std::thread::sleep(Duration::from_millis(5));
        *radius
    };
    let search = Search::new(radius, Shapes, RandomSearch::default()).max_evaluations(10_000);
    let error = search.checkpoint(folder.path().join("run"), Duration::ZERO).run().unwrap_err();
    assert!(matches!(
        error.error(),
        Error::Checkpoint { fault: CheckpointFault::Unreadable(_), .. }
    ));
    assert!(error.outcome().is_some() && calls.into_inner() < 10_000);
}
