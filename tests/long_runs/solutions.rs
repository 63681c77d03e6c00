//! The best few distinct solutions.

use std::collections::{BTreeSet, HashSet};
use std::sync::Mutex;

use microbat::prelude::*;
use microbat::problems::queens::attacks;

use crate::harness::{Plan, Probe, Subject, subjects};

#[test]
#[ignore = "slow unless optimised"]
fn all_92_boards_of_8_queens_are_collected_with_and_without_a_tracker() {
    for tracked in [false, true] {
        let plan = Plan { size: 8, keep: 100, budget: 1_000_000, ..Plan::default() };
        let solutions = Hybrid::default().run(&plan, &Probe::tracked(tracked)).summary().solutions;
        assert!(solutions.iter().all(|(board, cost)| attacks(board) == *cost));
        assert_eq!(solutions.iter().collect::<HashSet<_>>().len(), 100);
        assert_eq!(solutions.iter().take_while(|(_, cost)| *cost == 0).count(), 92);
    }
}

#[test]
fn a_tracked_descent_copies_a_few_points_a_round_and_not_one_a_gain() {
    let [none, one, five] = [0, 1, 5].map(|keep| {
        let plan = Plan { size: 5_000, keep, budget: 40_000, ..Plan::default() };
        let run = || drop(Hybrid::default().run(&plan, &Probe::tracked(true)).found.unwrap());
        allocation_counter::measure(run).bytes_total / (8 * 5_000)
    });
    // It gains some 3,000 times.
    assert!(one == none && five < none + 300, "{none}, {one} and {five} points");
}

#[test]
fn the_solutions_are_the_best_of_all_that_were_evaluated() {
    for (name, subject) in subjects() {
        let seen = Mutex::new(BTreeSet::new());
        let cost = &|board: &[usize], _| {
            let number = board.iter().fold(0, |number, digit| number * 10 + digit);
            seen.lock().unwrap().insert((number, board.to_vec()));
            Ok(number)
        };
        let plan = Plan { size: 9, keep: 20, batch: 4, ..Plan::default() };
        let solutions = subject.run(&plan, &Probe { cost, ..Probe::default() }).summary().solutions;
        let best = seen.into_inner().unwrap().into_iter().map(|(cost, board)| (board, cost));
        assert_eq!(solutions, best.take(20).collect::<Vec<_>>(), "{name}");
    }
}
