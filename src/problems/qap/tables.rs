//! The matrices of an instance, laid out for pricing swaps.

use std::ops::{Add, Mul, Sub};

use crate::problems::square::Square;

/// Rows are padded with zeros to a multiple of this, so that a vector loop leaves no remainder.
const LANES: usize = 16;

/// The type of a table's entries.
pub(super) trait Entry: Copy + Default + Sub<Output = Self> + TryFrom<i64> {
    /// The type in which their products are added up.
    type Sum: Default + From<Self> + Into<i64> + Add<Output = Self::Sum> + Mul<Output = Self::Sum>;
}

/// Even plain x86-64 multiplies and adds eight of these in one instruction.
impl Entry for i16 {
    type Sum = i32;
}

impl Entry for i64 {
    type Sum = i64;
}

/// The two matrices, laid out so that one row holds all that concerns one facility or location.
///
/// In general that is the matrix's row followed by its column. If either matrix is symmetric, the
/// other is added to its own transpose instead, which halves the work. Diagonals are left zero.
#[derive(Clone)]
pub(super) struct Tables<T> {
    /// How many runs of `size` entries a row holds: 1 or 2.
    pub runs: usize,
    pub width: usize,
    pub flows: Vec<T>,
    pub distances: Vec<T>,
}

impl Tables<i64> {
    pub fn new(flows: &Square, distances: &Square) -> Self {
        let size = flows.size();
        let (even_flows, even_distances) = (flows.is_symmetric(), distances.is_symmetric());
        let runs = if even_flows || even_distances { 1 } else { 2 };
        let width = (runs * size).next_multiple_of(LANES);
        let table = |matrix: &Square, folded: bool| {
            let mut table = vec![0; size * width];
            for (a, row) in table.chunks_exact_mut(width).enumerate() {
                for b in (0..size).filter(|&b| b != a) {
                    row[b] = matrix.at(a, b) + if folded { matrix.at(b, a) } else { 0 };
                    if runs == 2 {
                        row[size + b] = matrix.at(b, a);
                    }
                }
            }
            table
        };
        let flows = table(flows, even_distances && !even_flows);
        Self { runs, width, flows, distances: table(distances, even_flows) }
    }

    /// The same tables in 16 bits, if no difference or sum in a dot product could overflow.
    pub fn narrowed(&self) -> Option<Tables<i16>> {
        let narrow = |table: &[i64]| -> Option<(Vec<i16>, i64)> {
            let spread = table.iter().max()? - table.iter().min()?;
            let entries =
                table.iter().map(|&entry| entry.try_into().ok()).collect::<Option<_>>()?;
            Some((entries, i16::try_from(spread).ok()?.into()))
        };
        let (flows, flow_spread) = narrow(&self.flows)?;
        let (distances, distance_spread) = narrow(&self.distances)?;
        let fits = i32::try_from(flow_spread * distance_spread * self.width as i64).is_ok();
        fits.then_some(Tables { runs: self.runs, width: self.width, flows, distances })
    }
}

impl<T: Entry> Tables<T> {
    #[inline]
    pub fn row<'t>(&self, table: &'t [T], index: usize) -> &'t [T] {
        &table[index * self.width..][..self.width]
    }
}

/// A `T` for entries of 16 bits, or a `U` for entries of 64.
#[derive(Clone)]
pub(super) enum ByWidth<T, U> {
    Narrow(T),
    Wide(U),
}
