//! A cost that carries how far its point breaks the rules.

use std::cmp::Ordering;
use std::fmt;

use super::{Cost, Direction, Displayed, Gap, IGNORED_ROUNDINGS, ObjectiveValue};

/// A cost with hard constraints, and no penalty weight to tune.
///
/// The smaller violation is the better, whether the search minimises or maximises, and the value
/// decides between equal violations. So every feasible point outranks every infeasible one. If no
/// feasible point is found, the least violation comes back and
/// [`Outcome::is_feasible`](crate::Outcome::is_feasible) is false. These are Deb's rules (2000),
/// except that the value also breaks ties among infeasible points.
///
/// If the value is one number, [`Hybrid`](crate::Hybrid), annealing, tabu search and
/// [`CmaEs`](crate::CmaEs) also weigh the violation against it, to pass through infeasible points.
///
/// The operator `<` gives the order for minimising. To compare costs when maximising, use
/// [`Cost::rank`].
///
/// ```
/// use microbat::prelude::*;
///
/// let (weights, values) = ([12, 7, 11, 8, 9], [24, 13, 23, 15, 16]);
/// let knapsack = |taken: &[bool]| {
///     let total = |of: [i32; 5]| (0..5).filter(|&i| taken[i]).map(|i| of[i]).sum::<i32>();
///     Constrained::new(total(values), total(weights) - 26)
/// };
/// let search = Search::new(knapsack, BitstringSpace::new(5), Hybrid::default());
/// assert_eq!(search.maximize().seed(1).run()?.cost(), Constrained::feasible(51));
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Constrained<C, V = f64> {
    violation: V,
    value: C,
}

/// A type that measures how far constraints are broken: any primitive number, or a
/// [`Duration`](std::time::Duration). Its default is no violation.
pub trait Violation: Cost + Copy + Default {}

macro_rules! violations {
    ($($number:ty)*) => { $(impl Violation for $number {})* };
}
violations!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 std::time::Duration);

impl<C, V: Violation> Constrained<C, V> {
    /// The `value` of a point that breaks the constraints by `violation`.
    ///
    /// A negative violation is slack, and counts as 0; so clamp each of several before you add
    /// them. A NaN violation is infeasible, and ranks last like any NaN.
    pub fn new(value: C, violation: V) -> Self {
        let none = V::default();
        Self { violation: if violation <= none { none } else { violation }, value }
    }

    /// The `value` of a point that meets every constraint, as for a [target](crate::Search::target).
    pub fn feasible(value: C) -> Self {
        Self { violation: V::default(), value }
    }

    /// The value, apart from the violation.
    pub fn value(&self) -> C
    where
        C: Clone,
    {
        self.value.clone()
    }

    /// The violation, which is never negative.
    pub fn violation(&self) -> V {
        self.violation
    }

    /// Writes this cost with these forms of its `value` and `violation`.
    fn write(
        &self,
        value: &dyn fmt::Display,
        violation: &dyn fmt::Display,
        f: &mut fmt::Formatter<'_>,
    ) -> fmt::Result {
        value.fmt(f)?;
        if self.violation == V::default() {
            return Ok(());
        }
        f.write_str(" (violation ")?;
        violation.fmt(f)?;
        f.write_str(")")
    }
}

/// The value, followed by the violation if there is one. A format applies to both.
impl<C: fmt::Display, V: Violation + fmt::Display> fmt::Display for Constrained<C, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(&self.value, &self.violation, f)
    }
}

/// Plots show the value, not the violation.
impl<C: Cost, V: Violation> Cost for Constrained<C, V> {
    const LEVELS: usize = V::LEVELS + C::LEVELS;
    const EXACT: bool = V::EXACT && C::EXACT;
    const OBJECTIVES: usize = C::OBJECTIVES;

    #[inline]
    fn gap(&self, other: &Self) -> Gap {
        if self.violation == other.violation {
            self.value.gap(&other.value).after(V::LEVELS)
        } else {
            self.violation.gap(&other.violation)
        }
    }

    fn plot_value(&self) -> f64 {
        self.value.plot_value()
    }

    fn display(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(&Displayed(&self.value), &Displayed(&self.violation), f)
    }

    #[inline]
    fn rank(&self, other: &Self, direction: Direction) -> Ordering {
        let by_violation = self.violation.rank(&other.violation, Direction::Minimize);
        by_violation.then_with(|| self.value.rank(&other.value, direction))
    }

    #[inline]
    fn rank_past_rounding(&self, other: &Self, direction: Direction) -> (Ordering, Gap) {
        let gap = self.violation.gap(&other.violation);
        if gap.exceeds_roundings(IGNORED_ROUNDINGS) {
            return (self.violation.rank(&other.violation, Direction::Minimize), gap);
        }
        let (order, gap) = self.value.rank_past_rounding(&other.value, direction);
        (order, gap.after(V::LEVELS))
    }

    fn pareto_order(&self, other: &Self, direction: Direction) -> Option<Ordering> {
        match self.violation.rank(&other.violation, Direction::Minimize) {
            Ordering::Equal => self.value.pareto_order(&other.value, direction),
            order => Some(order),
        }
    }

    fn objective_at(&self, index: usize) -> ObjectiveValue<'_> {
        self.value.objective_at(index)
    }

    fn trade_off(&self, other: &Self, direction: Direction) -> Option<[f64; 2]> {
        fn loss<T: Cost>(ours: &T, theirs: &T, direction: Direction) -> f64 {
            f64::from(ours.rank(theirs, direction) as i8) * ours.gap(theirs).size
        }
        let violation = loss(&self.violation, &other.violation, Direction::Minimize);
        (Self::LEVELS == 2).then(|| [violation, loss(&self.value, &other.value, direction)])
    }

    fn infeasibility(&self) -> f64 {
        self.violation.gap(&V::default()).size + self.value.infeasibility()
    }

    fn exact_violation(&self) -> Option<&dyn fmt::Debug> {
        Some(&self.violation)
    }

    fn from_means(value: f64, violation: f64) -> Option<Self> {
        Some(Self::new(C::from_means(value, 0.0)?, V::from_means(violation, 0.0)?))
    }

    fn is_nan(&self) -> bool {
        self.violation.is_nan() || self.value.is_nan()
    }

    fn is_feasible(&self) -> bool {
        self.violation == V::default() && self.value.is_feasible()
    }

    fn is_ideal(&self, direction: Direction) -> bool {
        self.is_feasible() && self.value.is_ideal(direction)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Score;

    #[test]
    fn the_violation_is_minimised_in_both_directions() {
        for (direction, good) in [(Direction::Minimize, -1.0), (Direction::Maximize, 1.0)] {
            let best_first = [
                Constrained::new(good, 0.0),
                Constrained::new(-good * f64::INFINITY, -5.0),
                Constrained::new(good, 1e-300),
                Constrained::new(-good, 1e-300),
                Constrained::new(good * f64::INFINITY, f64::INFINITY),
                Constrained::new(good, -f64::NAN),
            ];
            let scores = best_first.map(|cost| Score::new(cost, direction));
            assert!(scores.is_sorted_by(|a, b| a < b));
            assert_eq!(best_first.iter().filter(|cost| cost.is_feasible()).count(), 2);
            assert!(!best_first.iter().any(|cost| cost.is_ideal(direction)));
        }
    }

    #[test]
    fn slack_is_no_better_than_none() {
        assert_eq!(Constrained::new(1, i64::MIN), Constrained::feasible(1));
        assert!(Constrained::new(1, -0.0f64).violation().is_sign_positive());
        assert!(Constrained::new(0u8, -1).is_ideal(Direction::Minimize));
    }

    #[test]
    fn a_violation_is_shown_only_if_there_is_one() {
        assert_eq!(Constrained::new(7, -1).to_string(), "7");
        assert_eq!(format!("{:.1}", Constrained::new(7.0, 0.52)), "7.0 (violation 0.5)");
    }

    #[test]
    fn the_violation_is_the_first_level() {
        let gap = |cost, violation| Constrained::new(cost, violation).gap(&Constrained::new(4, 2));
        assert_eq!([gap(9, 5), gap(9, 2)], [Gap::new(3.0), Gap::new(5.0).after(1)]);
        assert!(Constrained::new(f64::NAN, 1).is_nan());
    }
}
