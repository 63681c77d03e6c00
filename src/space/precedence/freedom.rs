//! How much freedom the precedences leave, as one topological order shows.

use super::graph::Graph;
use crate::space::Cardinality;
use crate::space::permutation::positions;

/// The orders of a stretch are counted if it has at most so many items, by going through its subsets.
const LONGEST_COUNTED: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Freedom {
    /// The positions that do not hold the same item in every order, ascending.
    pub open_positions: Vec<usize>,
    /// How many other positions an item may be moved to, on average.
    pub mean_room: usize,
    pub cardinality: Cardinality,
}

impl Freedom {
    pub fn new(graph: &Graph, order: &[usize]) -> Self {
        let (size, position) = (order.len(), positions(order));
        // The lowest and the highest position to which the item at each position may be moved.
        let (mut lowest, mut highest) = (Vec::with_capacity(size), Vec::with_capacity(size));
        for &item in order {
            let after = graph.predecessors.of(item).map(|earlier| position[earlier] + 1);
            let before = graph.successors.of(item).map(|later| position[later] - 1);
            lowest.push(after.max().unwrap_or(0));
            highest.push(before.min().unwrap_or(size - 1));
        }

        // An item keeps its position in every order unless some other item can be moved past it.
        let mut is_open = vec![false; size];
        let (mut reach_up, mut reach_down) = (0, size);
        for at in 1..size {
            reach_up = highest[at - 1].max(reach_up);
            is_open[at] |= reach_up >= at;
        }
        for at in (1..size).rev() {
            reach_down = lowest[at].min(reach_down);
            is_open[at - 1] |= reach_down < at;
        }
        let open_positions = Vec::from_iter((0..size).filter(|&at| is_open[at]));

        let room: u64 = (0..size).map(|at| (highest[at] - lowest[at]) as u64).sum();
        // The fixed items part the others into stretches, whose orders do not depend on each other.
        let mut cardinality = Cardinality::new(1);
        for stretch in open_positions.chunk_by(|a, b| a + 1 == *b) {
            if cardinality.exact().is_none() {
                cardinality = Cardinality::UNKNOWN;
                break;
            }
            let items = &order[stretch[0]..][..stretch.len()];
            cardinality = cardinality
                * count_orders(graph, items, |item| position[item].checked_sub(stretch[0]));
        }
        Self { open_positions, mean_room: (room / size.max(1) as u64) as usize, cardinality }
    }
}

/// The orders of the `items` of one stretch. `index` finds an item among them, unless it comes earlier.
fn count_orders(
    graph: &Graph,
    items: &[usize],
    index: impl Fn(usize) -> Option<usize>,
) -> Cardinality {
    let within = |&item: &usize| graph.predecessors.of(item).filter_map(&index);
    if items.iter().flat_map(within).next().is_none() {
        return Cardinality::factorial(items.len());
    }
    if items.len() > LONGEST_COUNTED {
        return Cardinality::UNKNOWN;
    }
    // A set of items is a bit mask, and has the number of ways in which an order may begin with it.
    let needed =
        Vec::from_iter(items.iter().map(|item| within(item).map(|at| 1 << at).sum::<usize>()));
    let mut ways = vec![0; 1 << items.len()];
    ways[0] = 1;
    for set in 0..ways.len() {
        for (next, &needed) in needed.iter().enumerate() {
            if set & (1 << next) == 0 && set & needed == needed {
                ways[set | (1 << next)] += ways[set];
            }
        }
    }
    Cardinality::new(ways[ways.len() - 1])
}
