//! An objective that rewrites its points, with checkpoints, threads, warm starts and `keep_best`.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use microbat::prelude::*;
use microbat::problems::queens::attacks;
use microbat::{CheckpointFault, Error, Resumed};

const SIZE: usize = 24;

type Improve<'a> = &'a (dyn Fn(&mut [usize]) -> usize + Sync);
type Found = Outcome<[usize], usize>;

/// Makes the first swap of neighbours that gains, so that a second call often gains again.
fn swap_once(board: &mut [usize]) -> usize {
    let before = attacks(board);
    for row in 1..board.len() {
        board.swap(row - 1, row);
        if attacks(board) < before {
            break;
        }
        board.swap(row - 1, row);
    }
    attacks(board)
}

/// Moves the first queen to the end, which is as likely to do harm as good.
fn rotate(board: &mut [usize]) -> usize {
    board.rotate_left(1);
    attacks(board)
}

fn search(improve: Improve<'_>) -> Search<Improving<Improve<'_>>, PermutationSpace, Hybrid> {
    let search =
        Search::new(Improving::new(improve), PermutationSpace::new(SIZE), Hybrid::default());
    search.seed(1).keep_going().max_evaluations(400).keep_best(5)
}

/// All that must not depend on how the search was run, once each cost has been recounted.
fn facts(outcome: &Found) -> String {
    assert_eq!(attacks(outcome.best()), outcome.cost());
    for solution in outcome.solutions().iter().chain(outcome.log()) {
        assert_eq!(Some(attacks(solution.point())), solution.cost());
    }
    assert!(!outcome.saw_noise());
    format!(
        "{:?}",
        (outcome.solutions(), outcome.history(), outcome.evaluations(), outcome.moves())
    )
}

/// A sitting that is cancelled after so many calls, and the calls that it has made for the search.
fn sitting(improve: Improve<'_>, file: &Path, threads: usize, length: u64) -> (Found, u64) {
    let (cancel, calls) = (Cancel::new(), AtomicU64::new(0));
    let counted = |board: &mut [usize]| {
        if calls.fetch_add(1, Relaxed) >= length {
            cancel.cancel();
        }
        improve(board)
    };
    let search = search(&counted).threads(threads).batch(4).cancel_with(&cancel);
    let outcome = search.checkpoint(file, Duration::MAX).run().unwrap();
    let made = calls.load(Relaxed) - outcome.resume_evaluations();
    (outcome, made)
}

#[test]
fn a_resumed_search_is_the_unbroken_one_and_makes_no_call_twice() {
    for (improve, threads) in [(&swap_once as Improve, 1), (&swap_once, 3), (&rotate, 1)] {
        let unbroken = search(improve).batch(4).run().unwrap();
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("run");
        let sittings =
            [2, 40, 170, u64::MAX].map(|length| sitting(improve, &file, threads, length));
        for (outcome, _) in &sittings[..3] {
            facts(outcome);
            assert_eq!(outcome.stop_reason(), StopReason::Cancelled);
        }
        assert_eq!(sittings[3].0.resumed(), Some(Resumed::WithState));
        assert_eq!(facts(&sittings[3].0), facts(&unbroken));
        assert_eq!(sittings.iter().map(|(_, calls)| calls).sum::<u64>(), 400);
    }
}

#[test]
fn a_round_that_cannot_be_played_again_keeps_its_rewritten_points() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run");
    let (first, _) = sitting(&swap_once, &file, 1, 30);
    let other_batch = search(&swap_once).batch(3).checkpoint(&file, Duration::MAX).run().unwrap();
    facts(&other_batch);
    assert!(other_batch.history().starts_with(first.history()));
}

#[test]
fn a_checkpoint_notices_a_change_in_the_cost_of_its_best_point_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run");
    let (first, _) = sitting(&swap_once, &file, 1, 200);
    let changed = |board: &mut [usize]| swap_once(board) + usize::from(board == first.best());
    let error = search(&changed).checkpoint(&file, Duration::MAX).start().unwrap_err();
    let Error::Checkpoint { fault, .. } = error else { panic!("{error}") };
    assert!(matches!(fault, CheckpointFault::Mismatch { what: "objective", .. }));
}

#[test]
fn warm_starts_are_rewritten_whether_or_not_their_costs_are_known() {
    let start = Vec::from_iter(0..SIZE);
    let mut expected = start.clone();
    swap_once(&mut expected);
    let once = || search(&swap_once).max_evaluations(1);
    let known = [(start.clone(), attacks(&start))];
    for search in [once().start_from([start.clone()]), once().start_from_known(known)] {
        let outcome = search.log_evaluations().run().unwrap();
        facts(&outcome);
        assert_eq!(outcome.best(), expected);
    }
}

#[test]
fn a_walk_goes_on_from_the_rewritten_point() {
    // Only the rewriting of one point after another can lead this far.
    let count = Improving::new(|genes: &mut [i64]| {
        genes[1] = (genes[1] + 1).min(100);
        if genes[1] > genes[0] + 1 {
            1_000
        } else {
            genes[0] = genes[1];
            -genes[0]
        }
    });
    let search = Search::new(count, IntegerSpace::new(vec![0..=100; 20]), Hybrid::default());
    let outcome = search.seed(1).start_from([[0; 20]]).max_evaluations(150).run().unwrap();
    assert_eq!(outcome.cost(), -100);
}

#[test]
fn an_observer_and_all_cores_see_true_costs() {
    let watched = search(&rotate).max_evaluations(20_000).all_cores().observe(|progress| {
        assert_eq!(progress.cost(), progress.best().map(attacks));
    });
    facts(&watched.log_evaluations().run().unwrap());
}

#[test]
fn noise_is_still_noticed() {
    let calls = AtomicU64::new(0);
    let drifting = |board: &mut [usize]| {
        board.sort_unstable();
        calls.fetch_add(1, Relaxed) as usize
    };
    assert!(search(&drifting).run().unwrap().saw_noise());
}
