//! The values that one gene may take.

use rand::RngExt;

use crate::Rng;

/// Values in rising order. A *rank* is a position among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Values<'a> {
    /// All from the first to the second.
    Range(i64, i64),
    /// At least one, and none twice.
    List(&'a [i64]),
}

impl Values<'_> {
    /// The least value and the greatest.
    pub fn ends(self) -> (i64, i64) {
        (self.nth(0), self.nth(self.last_rank()))
    }

    /// The rank of the greatest value, which is one less than their number.
    #[inline]
    pub fn last_rank(self) -> u64 {
        match self {
            Self::Range(low, high) => high.abs_diff(low),
            Self::List(list) => list.len() as u64 - 1,
        }
    }

    /// The value of this `rank`.
    #[inline]
    pub fn nth(self, rank: u64) -> i64 {
        match self {
            Self::Range(low, _) => low.wrapping_add_unsigned(rank),
            Self::List(list) => list[rank as usize],
        }
    }

    /// The rank of `value`, if it is one of them.
    #[inline]
    pub fn rank(self, value: i64) -> Option<u64> {
        match self {
            Self::Range(low, high) => (low..=high).contains(&value).then(|| value.abs_diff(low)),
            Self::List(list) => list.binary_search(&value).ok().map(|rank| rank as u64),
        }
    }

    #[inline]
    pub fn contains(self, value: i64) -> bool {
        self.rank(value).is_some()
    }

    /// The value that is nearest to `wanted`, and the lower of two.
    pub fn nearest(self, wanted: i64) -> i64 {
        match self {
            Self::Range(low, high) => wanted.max(low).min(high),
            Self::List(list) => {
                let rank = list.partition_point(|&value| value < wanted);
                let (below, above) = (list[rank.saturating_sub(1)], list[rank.min(list.len() - 1)]);
                if wanted.abs_diff(below) <= wanted.abs_diff(above) { below } else { above }
            }
        }
    }

    /// A uniform value other than `value`, if there is one.
    #[inline]
    pub fn any_other(self, value: i64, rng: &mut Rng) -> i64 {
        let last = self.last_rank();
        match self.rank(value) {
            None => self.nth(rng.random_range(0..=last)),
            Some(_) if last == 0 => value,
            Some(own) => {
                let other = rng.random_range(0..last);
                self.nth(other + u64::from(other >= own))
            }
        }
    }

    /// The value that is `length` ranks to a random side of `value`, or else the last on that side.
    pub fn step_from(self, value: i64, length: u64, rng: &mut Rng) -> i64 {
        let (least, greatest) = self.ends();
        self.step(value, length, value == least || (value != greatest && rng.chance(0.5)))
    }

    /// The value that is `length` ranks above or below `value`, or else the last on that side.
    pub fn step(self, value: i64, length: u64, is_up: bool) -> i64 {
        let Some(rank) = self.rank(value) else { return self.nearest(value) };
        if is_up {
            self.nth(rank.saturating_add(length).min(self.last_rank()))
        } else {
            self.nth(rank.saturating_sub(length))
        }
    }
}
