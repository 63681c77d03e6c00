//! The search space of one puzzle.

use std::mem;

use super::propagation::Cover;
use super::{Sudoku, differing_cells};
use crate::extend::Cardinality;
use crate::{Objective, Problem, Rng, SearchSpace};

/// The cost of a point of a [`SudokuSpace`]: how many of its cells are 0.
pub fn empty_cells(grid: &[u8]) -> usize {
    grid.iter().filter(|&&digit| digit == 0).count()
}

impl Objective<SudokuSpace> for Sudoku {
    type Output = usize;

    fn evaluate(&self, grid: &[u8]) -> usize {
        empty_cells(grid)
    }
}

impl Problem for Sudoku {
    type Space = SudokuSpace;

    fn space(&self) -> SudokuSpace {
        SudokuSpace::new(self)
    }

    fn target(&self) -> Option<usize> {
        Some(0)
    }
}

/// The grids that extend one puzzle without a clash. A cell in which no digit fits stays 0.
///
/// Every operator fills the puzzle afresh, in a random order or onwards from a random cell, and
/// after each digit places the singles that follow from it. A sample guesses every digit, and a
/// blend takes them from its donors where they still fit. A move first forces a digit into an empty
/// cell, and then takes from the old grid.
///
/// If logic alone solves the puzzle or refutes it, the space has one point and a search ends at once.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::sudoku::{Sudoku, SudokuSpace, empty_cells};
///
/// let puzzle: Sudoku = "1... ..2. .3.. ...4".parse()?;
/// let without_logic = SudokuSpace::new(&puzzle).deterministic_phase(false);
/// assert_eq!(optimize(empty_cells, without_logic, MembranePso::default())?.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SudokuSpace {
    puzzle: Sudoku,
    /// The digits that every point holds: the givens, and what was deduced from them.
    fixed: Sudoku,
    cover: Cover,
    /// How many cells are searched: the open ones, or none if there is plainly no solution.
    size: usize,
    follows_singles: bool,
}

/// The move in a [`SudokuSpace`]: another grid takes the place of the current one.
#[derive(Clone, Debug, Default)]
pub struct Refill(Vec<u8>);

impl SudokuSpace {
    /// The space of `puzzle`, with the deterministic phase on.
    pub fn new(puzzle: &Sudoku) -> Self {
        Self::build(puzzle.clone(), true)
    }

    /// Whether to place naked and hidden singles, before the search and inside its operators.
    ///
    /// Switch it off to measure what it is worth. Digits that would clash are still avoided.
    #[must_use]
    pub fn deterministic_phase(self, on: bool) -> Self {
        Self::build(self.puzzle, on)
    }

    fn build(puzzle: Sudoku, follows_singles: bool) -> Self {
        let fixed = if follows_singles { puzzle.with_singles() } else { puzzle.clone() };
        let cover = Cover::new(&fixed);
        let size = if cover.is_impossible() { 0 } else { cover.open().len() };
        Self { puzzle, fixed, cover, size, follows_singles }
    }

    /// Guesses the open cell `forced`, keeps each cell's `hint` where it fits, and guesses the rest.
    fn refill(
        &self,
        forced: Option<usize>,
        mut hint: impl FnMut(usize, &mut Rng) -> u8,
        rng: &mut Rng,
    ) -> Vec<u8> {
        let mut draft = self.cover.draft(self.follows_singles);
        let mut order: Vec<usize> = (0..self.size).collect();
        // Shuffling does better on the hardest grids, and reading order far better on sparse ones.
        if rng.chance(0.5) {
            rng.shuffle(&mut order);
        } else {
            order.rotate_left(rng.below(self.size));
        }
        if let Some(open) = forced {
            draft.guess(open, rng);
        }
        for &open in &order {
            draft.offer(open, hint(self.cover.open()[open].cell, rng));
        }
        // Guesses come last, so that they displace no hint.
        for &open in &order {
            draft.guess(open, rng);
        }
        draft.finish()
    }
}

impl SearchSpace for SudokuSpace {
    type Point = [u8];
    type Move = Refill;
    type Memory = ();

    fn size(&self) -> usize {
        self.size
    }

    fn sample(&self, rng: &mut Rng) -> Vec<u8> {
        self.refill(None, |_, _| 0, rng)
    }

    fn draw_move(&self, grid: &[u8], step: &mut Refill, rng: &mut Rng) {
        let is_empty = |&open: &usize| grid[self.cover.open()[open].cell] == 0;
        let mut choices: Vec<usize> = (0..self.size).filter(is_empty).collect();
        if choices.is_empty() {
            choices.extend(0..self.size);
        }
        let forced = choices.get(rng.below(choices.len())).copied();
        step.0 = self.refill(forced, |cell, _| grid[cell], rng);
    }

    fn apply(&self, grid: &mut [u8], step: &mut Refill) {
        grid.iter_mut().zip(&mut step.0).for_each(|(old, new)| mem::swap(old, new));
    }

    fn undo(&self, grid: &mut [u8], step: &mut Refill) {
        self.apply(grid, step);
    }

    fn describe(&self) -> String {
        format!("Sudoku grids for {:?}", self.puzzle.cells())
    }

    fn fault(&self, grid: &[u8]) -> Option<String> {
        let clash = || Some(format!("it has {}", self.fixed.shape.first_fault(grid)?.1));
        self.fixed.mismatch(grid).or_else(clash)
    }

    fn cardinality(&self) -> Cardinality {
        if self.size == 0 { Cardinality::new(1) } else { Cardinality::UNKNOWN }
    }

    fn distance(&self, a: &[u8], b: &[u8]) -> usize {
        differing_cells(a, b)
    }

    fn approach(&self, grid: &mut [u8], target: &[u8], share: f64, rng: &mut Rng) {
        let nearer = self.blend(&[(grid, 1.0 - share), (target, share)], rng);
        grid.copy_from_slice(&nearer);
    }

    fn blend(&self, donors: &[(&[u8], f64)], rng: &mut Rng) -> Vec<u8> {
        self.refill(None, |cell, rng| pick_donor(donors, rng).map_or(0, |donor| donor[cell]), rng)
    }
}

/// One of the grids, with a chance in proportion to its weight; `None` if none has any.
fn pick_donor<'a>(donors: &[(&'a [u8], f64)], rng: &mut Rng) -> Option<&'a [u8]> {
    let mut left = rng.unit() * donors.iter().map(|(_, weight)| weight).sum::<f64>();
    donors.iter().find_map(|&(donor, weight)| {
        left -= weight;
        (left < 0.0).then_some(donor)
    })
}
