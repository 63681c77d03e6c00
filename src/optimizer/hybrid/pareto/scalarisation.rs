//! Turning several objectives into one number.

use std::cmp::Ordering;

use crate::front::{Front, losses};
use crate::{Constrained, Cost, Direction, Gap, Point, Score, Solution};

/// In a Chebyshev function the sum has this weight, so that a tie goes to the point that dominates.
const AUGMENTATION: f64 = 0.01;

/// A function of the losses.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Scalarisation {
    /// For each objective: the loss that counts as 0, and what a unit of loss counts as.
    terms: Vec<[f64; 2]>,
    is_chebyshev: bool,
}

impl Scalarisation {
    /// The weighted sum, which is as smooth as the objectives, but passes over a concave part of the front.
    pub fn sum(terms: impl Iterator<Item = [f64; 2]>) -> Self {
        Self { terms: terms.collect(), is_chebyshev: false }
    }

    /// The greatest excess over a reference point. Any point of the front is the best for some reference.
    pub fn chebyshev(terms: impl Iterator<Item = [f64; 2]>) -> Self {
        Self { terms: terms.collect(), is_chebyshev: true }
    }

    /// The point of `front` that is best for it, and its value there.
    pub fn least_on<'a, P: ?Sized + Point, C: Cost>(
        &self,
        front: &'a Front<P, C>,
    ) -> Option<(f64, &'a Solution<P, C>)> {
        let terms = &self.terms[..C::OBJECTIVES];
        front.least(|losses| value(terms, self.is_chebyshev, &losses[..C::OBJECTIVES]))
    }

    /// That point as a start, if there is a front.
    pub fn start_on<P: ?Sized + Point, C: Cost>(
        &self,
        front: Option<&Front<P, C>>,
    ) -> Option<Solution<P, Scalarised<C>>> {
        Some(self.solution(self.least_on(front?)?.1))
    }

    #[inline]
    pub fn score<C: Cost>(&self, score: &Score<C>) -> Score<Scalarised<C>> {
        let scalarised = score.cost().map(|cost| {
            let value = value(&self.terms, self.is_chebyshev, &losses(score)[..C::OBJECTIVES]);
            Scalarised {
                key: Constrained::new(value, cost.infeasibility()),
                original: score.clone(),
            }
        });
        Score::of(scalarised, Direction::Minimize)
    }

    pub fn solution<P: ?Sized + Point, C: Cost>(
        &self,
        solution: &Solution<P, C>,
    ) -> Solution<P, Scalarised<C>> {
        solution.rescored(self.score(solution.score()))
    }
}

#[inline]
fn value(terms: &[[f64; 2]], is_chebyshev: bool, losses: &[f64]) -> f64 {
    let (mut sum, mut greatest) = (0.0, f64::NEG_INFINITY);
    for (loss, [origin, unit]) in losses.iter().zip(terms) {
        let term = (loss - origin) * unit;
        (sum, greatest) = (sum + term, if term > greatest { term } else { greatest });
    }
    if is_chebyshev { greatest + AUGMENTATION * sum } else { sum }
}

/// A cost as one [`Scalarisation`] ranks it.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Scalarised<C> {
    key: Constrained<f64>,
    original: Score<C>,
}

/// The solution with its own cost again, if it has one.
pub fn original<P: ?Sized + Point, C: Cost>(
    solution: &Solution<P, Scalarised<C>>,
) -> Option<Solution<P, C>> {
    Some(solution.rescored(solution.score().cost()?.original.clone()))
}

impl<C> PartialEq for Scalarised<C> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<C> PartialOrd for Scalarised<C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.key.partial_cmp(&other.key)
    }
}

impl<C: Cost> Cost for Scalarised<C> {
    const LEVELS: usize = 2;
    const CONSTRAINTS: usize = C::CONSTRAINTS;

    fn gap(&self, other: &Self) -> Gap {
        self.key.gap(&other.key)
    }

    fn plot_value(&self) -> f64 {
        self.key.plot_value()
    }

    fn rank_past_rounding(&self, other: &Self, direction: Direction) -> (Ordering, Gap) {
        self.key.rank_past_rounding(&other.key, direction)
    }

    fn trade_off(&self, other: &Self, direction: Direction) -> Option<[f64; 2]> {
        self.key.trade_off(&other.key, direction).filter(|_| C::LEVELS > 1)
    }

    fn infeasibility(&self) -> f64 {
        self.key.violation()
    }

    fn constraint(&self, index: usize) -> f64 {
        self.original.cost().map_or(f64::INFINITY, |cost| cost.constraint(index))
    }

    fn is_nan(&self) -> bool {
        self.key.is_nan()
    }

    fn is_feasible(&self) -> bool {
        self.key.is_feasible()
    }
}
