//! Pricing a move without a recount.

use std::time::Duration;

use crate::{Direction, Error, Rng, SearchSpace};

/// Follows a walk, and prices its moves without evaluating the whole point.
///
/// A tracker may wrap a [`Model`](crate::Model)'s. The model's repairs then come through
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

    /// What only a [`Model`](crate::Model)'s tracker offers.
    #[doc(hidden)]
    fn guide(&mut self) -> Option<&mut dyn Guide<S>> {
        None
    }
}

/// How much of the `time_left` a model may spend on setting up. It makes do with what it has by then.
pub fn setup_time(time_left: Duration) -> Duration {
    time_left / 4
}

/// What a model's tracker is told before a walk.
#[expect(missing_debug_implementations, reason = "no user can name it")]
pub struct Preparation<'a> {
    /// Differs between any two searches of this process.
    pub search: u64,
    pub direction: Direction,
    /// The evaluations that the whole search is expected to make, which must repay any tables.
    pub budget: u64,
    /// The time until the search's time limit.
    pub time_left: Option<Duration>,
    /// Whether the search has been cancelled, or the [`setup_time`] has passed on its clock.
    pub stop: &'a dyn Fn() -> bool,
}

/// What a model's tracker tells a walk, besides prices and suggestions.
pub trait Guide<S: SearchSpace> {
    /// Works out what a walk needs. It is called before [`Tracker::reset`].
    fn prepare(&mut self, preparation: &Preparation<'_>);

    /// The error that names the rule at fault, once a recount of `point` has contradicted its price.
    fn blame(&mut self, _point: &S::Point) -> Option<Error> {
        None
    }

    /// Whether a step may call the user's closures, and so take long.
    fn is_slow(&self) -> bool;

    /// Whether to pass over `step` this time, as it is slow to price.
    fn skips(&mut self, point: &S::Point, step: &S::Move) -> bool;

    /// Whether it has met a fault, which a full evaluation of the last move will name.
    fn has_failed(&self) -> bool;

    /// The size of the model, and so of the work of a reset.
    fn size(&self) -> usize;

    fn can_repair(&self) -> bool;

    /// As [`Tracker::suggest`], for a repair.
    fn repair(&mut self, point: &S::Point, memory: u32, step: &mut S::Move, rng: &mut Rng) -> bool;
}

/// The tracker of an objective that has none. It cannot be made, so its code compiles away.
pub(super) enum Untracked {}

impl<S: SearchSpace, C> Tracker<S, C> for Untracked {
    fn peek(&mut self, _: &S::Point, _: &C, _: &S::Move) -> Option<C> {
        match *self {}
    }
}
