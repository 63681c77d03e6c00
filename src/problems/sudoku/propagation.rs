//! Constraint propagation, on Sudoku as an exact cover.
//!
//! A solution meets four kinds of demand once each: every cell wants a digit, and every row, column
//! and box wants every digit. A placement meets one demand of each kind. Naked and hidden singles
//! are then the same thing, a demand with one placement left.

use std::mem;

use super::grid::{Shape, Sudoku, UsedDigits};
use crate::Rng;

impl Sudoku {
    /// The deterministic phase: this puzzle with every digit that naked and hidden singles force.
    ///
    /// `None` proves that there is no solution. `Some` does not prove that there is one.
    pub fn deduce(&self) -> Option<Self> {
        let deduced = self.with_singles();
        (!Cover::new(&deduced).is_impossible()).then_some(deduced)
    }

    /// Places singles until none is left, even past a contradiction.
    pub(super) fn with_singles(&self) -> Self {
        let cover = Cover::new(self);
        let mut draft = cover.draft(true);
        draft.singles.extend(&cover.unplaced);
        draft.follow_singles();
        Self { shape: self.shape, cells: draft.finish() }
    }
}

/// What a puzzle still demands, and the placements that its givens allow.
#[derive(Debug, Clone)]
pub(super) struct Cover {
    givens: Vec<u8>,
    /// The empty cells, whose demands are the first ones, in this order.
    open: Vec<OpenCell>,
    /// For each demand, the placements that meet it.
    placements: Vec<Vec<Placement>>,
    /// For each demand, a bit for each of its placements.
    unplaced: Vec<u64>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct OpenCell {
    pub cell: usize,
    /// Bit d is set if the givens allow the digit d.
    candidates: u64,
}

#[derive(Debug, Clone, Copy)]
struct Placement {
    cell: u16,
    digit: u8,
    demands: [u16; 4],
    /// Its position among the placements of each demand.
    ranks: [u8; 4],
}

impl Cover {
    pub fn new(puzzle: &Sudoku) -> Self {
        let Sudoku { shape, cells } = puzzle;
        let (numbers, count) = number_unmet_demands(puzzle);
        let used = UsedDigits::of(*shape, cells);
        let mut placements = vec![Vec::new(); count];
        let mut open = Vec::new();
        for cell in (0..cells.len()).filter(|&cell| cells[cell] == 0) {
            let mut candidates = 0;
            for digit in (1..=shape.side() as u8).filter(|&digit| used.allows(cell, digit)) {
                candidates |= 1 << digit;
                let demands = demands_met(*shape, cell, digit).map(|demand| numbers[demand]);
                let ranks = demands.map(|demand| placements[usize::from(demand)].len() as u8);
                let placement = Placement { cell: cell as u16, digit, demands, ranks };
                for demand in demands {
                    placements[usize::from(demand)].push(placement);
                }
            }
            open.push(OpenCell { cell, candidates });
        }
        let unplaced = placements.iter().map(|list| (1 << list.len()) - 1).collect();
        Self { givens: cells.clone(), open, placements, unplaced }
    }

    pub fn open(&self) -> &[OpenCell] {
        &self.open
    }

    pub fn is_impossible(&self) -> bool {
        self.unplaced.contains(&0)
    }

    /// A grid of the givens, ready to be filled.
    pub fn draft(&self, follows_singles: bool) -> Draft<'_> {
        Draft {
            cover: self,
            cells: self.givens.clone(),
            possible: self.unplaced.clone(),
            singles: Singles::new(self.unplaced.len()),
            follows_singles,
        }
    }
}

/// The four demands that a digit meets, among all those of an empty grid.
fn demands_met(shape: Shape, cell: usize, digit: u8) -> [usize; 4] {
    let [row, column, square] = shape.units(cell);
    let of_unit = |kind, unit| kind * shape.area() + unit * shape.side() + usize::from(digit - 1);
    [cell, of_unit(1, row), of_unit(2, column), of_unit(3, square)]
}

/// Consecutive numbers for the demands that no given meets, and how many those are.
fn number_unmet_demands(puzzle: &Sudoku) -> (Vec<u16>, usize) {
    let mut is_unmet = vec![true; 4 * puzzle.shape.area()];
    for (cell, &digit) in puzzle.cells.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
        for demand in demands_met(puzzle.shape, cell, digit) {
            is_unmet[demand] = false;
        }
    }
    let mut count = 0;
    let mut number = |is_unmet| {
        count += u16::from(is_unmet);
        count.saturating_sub(1)
    };
    let numbers = is_unmet.into_iter().map(&mut number).collect();
    (numbers, count.into())
}

/// A grid that is being filled without a clash. Cells are named by their index in [`Cover::open`].
pub(super) struct Draft<'a> {
    cover: &'a Cover,
    cells: Vec<u8>,
    /// For each demand, the placements that are still possible: none, once it is met.
    possible: Vec<u64>,
    singles: Singles,
    follows_singles: bool,
}

impl Draft<'_> {
    /// Places `digit` if it is still possible.
    pub fn offer(&mut self, open: usize, digit: u8) {
        let candidates = self.cover.open[open].candidates;
        let bit = 1u64.checked_shl(digit.into()).unwrap_or(0);
        let rank = (candidates & bit.wrapping_sub(1)).count_ones();
        if candidates & bit != 0 && self.possible[open] >> rank & 1 == 1 {
            self.place(open, rank);
            self.follow_singles();
        }
    }

    /// Places one of the cell's possible digits, if it is empty and has any.
    pub fn guess(&mut self, open: usize, rng: &mut Rng) {
        let mut possible = self.possible[open];
        if possible != 0 {
            for _ in 0..rng.below(possible.count_ones() as usize) {
                possible &= possible - 1;
            }
            self.place(open, possible.trailing_zeros());
            self.follow_singles();
        }
    }

    pub fn finish(self) -> Vec<u8> {
        self.cells
    }

    fn follow_singles(&mut self) {
        while self.follows_singles
            && let Some(demand) = self.singles.pop()
        {
            if self.possible[demand] != 0 {
                self.place(demand, self.possible[demand].trailing_zeros());
            }
        }
    }

    /// Makes a placement, and strikes out every other that meets one of its demands.
    fn place(&mut self, demand: usize, rank: u32) {
        let placements = &self.cover.placements;
        let placed = placements[demand][rank as usize];
        self.cells[usize::from(placed.cell)] = placed.digit;
        for (demand, rank) in placed.demands.into_iter().zip(placed.ranks) {
            self.possible[usize::from(demand)] &= !(1 << rank);
        }
        for met in placed.demands.map(usize::from) {
            let mut rivals = mem::take(&mut self.possible[met]);
            while rivals != 0 {
                let rival = &placements[met][rivals.trailing_zeros() as usize];
                rivals &= rivals - 1;
                for kind in 0..4 {
                    let left = &mut self.possible[usize::from(rival.demands[kind])];
                    *left &= !(1 << rival.ranks[kind]);
                    self.singles.push_if_single(rival.demands[kind], *left);
                }
            }
        }
    }
}

/// A queue of the demands that have one placement left. Each enters at most once.
struct Singles {
    demands: Vec<u16>,
    head: usize,
    tail: usize,
}

impl Singles {
    fn new(demands: usize) -> Self {
        Self { demands: vec![0; demands + 1], head: 0, tail: 0 }
    }

    /// Always writes, since a branch here could not be predicted.
    fn push_if_single(&mut self, demand: u16, possible: u64) {
        self.demands[self.tail] = demand;
        self.tail += usize::from(possible.is_power_of_two());
    }

    fn extend(&mut self, possible: &[u64]) {
        (0..).zip(possible).for_each(|(demand, &left)| self.push_if_single(demand, left));
    }

    fn pop(&mut self) -> Option<usize> {
        let demand = *self.demands[..self.tail].get(self.head)?;
        self.head += 1;
        Some(demand.into())
    }
}
