//! A point that is handed out.

use std::borrow::Borrow;
use std::fmt;

use crate::Point;
use crate::search::outcome::Abbreviated;

/// A point that is to be evaluated, from [`ask`](super::AskTell::ask) or [`ask_one`](super::AskTell::ask_one).
pub struct Candidate<P: ?Sized + Point> {
    pub(super) id: u64,
    pub(super) point: P::Owned,
    pub(super) scenario: Option<u64>,
}

impl<P: ?Sized + Point> Candidate<P> {
    /// The number by which to [tell](super::AskTell::tell) its cost. It is the same after a restart from
    /// a checkpoint, and below 2^53, so that it survives JSON.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The point.
    pub fn point(&self) -> &P {
        self.point.borrow()
    }

    /// In a [noisy](crate::Search::noisy) search, the seed for this sample's random numbers. A
    /// [`Noisy`](crate::Noisy) objective would be given `Rng::new` of it.
    pub fn scenario(&self) -> Option<u64> {
        self.scenario
    }

    /// The point, owned.
    pub fn into_point(self) -> P::Owned {
        self.point
    }
}

impl<P: ?Sized + Point> Clone for Candidate<P> {
    fn clone(&self) -> Self {
        Self { point: self.point.clone(), ..*self }
    }
}

impl<P: ?Sized + Point> fmt::Debug for Candidate<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let point = Abbreviated(&self.point);
        f.debug_struct("Candidate").field("id", &self.id).field("point", &point).finish()
    }
}
