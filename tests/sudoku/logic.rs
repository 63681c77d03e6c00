//! The grid and the deterministic phase.

use microbat::problems::sudoku::Sudoku;

use crate::checker::solves;
use crate::fixtures::*;

#[test]
fn the_checker_refuses_each_kind_of_wrong_grid() {
    let empty = [0; 16];
    assert!(solves(&empty, &digits("1234341221434321")));
    assert!(!solves(&empty, &digits("1212343421214343")), "rows");
    assert!(!solves(&empty, &digits("1234341212343412")), "columns");
    assert!(!solves(&empty, &digits("1234234134124123")), "boxes");
    assert!(!solves(&empty, &digits("123434122143432.")), "an empty cell");
    assert!(!solves(&digits("2..............."), &digits("1234341221434321")), "a given");
}

#[test]
fn cells_must_make_a_legal_grid() {
    let refusal = |text| Sudoku::from_cells(digits(text)).unwrap_err().to_string();
    assert!(refusal("123").contains("3 long"));
    assert!(refusal("1....1..........").contains("two 1s in box 1"));
    assert!(refusal(".....5..........").contains("5 at row 2, column 2"));
    assert!(Sudoku::from_cells(vec![255; 16]).is_err());
}

#[test]
fn fill_keeps_givens_and_leaves_out_what_breaks_a_rule() {
    let filled = puzzle("1...............").fill(&[2, 1, 3, 3, 200, 4]);
    assert_eq!(filled.cells(), digits("1.3..4.........."));
    assert!(!filled.is_solved());
    assert!(puzzle(HARD).fill(&digits(HARD_SOLVED)).is_solved());
}

#[test]
fn deduction_places_naked_and_hidden_singles_and_never_guesses() {
    let deduced = puzzle(HARD).deduce().unwrap();
    assert_eq!(deduced.cells().iter().filter(|&&digit| digit == 0).count(), 53);
    assert!(solves(deduced.cells(), &digits(HARD_SOLVED)));
    assert_eq!(patterned(3, 0).deduce(), Some(patterned(3, 0)));
}

#[test]
fn deduction_finishes_well_filled_grids_of_every_order() {
    for order in 2..=6 {
        let puzzle = patterned(order, 65 + 5 * order as u64);
        assert!(!puzzle.is_solved());
        assert!(solves(puzzle.cells(), puzzle.deduce().unwrap().cells()), "order {order}");
    }
}

#[test]
fn deduction_reports_only_the_contradictions_that_it_reaches() {
    assert_eq!(puzzle(PLAINLY_IMPOSSIBLE).deduce(), None);
    assert!(!puzzle(SUBTLY_IMPOSSIBLE).deduce().unwrap().is_solved());
}
