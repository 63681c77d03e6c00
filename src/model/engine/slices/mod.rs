//! The nodes for bits, integers and orders.

mod blame;
mod gains;
mod keys;
mod members;
mod runs;
mod terms;
mod totals;
mod tour;

use std::sync::Arc;

use super::{Change, Engine, Ledger, Node, Nodes, Reset, Trial};
use crate::Direction;
use crate::model::Number;
use crate::model::derived::{Derived, Prepared};
use crate::model::engine::broken::Broken;
use crate::model::layout::{Family, Layout};
use crate::model::number::{HARD, SOFT};
use crate::model::parts::Parts;
use crate::model::spaces::SliceSpace;
use crate::objective::Plan;
pub use blame::{Blamed, Spot};
use gains::Gains;
use keys::Keys;
use runs::Runs;
use terms::Terms;
use totals::Totals;
use tour::Tour;

/// Soft places are worth aiming at if there are this many variables for each that costs something.
pub const RARE: usize = 4;

pub type SliceEngine<'m, 'a, S, N> = Engine<'m, 'a, S, N, SliceNodes<'m, 'a, S, N>>;

pub struct SliceNodes<'m, 'a, S: SliceSpace, N> {
    pub layout: Arc<Layout<N>>,
    pub gains: Option<Gains<N>>,
    terms: Option<Terms<'m, S::Value, N>>,
    pub totals: Option<Totals<'m, S::Value, N>>,
    pub keys: Option<Keys<'m, S::Value>>,
    runs: Option<Runs<'m, S::Value, N>>,
    pub tour: Option<Tour<'m, 'a, S, N>>,
    pub has_closures: bool,
    reads_after: bool,
}

impl<S: SliceSpace, N: Number> Node<S, N> for SliceNodes<'_, '_, S, N> {
    #[inline(always)]
    fn try_change(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        if S::IS_ORDER {
            self.tour.try_change(change, ledger)?;
        } else {
            self.gains.try_change(change, ledger)?;
        }
        self.terms.try_change(change, ledger)?;
        self.totals.try_change(change, ledger)?;
        self.keys.try_change(change, ledger)?;
        self.runs.try_change(change, ledger)
    }

    fn commit(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        if S::IS_ORDER {
            self.tour.commit(change, ledger)?;
        } else {
            self.gains.commit(change, ledger)?;
        }
        self.totals.commit(change, ledger)?;
        self.keys.commit(change, ledger)?;
        self.runs.commit(change, ledger)
    }
}

impl<'m, 'a, S: SliceSpace, N: Number> Reset<'m, 'a, S, N> for SliceNodes<'m, 'a, S, N> {
    type Layout = Arc<Layout<N>>;

    fn prepare(
        parts: &Parts<S, N>,
        derived: &Derived<S::Value, N>,
        plan: &Plan,
    ) -> Prepared<Self::Layout> {
        let space = &parts.space;
        // If items repeat much, an item says little of where to go.
        let wants_near = !parts.links.is_empty() && space.size() <= 2 * space.item_count();
        let items = (space.item_count(), |item| space.holds(item));
        let near = wants_near.then(|| derived.near(parts, items, 0, plan));
        Prepared { direction: plan.direction, layout: derived.layout(parts, plan), near }
    }

    fn reset(
        parts: &'m Parts<'a, S, N>,
        Prepared { layout, direction, .. }: &Prepared<Self::Layout>,
        point: &S::Point,
    ) -> Option<(Self, Ledger<'m, N>)> {
        let lists_soft = parts.has_level[SOFT] && *direction == Direction::Minimize;
        let mut ledger =
            Ledger::new(parts, Arc::clone(&layout.places), [parts.has_level[HARD], lists_soft]);
        let is_used = |family: &Family| !family.parts.is_empty();
        let mut nodes = Self {
            layout: Arc::clone(layout),
            gains: None,
            terms: None,
            totals: None,
            keys: None,
            runs: None,
            tour: None,
            has_closures: layout.has_closures(),
            reads_after: is_used(&layout.terms) || is_used(&layout.runs),
        };
        if !layout.tables.terms.is_empty() {
            nodes.gains = Some(Gains::new::<S>(&layout.tables, point, &mut ledger));
        }
        if is_used(&layout.terms) {
            nodes.terms = Some(Terms::new(parts, &layout.terms, point, &mut ledger)?);
        }
        if is_used(&layout.groups) {
            nodes.totals = Some(Totals::new(parts, &layout.groups, point, &mut ledger)?);
        }
        if is_used(&layout.distincts) {
            nodes.keys = Some(Keys::new(parts, &layout.distincts, point, &mut ledger));
        }
        if is_used(&layout.runs) {
            nodes.runs = Some(Runs::new(parts, &layout.runs, point, &mut ledger)?);
        }
        if !parts.links.is_empty() {
            nodes.tour = Some(Tour::new(parts, S::items(point))?);
        }
        let mut with_members = layout.groups.parts.iter().chain(&layout.distincts.parts);
        nodes.reads_after |= with_members.any(|&part| parts.all[part as usize].width > 1);

        ledger.settle()?;
        ledger.keep();
        // Listing soft places would slow the quick steps of such a model, and pays only while they are rare.
        let has_only_soft_tables = !parts.has_level[HARD] && !nodes.has_closures;
        if has_only_soft_tables && RARE * ledger.broken[SOFT].len() > point.len() {
            ledger.broken[SOFT] = Broken::default();
        }
        Some((nodes, ledger))
    }

    fn stale_rule(parts: &Parts<S, N>, derived: &Derived<S::Value, N>) -> Option<u32> {
        derived.layouts().find_map(|layout| layout.tables.stale_rule(parts))
    }
}

impl<S: SliceSpace, N: Number> Nodes<S, N> for SliceNodes<'_, '_, S, N> {
    fn list_edits(&self, point: &S::Point, step: &S::Move, edits: &mut Vec<(usize, S::Value)>) {
        if !S::IS_ORDER || self.has_closures {
            S::edits(point, step, edits);
        }
    }

    fn reads_after(&self) -> bool {
        self.reads_after
    }

    fn is_slow(&self) -> bool {
        self.has_closures
    }

    #[inline(always)]
    fn look_up(&self, point: &S::Point, step: &S::Move) -> Option<Trial<N>> {
        let gains = self.gains.as_ref().filter(|_| !self.has_closures)?;
        Some(gains.look_up::<S>(point, S::only_edit(point, step)?))
    }

    fn commit_looked_up(
        &mut self,
        point: &S::Point,
        step: &S::Move,
        ledger: &mut Ledger<N>,
    ) -> bool {
        let gains = self.gains.as_mut().filter(|_| !self.has_closures);
        let Some((gains, edit)) = gains.zip(S::only_edit(point, step)) else { return false };
        gains.commit_edit::<S>(point, edit, ledger);
        true
    }

    fn reweigh(&mut self, place: usize, by: f64) {
        if let Some(gains) = &mut self.gains {
            gains.reweigh(place, by);
        }
    }

    fn weighed_at(&self, place: usize, point: &S::Point) -> Option<usize> {
        let places = &self.layout.places;
        if place < places.before_distincts() {
            return Some(place);
        }
        let part = places.owner(place);
        let member = place - places.accounts[part].first as usize;
        self.keys.as_ref()?.weighed_at(self.layout.calls[part] as usize, member, point)
    }

    fn unit(&self, place: usize) -> Option<f64> {
        match self.layout.tables.terms.get(place) {
            Some(term) => (term.unit > 0.0).then_some(term.unit),
            None => (place >= self.layout.places.before_distincts()).then_some(1.0),
        }
    }
}
