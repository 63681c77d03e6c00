//! The forms in which a search takes its warm starts.

use std::borrow::Borrow;

use crate::{Cost, Owned, Point, Solution};

/// A warm start, and the cost that it is said to have unless it failed.
pub type KnownStart<S, C> = (Owned<S>, Option<C>);

/// [`Borrow`] under another name, so that the compiler can say what to write instead.
#[diagnostic::on_unimplemented(
    message = "`start_from` takes a list of points, and `{Self}` is not a `{P}`",
    note = "for one point, write `start_from([point])`",
    note = "for a list that you want to keep, write `start_from(points.iter().cloned())`"
)]
pub trait AsPoint<P: ?Sized>: Borrow<P> {}

#[diagnostic::do_not_recommend]
impl<P: ?Sized, T: Borrow<P>> AsPoint<P> for T {}

/// A point with its cost: a pair of them, or a [`Solution`], which may have failed.
#[diagnostic::on_unimplemented(
    message = "`start_from_known` takes a list of points with their costs, and `{Self}` is not one",
    note = "give it pairs such as `[(point, cost)]`, or the `log()` or `solutions()` of an outcome"
)]
pub trait Known<P: ?Sized + Point, C> {
    /// The point, and its cost unless it has none.
    fn into_parts(self) -> (P::Owned, Option<C>);
}

impl<P: ?Sized + Point, C, T: AsPoint<P>> Known<P, C> for (T, C) {
    fn into_parts(self) -> (P::Owned, Option<C>) {
        (self.0.borrow().to_owned(), Some(self.1))
    }
}

impl<P: ?Sized + Point, C: Cost> Known<P, C> for &Solution<P, C> {
    fn into_parts(self) -> (P::Owned, Option<C>) {
        (self.point().to_owned(), self.cost())
    }
}
