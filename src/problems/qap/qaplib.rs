//! Reads the QAPLIB format: the size, then two square matrices row by row.

use super::{MAX_FACILITIES, Qap};
use crate::Result;
use crate::problems::scanner::{Scanner, quoted};
use crate::problems::square::Square;

pub(super) fn read(text: &str) -> Result<Qap> {
    let mut scanner = Scanner::new(text);
    let size = scanner.count("the size", MAX_FACILITIES)?;
    let flows = matrix(&mut scanner, size, "first")?;
    let distances = matrix(&mut scanner, size, "second")?;
    if let Some(word) = scanner.word() {
        let word = quoted(word);
        return Err(scanner.error(format!("{word} is left over after two matrices of size {size}")));
    }
    Qap::new(flows, distances).map_err(|overflow| scanner.error(overflow))
}

fn matrix(scanner: &mut Scanner, size: usize, which: &str) -> Result<Square> {
    // Grown as numbers arrive: the size is only the file's word.
    let mut entries = Vec::new();
    for row in 1..=size {
        for column in 1..=size {
            let entry = scanner
                .integer(format_args!("row {row}, column {column} of the {which} matrix"))?;
            entries.push(entry);
        }
    }
    Ok(Square::new(size, entries))
}
