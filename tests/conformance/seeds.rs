//! A seed fixes a search: in any process, on any number of threads, from release to release.

use std::process::Command;

use microbat::Rng;

use crate::harness::{Call, Case, Subject};
use crate::subjects;

fn many_ties() -> Case<'static> {
    Case { objective: &|call: &Call| Ok((call.miss / 4.0).floor()), ..Case::default() }
}

/// A hash of every point that a search visits, in order.
fn fingerprint(subject: &Subject, seed: u64) -> u32 {
    let calls =
        subject.run(&Case { seed: Some(seed), max_evaluations: Some(2_000), ..many_ties() }).calls;
    let genes = calls.iter().flat_map(|call| &call.genes);
    genes.fold(0, |hash, &gene| {
        (hash ^ (gene as f32).to_bits()).wrapping_mul(0x9e37_79b1).rotate_left(13)
    })
}

#[test]
fn a_seed_gives_the_same_search_in_another_process() {
    const CHILD: &str = "MICROBAT_TEST_CHILD";
    let ours: Vec<_> =
        subjects::chosen().map(|subject| [0, 7].map(|seed| fingerprint(&subject, seed))).collect();
    if std::env::var_os(CHILD).is_some() {
        return println!("{ours:?}");
    }
    assert!(ours.iter().all(|[zero, seven]| zero != seven));
    let child = Command::new(std::env::current_exe().unwrap())
        .args(["a_seed_gives_the_same_search_in_another_process", "--nocapture"])
        .env(CHILD, "1")
        .output();
    assert!(String::from_utf8(child.unwrap().stdout).unwrap().contains(&format!("{ours:?}")));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    for subject in subjects::chosen() {
        // A target that is met in the middle of a round.
        let target = subject.solve(&Case { batch: 8, ..many_ties() }).cost;
        for case in [
            Case { seed: Some(0), ..many_ties() },
            Case { seed: Some(7), tracked: true, ..many_ties() },
            Case { target: Some(target), ..many_ties() },
            Case { stall_limit: Some(90), ..many_ties() },
        ] {
            let on = |threads| subject.solve(&Case { threads, batch: 8, ..case.clone() });
            let alone = on(None);
            for threads in [1, 2, 8] {
                assert_eq!(on(Some(threads)), alone);
            }
        }
    }
}

#[test]
fn an_unseeded_search_reports_a_fresh_seed_that_repeats_it() {
    for subject in subjects::chosen() {
        let [first, second] = [None; 2].map(|seed| subject.solve(&Case { seed, ..many_ties() }));
        assert_ne!(first.seed, second.seed);
        assert_eq!(subject.solve(&Case { seed: Some(first.seed), ..many_ties() }), first);
    }
}

#[test]
fn the_random_stream_is_pinned() {
    let mut rng = Rng::new(7);
    let mut items = [0, 1, 2, 3, 4];
    rng.shuffle(&mut items);
    let draws = (rng.bits(), rng.below(1_000), rng.pair(10), rng.unit(), rng.normal());
    assert_eq!(items, [1, 3, 2, 4, 0]);
    assert_eq!(draws, (17776380574336353142, 465, (7, 2), 0.9823226512122432, 0.2938813744398718));
}

/// A change to any of these needs a new minor version.
#[test]
fn searches_are_pinned() {
    const GOLDEN: &[(&str, &str, u32)] = &[
        ("hybrid", "permutations", 4283400956),
        ("hybrid", "bits", 1691240959),
        ("classic hybrid", "permutations", 1275932932),
        ("classic hybrid", "bits", 1824818031),
        ("bat", "permutations", 4219278418),
        ("bat", "bits", 2940761161),
        ("genetic", "permutations", 1811814117),
        ("genetic", "bits", 3050102787),
        ("membrane", "permutations", 3461152142),
        ("membrane", "bits", 2530082990),
        ("annealing", "permutations", 1972342607),
        ("annealing", "bits", 3313206),
        ("tabu", "permutations", 2361719668),
        ("tabu", "bits", 537835005),
        ("ants", "permutations", 1000963324),
        ("random", "permutations", 3327892365),
        ("random", "bits", 1886758270),
        ("climber", "permutations", 2688334779),
        ("climber", "bits", 125554517),
    ];
    let (mut now, mut golden) = (Vec::new(), Vec::new());
    // An improving subject has the same names as a plain one, and rows of its own in `pinned.txt`.
    for subject in subjects::chosen().filter(Subject::checks_answer) {
        let is_its = |row: &&(&str, &str, _)| (row.0, row.1) == (subject.optimizer, subject.space);
        if let Some(&row) = GOLDEN.iter().find(is_its) {
            now.push((row.0, row.1, fingerprint(&subject, 7)));
            golden.push(row);
        }
    }
    assert_eq!(now, golden);
    assert!(now.len() >= if subjects::IS_THOROUGH { GOLDEN.len() } else { 1 });
}
