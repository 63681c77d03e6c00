//! A point with its score.

use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;

use crate::{Cost, Point, Score};

/// A point that has been evaluated. Clones share the point, so they are cheap.
///
/// Its serialised form is for an optimizer's state in a checkpoint, and may change in any release.
#[cfg_attr(
    feature = "checkpoint",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound(
        serialize = "P::Owned: serde::Serialize, C: serde::Serialize",
        deserialize = "P::Owned: serde::Deserialize<'de>, C: serde::Deserialize<'de>"
    ))
)]
pub struct Solution<P: ?Sized + Point, C> {
    point: Arc<P::Owned>,
    score: Score<C>,
}

impl<P: ?Sized + Point, C: Cost> Solution<P, C> {
    pub(crate) fn new(point: P::Owned, score: Score<C>) -> Self {
        Self { point: Arc::new(point), score }
    }

    /// The same point under another `score`.
    pub(crate) fn rescored<D>(&self, score: Score<D>) -> Solution<P, D> {
        Solution { point: Arc::clone(&self.point), score }
    }

    /// The point in the form in which it is stored.
    #[cfg(feature = "checkpoint")]
    pub(crate) fn owned_point(&self) -> &P::Owned {
        &self.point
    }

    /// Whether one of `others` has this score and this point.
    pub(crate) fn is_among(&self, others: &[Self]) -> bool {
        others.iter().any(|other| other.score == self.score && other.point() == self.point())
    }

    /// The point.
    pub fn point(&self) -> &P {
        <P::Owned as Borrow<P>>::borrow(&self.point)
    }

    /// The cost, unless it was NaN or the evaluation failed.
    pub fn cost(&self) -> Option<C> {
        self.score.cost().cloned()
    }

    /// The cost as a rank, by which lower is always better.
    pub fn score(&self) -> &Score<C> {
        &self.score
    }

    /// The point, copied only if a clone still shares it.
    pub fn into_point(self) -> P::Owned {
        Arc::unwrap_or_clone(self.point)
    }
}

impl<P: ?Sized + Point, C: Clone> Clone for Solution<P, C> {
    fn clone(&self) -> Self {
        Self { point: Arc::clone(&self.point), score: self.score.clone() }
    }
}

impl<P: ?Sized + Point, C: fmt::Debug> fmt::Debug for Solution<P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution").field("point", &self.point).field("score", &self.score).finish()
    }
}
