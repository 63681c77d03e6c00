//! Objectives that rewrite the points that they are given.

use std::borrow::BorrowMut;
use std::fmt;

use super::{IntoCost, Kind, Objective};
use crate::SearchSpace;

/// A decoder or a local search that may rewrite its point, and returns the cost of the point as it
/// leaves it. The search goes on from the rewritten point, and reports only such points.
///
/// The rewritten point must be in the space, or the search ends with
/// [`Error::Rewritten`](crate::Error::Rewritten). It need not be better than the given one, and a
/// second call may improve it further. One given point should always lead to the same result.
///
/// ```
/// use microbat::prelude::*;
///
/// // One pass that swaps neighbours which are out of order, and then the cost of what is left.
/// let displacement = Improving::new(|order: &mut [usize]| {
///     for at in 1..order.len() {
///         if order[at - 1] > order[at] {
///             order.swap(at - 1, at);
///         }
///     }
///     order.iter().enumerate().map(|(at, &item)| at.abs_diff(item)).sum::<usize>()
/// });
/// let outcome = optimize(displacement, PermutationSpace::new(30), Hybrid::default())?;
/// assert!(outcome.best().is_sorted());
/// # Ok::<(), microbat::Error>(())
/// ```
///
/// A search refuses it together with a [cache](crate::Search::cache) or `run_farmed`, which deal
/// in costs alone.
#[derive(Clone, Copy)]
pub struct Improving<F>(F);

impl<F> Improving<F> {
    /// The objective that calls `improve`, which returns a cost or a `Result` of one. A closure
    /// needs the type of its point, as in `|x: &mut [f64]|`.
    pub fn new<P: ?Sized, R: IntoCost>(improve: F) -> Self
    where
        F: Fn(&mut P) -> R,
    {
        Self(improve)
    }
}

impl<F> fmt::Debug for Improving<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Improving").finish_non_exhaustive()
    }
}

impl<S: SearchSpace, R: IntoCost, F: Fn(&mut S::Point) -> R> Objective<S> for Improving<F> {
    type Output = R;

    const KIND: Kind = Kind::Improving;

    /// The cost that a copy of `point` has once it is rewritten.
    fn evaluate(&self, point: &S::Point) -> R {
        self.0(point.to_owned().borrow_mut())
    }

    fn rewrite(&self, point: &mut S::Point) -> R {
        self.0(point)
    }
}
