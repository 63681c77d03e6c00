//! The precedences as a directed graph.

use crate::Rng;

/// For each item, a sorted list of other items. All the lists share one buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adjacency {
    /// Where each item's list begins, and then where the last one ends.
    starts: Vec<usize>,
    others: Vec<u32>,
}

impl Adjacency {
    /// The lists of so many `items`, given each item with one of its others.
    fn new(items: usize, mut pairs: Vec<[u32; 2]>) -> Self {
        pairs.sort_unstable();
        pairs.dedup();
        let mut starts = vec![0; items + 1];
        for &[item, _] in &pairs {
            starts[item as usize + 1] += 1;
        }
        for item in 0..items {
            starts[item + 1] += starts[item];
        }
        Self { starts, others: pairs.iter().map(|&[_, other]| other).collect() }
    }

    #[inline]
    fn list(&self, item: usize) -> &[u32] {
        &self.others[self.starts[item]..self.starts[item + 1]]
    }

    pub fn of(&self, item: usize) -> impl ExactSizeIterator<Item = usize> {
        self.list(item).iter().map(|&other| other as usize)
    }

    /// How many of the items on a `path` come before the first that is in the list of `item`.
    #[inline]
    pub fn clear_run<'a>(
        &self,
        item: usize,
        path: impl ExactSizeIterator<Item = &'a usize>,
    ) -> usize {
        match self.list(item) {
            [] => path.len(),
            list => path.take_while(|&&other| list.binary_search(&(other as u32)).is_err()).count(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    pub items: usize,
    pub successors: Adjacency,
    pub predecessors: Adjacency,
}

impl Graph {
    /// The graph of these `pairs`, whose items must be below `items`.
    pub fn new(items: usize, pairs: Vec<[u32; 2]>) -> Self {
        let reversed = pairs.iter().map(|&[first, second]| [second, first]).collect();
        Self {
            items,
            successors: Adjacency::new(items, pairs),
            predecessors: Adjacency::new(items, reversed),
        }
    }

    /// Each pair once, in ascending order.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.items)
            .flat_map(|first| self.successors.of(first).map(move |second| [first, second]))
    }

    /// Whether an item of `earlier` is paired with a successor in `later`.
    pub fn links(&self, earlier: &[usize], later: &[usize]) -> bool {
        let meets = |lists: &Adjacency, items: &[usize], path: &[usize]| {
            items.iter().any(|&item| lists.clear_run(item, path.iter()) < path.len())
        };
        if earlier.len() <= later.len() {
            meets(&self.successors, earlier, later)
        } else {
            meets(&self.predecessors, later, earlier)
        }
    }

    /// A topological order, in which each item is drawn from those whose predecessors have all been
    /// listed. It lacks the items that are in a cycle or come after one.
    pub fn random_order(&self, rng: &mut Rng) -> Vec<usize> {
        let mut unlisted =
            Vec::from_iter((0..self.items).map(|item| self.predecessors.of(item).len()));
        let mut ready = Vec::from_iter((0..self.items).filter(|&item| unlisted[item] == 0));
        let mut order = Vec::with_capacity(self.items);
        while !ready.is_empty() {
            let item = ready.swap_remove(rng.below(ready.len()));
            order.push(item);
            for successor in self.successors.of(item) {
                unlisted[successor] -= 1;
                if unlisted[successor] == 0 {
                    ready.push(successor);
                }
            }
        }
        order
    }

    /// The items of a cycle, from its lowest, if a [random order](Self::random_order) lacks any item.
    pub fn cycle(&self, order: &[usize]) -> Option<Vec<usize>> {
        let mut is_listed = vec![false; self.items];
        for &item in order {
            is_listed[item] = true;
        }
        // Every item that is lacking has a predecessor that is lacking, so a way back must repeat.
        let mut item = is_listed.iter().position(|&is_listed| !is_listed)?;
        let (mut way, mut is_on_way) = (Vec::new(), vec![false; self.items]);
        while !is_on_way[item] {
            is_on_way[item] = true;
            way.push(item);
            item = self.predecessors.of(item).find(|&earlier| !is_listed[earlier])?;
        }
        let mut cycle = way.split_off(way.iter().position(|&other| other == item)?);
        cycle.reverse();
        let lowest = (0..cycle.len()).min_by_key(|&at| cycle[at])?;
        cycle.rotate_left(lowest);
        Some(cycle)
    }
}
