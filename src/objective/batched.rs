//! An objective that prices many points in one call.

use std::fmt;

use super::{IntoCost, Kind, Objective};
use crate::SearchSpace;

/// An objective for vectorised code or a GPU: a slice of points in, their costs out, in order.
///
/// A call gets a whole generation, or a [batch](crate::Search::batch) of a walk's neighbours
/// (8 by default). Each cost may be a `Result`; to fail every point of a call, return a
/// single `Err`. Each of several islands makes calls of its own.
///
/// ```
/// use microbat::prelude::*;
///
/// let ones = Batched::new(|points: &[&[bool]]| -> Vec<usize> {
///     points.iter().map(|bits| bits.iter().filter(|&&bit| bit).count()).collect()
/// });
/// let outcome = Search::new(ones, BitstringSpace::new(30), Hybrid::default()).batch(32).run()?;
/// assert_eq!(outcome.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Batched<F>(F);

impl<F> Batched<F> {
    /// The objective whose costs `evaluate_all` gives.
    pub fn new(evaluate_all: F) -> Self {
        Self(evaluate_all)
    }
}

impl<F> fmt::Debug for Batched<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Batched").finish_non_exhaustive()
    }
}

impl<S: SearchSpace, R: IntoCost, F: Fn(&[&S::Point]) -> Vec<R>> Objective<S> for Batched<F> {
    type Output = R;

    const KIND: Kind = Kind::Function;

    /// # Panics
    /// If the function gives no cost for the point.
    fn evaluate(&self, point: &S::Point) -> R {
        (self.0)(&[point]).pop().expect("a batch objective gives one cost for each point")
    }

    fn is_batched(&self) -> bool {
        true
    }

    fn evaluate_all(&self, points: &[&S::Point]) -> Vec<R> {
        (self.0)(points)
    }
}
