//! A borrowed objective.

use std::fmt;
use std::marker::PhantomData;

use super::{CostOf, Kind, Objective, Tracker};
use crate::{Owned, Rng, SearchSpace};

/// An objective on loan, from [`Objective::by_ref`].
// An impl for `&O` would overlap the one for closures. Naming `S` lets a closure's space be inferred.
pub struct ByRef<'a, O: ?Sized, S>(&'a O, PhantomData<fn(&S)>);

impl<'a, O: ?Sized, S> ByRef<'a, O, S> {
    pub(super) fn new(objective: &'a O) -> Self {
        Self(objective, PhantomData)
    }
}

impl<O: ?Sized, S> Clone for ByRef<'_, O, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<O: ?Sized, S> Copy for ByRef<'_, O, S> {}

impl<O: ?Sized, S> fmt::Debug for ByRef<'_, O, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ByRef").finish_non_exhaustive()
    }
}

impl<S: SearchSpace, O: Objective<S> + ?Sized> Objective<S> for ByRef<'_, O, S> {
    type Output = O::Output;

    const KIND: Kind = O::KIND;

    fn evaluate_in(&self, point: &S::Point, scenario: u64) -> O::Output {
        self.0.evaluate_in(point, scenario)
    }

    fn evaluate(&self, point: &S::Point) -> O::Output {
        self.0.evaluate(point)
    }

    fn rewrite(&self, point: &mut S::Point) -> O::Output {
        self.0.rewrite(point)
    }

    fn is_batched(&self) -> bool {
        self.0.is_batched()
    }

    fn evaluate_all(&self, points: &[&S::Point]) -> Vec<O::Output> {
        self.0.evaluate_all(points)
    }

    fn tracker(&self) -> Option<impl Tracker<S, CostOf<O, S>>> {
        self.0.tracker()
    }

    fn construct(&self, space: &S, rng: &mut Rng) -> Option<Owned<S>> {
        self.0.construct(space, rng)
    }
}
