//! Minesweeper: find mines that agree with the revealed numbers and the mine count.
//!
//! A point has a bit for each hidden cell, row by row, which is set for a mine. Most boards have
//! many such layouts, so a solution shows that a cell can hold a mine, not that it must.

mod tracker;

use crate::{BitstringSpace, Error, Objective, Problem, Result, Rng, Tracker};

/// A number counts this many times as much as the mine count, which cells far from any number can
/// usually put right.
const NUMBER_WEIGHT: usize = 2;

/// A partly revealed board as a [`Problem`]. Its cost is 0 for a consistent layout: 2 for each mine
/// by which a number is missed, and 1 for each by which the mine count is.
///
/// A flip is priced in constant time, and flips beside unmet numbers are suggested.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::minesweeper::Minesweeper;
///
/// let rows = [[None, None, None], [Some(1), Some(2), Some(1)]];
/// let board = Minesweeper::new(&rows, 2)?;
/// let outcome = board.search(Hybrid::default()).run()?;
/// assert_eq!(board.show(outcome.best()), "* . *\n1 2 1");
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Minesweeper {
    width: usize,
    cells: Vec<Option<u8>>,
    mines: usize,
    clues: Vec<Clue>,
    /// For each hidden cell, the clues beside it.
    clues_beside: Vec<Vec<usize>>,
}

/// A revealed number, and the hidden cells around it.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Clue {
    mines: u8,
    around: Vec<usize>,
}

impl Clue {
    /// How many mines too many it has around it.
    #[inline]
    fn excess(&self, layout: &[bool]) -> i8 {
        self.around.iter().filter(|&&bit| layout[bit]).count() as i8 - self.mines as i8
    }
}

/// The cells that touch `cell`, and itself.
fn block(cell: usize, width: usize, height: usize) -> impl Iterator<Item = usize> {
    let near = |at: usize, end: usize| at.saturating_sub(1)..end.min(at + 2);
    near(cell / width, height)
        .flat_map(move |row| near(cell % width, width).map(move |column| row * width + column))
}

fn cell_count(width: usize, height: usize) -> Result<usize> {
    let most = Minesweeper::MAX_CELLS;
    width.checked_mul(height).filter(|cells| (1..=most).contains(cells)).ok_or_else(|| {
        Error::setting(
            "size",
            format_args!("{width} x {height}"),
            format_args!("from 1 to {most} cells"),
        )
    })
}

#[inline]
fn ensure_at_most(name: &'static str, value: usize, most: usize, what: &str) -> Result<()> {
    if value > most {
        return Err(Error::setting(name, value, format_args!("at most the {most} {what}")));
    }
    Ok(())
}

impl Minesweeper {
    /// The most cells that a board may have: a million.
    pub const MAX_CELLS: usize = 1_000_000;

    /// The board with these rows, in which `None` is a hidden cell, and this many mines in all.
    ///
    /// # Errors
    /// [`Error::Setting`] if the board is empty, ragged or too large, or if a number or the mine
    /// count is more than the hidden cells can hold.
    pub fn new(rows: &[impl AsRef<[Option<u8>]>], mines: usize) -> Result<Self> {
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        cell_count(width, rows.len())?;
        if let Some(row) = rows.iter().position(|row| row.as_ref().len() != width) {
            let value = format!("{} cells long in row {row}", rows[row].as_ref().len());
            return Err(Error::setting("rows", value, format_args!("{width} in each")));
        }
        Self::from_cells(width, rows.iter().flat_map(|row| row.as_ref()).copied().collect(), mines)
    }

    /// A board with `mines` placed at random, and `revealed` of the other cells shown at random.
    /// An expert game is 30 by 16 with 99 mines.
    ///
    /// # Errors
    /// [`Error::Setting`] if the board is empty or too large, or has too few cells.
    #[inline]
    pub fn generate(
        width: usize,
        height: usize,
        mines: usize,
        revealed: usize,
        rng: &mut Rng,
    ) -> Result<Self> {
        let count = cell_count(width, height)?;
        ensure_at_most("mines", mines, count, "cells")?;
        ensure_at_most("revealed", revealed, count - mines, "cells without a mine")?;
        // Each cell draws a lot: the lowest hold the mines, and the highest are revealed.
        let mut lots: Vec<_> = (0..count).collect();
        rng.shuffle(&mut lots);
        let number =
            |cell| block(cell, width, height).filter(|&near| lots[near] < mines).count() as u8;
        let cells = (0..count).map(|cell| (lots[cell] >= count - revealed).then(|| number(cell)));
        Self::from_cells(width, cells.collect(), mines)
    }

    #[inline]
    fn from_cells(width: usize, cells: Vec<Option<u8>>, mines: usize) -> Result<Self> {
        let hidden: Vec<_> = (0..cells.len()).filter(|&cell| cells[cell].is_none()).collect();
        ensure_at_most("mines", mines, hidden.len(), "hidden cells")?;
        let (mut clues, mut clues_beside) = (Vec::new(), vec![Vec::new(); hidden.len()]);
        for (cell, mines) in
            cells.iter().enumerate().filter_map(|(cell, &shown)| Some((cell, shown?)))
        {
            let near = block(cell, width, cells.len() / width);
            let around: Vec<_> = near.filter_map(|near| hidden.binary_search(&near).ok()).collect();
            if usize::from(mines) > around.len() {
                let value = format!("{mines} in row {}, column {}", cell / width, cell % width);
                let expected = format!("at most the {} hidden cells around it", around.len());
                return Err(Error::setting("rows", value, expected));
            }
            around.iter().for_each(|&bit| clues_beside[bit].push(clues.len()));
            clues.push(Clue { mines, around });
        }
        Ok(Self { width, cells, mines, clues, clues_beside })
    }

    /// The rows, in which `None` is a hidden cell.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Option<u8>]> {
        self.cells.chunks(self.width)
    }

    /// The number of mines.
    pub fn mines(&self) -> usize {
        self.mines
    }

    /// The board as text, with `*` for a mine of `layout` and `.` for a cell that it leaves clear.
    /// Hidden cells past its end are `?`, so an empty layout shows the board as a player sees it.
    #[inline]
    pub fn show(&self, layout: &[bool]) -> String {
        let mut marks = layout.iter().map(|&mine| if mine { "*" } else { "." });
        let mut mark = |cell: &Option<u8>| match cell {
            Some(number) => number.to_string(),
            None => marks.next().unwrap_or("?").to_owned(),
        };
        let rows = self.rows().map(|row| Vec::from_iter(row.iter().map(&mut mark)).join(" "));
        Vec::from_iter(rows).join("\n")
    }
}

impl Objective<BitstringSpace> for Minesweeper {
    type Output = usize;

    #[inline]
    fn evaluate(&self, layout: &[bool]) -> usize {
        let missed = self.clues.iter().map(|clue| usize::from(clue.excess(layout).unsigned_abs()));
        let placed = layout.iter().filter(|&&mine| mine).count();
        NUMBER_WEIGHT * missed.sum::<usize>() + placed.abs_diff(self.mines)
    }

    fn tracker(&self) -> Option<impl Tracker<BitstringSpace, usize>> {
        Some(tracker::Tally::new(self))
    }
}

impl Problem for Minesweeper {
    type Space = BitstringSpace;

    fn space(&self) -> BitstringSpace {
        BitstringSpace::new(self.clues_beside.len())
    }

    fn target(&self) -> Option<usize> {
        Some(0)
    }
}

#[cfg(test)]
mod tests;
