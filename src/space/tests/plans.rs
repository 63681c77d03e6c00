//! Lists, partitions and multisets.

use std::collections::BTreeSet;

use super::*;

#[test]
fn every_move_changes_the_point_and_stays_in_the_space() {
    for (items, lists) in [(1, 2), (2, 1), (2, 2), (3, 40), (9, 1), (9, 3), (40, 6)] {
        exercise_fully(&ListsSpace::new(items, lists));
        exercise_fully(&ListsSpace::new(items, lists).optional());
        exercise_fully(&PartitionSpace::new(items + 1, lists + 1));
    }
    exercise_fully(&ListsSpace::new(1, 1).optional());
    for counts in [&[1, 1][..], &[2, 0, 3, 1], &[300, 1], &[5; 5]] {
        exercise_fully(&MultisetSpace::new(counts.to_vec()));
    }
    exercise_fully(&(ListsSpace::new(4, 2), PartitionSpace::new(4, 3), MultisetSpace::new([2, 2])));
    exercise(&Repaired::new(PartitionSpace::new(5, 3), |_, _| ()));
}

#[test]
fn a_few_large_groups_are_found_among_many_empty_ones() {
    let (space, rng) = (PartitionSpace::new(300, 5_000), &mut Rng::new(1));
    let (mut start, (mut memory, mut step)) = (vec![Vec::new(); 5_000], Default::default());
    (0..300).for_each(|item| start[item % 3].push(item));
    for kind in (0..space.move_kinds()).cycle().take(100) {
        let (mut point, name) = (start.clone(), space.move_name(kind));
        space.aim_move(kind, &point, &mut memory, &mut step, rng);
        space.apply(&mut point, &mut step);
        assert_eq!(space.fault(&point), None);
        let used = point.iter().filter(|group| !group.is_empty()).count();
        let expected = match name.split(' ').next() {
            Some("empty" | "merge") => 2,
            Some("open") => 4,
            _ => 3,
        };
        assert_eq!(used, expected, "{name}");
    }
}

#[test]
fn spaces_of_one_point_work() {
    fn check(space: impl SearchSpace) {
        assert_eq!(space.cardinality().exact(), Some(1));
        exercise(&space);
    }
    for (items, lists) in [(0, 0), (0, 3), (1, 1)] {
        check(ListsSpace::new(items, lists));
    }
    check(ListsSpace::new(0, 2).optional());
    for (items, groups) in [(0, 0), (0, 2), (1, 4), (5, 1)] {
        check(PartitionSpace::new(items, groups));
    }
    for counts in [&[][..], &[0], &[0, 4]] {
        check(MultisetSpace::new(counts.to_vec()));
    }
}

#[test]
fn plain_moves_reach_as_many_points_as_are_counted() {
    fn reached<S: SearchSpace>(space: S) -> usize {
        let (rng, mut seen) = (&mut Rng::new(1), BTreeSet::new());
        let mut point = space.sample(rng);
        for _ in 0..30_000 {
            space.mutate(point.borrow_mut(), rng);
            seen.insert(space.fingerprint(point.borrow()));
        }
        assert_eq!(space.cardinality().exact(), Some(seen.len() as u128));
        seen.len()
    }
    assert_eq!(reached(ListsSpace::new(4, 3)), 360);
    assert_eq!(reached(ListsSpace::new(3, 2).optional()), 1 + 6 + 18 + 24);
    assert_eq!(reached(PartitionSpace::new(6, 3)), 1 + 31 + 90);
    assert_eq!(reached(PartitionSpace::new(5, 9)), 52);
    assert_eq!(reached(MultisetSpace::new([2, 3, 1])), 60);
}

/// A space in which all the items but a few are in pairs.
fn paired(items: usize, lists: usize) -> ListsSpace {
    ListsSpace::new(items, lists)
        .pairs((0..items.div_ceil(3)).map(|first| (items - 1 - first, first)))
}

#[test]
fn every_way_to_vary_a_point_keeps_its_pairs() {
    for (items, lists) in [(2, 2), (3, 1), (4, 1), (9, 3), (40, 1), (40, 6)] {
        exercise_fully(&paired(items, lists));
        exercise_fully(&paired(items, lists).optional());
    }
    exercise_fully(&paired(2, 1).optional());
}

#[test]
fn plain_moves_reach_every_point_that_keeps_its_pairs() {
    let reached = |space: ListsSpace| {
        let (rng, mut seen) = (&mut Rng::new(1), BTreeSet::new());
        let mut point = space.sample(rng);
        for _ in 0..5_000 {
            space.mutate(&mut point, rng);
            assert_eq!(space.fault(&point), None);
            seen.insert(point.clone());
        }
        seen.len()
    };
    assert_eq!(reached(paired(2, 1)), 1);
    // Two pairs in one list have six orders.
    assert_eq!(reached(paired(4, 2)), 2 * 6 + 2);
    assert_eq!(reached(paired(4, 2).optional()), 14 + 2 * 2 + 1);
}

#[test]
fn bad_pairs_and_starts_that_part_them_are_named() {
    let of_four = |pairs: &[(usize, usize)]| ListsSpace::new(4, 2).pairs(pairs);
    assert_eq!(refusal(of_four(&[(0, 4)])), "`pairs` is (0, 4), but must be of items below 4");
    assert!(refusal(of_four(&[(0, 1), (2, 1)])).ends_with("1 is named twice"));
    assert!(refusal(of_four(&[(3, 3)])).ends_with("3 is named twice"));
    assert!(refusal(of_four(&[(0, 1)]).pairs([[1, 0]])).ends_with("1 is named twice"));
    let space = of_four(&[(2, 0)]).optional();
    for point in [[vec![0, 2], vec![]], [vec![2], vec![0]], [vec![2], vec![1]]] {
        assert_eq!(space.fault(&point).unwrap(), "item 2 is not before item 0 in one list");
    }
    assert_ne!(space.describe(), of_four(&[(0, 2)]).optional().describe());
}

#[test]
fn large_counts_are_close() {
    let count = |items, groups| PartitionSpace::new(items, groups).cardinality().to_string();
    assert_eq!(count(128, 2), (1u128 << 127).to_string());
    assert_eq!([count(129, 2), count(1_000, 2)], ["about 3.40e38", "about 5.36e300"]);
    // Bell's numbers.
    assert_eq!([count(100, 100), count(200, 200)], ["about 4.76e115", "about 6.25e275"]);
    // A hundred factorial, times e.
    assert_eq!(ListsSpace::new(100, 1).optional().cardinality().to_string(), "about 2.54e158");
}

#[test]
fn items_that_repeat_count_once_in_any_wrapper() {
    let shop = Repaired::new(MultisetSpace::new([4, 0, 3]), |_: &mut [usize], _: &mut Rng| {});
    let space = (shop, PermutationSpace::new(5));
    assert_eq!((space.size(), space.distinct_items()), (12, 7));
}

#[test]
fn the_order_of_groups_and_in_them_is_no_difference() {
    let space = PartitionSpace::new(5, 3);
    let point = [vec![0, 3], vec![], vec![1, 2, 4]];
    let (same, other) = ([vec![4, 1, 2], vec![3, 0], vec![]], [vec![1, 2], vec![0, 3, 4], vec![]]);
    assert_eq!([&same, &other].map(|it| space.distance(&point, it)), [0, 1]);
    assert_eq!(space.fingerprint(&point), space.fingerprint(&same));
}

#[test]
fn a_child_has_a_whole_list_of_its_second_parent_and_mostly_one_of_its_first() {
    fn check(space: impl SearchSpace<Point = [Vec<usize>]>, view: fn(&mut [usize])) {
        let (rng, mut of_both) = (&mut Rng::new(1), 0);
        let lists = |point: &[Vec<usize>]| -> BTreeSet<_> {
            let mut lists = point.to_vec();
            lists.iter_mut().for_each(|list| view(list));
            lists.into_iter().filter(|list| !list.is_empty()).collect()
        };
        for _ in 0..200 {
            let (a, b) = (space.sample(rng), space.sample(rng));
            let child = lists(&space.crossover(&a, &b, rng));
            assert!(!child.is_disjoint(&lists(&b)));
            of_both += usize::from(!child.is_disjoint(&lists(&a)));
        }
        assert!(of_both > 130, "{of_both}");
    }
    check(ListsSpace::new(60, 20), |_| ());
    check(PartitionSpace::new(60, 20), <[_]>::sort_unstable);
}

#[test]
fn bad_sizes_and_starts_are_named() {
    assert_eq!(refusal(ListsSpace::new(3, 0)), "`lists` is 0, but must be from 1 to 10003");
    assert!(refusal(ListsSpace::new(usize::MAX, usize::MAX).optional()).starts_with("`items`"));
    assert!(refusal(PartitionSpace::new(3, usize::MAX)).starts_with("`groups`"));
    assert!(refusal(MultisetSpace::new([usize::MAX, 2])).starts_with("`counts`"));

    let fault = |point: &[Vec<usize>]| PartitionSpace::new(3, 2).fault(point).unwrap();
    assert_eq!(fault(&[vec![0, 1, 2]]), "it has 1 groups, not 2, counting empty ones");
    assert_eq!(fault(&[vec![0, 1], vec![1]]), "item 1 is repeated");
    assert_eq!(fault(&[vec![0, 1], vec![3]]), "item 3 is not below 3");
    assert_eq!(fault(&[vec![0], vec![2]]), "item 1 is missing");
    assert_eq!(ListsSpace::new(3, 2).optional().fault(&[vec![0], vec![2]]), None);
    let fault = MultisetSpace::new([2, 1]).fault(&[1, 0, 1]).unwrap();
    assert_eq!(fault, "the count of item 0 is 1, not 2");
}

#[test]
fn every_kind_of_move_has_a_name_of_its_own() {
    let space =
        (ListsSpace::new(3, 2).optional(), PartitionSpace::new(3, 2), MultisetSpace::new([2, 1]));
    let names: BTreeSet<_> = (0..space.move_kinds()).map(|kind| space.move_name(kind)).collect();
    assert_eq!(names.len(), space.move_kinds());
}
