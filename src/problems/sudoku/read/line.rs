//! What one line of text holds.

use super::labels::{are_column_names, are_shuffled_letters, without_row_label};
use crate::problems::sudoku::grid::Shape;
use crate::problems::table::{is_padding, trimmed};
use crate::problems::words::{starts_comment, starts_error_value};

const MAX_LINE_BYTES: usize = 16 << 10;

/// A cell as it was written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell {
    Number(u8),
    /// A mark such as `.`.
    Blank,
    /// An empty field, which is an empty cell or a spreadsheet's padding.
    Missing,
}

impl Cell {
    pub fn digit(self) -> u8 {
        if let Self::Number(digit) = self { digit } else { 0 }
    }

    /// Whether it is an empty cell that was written out.
    pub fn is_mark(self) -> bool {
        matches!(self, Self::Blank | Self::Number(0))
    }

    fn from_symbol(symbol: char) -> Option<Self> {
        match symbol {
            '.' | '_' | '*' | 'x' | 'X' => Some(Self::Blank),
            _ => symbol.to_digit(26).map(|digit| Self::Number(digit as u8)),
        }
    }

    fn from_field(field: &str) -> Option<Self> {
        match field.as_bytes() {
            [] => Some(Self::Missing),
            b"-1" => Some(Self::Blank),
            &[symbol] => Self::from_symbol(symbol.into()),
            [b'0'..=b'9', b'0'..=b'9'] => field.parse().ok().map(Self::Number),
            _ if has_exponent(field) || field.len() <= 4 && field.ends_with(".0") => {
                Self::from_float(field)
            }
            _ => None,
        }
    }

    /// Numerical tools write every number as a float.
    fn from_float(field: &str) -> Option<Self> {
        let value: f64 = field.parse().ok()?;
        (value == f64::from(value as u8)).then_some(Self::Number(value as u8))
    }
}

pub enum Line {
    Empty,
    /// A comment, or a rule between boxes.
    Decoration,
    Title,
    /// A number on its own, as in a header.
    Number(u8),
    Row(Vec<Cell>),
    Puzzle(Shape, Vec<Cell>),
}

impl Line {
    pub fn classify(text: &str) -> Result<Self, String> {
        if text.len() > MAX_LINE_BYTES {
            return Err(format!("the line is longer than {} KiB", MAX_LINE_BYTES >> 10));
        }
        if is_decoration(text.trim_start_matches(is_padding)) {
            return Ok(Self::Decoration);
        }
        let text = without_note(without_row_label(text));
        let words: Vec<&str> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
        if are_column_names(&words) {
            return Ok(Self::Title);
        }
        if are_shuffled_letters(&words) {
            return Err(
                "the letters that head the columns are out of order; sort the columns".into()
            );
        }
        if let Some(side) = dimensions(text) {
            return Ok(Self::Number(side));
        }
        if let Some(cells) = delimited_cells(text) {
            return Ok(Self::from_cells(cells));
        }
        let failed = words.iter().find(|word| starts_error_value(word));
        match (puzzle_among_columns(&words)?, failed) {
            // Beside a failed formula, a full grid is the solution of a puzzle that was lost.
            (Some((shape, cells)), _) if failed.is_none() || is_open(&cells) => {
                return Ok(Self::Puzzle(shape, cells));
            }
            (_, Some(word)) => return Err(not_a_cell(word)),
            _ => {}
        }
        match (&words[..], undelimited_cells(&words)) {
            ([], _) => Ok(Self::Empty),
            (_, Ok(cells)) if is_row(&cells) => Ok(Self::Row(cells)),
            (_, Ok(cells)) if cells.len() >= 81 => Ok(Self::from_cells(cells)),
            _ if words.iter().any(|word| is_prose(word)) && !is_mostly_cells(&words) => {
                Ok(Self::Title)
            }
            (_, cells) => cells.map(Self::from_cells),
        }
    }

    fn from_cells(cells: Vec<Cell>) -> Self {
        match (&cells[..], Shape::with_area(cells.len())) {
            (&[Cell::Number(value)], _) => Self::Number(value),
            // Sixteen cells may be a row; the block decides.
            (_, Some(shape)) if shape.order > 2 => Self::Puzzle(shape, cells),
            _ => Self::Row(cells),
        }
    }
}

/// Whether a character parts words. A drawn grid mixes bars, spaces and commas on one line.
fn is_separator(symbol: char) -> bool {
    is_padding(symbol) || ",;|│┃║".contains(symbol)
}

pub fn is_decoration(text: &str) -> bool {
    let is_rule = text.contains(['-', '=', '─', '━', '═']) && !text.contains(char::is_alphanumeric);
    is_rule || starts_comment(text) || text.starts_with("//") || text.starts_with("```")
}

/// Empties a last field of words that stands beside a whole row of a table.
fn without_note(text: &str) -> &str {
    let Some(at) = text.rfind([';', ',', '\t']) else { return text };
    let note = trimmed(&text[at + 1..]);
    let is_note =
        note.len() > 3 && is_prose(note) && !note.contains(|c: char| c.is_numeric() || c == '#');
    let is_whole_row = |cells: Vec<Cell>| {
        Shape::with_side(cells.len()).is_some() && cells.iter().any(|&cell| cell != Cell::Missing)
    };
    if is_note && delimited_cells(&text[..at]).is_some_and(is_whole_row) {
        &text[..=at]
    } else {
        text
    }
}

/// The size in a line such as `9 9` or `9x9`.
fn dimensions(text: &str) -> Option<u8> {
    let (rows, columns) = text.trim().split_once(['x', 'X', '×', ' ', '\t', ',', ';'])?;
    let columns = columns.trim_start_matches([' ', 'x', '×']);
    rows.parse().ok().filter(|&size| size > 1 && rows == columns)
}

/// Whether `word` is a whole puzzle or a damaged one: too long for a row, and unlike a name or date.
fn is_long(word: &str) -> bool {
    let cells = word.bytes().filter(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'_' | b'*'));
    match word.len() {
        0..=16 | 25 => false,
        length @ ..40 => cells.count() == length,
        length => cells.count() * 3 >= length || symbols(word).is_ok(),
    }
}

/// Whether `word` has two letters in a row that a damaged 16x16 grid or a hash would not have.
fn is_prose(word: &str) -> bool {
    let is_foreign = |letter: char| !matches!(letter.to_ascii_lowercase(), 'a'..='g' | 'x');
    word.split(|symbol: char| !symbol.is_alphabetic())
        .any(|letters| letters.chars().count() > 1 && letters.contains(is_foreign))
}

/// Whether the words are a row with something else in it, and not a title with numbers in it.
fn is_mostly_cells(words: &[&str]) -> bool {
    let cells = words.iter().filter(|word| word.len() <= 2 && Cell::from_field(word).is_some());
    cells.count() >= (words.len() * 3 / 4).max(4)
}

fn has_exponent(word: &str) -> bool {
    word.contains("e+") || word.contains("E+")
}

fn is_row(cells: &[Cell]) -> bool {
    Shape::with_side(cells.len()).is_some()
        && cells.iter().all(|cell| usize::from(cell.digit()) <= cells.len())
}

/// The cells of a line that has one, or none, in each field of a table.
///
/// `Table` cannot cut these lines. It drops empty fields at the end of a row, which are cells here,
/// and it keeps a quoted row such as `"1,,,4"` as one field. It also chooses one separator for a
/// whole text, whereas each puzzle may have its own.
fn delimited_cells(text: &str) -> Option<Vec<Cell>> {
    let delimiter = [';', ',', '\t'].into_iter().find(|&delimiter| text.contains(delimiter))?;
    text.split(delimiter).map(|field| Cell::from_field(trimmed(field))).collect()
}

/// The cells of a line that has one in each word, or a box or a row of them.
fn undelimited_cells(words: &[&str]) -> Result<Vec<Cell>, String> {
    let is_one_cell = |word: &&str| word.len() <= 2 || has_exponent(word);
    if words.len() != 2 && words.iter().all(is_one_cell) || is_mostly_cells(words) {
        let read = |word: &&str| Cell::from_field(word).ok_or_else(|| not_a_cell(word));
        return words.iter().map(read).collect();
    }
    let cells = symbols(&words.concat())?;
    if words.len() > 1 && words.iter().any(|word| word.len() != words.len()) {
        let lengths: Vec<usize> = words.iter().map(|word| word.len()).take(36).collect();
        return Err(format!("groups of {lengths:?} characters do not make a row"));
    }
    Ok(cells)
}

fn is_open(cells: &[Cell]) -> bool {
    cells.iter().any(|cell| cell.digit() == 0)
}

/// Whether `word` has about the length of a 4x4 puzzle, and only digits up to `most` and marks.
fn is_small(word: &str, most: char) -> bool {
    let is_cell = |symbol: char| ('0'..=most).contains(&symbol) || "._*xX".contains(symbol);
    (10..=16).contains(&word.len()) && word.chars().all(is_cell)
}

/// The puzzle on a line that may also hold its solution, a name or a rating.
fn puzzle_among_columns(words: &[&str]) -> Result<Option<(Shape, Vec<Cell>)>, String> {
    let mut candidates = Vec::from_iter(words.iter().filter(|word| is_long(word)));
    // Alone on its line, a word of 16 may be a row.
    if candidates.is_empty()
        && words.len() > 1
        && words.iter().any(|word| word.len() == 16 && is_small(word, '4'))
    {
        candidates.extend(words.iter().filter(|word| is_small(word, '9')));
    }
    if candidates.is_empty() {
        return Ok(None);
    }
    let mut grids = Vec::new();
    for word in candidates {
        let cells = symbols(word)?;
        let shape = Shape::with_area(cells.len()).ok_or_else(|| {
            format!("{} cells, but a puzzle on one line has 16, 81, 256 or 625", cells.len())
        })?;
        grids.push((shape, cells));
    }
    if grids.len() > 1 {
        grids.retain(|(_, cells)| is_open(cells));
    }
    match <[_; 1]>::try_from(grids) {
        Ok([grid]) => Ok(Some(grid)),
        Err(_) => Err("several grids, and no telling which is the puzzle; keep one".into()),
    }
}

fn symbols(word: &str) -> Result<Vec<Cell>, String> {
    let read = |symbol| Cell::from_symbol(symbol).ok_or_else(|| not_a_cell(&String::from(symbol)));
    word.chars().map(read).collect()
}

fn not_a_cell(text: &str) -> String {
    format!("`{}` is neither a digit nor an empty cell (write `.` or `0`)", text.escape_debug())
}
