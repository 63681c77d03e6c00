//! Cities whose tours have their true lengths.

use std::fmt;

use super::distances::{Distances, MAX_TRUE_COORDINATE, Metric, Place, TSPLIB_EARTH_RADIUS};
use super::paths::Paths;
use super::tracker::TourTracker;
use super::{Tsp, check_coordinates, is_tsplib, plain, tsplib};
use crate::{Objective, PermutationMove, PermutationSpace, Problem, Result, Rng, Tracker};

/// Cities at any scale, as a [`Problem`] that costs the true length of a tour, an `f64`.
///
/// It is searched as a [`Tsp`] is. Lengths are summed in whole steps, so that a tracked cost never
/// drifts. A step is under 10^-11 of the cities' extent if there are 1,000 of them, and grows in
/// proportion to their number.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::tsp::Cities;
///
/// let cities = Cities::parse("name;x;y\nA;0;0\nB;0,25;0,25\nC;0,25;0\nD;0;0,25")?;
/// assert_eq!(cities.name(1), Some("B"));
/// assert_eq!(cities.search(Hybrid::default()).run()?.cost(), 1.0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone)]
pub struct Cities {
    /// The same cities, with distances in steps.
    scaled: Tsp,
    /// How many steps make a length of 1: a power of two, or of ten for a matrix of decimals.
    steps_per_unit: f64,
    coordinates: Vec<[f64; 2]>,
    /// One for each city, or none.
    names: Vec<String>,
}

impl Cities {
    /// Cities in the plane.
    ///
    /// # Errors
    /// [`Error::Setting`](crate::Error::Setting) unless there are from 1 to 10 million cities,
    /// all within ±10^100.
    #[inline]
    pub fn new(coordinates: &[[f64; 2]]) -> Result<Self> {
        check_coordinates(coordinates, MAX_TRUE_COORDINATE)?;
        Ok(Self::at(Metric::Rounded, Metric::Rounded.places(coordinates), None))
    }

    /// Reads a row for each city from a [table](crate::problems::table), with or without a count,
    /// a header, and names or ids. Cities are numbered in the order of their rows.
    ///
    /// A header may name the columns `x`, `y` and perhaps `z`, or `latitude` and `longitude` in
    /// degrees, which gives kilometres over the globe. Its other columns are passed over.
    ///
    /// A [TSPLIB text](is_tsplib) is read too, as by [`Tsp::from_tsplib`], but its distances are not
    /// rounded and its matrix may have decimals. A tour that lacks a fixed edge costs infinity.
    ///
    /// # Errors
    /// [`Error::Parse`](crate::Error::Parse), with the line and the cause, if the text is damaged,
    /// does not show which columns are the coordinates, or is past the limits of [`new`](Self::new).
    #[inline]
    pub fn parse(text: &str) -> Result<Self> {
        if !is_tsplib(text) {
            let plain::Listing { metric, coordinates, names } = plain::read(text)?;
            return Ok(Self { names, ..Self::at(metric, metric.places(&coordinates), None) });
        }
        let tsplib::Instance { distances, steps_per_unit, fixed, .. } = tsplib::read(text)?;
        Ok(match distances {
            Distances::Places { metric, places } => Self::at(metric, places, fixed),
            matrix => Self {
                scaled: Tsp::new(matrix, fixed),
                steps_per_unit,
                coordinates: Vec::new(),
                names: Vec::new(),
            },
        })
    }

    fn at(metric: Metric, mut places: Vec<Place>, fixed: Option<Paths>) -> Self {
        let coordinates = places.iter().map(|place| metric.on_a_map(place)).collect();
        let (metric, step) = scale(metric, &mut places);
        let scaled = Tsp::new(Distances::Places { metric, places }, fixed);
        Self { scaled, steps_per_unit: 1.0 / step, coordinates, names: Vec::new() }
    }

    /// As [`Tsp::greedy_start`].
    #[must_use]
    pub fn greedy_start(self, greedy_start: bool) -> Self {
        Self { scaled: self.scaled.greedy_start(greedy_start), ..self }
    }

    /// As [`Tsp::suggestions`].
    #[must_use]
    pub fn suggestions(self, suggestions: bool) -> Self {
        Self { scaled: self.scaled.suggestions(suggestions), ..self }
    }

    /// The number of cities.
    pub fn size(&self) -> usize {
        self.scaled.size()
    }

    /// The name or id that the text gave a city, if any.
    pub fn name(&self, city: usize) -> Option<&str> {
        self.names.get(city).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// Where to draw each city: its `x` and `y`, or its longitude and latitude. A matrix gives none.
    pub fn coordinates(&self) -> &[[f64; 2]] {
        &self.coordinates
    }

    /// The distance between two cities.
    ///
    /// # Panics
    /// If either is not below [`size`](Self::size).
    pub fn distance(&self, from: usize, to: usize) -> f64 {
        self.scaled.distance(from, to) as f64 / self.steps_per_unit
    }

    /// The length of a tour, with the edge from its last city back to its first.
    ///
    /// # Panics
    /// If a city is not below [`size`](Self::size).
    pub fn length(&self, tour: &[usize]) -> f64 {
        self.scaled.length(tour) as f64 / self.steps_per_unit
    }
}

/// Makes `places` count in steps. Gives the metric that then applies, and the length of a step.
fn scale(metric: Metric, places: &mut [Place]) -> (Metric, f64) {
    let cities = places.len();
    let over_a_sphere = |radius: f64| {
        let step = finest_step(radius * std::f64::consts::PI, cities);
        (Metric::Arc { radius: radius / step }, step)
    };
    let (metric, shrink) = match metric {
        Metric::Geographic => return over_a_sphere(TSPLIB_EARTH_RADIUS),
        Metric::Arc { radius } => return over_a_sphere(radius),
        Metric::Att => (Metric::Rounded, 10f64.sqrt()),
        Metric::Ceiling => (Metric::Rounded, 1.0),
        Metric::SpatialCeiling | Metric::Floor => (Metric::Spatial, 1.0),
        other => (other, 1.0),
    };
    let corner = |pick: fn(f64, f64) -> f64| {
        [0, 1, 2].map(|axis| places.iter().map(|place| place[axis]).fold(places[0][axis], pick))
    };
    let (low, high) = (corner(f64::min), corner(f64::max));
    let step = finest_step(Metric::Manhattan.unrounded(&low, &high), cities);
    for place in places {
        *place = [0, 1, 2].map(|axis| (place[axis] - low[axis]) / step / shrink);
    }
    (metric, step)
}

/// The least power of two in which every tour has a length that an `f64` holds exactly.
fn finest_step(longest_edge: f64, cities: usize) -> f64 {
    let (_, exponent) = libm::frexp(longest_edge * cities as f64);
    libm::scalbn(1.0, (exponent - 52).max(f64::MIN_EXP))
}

impl fmt::Debug for Cities {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cities").field("size", &self.size()).finish_non_exhaustive()
    }
}

impl Objective<PermutationSpace> for Cities {
    type Output = f64;

    fn evaluate(&self, tour: &[usize]) -> f64 {
        if self.scaled.has_fixed_edges(tour) { self.length(tour) } else { f64::INFINITY }
    }

    fn tracker(&self) -> Option<impl Tracker<PermutationSpace, f64>> {
        Some(LengthTracker { cities: self, steps: TourTracker::new(&self.scaled), length: 0 })
    }

    #[inline]
    fn construct(&self, space: &PermutationSpace, rng: &mut Rng) -> Option<Vec<usize>> {
        self.scaled.construct(space, rng)
    }
}

impl Problem for Cities {
    type Space = PermutationSpace;

    fn space(&self) -> PermutationSpace {
        self.scaled.space()
    }
}

/// Prices a move in steps, and reports it as a length.
struct LengthTracker<'a> {
    cities: &'a Cities,
    steps: TourTracker<'a>,
    /// The tour's length in steps, which never drifts as a sum of floats would.
    length: i64,
}

impl Tracker<PermutationSpace, f64> for LengthTracker<'_> {
    #[inline]
    fn peek(&mut self, tour: &[usize], _: &f64, change: &PermutationMove) -> Option<f64> {
        Some(self.steps.peek(tour, &self.length, change)? as f64 / self.cities.steps_per_unit)
    }

    fn reset(&mut self, tour: &[usize]) {
        self.steps.reset(tour);
        self.length = self.cities.scaled.length(tour);
    }

    #[inline]
    fn commit(&mut self, tour: &[usize], change: &PermutationMove) {
        if let Some(length) = self.steps.peek(tour, &self.length, change) {
            self.length = length;
        }
        self.steps.commit(tour, change);
    }

    #[inline]
    fn suggest(&mut self, tour: &[usize], change: &mut PermutationMove, rng: &mut Rng) -> bool {
        self.steps.suggest(tour, change, rng)
    }
}
