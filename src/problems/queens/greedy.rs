//! A nearly solved board in linear time, after the first phase of Sosic and Gu's QS4.

use crate::Rng;

/// With this many draws a queen, all but a few dozen rows find a safe column at any size.
const DRAWS_PER_QUEEN: f64 = 3.08;

/// A bit per diagonal, so that even ten million queens stay in the cache.
struct Taken(Vec<u64>);

impl Taken {
    fn contains(&self, line: usize) -> bool {
        self.0[line / 64] >> (line % 64) & 1 == 1
    }

    fn insert(&mut self, line: usize) {
        self.0[line / 64] |= 1 << (line % 64);
    }
}

pub(super) fn board(size: usize, rng: &mut Rng) -> Vec<usize> {
    let mut board: Vec<_> = (0..size).collect();
    let mut taken = Taken(vec![0; size / 16 + 1]);
    let mut row = 0;
    for _ in 0..(DRAWS_PER_QUEEN * size as f64) as usize {
        if row == size {
            break;
        }
        let unused = row + rng.below(size - row);
        let (rising, falling) = (row + board[unused], 3 * size + row - board[unused]);
        if !(taken.contains(rising) | taken.contains(falling)) {
            taken.insert(rising);
            taken.insert(falling);
            board.swap(row, unused);
            row += 1;
        }
    }
    rng.shuffle(&mut board[row..]);
    board
}
