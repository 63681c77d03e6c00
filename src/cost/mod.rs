//! Costs: their order, direction, gaps and NaN.

mod columns;
mod constrained;
mod constraints;
mod estimate;
mod pareto;
mod primitive;
mod score;

use std::cmp::Ordering;
use std::fmt::{self, Debug};

pub use columns::Columns;
pub use constrained::Constrained;
pub use constraints::{Constraints, OnAverage, Violation};
pub use estimate::Estimate;
#[cfg(feature = "checkpoint")]
pub(crate) use estimate::{Moments, Supplement};
pub use pareto::{Criterion, MAX_OBJECTIVES, ObjectiveValue, Pareto};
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
    /// The factor that makes lower better.
    fn sign(self) -> f64 {
        f64::from(self.orient(Ordering::Greater) as i8)
    }

    /// Turns the natural order of two costs into one where the better is `Less`.
    fn orient(self, order: Ordering) -> Ordering {
        match self {
            Self::Minimize => order,
            Self::Maximize => order.reverse(),
        }
    }
}

/// How good a point is.
///
/// Integers, floats, [`Duration`](std::time::Duration), tuples of up to four costs and
/// [`Reverse`](std::cmp::Reverse) of a cost (which runs against the direction) are costs. A tuple is
/// compared in order, so its second part only breaks ties. To trade parts off, use [`Pareto`].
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
    note = "for several objectives, return `Pareto([a, b])`, with an array or a tuple but not a `Vec`",
    note = "instead of a `bool`, count what is wrong; instead of an `Option`, return a `Result`"
)]
pub trait Cost: Clone + Debug + PartialOrd + Send + Sync + 'static {
    /// How many parts are compared, one after another.
    const LEVELS: usize = 1;

    /// Whether sums are free of rounding. If not, a tracked cost is recounted now and then.
    const EXACT: bool = false;

    /// How many objectives are traded off: 1, unless this is or holds a [`Pareto`].
    const OBJECTIVES: usize = 1;

    /// For a cost that is a violation and a value, how many constraints that violation sums.
    const CONSTRAINTS: usize = 1;

    /// Whether those constraints are on the means of samples.
    #[doc(hidden)]
    const HAS_LIMITS_ON_MEANS: bool = false;

    /// The level at which two costs first differ, and by how much.
    fn gap(&self, other: &Self) -> Gap;

    /// One number that stands for this cost in plots and tables, in the same order as the costs. It
    /// also steers a search: it is the value of an objective of a [`Pareto`] and of a noisy sample,
    /// and the default stop measures a gain against it.
    fn plot_value(&self) -> f64;

    /// Writes this cost for a person to read, as in a [`Progress`](crate::Progress). By default that
    /// is its debug form.
    ///
    /// # Errors
    /// Those of the formatter.
    fn display(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Debug::fmt(self, f)
    }

    /// `Less` if this cost is the better in `direction`. Neither cost is NaN.
    ///
    /// It must be a total order. If two costs that `<` cannot compare tie here, as they do by
    /// default, the search ends with [`Error::Incomparable`](crate::Error::Incomparable).
    fn rank(&self, other: &Self, direction: Direction) -> Ordering {
        direction.orient(self.partial_cmp(other).unwrap_or(Ordering::Equal))
    }

    /// [`rank`](Self::rank) and [`gap`](Self::gap), but passing over any level before the last at
    /// which the costs differ only by rounding. Walks go by this, so that they do not give up much
    /// at one level for nothing at the one before.
    fn rank_past_rounding(&self, other: &Self, direction: Direction) -> (Ordering, Gap) {
        (self.rank(other, direction), self.gap(other))
    }

    /// `Less` if this cost dominates `other` in `direction`, and `None` if each is better in some
    /// objective. With one objective it is [`rank`](Self::rank). Neither cost is NaN.
    fn pareto_order(&self, other: &Self, direction: Direction) -> Option<Ordering> {
        Some(self.rank(other, direction))
    }

    /// One of its objectives. The index must be below [`OBJECTIVES`](Self::OBJECTIVES).
    fn objective_at(&self, _index: usize) -> ObjectiveValue<'_> {
        ObjectiveValue { value: self.plot_value(), is_reversed: false, exact: self }
    }

    /// For a cost that is a violation and a value: by how much each is worse than `other`'s, or
    /// negative if it is better. A walk may then trade one for the other.
    fn trade_off(&self, _other: &Self, _direction: Direction) -> Option<[f64; 2]> {
        None
    }

    /// For such a cost, the size of the violation.
    fn infeasibility(&self) -> f64 {
        0.0
    }

    /// For such a cost, one of its [`CONSTRAINTS`](Self::CONSTRAINTS). It is negative if it has slack.
    fn constraint(&self, _index: usize) -> f64 {
        self.infeasibility()
    }

    /// For such a cost, the violation in its own type, as the summary and CSV print it.
    fn exact_violation(&self) -> Option<Box<dyn Debug>> {
        None
    }

    /// The cost with this mean value and these first constraints, if it is the type of a [mean](crate::extend::Sample::Mean).
    #[doc(hidden)]
    fn from_means(_value: f64, _constraints: &[f64]) -> Option<Self> {
        None
    }

    /// Whether any part is NaN. Such a cost ranks last in both directions.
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

/// A branch on this constant is left out before it is compiled, which one on a comparison is not.
/// So a search for one objective does not pay for the code of fronts.
pub(crate) trait IsPareto: Cost {
    const IS_PARETO: bool = Self::OBJECTIVES > 1;
}

impl<C: Cost> IsPareto for C {}

/// Prints a cost by [`Cost::display`].
pub(crate) struct Displayed<'a, C>(pub &'a C);

impl<C: Cost> fmt::Display for Displayed<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display(f)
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
    pub fn new(size: f64) -> Self {
        Self { level: 0, size, rounding: 0.0 }
    }

    /// The same difference, for a cost that follows `levels` others.
    #[must_use]
    pub fn after(self, levels: usize) -> Self {
        Self { level: self.level + levels, ..self }
    }

    /// Whether it is more than this many roundings could explain.
    pub(crate) fn exceeds_roundings(self, roundings: f64) -> bool {
        self.size > self.rounding * roundings
    }
}

/// A level at which two costs are within this many roundings does not decide between them.
const IGNORED_ROUNDINGS: f64 = 4.0;

/// A checked float cost may be off by this many roundings: 1e-12 of an `f64`, 0.05% of an `f32`.
pub(crate) const TOLERATED_ROUNDINGS: f64 = 4096.0;

/// Whether two costs of one point differ by no more than rounding. A float that has fallen to
/// nearly nothing still carries the `coarsest` rounding of its past, which this keeps up to date.
pub(crate) fn agree<C: Cost>(a: &C, b: &C, coarsest: &mut f64) -> bool {
    if a.is_nan() || b.is_nan() {
        return a.is_nan() == b.is_nan();
    }
    let mut gap = a.gap(b);
    *coarsest = coarsest.max(gap.rounding);
    // Among several levels, a float that is exactly 0 shows only by a gap that is no whole number.
    if gap.rounding > 0.0 || C::LEVELS == 1 || gap.size.fract() > 0.0 {
        gap.rounding = *coarsest;
    }
    !gap.exceeds_roundings(TOLERATED_ROUNDINGS)
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::*;

    #[test]
    fn every_part_of_a_cost_is_displayed_plainly() {
        let cost = (Constrained::new(7.0, 0.25), Reverse(3), 1e-300);
        assert_eq!(Displayed(&cost).to_string(), "(7 (violation 0.25), 3, 1e-300)");
        assert_eq!(format!("{:.1}", Displayed(&Constrained::new(7.06, 0.0))), "7.1");
    }
}
