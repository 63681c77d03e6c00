//! Visiting every variable in turn.

use crate::Rng;

/// A cycle through the variables in steps of a random stride. Random draws would try some variables
/// several times before they came to others.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Sweep {
    size: usize,
    cursor: usize,
    stride: usize,
}

fn are_coprime(a: usize, b: usize) -> bool {
    if b == 0 { a == 1 } else { are_coprime(b, a % b) }
}

impl Sweep {
    /// The next of so many variables, of which there must be one.
    #[inline]
    pub fn next(&mut self, size: usize, rng: &mut Rng) -> usize {
        if self.size != size {
            self.begin(size, rng);
        }
        let ahead = self.cursor + self.stride;
        self.cursor = if ahead >= size { ahead - size } else { ahead };
        self.cursor
    }

    #[cold]
    fn begin(&mut self, size: usize, rng: &mut Rng) {
        let stride = (1 + rng.below(size)..size).find(|&stride| are_coprime(stride, size));
        *self = Self { size, cursor: rng.below(size), stride: stride.unwrap_or(1) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_meets_every_variable_once() {
        let (mut sweep, rng) = (Sweep::default(), &mut Rng::new(0));
        for size in (1..60).rev() {
            let mut met = Vec::from_iter((0..size).map(|_| sweep.next(size, rng)));
            met.sort_unstable();
            assert!(met.into_iter().eq(0..size), "{size}");
        }
    }
}
