//! Printing a board.

use std::fmt;

/// The largest board that is drawn.
const MOST_SQUARES: usize = 40;

/// Prints a board, a row to a line. Of one larger than 40, it prints the first columns as numbers.
///
/// ```
/// use microbat::problems::queens::Board;
///
/// assert_eq!(Board::new(&[1, 3, 0, 2]).to_string(), ". Q . .\n. . . Q\nQ . . .\n. . Q .");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board<'a>(&'a [usize]);

impl<'a> Board<'a> {
    /// The board with a queen in each row at the given column.
    pub fn new(columns: &'a [usize]) -> Self {
        Self(columns)
    }
}

impl fmt::Display for Board<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.0.len();
        if size > MOST_SQUARES {
            write!(f, "{size} x {size} board, queens in columns ")?;
            for column in &self.0[..8] {
                write!(f, "{column}, ")?;
            }
            return f.write_str("...");
        }
        for (row, &queen) in self.0.iter().enumerate() {
            for column in 0..size {
                match (row, column) {
                    (0, 0) => {}
                    (_, 0) => f.write_str("\n")?,
                    _ => f.write_str(" ")?,
                }
                f.write_str(if column == queen { "Q" } else { "." })?;
            }
        }
        Ok(())
    }
}
