//! What a model needs to know of lists and partitions.

use std::slice;

use super::ModelSpace;
use crate::{ListsMove, ListsSpace, PartitionMove, PartitionSpace, Splice};

/// A space whose point is lists of items.
#[diagnostic::on_unimplemented(
    message = "`loads` and `each_list` are for lists and partitions, not `{Self}`",
    note = "on bits, integers, permutations and multisets, use `groups` or `term`"
)]
pub trait NestedSpace: ModelSpace<Value = Vec<usize>> {
    fn lists(&self) -> usize;

    /// Visits what `step` takes out of a list, and what it puts in.
    fn exchanges(
        point: &Self::Point,
        step: &Self::Move,
        visit: impl FnMut(usize, &[usize], &[usize]) -> Option<()>,
    ) -> Option<()>;

    /// Writes what one `list` is after `step`.
    fn rewrite(point: &Self::Point, step: &Self::Move, list: usize, items: &mut Vec<usize>);

    fn splices(_step: &Self::Move) -> &[Splice] {
        &[]
    }

    /// The items that are in no list of `point`.
    fn left_out(&self, point: &Self::Point) -> Vec<usize> {
        let mut is_listed = vec![false; self.size()];
        for &item in point.iter().flatten() {
            is_listed[item] = true;
        }
        (0..self.size()).filter(|&item| !is_listed[item]).collect()
    }

    /// The pair that `item` is in, in order.
    fn pair(&self, _item: usize) -> Option<[usize; 2]> {
        None
    }
}

impl NestedSpace for ListsSpace {
    fn lists(&self) -> usize {
        self.list_count()
    }

    #[inline]
    fn exchanges(
        point: &Self::Point,
        step: &ListsMove,
        mut visit: impl FnMut(usize, &[usize], &[usize]) -> Option<()>,
    ) -> Option<()> {
        step.splices().iter().try_for_each(|it| visit(it.list(), it.removed(point), it.inserted()))
    }

    fn rewrite(point: &Self::Point, step: &ListsMove, list: usize, items: &mut Vec<usize>) {
        step.rewrite(point, list, items);
    }

    #[inline]
    fn splices(step: &ListsMove) -> &[Splice] {
        step.splices()
    }

    fn pair(&self, item: usize) -> Option<[usize; 2]> {
        self.pair_of(item)
    }
}

impl NestedSpace for PartitionSpace {
    fn lists(&self) -> usize {
        self.group_count()
    }

    #[inline]
    fn exchanges(
        _: &Self::Point,
        step: &PartitionMove,
        mut visit: impl FnMut(usize, &[usize], &[usize]) -> Option<()>,
    ) -> Option<()> {
        step.transfers().iter().try_for_each(|transfer| {
            let item = slice::from_ref(&transfer.item);
            visit(transfer.from, item, &[]).and_then(|()| visit(transfer.to, &[], item))
        })
    }

    fn rewrite(point: &Self::Point, step: &PartitionMove, group: usize, items: &mut Vec<usize>) {
        items.clone_from(&point[group]);
        step.apply_to(group, items);
    }
}
