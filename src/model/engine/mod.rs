//! The engine, which follows a walk and prices its moves.
//!
//! A *node* prices all the parts of one form. It works out which of their places a move changes, and
//! enters their new costs in the [`Ledger`], which does the rest for all nodes alike: it adds the costs
//! up, weighs them, works out aggregates, lists the broken places, and takes a trial back.
//!
//! The engine chooses no moves; its clients in `moves/` do. A method gives `None` if a rule is at fault,
//! and the engine is of no use after that.

mod aggregates;
mod broken;
mod crowd;
mod ledger;
pub mod lists;
pub mod slices;

use super::derived::{Derived, Prepared};
use super::parts::Parts;
use super::{ModelSpace, Number};
use crate::objective::Plan;
pub use ledger::{Ledger, Trial};

/// A move, as nodes see it.
pub struct Change<'c, S: ModelSpace> {
    /// The point that it is made from.
    pub point: &'c [S::Value],
    pub step: &'c S::Move,
    /// On a slice, the variables that change, each once, with their new values.
    pub edits: &'c [(usize, S::Value)],
    /// The point that it leads to, if the nodes [read](Nodes::reads_after) that.
    pub after: &'c [S::Value],
}

/// The state of all the parts of one form. Its constructor enters their costs at the first point.
pub trait Node<S: ModelSpace, N> {
    /// Enters the costs that `change` leads to. The node itself stays at its point.
    fn try_change(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()>;

    /// Moves the node by the `change` that it has just tried.
    fn commit(&mut self, _change: &Change<S>, _ledger: &mut Ledger<N>) -> Option<()> {
        Some(())
    }
}

/// A model has a node only for the forms that it uses.
impl<S: ModelSpace, N, T: Node<S, N>> Node<S, N> for Option<T> {
    #[inline(always)]
    fn try_change(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        self.as_mut().map_or(Some(()), |node| node.try_change(change, ledger))
    }

    #[inline(always)]
    fn commit(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        self.as_mut().map_or(Some(()), |node| node.commit(change, ledger))
    }
}

/// All the nodes for one kind of space.
pub trait Nodes<S: ModelSpace, N>: Node<S, N> {
    /// Adds the [edits](Change::edits) of `step`, if any node reads them.
    fn list_edits(&self, _point: &S::Point, _step: &S::Move, _edits: &mut Vec<(usize, S::Value)>) {}

    fn reads_after(&self) -> bool {
        false
    }

    /// Whether a move may call the user's closures, and so take long.
    fn is_slow(&self) -> bool {
        true
    }

    /// What `step` does, if a table has the whole answer.
    fn look_up(&self, _point: &S::Point, _step: &S::Move) -> Option<Trial<N>> {
        None
    }

    /// Makes `step` if it could be [looked up](Self::look_up), and says whether it has.
    fn commit_looked_up(&mut self, _: &S::Point, _: &S::Move, _ledger: &mut Ledger<N>) -> bool {
        false
    }

    /// Notes that the weight of a `place` has risen `by` so much.
    fn reweigh(&mut self, _place: usize, _by: f64) {}

    /// The place that holds the weight for a listed `place`, if that is indeed broken at `point`.
    fn weighed_at(&self, place: usize, _point: &S::Point) -> Option<usize> {
        Some(place)
    }

    /// About how much the cost of a `place` changes by, if that is known without a trial.
    fn unit(&self, _place: usize) -> Option<f64> {
        None
    }
}

/// How the nodes for one kind of space are made from a model's parts.
pub trait Reset<'m, 'a, S: ModelSpace, N>: Nodes<S, N> + Sized {
    /// What all walks of a search share.
    type Layout;

    fn prepare(
        parts: &Parts<S, N>,
        derived: &Derived<S::Value, N>,
        plan: &Plan,
    ) -> Prepared<Self::Layout>;

    /// The nodes at `point`, and a ledger that has kept their costs.
    fn reset(
        parts: &'m Parts<'a, S, N>,
        prepared: &Prepared<Self::Layout>,
        point: &S::Point,
    ) -> Option<(Self, Ledger<'m, N>)>;

    /// A rule whose closures no longer give what was tabulated.
    fn stale_rule(_: &Parts<S, N>, _: &Derived<S::Value, N>) -> Option<u32> {
        None
    }
}

pub struct Engine<'m, 'a, S: ModelSpace, N, T> {
    pub parts: &'m Parts<'a, S, N>,
    pub nodes: T,
    pub ledger: Ledger<'m, N>,
    edits: Vec<(usize, S::Value)>,
    /// A copy of the point, in which a move is made while it is tried. It is empty if no node reads it.
    after: Vec<S::Value>,
}

impl<'m, 'a, S: ModelSpace, N: Number, T: Nodes<S, N>> Engine<'m, 'a, S, N, T> {
    pub fn new(
        parts: &'m Parts<'a, S, N>,
        prepared: &Prepared<T::Layout>,
        point: &S::Point,
    ) -> Option<Self>
    where
        T: Reset<'m, 'a, S, N>,
    {
        let (nodes, ledger) = T::reset(parts, prepared, point)?;
        let after = if nodes.reads_after() { point.to_vec() } else { Vec::new() };
        Some(Self { parts, nodes, ledger, edits: Vec::new(), after })
    }

    /// What `step` would do to the cost of `point`.
    #[inline(always)]
    pub fn try_move(&mut self, point: &S::Point, step: &S::Move) -> Option<Trial<N>> {
        match self.nodes.look_up(point, step) {
            Some(trial) => Some(trial),
            None => self.inspect(point, step, |_| {}),
        }
    }

    /// As [`try_move`](Self::try_move), and lets `look` see the ledger before the trial is taken back.
    #[inline(always)]
    pub fn inspect(
        &mut self,
        point: &S::Point,
        step: &S::Move,
        look: impl FnOnce(&Ledger<N>),
    ) -> Option<Trial<N>> {
        self.enter(point, step)?;
        look(&self.ledger);
        let trial = self.ledger.undo();
        if !self.after.is_empty() {
            for (variable, _) in &self.edits {
                self.after[*variable].clone_from(&point[*variable]);
            }
        }
        Some(trial)
    }

    /// Follows the walk, which is about to make `step` from `point`.
    #[inline]
    pub fn commit(&mut self, point: &S::Point, step: &S::Move) -> Option<()> {
        if self.nodes.commit_looked_up(point, step, &mut self.ledger) {
            return Some(());
        }
        self.enter(point, step)?;
        self.ledger.keep();
        let change = Change { point, step, edits: &self.edits, after: &self.after };
        self.nodes.commit(&change, &mut self.ledger)
    }

    /// Makes `step` as a trial in which others can be nested. The nodes must not
    /// [read edits](Nodes::list_edits).
    pub fn stage(&mut self, point: &S::Point, step: &S::Move) -> Option<()> {
        self.enter(point, step)?;
        self.ledger.stage();
        self.nodes.commit(&Change { point, step, edits: &[], after: &[] }, &mut self.ledger)
    }

    /// Takes back all that has been staged. That has led to `point`, from which `step` leads back.
    pub fn unstage(&mut self, point: &S::Point, step: &S::Move) -> Option<()> {
        self.stage(point, step)?;
        self.ledger.unstage();
        Some(())
    }

    /// Has every node enter what `step` does.
    #[inline(never)]
    fn enter(&mut self, point: &S::Point, step: &S::Move) -> Option<()> {
        self.edits.clear();
        self.nodes.list_edits(point, step, &mut self.edits);
        if !self.after.is_empty() {
            for (variable, value) in &self.edits {
                self.after[*variable].clone_from(value);
            }
        }
        let change = Change { point, step, edits: &self.edits, after: &self.after };
        self.nodes.try_change(&change, &mut self.ledger)?;
        self.ledger.settle()
    }

    /// The rule that has this `place`.
    pub fn rule_of(&self, place: usize) -> usize {
        self.parts.all[self.ledger.places.owner(place)].rule as usize
    }

    /// Sets what a rise in the cost of a hard `place` counts for in a trial's penalty. It begins at 0.
    pub fn set_weight(&mut self, place: usize, weight: f64) {
        let old = self.ledger.replace_weight(place, weight);
        self.nodes.reweigh(place, weight - old);
    }
}
