//! Branch and bound for the solution whose losses have the least value.

use crate::{Cost, Point, Solution};

/// The least value yet, and the solution that has it; of equals, the first by rank. So the answer
/// does not depend on how solutions are arranged, which a checkpoint does not keep.
pub struct Least<'a, P: ?Sized + Point, C> {
    pub value: f64,
    pub solution: Option<&'a Solution<P, C>>,
}

impl<'a, P: ?Sized + Point, C: Cost> Least<'a, P, C> {
    pub const NONE: Self = Self { value: f64::INFINITY, solution: None };

    #[inline]
    pub fn consider(&mut self, member: &'a Solution<P, C>, value: f64) {
        let is_first = || self.solution.is_none_or(|least| member.score() < least.score());
        if value <= self.value && (value < self.value || is_first()) {
            *self = Self { value, solution: Some(member) };
        }
    }

    /// Visits each of two sides that may do as well, by their lower `bounds`.
    pub fn branch(&mut self, bounds: [f64; 2], mut visit: impl FnMut(usize, &mut Self)) {
        let first = usize::from(bounds[1] < bounds[0]);
        for side in [first, 1 - first] {
            if bounds[side] <= self.value || bounds[side].is_nan() {
                visit(side, self);
            }
        }
    }
}
