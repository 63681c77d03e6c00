//! Lists, partitions and multisets, with trackers that price their moves.

use microbat::prelude::*;
use microbat::{Splice, Transfer};

/// The steps along each list, from 0 and back, if item `i` lies at `i + 1`; and 30 for each left out.
struct Rounds;

fn length(ends: [Option<usize>; 2], items: &[usize]) -> i64 {
    let stops = [ends[0]].into_iter().chain(items.iter().map(|&item| Some(item))).chain([ends[1]]);
    let places: Vec<_> = stops.map(|stop| stop.map_or(0, |item| item as i64 + 1)).collect();
    places.windows(2).map(|leg| (leg[0] - leg[1]).abs()).sum::<i64>() - 30 * items.len() as i64
}

impl Objective<ListsSpace> for Rounds {
    type Output = i64;

    fn evaluate(&self, lists: &[Vec<usize>]) -> i64 {
        30 * 12 + lists.iter().map(|list| length([None; 2], list)).sum::<i64>()
    }

    fn tracker(&self) -> Option<impl Tracker<ListsSpace, i64>> {
        Some(Self)
    }
}

impl Tracker<ListsSpace, i64> for Rounds {
    fn peek(&mut self, lists: &[Vec<usize>], cost: &i64, step: &ListsMove) -> Option<i64> {
        let change = |splice: &Splice| {
            let ends = splice.ends(lists);
            assert_eq!(splice.removed(lists), &lists[splice.list()][splice.range()]);
            length(ends, splice.inserted()) - length(ends, splice.removed(lists))
        };
        Some(cost + step.splices().iter().map(change).sum::<i64>())
    }
}

#[test]
fn splices_price_every_move_on_lists() {
    for space in [ListsSpace::new(12, 3), ListsSpace::new(12, 3).optional()] {
        let search = Search::new(Rounds, space, Hybrid::default()).check_tracker();
        assert_eq!(search.seed(1).max_evaluations(30_000).run().unwrap().cost(), 24);
    }
}

/// The squares of the groups' totals, if item `i` weighs `i`.
struct Balance;

fn totals(groups: &[Vec<usize>]) -> Vec<usize> {
    groups.iter().map(|group| group.iter().sum()).collect()
}

impl Objective<PartitionSpace> for Balance {
    type Output = usize;

    fn evaluate(&self, groups: &[Vec<usize>]) -> usize {
        totals(groups).iter().map(|total| total * total).sum()
    }

    fn tracker(&self) -> Option<impl Tracker<PartitionSpace, usize>> {
        Some(Self)
    }
}

impl Tracker<PartitionSpace, usize> for Balance {
    fn peek(&mut self, groups: &[Vec<usize>], _: &usize, step: &PartitionMove) -> Option<usize> {
        let mut totals = totals(groups);
        for &Transfer { item, from, to, .. } in step.transfers() {
            totals[from] -= item;
            totals[to] += item;
        }
        Some(totals.iter().map(|total| total * total).sum())
    }
}

#[test]
fn transfers_price_every_move_on_groups() {
    let search =
        Search::new(Balance, PartitionSpace::new(12, 3), Hybrid::default()).check_tracker();
    assert_eq!(totals(search.seed(1).max_evaluations(20_000).run().unwrap().best()), [22; 3]);
}

#[test]
fn a_multiset_is_sorted() {
    let space = MultisetSpace::new(vec![2, 3, 1]);
    assert_eq!(space.counts(), [2, 3, 1]);
    let falls = |order: &[usize]| order.windows(2).filter(|pair| pair[0] > pair[1]).count();
    assert_eq!(optimize(falls, space, RandomSearch::default()).unwrap().best(), [0, 0, 1, 1, 1, 2]);
}

#[test]
fn groups_have_no_order() {
    assert!(PartitionSpace::is_same(&[vec![0, 2], vec![1]], &[vec![1], vec![2, 0]]));
    assert!(!ListsSpace::is_same(&[vec![0, 2], vec![1]], &[vec![1], vec![0, 2]]));
}
