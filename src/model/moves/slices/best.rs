//! Keeping the best of some candidates.

use crate::Rng;
use crate::model::number::Rank;

/// The item of least rank so far, and a random one of equals.
pub struct Best<T> {
    pub rank: Rank,
    pub item: Option<T>,
    ties: usize,
}

impl<T> Default for Best<T> {
    fn default() -> Self {
        Self { rank: [f64::INFINITY; 2], item: None, ties: 0 }
    }
}

impl<T> Best<T> {
    #[inline]
    pub fn offer(&mut self, rank: Rank, item: T, rng: &mut Rng) {
        if rank[0] <= self.rank[0] && rank <= self.rank {
            self.ties = if rank == self.rank { self.ties + 1 } else { 1 };
            if self.ties == 1 || rng.below(self.ties) == 0 {
                self.rank = rank;
                self.item = Some(item);
            }
        }
    }
}
