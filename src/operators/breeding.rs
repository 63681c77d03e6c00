//! Making a child with a crossover and a mutation, which may be a user's own.

use std::borrow::{Borrow, BorrowMut};

use super::{Crossover, Mutation};
use crate::{Owned, Rng, SearchSpace};

/// Two operators, each with the chance that it is used on a child.
pub(crate) struct Breeding<'a, X, M> {
    pub crossover: &'a X,
    pub crossover_rate: f64,
    pub mutation: &'a M,
    pub mutation_rate: f64,
}

impl<X, M> Breeding<'_, X, M> {
    /// A child of `a` and `b`; without a crossover it starts as a copy of `a`.
    ///
    /// # Panics
    /// If the operators leave the space, so that such a point is never evaluated or reported.
    pub fn child<S>(&self, space: &S, a: &S::Point, b: &S::Point, rng: &mut Rng) -> Owned<S>
    where
        S: SearchSpace,
        X: Crossover<S>,
        M: Mutation<S>,
    {
        let is_crossed = rng.chance(self.crossover_rate);
        let mut child =
            if is_crossed { self.crossover.cross(space, a, b, rng) } else { a.to_owned() };
        if is_crossed && !self.crossover.stays_in_space() {
            assert_within(space, child.borrow(), "crossover");
        }
        if rng.chance(self.mutation_rate) {
            self.mutation.mutate(space, child.borrow_mut(), rng);
            if !self.mutation.stays_in_space() {
                assert_within(space, child.borrow(), "mutation");
            }
        }
        child
    }
}

fn assert_within<S: SearchSpace>(space: &S, child: &S::Point, operator: &str) {
    if let Some(fault) = space.fault(child) {
        panic!("the {operator} left the space: {fault}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::RealSpace;
    use crate::operators::SpaceDefault;
    use crate::panics::guarded;

    struct Overshoot;

    impl Crossover<RealSpace> for Overshoot {
        fn cross(&self, _: &RealSpace, a: &[f64], b: &[f64], _: &mut Rng) -> Vec<f64> {
            vec![a[0] + b[0]]
        }
    }

    impl Mutation<RealSpace> for Overshoot {
        fn mutate(&self, _: &RealSpace, point: &mut [f64], _: &mut Rng) {
            point[0] += 1.0;
        }
    }

    fn failure(crossover: impl Crossover<RealSpace>, mutation: impl Mutation<RealSpace>) -> String {
        let (crossover, mutation) = (&crossover, &mutation);
        let breeding = Breeding { crossover, crossover_rate: 1.0, mutation, mutation_rate: 1.0 };
        let space = RealSpace::new([0.0..=1.0]);
        let child = guarded(|| breeding.child(&space, &[0.75], &[0.5], &mut Rng::new(1)));
        child.unwrap_err().to_string()
    }

    #[test]
    fn an_operator_that_leaves_the_space_is_named() {
        assert!(failure(Overshoot, SpaceDefault).contains("the crossover left the space"));
        assert!(failure(SpaceDefault, Overshoot).contains("the mutation left the space"));
    }
}
