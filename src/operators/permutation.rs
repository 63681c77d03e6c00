//! Operators on permutations.

use super::{Crossover, Mutation};
use crate::space::breed::{cycle, edge, order, partially_mapped, segment};
use crate::{PermutationMove, PermutationSpace, Rng, SearchSpace};

/// Goldberg and Lingle's PMX, for problems in which positions matter.
///
/// The child has a segment of the first parent. The other items stand as in the second parent,
/// but one that the segment holds gives way to the item that it displaced:
///
/// ```text
/// a      0 1 2 [3 4 5 6] 7 8
/// b      8 2 6 [7 1 5 4] 0 3
/// child  8 2 1 [3 4 5 6] 0 7      6 gives way to 4, and that to 1; 3 gives way to 7
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PartiallyMappedCrossover;

impl Crossover<PermutationSpace> for PartiallyMappedCrossover {
    fn cross(&self, _: &PermutationSpace, a: &[usize], b: &[usize], rng: &mut Rng) -> Vec<usize> {
        partially_mapped(a, b, segment(a.len(), rng))
    }
}

/// Davis's OX, for problems in which the order around a circle matters.
///
/// The child has a segment of the first parent. From its end, and wrapping round, come the other
/// items as the second parent has them from there:
///
/// ```text
/// a      0 1 2 [3 4 5 6] 7 8
/// b      8 2 6 [7 1 5 4] 0 3
/// child  2 7 1 [3 4 5 6] 0 8
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OrderCrossover;

impl Crossover<PermutationSpace> for OrderCrossover {
    fn cross(&self, _: &PermutationSpace, a: &[usize], b: &[usize], rng: &mut Rng) -> Vec<usize> {
        order(a, b, segment(a.len(), rng))
    }
}

/// Oliver, Smith and Holland's CX, which leaves every item where one of the parents has it.
///
/// The positions at which the parents differ fall into cycles, taken from each parent in turn:
///
/// ```text
/// a      0 1 2 3 4 5 6 7 8
/// b      8 2 6 7 1 5 4 0 3
/// child  0 2 6 3 1 5 4 7 8        positions 0, 8, 3 and 7 from a; 1, 2, 6 and 4 from b
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CycleCrossover;

impl Crossover<PermutationSpace> for CycleCrossover {
    fn cross(&self, _: &PermutationSpace, a: &[usize], b: &[usize], _: &mut Rng) -> Vec<usize> {
        cycle(a, b)
    }
}

/// Whitley's edge recombination, for tours.
///
/// From the first parent's first item, the child goes on to a neighbour in either parent: one that
/// both have, or else the one with the fewest neighbours left. At a dead end it jumps at random.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EdgeCrossover;

impl Crossover<PermutationSpace> for EdgeCrossover {
    fn cross(&self, _: &PermutationSpace, a: &[usize], b: &[usize], rng: &mut Rng) -> Vec<usize> {
        edge(a, b, rng)
    }
}

/// Two items trade places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SwapMutation;

impl Mutation<PermutationSpace> for SwapMutation {
    fn mutate(&self, _: &PermutationSpace, items: &mut [usize], rng: &mut Rng) {
        if let [first, .., last] = stretch(items, rng) {
            std::mem::swap(first, last);
        }
    }
}

/// One item is taken out and put back elsewhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InsertMutation;

impl Mutation<PermutationSpace> for InsertMutation {
    fn mutate(&self, space: &PermutationSpace, items: &mut [usize], rng: &mut Rng) {
        let (from, to) = rng.pair(items.len());
        if from != to {
            space.apply(items, &mut PermutationMove::insert(from, to));
        }
    }
}

/// A stretch of two or more items is reversed. It is also called inversion, or a 2-opt move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReverseMutation;

impl Mutation<PermutationSpace> for ReverseMutation {
    fn mutate(&self, _: &PermutationSpace, items: &mut [usize], rng: &mut Rng) {
        stretch(items, rng).reverse();
    }
}

/// A stretch of two or more items is shuffled, which may leave it as it was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScrambleMutation;

impl Mutation<PermutationSpace> for ScrambleMutation {
    fn mutate(&self, _: &PermutationSpace, items: &mut [usize], rng: &mut Rng) {
        let stretch = stretch(items, rng);
        rng.shuffle(stretch);
    }
}

/// The items from one uniform position to another, both included.
fn stretch<'a>(items: &'a mut [usize], rng: &mut Rng) -> &'a mut [usize] {
    let (a, b) = rng.pair(items.len());
    items.get_mut(a.min(b)..=a.max(b)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::{any, prop_assert, prop_assert_eq, proptest};

    use super::*;
    use crate::operators::SpaceDefault;
    use crate::operators::testing::{assert_distribution, seeded};

    fn digits(items: &[usize]) -> usize {
        items.iter().fold(0, |number, item| 10 * number + item + 1)
    }

    #[track_caller]
    fn assert_mutants(mutation: impl Mutation<PermutationSpace>, n: usize, mutants: &[usize]) {
        assert_distribution(mutants.iter().map(|&mutant| (mutant, 1.0)), |rng| {
            let mut items = Vec::from_iter(0..n);
            mutation.mutate(&PermutationSpace::new(n), &mut items, rng);
            digits(&items)
        });
    }

    #[test]
    fn mutations_have_their_textbook_distributions() {
        assert_mutants(SwapMutation, 4, &[2134, 3214, 4231, 1324, 1432, 1243]);
        assert_mutants(ReverseMutation, 4, &[2134, 3214, 4321, 1324, 1432, 1243]);
        assert_mutants(InsertMutation, 3, &[213, 231, 213, 132, 312, 132]);
        let (left, right) = ([123, 213].repeat(3), [123, 132].repeat(3));
        let whole = vec![123, 132, 213, 231, 312, 321];
        assert_mutants(ScrambleMutation, 3, &[left, right, whole].concat());
    }

    #[test]
    fn segment_crossovers_have_their_textbook_distributions() {
        // The children of 123 and 321 for the segments 0..1, 1..2, 2..3, 0..2 and 1..3.
        let cases: [(&dyn Crossover<_>, _); 2] = [
            (&PartiallyMappedCrossover, [123, 321, 123, 123, 123]),
            (&OrderCrossover, [123, 321, 213, 123, 123]),
        ];
        for (crossover, children) in cases {
            assert_distribution(children.map(|child| (child, 1.0)), |rng| {
                digits(&crossover.cross(&PermutationSpace::new(3), &[0, 1, 2], &[2, 1, 0], rng))
            });
        }
    }

    fn edges(tour: &[usize]) -> BTreeSet<(usize, usize)> {
        let next = tour.iter().cycle().skip(1);
        tour.iter().zip(next).map(|(&a, &b)| (a.min(b), a.max(b))).collect()
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_operator_gives_a_permutation(n in 0..300usize, seed in any::<u64>()) {
            let crossovers: [&dyn Crossover<_>; 5] = [
                &PartiallyMappedCrossover, &OrderCrossover, &CycleCrossover, &EdgeCrossover, &SpaceDefault,
            ];
            let mutations: [&dyn Mutation<_>; 5] =
                [&SwapMutation, &InsertMutation, &ReverseMutation, &ScrambleMutation, &SpaceDefault];
            let rng = &mut Rng::new(seed);
            for space in [n, n % 3].map(PermutationSpace::new) {
                let (a, b) = (space.sample(rng), space.sample(rng));
                for (crossover, mutation) in crossovers.iter().zip(mutations) {
                    let mut child = crossover.cross(&space, &a, &b, rng);
                    prop_assert_eq!(space.fault(&child), None);
                    mutation.mutate(&space, &mut child, rng);
                    prop_assert_eq!(space.fault(&child), None);
                }
            }
        }

        #[test]
        fn children_inherit_what_their_crossover_promises(n in 50..300usize, seed in any::<u64>()) {
            let (space, rng) = (PermutationSpace::new(n), &mut Rng::new(seed));
            let (a, b) = (space.sample(rng), space.sample(rng));
            let child = CycleCrossover.cross(&space, &a, &b, rng);
            prop_assert!((0..n).all(|at| child[at] == a[at] || child[at] == b[at]));
            let child = EdgeCrossover.cross(&space, &a, &b, rng);
            let foreign = &edges(&child) - &(&edges(&a) | &edges(&b));
            prop_assert!(foreign.len() < n / 5);
            prop_assert_eq!(edges(&EdgeCrossover.cross(&space, &a, &a, rng)), edges(&a));
        }
    }
}
