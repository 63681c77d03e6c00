//! The error of a search, with what it had found.

use std::fmt;

use super::outcome::{Abbreviated, Outcome};
use crate::{Cost, Error, Point};

/// What [`Search::run`](crate::Search::run) returns.
pub type SearchResult<P, C> = Result<Outcome<P, C>, SearchError<P, C>>;

/// Why a search failed, with the best that it had found by then.
///
/// `?` turns it into an [`Error`] or a `Box<dyn std::error::Error + Send + Sync>`.
///
/// ```
/// use microbat::prelude::*;
///
/// let calls = std::cell::Cell::new(0);
/// let flaky = |order: &[usize]| {
///     calls.set(calls.get() + 1);
///     if calls.get() < 37 { Ok(order[0] as f64) } else { Err("the solver crashed") }
/// };
/// let error = optimize(flaky, PermutationSpace::new(9), Hybrid::default()).unwrap_err();
/// assert_eq!(error.to_string(), "the objective failed: the solver crashed");
/// assert_eq!(error.outcome().map(|so_far| so_far.evaluations()), Some(37));
/// ```
pub struct SearchError<P: ?Sized + Point, C>(Box<Details<P, C>>);

struct Details<P: ?Sized + Point, C> {
    cause: Error,
    point: Option<P::Owned>,
    outcome: Option<Outcome<P, C>>,
}

impl<P: ?Sized + Point, C> SearchError<P, C> {
    pub(super) fn new(
        cause: Error,
        point: Option<P::Owned>,
        outcome: Option<Outcome<P, C>>,
    ) -> Self {
        Self(Box::new(Details { cause, point, outcome }))
    }

    /// What went wrong.
    pub fn error(&self) -> &Error {
        &self.0.cause
    }

    /// The point on which the objective failed, or from which a tracker mispriced a move.
    pub fn point(&self) -> Option<&P> {
        self.0.point.as_ref().map(std::borrow::Borrow::borrow)
    }

    /// The search up to the failure, if any point had a cost by then.
    pub fn outcome(&self) -> Option<&Outcome<P, C>> {
        self.0.outcome.as_ref()
    }

    /// [`outcome`](Self::outcome), owned.
    pub fn into_outcome(self) -> Option<Outcome<P, C>> {
        self.0.outcome
    }
}

impl<P: ?Sized + Point, C> From<Error> for SearchError<P, C> {
    fn from(cause: Error) -> Self {
        Self::new(cause, None, None)
    }
}

impl<P: ?Sized + Point, C> From<SearchError<P, C>> for Error {
    fn from(error: SearchError<P, C>) -> Self {
        error.0.cause
    }
}

impl<P: ?Sized + Point, C> fmt::Display for SearchError<P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.cause.fmt(f)
    }
}

impl<P: ?Sized + Point, C: Cost> fmt::Debug for SearchError<P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SearchError")
            .field("error", &self.0.cause)
            .field("point", &self.point().as_ref().map(|point| Abbreviated(point)))
            .field("outcome", &self.0.outcome)
            .finish()
    }
}

impl<P: ?Sized + Point, C: Cost> std::error::Error for SearchError<P, C> {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.cause.source()
    }
}
