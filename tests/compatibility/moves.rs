//! The moves that trackers read and suggest.

use std::borrow::BorrowMut;

use microbat::prelude::*;
use microbat::{Owned, PartMove};

fn after<S: SearchSpace>(space: S, mut point: Owned<S>, mut step: S::Move) -> Owned<S> {
    space.apply(point.borrow_mut(), &mut step);
    point
}

#[test]
fn moves_on_orders_and_subsets() {
    let moved = |step| after(PermutationSpace::new(4), vec![0, 1, 2, 3], step);
    assert_eq!(moved(PermutationMove::Swap(0, 2)), [2, 1, 0, 3]);
    assert_eq!(moved(PermutationMove::Reverse { start: 1, end: 4 }), [0, 3, 2, 1]);
    assert_eq!(moved(PermutationMove::insert(0, 2)), [1, 2, 0, 3]);
    let (reverse_first, reverse_second) = (true, false);
    let rotate =
        PermutationMove::Rotate { start: 0, middle: 2, end: 4, reverse_first, reverse_second };
    assert_eq!(moved(rotate), [2, 3, 1, 0]);

    assert_eq!(Exchange::new(1, 7).items(), Some((1, 7)));
    assert_eq!(after(SubsetSpace::new(9, 2), vec![1, 4], Exchange::new(1, 7)), [4, 7]);
}

#[test]
fn moves_on_bits_and_numbers() {
    let mut step: (PartMove<Flips>, PartMove<Edits<i64>>) = Default::default();
    step.0.activate().set([1]);
    step.1.activate().set([(0, 7)]);
    assert_eq!(step.0.get().map(Flips::bits), Some(&[1][..]));
    assert_eq!(step.1.get().map(Edits::genes), Some(&[(0, 7)][..]));
    let space = (BitstringSpace::new(2), IntegerSpace::new([0..=9]));
    assert_eq!(after(space, (vec![false; 2], vec![0]), step), (vec![false, true], vec![7]));
}
