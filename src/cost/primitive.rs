//! The standard types that are costs.

use std::cmp::{Ordering, Reverse};
use std::fmt;
use std::time::Duration;

use super::{Cost, Direction, Gap, IGNORED_ROUNDINGS, ObjectiveValue};

fn extreme<T>(direction: Direction, lowest: T, highest: T) -> T {
    match direction {
        Direction::Minimize => lowest,
        Direction::Maximize => highest,
    }
}

#[cold]
#[inline(never)]
fn wide(number: u128) -> f64 {
    number as f64
}

macro_rules! integer_costs {
    ($($integer:ty)*) => {$(
        impl Cost for $integer {
            const EXACT: bool = true;

            #[inline]
            fn gap(&self, other: &Self) -> Gap {
                // An `i64` converts in one instruction, and wider or unsigned integers do not.
                let size = self.abs_diff(*other);
                Gap::new(i64::try_from(size).map_or_else(|_| wide(size as u128), |size| size as f64))
            }

            fn plot_value(&self) -> f64 {
                *self as f64
            }

            fn is_ideal(&self, direction: Direction) -> bool {
                *self == extreme(direction, Self::MIN, Self::MAX)
            }
        }
    )*};
}
integer_costs!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! float_costs {
    ($($float:ty)*) => {$(
        impl Cost for $float {
            #[inline]
            fn gap(&self, other: &Self) -> Gap {
                // Equal infinities have no difference to subtract.
                let size = if self == other { 0.0 } else { (self - other).abs() };
                let rounding = self.abs().min(other.abs()).min(Self::MAX) * Self::EPSILON;
                Gap { level: 0, size: size.into(), rounding: rounding.into() }
            }

            // No test for NaN is needed, which saves a part of every comparison.
            #[inline]
            fn rank(&self, other: &Self, direction: Direction) -> Ordering {
                direction.orient((self > other).cmp(&(self < other)))
            }

            fn plot_value(&self) -> f64 {
                (*self).into()
            }

            fn display(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                // Only the debug form has an exponent, without which 1e-300 takes 300 digits.
                let is_short = *self == 0.0 || (1e-5..1e16).contains(&self.abs());
                if is_short { fmt::Display::fmt(self, f) } else { fmt::Debug::fmt(self, f) }
            }

            fn from_means(value: f64, _: &[f64]) -> Option<Self> {
                Some(value as Self)
            }

            fn is_ideal(&self, direction: Direction) -> bool {
                *self == extreme(direction, Self::NEG_INFINITY, Self::INFINITY)
            }
        }
    )*};
}
float_costs!(f32 f64);

impl Cost for Duration {
    const EXACT: bool = true;

    fn gap(&self, other: &Self) -> Gap {
        Gap::new(self.abs_diff(*other).as_secs_f64())
    }

    fn plot_value(&self) -> f64 {
        self.as_secs_f64()
    }

    fn is_ideal(&self, direction: Direction) -> bool {
        *self == extreme(direction, Self::ZERO, Self::MAX)
    }
}

fn opposite(direction: Direction) -> Direction {
    extreme(direction, Direction::Maximize, Direction::Minimize)
}

impl<C: Cost> Cost for Reverse<C> {
    const LEVELS: usize = C::LEVELS;
    const EXACT: bool = C::EXACT;
    const OBJECTIVES: usize = C::OBJECTIVES;

    fn gap(&self, other: &Self) -> Gap {
        self.0.gap(&other.0)
    }

    fn plot_value(&self) -> f64 {
        self.0.plot_value()
    }

    fn display(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display(f)
    }

    fn rank(&self, other: &Self, direction: Direction) -> Ordering {
        self.0.rank(&other.0, opposite(direction))
    }

    fn rank_past_rounding(&self, other: &Self, direction: Direction) -> (Ordering, Gap) {
        self.0.rank_past_rounding(&other.0, opposite(direction))
    }

    fn pareto_order(&self, other: &Self, direction: Direction) -> Option<Ordering> {
        self.0.pareto_order(&other.0, opposite(direction))
    }

    fn objective_at(&self, index: usize) -> ObjectiveValue<'_> {
        let inner = self.0.objective_at(index);
        ObjectiveValue { is_reversed: !inner.is_reversed, ..inner }
    }

    fn is_nan(&self) -> bool {
        self.0.is_nan()
    }

    fn is_feasible(&self) -> bool {
        self.0.is_feasible()
    }

    fn is_ideal(&self, direction: Direction) -> bool {
        self.0.is_ideal(opposite(direction))
    }
}

macro_rules! tuple_cost {
    ($($part:ident $index:tt),+) => {
        /// Compared in order, but feasible before infeasible. Plots show the first part.
        /// To trade the parts off instead, wrap the tuple in [`Pareto`](crate::Pareto).
        impl<$($part: Cost),+> Cost for ($($part,)+) {
            const LEVELS: usize = 0 $(+ $part::LEVELS)+;
            const EXACT: bool = $($part::EXACT)&&+;
            const OBJECTIVES: usize = {
                assert!(
                    $($part::OBJECTIVES == 1)&&+,
                    "a `Pareto` cannot be a part of a tuple; for constraints, use `Constrained`"
                );
                1
            };

            #[inline]
            fn gap(&self, other: &Self) -> Gap {
                let mut levels = 0;
                $(
                    let gap = self.$index.gap(&other.$index).after(levels);
                    if gap.size > 0.0 {
                        return gap;
                    }
                    levels += $part::LEVELS;
                )+
                Gap::new(0.0).after(levels - 1)
            }

            fn plot_value(&self) -> f64 {
                self.0.plot_value()
            }

            fn display(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                $(
                    f.write_str(if $index == 0 { "(" } else { ", " })?;
                    self.$index.display(f)?;
                )+
                f.write_str(")")
            }

            #[inline]
            fn rank(&self, other: &Self, direction: Direction) -> Ordering {
                other.is_feasible().cmp(&self.is_feasible())
                    $(.then_with(|| self.$index.rank(&other.$index, direction)))+
            }

            #[inline]
            fn rank_past_rounding(&self, other: &Self, direction: Direction) -> (Ordering, Gap) {
                if self.is_feasible() != other.is_feasible() {
                    return (self.rank(other, direction), self.gap(other));
                }
                let mut levels = 0;
                $(
                    let (order, gap) = self.$index.rank_past_rounding(&other.$index, direction);
                    let is_last = levels + $part::LEVELS == Self::LEVELS;
                    if is_last || gap.exceeds_roundings(IGNORED_ROUNDINGS) {
                        return (order, gap.after(levels));
                    }
                    levels += $part::LEVELS;
                )+
                (Ordering::Equal, Gap::new(0.0).after(levels - 1))
            }

            fn is_nan(&self) -> bool {
                $(self.$index.is_nan())||+
            }

            fn is_feasible(&self) -> bool {
                $(self.$index.is_feasible())&&+
            }

            fn is_ideal(&self, direction: Direction) -> bool {
                $(self.$index.is_ideal(direction))&&+
            }
        }
    };
}
tuple_cost!(A 0, B 1);
tuple_cost!(A 0, B 1, C 2);
tuple_cost!(A 0, B 1, C 2, D 3);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integer_gaps_are_subtracted_before_rounding() {
        assert_eq!(((1u64 << 53) + 1).gap(&(1 << 53)).size, 1.0);
        assert_eq!(i64::MIN.gap(&i64::MAX).size, u64::MAX as f64);
    }

    #[test]
    fn infinite_gaps_are_never_nan_or_rounding() {
        assert_eq!(f64::INFINITY.gap(&f64::INFINITY).size, 0.0);
        assert!(f64::INFINITY.gap(&f64::NEG_INFINITY).exceeds_roundings(1e6));
        assert!(!(0.1f64 + 0.2).gap(&0.3).exceeds_roundings(2.0));
    }

    #[test]
    fn tuples_differ_at_their_first_unequal_part() {
        let gap = ((1, 5), 2.0, 9).gap(&((1, 5), 4.5, 0));
        assert_eq!((gap.level, gap.size), (2, 2.5));
        assert!((0, f64::NAN).is_nan());
    }

    #[test]
    fn a_reversed_part_runs_against_the_direction() {
        assert!((1, Reverse(9)).rank(&(1, Reverse(3)), Direction::Minimize).is_lt());
        assert!(Reverse(0u8).is_ideal(Direction::Maximize));
    }
}
