//! The two spaces, and searches of them.

use microbat::prelude::*;
use microbat::problems::sudoku::{BoxSpace, Sudoku, SudokuSpace, clashes, empty_cells};

use crate::checker::solves;
use crate::fixtures::*;

#[test]
fn both_defaults_find_the_one_solution() {
    let puzzle = puzzle(HARD);
    for seed in 0..3 {
        let swarms = puzzle.search(MembranePso::default()).seed(seed).run().unwrap();
        let hybrid = puzzle.search(Hybrid::default()).seed(seed).run().unwrap();
        for outcome in [swarms, hybrid] {
            assert_eq!(outcome.best(), digits(HARD_SOLVED));
            assert_eq!((outcome.cost(), outcome.stop_reason()), (0, StopReason::Target));
        }
    }
}

#[test]
fn every_order_is_solved_from_few_givens_or_none() {
    for (order, percent) in [(2, 0), (3, 0), (3, 100), (4, 30), (5, 0), (6, 70)] {
        let puzzle = patterned(order, percent);
        let outcome = puzzle.search(MembranePso::default()).seed(1).run().unwrap();
        assert!(solves(puzzle.cells(), puzzle.fill(outcome.best()).cells()), "order {order}");
    }
}

#[test]
fn a_puzzle_with_no_solution_ends_unsolved() {
    for (text, reason) in
        [(PLAINLY_IMPOSSIBLE, StopReason::Exhausted), (SUBTLY_IMPOSSIBLE, StopReason::Stalled)]
    {
        let puzzle = puzzle(text);
        let outcome = puzzle.search(MembranePso::default()).seed(1).run().unwrap();
        assert_eq!(outcome.stop_reason(), reason);
        assert!(outcome.cost() > 0 && !puzzle.fill(outcome.best()).is_solved());
    }
}

#[test]
fn the_deterministic_phase_can_be_switched_off() {
    let puzzle = patterned(3, 80);
    assert_eq!(SudokuSpace::new(&puzzle).size(), 0);
    let space = SudokuSpace::new(&puzzle).deterministic_phase(false);
    assert_eq!(space.size(), empty_cells(puzzle.cells()));

    let open = patterned(3, 0);
    let mut rng = Rng::new(1);
    let mut gaps = |on| {
        let space = SudokuSpace::new(&open).deterministic_phase(on);
        (0..50).map(|_| empty_cells(&space.sample(&mut rng))).sum::<usize>()
    };
    assert!(5 * gaps(true) < gaps(false));
}

#[test]
fn the_plain_encoding_solves_an_easy_puzzle() {
    let puzzle = patterned(3, 55);
    let search = Search::new(clashes, BoxSpace::new(&puzzle), MembranePso::default());
    assert!(solves(puzzle.cells(), search.seed(1).run().unwrap().best()));
}

#[test]
fn clashes_count_missing_digits() {
    assert_eq!(clashes(&digits(HARD_SOLVED)), 0);
    assert_eq!(clashes(&digits("2134341221434321")), 2);
    assert_eq!(clashes(&digits("1212343412123434")), 16);
}

#[test]
fn the_plain_space_is_counted_and_sampled_whole() {
    let space = BoxSpace::new(&puzzle("1...3.1221434321"));
    assert_eq!(space.cardinality().exact(), Some(4));
    let mut rng = Rng::new(1);
    let seen: std::collections::BTreeSet<_> = (0..99).map(|_| space.sample(&mut rng)).collect();
    assert_eq!(seen.len(), 4);
}

/// Applies every operator, and hands each grid that comes of it to `check`.
fn exercise(space: &impl SearchSpace<Point = [u8]>, check: impl Fn(&[u8])) {
    let (mut rng, mut step) = (Rng::new(1), Default::default());
    for _ in 0..30 {
        let (first, second) = (space.sample(&mut rng), space.sample(&mut rng));
        let mut grid = first.clone();
        space.draw_move(&grid, &mut step, &mut rng);
        space.apply(&mut grid, &mut step);
        let moved = grid.clone();
        space.undo(&mut grid, &mut step);
        assert_eq!(grid, first);
        space.apply(&mut grid, &mut step);
        assert_eq!(grid, moved);
        space.approach(&mut grid, &second, 0.5, &mut rng);
        let child = space.crossover(&first, &second, &mut rng);
        for grid in [first, moved, grid, child] {
            assert_eq!(space.fault(&grid), None);
            check(&grid);
        }
    }
}

#[test]
fn operators_keep_the_givens_and_stay_in_their_space() {
    let impossible = [PLAINLY_IMPOSSIBLE, SUBTLY_IMPOSSIBLE].map(puzzle);
    for puzzle in impossible.into_iter().chain([patterned(2, 100), patterned(4, 40)]) {
        // `fill` drops a digit that clashes, and restores a given that has changed.
        let is_legal = |grid: &[u8]| assert_eq!(puzzle.fill(grid).cells(), grid);
        exercise(&SudokuSpace::new(&puzzle), is_legal);
        exercise(&SudokuSpace::new(&puzzle).deterministic_phase(false), is_legal);
        exercise(&BoxSpace::new(&puzzle), |grid| assert_eq!(empty_cells(grid), 0));
    }
}

#[test]
fn a_blend_follows_its_weights() {
    let (space, mut rng) = (SudokuSpace::new(&patterned(3, 0)), Rng::new(1));
    let (first, second) = (digits(HARD_SOLVED), patterned(3, 100).cells().to_vec());
    assert_eq!(space.blend(&[(&first, 0.0), (&second, 0.3)], &mut rng), second);
    let child = space.blend(&[(&first, 0.95), (&second, 0.05)], &mut rng);
    assert!(space.distance(&child, &first) < space.distance(&child, &second));
}

#[test]
fn a_start_outside_the_space_is_named() {
    let puzzle: Sudoku = puzzle("1...............");
    let (space, boxes) = (SudokuSpace::new(&puzzle), BoxSpace::new(&puzzle));
    assert_eq!(space.fault(&[1]).unwrap(), "its length is 1, not 16");
    assert_eq!(space.fault(&[0; 16]).unwrap(), "row 1, column 1 must hold 1");
    assert!(space.fault(&digits("1..1............")).unwrap().contains("two 1s in row 1"));
    assert_eq!(boxes.fault(&digits("1234341221434322")).unwrap(), "box 4 has no 1");
}
