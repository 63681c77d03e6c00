//! What a model needs to know of lists and partitions.

use std::slice;

use super::ModelSpace;
use crate::space::Place;
use crate::{ListsMove, ListsSpace, PartitionMove, PartitionSpace, Rng, Splice};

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

    fn is_optional(&self) -> bool {
        false
    }

    fn as_lists_move(_step: &mut Self::Move) -> Option<&mut ListsMove> {
        None
    }

    /// Tries to write a move of the item at a place.
    fn dislodge(point: &Self::Point, place: Place, step: &mut Self::Move, rng: &mut Rng) -> bool;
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
        let mut kept = 0;
        items.clear();
        for splice in step.splices().iter().filter(|splice| splice.list() == list) {
            items.extend(&point[list][kept..splice.range().start]);
            items.extend(splice.inserted());
            kept = splice.range().end;
        }
        items.extend(&point[list][kept..]);
    }

    fn splices(step: &ListsMove) -> &[Splice] {
        step.splices()
    }

    fn is_optional(&self) -> bool {
        self.may_leave_out()
    }

    fn as_lists_move(step: &mut ListsMove) -> Option<&mut ListsMove> {
        Some(step)
    }

    fn dislodge(point: &Self::Point, place: Place, step: &mut ListsMove, rng: &mut Rng) -> bool {
        step.bring(point, (point[place.0][place.1], Some(place)), None, rng)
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

    fn dislodge(
        point: &Self::Point,
        place: Place,
        step: &mut PartitionMove,
        rng: &mut Rng,
    ) -> bool {
        step.dislodge(point, place, rng)
    }
}
