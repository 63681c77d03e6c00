//! Operators on rows of independent genes.

use std::collections::BTreeSet;

use super::{Crossover, Mutation};
use crate::error::ensure_within;
use crate::space::genes::{for_each_by_chance, mix};
use crate::{BitstringSpace, MAX_SIZE, Result, Rng, SearchSpace};

/// Marks a space of slices in which any mix of two points, position by position, is a point too.
/// The point and uniform crossovers work on every such space.
#[diagnostic::on_unimplemented(
    message = "the points of `{Self}` cannot be mixed gene by gene",
    note = "for permutations, use `PartiallyMappedCrossover`, `OrderCrossover`, `CycleCrossover` or `EdgeCrossover`"
)]
pub trait GeneWise: SearchSpace {}

impl GeneWise for BitstringSpace {}
impl GeneWise for crate::IntegerSpace {}
impl GeneWise for crate::RealSpace {}

/// The head of one parent and the tail of the other, cut at a uniform place between two genes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OnePointCrossover;

impl<G: Clone, S: GeneWise<Point = [G]>> Crossover<S> for OnePointCrossover {
    fn cross(&self, space: &S, a: &[G], b: &[G], rng: &mut Rng) -> Vec<G> {
        KPointCrossover::new(1).cross(space, a, b, rng)
    }
}

/// The ends of one parent and the middle of the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TwoPointCrossover;

impl<G: Clone, S: GeneWise<Point = [G]>> Crossover<S> for TwoPointCrossover {
    fn cross(&self, space: &S, a: &[G], b: &[G], rng: &mut Rng) -> Vec<G> {
        KPointCrossover::new(2).cross(space, a, b, rng)
    }
}

/// Stretches of the two parents in turn, cut at different uniform places between genes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KPointCrossover {
    cuts: usize,
}

impl KPointCrossover {
    /// The crossover with this many `cuts`, at least 1. A point too short for them is cut everywhere.
    pub fn new(cuts: usize) -> Self {
        Self { cuts }
    }
}

impl<G: Clone, S: GeneWise<Point = [G]>> Crossover<S> for KPointCrossover {
    fn cross(&self, _: &S, a: &[G], b: &[G], rng: &mut Rng) -> Vec<G> {
        // Floyd's sampling of different places in `1..len`.
        let mut cuts = BTreeSet::new();
        for last in a.len().saturating_sub(self.cuts).max(1)..a.len() {
            if !cuts.insert(1 + rng.below(last)) {
                cuts.insert(last);
            }
        }
        let mut child = Vec::with_capacity(a.len());
        for (end, parent) in cuts.into_iter().chain([a.len()]).zip([a, b].into_iter().cycle()) {
            child.extend_from_slice(&parent[child.len()..end]);
        }
        child
    }

    fn validate(&self, _: &S) -> Result<()> {
        ensure_within("cuts", self.cuts, 1..=MAX_SIZE)
    }
}

/// Each gene from either parent, with equal chances.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UniformCrossover;

impl<G: Clone, S: GeneWise<Point = [G]>> Crossover<S> for UniformCrossover {
    fn cross(&self, _: &S, a: &[G], b: &[G], rng: &mut Rng) -> Vec<G> {
        mix(a, b, rng)
    }
}

/// Flips each bit by chance: by default, each of `n` with probability `1 / n`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FlipMutation {
    rate: Option<f64>,
}

impl FlipMutation {
    /// Flips each bit with probability `rate`, from 0 to 1.
    pub fn new(rate: f64) -> Self {
        Self { rate: Some(rate) }
    }
}

impl Mutation<BitstringSpace> for FlipMutation {
    fn mutate(&self, _: &BitstringSpace, bits: &mut [bool], rng: &mut Rng) {
        let rate = self.rate.unwrap_or(1.0 / bits.len() as f64);
        for_each_by_chance(bits.len(), rate, rng, |at, _| bits[at] = !bits[at]);
    }

    fn validate(&self, _: &BitstringSpace) -> Result<()> {
        ensure_within("rate", self.rate.unwrap_or(0.0), 0.0..=1.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{any, prop_assert, prop_assert_eq, proptest};

    use super::*;
    use crate::operators::SpaceDefault;
    use crate::operators::testing::{assert_distribution, seeded};

    fn number(bits: &[bool]) -> u32 {
        bits.iter().fold(0, |number, &bit| number << 1 | u32::from(bit))
    }

    #[track_caller]
    fn assert_children(crossover: impl Crossover<BitstringSpace>, children: &[u32]) {
        assert_distribution(children.iter().map(|&child| (child, 1.0)), |rng| {
            number(&crossover.cross(&BitstringSpace::new(5), &[false; 5], &[true; 5], rng))
        });
    }

    #[test]
    fn every_way_to_cut_is_equally_likely() {
        assert_children(OnePointCrossover, &[0b01111, 0b00111, 0b00011, 0b00001]);
        assert_children(TwoPointCrossover, &[0b1000, 0b1100, 0b1110, 0b0100, 0b0110, 0b0010]);
        assert_children(KPointCrossover::new(3), &[0b01011, 0b01001, 0b01101, 0b00101]);
        assert_children(KPointCrossover::new(9), &[0b01010]);
        assert_children(UniformCrossover, &Vec::from_iter(0..32));
    }

    #[test]
    fn bits_flip_independently_at_their_rate() {
        let given = [0.0, 0.1, 1.0].map(|rate| (FlipMutation::new(rate), rate));
        for (mutation, rate) in given.into_iter().chain([(FlipMutation::default(), 0.25f64)]) {
            let odds = |flips: i32| rate.powi(flips) * (1.0 - rate).powi(4 - flips);
            assert_distribution((0..16u32).map(|n| (n, odds(n.count_ones() as i32))), |rng| {
                let mut bits = [false; 4];
                mutation.mutate(&BitstringSpace::new(4), &mut bits, rng);
                number(&bits)
            });
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn each_gene_comes_from_a_parent(n in 0..200usize, cuts in 1..9usize, seed in any::<u64>()) {
            let (space, rng) = (BitstringSpace::new(n), &mut Rng::new(seed));
            let (a, b) = (space.sample(rng), space.sample(rng));
            let crossovers: [&dyn Crossover<_>; 3] =
                [&KPointCrossover::new(cuts), &UniformCrossover, &SpaceDefault];
            for crossover in crossovers {
                let child = crossover.cross(&space, &a, &b, rng);
                prop_assert_eq!(child.len(), n);
                prop_assert!((0..n).all(|at| child[at] == a[at] || child[at] == b[at]));
            }
        }

        #[test]
        fn the_usual_mutation_changes_something(n in 0..9usize, seed in any::<u64>()) {
            let mut bits = vec![false; n];
            BitstringSpace::new(n).mutate(&mut bits, &mut Rng::new(seed));
            prop_assert_eq!(bits.contains(&true), n > 0);
        }
    }
}
