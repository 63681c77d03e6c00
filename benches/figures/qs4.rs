//! Sosic and Gu's QS4, the yardstick for N-Queens: a solver that can do nothing else.
//!
//! It is tuned as a rival would be. Columns take 32 bits, a diagonal takes one, and the queens that
//! the first phase leaves over stay off the board until they fit, so no counters are needed.

use microbat::Rng;

const DRAWS_PER_QUEEN: f64 = 3.08;

struct Diagonals {
    size: usize,
    taken: Vec<u64>,
}

impl Diagonals {
    fn through(&self, row: usize, column: u32) -> [usize; 2] {
        [row + column as usize, 3 * self.size + row - column as usize]
    }

    fn toggle(&mut self, row: usize, column: u32) {
        for line in self.through(row, column) {
            self.taken[line / 64] ^= 1 << (line % 64);
        }
    }

    /// Places a queen, if both of its diagonals are free.
    fn place(&mut self, row: usize, column: u32) -> bool {
        let [rising, falling] =
            self.through(row, column).map(|line| self.taken[line / 64] >> (line % 64));
        let free = (rising | falling) & 1 == 0;
        if free {
            self.toggle(row, column);
        }
        free
    }

    /// Places the queen of `row` by trading columns with the placed one of `partner`, if both fit.
    fn trade(&mut self, board: &mut [u32], row: usize, partner: usize) -> bool {
        self.toggle(partner, board[partner]);
        if self.place(row, board[partner]) {
            if self.place(partner, board[row]) {
                board.swap(row, partner);
                return true;
            }
            self.toggle(row, board[partner]);
        }
        self.toggle(partner, board[partner]);
        false
    }
}

/// The column of each row's queen, for at least 4 queens.
pub fn solve(size: usize, seed: u64) -> Vec<u32> {
    let mut rng = Rng::new(seed);
    loop {
        if let Some(board) = attempt(size, &mut rng) {
            return board;
        }
    }
}

fn attempt(size: usize, rng: &mut Rng) -> Option<Vec<u32>> {
    let mut board: Vec<u32> = (0..size as u32).collect();
    let mut diagonals = Diagonals { size, taken: vec![0; size / 16 + 1] };
    let mut placed = 0;
    for _ in 0..(DRAWS_PER_QUEEN * size as f64) as usize {
        let unused = placed + rng.below(size - placed);
        if diagonals.place(placed, board[unused]) {
            board.swap(placed, unused);
            placed += 1;
            if placed == size {
                break;
            }
        }
    }
    for row in placed..size {
        let fits = diagonals.place(row, board[row])
            || (0..size).any(|_| diagonals.trade(&mut board, row, rng.below(row)));
        if !fits {
            return None;
        }
    }
    Some(board)
}
