//! Costs: their order, direction, gaps and NaN.

mod constrained;
mod primitive;
mod score;

use std::cmp::Ordering;
use std::fmt::Debug;

pub use constrained::{Constrained, Violation};
pub use score::Score;

/// Whether lower or higher costs are better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub enum Direction {
    /// Lower is better.
    #[default]
    Minimize,
    /// Higher is better.
    Maximize,
}

impl Direction {
    /// Turns the natural order of two costs into one where the better is `Less`.
    #[inline]
    fn orient(self, order: Ordering) -> Ordering {
        match self {
            Self::Minimize => order,
            Self::Maximize => order.reverse(),
        }
    }
}

/// How good a point is.
///
/// Integers, floats, [`Duration`](std::time::Duration), tuples of up to four costs (compared in
/// order) and [`Reverse`](std::cmp::Reverse) of a cost (which runs against the direction) are costs.
///
/// ```
/// use microbat::Cost;
/// use microbat::extend::Gap;
///
/// #[derive(Clone, Debug, PartialEq, PartialOrd)]
/// struct Cents(i64);
///
/// impl Cost for Cents {
///     const EXACT: bool = true;
///
///     fn gap(&self, other: &Self) -> Gap {
///         self.0.gap(&other.0)
///     }
///     fn plot_value(&self) -> f64 {
///         self.0 as f64 / 100.0
///     }
/// }
/// assert_eq!(Cents(250).gap(&Cents(200)).size, 50.0);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a cost",
    note = "a cost is an integer, a float, a `Duration`, a `Constrained` or a tuple of them",
    note = "instead of a `bool`, count what is wrong; instead of an `Option`, return a `Result`"
)]
pub trait Cost: Clone + Debug + PartialOrd + Send + Sync + 'static {
    /// How many parts are compared, one after another.
    const LEVELS: usize = 1;

    /// Whether sums are free of rounding. If not, a tracked cost is recounted now and then.
    const EXACT: bool = false;

    /// The level at which two costs first differ, and by how much.
    fn gap(&self, other: &Self) -> Gap;

    /// One number that stands for this cost in plots and tables. It never steers a search.
    fn plot_value(&self) -> f64;

    /// `Less` if this cost is the better in `direction`. Neither cost is NaN.
    #[inline]
    fn rank(&self, other: &Self, direction: Direction) -> Ordering {
        direction.orient(self.partial_cmp(other).unwrap_or(Ordering::Equal))
    }

    /// Whether any part is NaN. Such a cost ranks last in both directions.
    #[inline]
    fn is_nan(&self) -> bool {
        self.partial_cmp(self).is_none()
    }

    /// Whether the point meets every constraint. An infeasible cost never meets a target.
    fn is_feasible(&self) -> bool {
        true
    }

    /// Whether no better cost can exist in `direction`, which ends a search.
    fn is_ideal(&self, _direction: Direction) -> bool {
        false
    }
}

/// The difference between two costs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Gap {
    /// The first part that differs, from 0; the last part if none does.
    pub level: usize,
    /// The absolute difference there, subtracted in the cost's own type.
    pub size: f64,
    /// How much of `size` one rounding could explain; 0 for exact costs.
    pub rounding: f64,
}

impl Gap {
    /// An exact difference of this absolute size, at level 0.
    #[inline]
    pub fn new(size: f64) -> Self {
        Self { level: 0, size, rounding: 0.0 }
    }

    /// The same difference, for a cost that follows `levels` others.
    #[inline]
    #[must_use]
    pub fn after(self, levels: usize) -> Self {
        Self { level: self.level + levels, ..self }
    }

    /// Whether it is more than this many roundings could explain.
    #[inline]
    pub(crate) fn exceeds_roundings(self, roundings: f64) -> bool {
        self.size > self.rounding * roundings
    }
}
