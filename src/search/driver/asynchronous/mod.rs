//! The driver while no worker waits for another.
//!
//! An answer enters the record as soon as it comes, whatever the optimizer makes of it. The optimizer
//! reads the same answers later, as the events of a round, when a worker needs a point. So the record
//! that the search reports is `partial`, and `whole` is the one with which that round began.

mod answers;
#[cfg(any(feature = "parallel", feature = "distributed"))]
mod dispatch;
mod handing;
mod switching;

#[cfg(any(feature = "parallel", feature = "distributed"))]
pub use dispatch::{Ended, Workforce};

use crate::search::evaluator::KnownCosts;
use crate::{Point, Solution};

/// The check of the known starts, while the optimizer already goes on from them.
pub struct KnownCheck<P: ?Sized + Point, C> {
    known: KnownCosts<P, C>,
    /// All answers since it began, for a fresh start if the known costs prove wrong.
    answers: Vec<Solution<P, C>>,
}
