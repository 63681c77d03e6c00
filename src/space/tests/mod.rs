//! What must hold of every method of a space, on ordinary and on extreme settings.

mod plans;
mod precedences;

use std::borrow::Borrow;
use std::collections::BTreeMap;

use super::*;

/// Puts `space` through all its methods, and checks every point that they make.
fn exercise<S: SearchSpace>(space: &S) {
    space.validate().unwrap();
    let rng = &mut Rng::new(1);
    let inside = |point: &Owned<S>| assert_eq!(space.fault(point.borrow()), None, "{point:?}");
    let (mut memory, mut step) = Default::default();
    let mut point = space.sample(rng);
    for turn in 0..1_500 {
        match turn % (space.move_kinds() + 1) {
            0 => space.draw_move(point.borrow(), &mut step, rng),
            kind => space.aim_move(kind - 1, point.borrow(), &mut memory, &mut step, rng),
        }
        let change = [-1.0, 0.0, 1.0, f64::INFINITY][rng.below(4)];
        space.learn(&mut memory, point.borrow(), &step, Feedback::new(change, change <= 0.0));
        let moved = space.moved_variables(point.borrow(), &step);
        assert!(moved.iter().flatten().all(|&variable| variable < space.size().max(1)));
        let before = point.clone();
        space.apply(point.borrow_mut(), &mut step);
        let after = point.clone();
        inside(&after);
        space.undo(point.borrow_mut(), &mut step);
        assert_eq!(point, before);
        space.apply(point.borrow_mut(), &mut step);
        assert_eq!(point, after);

        let mut other = space.sample(rng);
        inside(&other);
        let (a, b) = (point.borrow(), other.borrow());
        assert_eq!(space.distance(a, b) == 0, S::is_same(a, b));
        assert_eq!(space.fingerprint(a) == space.fingerprint(b), S::is_same(a, b));
        inside(&space.crossover(a, b, rng));
        inside(&space.blend(&[(a, 0.3), (b, 0.7)], rng));
        space.graft(other.borrow_mut(), a, &[a], rng);
        inside(&other);
        space.mutate(other.borrow_mut(), rng);
        inside(&other);
        space.approach(other.borrow_mut(), a, rng.unit(), rng);
        inside(&other);
    }
}

/// Checks that every move changes the point, and that a whole approach arrives.
fn exercise_fully<S: SearchSpace>(space: &S) {
    exercise(space);
    let rng = &mut Rng::new(2);
    let (mut memory, mut step) = Default::default();
    let mut point = space.sample(rng);
    for kind in (0..space.move_kinds()).cycle().take(500) {
        let before = point.clone();
        space.aim_move(kind, point.borrow(), &mut memory, &mut step, rng);
        space.learn(&mut memory, point.borrow(), &step, Feedback::new(-1.0, true));
        space.apply(point.borrow_mut(), &mut step);
        assert!(!S::is_same(point.borrow(), before.borrow()), "kind {kind}");
        let mut other = space.sample(rng);
        space.approach(other.borrow_mut(), point.borrow(), 1.0, rng);
        assert!(S::is_same(other.borrow(), point.borrow()), "{other:?} is not {point:?}");
    }
}

fn refusal(space: impl SearchSpace) -> String {
    space.validate().unwrap_err().to_string()
}

#[test]
fn integers_stay_in_bounds_of_any_width() {
    let bounds = [3..=13, 0..=1, -900..=-2, 7..=7, i64::MIN..=i64::MAX, i64::MAX - 1..=i64::MAX];
    exercise_fully(&IntegerSpace::new(bounds.clone()));
    exercise_fully(&IntegerSpace::new(bounds).categorical(0..6));
}

#[test]
fn integers_keep_to_their_allowed_values_in_rows_of_any_length() {
    let whole = IntegerSpace::new(vec![i64::MIN..=i64::MAX; 12]).categorical(6..12);
    let lists: [&[i64]; 4] = [&[5, 0, 2, 5], &[2], &[1, 2, 3], &[i64::MAX, 2, i64::MIN]];
    let space = (0..11).fold(whole, |space, gene| space.allowed(gene, lists[gene % 4].to_vec()));
    exercise_fully(&space);
    for columns in [1, 2, 4, 12] {
        exercise_fully(&space.clone().rows_of(columns));
    }
    let narrowed = space.allowed(11, 0..4).allowed(0, [0, 5, 9]);
    assert_eq!(narrowed.cardinality().exact(), Some(2 * 3_u128.pow(7) * 4));
    let fault = narrowed.fault(&[2, 2, 1, 2, 0, 2, 1, 2, 0, 2, 1, 0]);
    assert_eq!(fault.unwrap(), "gene 0 is 2, which is not allowed");
}

#[test]
fn allowed_values_are_part_of_what_a_checkpoint_compares_and_rows_are_not() {
    let space = || IntegerSpace::new([0..=3]);
    assert_eq!(space().rows_of(1).allowed(0, 0..4).describe(), space().describe());
    assert_ne!(space().allowed(0, [0, 1, 3]).describe(), space().allowed(0, [0, 2, 3]).describe());
}

#[test]
fn reals_stay_in_bounds_of_any_width() {
    let (max, tiny) = (f64::MAX, 0f64.next_up());
    exercise_fully(&RealSpace::new([
        2.0..=2.5,
        0.1..=0.1,
        -max..=max,
        max / 2.0..=max,
        0.0..=tiny,
    ]));
}

#[test]
fn subsets_stay_sorted_and_distinct() {
    for (n, k) in [(2, 1), (9, 4), (9, 8), (MAX_SIZE, 3)] {
        exercise_fully(&SubsetSpace::new(n, k));
    }
}

#[test]
fn spaces_of_one_point_work() {
    let nothing = (IntegerSpace::new([]), RealSpace::new([]), SubsetSpace::new(0, 0));
    let fixed = (IntegerSpace::new([4..=4]), RealSpace::new([0.5..=0.5]), SubsetSpace::new(3, 3));
    for parts in [nothing, fixed] {
        assert_eq!(parts.cardinality().exact(), Some(1));
        exercise(&parts.0);
        exercise(&parts.1);
        exercise(&parts.2);
        exercise(&parts);
    }
}

#[test]
fn tuples_waste_no_move_on_a_part_with_one_point() {
    let frozen = (PermutationSpace::new(1), BitstringSpace::new(0), SubsetSpace::new(5, 0));
    let (counts, rates) = (IntegerSpace::new([0..=9, 1..=1]), RealSpace::new([0.0..=1.0]));
    exercise_fully(&(frozen, counts, rates, SubsetSpace::new(6, 2)));
}

#[test]
fn samples_are_uniform() {
    let (space, rng) = ((SubsetSpace::new(4, 2), IntegerSpace::new([-1..=1])), &mut Rng::new(3));
    let mut counts = BTreeMap::new();
    for _ in 0..18_000 {
        *counts.entry(space.sample(rng)).or_insert(0u32) += 1;
    }
    assert_eq!(space.cardinality().exact(), Some(counts.len() as u128));
    assert!(counts.values().all(|count| count.abs_diff(1_000) < 120), "{counts:?}");
}

#[test]
fn labels_have_no_values_in_between() {
    let (space, mut point) = (IntegerSpace::new(vec![0..=100; 2]).categorical([1]), [0, 0]);
    space.approach(&mut point, &[100, 100], 0.25, &mut Rng::new(4));
    assert!(matches!(point, [25, 0 | 100]), "{point:?}");
}

#[test]
fn counts_are_exact_or_close() {
    let count = |n, k| SubsetSpace::new(n, k).cardinality().to_string();
    assert_eq!([count(52, 5), count(52, 47), count(5, 6)], ["2598960", "2598960", "0"]);
    assert_eq!(count(130, 65), "95067625827960698145584333020095113100");
    assert_eq!(count(1_000, 500), "about 2.70e299");
    let whole = IntegerSpace::new([i64::MIN..=i64::MAX]);
    assert_eq!(whole.cardinality().exact(), Some(1 << 64));
}

#[test]
fn bad_settings_are_named() {
    let backwards = refusal(IntegerSpace::new([0..=1, std::ops::RangeInclusive::new(5, 3)]));
    assert!(backwards.starts_with("`bounds` is 5..=3 for gene 1"), "{backwards}");
    assert!(refusal(IntegerSpace::new([0..=1]).categorical(0..)).starts_with("`categorical` is 1"));
    let six = || IntegerSpace::new(vec![0..=1; 6]);
    assert!(refusal(six().allowed(6, [0])).starts_with("`allowed` is 6"));
    assert!(refusal(six().allowed(2, [4])).starts_with("`allowed` is nothing for gene 2"));
    assert!(refusal(six().rows_of(4)).starts_with("`rows_of` is 4"));
    assert!(refusal(six().rows_of(0)).starts_with("`rows_of` is 0"));
    for range in [1.0..=0.0, 0.0..=f64::NAN, 0.0..=f64::INFINITY, f64::NEG_INFINITY..=0.0] {
        assert!(refusal((BitstringSpace::new(1), RealSpace::new([range]))).starts_with("`bounds`"));
    }
    assert_eq!(refusal(SubsetSpace::new(3, 4)), "`k` is 4, but must be from 0 to 3");
    assert!(refusal(SubsetSpace::new(usize::MAX, 1)).starts_with("`n`"));
}

#[test]
fn faults_say_where_and_what() {
    let space = (RealSpace::new([0.0..=1.0]), SubsetSpace::new(5, 2));
    let fault = |x: f64, items: &[usize]| space.fault(&(vec![x], items.to_vec())).unwrap();
    assert_eq!(fault(f64::NAN, &[0, 1]), "in part 0, gene 0 is NaN, outside 0.0..=1.0");
    assert_eq!(fault(0.5, &[3, 3]), "in part 1, item 3 follows 3, but items must increase");
    assert_eq!(fault(0.5, &[0, 5]), "in part 1, item 5 is not below 5");
    assert_eq!(fault(0.5, &[0]), "in part 1, its length is 1, not 2");
}

#[test]
fn pins_never_move() {
    exercise(&PinnedSpace::new(12, [(0, 5), (6, 6), (11, 0), (6, 6)]));
    for pins in 0..=3 {
        let space = PinnedSpace::new(3, [(1, 0), (0, 2), (2, 1)].into_iter().take(pins));
        assert_eq!(space.cardinality().exact(), Some([6, 2, 1, 1][pins]));
        exercise(&space);
    }
    exercise(&PinnedSpace::new(0, []));
    let fault = PinnedSpace::new(2, [(0, 1)]).fault(&[0, 1]).unwrap();
    assert_eq!(fault, "item 1 is not at position 0, where it is pinned");
}

#[test]
fn clashing_pins_are_named() {
    for pin in [(0, 2), (1, 1), (3, 0), (2, usize::MAX)] {
        let refusal = refusal(PinnedSpace::new(3, [(0, 1), pin]));
        assert!(refusal.starts_with(&format!("`pins` is {pin:?}")), "{refusal}");
    }
    assert!(refusal(PinnedSpace::new(usize::MAX, [(0, 0)])).starts_with("`size`"));
}

#[test]
#[should_panic = "would move a pinned item"]
fn a_move_across_a_pin_is_not_made() {
    PinnedSpace::new(3, [(1, 1)]).apply(&mut [0, 1, 2], &mut PermutationMove::insert(0, 2));
}

#[test]
fn every_point_of_a_repaired_space_is_repaired() {
    let sorted = Repaired::new(IntegerSpace::new(vec![0..=9; 6]), |genes, _| genes.sort_unstable());
    exercise(&sorted);
    assert_eq!(sorted.fault(&[1, 0, 2, 3, 4, 5]).unwrap(), "the repair would change it");
    let parts = (BitstringSpace::new(1), IntegerSpace::new([0..=9]));
    exercise(&Repaired::new(parts, |(on, amount), _| amount[0] *= i64::from(on[0])));
}

#[test]
#[should_panic = "the repair left the space: gene 0 is 2, outside 0..=1"]
fn a_repair_may_not_leave_the_space() {
    Repaired::new(IntegerSpace::new([0..=1]), |genes, _| genes[0] = 2).sample(&mut Rng::new(0));
}

#[test]
fn the_two_zeros_have_one_fingerprint() {
    let space = RealSpace::new([-1.0..=1.0]);
    assert_eq!(space.fingerprint(&[0.0]), space.fingerprint(&[-0.0]));
}

#[test]
fn the_parts_of_a_tuple_fly_and_wander_by_their_own_rules() {
    let reals = RealSpace::new(vec![0.0..=9.0; 3]);
    let (pair, rng) = ((reals.clone(), BitstringSpace::new(0)), || Rng::new(5));
    let (bat, best) = ((vec![1.0, 2.0, 3.0], Vec::new()), (vec![7.0; 3], Vec::new()));
    let (mut own, mut shared) = (Vec::new(), Vec::new());
    // The second flight depends on the velocity that the first has left.
    for _ in 0..2 {
        let alone = reals.fly(&bat.0, &mut own, &best.0, 0.1, 0.5, &mut rng());
        assert_eq!(pair.fly(&bat, &mut shared, &best, 0.1, 0.5, &mut rng())[0].0, alone[0]);
    }
    let [quiet, loud] = [0.0, 1.0].map(|loudness| {
        let mut point = bat.clone();
        pair.wander(&mut point, loudness, &mut rng());
        point.0.iter().zip(&bat.0).map(|(a, b)| (a - b).abs()).sum::<f64>()
    });
    assert!(quiet < loud);
}

#[test]
fn every_kind_of_move_has_a_name_of_its_own() {
    let numbers = (IntegerSpace::new([0..=9]), RealSpace::new([0.0..=1.0]));
    let space =
        (PinnedSpace::new(5, [(0, 0)]), BitstringSpace::new(3), SubsetSpace::new(4, 2), numbers);
    let names: BTreeMap<_, _> =
        (0..space.move_kinds()).map(|kind| (space.move_name(kind), kind)).collect();
    assert_eq!(names.len(), space.move_kinds());
    assert!(names.keys().all(|name| !name.contains("kind")), "{names:?}");
    assert_eq!(names["part 0: swap (anywhere)"], 0);
}
