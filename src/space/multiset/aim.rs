//! Aiming moves on an order in which items repeat.

use super::memory::MultisetMemory;
use crate::space::permutation::{Shape, near};
use crate::space::scramble;
use crate::{PermutationMove, Rng};

#[derive(Clone, Copy, Debug)]
pub(super) enum Aim {
    Anywhere,
    /// At a distance that is short as often as long.
    Near,
    /// To a position that has held this item.
    Place,
}

/// The kinds of move, with their biases. The first few are those that are drawn without learning.
/// An insertion past an item's other mentions shifts each of them, and so does most for a schedule.
pub(super) const KINDS: [(Shape, Aim, f64); 9] = [
    (Shape::Swap, Aim::Anywhere, 1.0),
    (Shape::Insert, Aim::Anywhere, 10.0),
    (Shape::Reverse, Aim::Anywhere, 1.0),
    (Shape::Swap, Aim::Near, 0.3),
    (Shape::Insert, Aim::Near, 0.5),
    (Shape::Reverse, Aim::Near, 0.2),
    (Shape::Block, Aim::Anywhere, 0.4),
    (Shape::Block, Aim::Near, 0.2),
    (Shape::Swap, Aim::Place, 1.5),
];
pub(super) const USUAL_KINDS: usize = 5;

/// How often a kind of move is drawn in vain before it is taken not to fit the point.
const ATTEMPTS: usize = 16;

/// A move that changes `point`, which must hold two different items.
pub(super) fn aim(
    (shape, aim, _): (Shape, Aim, f64),
    point: &[usize],
    memory: Option<&MultisetMemory>,
    rng: &mut Rng,
) -> PermutationMove {
    let size = point.len();
    for _ in 0..ATTEMPTS {
        let (from, to) = rng.pair(size);
        let (from, to) = match (aim, memory) {
            (Aim::Near, _) => near(size, from < to, rng),
            (Aim::Place, Some(memory)) => (from, memory.past_place(point, from, rng).unwrap_or(to)),
            _ => (from, to),
        };
        let step = shape.between(from, to, rng);
        if changes(step, point) {
            return step;
        }
    }
    // Nearly all items are alike.
    let from = rng.below(size);
    let other = (from..size).chain(0..from).find(|&at| point[at] != point[from]);
    PermutationMove::Swap(from, other.unwrap_or(from))
}

fn changes(step: PermutationMove, point: &[usize]) -> bool {
    match step {
        PermutationMove::Swap(a, b) => point[a] != point[b],
        PermutationMove::Reverse { start, end } => {
            point[start..end].iter().ne(point[start..end].iter().rev())
        }
        PermutationMove::Rotate { start, middle, end, reverse_first, reverse_second } => {
            let block = |from: usize, to: usize, turned: bool| {
                (from..to).map(move |at| &point[if turned { from + to - 1 - at } else { at }])
            };
            let after =
                block(middle, end, reverse_second).chain(block(start, middle, reverse_first));
            after.ne(&point[start..end])
        }
    }
}

/// The first and last position that `step` changes.
pub(super) fn ends(step: PermutationMove) -> Option<[usize; 2]> {
    match step {
        PermutationMove::Swap(a, b) => Some([a.min(b), a.max(b)]),
        PermutationMove::Reverse { start, end } | PermutationMove::Rotate { start, end, .. } => {
            (start < end).then(|| [start, end - 1])
        }
    }
}

/// Names a move by where it cuts the order and what stands there, as items alone are not unique.
pub(super) fn key(step: PermutationMove, point: &[usize]) -> u64 {
    let places = step.seams().into_iter().fold(0, |key: u64, at| key.rotate_left(9) ^ scramble(at));
    step.key(point) ^ places
}
