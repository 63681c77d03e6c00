//! What a search works out from the rules when it first needs it.
//!
//! The data that closures read may change between searches, so no search sees another's work.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::classes::Classes;
use super::layout::Layout;
use super::near::{Effort, Near};
use super::parts::Parts;
use super::spaces::{NestedSpace, SliceSpace};
use super::witnesses::Witnesses;
use super::{ModelSpace, Number};
use crate::Direction;
use crate::objective::{Plan, SearchId};
use crate::panics::lock;

/// Tabulating may call closures about so often for any search.
const QUICK_WORK: usize = 1 << 24;

/// Tabulating may call closures about so often for a search that can repay it.
const THOROUGH_WORK: usize = 1 << 28;

/// A budget of so many evaluations for each item repays a thorough search for near items.
const THOROUGH_SWEEPS: u64 = 16;

/// What has been derived for each search, by the search's number.
pub struct BySearch<V, N>(Mutex<BTreeMap<u64, Arc<Derived<V, N>>>>);

impl<V, N> BySearch<V, N> {
    pub fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// What all the walks of this `search` share.
    pub fn of(&self, search: u64) -> Arc<Derived<V, N>> {
        let mut all = lock(&self.0);
        if let Some(derived) = all.get(&search) {
            return Arc::clone(derived);
        }
        all.retain(|&number, _| SearchId::is_alive(number));
        let derived = Arc::new(Derived::new());
        all.insert(search, Arc::clone(&derived));
        derived
    }
}

/// One thread fills each cell while the others wait. Work that is stopped stays as far as it came.
pub struct Derived<V, N> {
    quick_layout: OnceLock<Arc<Layout<N>>>,
    thorough_layout: OnceLock<Arc<Layout<N>>>,
    quick_near: OnceLock<Arc<Near>>,
    thorough_near: OnceLock<Arc<Near>>,
    classes: OnceLock<Arc<Classes>>,
    pub witnesses: Witnesses<V, N>,
}

/// What one walk uses of a [`Derived`].
pub struct Prepared<L> {
    pub direction: Direction,
    pub layout: L,
    pub near: Option<Arc<Near>>,
}

impl<V, N> Derived<V, N> {
    pub fn new() -> Self {
        Self {
            quick_layout: OnceLock::new(),
            thorough_layout: OnceLock::new(),
            quick_near: OnceLock::new(),
            thorough_near: OnceLock::new(),
            classes: OnceLock::new(),
            witnesses: Witnesses::new(),
        }
    }

    /// The layouts that some walk has used.
    pub fn layouts(&self) -> impl Iterator<Item = &Arc<Layout<N>>> {
        self.quick_layout.get().into_iter().chain(self.thorough_layout.get())
    }
}

impl<V, N: Number> Derived<V, N> {
    pub fn layout<S: SliceSpace>(&self, parts: &Parts<S, N>, plan: &Plan) -> Arc<Layout<N>> {
        let make = |work| Arc::new(Layout::new(parts, work, &|| plan.must_stop()));
        let quick = self.quick_layout.get_or_init(|| make(QUICK_WORK));
        // Without tables, a step makes about so many calls.
        let calls = (parts.size / parts.space.size().max(1)) as u64;
        let undone = quick.tables.undone.min(THOROUGH_WORK) as u64;
        if undone == 0 || plan.budget.saturating_mul(calls) < 2 * undone {
            return Arc::clone(quick);
        }
        let thorough = self.thorough_layout.get_or_init(|| make(THOROUGH_WORK));
        let has_got_further =
            !thorough.tables.was_stopped || thorough.tables.terms.len() > quick.tables.terms.len();
        Arc::clone(if has_got_further { thorough } else { quick })
    }

    pub fn classes<S: NestedSpace>(&self, parts: &Parts<S, N>, plan: &Plan) -> Arc<Classes> {
        let make = || Arc::new(Classes::new(parts, &|| plan.must_stop()));
        Arc::clone(self.classes.get_or_init(make))
    }

    /// Which of so many `items` are near by the links and the legs of one `list`, of those that `occur`.
    pub fn near<S: ModelSpace>(
        &self,
        parts: &Parts<S, N>,
        (items, occur): (usize, impl Fn(usize) -> bool),
        list: usize,
        plan: &Plan,
    ) -> Arc<Near> {
        let link = |from, to| {
            let costs = (occur(from) && occur(to)).then(|| parts.leg(list, Some(from), Some(to)));
            Some(costs??.rank(plan.direction))
        };
        let make = |effort| Arc::new(Near::new(items, link, effort, &|| plan.must_stop()));
        let quick = self.quick_near.get_or_init(|| make(Effort::Quick));
        if !quick.wants_more_passes || plan.budget < THOROUGH_SWEEPS * items as u64 {
            return Arc::clone(quick);
        }
        let thorough = self.thorough_near.get_or_init(|| make(Effort::Thorough));
        Arc::clone(if thorough.passes >= quick.passes { thorough } else { quick })
    }
}
