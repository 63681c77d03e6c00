//! A cost that carries how far its point breaks the rules.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::{
    Constraints, Cost, Direction, Displayed, Gap, IGNORED_ROUNDINGS, ObjectiveValue, OnAverage,
};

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
///
/// # Several constraints
///
/// Give an array, of any length, with a number for each constraint. Each holds at 0 or below. The
/// violation is the sum of those above 0, but a search weighs each by itself, so their units do not matter.
///
/// ```
/// use microbat::prelude::*;
///
/// let (prices, grams, litres) = ([9, 7, 6, 4], [800.0, 500.0, 400.0, 100.0], [0.1, 0.3, 0.3, 0.2]);
/// let bag = |taken: &[bool]| {
///     let total = |of: [f64; 4]| (0..4).filter(|&i| taken[i]).map(|i| of[i]).sum::<f64>();
///     Constrained::new(total(prices.map(f64::from)), [total(grams) - 1e3, total(litres) - 0.55])
/// };
/// let cost = Search::new(bag, BitstringSpace::new(4), Hybrid::default()).maximize().run()?.cost();
/// assert_eq!(cost.value(), 13.0);
/// assert_eq!(cost.constraints()[0], -100.0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Copy)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "checkpoint",
    serde(bound(
        serialize = "C: serde::Serialize, V::Kept: serde::Serialize",
        deserialize = "C: serde::Deserialize<'de>, V::Kept: serde::Deserialize<'de>"
    ))
)]
pub struct Constrained<C, V: Constraints = f64> {
    #[cfg_attr(feature = "checkpoint", serde(rename = "violation"))]
    constraints: V::Kept,
    value: C,
}

impl<C, V: Constraints> Constrained<C, OnAverage<V>> {
    /// One sample of a [`Noisy`](crate::Noisy) objective, whose `limits` must hold on average: one number,
    /// or an array of them. With [`new`](Self::new) they would have to hold in every sample.
    ///
    /// The answer is [feasible](crate::Outcome::is_feasible) only if fresh samples show that each mean is
    /// at most 0, and [`Outcome::limits`](crate::Outcome::limits) gives those means.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// // Stock as few loaves as will do for 0 to 99 customers, on nine days in ten.
    /// let day = |loaves: &[i64], rng: &mut Rng| {
    ///     let sold_out = rng.below(100) as i64 > loaves[0];
    ///     Constrained::on_average(loaves[0], f64::from(sold_out) - 0.1)
    /// };
    /// let search = Search::new(Noisy::new(day), IntegerSpace::new([0..=200]), Hybrid::default());
    /// let outcome = search.max_evaluations(20_000).seed(1).run()?;
    /// assert!(outcome.is_feasible() && (89..=92).contains(&outcome.best()[0]));
    /// println!("the limit is met by {}", outcome.limits()[0]);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    pub fn on_average(value: C, limits: V) -> Self {
        Self::new(value, OnAverage(limits))
    }
}

impl<C, V: Constraints> Constrained<C, V> {
    /// The `value` of a point, with its `constraints`: one number, or an array of them.
    ///
    /// A constraint holds at 0 or below, and a negative one has that much slack. A NaN constraint is
    /// broken, and ranks last like any NaN.
    pub fn new(value: C, constraints: V) -> Self {
        Self { constraints: constraints.keep(), value }
    }

    /// The `value` of a point that meets every constraint, as for a [target](crate::Search::target).
    pub fn feasible(value: C) -> Self {
        Self { constraints: V::from_fn(|_| V::Amount::default()), value }
    }

    /// The value, apart from the violation.
    pub fn value(&self) -> C
    where
        C: Clone,
    {
        self.value.clone()
    }

    /// The sum of the constraints that are above 0, which is never negative.
    #[inline]
    pub fn violation(&self) -> V::Amount {
        V::violation(&self.constraints)
    }

    /// Each constraint as it was given, with any slack. Comparisons of costs ignore slack.
    pub fn constraints(&self) -> &[V::Amount] {
        V::each(&self.constraints)
    }

    /// What costs are compared and hashed by.
    fn key(&self) -> (V::Amount, &C) {
        (self.violation(), &self.value)
    }

    /// Writes this cost with these forms of its `value` and `violation`.
    fn write(
        &self,
        value: &dyn fmt::Display,
        violation: &dyn fmt::Display,
        f: &mut fmt::Formatter<'_>,
    ) -> fmt::Result {
        value.fmt(f)?;
        if self.violation() == V::Amount::default() {
            return Ok(());
        }
        f.write_str(" (violation ")?;
        violation.fmt(f)?;
        f.write_str(")")
    }
}

impl<C: PartialEq, V: Constraints> PartialEq for Constrained<C, V> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl<C: Eq, V: Constraints<Amount: Eq>> Eq for Constrained<C, V> {}

impl<C: PartialOrd, V: Constraints> PartialOrd for Constrained<C, V> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.key().partial_cmp(&other.key())
    }
}

impl<C: Ord, V: Constraints<Amount: Ord>> Ord for Constrained<C, V> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl<C: Hash, V: Constraints<Amount: Hash>> Hash for Constrained<C, V> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl<C: fmt::Debug, V: Constraints> fmt::Debug for Constrained<C, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Constrained");
        fields.field("violation", &self.violation()).field("value", &self.value);
        if V::COUNT > 1 {
            fields.field("constraints", &self.constraints());
        }
        fields.finish()
    }
}

/// The value, followed by the violation if there is one. A format applies to both.
impl<C: fmt::Display, V: Constraints<Amount: fmt::Display>> fmt::Display for Constrained<C, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(&self.value, &self.violation(), f)
    }
}

/// Plots show the value, not the violation.
impl<C: Cost, V: Constraints> Cost for Constrained<C, V> {
    const LEVELS: usize = V::Amount::LEVELS + C::LEVELS;
    const EXACT: bool = V::Amount::EXACT && C::EXACT;
    const OBJECTIVES: usize = C::OBJECTIVES;
    const CONSTRAINTS: usize = V::COUNT;
    const HAS_LIMITS_ON_MEANS: bool = V::ARE_ON_MEANS;

    #[inline]
    fn gap(&self, other: &Self) -> Gap {
        if self.violation() == other.violation() {
            self.value.gap(&other.value).after(V::Amount::LEVELS)
        } else {
            self.violation().gap(&other.violation())
        }
    }

    fn plot_value(&self) -> f64 {
        self.value.plot_value()
    }

    fn display(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(&Displayed(&self.value), &Displayed(&self.violation()), f)
    }

    #[inline]
    fn rank(&self, other: &Self, direction: Direction) -> Ordering {
        let by_violation = self.violation().rank(&other.violation(), Direction::Minimize);
        by_violation.then_with(|| self.value.rank(&other.value, direction))
    }

    #[inline]
    fn rank_past_rounding(&self, other: &Self, direction: Direction) -> (Ordering, Gap) {
        let gap = self.violation().gap(&other.violation());
        if gap.exceeds_roundings(IGNORED_ROUNDINGS) {
            return (self.violation().rank(&other.violation(), Direction::Minimize), gap);
        }
        let (order, gap) = self.value.rank_past_rounding(&other.value, direction);
        (order, gap.after(V::Amount::LEVELS))
    }

    fn pareto_order(&self, other: &Self, direction: Direction) -> Option<Ordering> {
        match self.violation().rank(&other.violation(), Direction::Minimize) {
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
        let violation = loss(&self.violation(), &other.violation(), Direction::Minimize);
        (Self::LEVELS == 2).then(|| [violation, loss(&self.value, &other.value, direction)])
    }

    fn infeasibility(&self) -> f64 {
        self.violation().gap(&V::Amount::default()).size + self.value.infeasibility()
    }

    #[inline]
    fn constraint(&self, index: usize) -> f64 {
        self.constraints()[index].plot_value()
    }

    fn exact_violation(&self) -> Option<Box<dyn fmt::Debug>> {
        Some(Box::new(self.violation()))
    }

    fn from_means(value: f64, constraints: &[f64]) -> Option<Self> {
        let zero = V::Amount::from_means(0.0, &[])?;
        let amount = |index| constraints.get(index).and_then(|&it| V::Amount::from_means(it, &[]));
        let constraints = V::from_fn(|index| amount(index).unwrap_or(zero));
        Some(Self { constraints, value: C::from_means(value, &[])? })
    }

    fn is_nan(&self) -> bool {
        self.violation().is_nan() || self.value.is_nan()
    }

    fn is_feasible(&self) -> bool {
        self.violation() == V::Amount::default() && self.value.is_feasible()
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
