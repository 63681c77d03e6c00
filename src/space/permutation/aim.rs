//! Aiming moves on a permutation.

use std::hint::select_unpredictable;

use super::PermutationMove;
use super::memory::ItemMemory;
use crate::Rng;

#[derive(Clone, Copy, Debug)]
pub(in crate::space) enum Shape {
    Swap,
    Insert,
    Reverse,
    /// An insertion of several items, which may be turned round.
    Block,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Aim {
    Anywhere,
    /// At a distance that is short as often as long.
    Near,
    /// Next to an item that it has stood next to.
    Neighbour,
    /// To a position where it has stood.
    Place,
    /// Anywhere, but moving items whose moves have lately done well.
    Restless,
    /// An item whose moves have done better in one direction, in that direction.
    Drift,
}

/// The kinds of move, with their biases.
pub(super) const KINDS: [(Shape, Aim, f64); 15] = [
    (Shape::Swap, Aim::Anywhere, 1.0),
    (Shape::Insert, Aim::Anywhere, 1.0),
    (Shape::Reverse, Aim::Anywhere, 1.0),
    (Shape::Block, Aim::Anywhere, 0.4),
    (Shape::Swap, Aim::Near, 0.2),
    (Shape::Insert, Aim::Near, 0.2),
    (Shape::Reverse, Aim::Near, 0.2),
    (Shape::Block, Aim::Near, 0.1),
    (Shape::Swap, Aim::Place, 4.0),
    (Shape::Insert, Aim::Neighbour, 4.0),
    (Shape::Reverse, Aim::Neighbour, 4.0),
    (Shape::Block, Aim::Neighbour, 1.6),
    (Shape::Swap, Aim::Restless, 1.5),
    (Shape::Reverse, Aim::Restless, 1.5),
    (Shape::Insert, Aim::Drift, 3.0),
];

#[inline]
pub(super) fn aim(
    kind: usize,
    point: &[usize],
    memory: &mut ItemMemory,
    rng: &mut Rng,
) -> PermutationMove {
    let ((shape, aim, _), size) = (KINDS[kind % KINDS.len()], point.len());
    if size < 2 {
        return PermutationMove::default();
    }
    let (from, other) = (memory.sweep.next(size, rng), rng.below(size - 1));
    let to = other + usize::from(other >= from);
    let (from, to) = match aim {
        Aim::Anywhere => (from, to),
        Aim::Near => near(size, from < to, rng),
        _ if !memory.is_ready(size, rng) => (from, to),
        Aim::Neighbour => match memory.past_neighbour(point[from], point, rng) {
            beside if from.abs_diff(beside) > 1 => return join(shape, from, beside, size, rng),
            _ => (from, to),
        },
        Aim::Place => match memory.past_place(point[from], rng) {
            place if place != from => (from, place),
            _ => (from, to),
        },
        Aim::Restless => memory.restless(point, from, to, rng),
        Aim::Drift => memory.drifting(point, rng).unwrap_or((from, to)),
    };
    shape.between(from, to, rng)
}

/// Two of so many positions, at a distance that is short as often as long.
pub(in crate::space) fn near(size: usize, rising: bool, rng: &mut Rng) -> (usize, usize) {
    let span = rng.heavy_tailed(size - 1);
    let first = rng.below(size - span);
    if rising { (first, first + span) } else { (first + span, first) }
}

impl Shape {
    /// The move of this shape that takes the item at `from` to `to`.
    // As a call, it returns the move in pieces that are slow to read back: a fifth of a quick step.
    #[inline(always)]
    pub fn between(self, from: usize, to: usize, rng: &mut Rng) -> PermutationMove {
        match self {
            Self::Swap => PermutationMove::Swap(from, to),
            Self::Insert => PermutationMove::insert(from, to),
            Self::Reverse => PermutationMove::reverse_between(from, to),
            Self::Block => block(from, to, rng),
        }
    }
}

/// Moves a block that has one end at `from`, so that its other end is at `to`.
fn block(from: usize, to: usize, rng: &mut Rng) -> PermutationMove {
    let (start, end, room) = (from.min(to), from.max(to) + 1, from.abs_diff(to));
    let (length, turn) = ((1 + rng.heavy_tailed(room)).min(room), rng.chance(0.3));
    let middle = if from < to { start + length } else { end - length };
    let (reverse_first, reverse_second) = (turn && from < to, turn && from > to);
    PermutationMove::Rotate { start, middle, end, reverse_first, reverse_second }
}

/// A move that puts the item at `from` next to the one at `beside`, which is not next to it yet.
fn join(shape: Shape, from: usize, beside: usize, size: usize, rng: &mut Rng) -> PermutationMove {
    let (low, high, after) = (from.min(beside), from.max(beside), rng.chance(0.5));
    if matches!(shape, Shape::Reverse) {
        let start = low + usize::from(after);
        return PermutationMove::Reverse { start, end: start + high - low };
    }
    // The block grows from `from` to one side, and lands with that end against `beside`.
    let rightwards = rng.chance(0.5);
    let to_the_end = select_unpredictable(rightwards, size - from, from + 1);
    let room = select_unpredictable(rightwards == (from < beside), high - low - 1, to_the_end);
    let length =
        if matches!(shape, Shape::Insert) { 1 } else { (1 + rng.heavy_tailed(room)).min(room) };
    let first = from - select_unpredictable(rightwards, 0, length - 1);
    let (last, gap) = (first + length, beside + usize::from(after));
    let (goes_right, turn) = (from < beside, (length > 1) & (after != rightwards));
    let [start, middle, end] =
        select_unpredictable(goes_right, [first, last, gap], [gap, first, last]);
    let (reverse_first, reverse_second) = (turn & goes_right, turn & !goes_right);
    PermutationMove::Rotate { start, middle, end, reverse_first, reverse_second }
}
