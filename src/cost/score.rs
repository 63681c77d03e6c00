//! A cost as optimizers see it.

use std::cmp::Ordering;

use super::{Cost, Direction, Gap};

/// A cost with a total order in which lower is always better, whatever the search's direction.
///
/// NaN and failed evaluations have no cost, and rank last. Its serialised form is for an
/// optimizer's state in a checkpoint, and may change in any release.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Score<C> {
    cost: Option<C>,
    direction: Direction,
}

impl<C: Cost> Score<C> {
    /// The rank of `cost` in `direction`.
    pub fn new(cost: C, direction: Direction) -> Self {
        Self { cost: (!cost.is_nan()).then_some(cost), direction }
    }

    /// The score of a point that has no cost.
    pub(crate) fn last(direction: Direction) -> Self {
        Self { cost: None, direction }
    }

    /// The score of a point that may have no cost.
    pub(crate) fn of(cost: Option<C>, direction: Direction) -> Self {
        cost.map_or(Self::last(direction), |cost| Self::new(cost, direction))
    }

    pub(crate) fn direction(&self) -> Direction {
        self.direction
    }

    /// The cost, in the objective's own type and sign.
    pub fn cost(&self) -> Option<&C> {
        self.cost.as_ref()
    }

    /// The difference from `other`, which is infinite if just one of the two has a cost.
    pub fn gap(&self, other: &Self) -> Gap {
        match (&self.cost, &other.cost) {
            (Some(ours), Some(theirs)) => ours.gap(theirs),
            (None, None) => Gap::new(0.0),
            _ => Gap::new(f64::INFINITY),
        }
    }

    /// `Less` if this score dominates `other`, and `None` if each is better in some objective.
    pub fn dominance(&self, other: &Self) -> Option<Ordering> {
        match (&self.cost, &other.cost) {
            (Some(ours), Some(theirs)) => ours.pareto_order(theirs, self.direction),
            _ => Some(self.cmp(other)),
        }
    }

    /// The order and the gap, as [`Cost::rank_past_rounding`] has them.
    #[inline]
    pub(crate) fn compare(&self, other: &Self) -> (Ordering, Gap) {
        match (&self.cost, &other.cost) {
            (Some(ours), Some(theirs)) => ours.rank_past_rounding(theirs, self.direction),
            _ => (self.cmp(other), self.gap(other)),
        }
    }
}

impl<C: Cost> Ord for Score<C> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.cost, &other.cost) {
            (Some(ours), Some(theirs)) => ours.rank(theirs, self.direction),
            (ours, theirs) => ours.is_none().cmp(&theirs.is_none()),
        }
    }
}

impl<C: Cost> PartialOrd for Score<C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<C: Cost> PartialEq for Score<C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<C: Cost> Eq for Score<C> {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nan_of_either_sign_ranks_last_in_both_directions() {
        for direction in [Direction::Minimize, Direction::Maximize] {
            let score = |cost: f64| Score::new(cost, direction);
            for nan in [f64::NAN, -f64::NAN] {
                assert!(score(f64::INFINITY) < score(nan) && score(f64::NEG_INFINITY) < score(nan));
            }
            assert_eq!(score(0.0), score(-0.0));
        }
    }
}
