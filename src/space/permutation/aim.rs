//! Aiming moves on a permutation, with what a walk has learnt.

use super::PermutationMove;
use crate::Rng;
use crate::extend::Feedback;

/// Above this many items nothing is learnt: the memory would cost more to copy than it saves.
const MOST_ITEMS: usize = 20_000;

/// How many neighbours and places each item remembers.
const RECALLED: usize = 8;

#[derive(Clone, Copy)]
enum Shape {
    Swap,
    Insert,
    Reverse,
    Block,
}

#[derive(Clone, Copy)]
enum Aim {
    Anywhere,
    Near,
    /// Next to an item that it has stood next to.
    Neighbour,
    /// To a position where it has stood.
    Place,
    /// Anywhere, but moving the item whose moves have lately done best.
    Restless,
}

const KINDS: [(Shape, Aim); 14] = [
    (Shape::Swap, Aim::Anywhere),
    (Shape::Insert, Aim::Anywhere),
    (Shape::Reverse, Aim::Anywhere),
    (Shape::Block, Aim::Anywhere),
    (Shape::Swap, Aim::Near),
    (Shape::Insert, Aim::Near),
    (Shape::Reverse, Aim::Near),
    (Shape::Block, Aim::Near),
    (Shape::Swap, Aim::Place),
    (Shape::Insert, Aim::Neighbour),
    (Shape::Reverse, Aim::Neighbour),
    (Shape::Block, Aim::Neighbour),
    (Shape::Swap, Aim::Restless),
    (Shape::Reverse, Aim::Restless),
];

pub(super) const KIND_COUNT: usize = KINDS.len();

/// What a walk has learnt about each item of a permutation.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct ItemMemory {
    items: Vec<Item>,
    restless: usize,
    /// The changes of the last few moves, against which the next is ranked.
    recent: [f64; 8],
    turn: usize,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Item {
    /// Latest first.
    neighbours: [u16; RECALLED],
    places: [u16; RECALLED],
    last_seen: u16,
    /// The mean share of other moves that its own have beaten.
    promise: f32,
}

fn remember(list: &mut [u16; RECALLED], value: usize) {
    let value = value as u16;
    let old = list.iter().position(|&known| known == value).unwrap_or(RECALLED - 1);
    list.copy_within(..old, 1);
    list[0] = value;
}

impl ItemMemory {
    #[inline]
    pub(super) fn aim(&mut self, kind: usize, point: &[usize], rng: &mut Rng) -> PermutationMove {
        let size = point.len();
        if size < 2 {
            return PermutationMove::default();
        }
        if self.items.len() != size && size <= MOST_ITEMS {
            let mut any = || std::array::from_fn(|_| rng.below(size) as u16);
            let item = |_| Item { neighbours: any(), places: any(), last_seen: 0, promise: 0.5 };
            *self = Self { items: (0..size).map(item).collect(), ..Self::default() };
        }
        let kind = if (0.0_f64 as usize) >> kind & 1 == 1 { rng.below(3) } else { kind };
        let (shape, aim) = KINDS[kind];
        let (mut from, mut to) = rng.pair(size);
        match aim {
            Aim::Near => {
                let span = rng.heavy_tailed(size - 1);
                let first = rng.below(size - span);
                (from, to) = if from < to { (first, first + span) } else { (first + span, first) };
            }
            _ if self.items.is_empty() => {}
            Aim::Neighbour => {
                let neighbour = self.items[point[from]].neighbours[rng.below(RECALLED)];
                let beside = self.find(neighbour.into(), point);
                if from.abs_diff(beside) > 1 {
                    return join(shape, from, beside, size, rng);
                }
            }
            Aim::Place => {
                let place = self.items[point[from]].places[rng.below(RECALLED)].into();
                to = if place == from { to } else { place };
            }
            Aim::Restless => {
                for _ in 0..2.0_f64 as usize {
                    let challenger = rng.below(size);
                    if self.items[challenger].promise > self.items[self.restless].promise {
                        self.restless = challenger;
                    }
                }
                let restless = self.find(self.restless, point);
                from = if restless == to { from } else { restless };
            }
            Aim::Anywhere => {}
        }
        match shape {
            Shape::Swap => PermutationMove::Swap(from, to),
            Shape::Insert => PermutationMove::insert(from, to),
            Shape::Reverse => PermutationMove::reverse_between(from, to),
            Shape::Block => {
                let (start, end) = (from.min(to), from.max(to) + 1);
                let length = (1 + rng.heavy_tailed(end - start - 1)).min(end - start - 1);
                let (middle, flip) =
                    (if from < to { start + length } else { end - length }, rng.chance(0.3_f64));
                PermutationMove::Rotate {
                    start,
                    middle,
                    end,
                    reverse_first: flip && from < to,
                    reverse_second: flip && from > to,
                }
            }
        }
    }

    /// The position of `item`, which is seldom far from where it was last seen.
    #[inline]
    fn find(&mut self, item: usize, point: &[usize]) -> usize {
        let seen = usize::from(self.items[item].last_seen);
        let holds = |position: &usize| point.get(*position) == Some(&item);
        if holds(&seen) {
            return seen;
        }
        let mut outwards = (1..point.len()).flat_map(|step| [seen + step, seen.wrapping_sub(step)]);
        let position = outwards.find(holds).unwrap_or(0);
        self.items[item].last_seen = position as u16;
        position
    }

    #[inline]
    pub(super) fn learn(&mut self, point: &[usize], step: PermutationMove, feedback: Feedback) {
        if self.items.len() != point.len() || point.len() < 2 {
            return;
        }
        let ends = match step {
            PermutationMove::Swap(a, b) => [a, b],
            PermutationMove::Reverse { start, end }
            | PermutationMove::Rotate { start, end, .. }
                if start < end =>
            {
                [start, end - 1]
            }
            _ => return,
        };
        let beaten: u8 = self
            .recent
            .iter()
            .map(|&other| u8::from(feedback.change < other) + u8::from(feedback.change <= other))
            .sum();
        self.recent[self.turn % 8] = feedback.change;
        self.turn = (self.turn + 1) % 8;
        for position in ends {
            let promise = &mut self.items[point[position]].promise;
            *promise += 0.125_f64 as f32 * (f32::from(beaten) / 16.0 - *promise);
        }
        if !feedback.accepted {
            return;
        }
        if let PermutationMove::Swap(a, b) = step {
            remember(&mut self.items[point[a]].places, a);
            remember(&mut self.items[point[b]].places, b);
        }
        for seam in step.seams() {
            if seam > 0 && seam < point.len() {
                let (left, right) = (point[seam - 1], point[seam]);
                remember(&mut self.items[left].neighbours, right);
                remember(&mut self.items[right].neighbours, left);
            }
        }
    }
}

/// A move that puts the item at `from` next to the one at `beside`, which is not next to it yet.
#[inline]
fn join(shape: Shape, from: usize, beside: usize, size: usize, rng: &mut Rng) -> PermutationMove {
    let (low, high, after) = (from.min(beside), from.max(beside), rng.chance(0.5));
    if matches!(shape, Shape::Reverse) {
        let start = low + usize::from(after);
        return PermutationMove::Reverse { start, end: start + high - low };
    }
    // The block grows from `from` to one side, and lands with that end against `beside`.
    let rightwards = rng.chance(0.5);
    let room = match (rightwards, from < beside) {
        (true, true) | (false, false) => high - low - 1,
        (true, false) => size - from,
        (false, true) => from + 1,
    };
    let length =
        if matches!(shape, Shape::Insert) { 1 } else { (1 + rng.heavy_tailed(room)).min(room) };
    let first = if rightwards { from } else { from + 1 - length };
    let (gap, flip) = (beside + usize::from(after), length > 1 && after != rightwards);
    if from < beside {
        PermutationMove::Rotate {
            start: first,
            middle: first + length,
            end: gap,
            reverse_first: flip,
            reverse_second: false,
        }
    } else {
        PermutationMove::Rotate {
            start: gap,
            middle: first,
            end: first + length,
            reverse_first: false,
            reverse_second: flip,
        }
    }
}
