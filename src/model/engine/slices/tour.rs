//! The node for the links of an order.

use crate::PermutationMove;
use crate::model::Number;
use crate::model::edits::{runs, visit_edits};
use crate::model::engine::{Change, Ledger, Node, Trial};
use crate::model::number::Costs;
use crate::model::parts::Parts;
use crate::model::spaces::SliceSpace;

pub struct Tour<'m, 'a, S: SliceSpace, N> {
    parts: &'m Parts<'a, S, N>,
    /// A position of each item that has any.
    positions: Vec<u32>,
    /// How many of its links would cost something else if they were turned round.
    directed: isize,
}

impl<'m, 'a, S: SliceSpace, N: Number> Tour<'m, 'a, S, N> {
    pub fn new(parts: &'m Parts<'a, S, N>, items: &[usize]) -> Option<Self> {
        let mut positions = vec![u32::MAX; parts.space.item_count()];
        for (position, &item) in (0..).zip(items) {
            positions[item] = position;
        }
        let mut tour = Self { parts, positions, directed: 0 };
        for pair in items.windows(2) {
            tour.directed += tour.direction([Some(pair[0]), Some(pair[1])])?;
        }
        Some(tour)
    }

    pub fn is_directed(&self) -> bool {
        self.directed > 0
    }

    /// 1 if this link between two items is directed, and else 0.
    fn direction(&self, [from, to]: [Option<usize>; 2]) -> Option<isize> {
        let is_inner = from.is_some() && to.is_some();
        Some((is_inner && self.parts.link(from, to)? != self.parts.link(to, from)?).into())
    }

    /// Visits each link that `step` breaks, with one that it makes.
    #[inline]
    fn visit_seams(
        items: &[usize],
        step: PermutationMove,
        mut visit: impl FnMut([Option<usize>; 2], [Option<usize>; 2]) -> Option<()>,
    ) -> Option<()> {
        let ((span, runs), item) = (runs(step), |at: usize| items.get(at).copied());
        let into = |at: usize| [item(at.wrapping_sub(1)), item(at)];
        let mut last = into(span.start)[0];
        for (run, is_turned) in runs {
            let [first, end] =
                if is_turned { [run.end - 1, run.start] } else { [run.start, run.end - 1] };
            visit(into(run.start), [std::mem::replace(&mut last, item(end)), item(first)])?;
        }
        if span.is_empty() { Some(()) } else { visit(into(span.end), [last, item(span.end)]) }
    }

    /// A position of `item`, or a number past all positions if it has none.
    pub fn position(&self, item: usize) -> usize {
        self.positions[item] as usize
    }
}

impl<S: SliceSpace, N: Number> Node<S, N> for Tour<'_, '_, S, N> {
    fn try_change(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        let (items, step) = (S::items(change.point), S::reordering(change.step));
        let mut costs = Costs::default();
        let mut replace = |old: [Option<usize>; 2], new: [Option<usize>; 2]| {
            costs = costs.minus(self.parts.link(old[0], old[1])?)?;
            costs = costs.plus(self.parts.link(new[0], new[1])?)?;
            ledger.work += 2;
            Some(())
        };
        Self::visit_seams(items, step, &mut replace)?;
        for (run, _) in runs(step).1.filter(|(_, is_turned)| *is_turned && self.is_directed()) {
            let mut pairs = items[run].windows(2).map(|pair| [Some(pair[0]), Some(pair[1])]);
            pairs.try_for_each(|[from, to]| replace([from, to], [to, from]))?;
        }
        ledger.charge(Trial { change: costs, penalty: 0.0 })
    }

    fn commit(&mut self, change: &Change<S>, _: &mut Ledger<N>) -> Option<()> {
        let (items, step) = (S::items(change.point), S::reordering(change.step));
        Self::visit_seams(items, step, |old, new| {
            self.directed += self.direction(new)? - self.direction(old)?;
            Some(())
        })?;
        visit_edits(items, step, |position, item| self.positions[item] = position as u32);
        Some(())
    }
}
