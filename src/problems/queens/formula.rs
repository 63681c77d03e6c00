//! A solution by formula.

use crate::{Error, MAX_SIZE, Result};

/// A solved board of any size, with no search, by the formulas of Hoffman, Loessi and Moore (1969).
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::{Queens, closed_form};
///
/// assert_eq!(closed_form(4)?, [1, 3, 0, 2]);
/// let queens = Queens::new(1_000);
/// let outcome = queens.search(Hybrid::default()).start_from([closed_form(1_000)?]).run()?;
/// assert_eq!((outcome.cost(), outcome.evaluations()), (0, 1));
/// # Ok::<(), microbat::Error>(())
/// ```
///
/// # Errors
/// [`Error::Setting`] for 2 and 3, which have no solution, and above [`MAX_SIZE`].
pub fn closed_form(size: usize) -> Result<Vec<usize>> {
    if size > MAX_SIZE || size == 2 || size == 3 {
        let expected = format!("0, 1, or from 4 to {MAX_SIZE}: 2 and 3 have no solution");
        return Err(Error::setting("size", size, expected));
    }
    let (even, half) = (size - size % 2, size / 2);
    let shifted = |row: usize| (2 * row + half - 1) % even;
    let column = |row: usize| match (even % 6 == 2, row < half) {
        // An odd board is the even one with a queen added in the corner.
        _ if row == even => row,
        (false, true) => 2 * row + 1,
        (false, false) => 2 * (row - half),
        (true, true) => shifted(row),
        (true, false) => even - 1 - shifted(even - 1 - row),
    };
    Ok((0..size).map(column).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::queens::attacks;
    use crate::{PermutationSpace, SearchSpace};

    #[test]
    fn every_size_with_a_solution_is_solved() {
        for size in (0..=1).chain(4..=1_000) {
            let board = closed_form(size).unwrap();
            assert_eq!((PermutationSpace::new(size).fault(&board), attacks(&board)), (None, 0));
        }
        assert!([2, 3, MAX_SIZE + 1].into_iter().all(|size| closed_form(size).is_err()));
    }
}
