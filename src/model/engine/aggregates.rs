//! The totals of `then` and `largest`.

use crate::Rng;
use crate::model::Number;
use crate::model::part::Aggregate;
use crate::model::places::{Account, AggregatePlace};

/// An aggregate's inputs are the leaves of a binary tree, in which each node joins its two children. So
/// a change takes a logarithmic time even if it lowers the largest, and float sums do not drift.
struct Tree<'m, N> {
    aggregate: &'m Aggregate<'m, N>,
    account: Account,
    /// Where its nodes start. The root is node 1, and node `n` has the children `2n` and `2n + 1`.
    start: usize,
    leaves: usize,
}

pub struct Aggregates<'m, N> {
    trees: Vec<Tree<'m, N>>,
    nodes: Vec<Option<N>>,
    /// The nodes that the trial has changed, with what they held.
    trail: Vec<(usize, Option<N>)>,
    /// The aggregates whose totals have changed, and are yet to be entered.
    changed: Vec<u32>,
}

impl<'m, N: Number> Aggregates<'m, N> {
    pub fn new(aggregates: &'m [Aggregate<'m, N>], places: &[AggregatePlace]) -> Self {
        let (mut trees, mut start) = (Vec::new(), 0);
        for (aggregate, &AggregatePlace { account, inputs }) in aggregates.iter().zip(places) {
            trees.push(Tree { aggregate, account, start, leaves: inputs });
            start += 2 * inputs.max(1);
        }
        let changed = (0..trees.len() as u32).collect();
        Self { trees, nodes: vec![None; start], trail: Vec::new(), changed }
    }

    /// Sets the cost of one `input` of the aggregate with this `number`.
    #[inline]
    pub fn set(&mut self, number: u32, input: usize, cost: Option<N>) -> Option<()> {
        let tree = &self.trees[number as usize];
        if self.nodes[tree.start + tree.leaves + input] == cost {
            return Some(());
        }
        self.change(number, input, cost)
    }

    fn change(&mut self, number: u32, input: usize, mut total: Option<N>) -> Option<()> {
        if let Some(cost) = total {
            // A float that is not finite is a fault, even if it is not the largest.
            cost.plus(N::zero())?;
        }
        let Tree { aggregate, start, leaves, .. } = self.trees[number as usize];
        let mut node = leaves + input;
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
        while let Some((node, old)) = self.trail.pop() {
            self.nodes[node] = old;
        }
    }

    pub fn keep(&mut self) {
        self.trail.clear();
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
