//! Drawing moves that keep the precedences.
//!
//! An item may pass others until it meets one that it is paired with. So a move is found by looking
//! only at the items that it might pass.

use std::ops::Range;

use super::graph::Graph;
use crate::{PermutationMove, Rng};

/// The most items of a block.
const LONGEST_BLOCK: usize = 8;

/// So many items are tried before any two neighbours that may trade places are taken instead.
const ATTEMPTS: usize = 16;

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Insert,
    Swap,
    /// An insertion of several items.
    Block,
}

#[derive(Clone, Copy, Debug)]
pub enum Aim {
    /// Anywhere between the item's last predecessor and its first successor.
    Anywhere,
    /// At a distance that is short as often as long.
    Near,
    /// As far as the precedences allow.
    Furthest,
}

/// The kinds of move, with their biases.
pub const KINDS: [(Shape, Aim, f64); 6] = [
    (Shape::Insert, Aim::Anywhere, 1.0),
    (Shape::Swap, Aim::Anywhere, 1.0),
    (Shape::Block, Aim::Anywhere, 0.4),
    (Shape::Insert, Aim::Near, 0.2),
    (Shape::Swap, Aim::Near, 0.2),
    (Shape::Insert, Aim::Furthest, 0.4),
];

/// An order, as seen by the moves in one direction.
struct Way<'a> {
    graph: &'a Graph,
    order: &'a [usize],
    is_rising: bool,
}

/// A move of this `kind` that changes `order`, unless none of its positions is `open`.
pub fn aim(
    kind: usize,
    graph: &Graph,
    open: &[usize],
    order: &[usize],
    rng: &mut Rng,
) -> PermutationMove {
    if open.is_empty() {
        return PermutationMove::default();
    }
    let (shape, aim, _) = KINDS[kind % KINDS.len()];
    for _ in 0..ATTEMPTS {
        let (from, is_rising) = (open[rng.below(open.len())], rng.chance(0.5));
        if let Some(step) = (Way { graph, order, is_rising }).draw(shape, aim, from, rng) {
            return step;
        }
    }
    let (before, after) = open.split_at(rng.below(open.len()));
    for &from in after.iter().chain(before) {
        for is_rising in [true, false] {
            let way = Way { graph, order, is_rising };
            if way.room(from..from + 1, 1) > 0 {
                return way.draw(Shape::Insert, aim, from, rng).unwrap_or_default();
            }
        }
    }
    PermutationMove::default()
}

impl Way<'_> {
    /// A move of the item at `from`, or of a block that it leads, if it has any room.
    fn draw(&self, shape: Shape, aim: Aim, from: usize, rng: &mut Rng) -> Option<PermutationMove> {
        let length = match shape {
            Shape::Block => 1 + rng.heavy_tailed(LONGEST_BLOCK - 1),
            Shape::Insert | Shape::Swap => 1,
        };
        let block = if self.is_rising {
            (from + 1).saturating_sub(length)..from + 1
        } else {
            from..(from + length).min(self.order.len())
        };
        let most = match aim {
            Aim::Near => rng.heavy_tailed(self.order.len() - 1),
            Aim::Anywhere | Aim::Furthest => self.order.len(),
        };
        let room = self.room(block.clone(), most);
        let distance = match aim {
            _ if room == 0 => return None,
            Aim::Near if room == most => room,
            Aim::Furthest => room,
            Aim::Near | Aim::Anywhere => 1 + rng.below(room),
        };
        if let Shape::Swap = shape {
            let to = if self.is_rising { from + distance } else { from - distance };
            let back = Way { is_rising: !self.is_rising, ..*self };
            return (back.room(to..to + 1, distance) == distance)
                .then_some(PermutationMove::Swap(from, to));
        }
        let (start, middle, end) = if self.is_rising {
            (block.start, block.end, block.end + distance)
        } else {
            (block.start - distance, block.start, block.end)
        };
        Some(PermutationMove::Rotate {
            start,
            middle,
            end,
            reverse_first: false,
            reverse_second: false,
        })
    }

    /// How many items the `block` of positions may pass, up to the `most`.
    fn room(&self, block: Range<usize>, most: usize) -> usize {
        let Self { graph, order, is_rising } = *self;
        let mut room = most;
        // The leading item goes first, as nothing may stop those whose partners are in the block.
        for behind in 0..block.len() {
            room = if is_rising {
                let path = order[block.end..].iter().take(room);
                graph.successors.clear_run(order[block.end - 1 - behind], path)
            } else {
                let path = order[..block.start].iter().rev().take(room);
                graph.predecessors.clear_run(order[block.start + behind], path)
            };
        }
        room
    }
}

/// Whether `step`, which may come from anywhere, keeps the precedences of `order`.
pub fn is_allowed(graph: &Graph, order: &[usize], step: PermutationMove) -> bool {
    let may_reverse =
        |items: &[usize]| (1..items.len()).all(|at| !graph.links(&items[at - 1..at], &items[at..]));
    match step {
        PermutationMove::Swap(a, b) if a == b => true,
        PermutationMove::Swap(a, b) => {
            let (items, last) = (&order[a.min(b)..=a.max(b)], a.abs_diff(b));
            !graph.links(&items[..1], &items[1..]) && !graph.links(&items[..last], &items[last..])
        }
        PermutationMove::Reverse { start, end } => may_reverse(&order[start..end]),
        PermutationMove::Rotate { start, middle, end, reverse_first, reverse_second } => {
            let (first, second) = (&order[start..middle], &order[middle..end]);
            !graph.links(first, second)
                && (!reverse_first || may_reverse(first))
                && (!reverse_second || may_reverse(second))
        }
    }
}
