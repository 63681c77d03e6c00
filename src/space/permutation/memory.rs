//! What a walk learns about the items of a permutation.

use std::hint::select_unpredictable;

use super::PermutationMove;
use crate::Rng;
use crate::space::Feedback;
use crate::space::ranks::Ranks;
use crate::space::recent::remember;
use crate::space::sweep::Sweep;

/// Above this many items nothing is learnt: the memory would cost more to copy than it saves.
const MOST_ITEMS: usize = 20_000;

/// How many neighbours and places an item remembers.
const RECALLED: usize = 8;

/// The weight of the latest move in an item's promise and pull.
const RECENCY: f32 = 0.4;

/// What a walk has learnt about each item of a permutation.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct ItemMemory {
    items: Vec<Item>,
    /// The most promising item that has been seen; random ones keep challenging it.
    champion: usize,
    ranks: Ranks,
    ties: u8,
    was_tie: bool,
    pub(super) sweep: Sweep,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Item {
    /// Whom it stood next to, and where it stood, in accepted points; latest first.
    neighbours: [u16; RECALLED],
    places: [u16; RECALLED],
    last_seen: u16,
    /// The share of other moves that its own have beaten.
    promise: f32,
    /// Positive if it has done better moving to the right, negative if to the left.
    pull: f32,
}

impl ItemMemory {
    /// Whether there is a memory of `size` items. It starts as a random one.
    pub(super) fn is_ready(&mut self, size: usize, rng: &mut Rng) -> bool {
        if self.items.len() != size && size <= MOST_ITEMS {
            let mut any = || std::array::from_fn(|_| rng.below(size) as u16);
            let item = |_| Item {
                neighbours: any(),
                places: any(),
                last_seen: 0,
                promise: 0.5,
                pull: 0.0,
            };
            *self = Self { items: (0..size).map(item).collect(), ..Self::default() };
        }
        self.items.len() == size
    }

    /// Where one of the items that `item` has stood next to is now.
    pub(super) fn past_neighbour(&mut self, item: usize, point: &[usize], rng: &mut Rng) -> usize {
        self.find(self.items[item].neighbours[rng.below(RECALLED)].into(), point)
    }

    pub(super) fn past_place(&self, item: usize, rng: &mut Rng) -> usize {
        self.items[item].places[rng.below(RECALLED)].into()
    }

    /// The position of the champion, and the more promising of the positions `a` and `b`.
    #[inline]
    pub(super) fn restless(
        &mut self,
        point: &[usize],
        a: usize,
        b: usize,
        rng: &mut Rng,
    ) -> (usize, usize) {
        let promise = |item: usize| self.items[item].promise;
        for challenger in (0..4).map(|_| rng.below(point.len())) {
            if promise(challenger) > promise(self.champion) {
                self.champion = challenger;
            }
        }
        let (better, other) = if promise(point[a]) > promise(point[b]) { (a, b) } else { (b, a) };
        let champion = self.find(self.champion, point);
        (champion, if better == champion { other } else { better })
    }

    /// The position of an item that pulls hard, and a position on that side of it.
    pub(super) fn drifting(&self, point: &[usize], rng: &mut Rng) -> Option<(usize, usize)> {
        let size = point.len();
        let pull = |at: usize| self.items[point[at]].pull;
        let room = |at: usize| select_unpredictable(pull(at) > 0.0, size - 1 - at, at);
        // Force above position in one number, so that the contest has no branch.
        let mut winner = 0;
        for at in (0..4).map(|_| rng.below(size)) {
            let force = pull(at).abs() * room(at).min(size / 3) as f32;
            winner = winner.max(u64::from(force.to_bits()) << 32 | at as u64);
        }
        let from = Some(winner as u32 as usize).filter(|&at| room(at) > 0)?;
        let span = 1 + rng.below(room(from));
        Some((from, if pull(from) > 0.0 { from + span } else { from - span }))
    }

    #[inline]
    fn find(&mut self, item: usize, point: &[usize]) -> usize {
        let last_seen = &mut self.items[item].last_seen;
        if point[usize::from(*last_seen)] != item {
            // Whole chunks are compared at once, which is several times quicker.
            let chunk = point
                .chunks(16)
                .position(|chunk| {
                    chunk.iter().fold(false, |seen, &other| seen | (other as u32 == item as u32))
                })
                .unwrap_or(0);
            let mut within = 0;
            for (&other, index) in point[16 * chunk..].iter().zip(0..16) {
                within = select_unpredictable(other == item, index, within);
            }
            *last_seen = (16 * chunk + within) as u16;
        }
        usize::from(*last_seen)
    }

    #[inline]
    pub(super) fn learn(&mut self, point: &[usize], step: PermutationMove, feedback: Feedback) {
        // Ties can be most of all moves, and then say little. Only a quarter of them are noted in full,
        // and a run of them not at all.
        let is_tie = feedback.change == 0.0;
        let follows_tie = std::mem::replace(&mut self.was_tie, is_tie);
        self.ties = self.ties.wrapping_add(u8::from(is_tie));
        let is_passed_over = is_tie & !self.ties.is_multiple_of(4);
        if is_passed_over & follows_tie {
            return;
        }
        // The positions at either end of the move, and whether the item there crosses it alone.
        let (ends, crossing) = match step {
            _ if self.items.len() != point.len() || point.is_empty() => return,
            PermutationMove::Swap(a, b) => ([a.min(b), a.max(b)], [true; 2]),
            PermutationMove::Reverse { start, end } if start < end => {
                ([start, end - 1], [false; 2])
            }
            PermutationMove::Rotate { start, middle, end, .. } if start < end => {
                ([start, end - 1], [middle == start + 1, end == middle + 1])
            }
            _ => return,
        };
        let rank = self.ranks.rank(feedback.change);
        for (side, push) in [rank - 0.5, 0.5 - rank].into_iter().enumerate() {
            let item = &mut self.items[point[ends[side]]];
            item.promise += RECENCY * (rank - item.promise);
            let pull =
                if feedback.accepted { 0.0 } else { item.pull + RECENCY * (push - item.pull) };
            item.pull = if crossing[side] { pull } else { item.pull };
        }
        if feedback.accepted && !is_passed_over {
            self.note_surroundings(point, step);
        }
    }

    /// Remembers the places and neighbours that `step` is about to break up.
    fn note_surroundings(&mut self, point: &[usize], step: PermutationMove) {
        if let PermutationMove::Swap(a, b) = step {
            remember(&mut self.items[point[a]].places, a as u16);
            remember(&mut self.items[point[b]].places, b as u16);
        }
        for seam in step.seams().into_iter().filter(|seam| (1..point.len()).contains(seam)) {
            let (left, right) = (point[seam - 1], point[seam]);
            remember(&mut self.items[left].neighbours, right as u16);
            remember(&mut self.items[right].neighbours, left as u16);
        }
    }
}
