//! The totals of `then` and `largest`.

use super::crowd::{Crowd, Peak};
use crate::model::Number;
use crate::model::part::Aggregate;
use crate::model::places::{Account, AggregatePlace, Sink};
use crate::objective::Slope;
use crate::{Direction, Rng};

/// An aggregate's inputs are the leaves of a binary tree, in which each node joins its two children. So
/// a change takes a logarithmic time even if it lowers the largest, and float sums do not drift.
struct Tree<'m, N> {
    aggregate: &'m Aggregate<'m, N>,
    account: Account,
    /// Where its nodes start. The root is node 1, and node `n` has the children `2n` and `2n + 1`.
    start: usize,
    leaves: usize,
    /// Only a soft `largest` has one, and only in a guided walk.
    crowd: Option<Crowd>,
}

impl<N: Number> Tree<'_, N> {
    /// The peak of a `largest`, given the `nodes` of all trees.
    fn peak(&self, nodes: &[Option<N>], direction: Direction) -> Peak {
        let largest = nodes[self.start + 1].unwrap_or_default();
        let cost = self.aggregate.cost(largest).as_();
        let loss = if direction == Direction::Maximize { -cost } else { cost };
        Peak { height: largest.as_(), loss }
    }
}

fn height<N: Number>(input: Option<N>) -> f64 {
    input.map_or(f64::NEG_INFINITY, N::as_)
}

pub struct Aggregates<'m, N> {
    trees: Vec<Tree<'m, N>>,
    nodes: Vec<Option<N>>,
    /// The nodes that the trial has changed, with what they held.
    trail: Vec<(usize, Option<N>)>,
    /// The same for the trials that have been staged.
    staged: Vec<(usize, Option<N>)>,
    /// The aggregates whose totals have changed, and are yet to be entered.
    changed: Vec<u32>,
    /// The aggregates whose crowds the trial has changed.
    crowded: Vec<u32>,
    direction: Direction,
    /// What the crowds add to the loss of the last trial.
    pub guidance: f64,
}

impl<'m, N: Number> Aggregates<'m, N> {
    pub fn new(aggregates: &'m [Aggregate<'m, N>], places: &[AggregatePlace]) -> Self {
        let (mut trees, mut start) = (Vec::new(), 0);
        for (aggregate, &AggregatePlace { account, inputs }) in aggregates.iter().zip(places) {
            trees.push(Tree { aggregate, account, start, leaves: inputs, crowd: None });
            start += 2 * inputs.max(1);
        }
        Self {
            changed: (0..trees.len() as u32).collect(),
            trees,
            nodes: vec![None; start],
            trail: Vec::new(),
            staged: Vec::new(),
            crowded: Vec::new(),
            direction: Direction::Minimize,
            guidance: 0.0,
        }
    }

    /// Gives a crowd to each soft `largest`, with the `slopes` that earlier walks have found.
    pub fn begin_guiding(&mut self, direction: Direction, slopes: Vec<Slope>) {
        self.direction = direction;
        let mut slopes = slopes.into_iter();
        for tree in &mut self.trees {
            if tree.aggregate.is_largest && tree.account.sink == Sink::Soft {
                let peak = tree.peak(&self.nodes, direction);
                tree.crowd = Some(Crowd::new(peak, tree.leaves, slopes.next().unwrap_or_default()));
            }
        }
    }

    pub fn slopes(&self) -> Vec<Slope> {
        self.trees.iter().filter_map(|tree| Some(tree.crowd.as_ref()?.slope)).collect()
    }

    /// Fits the crowds to a `temperature`.
    pub fn tune(&mut self, temperature: f64) {
        for tree in &mut self.trees {
            if let Some(crowd) = &mut tree.crowd {
                let inputs = &self.nodes[tree.start + tree.leaves..][..tree.leaves];
                crowd.tune(temperature, inputs.iter().copied().map(height));
            }
        }
    }

    /// The cost of one `input` of the aggregate with this `number`.
    pub fn input(&self, number: u32, input: usize) -> Option<N> {
        let tree = &self.trees[number as usize];
        self.nodes[tree.start + tree.leaves + input]
    }

    /// Sets the cost of one `input` of the aggregate with this `number`.
    #[inline]
    pub fn set(&mut self, number: u32, input: usize, cost: Option<N>) -> Option<()> {
        if self.input(number, input) == cost {
            return Some(());
        }
        self.change(number, input, cost)
    }

    fn change(&mut self, number: u32, input: usize, mut total: Option<N>) -> Option<()> {
        if let Some(cost) = total {
            // A float that is not finite is a fault, even if it is not the largest.
            cost.plus(N::zero())?;
        }
        let Tree { aggregate, start, leaves, ref mut crowd, .. } = self.trees[number as usize];
        let mut node = leaves + input;
        if let Some(crowd) = crowd {
            if !crowd.is_moved() {
                self.crowded.push(number);
            }
            crowd.note(height(self.nodes[start + node]), height(total));
        }
        while self.nodes[start + node] != total {
            self.trail
                .push((start + node, std::mem::replace(&mut self.nodes[start + node], total)));
            if node == 1 {
                if self.changed.last() != Some(&number) {
                    self.changed.push(number);
                }
                break;
            }
            total = aggregate.join(total, self.nodes[start + (node ^ 1)]).ok()?;
            node /= 2;
        }
        Some(())
    }

    /// The account and the new cost of an aggregate whose total has changed.
    #[inline]
    pub fn next_changed(&mut self) -> Option<(Account, N)> {
        let tree = &self.trees[self.changed.pop()? as usize];
        Some((tree.account, tree.aggregate.cost(self.nodes[tree.start + 1].unwrap_or_default())))
    }

    #[inline]
    pub fn undo(&mut self) {
        self.guidance = 0.0;
        while let Some((crowd, peak)) = self.next_crowded() {
            self.guidance += crowd.undo(peak);
        }
        while let Some((node, old)) = self.trail.pop() {
            self.nodes[node] = old;
        }
    }

    pub fn keep(&mut self) {
        while let Some((crowd, peak)) = self.next_crowded() {
            crowd.keep(peak);
        }
        self.trail.clear();
    }

    pub fn stage(&mut self) {
        while let Some((crowd, peak)) = self.next_crowded() {
            crowd.stage(peak);
        }
        self.staged.append(&mut self.trail);
    }

    pub fn unstage(&mut self) {
        if self.staged.is_empty() {
            return;
        }
        while let Some((node, old)) = self.staged.pop() {
            self.nodes[node] = old;
        }
        for crowd in self.trees.iter_mut().filter_map(|tree| tree.crowd.as_mut()) {
            crowd.unstage();
        }
    }

    /// A crowd that the trial has changed, and the peak that it leads to.
    fn next_crowded(&mut self) -> Option<(&mut Crowd, Peak)> {
        let tree = &mut self.trees[self.crowded.pop()? as usize];
        let peak = tree.peak(&self.nodes, self.direction);
        Some((tree.crowd.as_mut()?, peak))
    }

    /// An input that could lower the cost of an aggregate: the largest, or else any. A total may be too
    /// high or too low, so half of the draws keep to the inputs that cost something.
    pub fn suspect(&self, number: u32, rng: &mut Rng) -> Option<usize> {
        let Tree { aggregate, start, leaves, .. } = self.trees[number as usize];
        let nodes = &self.nodes[start..];
        nodes[1]?;
        let avoids_zeros = rng.chance(0.5);
        let is_suspect = |node: usize| match nodes[node] {
            total if aggregate.is_largest => total == nodes[1],
            total => total.is_some_and(|total| !(avoids_zeros && total.is_zero())),
        };
        let mut node = 1;
        while node < leaves {
            let child = 2 * node + rng.below(2);
            node = if is_suspect(child) || nodes[child ^ 1].is_none() { child } else { child ^ 1 };
        }
        Some(node - leaves)
    }
}
