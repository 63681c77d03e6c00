//! The textbook encoding: a permutation in each box.

use super::grid::Shape;
use super::{Sudoku, differing_cells};
use crate::extend::Cardinality;
use crate::{Rng, SearchSpace};

/// The cost of a point of a [`BoxSpace`]: how many digits are missing, over all rows and columns.
///
/// Each clash costs a line one digit, so a solution costs 0. Boxes are not looked at.
pub fn clashes(grid: &[u8]) -> usize {
    let side = grid.len().isqrt();
    let missing = |first: usize, stride: usize| {
        let digits = (0..side).map(|index| grid[first + index * stride]);
        let seen = digits.fold(0u64, |seen, digit| seen | 1 << (digit % 64));
        side - (seen >> 1).count_ones() as usize
    };
    (0..side).map(|line| missing(line * side, 1) + missing(line, side)).sum()
}

/// The grids that keep one puzzle's givens and have each digit once in every box.
///
/// A move swaps two cells of a box, and a blend takes whole boxes from its donors. No logic is
/// used; to search only what logic leaves, pass the puzzle through [`Sudoku::deduce`] first.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::sudoku::{BoxSpace, Sudoku, clashes};
///
/// let puzzle: Sudoku = "1... ..2. .3.. ...4".parse()?;
/// let outcome = Search::new(clashes, BoxSpace::new(&puzzle), Hybrid::default()).seed(1).run()?;
/// assert!(puzzle.fill(outcome.best()).is_solved());
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BoxSpace {
    puzzle: Sudoku,
    /// For each box, its empty cells, each paired with one of its missing digits.
    boxes: Vec<Vec<(usize, u8)>>,
    /// The box and position in it of each cell that has another to swap with.
    movable: Vec<(usize, usize)>,
}

impl BoxSpace {
    /// The space of `puzzle`.
    pub fn new(puzzle: &Sudoku) -> Self {
        let Sudoku { shape, cells } = puzzle;
        let gaps = |square| {
            let is_missing = |digit: &u8| cells_of(*shape, square).all(|at| cells[at] != *digit);
            let empty = cells_of(*shape, square).filter(|&cell| cells[cell] == 0);
            empty.zip((1..=shape.side() as u8).filter(is_missing)).collect()
        };
        let boxes: Vec<Vec<_>> = (0..shape.side()).map(gaps).collect();
        let movable = (boxes.iter().enumerate().filter(|(_, gaps)| gaps.len() > 1))
            .flat_map(|(square, gaps)| (0..gaps.len()).map(move |index| (square, index)))
            .collect();
        Self { puzzle: puzzle.clone(), boxes, movable }
    }
}

fn cells_of(shape: Shape, square: usize) -> impl Iterator<Item = usize> {
    (0..shape.area()).filter(move |&cell| shape.units(cell)[2] == square)
}

impl SearchSpace for BoxSpace {
    type Point = [u8];
    /// The two cells to swap.
    type Move = (usize, usize);
    type Memory = ();

    fn size(&self) -> usize {
        self.movable.len()
    }

    fn sample(&self, rng: &mut Rng) -> Vec<u8> {
        let mut grid = self.puzzle.cells.clone();
        for gaps in &self.boxes {
            for (index, &(cell, digit)) in gaps.iter().enumerate() {
                grid[cell] = digit;
                grid.swap(cell, gaps[rng.below(index + 1)].0);
            }
        }
        grid
    }

    fn draw_move(&self, _: &[u8], step: &mut (usize, usize), rng: &mut Rng) {
        *step = self.movable.get(rng.below(self.size())).map_or((0, 0), |&(square, index)| {
            let gaps = &self.boxes[square];
            let other = (index + 1 + rng.below(gaps.len() - 1)) % gaps.len();
            (gaps[index].0, gaps[other].0)
        });
    }

    fn apply(&self, grid: &mut [u8], step: &mut (usize, usize)) {
        grid.swap(step.0, step.1);
    }

    fn undo(&self, grid: &mut [u8], step: &mut (usize, usize)) {
        self.apply(grid, step);
    }

    fn describe(&self) -> String {
        format!("Sudoku boxes for {:?}", self.puzzle.cells())
    }

    fn fault(&self, grid: &[u8]) -> Option<String> {
        self.puzzle.mismatch(grid).or_else(|| {
            (1..).zip(&self.boxes).find_map(|(number, gaps)| {
                let is_held = |digit| gaps.iter().any(|&(cell, _)| grid[cell] == digit);
                let (_, digit) = gaps.iter().find(|&&(_, digit)| !is_held(digit))?;
                Some(format!("box {number} has no {digit}"))
            })
        })
    }

    fn cardinality(&self) -> Cardinality {
        let factors = self.movable.iter().map(|&(_, index)| Cardinality::new(index as u128 + 1));
        factors.fold(Cardinality::new(1), |product, factor| product * factor)
    }

    fn distance(&self, a: &[u8], b: &[u8]) -> usize {
        differing_cells(a, b)
    }

    fn approach(&self, grid: &mut [u8], target: &[u8], share: f64, rng: &mut Rng) {
        for gaps in self.boxes.iter().filter(|_| rng.chance(share)) {
            gaps.iter().for_each(|&(cell, _)| grid[cell] = target[cell]);
        }
    }
}
