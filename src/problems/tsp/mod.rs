//! The travelling salesman problem: the shortest closed tour through every city.
//!
//! A tour is a permutation of the cities, which are numbered from 0. [`Cities`] keeps true
//! lengths, and reads plain coordinates. [`Tsp`] has whole distances, as TSPLIB's instances do.

mod cities;
mod distances;
mod greedy;
mod kd_tree;
mod neighbours;
mod paths;
mod plain;
mod suggest;
mod tracker;
mod tsplib;

use std::fmt;

pub use self::cities::Cities;
use self::distances::{
    Distances, MAX_CITIES, MAX_COORDINATE, MAX_MATRIX_CITIES, MAX_WEIGHT, Metric,
};
use self::neighbours::Neighbours;
use self::paths::Paths;
pub use self::tsplib::is_tsplib;
use super::square::Square;
use crate::{Error, Objective, PermutationSpace, Problem, Result, Rng, Tracker};

/// A symmetric or asymmetric instance, as a [`Problem`] that costs the [length](Self::length) of a
/// tour: a move is priced from the edges that it changes, moves that join near neighbours are
/// suggested, and the start is greedy.
///
/// Distances are whole numbers, as in TSPLIB. Each constructor refuses an instance on which a
/// length could overflow.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::tsp::Tsp;
///
/// let tsp = Tsp::from_coordinates(&[[0.0, 0.0], [30.0, 40.0], [30.0, 0.0], [0.0, 40.0]])?;
/// assert_eq!(tsp.length(&[0, 1, 2, 3]), 180);
/// assert_eq!(tsp.search(Hybrid::default()).run()?.cost(), 140);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone)]
pub struct Tsp {
    distances: Distances,
    neighbours: Neighbours,
    /// The edges that every tour must take, if there are any.
    fixed: Option<Paths>,
    greedy_start: bool,
    suggestions: bool,
}

impl Tsp {
    /// A [rounding error](Self::rounding_error) above this distorts the distances.
    pub const MAX_ROUNDING_ERROR: f64 = 0.1;

    /// Cities in the plane, with their distances rounded to the nearest integer. Memory is linear
    /// in their number.
    ///
    /// # Errors
    /// [`Error::Setting`] unless there are from 1 to 10 million cities, all within ±10^11, and
    /// far enough apart that rounding does not distort their distances. [`Cities`] takes any.
    #[inline]
    pub fn from_coordinates(coordinates: &[[f64; 2]]) -> Result<Self> {
        check_coordinates(coordinates, MAX_COORDINATE)?;
        let tsp = Self::new(Distances::from_coordinates(Metric::Rounded, coordinates), None);
        let error = tsp.rounding_error();
        if error > Self::MAX_ROUNDING_ERROR {
            let percent = 100.0 * error;
            let value = format!("so crowded that rounding changes distances by {percent:.0}%");
            let expected = "scaled up, or given to `Cities::new`, which keeps true distances";
            return Err(Error::setting("coordinates", value, expected));
        }
        Ok(tsp)
    }

    /// Cities whose distances are `weights[from][to]`. These may be negative and need not be
    /// symmetric. The diagonal is ignored.
    ///
    /// # Errors
    /// [`Error::Setting`] unless the matrix is square, with from 1 to 10,000 rows and weights
    /// within ±10^14.
    pub fn from_matrix(weights: &[impl AsRef<[i64]>]) -> Result<Self> {
        let weights = Square::from_rows("weights", weights, MAX_MATRIX_CITIES)?;
        let too_large = weights.cells().find(|&(a, b, w)| a != b && w.unsigned_abs() > MAX_WEIGHT);
        if let Some((from, to, weight)) = too_large {
            let value = format!("{weight} from city {from} to city {to}");
            return Err(Error::setting("weights", value, format!("within ±{MAX_WEIGHT:e}")));
        }
        Ok(Self::new(Distances::from_matrix(weights), None))
    }

    /// Reads a TSPLIB file of type `TSP` or `ATSP`, with an `EXPLICIT` matrix in any layout, or
    /// with coordinates: `EUC`, `MAN`, `MAX`, `CEIL` or `FLOOR` in 2D or 3D, `ATT` or `GEO`. Header
    /// lines that only remark, such as a known cost, are passed over. The file's city 1 is city 0
    /// here, and distances are rounded as the file says.
    ///
    /// Starts and moves keep the edges of a `FIXED_EDGES_SECTION`, and a tour that lacks one costs
    /// `i64::MAX`.
    ///
    /// # Errors
    /// [`Error::Parse`], with the line and the cause, if the text is damaged, is of another kind,
    /// has coordinates beyond ±10^11, or is past the limits of [`from_matrix`](Self::from_matrix).
    /// Distances that are not whole, by decimal weights, an `EXACT` type or a `SCALE`, are for
    /// [`Cities::parse`].
    #[inline]
    pub fn from_tsplib(text: &str) -> Result<Self> {
        let tsplib::Instance { distances, fixed, not_whole, .. } = tsplib::read(text)?;
        match not_whole {
            Some(error) => Err(error),
            None => Ok(Self::new(distances, fixed)),
        }
    }

    #[inline]
    fn new(distances: Distances, fixed: Option<Paths>) -> Self {
        let neighbours = Neighbours::among(&Vec::from_iter(0..distances.cities()), &distances);
        Self { distances, neighbours, fixed, greedy_start: true, suggestions: true }
    }

    /// Whether to start from a tour made of the shortest edges that fit, with a little noise (the
    /// default), or from a random one.
    #[must_use]
    pub fn greedy_start(self, greedy_start: bool) -> Self {
        Self { greedy_start, ..self }
    }

    /// Whether to suggest 2-opt and 3-opt moves that join near neighbours (the default), or to
    /// leave all moves to the optimizer.
    #[must_use]
    pub fn suggestions(self, suggestions: bool) -> Self {
        Self { suggestions, ..self }
    }

    /// Where to draw each city, unless the distances come from a matrix. On the globe, that is its
    /// longitude and latitude in degrees. A third coordinate is left out.
    pub fn coordinates(&self) -> Option<Vec<[f64; 2]>> {
        self.distances.coordinates()
    }

    /// How much rounding changes the distances between near neighbours, as a share of their true
    /// length, or else the share of them that it erases if that is more. It is 0 for a matrix,
    /// under 0.01 for `berlin52` or `a280`, and 1 if they all round to nothing.
    #[inline]
    pub fn rounding_error(&self) -> f64 {
        // A tour has two edges at each city. On a grid, only further ones show that diagonals shrink.
        self.rounding_error_among(2).max(self.rounding_error_among(8))
    }

    /// The rounding error of the edges to so many `nearest` neighbours of each city.
    fn rounding_error_among(&self, nearest: usize) -> f64 {
        let Distances::Places { metric, places } = &self.distances else { return 0.0 };
        let (mut error, mut length) = (0.0, 0.0);
        let (mut erased, mut counted) = (0_u32, 0_u32);
        for (city, from) in places.iter().enumerate() {
            let edges = self.neighbours.of(city).iter();
            let edges = edges.map(|to| (to.distance, metric.unrounded(from, &places[to.city])));
            for (rounded, exact) in edges.filter(|&(_, exact)| exact > 0.0).take(nearest) {
                error += (rounded as f64 - exact).abs();
                length += exact;
                erased += u32::from(rounded == 0);
                counted += 1;
            }
        }
        if counted == 0 {
            return 0.0;
        }
        // One distant city adds enough length to hide that a whole town is erased.
        f64::max(error / length, f64::from(erased) / f64::from(counted))
    }

    /// Whether a tour takes every edge that the file fixes.
    fn has_fixed_edges(&self, tour: &[usize]) -> bool {
        self.fixed.as_ref().is_none_or(|fixed| fixed.are_in(tour))
    }

    /// The number of cities.
    pub fn size(&self) -> usize {
        self.distances.cities()
    }

    /// The distance from one city to another; 0 from a city to itself.
    ///
    /// # Panics
    /// If either is not below [`size`](Self::size).
    #[inline]
    pub fn distance(&self, from: usize, to: usize) -> i64 {
        let distance = self.distances.between(from, to);
        if from == to { 0 } else { distance }
    }

    /// The length of a tour, with the edge from its last city back to its first.
    ///
    /// # Panics
    /// If a city is not below [`size`](Self::size).
    pub fn length(&self, tour: &[usize]) -> i64 {
        let Some(&last) = tour.last() else { return 0 };
        let way_back = self.distance(last, tour[0]);
        way_back + tour.windows(2).map(|edge| self.distance(edge[0], edge[1])).sum::<i64>()
    }
}

#[inline]
fn check_coordinates(coordinates: &[[f64; 2]], most: f64) -> Result<()> {
    if !(1..=MAX_CITIES).contains(&coordinates.len()) {
        let expected = format!("from 1 to {MAX_CITIES}");
        return Err(Error::setting("coordinates.len()", coordinates.len(), expected));
    }
    let usable = |place: &[f64; 2]| place.iter().all(|x| x.abs() <= most);
    if let Some(city) = coordinates.iter().position(|place| !usable(place)) {
        let value = format!("{:?} for city {city}", coordinates[city]);
        return Err(Error::setting("coordinates", value, format!("within ±{most:e}")));
    }
    Ok(())
}

impl fmt::Debug for Tsp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tsp")
            .field("size", &self.size())
            .field("symmetric", &self.distances.is_symmetric())
            .field("greedy_start", &self.greedy_start)
            .field("suggestions", &self.suggestions)
            .finish_non_exhaustive()
    }
}

impl Objective<PermutationSpace> for Tsp {
    type Output = i64;

    fn evaluate(&self, tour: &[usize]) -> i64 {
        if self.has_fixed_edges(tour) { self.length(tour) } else { i64::MAX }
    }

    fn tracker(&self) -> Option<impl Tracker<PermutationSpace, i64>> {
        Some(tracker::TourTracker::new(self))
    }

    #[inline]
    fn construct(&self, _: &PermutationSpace, rng: &mut Rng) -> Option<Vec<usize>> {
        if self.greedy_start {
            let unjoined = || Paths::new(self.size(), self.distances.is_symmetric());
            let paths = self.fixed.clone().unwrap_or_else(unjoined);
            return Some(greedy::tour(paths, &self.distances, &self.neighbours, rng));
        }
        // A tour that the space draws would lack the fixed edges.
        let mut paths = self.fixed.as_ref()?.list();
        rng.shuffle(&mut paths);
        Some(paths.concat())
    }
}

impl Problem for Tsp {
    type Space = PermutationSpace;

    fn space(&self) -> PermutationSpace {
        PermutationSpace::new(self.size())
    }
}
