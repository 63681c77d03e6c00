//! Orders with precedences.

use std::collections::BTreeSet;

use proptest::prelude::{ProptestConfig, Strategy, proptest};
use proptest::test_runner::RngSeed;

use super::*;

type Pairs = Vec<(usize, usize)>;

/// A number of items, and pairs that follow some order of them.
fn acyclic(most: usize) -> impl Strategy<Value = (usize, Pairs)> {
    (0..=most, 0.0..1.0, 0..u64::MAX).prop_map(|(items, density, seed): (_, f64, _)| {
        let rng = &mut Rng::new(seed);
        let order = PermutationSpace::new(items).sample(rng);
        let all = (0..items).flat_map(|b| (0..b).map(move |a| (a, b)));
        let some = all.filter(|_| rng.chance(density * density));
        (items, some.map(|(a, b)| (order[a], order[b])).collect())
    })
}

fn keeps(order: &[usize], pairs: &Pairs) -> bool {
    let place = |item| order.iter().position(|&other| other == item);
    pairs.iter().all(|&(a, b)| place(a) < place(b))
}

/// Every order that keeps the `pairs`, by trying all.
fn all_orders(items: usize, pairs: &Pairs) -> BTreeSet<Vec<usize>> {
    let mut orders = vec![Vec::new()];
    for item in 0..items {
        let insert = |rest: &Vec<usize>, at| [&rest[..at], &[item], &rest[at..]].concat();
        orders = orders.iter().flat_map(|rest| (0..=item).map(|at| insert(rest, at))).collect();
    }
    orders.into_iter().filter(|order| keeps(order, pairs)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_method_keeps_the_pairs((items, pairs) in acyclic(14)) {
        let space = PrecedenceSpace::new(items, &pairs);
        if space.cardinality().exact() == Some(1) {
            exercise(&space);
        } else {
            exercise_fully(&space);
        }
    }

    #[test]
    fn the_count_the_faults_and_the_moves_know_the_same_orders((items, pairs) in acyclic(5)) {
        let (space, expected) = (PrecedenceSpace::new(items, &pairs), all_orders(items, &pairs));
        assert_eq!(space.cardinality().exact(), Some(expected.len() as u128));
        for order in all_orders(items, &Vec::new()) {
            assert_eq!(space.fault(&order).is_none(), expected.contains(&order));
        }
        let rng = &mut Rng::new(1);
        let (mut point, mut visited) = (space.sample(rng), BTreeSet::new());
        for _ in 0..3_000 {
            space.mutate(&mut point, rng);
            visited.insert(point.clone());
        }
        assert_eq!(visited, expected);
        assert_eq!(BTreeSet::from_iter((0..3_000).map(|_| space.sample(rng))), expected);
    }

    #[test]
    fn a_move_from_elsewhere_is_made_only_if_it_keeps_the_pairs((items, pairs) in acyclic(7)) {
        let (space, whole) = (PrecedenceSpace::new(items, &pairs), PermutationSpace::new(items));
        let (rng, (mut memory, mut step)) = (&mut Rng::new(1), Default::default());
        for kind in 0..whole.move_kinds() {
            let mut point = space.sample(rng);
            let mut moved = point.clone();
            whole.aim_move(kind, &point, &mut memory, &mut step, rng);
            whole.apply(&mut moved, &mut step);
            let made = crate::panics::guarded(|| space.apply(&mut point, &mut step));
            assert_eq!(made.is_ok(), keeps(&moved, &pairs), "{step:?}");
        }
    }

    #[test]
    fn a_cycle_that_is_named_is_one((items, mut pairs) in acyclic(12)) {
        if let Some(&(a, b)) = pairs.last() {
            pairs.push((b, a));
            let space = PrecedenceSpace::new(items, &pairs);
            let cycle = space.cycle().unwrap();
            assert!((0..cycle.len()).all(|at| pairs.contains(&(cycle[at], cycle[(at + 1) % cycle.len()]))));
        }
    }
}

#[test]
fn bad_pairs_are_named() {
    let refused = |items, pairs: &[(usize, usize)]| refusal(PrecedenceSpace::new(items, pairs));
    assert_eq!(
        refused(6, &[(0, 4), (4, 2), (2, 5), (5, 4), (5, 1)]),
        "`pairs` is 2 before 5 before 4 before 2, but must be free of cycles"
    );
    assert!(refused(3, &[(1, 1)]).starts_with("`pairs` is 1 before 1,"));
    assert_eq!(refused(3, &[(0, 3)]), "`pairs` is (0, 3), but must be of items below 3");
    assert!(refused(3, &[(usize::MAX, 0)]).starts_with("`pairs`"));
    assert!(refused(usize::MAX, &[(0, 1)]).starts_with("`size`"));
    let ring = Vec::from_iter((0..100_000).map(|item| (item, (item + 1) % 100_000)));
    assert!(refused(100_000, &ring).contains("19 before 99980 more before 0,"));
    let fault = PrecedenceSpace::new(3, [(2, 0)]).fault(&[0, 1, 2]);
    assert_eq!(fault.unwrap(), "item 2 must come before item 0");
}

#[test]
fn a_checkpoint_compares_the_pairs_but_not_their_order() {
    let described = |pairs: &[(usize, usize)]| PrecedenceSpace::new(4, pairs).describe();
    assert_eq!(described(&[(0, 1), (2, 3)]), described(&[(2, 3), (0, 1), (2, 3)]));
    assert_ne!(described(&[(0, 1), (2, 3)]), described(&[(1, 0), (2, 3)]));
}

#[test]
fn the_one_free_place_of_a_long_chain_is_found_at_once() {
    let chain = (1..100_000).filter(|&item| item != 501).map(|item| (item - 1, item));
    let space = PrecedenceSpace::new(100_000, chain.chain([(499, 501), (500, 502)]));
    assert_eq!(space.cardinality().exact(), Some(2));
    let rng = &mut Rng::new(1);
    let mut point = space.sample(rng);
    for _ in 0..20_000 {
        let before = point[500];
        space.mutate(&mut point, rng);
        assert_eq!(point[501], before);
    }
    assert_eq!(space.fault(&point), None);
}

#[test]
fn chains_that_are_far_apart_still_have_moves() {
    let pairs = (1..400).filter(|&item| item != 200).map(|item| (item - 1, item));
    let (space, rng) = (PrecedenceSpace::new(400, pairs), &mut Rng::new(1));
    for _ in 0..200 {
        let mut point = Vec::from_iter(0..400);
        space.mutate(&mut point, rng);
        assert!(!point.is_sorted() && space.fault(&point).is_none());
    }
}
