//! The nodes for lists and partitions.

mod left_out;
mod legs;
mod loads;
mod quotes;

use std::sync::Arc;

pub use quotes::{Quotes, Rates};

use super::{Change, Engine, Ledger, Node, Nodes, Reset};
use crate::Splice;
use crate::model::Number;
use crate::model::classes::Classes;
use crate::model::derived::{Derived, Prepared};
use crate::model::number::HARD;
use crate::model::part::Form;
use crate::model::parts::Parts;
use crate::model::places::{Account, Places};
use crate::model::spaces::NestedSpace;
use crate::model::summaries::Summaries;
use crate::objective::Plan;
use left_out::LeftOut;
use legs::Legs;
use loads::Loads;

pub type ListEngine<'m, 'a, S, N> = Engine<'m, 'a, S, N, ListNodes<'m, 'a, N>>;

/// What all walks of a search share.
pub struct ListLayout {
    places: Arc<Places>,
    /// Only a model that [has routes](has_routes) has these.
    pub classes: Option<Arc<Classes>>,
}

/// Whether the rules say what the order along a list costs, so that items can be put where they fit.
pub fn has_routes<S: NestedSpace, N>(parts: &Parts<S, N>) -> bool {
    parts
        .all
        .iter()
        .any(|it| matches!(it.form, Form::Links(_) | Form::Legs(_) | Form::Summaries(_)))
}

/// A model on partitions uses only `loads`.
pub struct ListNodes<'m, 'a, N> {
    loads: Loads<'m, 'a, N>,
    legs: Vec<Legs<'m, 'a, N>>,
    summaries: Vec<(Account, Box<dyn Summaries<N> + 'm>)>,
    left_out: Vec<LeftOut<N>>,
    /// The items that the move under trial leaves out.
    dropped: Vec<usize>,
    /// Whether that move puts each item in a list. It is all false between trials.
    is_inserted: Vec<bool>,
}

impl<N: Number> ListNodes<'_, '_, N> {
    /// Finds the items that some `splices` take out and do not put back.
    fn find_dropped(&mut self, point: &[Vec<usize>], splices: &[Splice]) {
        let inserted = || splices.iter().flat_map(Splice::inserted);
        inserted().for_each(|&item| self.is_inserted[item] = true);
        let removed = splices.iter().flat_map(|splice| splice.removed(point));
        self.dropped.clear();
        self.dropped.extend(removed.filter(|&&item| !self.is_inserted[item]));
        inserted().for_each(|&item| self.is_inserted[item] = false);
    }
}

impl<S: NestedSpace, N: Number> Node<S, N> for ListNodes<'_, '_, N> {
    fn try_change(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        self.loads.try_change(change, ledger)?;
        let (point, all_splices) = (change.point, S::splices(change.step));
        for (list, splices) in Splice::by_list(all_splices) {
            for legs in &self.legs {
                legs.try_splices(point, splices, ledger)?;
            }
            for (account, summaries) in &self.summaries {
                ledger.work += splices.iter().map(|it| 3 + it.inserted().len() as u64).sum::<u64>();
                ledger.enter(*account, list, summaries.cost_after(list, &point[list], splices)?)?;
            }
        }
        if !self.left_out.is_empty() {
            self.find_dropped(point, all_splices);
            for left_out in &self.left_out {
                left_out.try_splices(&self.dropped, all_splices, ledger)?;
            }
        }
        Some(())
    }

    fn commit(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        self.loads.commit(change, ledger)?;
        for (list, splices) in Splice::by_list(S::splices(change.step)) {
            for legs in &mut self.legs {
                splices.iter().try_for_each(|splice| legs.commit(change.point, splice))?;
            }
            for (_, summaries) in &mut self.summaries {
                ledger.work += 8;
                summaries.commit(list, &change.point[list], splices)?;
            }
            ledger.work += 4 + change.point[list].len() as u64 / 8;
        }
        Some(())
    }
}

impl<S: NestedSpace, N: Number> Nodes<S, N> for ListNodes<'_, '_, N> {}

impl<'m, 'a, N: Number> ListNodes<'m, 'a, N> {
    /// The nodes at `point`, whose costs they enter in the `ledger`.
    pub fn new<S: NestedSpace>(
        parts: &'m Parts<'a, S, N>,
        point: &S::Point,
        ledger: &mut Ledger<N>,
    ) -> Option<Self> {
        let items = parts.space.size();
        let mut nodes = Self {
            loads: Loads::new(parts, point, ledger)?,
            legs: Vec::new(),
            summaries: Vec::new(),
            left_out: Vec::new(),
            dropped: Vec::new(),
            is_inserted: Vec::new(),
        };
        for (index, part) in parts.all.iter().enumerate() {
            let account = ledger.places.accounts[index];
            match &part.form {
                Form::Links(_) | Form::Legs(_) => {
                    nodes.legs.push(Legs::new(part, account, (point, items), ledger)?);
                }
                Form::Summaries(summaries) => {
                    for (list, items) in point.iter().enumerate() {
                        ledger.enter(account, list, summaries.cost(list, items)?)?;
                    }
                    nodes.summaries.push((account, summaries.of(point)?));
                }
                Form::LeftOut(cost) => {
                    let (prizes, absent) =
                        ((0..items).map(cost).collect(), parts.space.left_out(point));
                    nodes.left_out.push(LeftOut::new(account, prizes, &absent, ledger)?);
                    nodes.is_inserted.resize(items, false);
                }
                _ => {}
            }
        }
        ledger.settle()?;
        ledger.keep();
        Some(nodes)
    }
}

impl<'m, 'a, S: NestedSpace, N: Number> Reset<'m, 'a, S, N> for ListNodes<'m, 'a, N> {
    type Layout = ListLayout;

    fn prepare(
        parts: &Parts<S, N>,
        derived: &Derived<S::Value, N>,
        plan: &Plan,
    ) -> Prepared<ListLayout> {
        let classes = has_routes(parts).then(|| derived.classes(parts, plan));
        let near = classes.as_ref().map(|classes| {
            let usual_list = classes.members.first().map_or(0, |class| class[0]);
            derived.near(parts, (parts.space.size(), |_| true), usual_list, plan)
        });
        let places = Arc::new(Places::new(parts, std::iter::empty(), parts.space.lists()));
        Prepared { direction: plan.direction, layout: ListLayout { places, classes }, near }
    }

    fn reset(
        parts: &'m Parts<'a, S, N>,
        prepared: &Prepared<ListLayout>,
        point: &S::Point,
    ) -> Option<(Self, Ledger<'m, N>)> {
        let places = Arc::clone(&prepared.layout.places);
        let mut ledger = Ledger::new(parts, places, [parts.has_level[HARD], false]);
        Some((Self::new(parts, point, &mut ledger)?, ledger))
    }
}
