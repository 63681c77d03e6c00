//! What a search works out from the rules when it first needs it.

use std::sync::{Mutex, OnceLock};

use super::interrupt::Interrupt;
use super::layout::Layout;
use super::near::Near;
use super::parts::Parts;
use super::spaces::SliceSpace;
use super::{ModelSpace, Number};
use crate::Direction;
use crate::panics::lock;

/// Tabulating may call closures about so often, `[for any search, for one that can repay it]`.
const WORK: [usize; 2] = [1 << 24, 1 << 28];

#[derive(Default)]
pub struct Derived<N> {
    layouts: [OnceLock<Layout<N>>; 2],
    /// For minimising and for maximising.
    near: [OnceLock<Near>; 2],
    /// Keeps threads from all doing the same work.
    working: Mutex<()>,
}

/// What one walk uses of it.
#[derive(Clone, Copy)]
pub struct Prepared<'m, N> {
    pub direction: Direction,
    pub layout: Option<&'m Layout<N>>,
    pub near: Option<&'m Near>,
}

impl<N: Number> Derived<N> {
    pub fn layout<S: SliceSpace>(
        &self,
        parts: &Parts<S, N>,
        budget: u64,
        stop: Interrupt,
    ) -> Option<&Layout<N>> {
        let tier =
            |tier: usize| self.fill(&self.layouts[tier], || Layout::new(parts, WORK[tier], stop));
        let quick = tier(0)?;
        // Without tables, a step makes about so many calls.
        let calls = (parts.size / parts.space.size().max(1)) as u64;
        let undone = quick.tables.undone.min(WORK[1]) as u64;
        if undone == 0 || budget.saturating_mul(calls) < 2 * undone { Some(quick) } else { tier(1) }
    }

    /// Which of so many `items` are near by the rules' links, of those that `occur`.
    pub fn near<S: ModelSpace>(
        &self,
        parts: &Parts<S, N>,
        (items, occur): (usize, impl Fn(usize) -> bool),
        direction: Direction,
        stop: Interrupt,
    ) -> Option<&Near> {
        let link = |from, to| {
            let costs = (occur(from) && occur(to)).then(|| parts.link(Some(from), Some(to)));
            Some(costs??.rank(direction))
        };
        self.fill(&self.near[direction as usize], || Near::new(items, link, stop))
    }

    fn fill<'m, T>(
        &self,
        cell: &'m OnceLock<T>,
        make: impl FnOnce() -> Option<T>,
    ) -> Option<&'m T> {
        cell.get().or_else(|| {
            let _turn = lock(&self.working);
            cell.get().or_else(|| make().map(|made| cell.get_or_init(|| made)))
        })
    }
}
