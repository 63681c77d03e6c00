//! The nodes for lists and partitions.

pub mod links;
pub mod loads;

use std::sync::Arc;

use super::{Change, Engine, Ledger, Node, Nodes, Reset};
use crate::model::Number;
use crate::model::derived::{Derived, Prepared};
use crate::model::number::HARD;
use crate::model::parts::Parts;
use crate::model::places::Places;
use crate::model::spaces::NestedSpace;
use crate::objective::Plan;
use links::Links;
use loads::Loads;

pub type ListEngine<'m, 'a, S, N> = Engine<'m, 'a, S, N, ListNodes<'m, 'a, S, N>>;

pub struct ListNodes<'m, 'a, S: NestedSpace, N> {
    pub loads: Loads<'m, 'a, N>,
    pub links: Option<Links<'m, 'a, S, N>>,
}

impl<S: NestedSpace, N: Number> Node<S, N> for ListNodes<'_, '_, S, N> {
    fn try_change(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        self.loads.try_change(change, ledger)?;
        self.links.try_change(change, ledger)
    }

    fn commit(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        self.loads.commit(change, ledger)?;
        self.links.commit(change, ledger)
    }
}

impl<S: NestedSpace, N: Number> Nodes<S, N> for ListNodes<'_, '_, S, N> {}

impl<'m, 'a, S: NestedSpace, N: Number> Reset<'m, 'a, S, N> for ListNodes<'m, 'a, S, N> {
    type Layout = Arc<Places>;

    fn prepare(
        parts: &Parts<S, N>,
        derived: &Derived<S::Value, N>,
        plan: &Plan,
    ) -> Prepared<Arc<Places>> {
        let items = (parts.space.size(), |_| true);
        let near = (!parts.links.is_empty()).then(|| derived.near(parts, items, plan));
        let layout = Arc::new(Places::new(parts, std::iter::empty(), parts.space.lists()));
        Prepared { direction: plan.direction, layout, near }
    }

    fn reset(
        parts: &'m Parts<'a, S, N>,
        prepared: &Prepared<Arc<Places>>,
        point: &S::Point,
    ) -> Option<(Self, Ledger<'m, N>)> {
        let mut ledger =
            Ledger::new(parts, Arc::clone(&prepared.layout), [parts.has_level[HARD], false]);
        let loads = Loads::new(parts, point, &mut ledger)?;
        let links = if parts.links.is_empty() { None } else { Some(Links::new(parts, point)?) };
        ledger.settle()?;
        ledger.keep();
        Some((Self { loads, links }, ledger))
    }
}
