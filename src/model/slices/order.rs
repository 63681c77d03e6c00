//! What a move does to an order: to its variables, and to its links.

use std::sync::Arc;

use crate::model::Number;
use crate::model::edits::{runs, visit_edits};
use crate::model::near::Near;
use crate::model::number::Costs;
use crate::model::parts::Parts;
use crate::model::spaces::SliceSpace;
use crate::{PermutationMove, Rng};

/// The most items of a run that is moved beside a near item.
const LONGEST_RUN: usize = 8;

/// How many variables `step` changes, or only how many it `turns` round.
pub fn length(step: PermutationMove, turns: bool) -> usize {
    match step {
        PermutationMove::Swap(..) => 2,
        _ => runs(step)
            .1
            .filter(|(_, is_turned)| *is_turned || !turns)
            .map(|(run, _)| run.len())
            .sum(),
    }
}

/// The links of an order.
pub struct Tour<'m, 'a, S: SliceSpace, N> {
    parts: &'m Parts<'a, S, N>,
    near: Option<Arc<Near>>,
    /// A position of each item that has any.
    positions: Vec<u32>,
    /// How many of its links would cost something else if they were turned round.
    directed: isize,
}

impl<'m, 'a, S: SliceSpace, N: Number> Tour<'m, 'a, S, N> {
    pub fn new(
        parts: &'m Parts<'a, S, N>,
        near: Option<Arc<Near>>,
        items: &[usize],
    ) -> Option<Self> {
        let mut positions = vec![u32::MAX; parts.space.item_count()];
        (0..).zip(items).for_each(|(position, &item)| positions[item] = position);
        let mut tour = Self { parts, near, positions, directed: 0 };
        for pair in items.windows(2) {
            tour.directed += tour.direction([Some(pair[0]), Some(pair[1])])?;
        }
        Some(tour)
    }

    pub fn knows_near(&self) -> bool {
        self.near.is_some()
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

    #[inline]
    pub fn change(&self, items: &[usize], step: PermutationMove) -> Option<Costs<N>> {
        let mut change = Costs::default();
        let mut replace = |old: [Option<usize>; 2], new: [Option<usize>; 2]| {
            change = change
                .minus(self.parts.link(old[0], old[1])?)?
                .plus(self.parts.link(new[0], new[1])?)?;
            Some(())
        };
        Self::visit_seams(items, step, &mut replace)?;
        for (run, _) in runs(step).1.filter(|(_, is_turned)| *is_turned && self.is_directed()) {
            let mut pairs = items[run].windows(2).map(|pair| [Some(pair[0]), Some(pair[1])]);
            pairs.try_for_each(|[from, to]| replace([from, to], [to, from]))?;
        }
        Some(change)
    }

    pub fn commit(&mut self, items: &[usize], step: PermutationMove) -> Option<()> {
        Self::visit_seams(items, step, |old, new| {
            self.directed += self.direction(new)? - self.direction(old)?;
            Some(())
        })?;
        visit_edits(items, step, |position, item| self.positions[item] = position as u32);
        Some(())
    }

    /// A move that puts the item `at` a position beside a near one: 2-opt, or-opt or a swap.
    #[inline]
    pub fn suggest(&self, items: &[usize], at: usize, rng: &mut Rng) -> Option<PermutationMove> {
        let beside = self.positions[self.near.as_ref()?.pick(items[at], rng)] as usize;
        let is_after = rng.chance(0.5);
        if beside >= items.len() || beside.abs_diff(at) < 2 {
            return None;
        }
        let (start, end) = match rng.below(8) {
            0 => {
                let other = if is_after { beside + 1 } else { beside.checked_sub(1)? };
                return (other < items.len()).then_some(PermutationMove::Swap(at, other));
            }
            1..4 => {
                let [start, end] =
                    [at.min(beside), at.max(beside)].map(|it| it + usize::from(is_after));
                return Some(PermutationMove::Reverse { start, end });
            }
            4..6 => (at, items.len().min(at + rng.heavy_tailed(LONGEST_RUN))),
            _ => ((at + 1).saturating_sub(rng.heavy_tailed(LONGEST_RUN)), at + 1),
        };
        let (gap, is_turned) = (beside + usize::from(is_after), (start == at) != is_after);
        let rotate = |[start, middle, end]: [usize; 3], reverse_first, reverse_second| {
            PermutationMove::Rotate { start, middle, end, reverse_first, reverse_second }
        };
        match gap {
            _ if gap > end => Some(rotate([start, end, gap], is_turned, false)),
            _ => (gap < start).then(|| rotate([gap, start, end], false, is_turned)),
        }
    }
}
