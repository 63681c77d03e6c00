//! Pricing flips in constant time, and suggesting those that mend a number.

use super::{Minesweeper, NUMBER_WEIGHT};
use crate::{BitstringSpace, Flips, Rng, Tracker};

pub(super) struct Tally<'a> {
    board: &'a Minesweeper,
    /// For each clue, how many mines too many it has around it.
    excess: Vec<i8>,
    placed: usize,
    /// Every unmet clue once, and maybe some that have been met since.
    suspects: Vec<usize>,
    is_suspect: Vec<bool>,
}

/// What flipping `bit` adds to a count of mines.
fn change(layout: &[bool], bit: usize) -> i8 {
    if layout[bit] { -1 } else { 1 }
}

fn pick(items: impl Iterator<Item = usize> + Clone, rng: &mut Rng) -> Option<usize> {
    items.clone().nth(rng.below(items.count()))
}

impl<'a> Tally<'a> {
    pub fn new(board: &'a Minesweeper) -> Self {
        Self { board, excess: Vec::new(), placed: 0, suspects: Vec::new(), is_suspect: Vec::new() }
    }

    #[inline]
    fn placed_after(&self, layout: &[bool], step: &Flips) -> usize {
        let removed = step.bits().iter().filter(|&&bit| layout[bit]).count();
        self.placed + step.bits().len() - 2 * removed
    }

    fn unmet_clue(&mut self, rng: &mut Rng) -> Option<usize> {
        while !self.suspects.is_empty() {
            let index = rng.below(self.suspects.len());
            if self.excess[self.suspects[index]] != 0 {
                return Some(self.suspects[index]);
            }
            self.is_suspect[self.suspects.swap_remove(index)] = false;
        }
        None
    }

    /// A cell around `clue` that holds a mine, or that does not.
    #[inline]
    fn around(&self, clue: usize, layout: &[bool], mine: bool, rng: &mut Rng) -> Option<usize> {
        pick(self.board.clues[clue].around.iter().copied().filter(|&bit| layout[bit] == mine), rng)
    }
}

/// Each clue beside a flipped cell, with what that flip adds to it.
fn changes(
    board: &Minesweeper,
    layout: &[bool],
    step: &Flips,
) -> impl Iterator<Item = (usize, i8)> {
    step.bits().iter().flat_map(|&bit| {
        let change = change(layout, bit);
        board.clues_beside[bit].iter().map(move |&clue| (clue, change))
    })
}

impl Tracker<BitstringSpace, usize> for Tally<'_> {
    #[inline]
    fn reset(&mut self, layout: &[bool]) {
        self.excess = self.board.clues.iter().map(|clue| clue.excess(layout)).collect();
        self.placed = layout.iter().filter(|&&mine| mine).count();
        self.is_suspect = self.excess.iter().map(|&excess| excess != 0).collect();
        self.suspects = (0..self.excess.len()).filter(|&clue| self.is_suspect[clue]).collect();
    }

    #[inline]
    fn peek(&mut self, layout: &[bool], cost: &usize, step: &Flips) -> Option<usize> {
        // Two flips may share a clue, so they are made one after another, and then taken back.
        let mut missed = 0;
        for (clue, change) in changes(self.board, layout, step) {
            let excess = &mut self.excess[clue];
            missed += isize::from((*excess + change).abs() - excess.abs());
            *excess += change;
        }
        for (clue, change) in changes(self.board, layout, step) {
            self.excess[clue] -= change;
        }
        let miscount = |placed: usize| placed.abs_diff(self.board.mines);
        let cost = cost - miscount(self.placed) + miscount(self.placed_after(layout, step));
        cost.checked_add_signed(NUMBER_WEIGHT as isize * missed)
    }

    #[inline]
    fn commit(&mut self, layout: &[bool], step: &Flips) {
        self.placed = self.placed_after(layout, step);
        for (clue, change) in changes(self.board, layout, step) {
            self.excess[clue] += change;
            if !std::mem::replace(&mut self.is_suspect[clue], true) {
                self.suspects.push(clue);
            }
        }
    }

    /// A flip that helps an unmet number. It comes alone, or with an opposite flip that keeps the
    /// mine count: around another number that it touches, or anywhere.
    #[inline]
    fn suggest(&mut self, layout: &[bool], step: &mut Flips, rng: &mut Rng) -> bool {
        let Some(clue) = self.unmet_clue(rng) else { return false };
        let crowded = self.excess[clue] > 0;
        let Some(bit) = self.around(clue, layout, crowded, rng) else { return false };
        let partner = match rng.below(4) {
            0 => None,
            1 => Some(rng.below(layout.len())).filter(|&other| layout[other] != crowded),
            _ => pick(self.board.clues_beside[bit].iter().copied(), rng)
                .and_then(|other| self.around(other, layout, !crowded, rng)),
        };
        step.set([bit].into_iter().chain(partner));
        true
    }
}
