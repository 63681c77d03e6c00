//! Reads puzzles from text.
//!
//! Each [line](line) is classified on its own. Consecutive rows then form a [block](block), whose
//! rows together settle what one row cannot: how wide the grids are, and where each ends.

mod block;
mod headings;
mod labels;
mod line;
mod row;
mod spaces;

use std::borrow::Cow;
use std::str::FromStr;

use self::block::Block;
use self::line::{Cell, Line};
use super::grid::{Shape, Sudoku};
use crate::problems::words::is_one_of;
use crate::{Error, Result};

impl Sudoku {
    /// The longest text that [`parse_all`](Self::parse_all) reads: 8 MiB, or 100,000 puzzles of
    /// 81 characters.
    pub const MAX_TEXT_BYTES: usize = 8 << 20;

    /// Every puzzle in `text`.
    ///
    /// A puzzle is a grid of rows, or stands on one line, alone or among other columns. Its cells
    /// touch, or are set apart by spaces, tabs, commas or semicolons. An empty cell is `0`, `.`,
    /// `_`, `*`, `x`, `-1`, an empty field or, among digits that touch, a space. Letters count from
    /// `A` = 10. Titles, comments, a size or count, the labels of rows and columns, and the lines
    /// between boxes are skipped.
    ///
    /// ```
    /// use microbat::problems::sudoku::Sudoku;
    ///
    /// let puzzles = Sudoku::parse_all("Monday\n1,,,\n,,2,\n,3,,\n,,,4\nTuesday\n.2..3......1..4.")?;
    /// assert_eq!(puzzles.len(), 2);
    /// assert_eq!(puzzles[1].cells()[..5], [0, 2, 0, 0, 3]);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Parse`] if there is no puzzle, if one is short, ambiguous or has clashing givens,
    /// or if the text is longer than [`MAX_TEXT_BYTES`](Self::MAX_TEXT_BYTES) or a line longer
    /// than 16 KiB.
    pub fn parse_all(text: &str) -> Result<Vec<Self>> {
        Ok(read(text)?.into_iter().map(|found| found.puzzle).collect())
    }
}

/// Reads as [`Sudoku::parse_all`] does, but refuses a second puzzle.
impl FromStr for Sudoku {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut found = read(text)?;
        match found.get(1) {
            Some(second) => Err(Error::parse(second.line, "a second puzzle; use `parse_all`")),
            None => Ok(found.remove(0).puzzle),
        }
    }
}

/// A puzzle and the line on which it starts.
struct Found {
    line: usize,
    puzzle: Sudoku,
}

impl Found {
    /// Checks a whole grid. `line_of` gives the line of a row.
    fn new(shape: Shape, written: &[Cell], line_of: impl Fn(usize) -> usize) -> Result<Self> {
        let line_of_cell = |cell| line_of(cell / shape.side());
        // Large grids are also written with the digits 0 to F.
        if shape.side() > 9
            && written.iter().any(|cell| matches!(cell, Cell::Blank | Cell::Missing))
            && let Some(zero) = written.iter().position(|&cell| cell == Cell::Number(0))
        {
            let cause = "0 may be a digit or an empty cell, since empty cells are also written \
                         another way; count the digits from 1, and use one mark for empty cells";
            return Err(Error::parse(line_of_cell(zero), cause));
        }
        let cells: Vec<u8> = written.iter().map(|cell| cell.digit()).collect();
        match shape.first_fault(&cells) {
            Some((cell, fault)) => Err(Error::parse(line_of_cell(cell), fault)),
            None => Ok(Self { line: line_of(0), puzzle: Sudoku { shape, cells } }),
        }
    }
}

/// At least one puzzle.
fn read(text: &str) -> Result<Vec<Found>> {
    if text.len() > Sudoku::MAX_TEXT_BYTES {
        let limit = Sudoku::MAX_TEXT_BYTES >> 20;
        return Err(Error::parse(1, format_args!("the text is longer than {limit} MiB")));
    }
    let mut found = Vec::new();
    let mut block = Block::default();
    let mut lines = Vec::from_iter(puzzle_lines(text).map(|(number, line)| (number, line.into())));
    spaces::mark_empty_cells(&mut lines)?;
    let count = take_count(&mut lines);
    for (number, text) in lines {
        match Line::classify(&text).map_err(|cause| Error::parse(number, cause))? {
            Line::Decoration => {}
            Line::Empty => block.push_gap(),
            Line::Row(cells) => block.push_row(number, cells),
            Line::Title => block.finish(&mut found)?,
            Line::Number(value) => block.push_header(number, value, &mut found)?,
            Line::Puzzle(shape, cells) => {
                block.finish(&mut found)?;
                found.push(Found::new(shape, &cells, |_| number)?);
            }
        }
    }
    block.finish(&mut found)?;
    let Some(first) = found.first() else {
        return Err(Error::parse(1, "the text holds no puzzle"));
    };
    let shape = first.puzzle.shape;
    match count {
        Some((line, count)) if ![found.len(), shape.side(), shape.order].contains(&count) => {
            let cause = format!("the count is {count}, but {} puzzles follow", found.len());
            Err(Error::parse(line, cause))
        }
        _ => Ok(found),
    }
}

/// Takes out a first number that stands above puzzles on one line each, and gives it with its line.
fn take_count(lines: &mut [(usize, Cow<str>)]) -> Option<(usize, usize)> {
    let is_skipped =
        |text: &str| matches!(Line::classify(text), Ok(Line::Empty | Line::Decoration));
    let mut used = lines.iter_mut().filter(|(_, text)| !is_skipped(text));
    let ((number, first), (_, second)) = (used.next()?, used.next()?);
    let count = match Line::classify(first) {
        Ok(Line::Number(size)) => size.into(),
        // Nine digits are a row.
        _ => first.trim().parse().ok().filter(|_| first.trim().len() < 9)?,
    };
    matches!(Line::classify(second), Ok(Line::Puzzle(..))).then(|| {
        *first = "".into();
        (*number, count)
    })
}

/// The numbered lines, less the sections in which a saved game keeps the player's progress.
fn puzzle_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    const PROGRESS: [&str; 4] = ["[State]", "[PencilMarks]", "[Colours]", "[Colors]"];
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    // Files that were joined have a byte order mark in the middle.
    let lines = lines.map(|line| line.trim_start_matches('\u{feff}'));
    let mut in_progress = false;
    (1..).zip(lines).filter(move |(_, line)| {
        let line = line.trim();
        if line.starts_with('[') {
            in_progress = is_one_of(line, &PROGRESS);
        }
        !in_progress
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_invisible_characters_around_cells_are_padding() {
        let expected: Sudoku = "1......4.2.....3".parse().unwrap();
        for first_row in ["\"1\",,,", "\"1,,,\"", "1\u{200b},,\u{feff},"] {
            let text = format!("{first_row}\n,,,4\n,2,,\n,,,3");
            assert_eq!(text.parse::<Sudoku>().unwrap(), expected, "{first_row}");
        }
    }
}
