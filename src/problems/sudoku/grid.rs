//! The grid and its rules.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use crate::{Error, Result};

/// The widths that a box may have.
const ORDERS: RangeInclusive<usize> = 2..=6;

/// The kinds of unit, in the order of [`Shape::units`].
const UNIT_NAMES: [&str; 3] = ["row", "column", "box"];

/// A Sudoku of 4x4, 9x9, 16x16, 25x25 or 36x36 cells, in which no two digits clash.
///
/// As a [`Problem`](crate::Problem) it minimises [`empty_cells`](super::empty_cells) over its
/// [`SudokuSpace`](super::SudokuSpace). See the [module](super) for an example.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Sudoku {
    pub(super) shape: Shape,
    pub(super) cells: Vec<u8>,
}

impl Sudoku {
    /// The puzzle with these cells, row by row, where 0 is empty.
    ///
    /// # Errors
    ///
    /// [`Error::Setting`] if the cells do not make a grid, or a digit is too large or clashes.
    pub fn from_cells(cells: Vec<u8>) -> Result<Self> {
        let Some(shape) = Shape::with_area(cells.len()) else {
            let length = format!("{} long", cells.len());
            return Err(Error::setting("cells", length, "16, 81, 256, 625 or 1296 long"));
        };
        match shape.first_fault(&cells) {
            Some((_, fault)) => {
                Err(Error::setting("cells", format_args!("a grid with {fault}"), "a legal grid"))
            }
            None => Ok(Self { shape, cells }),
        }
    }

    /// The width of a box: 3 for a 9x9 grid.
    pub fn order(&self) -> usize {
        self.shape.order
    }

    /// The cells row by row, where 0 is empty.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// Whether every cell holds a digit.
    pub fn is_solved(&self) -> bool {
        !self.cells.contains(&0)
    }

    /// This puzzle with the digits of `point`, a grid that a search found, in its empty cells.
    ///
    /// A digit that breaks a rule is left out, so only a true solution
    /// [is solved](Self::is_solved).
    #[must_use]
    pub fn fill(&self, point: &[u8]) -> Self {
        let mut filled = self.clone();
        let mut used = UsedDigits::of(self.shape, &self.cells);
        for (cell, (slot, &digit)) in filled.cells.iter_mut().zip(point).enumerate() {
            if *slot == 0 && used.allows(cell, digit) {
                used.insert(cell, digit);
                *slot = digit;
            }
        }
        filled
    }

    /// What keeps `point` from being a grid of this size that holds these givens.
    pub(super) fn mismatch(&self, point: &[u8]) -> Option<String> {
        if point.len() != self.cells.len() {
            return Some(format!("its length is {}, not {}", point.len(), self.cells.len()));
        }
        let (cell, given) = digits(&self.cells).find(|&(cell, given)| point[cell] != given)?;
        Some(format!("{} must hold {given}", self.shape.name(cell)))
    }
}

/// Rows of numbers with lines between the boxes, which [`Sudoku::parse_all`] reads back.
impl Display for Sudoku {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (order, side) = (self.shape.order, self.shape.side());
        let width = side.to_string().len();
        let show_cell = |&digit: &u8| match digit {
            0 => format!("{:>width$}", '.'),
            _ => format!("{digit:>width$}"),
        };
        let show_box = |cells: &[u8]| cells.iter().map(show_cell).collect::<Vec<_>>().join(" ");
        let rule = vec!["-".repeat(order * (width + 1) - 1); order].join("-+-");
        for (row, cells) in self.cells.chunks(side).enumerate() {
            match row {
                0 => {}
                _ if row.is_multiple_of(order) => write!(f, "\n{rule}\n")?,
                _ => writeln!(f)?,
            }
            f.write_str(&cells.chunks(order).map(show_box).collect::<Vec<_>>().join(" | "))?;
        }
        Ok(())
    }
}

/// The size of a grid, and which cells share a unit: a row, a column or a box.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub order: usize,
}

impl Shape {
    pub fn with_side(side: usize) -> Option<Self> {
        ORDERS.map(|order| Self { order }).find(|shape| shape.side() == side)
    }

    pub fn with_area(area: usize) -> Option<Self> {
        ORDERS.map(|order| Self { order }).find(|shape| shape.area() == area)
    }

    pub fn side(self) -> usize {
        self.order * self.order
    }

    pub fn area(self) -> usize {
        self.side() * self.side()
    }

    /// The row, column and box of `cell`.
    pub fn units(self, cell: usize) -> [usize; 3] {
        let (row, column) = (cell / self.side(), cell % self.side());
        [row, column, row / self.order * self.order + column / self.order]
    }

    fn name(self, cell: usize) -> String {
        let [row, column, _] = self.units(cell);
        format!("row {}, column {}", row + 1, column + 1)
    }

    /// The first cell that breaks a rule, and how.
    pub fn first_fault(self, cells: &[u8]) -> Option<(usize, String)> {
        let mut used = UsedDigits::of(self, &[]);
        for (cell, digit) in digits(cells) {
            if !used.allows(cell, digit) {
                return Some((cell, self.describe_fault(&cells[..cell], digit)));
            }
            used.insert(cell, digit);
        }
        None
    }

    /// Why `digit` cannot come after the cells `earlier`.
    fn describe_fault(self, earlier: &[u8], digit: u8) -> String {
        let (units, here) = (self.units(earlier.len()), self.name(earlier.len()));
        let clash = digits(earlier).filter(|&(_, held)| held == digit).find_map(|(twin, _)| {
            let kind = (0..3).find(|&kind| self.units(twin)[kind] == units[kind])?;
            let (unit, number, there) = (UNIT_NAMES[kind], units[kind] + 1, self.name(twin));
            Some(format!("two {digit}s in {unit} {number} (at {there} and at {here})"))
        });
        clash.unwrap_or_else(|| format!("{digit} at {here}, where digits end at {}", self.side()))
    }
}

/// The digits that each unit holds, as bit sets.
pub(super) struct UsedDigits {
    shape: Shape,
    by_unit: Vec<[u64; 3]>,
}

impl UsedDigits {
    pub fn of(shape: Shape, cells: &[u8]) -> Self {
        let mut used = Self { shape, by_unit: vec![[0; 3]; shape.side()] };
        digits(cells).for_each(|(cell, digit)| used.insert(cell, digit));
        used
    }

    /// Whether `digit` is a digit of this grid that no unit of `cell` holds.
    pub fn allows(&self, cell: usize, digit: u8) -> bool {
        let [row, column, square] = self.shape.units(cell);
        let taken = self.by_unit[row][0] | self.by_unit[column][1] | self.by_unit[square][2];
        (1..=self.shape.side()).contains(&usize::from(digit)) && taken >> digit & 1 == 0
    }

    fn insert(&mut self, cell: usize, digit: u8) {
        for (kind, unit) in self.shape.units(cell).into_iter().enumerate() {
            self.by_unit[unit][kind] |= 1 << digit;
        }
    }
}

/// The filled cells, each with its digit.
fn digits(cells: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    cells.iter().copied().enumerate().filter(|&(_, digit)| digit != 0)
}
