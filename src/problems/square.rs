//! A square matrix of integers.

use crate::{Error, Result};

#[derive(Clone)]
pub(super) struct Square {
    size: usize,
    entries: Vec<i64>,
}

impl Square {
    /// `entries` holds `size` rows of `size`, one after another.
    pub fn new(size: usize, entries: Vec<i64>) -> Self {
        assert_eq!(entries.len(), size * size);
        Self { size, entries }
    }

    /// Copies the argument `name`, if it is square and has from 1 to `most` rows.
    pub fn from_rows(name: &'static str, rows: &[impl AsRef<[i64]>], most: usize) -> Result<Self> {
        let size = rows.len();
        if !(1..=most).contains(&size) {
            let expected = format!("from 1 to {most} rows long");
            return Err(Error::setting(name, format_args!("{size} rows long"), expected));
        }
        let rows = || rows.iter().map(AsRef::as_ref);
        if let Some((index, row)) = rows().enumerate().find(|(_, row)| row.len() != size) {
            let value = format!("{size} rows long with {} entries in row {index}", row.len());
            return Err(Error::setting(name, value, "square"));
        }
        Ok(Self::new(size, Vec::from_iter(rows()).concat()))
    }

    pub fn size(&self) -> usize {
        self.size
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[i64] {
        &self.entries[row * self.size..][..self.size]
    }

    #[inline]
    pub fn at(&self, row: usize, column: usize) -> i64 {
        self.row(row)[column]
    }

    /// Every entry, with its row and column.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize, i64)> {
        (0..self.size).flat_map(move |a| (0..self.size).map(move |b| (a, b, self.at(a, b))))
    }

    pub fn is_symmetric(&self) -> bool {
        (0..self.size).all(|a| (0..a).all(|b| self.at(a, b) == self.at(b, a)))
    }
}
