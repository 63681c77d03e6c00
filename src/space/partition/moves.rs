//! The moves on a partition.

use crate::space::nested::Place;

/// A change to the point of a [`PartitionSpace`](super::PartitionSpace): a few items change groups.
///
/// Groups keep their indices, so a [`Tracker`](crate::Tracker) can keep a total for each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PartitionMove(Vec<Transfer>);

/// One item that leaves its group for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    /// The item, which is in no other transfer of the move.
    pub item: usize,
    /// The index of the group that it leaves.
    pub from: usize,
    /// The index of the group that it joins.
    pub to: usize,
    pub(super) position: usize,
}

impl PartitionMove {
    /// The items that change groups.
    pub fn transfers(&self) -> &[Transfer] {
        &self.0
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn push(&mut self, point: &[Vec<usize>], (from, position): Place, to: usize) {
        self.0.push(Transfer { item: point[from][position], from, to, position });
    }

    /// Sorts the transfers so that none disturbs the position of a later one. Says whether they are
    /// a move that changes the partition.
    pub(super) fn finish(&mut self, point: &[Vec<usize>]) -> bool {
        self.0.sort_by_key(|it| std::cmp::Reverse((it.from, it.position)));
        let is_repeated = self.0.windows(2).any(|pair| pair[0].item == pair[1].item);
        !is_repeated && self.0.iter().all(|it| it.from != it.to) && !self.only_renumbers(point)
    }

    /// Whether every group that is touched leaves whole, and has its new index to itself.
    fn only_renumbers(&self, point: &[Vec<usize>]) -> bool {
        let leavers = || self.0.chunk_by(|a, b| a.from == b.from);
        let is_whole = |leaving: &[Transfer]| {
            let Transfer { from, to, .. } = leaving[0];
            leaving.len() == point[from].len() && leaving.iter().all(|it| it.to == to)
        };
        let is_alone = |leaving: &[Transfer]| {
            let to = leaving[0].to;
            (point[to].is_empty() || leavers().any(|other| other[0].from == to))
                && leavers().filter(|other| other[0].to == to).count() == 1
        };
        leavers().all(is_whole) && leavers().all(is_alone)
    }

    pub(super) fn apply(&self, point: &mut [Vec<usize>]) {
        for &Transfer { item, from, to, position } in &self.0 {
            point[from].swap_remove(position);
            point[to].push(item);
        }
    }

    /// Does to the `items` of one `group` what [`apply`](Self::apply) would.
    pub(crate) fn apply_to(&self, group: usize, items: &mut Vec<usize>) {
        for &Transfer { item, from, to, position } in &self.0 {
            if from == group {
                items.swap_remove(position);
            } else if to == group {
                items.push(item);
            }
        }
    }

    pub(super) fn undo(&self, point: &mut [Vec<usize>]) {
        for &Transfer { item, from, to, position } in self.0.iter().rev() {
            point[to].pop();
            let last = point[from].len();
            point[from].push(item);
            point[from].swap(position, last);
        }
    }
}
