//! The moves on a permutation.

use crate::space::scramble;

/// A change to a permutation, in terms of positions.
///
/// A [`Tracker`](crate::Tracker) prices the variants that it can, and returns `None` for the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PermutationMove {
    /// The items at two positions trade places.
    Swap(usize, usize),
    /// The items in `start..end` are reversed: a tour's 2-opt move.
    Reverse {
        /// The first position.
        start: usize,
        /// One past the last position.
        end: usize,
    },
    /// The adjacent blocks `start..middle` and `middle..end` trade places. With a block of one
    /// item, this takes the item out and inserts it elsewhere.
    Rotate {
        /// The first position of the first block.
        start: usize,
        /// The first position of the second block.
        middle: usize,
        /// One past the last position of the second block.
        end: usize,
        /// Whether the items that were in the first block end up reversed.
        reverse_first: bool,
        /// Whether the items that were in the second block end up reversed.
        reverse_second: bool,
    },
}

impl Default for PermutationMove {
    /// A move that changes nothing.
    fn default() -> Self {
        Self::Reverse { start: 0, end: 0 }
    }
}

/// As the method of a slice, but quicker if one item passes the rest: that takes one copy, and no branch on
/// its direction.
#[inline(never)]
fn rotate_left(items: &mut [usize], by: usize) {
    let rest = items.len().saturating_sub(1);
    if rest == 0 || ((by != 1) & (by != rest)) {
        return items.rotate_left(by);
    }
    let goes_right = usize::from(by == 1);
    let item = items[(1 - goes_right) * rest];
    items.copy_within(goes_right..goes_right + rest, 1 - goes_right);
    items[goes_right * rest] = item;
}

impl PermutationMove {
    /// Takes the item at `from` out, and inserts it so that it stands at `to`.
    pub fn insert(from: usize, to: usize) -> Self {
        let (start, end) = (from.min(to), from.max(to) + 1);
        let middle = from + usize::from(from < to);
        Self::Rotate { start, middle, end, reverse_first: false, reverse_second: false }
    }

    /// Reverses the items from one position to another, both included.
    pub(crate) fn reverse_between(a: usize, b: usize) -> Self {
        Self::Reverse { start: a.min(b), end: a.max(b) + 1 }
    }

    #[inline(always)]
    pub(in crate::space) fn apply(self, items: &mut [usize]) {
        match self {
            Self::Swap(a, b) if a == b => {}
            Self::Swap(a, b) => items.swap(a, b),
            Self::Reverse { start, end } => items[start..end].reverse(),
            Self::Rotate { start, middle, end, reverse_first, reverse_second } => {
                if reverse_first {
                    items[start..middle].reverse();
                }
                if reverse_second {
                    items[middle..end].reverse();
                }
                rotate_left(&mut items[start..end], middle - start);
            }
        }
    }

    /// The positions in front of which the move cuts the order; one may be named twice.
    pub(in crate::space) fn seams(self) -> [usize; 4] {
        match self {
            Self::Swap(a, b) => [a, a + 1, b, b + 1],
            Self::Reverse { start, end } => [start, end, 0, 0],
            Self::Rotate { start, middle, end, .. } => [start, middle, end, 0],
        }
    }

    /// Names the move by the items that it cuts between or puts in place. That outlasts moves
    /// elsewhere, and is the same for the move that takes it back.
    #[inline]
    pub(in crate::space) fn key(self, items: &[usize]) -> u64 {
        let item = |position: usize| scramble(items.get(position).map_or(0, |&item| item + 1));
        let seam = |position: usize| item(position.wrapping_sub(1)).wrapping_add(item(position));
        let place = |position: usize| item(position) ^ scramble(!position);
        match self {
            Self::Swap(a, b) => place(a) ^ place(b),
            Self::Reverse { start, end } | Self::Rotate { start, end, .. } if end == start + 2 => {
                place(start) ^ place(start + 1)
            }
            Self::Reverse { start, end } => seam(start).wrapping_add(seam(end)),
            Self::Rotate { start, middle, end, reverse_first, reverse_second } => {
                let turned = u64::from(reverse_first) + u64::from(reverse_second);
                seam(start).wrapping_add(seam(middle)).wrapping_add(seam(end)) ^ turned
            }
        }
    }

    pub(in crate::space) fn inverse(self) -> Self {
        match self {
            Self::Swap(..) | Self::Reverse { .. } => self,
            Self::Rotate { start, middle, end, reverse_first, reverse_second } => Self::Rotate {
                start,
                middle: start + end - middle,
                end,
                reverse_first: reverse_second,
                reverse_second: reverse_first,
            },
        }
    }
}
