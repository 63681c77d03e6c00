//! Pricing a swap of two queens in constant time.

use crate::{PermutationMove, PermutationSpace, Rng, Tracker};

/// Suggestions come from this many of the latest suspects, whose diagonals are still in the cache.
const RECENT: usize = 16;

/// A row is listed each time that it moves into an attack, so past this the list is made afresh.
fn most_suspects(size: usize) -> usize {
    16 * size.max(1_000)
}

#[derive(Default)]
pub(super) struct Diagonals {
    /// The queens on each rising diagonal, and then on each falling one.
    queens: Vec<u32>,
    /// Rows that were attacked when last moved. Of any two queens that clash, one is here.
    suspects: Vec<u32>,
}

#[inline]
fn through(size: usize, row: usize, column: usize) -> [usize; 2] {
    [row + column, 3 * size + row - column]
}

impl Diagonals {
    #[inline]
    fn place(&mut self, size: usize, row: usize, column: usize) {
        let [rising, falling] = through(size, row, column);
        if self.queens[rising] | self.queens[falling] > 0 {
            self.suspects.push(row as u32);
        }
        self.queens[rising] += 1;
        self.queens[falling] += 1;
    }
}

impl Tracker<PermutationSpace, usize> for Diagonals {
    #[inline]
    fn reset(&mut self, board: &[usize]) {
        *self = Self { queens: vec![0; 4 * board.len()], suspects: Vec::new() };
        for (row, &column) in board.iter().enumerate() {
            self.place(board.len(), row, column);
        }
    }

    #[inline]
    fn peek(&mut self, board: &[usize], attacks: &usize, step: &PermutationMove) -> Option<usize> {
        let PermutationMove::Swap(a, b) = *step else { return None };
        if a == b {
            return Some(*attacks);
        }
        let lines = |row, from: usize| through(board.len(), row, board[from]);
        let (old, new) = ([lines(a, a), lines(b, b)], [lines(a, b), lines(b, a)]);
        let (mut lost, mut gained) = (0, 0);
        for slope in 0..2 {
            let on = |line: [usize; 2]| self.queens[line[slope]] as usize;
            // If the two queens share a line, that pair is in both counts or in neither.
            lost += on(old[0]) + on(old[1]) - 2 - usize::from(old[0][slope] == old[1][slope]);
            gained += on(new[0]) + on(new[1]) + usize::from(new[0][slope] == new[1][slope]);
        }
        Some(attacks + 2 * gained - 2 * lost)
    }

    #[inline]
    fn commit(&mut self, board: &[usize], step: &PermutationMove) {
        let PermutationMove::Swap(a, b) = *step else { return };
        if self.suspects.len() > most_suspects(board.len()) {
            self.reset(board);
        }
        if a != b {
            for line in [a, b].into_iter().flat_map(|row| through(board.len(), row, board[row])) {
                self.queens[line] -= 1;
            }
            self.place(board.len(), a, board[b]);
            self.place(board.len(), b, board[a]);
        }
    }

    #[inline]
    fn suggest(&mut self, board: &[usize], step: &mut PermutationMove, rng: &mut Rng) -> bool {
        while !self.suspects.is_empty() {
            let index = self.suspects.len() - 1 - rng.below(self.suspects.len().min(RECENT));
            let row = self.suspects[index] as usize;
            if through(board.len(), row, board[row]).iter().any(|&line| self.queens[line] > 1) {
                let other = rng.below(board.len() - 1);
                *step = PermutationMove::Swap(row, other + usize::from(other >= row));
                return true;
            }
            self.suspects.swap_remove(index);
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::queens::attacks;

    #[test]
    fn a_long_walk_keeps_few_suspects_and_its_prices_right() {
        let (mut tracker, mut rng) = (Diagonals::default(), Rng::new(1));
        let mut board: Vec<_> = (0..12).collect();
        let mut cost = attacks(&board);
        tracker.reset(&board);
        for _ in 0..100_000 {
            let (a, b) = (rng.below(12), rng.below(12));
            cost = tracker.peek(&board, &cost, &PermutationMove::Swap(a, b)).unwrap();
            tracker.commit(&board, &PermutationMove::Swap(a, b));
            board.swap(a, b);
            assert!(tracker.suspects.len() <= most_suspects(12) + 2);
        }
        assert_eq!(cost, attacks(&board));
    }
}
