//! Puzzles made for these tests. The 9x9 ones were checked by exhaustive backtracking.

use microbat::problems::sudoku::Sudoku;

/// Has one solution. Naked singles leave 57 cells empty, and hidden singles 53.
pub const HARD: &str =
    "..7..5.......7.4..2.14...8..1..3.....6.5..3.....2...94..9.......3571..4......38..";
pub const HARD_SOLVED: &str =
    "487325961693178452251496783514839276962547318378261594729684135835712649146953827";

/// Has no solution, and singles do not show it.
pub const SUBTLY_IMPOSSIBLE: &str =
    "3.7..5.......7.4..2.14...8..1..3.....6.5..3.....2...94..9.......3571..4......38..";

/// No two givens clash, but nothing fits the third cell.
pub const PLAINLY_IMPOSSIBLE: &str = "12....3...4.....";

pub fn digits(text: &str) -> Vec<u8> {
    text.chars().map(|symbol| symbol.to_digit(10).unwrap_or(0) as u8).collect()
}

pub fn puzzle(text: &str) -> Sudoku {
    Sudoku::from_cells(digits(text)).unwrap()
}

/// A solvable puzzle in which about `percent` of the cells are given.
pub fn patterned(order: usize, percent: u64) -> Sudoku {
    let side = order * order;
    let mut state = 1u64;
    let cells = (0..side * side).map(|cell| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let (row, column) = (cell / side, cell % side);
        let digit = (row % order * order + row / order + column) % side + 1;
        if (state >> 33) % 100 < percent { digit as u8 } else { 0 }
    });
    Sudoku::from_cells(cells.collect()).unwrap()
}
