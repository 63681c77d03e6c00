//! The numbers that a model counts in.

use std::fmt::Display;

use crate::Direction;
use crate::cost::{Criterion, Violation};

/// The type of a [`Model`](super::Model)'s costs, weights and amounts: `i64`, `i128` or `f64`.
pub trait Number: Violation + Criterion + Display + Checked {}

/// Arithmetic that gives `None` for a result that the type cannot hold.
pub trait Checked: num_traits::NumAssign + num_traits::AsPrimitive<f64> {
    fn whole(count: i64) -> Self;
    /// The largest that the type holds.
    fn largest() -> Self;
    fn plus(self, other: Self) -> Option<Self>;
    fn minus(self, other: Self) -> Option<Self>;
    fn times(self, other: Self) -> Option<Self>;
}

macro_rules! checked {
    ($number:ty, $plus:expr, $minus:expr, $times:expr) => {
        impl Number for $number {}

        impl Checked for $number {
            fn whole(count: i64) -> Self {
                count as Self
            }
            fn largest() -> Self {
                Self::MAX
            }
            #[inline]
            fn plus(self, other: Self) -> Option<Self> {
                $plus(self, other)
            }
            #[inline]
            fn minus(self, other: Self) -> Option<Self> {
                $minus(self, other)
            }
            #[inline]
            fn times(self, other: Self) -> Option<Self> {
                $times(self, other)
            }
        }
    };
}
checked!(i64, i64::checked_add, i64::checked_sub, i64::checked_mul);
checked!(i128, i128::checked_add, i128::checked_sub, i128::checked_mul);
checked!(f64, |a, b| finite(a + b), |a, b| finite(a - b), |a, b| finite(a * b));

fn finite(number: f64) -> Option<f64> {
    number.is_finite().then_some(number)
}

/// The larger of two numbers, of which neither is NaN.
#[inline(always)]
pub fn max<N: Number>(a: N, b: N) -> N {
    if a > b { a } else { b }
}

#[inline(always)]
pub fn min<N: Number>(a: N, b: N) -> N {
    if a < b { a } else { b }
}

/// [`HARD`] or [`SOFT`].
pub type Level = usize;
pub const HARD: Level = 0;
pub const SOFT: Level = 1;

/// How good a change is, level by level: lower is better.
pub type Rank = [f64; 2];

/// A cost, or a change in cost, at each level.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Costs<N>(pub [N; 2]);

impl<N: Number> Costs<N> {
    #[inline]
    pub fn add(&mut self, level: Level, cost: N) -> Option<()> {
        // Indexing would keep the pair out of registers.
        let [hard, soft] = &mut self.0;
        if level == HARD {
            *hard = hard.plus(cost)?
        } else {
            *soft = soft.plus(cost)?
        }
        Some(())
    }

    #[inline]
    pub fn plus(self, other: Self) -> Option<Self> {
        Some(Self([self.0[HARD].plus(other.0[HARD])?, self.0[SOFT].plus(other.0[SOFT])?]))
    }

    #[inline]
    pub fn minus(self, other: Self) -> Option<Self> {
        Some(Self([self.0[HARD].minus(other.0[HARD])?, self.0[SOFT].minus(other.0[SOFT])?]))
    }

    pub fn rank(self, direction: Direction) -> Rank {
        let [hard, soft] = self.0.map(N::as_);
        [hard, if direction == Direction::Maximize { -soft } else { soft }]
    }
}
