//! A space in which every point has been through a repair.

use std::borrow::{Borrow, BorrowMut};
use std::fmt;

use super::forward::forward;
use super::{Axis, Owned, Point, SearchSpace};
use crate::Rng;

/// How many moves are tried before one that the repair takes back is let through.
const ATTEMPTS: usize = 4;

/// A repair that moves a real by at most this share of its scale has only rounded it anew.
const ROUNDING: f64 = 1e-12;

/// Another space, with a repair that every new point goes through before it is evaluated.
///
/// The repair must leave a point in the inner space. A warm start or a saved point that it would
/// change by more than rounding is refused, so it must leave alone one that needs no repair. A move costs a few copies of the point. The
/// cardinality is the inner space's, and so an upper bound.
///
/// A repair may change anything, so the move is a [`RepairedMove`], and neither a tracker nor an
/// operator that was written for the inner space compiles with this one.
///
/// ```
/// use microbat::prelude::*;
///
/// // Job 3 must come before job 0.
/// let space = Repaired::new(PermutationSpace::new(5), |order, _| {
///     let place = |job| order.iter().position(|&other| other == job).unwrap();
///     let (early, late) = (place(3), place(0));
///     if early > late {
///         order.swap(early, late);
///     }
/// });
/// // So the lowest job that can go first is 1.
/// let outcome = optimize(|order: &[usize]| order[0], space, Hybrid::default())?;
/// assert_eq!(outcome.cost(), 1);
/// # Ok::<(), microbat::Error>(())
/// ```
///
/// # Panics
/// If the repair leaves the inner space. A search reports that as [`Error::Panic`](crate::Error::Panic).
#[derive(Clone)]
pub struct Repaired<S, F> {
    space: S,
    repair: F,
}

impl<S: SearchSpace, F: Fn(&mut S::Point, &mut Rng) + Sync> Repaired<S, F> {
    /// The points of `space`, each mended by `repair`, which takes any randomness from its `Rng`.
    pub fn new(space: S, repair: F) -> Self {
        Self { space, repair }
    }

    fn inner(&self) -> &S {
        &self.space
    }

    fn mend(&self, point: &mut S::Point, rng: &mut Rng) {
        (self.repair)(point, rng);
        if let Some(fault) = self.space.fault(point) {
            panic!("the repair left the space: {fault}");
        }
    }

    fn mended(&self, mut point: Owned<S>, rng: &mut Rng) -> Owned<S> {
        self.mend(point.borrow_mut(), rng);
        point
    }

    /// Whether two points differ only by the rounding of reals. Scaling weights to add up to 1, for
    /// one, changes their last digits every time.
    fn differ_only_by_rounding(&self, a: &S::Point, b: &S::Point) -> bool {
        let is_rounded = |(a, b): &(Axis, Axis)| {
            let tolerance = ROUNDING * a.scale().max(a.at.abs());
            !a.is_whole && a.at != b.at && (a.at - b.at).abs() <= tolerance
        };
        let pairs = self.space.axes(a).into_iter().zip(self.space.axes(b));
        let rounded = pairs.filter(is_rounded).count();
        rounded > 0 && rounded == self.space.distance(a, b)
    }

    /// Fills `step` with a move from `write`, and with the point that it leads to once repaired.
    fn write_move(
        &self,
        point: &S::Point,
        step: &mut RepairedMove<S::Point, S::Move>,
        rng: &mut Rng,
        mut write: impl FnMut(&mut S::Move, &mut Rng),
    ) {
        let [result, draft] = step.points.get_or_insert_with(|| [(); 2].map(|()| point.to_owned()));
        point.clone_into(draft);
        for _ in 0..ATTEMPTS {
            write(&mut step.inner, rng);
            // Undoing on a draft leaves the inner move as `learn` expects it.
            self.space.apply(draft.borrow_mut(), &mut step.inner);
            result.clone_from(draft);
            self.space.undo(draft.borrow_mut(), &mut step.inner);
            self.mend(result.borrow_mut(), rng);
            if result != draft {
                return;
            }
        }
    }
}

impl<S: fmt::Debug, F> fmt::Debug for Repaired<S, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Repaired").field("space", &self.space).finish_non_exhaustive()
    }
}

/// The move of a [`Repaired`] space: a move of the inner space, and then the repair.
pub struct RepairedMove<P: ?Sized + Point, M> {
    inner: M,
    /// The result, and room to work it out.
    points: Option<[P::Owned; 2]>,
}

impl<P: ?Sized + Point, M> RepairedMove<P, M> {
    /// The repaired point that the move leads to; `None` for the default, which changes nothing.
    pub fn result(&self) -> Option<&P> {
        self.points.as_ref().map(|[result, _]| result.borrow())
    }
}

impl<P: ?Sized + Point, M: Default> Default for RepairedMove<P, M> {
    fn default() -> Self {
        Self { inner: M::default(), points: None }
    }
}

impl<P: ?Sized + Point, M: Clone> Clone for RepairedMove<P, M> {
    fn clone(&self) -> Self {
        Self { inner: self.inner.clone(), points: self.points.clone() }
    }
}

impl<P: ?Sized + Point, M: fmt::Debug> fmt::Debug for RepairedMove<P, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RepairedMove").field(&self.inner).finish_non_exhaustive()
    }
}

/// A point that can be replaced whole: any sized type, or a slice by one of its own length.
pub trait SliceOrSized {
    /// Swaps the contents of two points.
    fn trade(&mut self, other: &mut Self);
}

impl<T> SliceOrSized for T {
    fn trade(&mut self, other: &mut T) {
        std::mem::swap(self, other);
    }
}

impl<T> SliceOrSized for [T] {
    fn trade(&mut self, other: &mut [T]) {
        self.swap_with_slice(other);
    }
}

#[deny(clippy::missing_trait_methods)]
impl<S, F> SearchSpace for Repaired<S, F>
where
    S: SearchSpace<Point: SliceOrSized>,
    F: Fn(&mut S::Point, &mut Rng) + Sync,
{
    type Point = S::Point;
    type Move = RepairedMove<S::Point, S::Move>;
    type Memory = S::Memory;

    forward!(inner: size, distinct_items, cardinality, branching);
    forward!(inner: validate, fingerprint, distance, axes, features);
    forward!(S: is_same, named_values, csv_values);
    forward!(inner: move_kinds, move_name, move_bias, learn(inner), move_key(inner), moved_variables(inner));

    fn sample(&self, rng: &mut Rng) -> Owned<S> {
        self.mended(self.space.sample(rng), rng)
    }

    fn draw_move(&self, point: &S::Point, step: &mut Self::Move, rng: &mut Rng) {
        self.write_move(point, step, rng, |inner, rng| self.space.draw_move(point, inner, rng));
    }

    fn apply(&self, point: &mut S::Point, step: &mut Self::Move) {
        if let Some([result, _]) = &mut step.points {
            point.trade(result.borrow_mut());
        }
    }

    fn undo(&self, point: &mut S::Point, step: &mut Self::Move) {
        self.apply(point, step);
    }

    fn describe(&self) -> String {
        format!("repaired {}", self.space.describe())
    }

    fn fault(&self, point: &S::Point) -> Option<String> {
        self.space.fault(point).or_else(|| {
            let mut repaired = point.to_owned();
            (self.repair)(repaired.borrow_mut(), &mut Rng::new(0));
            let repaired: &S::Point = repaired.borrow();
            let is_kept = repaired == point || self.differ_only_by_rounding(point, repaired);
            (!is_kept).then(|| "the repair would change it".to_owned())
        })
    }

    fn aim_move(
        &self,
        kind: usize,
        point: &S::Point,
        memory: &mut S::Memory,
        step: &mut Self::Move,
        rng: &mut Rng,
    ) {
        let aim = |inner: &mut _, rng: &mut _| self.space.aim_move(kind, point, memory, inner, rng);
        self.write_move(point, step, rng, aim);
    }

    fn approach(&self, point: &mut S::Point, target: &S::Point, share: f64, rng: &mut Rng) {
        self.space.approach(point, target, share, rng);
        self.mend(point, rng);
    }

    fn crossover(&self, a: &S::Point, b: &S::Point, rng: &mut Rng) -> Owned<S> {
        self.mended(self.space.crossover(a, b, rng), rng)
    }

    fn mutate(&self, point: &mut S::Point, rng: &mut Rng) {
        self.space.mutate(point, rng);
        self.mend(point, rng);
    }

    fn fly(
        &self,
        bat: &S::Point,
        velocity: &mut Vec<f64>,
        best: &S::Point,
        frequency: f64,
        pulse_rate: f64,
        rng: &mut Rng,
    ) -> Vec<Owned<S>> {
        let tries = self.space.fly(bat, velocity, best, frequency, pulse_rate, rng);
        tries.into_iter().map(|point| self.mended(point, rng)).collect()
    }

    fn wander(&self, point: &mut S::Point, loudness: f64, rng: &mut Rng) {
        self.space.wander(point, loudness, rng);
        self.mend(point, rng);
    }

    fn blend(&self, donors: &[(&S::Point, f64)], rng: &mut Rng) -> Owned<S> {
        self.mended(self.space.blend(donors, rng), rng)
    }

    fn graft(&self, point: &mut S::Point, donor: &S::Point, colony: &[&S::Point], rng: &mut Rng) {
        self.space.graft(point, donor, colony, rng);
        self.mend(point, rng);
    }

    fn place(&self, point: &mut S::Point, positions: &mut dyn Iterator<Item = f64>, rng: &mut Rng) {
        self.space.place(point, positions, rng);
        self.mend(point, rng);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BitstringSpace, RealSpace};

    #[test]
    fn a_point_that_the_repair_only_rounds_anew_is_in_the_space() {
        let inner = (RealSpace::new(vec![0.0..=1.0; 7]), BitstringSpace::new(1));
        let space = Repaired::new(inner, |(weights, bits): &mut (Vec<f64>, Vec<bool>), _| {
            let total: f64 = weights.iter().sum();
            weights.iter_mut().for_each(|weight| *weight /= total);
            bits[0] = true;
        });
        let rng = &mut Rng::new(1);
        for _ in 0..100 {
            let (mut weights, bits) = space.sample(rng);
            assert_eq!(space.fault(&(weights.clone(), bits.clone())), None);
            assert!(space.fault(&(weights.clone(), vec![false])).is_some());
            weights[0] += 1e-9;
            assert!(space.fault(&(weights, bits)).is_some());
        }
    }
}
