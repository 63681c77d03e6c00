//! Reads the QAPLIB format: the size, then two square matrices row by row.

use super::{MAX_FACILITIES, Qap};
use crate::problems::scanner::Scanner;
use crate::problems::square::Square;
use crate::problems::words::quoted;
use crate::{Error, Result};

/// How many numbers may stand beside the size: a known cost, and perhaps a bound.
const MOST_REMARKS: usize = 2;

#[inline]
pub(super) fn read(text: &str) -> Result<Qap> {
    let mut scanner = Scanner::new(text);
    let size = scanner.count("the size", MAX_FACILITIES)?;
    let mut body = Body::read(scanner.clone(), size)?;
    if let Some(surplus) = body.surplus() {
        // A stray number inside a matrix shifts all that follow, so only the lines can tell.
        let marked_off = past_remarks(scanner).and_then(|rest| Body::read(rest, size).ok());
        body = marked_off.filter(Body::is_marked_off).ok_or(surplus)?;
    }
    Qap::new(body.flows.entries, body.distances.entries).map_err(|cause| body.rest.error(cause))
}

/// Moves past the rest of the size's line, unless that is too long to be a remark.
#[inline]
fn past_remarks(mut scanner: Scanner) -> Option<Scanner> {
    for _ in 0..=MOST_REMARKS {
        if scanner.next_line() != Some(scanner.line()) {
            return Some(scanner);
        }
        scanner.real("a remark").ok()?;
    }
    None
}

/// The two matrices, and the text after them.
struct Body<'a> {
    flows: Matrix,
    distances: Matrix,
    rest: Scanner<'a>,
}

impl<'a> Body<'a> {
    #[inline]
    fn read(mut rest: Scanner<'a>, size: usize) -> Result<Self> {
        let flows = Matrix::read(&mut rest, size, "first")?;
        let distances = Matrix::read(&mut rest, size, "second")?;
        Ok(Self { flows, distances, rest })
    }

    /// The words after the matrices, less an `EOF`.
    #[inline]
    fn left_over(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let mut rest = self.rest.clone();
        let words = std::iter::from_fn(move || rest.word().map(|word| (rest.line(), word)));
        words.filter(|(_, word)| !word.eq_ignore_ascii_case("EOF"))
    }

    #[inline]
    fn surplus(&self) -> Option<Error> {
        let (line, word) = self.left_over().next()?;
        let size = self.flows.entries.size();
        let why = match self.left_over().count() {
            count if count == size * size => "a third matrix, of linear costs, is not supported",
            _ => "the size is wrong, or there is a number too many",
        };
        let word = quoted(word);
        Some(Error::parse(
            line,
            format!("{word} is left over after two matrices of size {size}: {why}"),
        ))
    }

    /// Whether the matrices fill lines of their own, laid out alike, with one number at most after.
    #[inline]
    fn is_marked_off(&self) -> bool {
        let Self { flows, distances, .. } = self;
        let size = flows.entries.size();
        let mut left_over = self.left_over();
        flows.ends_its_line
            && distances.ends_its_line
            && flows.lines == distances.lines
            && (flows.lines < size * size || size == 1)
            && left_over.next().is_none_or(|(_, word)| word.parse::<f64>().is_ok())
            && left_over.next().is_none()
    }
}

struct Matrix {
    entries: Square,
    /// How many lines hold its entries.
    lines: usize,
    ends_its_line: bool,
}

impl Matrix {
    #[inline]
    fn read(scanner: &mut Scanner, size: usize, which: &str) -> Result<Self> {
        // Grown as numbers arrive: the size is only the file's word.
        let (mut entries, mut lines, mut line) = (Vec::new(), 0, 0);
        for row in 1..=size {
            for column in 1..=size {
                let entry = scanner
                    .integer(format_args!("row {row}, column {column} of the {which} matrix"))?;
                entries.push(entry);
                lines += usize::from(scanner.line() != line);
                line = scanner.line();
            }
        }
        let ends_its_line = scanner.next_line() != Some(line);
        Ok(Self { entries: Square::new(size, entries), lines, ends_its_line })
    }
}
