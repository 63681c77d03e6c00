//! The orders in which a file may list a matrix.

use std::ops::Range;

/// Which entries of each row a file lists.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Full,
    Upper,
    Lower,
    UpperAndDiagonal,
    LowerAndDiagonal,
}

/// One triangle of a symmetric matrix by columns is the other triangle by rows.
pub const LAYOUTS: &[(&str, Option<Layout>)] = &[
    ("FULL_MATRIX", Some(Layout::Full)),
    ("UPPER_ROW", Some(Layout::Upper)),
    ("LOWER_ROW", Some(Layout::Lower)),
    ("UPPER_DIAG_ROW", Some(Layout::UpperAndDiagonal)),
    ("LOWER_DIAG_ROW", Some(Layout::LowerAndDiagonal)),
    ("UPPER_COL", Some(Layout::Lower)),
    ("LOWER_COL", Some(Layout::Upper)),
    ("UPPER_DIAG_COL", Some(Layout::LowerAndDiagonal)),
    ("LOWER_DIAG_COL", Some(Layout::UpperAndDiagonal)),
    ("FUNCTION", None),
];

impl Layout {
    pub fn columns(self, row: usize, cities: usize) -> Range<usize> {
        match self {
            Self::Full => 0..cities,
            Self::Upper => row + 1..cities,
            Self::Lower => 0..row,
            Self::UpperAndDiagonal => row..cities,
            Self::LowerAndDiagonal => 0..row + 1,
        }
    }

    /// The whole matrix, from the entries that the file listed.
    pub fn unfold(self, listed: Vec<i64>, cities: usize) -> Vec<i64> {
        if self == Self::Full {
            return listed;
        }
        let mut weights = vec![0; cities * cities];
        let cells = (0..cities).flat_map(|a| self.columns(a, cities).map(move |b| (a, b)));
        for ((a, b), weight) in cells.zip(listed) {
            weights[a * cities + b] = weight;
            weights[b * cities + a] = weight;
        }
        weights
    }
}
