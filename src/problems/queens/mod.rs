//! N-Queens: place `n` queens on an `n` by `n` board so that none attacks another.
//!
//! A board is a slice that gives, for each row, the column of its queen, from 0. In a permutation
//! only diagonals can clash. Two queens on a line attack each other even with a third between them.

mod affine;
mod board;
mod count;
mod formula;
mod greedy;
mod tracker;

pub use affine::AffineClasses;
pub use board::Board;
pub use count::{attacking_pairs, attacks, fitness, non_attacking_pairs};
pub use formula::closed_form;

use crate::{Objective, PermutationSpace, Problem, Rng, Tracker};

/// N-Queens as a [`Problem`] that costs its [`attacks`]: each move is priced in constant time,
/// attacked queens are moved first, and the start is greedy.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::{Queens, attacks};
///
/// let outcome = Queens::new(10_000).search(Hybrid::default()).seed(1).run()?;
/// assert_eq!(attacks(outcome.best()), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Queens {
    size: usize,
    greedy_start: bool,
}

impl Queens {
    /// The problem of `size` queens. There is no solution for 2 or 3.
    pub fn new(size: usize) -> Self {
        Self { size, greedy_start: true }
    }

    /// Whether to start from a nearly solved board, built as in Sosic and Gu's QS4 (the default),
    /// or from a random one.
    #[must_use]
    pub fn greedy_start(self, greedy_start: bool) -> Self {
        Self { greedy_start, ..self }
    }
}

impl Objective<PermutationSpace> for Queens {
    type Output = usize;

    fn evaluate(&self, board: &[usize]) -> usize {
        attacks(board)
    }

    fn tracker(&self) -> Option<impl Tracker<PermutationSpace, usize>> {
        Some(tracker::Diagonals::default())
    }

    #[inline]
    fn construct(&self, space: &PermutationSpace, rng: &mut Rng) -> Option<Vec<usize>> {
        self.greedy_start.then(|| greedy::board(crate::SearchSpace::size(space), rng))
    }
}

impl Problem for Queens {
    type Space = PermutationSpace;

    fn space(&self) -> PermutationSpace {
        PermutationSpace::new(self.size)
    }

    fn target(&self) -> Option<usize> {
        Some(0)
    }
}
