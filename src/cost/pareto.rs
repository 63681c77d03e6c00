//! A cost of several objectives, none of which comes first.

use std::cmp::{Ordering, Reverse};
use std::fmt::{self, Debug};

use super::{Cost, Direction, Gap, TOLERATED_ROUNDINGS};

/// Several objectives to be traded off, with no weights or scales to give.
///
/// It holds an array, or a tuple of 2 to 8, of numbers or [`Duration`](std::time::Duration)s. All
/// run in the search's direction, except those in a [`Reverse`]. The answer is
/// [`Outcome::front`](crate::Outcome::front): the points that no other *dominates*, which is to be
/// as good in every objective and better in one. For hard constraints, put it inside a
/// [`Constrained`](crate::Constrained).
///
/// ```
/// use microbat::prelude::*;
/// use std::cmp::Reverse;
///
/// // Spend little, and get much.
/// let (prices, worths) = ([3, 4, 6], [2.0, 1.5, 5.0]);
/// let basket = |taken: &[bool]| {
///     let items = || (0..3).filter(|&item| taken[item]);
///     let price: u32 = items().map(|item| prices[item]).sum();
///     Pareto((price, Reverse(items().map(|item| worths[item]).sum::<f64>())))
/// };
/// let outcome = optimize(basket, BitstringSpace::new(3), Hybrid::default())?;
/// let costs = outcome.front().iter().flat_map(Solution::cost);
/// assert!(costs.map(|Pareto((price, _))| price).eq([0, 3, 6, 9, 13]));
/// # Ok::<(), microbat::Error>(())
/// ```
///
/// The operator `<` is dominance when minimising. [`Cost::rank`] compares the objectives in order,
/// so [`Outcome::best`](crate::Outcome::best) is the end of the front that is best in the first.
///
/// A `Pareto` cannot be a part of a tuple, which compares its parts in order:
///
/// ```compile_fail,E0080
/// use microbat::prelude::*;
///
/// optimize(|_: &[bool]| (0, Pareto([1, 2])), BitstringSpace::new(3), Hybrid::default());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Pareto<T>(pub T);

/// The most objectives of a [`Pareto`] array: 32.
pub const MAX_OBJECTIVES: usize = 32;

/// A cost that can be one objective of a [`Pareto`]: a single number, whose
/// [`plot_value`](Cost::plot_value) never falls as it rises. That value does steer the search.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be one objective of a `Pareto`",
    note = "an objective is an integer, a float, a `Duration` or a `Reverse` of one",
    note = "for constraints, write `Constrained::new(Pareto([a, b]), violation)`"
)]
pub trait Criterion: Cost {}

macro_rules! criteria {
    ($($number:ty)*) => { $(impl Criterion for $number {})* };
}
criteria!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 std::time::Duration);

impl<C: Criterion> Criterion for Reverse<C> {}

/// One objective of a cost, from [`Cost::objective_at`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ObjectiveValue<'a> {
    /// Its value; for a `Duration`, in seconds.
    pub value: f64,
    /// Whether it runs against the search's direction.
    pub is_reversed: bool,
    /// The value in its own type.
    pub exact: &'a dyn Debug,
}

impl ObjectiveValue<'_> {
    /// 1 if lower is better in a search in this `direction`, and otherwise -1.
    #[inline]
    pub(crate) fn sign(self, direction: Direction) -> f64 {
        if self.is_reversed == (direction == Direction::Maximize) { 1.0 } else { -1.0 }
    }
}

/// The dominance between two costs whose objectives are in these `orders`.
#[inline]
fn dominance(orders: impl IntoIterator<Item = Ordering>) -> Option<Ordering> {
    let note = |(better, worse), order: Ordering| (better | order.is_lt(), worse | order.is_gt());
    let (better, worse) = orders.into_iter().fold((false, false), note);
    (!(better && worse)).then(|| worse.cmp(&better))
}

/// The gap that rounding explains least.
fn plainest(gaps: impl IntoIterator<Item = Gap>) -> Gap {
    let key = |gap: &Gap| (gap.exceeds_roundings(TOLERATED_ROUNDINGS), gap.size);
    let plainer = |a: Gap, b: Gap| if key(&b) > key(&a) { b } else { a };
    gaps.into_iter().reduce(plainer).unwrap_or_default()
}

/// The methods of a `Pareto`. `$each!(a, b, f)` gives `f` of each pair of their objectives.
macro_rules! pareto_methods {
    ($each:ident $($index:tt)*) => {
        fn gap(&self, other: &Self) -> Gap {
            plainest($each!(self, other, |a, b| a.gap(b), $($index)*))
        }

        fn plot_value(&self) -> f64 {
            self.objective_at(0).value
        }

        fn display(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            fmt::Display::fmt(self, f)
        }

        #[inline]
        fn rank(&self, other: &Self, direction: Direction) -> Ordering {
            let mut orders = $each!(self, other, |a, b| a.rank(b, direction), $($index)*);
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        }

        #[inline]
        fn pareto_order(&self, other: &Self, direction: Direction) -> Option<Ordering> {
            dominance($each!(self, other, |a, b| a.rank(b, direction), $($index)*))
        }

        fn is_nan(&self) -> bool {
            $each!(self, self, |a, _b| a.is_nan(), $($index)*).any(|is_nan| is_nan)
        }

        fn is_ideal(&self, direction: Direction) -> bool {
            $each!(self, self, |a, _b| a.is_ideal(direction), $($index)*).all(|is_ideal| is_ideal)
        }
    };
}

macro_rules! each_of_array {
    ($ours:expr, $theirs:expr, |$a:ident, $b:ident| $value:expr,) => {
        $ours.0.iter().zip(&$theirs.0).map(|($a, $b)| $value)
    };
}

macro_rules! each_of_tuple {
    ($ours:expr, $theirs:expr, |$a:ident, $b:ident| $value:expr, $($index:tt)*) => {
        [$({
            let ($a, $b) = (&$ours.0.$index, &$theirs.0.$index);
            $value
        }),*].into_iter()
    };
}

impl<C: Criterion, const N: usize> Cost for Pareto<[C; N]> {
    const EXACT: bool = C::EXACT;
    const OBJECTIVES: usize = {
        assert!(0 < N && N <= MAX_OBJECTIVES, "a `Pareto` has from 1 to 32 objectives");
        N
    };

    #[inline]
    fn objective_at(&self, index: usize) -> ObjectiveValue<'_> {
        self.0[index].objective_at(0)
    }

    pareto_methods!(each_of_array);
}

macro_rules! pareto_tuple {
    ($($part:ident $index:tt),+) => {
        impl<$($part: Criterion),+> Cost for Pareto<($($part,)+)> {
            const EXACT: bool = $($part::EXACT)&&+;
            const OBJECTIVES: usize = [$($index),+].len();

            #[inline]
            fn objective_at(&self, index: usize) -> ObjectiveValue<'_> {
                [$(self.0.$index.objective_at(0)),+][index]
            }

            pareto_methods!(each_of_tuple $($index)+);
        }
    };
}
pareto_tuple!(A 0, B 1);
pareto_tuple!(A 0, B 1, C 2);
pareto_tuple!(A 0, B 1, C 2, D 3);
pareto_tuple!(A 0, B 1, C 2, D 3, E 4);
pareto_tuple!(A 0, B 1, C 2, D 3, E 4, F 5);
pareto_tuple!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
pareto_tuple!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);

impl<T: PartialEq> PartialOrd for Pareto<T>
where
    Self: Cost,
{
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.pareto_order(other, Direction::Minimize).filter(|_| !self.is_nan() && !other.is_nan())
    }
}

/// The objectives in parentheses. A format applies to each.
impl<T> fmt::Display for Pareto<T>
where
    Self: Cost,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for index in 0..Self::OBJECTIVES {
            f.write_str(if index == 0 { "(" } else { ", " })?;
            self.objective_at(index).exact.fmt(f)?;
        }
        f.write_str(")")
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::Constrained;
    use crate::cost::agree;

    #[test]
    fn less_is_dominance_and_rank_is_in_order() {
        let (a, b) = (Pareto([1, 5]), Pareto([2, 3]));
        assert_eq!((a.partial_cmp(&b), a.rank(&b, Direction::Maximize)), (None, Ordering::Greater));
        assert!(a < Pareto([1, 6]) && a <= a && Pareto((1, Reverse(6))) < Pareto((1, Reverse(5))));
        assert_eq!(Pareto([f64::NAN, 0.0]).partial_cmp(&Pareto([1.0, 1.0])), None);
        assert!(Constrained::new(b, 0) < Constrained::new(Pareto([0, 0]), 1));
    }

    #[test]
    fn rounding_in_one_objective_hides_no_error_in_another() {
        let priced = Pareto([1e20, 1.0]);
        assert!(agree(&priced, &Pareto([1e20_f64.next_up(), 1.0]), &mut 0.0));
        assert!(!agree(&priced, &Pareto([1e20_f64.next_up(), 2.0]), &mut 0.0));
    }

    #[test]
    fn it_prints_its_bare_objectives() {
        let cost = Pareto((7, Reverse(0.26), Duration::from_secs(2)));
        assert_eq!(format!("{:.1}", Constrained::new(cost, 0.0)), "(7, 0.3, 2.0s)");
    }
}
