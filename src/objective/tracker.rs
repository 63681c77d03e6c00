//! Pricing a move without a recount.

use crate::{Rng, SearchSpace};

/// Follows a walk, and prices its moves without evaluating the whole point.
///
/// A tracker may wrap a [`Model`](crate::Model)'s. The model's moves then come through
/// [`suggest`](Self::suggest), and its `peek` declines some of the moves that are slow to price.
///
/// Only [`peek`](Self::peek) is required. Test a new tracker with
/// [`Search::check_tracker`](crate::Search::check_tracker).
///
/// ```
/// use microbat::prelude::*;
///
/// /// How far, in all, the items are from their own positions.
/// struct Displacement;
///
/// impl Objective<PermutationSpace> for Displacement {
///     type Output = usize;
///     fn evaluate(&self, order: &[usize]) -> usize {
///         order.iter().enumerate().map(|(at, item)| at.abs_diff(*item)).sum()
///     }
///     fn tracker(&self) -> Option<impl Tracker<PermutationSpace, usize>> {
///         Some(Displacement)
///     }
/// }
///
/// impl Tracker<PermutationSpace, usize> for Displacement {
///     fn peek(&mut self, order: &[usize], cost: &usize, step: &PermutationMove) -> Option<usize> {
///         let PermutationMove::Swap(a, b) = *step else { return None };
///         let added = a.abs_diff(order[b]) + b.abs_diff(order[a]);
///         Some(cost + added - a.abs_diff(order[a]) - b.abs_diff(order[b]))
///     }
/// }
///
/// let search = Search::new(Displacement, PermutationSpace::new(30), Hybrid::default());
/// assert_eq!(search.check_tracker().seed(1).run()?.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
pub trait Tracker<S: SearchSpace, C> {
    /// The cost that `point`, which now costs `cost`, would have after `step`.
    ///
    /// `None` declines the move: the walk draws another, and only evaluates a whole point after
    /// many refusals in a row.
    fn peek(&mut self, point: &S::Point, cost: &C, step: &S::Move) -> Option<C>;

    /// Starts to follow `point`. It is called before anything else, and may be called again.
    fn reset(&mut self, _point: &S::Point) {}

    /// Notes that `step` is about to be applied to `point`. The tracker has priced this move from
    /// this point, but may have priced others since.
    fn commit(&mut self, _point: &S::Point, _step: &S::Move) {}

    /// Overwrites `step` with a promising move and returns true, or returns false.
    fn suggest(&mut self, _point: &S::Point, _step: &mut S::Move, _rng: &mut Rng) -> bool {
        false
    }
}

/// The tracker of an objective that has none. It cannot be made, so its code compiles away.
pub(super) enum Untracked {}

impl<S: SearchSpace, C> Tracker<S, C> for Untracked {
    fn peek(&mut self, _: &S::Point, _: &C, _: &S::Move) -> Option<C> {
        match *self {}
    }
}
