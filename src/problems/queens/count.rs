//! The ways to score a board.

/// How many attackers each queen has, summed: twice the [attacking pairs](attacking_pairs), and
/// 0 for a solution. It takes linear time.
///
/// ```
/// use microbat::problems::queens::attacks;
///
/// assert_eq!(attacks(&[4, 6, 0, 3, 1, 7, 5, 2]), 0);
/// assert_eq!(attacks(&[0, 1, 2]), 6);
/// ```
pub fn attacks(board: &[usize]) -> usize {
    2 * attacking_pairs(board)
}

/// The pairs of queens that share a diagonal or, if the board is no permutation, a column.
pub fn attacking_pairs(board: &[usize]) -> usize {
    pairs_by_table(board).unwrap_or_else(|| pairs_by_sorting(board))
}

/// The textbook fitness, to be maximised: 28 for a solved board of 8.
pub fn non_attacking_pairs(board: &[usize]) -> usize {
    pairs_among(board.len()) - attacking_pairs(board)
}

/// The fitness that Al-Gburi, Naim and Boraik maximise: N²/2 minus the attacking pairs.
pub fn fitness(board: &[usize]) -> f64 {
    (board.len() as f64).powi(2) / 2.0 - attacking_pairs(board) as f64
}

fn pairs_among(queens: usize) -> usize {
    queens * queens.saturating_sub(1) / 2
}

/// Counts in a byte a line, which keeps large boards in the cache, and gives up on a board that
/// is wider than it is long.
fn pairs_by_table(board: &[usize]) -> Option<usize> {
    let size = board.len();
    let mut lines = vec![0u8; 5 * size];
    let mut crowded = std::collections::HashMap::new();
    let mut pairs = 0;
    for (row, &column) in board.iter().enumerate() {
        if column >= size {
            return None;
        }
        for line in [column, size + row + column, 4 * size + row - column] {
            pairs += usize::from(lines[line]);
            match lines[line].checked_add(1) {
                Some(count) => lines[line] = count,
                None => pairs += *crowded.entry(line).and_modify(|more| *more += 1).or_insert(0),
            }
        }
    }
    Some(pairs)
}

fn pairs_by_sorting(board: &[usize]) -> usize {
    let pairs_on_slope = |slope: i128| -> usize {
        let mut lines: Vec<_> =
            (0..).zip(board).map(|(row, &column)| column as i128 + slope * row).collect();
        lines.sort_unstable();
        lines.chunk_by(|a, b| a == b).map(|line| pairs_among(line.len())).sum()
    };
    [-1, 0, 1].into_iter().map(pairs_on_slope).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    fn pair_by_pair(board: &[usize]) -> usize {
        let clash = |a: usize, b: usize| [0, b - a].contains(&board[a].abs_diff(board[b]));
        (0..board.len()).map(|b| (0..b).filter(|&a| clash(a, b)).count()).sum()
    }

    #[test]
    fn any_slice_counts_as_it_does_pair_by_pair() {
        let mut rng = Rng::new(0);
        for size in (0..40).chain([700]) {
            for width in [1, size, size + 3] {
                let board: Vec<_> = (0..size).map(|_| rng.below(width)).collect();
                assert_eq!(attacking_pairs(&board), pair_by_pair(&board), "{board:?}");
            }
        }
        assert_eq!(attacking_pairs(&[usize::MAX, usize::MAX - 1]), 1);
    }

    #[test]
    fn published_solutions_score_as_solved() {
        let eight = [5, 7, 1, 4, 2, 8, 6, 3].map(|column| column - 1);
        assert_eq!((attacks(&eight), non_attacking_pairs(&eight), fitness(&eight)), (0, 28, 32.0));
        let twenty = [7, 4, 13, 8, 18, 5, 15, 19, 1, 3, 14, 9, 2, 12, 20, 17, 11, 6, 10, 16];
        assert_eq!(attacks(&twenty.map(|column| column - 1)), 0);
    }
}
