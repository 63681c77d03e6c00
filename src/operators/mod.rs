//! The selections, crossovers and mutations of a [`GeneticAlgorithm`](crate::GeneticAlgorithm).
//!
//! An operator is a value that implements [`Selection`], [`Crossover`] or [`Mutation`], and so is
//! one of your own:
//!
//! ```
//! use microbat::operators::{EdgeCrossover, Mutation, RankSelection};
//! use microbat::prelude::*;
//!
//! /// Swaps two items that stand side by side.
//! struct Nudge;
//!
//! impl Mutation<PermutationSpace> for Nudge {
//!     fn mutate(&self, _: &PermutationSpace, order: &mut [usize], rng: &mut Rng) {
//!         let at = rng.below(order.len() - 1);
//!         order.swap(at, at + 1);
//!     }
//! }
//!
//! let genetic = GeneticAlgorithm::default()
//!     .selection(RankSelection::default())
//!     .crossover(EdgeCrossover)
//!     .mutation(Nudge);
//! let jumps = |order: &[usize]| order.windows(2).filter(|w| w[0].abs_diff(w[1]) > 1).count();
//! assert_eq!(Search::new(jumps, PermutationSpace::new(8), genetic).seed(1).run()?.cost(), 0);
//! # Ok::<(), microbat::Error>(())
//! ```
//!
//! One that does not fit the space does not compile. This one would repeat items:
//!
//! ```compile_fail,E0277
//! use microbat::operators::OnePointCrossover;
//! use microbat::prelude::*;
//!
//! let genetic = GeneticAlgorithm::default().crossover(OnePointCrossover);
//! optimize(|order: &[usize]| order[0], PermutationSpace::new(8), genetic);
//! ```

mod breeding;
mod genes;
mod numbers;
mod permutation;
mod selection;

pub(crate) use breeding::Breeding;
pub use genes::{FlipMutation, GeneWise, UniformCrossover};
pub use genes::{KPointCrossover, OnePointCrossover, TwoPointCrossover};
pub use numbers::{GaussianMutation, PolynomialMutation, ResetMutation, SimulatedBinaryCrossover};
pub use permutation::{CycleCrossover, EdgeCrossover, OrderCrossover, PartiallyMappedCrossover};
pub use permutation::{InsertMutation, ReverseMutation, ScrambleMutation, SwapMutation};
pub(crate) use selection::spin;
pub use selection::{RankSelection, RouletteSelection, TournamentSelection};

use crate::{Cost, Owned, Result, Rng, Score, SearchSpace};

/// A way to choose parents.
pub trait Selection: Sync {
    /// Picks `count` parents, as indices into `scores`, which is not empty. Repeats are allowed.
    fn select<C: Cost>(&self, scores: &[Score<C>], count: usize, rng: &mut Rng) -> Vec<usize>;

    /// Checks the settings before a search.
    ///
    /// # Errors
    /// [`Error::Setting`](crate::Error::Setting), naming the one at fault.
    fn validate(&self) -> Result<()> {
        Ok(())
    }
}

/// A way to make a child of two points of the space `S`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a crossover for `{S}`",
    note = "leave the crossover unset to get one that fits the space"
)]
pub trait Crossover<S: SearchSpace>: Sync {
    /// A child of `a` and `b`. One that is not in the space ends the search with an
    /// [`Error::Panic`](crate::Error::Panic) that says why.
    fn cross(&self, space: &S, a: &S::Point, b: &S::Point, rng: &mut Rng) -> Owned<S>;

    /// Whether every child is sure to be in the space. If not, as by default, each is checked with
    /// [`SearchSpace::fault`] before it is evaluated.
    fn stays_in_space(&self) -> bool {
        false
    }

    /// Checks the settings before a search.
    ///
    /// # Errors
    /// [`Error::Setting`](crate::Error::Setting), naming the one at fault.
    fn validate(&self, _space: &S) -> Result<()> {
        Ok(())
    }
}

/// A way to change a point of the space `S` at random.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a mutation for `{S}`",
    note = "leave the mutation unset to get one that fits the space"
)]
pub trait Mutation<S: SearchSpace>: Sync {
    /// Changes `point`. A change that leaves the space ends the search with an
    /// [`Error::Panic`](crate::Error::Panic) that says why.
    fn mutate(&self, space: &S, point: &mut S::Point, rng: &mut Rng);

    /// Whether every child is sure to be in the space. If not, as by default, each is checked with
    /// [`SearchSpace::fault`] before it is evaluated.
    fn stays_in_space(&self) -> bool {
        false
    }

    /// Checks the settings before a search.
    ///
    /// # Errors
    /// [`Error::Setting`](crate::Error::Setting), naming the one at fault.
    fn validate(&self, _space: &S) -> Result<()> {
        Ok(())
    }
}

/// The [crossover](SearchSpace::crossover) or [mutation](SearchSpace::mutate) that the space picks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SpaceDefault;

impl<S: SearchSpace> Crossover<S> for SpaceDefault {
    fn cross(&self, space: &S, a: &S::Point, b: &S::Point, rng: &mut Rng) -> Owned<S> {
        space.crossover(a, b, rng)
    }

    fn stays_in_space(&self) -> bool {
        true
    }
}

impl<S: SearchSpace> Mutation<S> for SpaceDefault {
    fn mutate(&self, space: &S, point: &mut S::Point, rng: &mut Rng) {
        space.mutate(point, rng);
    }

    fn stays_in_space(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod testing {
    use std::collections::BTreeMap;
    use std::fmt::Debug;

    use proptest::test_runner::{Config, RngSeed};

    use crate::Rng;

    const DRAWS: u32 = 100_000;

    pub fn seeded() -> Config {
        let rng_seed = RngSeed::Fixed(0);
        Config { cases: 64, rng_seed, failure_persistence: None, ..Config::default() }
    }

    /// Asserts that `draw` gives just these values, in proportion to their summed weights.
    #[track_caller]
    pub fn assert_distribution<T: Ord + Debug>(
        weighted: impl IntoIterator<Item = (T, f64)>,
        mut draw: impl FnMut(&mut Rng) -> T,
    ) {
        let mut tally = BTreeMap::<T, (f64, f64)>::new();
        weighted
            .into_iter()
            .for_each(|(value, weight)| tally.entry(value).or_default().0 += weight);
        let total: f64 = tally.values().map(|(weight, _)| weight).sum();
        let mut rng = Rng::new(0);
        (0..DRAWS).for_each(|_| tally.entry(draw(&mut rng)).or_default().1 += 1.0);
        for (value, (weight, seen)) in tally {
            let due = f64::from(DRAWS) * weight / total;
            assert!((seen - due).abs() <= 4.5 * due.sqrt(), "{value:?}: {seen} times, not {due}");
        }
    }
}
