//! The quadratic assignment problem: give each facility its own location, so that the sum over all
//! pairs of their flow times their distance is least.
//!
//! An assignment is a permutation that gives, for each facility, its location. Both count from 0.

mod qaplib;
mod tables;
mod tracker;

use std::fmt;

use self::tables::{ByWidth, Tables};
use super::square::Square;
use crate::{Error, Objective, PermutationSpace, Problem, Result, Tracker};

const MAX_FACILITIES: usize = 2048;

/// The most that the sum of the flows times the longest distance may be. The terms of a swap's
/// price add up to less than 16 times that, which fits an `i64`.
const MAX_COST: f64 = 1e17;

/// An instance as a [`Problem`]. Its tracker prices a swap in time linear in the size, whether or
/// not the matrices are symmetric, and declines every other move.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::qap::Qap;
///
/// let flows = [[0, 1, 9], [1, 0, 0], [9, 0, 0]];
/// let distances = [[0, 1, 2], [1, 0, 1], [2, 1, 0]];
/// let qap = Qap::from_matrices(&flows, &distances)?;
/// let outcome = qap.search(Hybrid::default()).run()?;
/// assert_eq!(outcome.best()[0], 1, "the busy facility goes in the middle");
/// assert_eq!(outcome.cost(), 20);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone)]
pub struct Qap {
    flows: Square,
    distances: Square,
    tables: ByWidth<Tables<i16>, Tables<i64>>,
}

impl Qap {
    /// The instance with these flows between facilities and distances between locations. Entries
    /// may be negative, and the diagonals count.
    ///
    /// # Errors
    /// [`Error::Setting`] unless both are square and of one size from 1 to 2,048, or if a cost
    /// could overflow: the sum of the absolute flows times the largest absolute distance may be
    /// 10^17 at most.
    pub fn from_matrices(
        flows: &[impl AsRef<[i64]>],
        distances: &[impl AsRef<[i64]>],
    ) -> Result<Self> {
        if distances.len() != flows.len() {
            let expected = format!("{}, as `flows.len()` is", flows.len());
            return Err(Error::setting("distances.len()", distances.len(), expected));
        }
        Self::new(
            Square::from_rows("flows", flows, MAX_FACILITIES)?,
            Square::from_rows("distances", distances, MAX_FACILITIES)?,
        )
    }

    /// Reads a QAPLIB file: the size, then two matrices. The first is taken as the flows and the
    /// second as the distances, so an assignment is the permutation of a `.sln` file, less one.
    ///
    /// A known cost beside the size, and a last number on a line of its own, are passed over if the
    /// lines show that they belong to neither matrix.
    ///
    /// # Errors
    /// [`Error::Parse`], with the line and the cause, if the text is damaged or is past the limits
    /// of [`from_matrices`](Self::from_matrices).
    #[inline]
    pub fn from_qaplib(text: &str) -> Result<Self> {
        qaplib::read(text)
    }

    #[inline]
    fn new(flows: Square, distances: Square) -> Result<Self> {
        // Neither factor counts as less than 1, as the tables add up entries of one matrix alone.
        let magnitude = |(_, _, entry): (_, _, i64)| entry.unsigned_abs() as f64;
        let all_flows = flows.cells().map(magnitude).sum::<f64>().max(1.0);
        let bound = all_flows * distances.cells().map(magnitude).fold(1.0, f64::max);
        if bound > MAX_COST {
            return Err(Error::setting(
                "sum(flows) * max(distances)",
                format_args!("{bound:.2e}"),
                format_args!("at most {MAX_COST:e}, or a cost could overflow"),
            ));
        }
        let wide = Tables::new(&flows, &distances);
        let tables = wide.narrowed().map_or(ByWidth::Wide(wide), ByWidth::Narrow);
        Ok(Self { flows, distances, tables })
    }

    /// The number of facilities, and of locations.
    pub fn size(&self) -> usize {
        self.flows.size()
    }

    /// The sum of `flows[a][b] * distances[locations[a]][locations[b]]` over all `a` and `b`.
    ///
    /// # Panics
    /// Unless there are [`size`](Self::size) locations, each below that number.
    pub fn cost(&self, locations: &[usize]) -> i64 {
        assert_eq!(locations.len(), self.size(), "each facility needs one location");
        let from_facility = |(facility, &location): (usize, &usize)| {
            let (flows, distances) = (self.flows.row(facility), self.distances.row(location));
            flows.iter().zip(locations).map(|(flow, &other)| flow * distances[other]).sum::<i64>()
        };
        locations.iter().enumerate().map(from_facility).sum()
    }
}

impl fmt::Debug for Qap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Qap").field("size", &self.size()).finish_non_exhaustive()
    }
}

impl Objective<PermutationSpace> for Qap {
    type Output = i64;

    fn evaluate(&self, locations: &[usize]) -> i64 {
        self.cost(locations)
    }

    fn tracker(&self) -> Option<impl Tracker<PermutationSpace, i64>> {
        Some(tracker::SwapTracker::new(self))
    }
}

impl Problem for Qap {
    type Space = PermutationSpace;

    fn space(&self) -> PermutationSpace {
        PermutationSpace::new(self.size())
    }
}
