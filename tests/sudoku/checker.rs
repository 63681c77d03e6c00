//! Judges a solution by the rules alone, with no code from the library.

/// Whether `grid` keeps the givens of `puzzle` and has each digit once per row, column and box.
pub fn solves(puzzle: &[u8], grid: &[u8]) -> bool {
    let side = puzzle.len().isqrt();
    let order = side.isqrt();
    let is_complete = |position: &dyn Fn(usize) -> (usize, usize)| {
        let mut digits: Vec<usize> =
            (0..side).map(position).map(|(row, column)| grid[row * side + column].into()).collect();
        digits.sort_unstable();
        digits.into_iter().eq(1..=side)
    };
    grid.len() == puzzle.len()
        && puzzle.iter().zip(grid).all(|(&given, &digit)| given == 0 || given == digit)
        && (0..side).all(|unit| {
            is_complete(&|k| (unit, k))
                && is_complete(&|k| (k, unit))
                && is_complete(&|k| {
                    (unit / order * order + k / order, unit % order * order + k % order)
                })
        })
}
