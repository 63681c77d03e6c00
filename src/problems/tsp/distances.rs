//! How far apart two cities are, by the rules of TSPLIB.

use crate::problems::square::Square;

// Together these limits keep the length of any tour, and any change to it, inside an `i64`.
pub(super) const MAX_CITIES: usize = 10_000_000;
pub(super) const MAX_COORDINATE: f64 = 1e11;
pub(super) const MAX_MATRIX_CITIES: usize = 10_000;
pub(super) const MAX_WEIGHT: u64 = 100_000_000_000_000;

/// The limit where lengths are true ones: far enough below the largest `f64` that none overflows.
pub(super) const MAX_TRUE_COORDINATE: f64 = 1e100;

/// Where a city is: in space, in the plane `z = 0`, or on the unit sphere. Cities that are near in a
/// straight line are near by every [`Metric`].
pub(super) type Place = [f64; 3];

/// A rule that turns the coordinates of two cities into a whole distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Metric {
    /// `EUC_2D`: Euclidean, to the nearest integer.
    Rounded,
    /// `CEIL_2D`: Euclidean, rounded up.
    Ceiling,
    /// `ATT`: Euclidean over the root of 10, rounded up.
    Att,
    /// `GEO`: kilometres over the globe, from a latitude and a longitude written as `DDD.MM`.
    Geographic,
    /// `EUC_3D`: Euclidean in space, to the nearest integer.
    Spatial,
    /// `CEIL_3D`: Euclidean in space, rounded up.
    SpatialCeiling,
    /// `FLOOR_2D` and `FLOOR_3D`: Euclidean, rounded down.
    Floor,
    /// `MAN_2D` and `MAN_3D`: the sum of the steps along the axes, to the nearest integer.
    Manhattan,
    /// `MAX_2D` and `MAX_3D`: the longest step along an axis, to the nearest integer.
    Maximum,
    /// The arc over a sphere, to the nearest integer, from a latitude and a longitude in degrees.
    Arc { radius: f64 },
}

/// The radius of TSPLIB's globe, in kilometres.
pub(super) const TSPLIB_EARTH_RADIUS: f64 = 6378.388;

impl Metric {
    fn place(self, [x, y, z]: [f64; 3]) -> Place {
        let [latitude, longitude] = match self {
            Self::Geographic => [x, y].map(radians),
            Self::Arc { .. } => [x, y].map(f64::to_radians),
            _ => return [x, y, z],
        };
        let (sin_latitude, cos_latitude) = libm::sincos(latitude);
        let (sin_longitude, cos_longitude) = libm::sincos(longitude);
        [cos_latitude * cos_longitude, cos_latitude * sin_longitude, sin_latitude]
    }

    #[inline(always)]
    fn between(&self, a: &Place, b: &Place) -> i64 {
        let (dx, dy) = (a[0] - b[0], a[1] - b[1]);
        let squared = dx * dx + dy * dy;
        match self {
            Self::Rounded => (squared.sqrt() + 0.5) as i64,
            Self::Ceiling => round_up(squared.sqrt()),
            Self::Att => round_up((squared / 10.0).sqrt()),
            _ => self.between_out_of_line(a, b),
        }
    }

    /// Kept apart, so that the common metrics stay small enough to be inlined.
    #[inline(never)]
    fn between_out_of_line(&self, a: &Place, b: &Place) -> i64 {
        match self {
            Self::Geographic => {
                let cosine = a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
                (TSPLIB_EARTH_RADIUS * libm::acos(cosine.clamp(-1.0, 1.0)) + 1.0) as i64
            }
            Self::SpatialCeiling => round_up(self.unrounded(a, b)),
            Self::Floor => self.unrounded(a, b) as i64,
            _ => (self.unrounded(a, b) + 0.5) as i64,
        }
    }

    pub fn unrounded(self, a: &Place, b: &Place) -> f64 {
        let [dx, dy, dz] = [0, 1, 2].map(|axis| (a[axis] - b[axis]).abs());
        let straight = || (dx * dx + dy * dy + dz * dz).sqrt();
        // From the chord, since a cosine cannot tell short arcs apart.
        let angle = || 2.0 * libm::asin((straight() / 2.0).min(1.0));
        match self {
            Self::Rounded | Self::Ceiling | Self::Floor => straight(),
            Self::Spatial | Self::SpatialCeiling => straight(),
            Self::Att => straight() / 10f64.sqrt(),
            Self::Manhattan => dx + dy + dz,
            Self::Maximum => dx.max(dy).max(dz),
            Self::Geographic => TSPLIB_EARTH_RADIUS * angle(),
            Self::Arc { radius } => radius * angle(),
        }
    }

    /// Where to draw a place: on the globe, at its longitude and latitude.
    pub fn on_a_map(self, &[x, y, z]: &Place) -> [f64; 2] {
        match self {
            Self::Geographic | Self::Arc { .. } => {
                [libm::atan2(y, x), libm::asin(z)].map(f64::to_degrees)
            }
            _ => [x, y],
        }
    }

    /// The places of cities that have two or three coordinates each.
    pub fn places<const N: usize>(self, coordinates: &[[f64; N]]) -> Vec<Place> {
        let padded = |at: &[f64; N]| [0, 1, 2].map(|axis| at.get(axis).copied().unwrap_or(0.0));
        coordinates.iter().map(|at| self.place(padded(at))).collect()
    }
}

#[expect(clippy::approx_constant, reason = "the published lengths rest on this short pi")]
fn radians(degrees_and_minutes: f64) -> f64 {
    3.141592 * (degrees_and_minutes.trunc() + 5.0 * degrees_and_minutes.fract() / 3.0) / 180.0
}

/// `f64::ceil` is a library call on plain x86-64.
#[inline]
fn round_up(length: f64) -> i64 {
    let whole = length as i64;
    whole + i64::from((whole as f64) < length)
}

/// The distances of an instance: worked out when asked for, or looked up.
#[derive(Clone)]
pub(super) enum Distances {
    Places { metric: Metric, places: Vec<Place> },
    Matrix { weights: Square, symmetric: bool },
}

impl Distances {
    pub fn from_coordinates<const N: usize>(metric: Metric, coordinates: &[[f64; N]]) -> Self {
        Self::Places { metric, places: metric.places(coordinates) }
    }

    /// The diagonal of `weights` is never used.
    pub fn from_matrix(weights: Square) -> Self {
        Self::Matrix { symmetric: weights.is_symmetric(), weights }
    }

    pub fn coordinates(&self) -> Option<Vec<[f64; 2]>> {
        let Self::Places { metric, places } = self else { return None };
        Some(places.iter().map(|place| metric.on_a_map(place)).collect())
    }

    pub fn cities(&self) -> usize {
        match self {
            Self::Places { places, .. } => places.len(),
            Self::Matrix { weights, .. } => weights.size(),
        }
    }

    #[inline]
    pub fn is_symmetric(&self) -> bool {
        !matches!(self, Self::Matrix { symmetric: false, .. })
    }

    /// The distance between two different cities.
    #[inline(always)]
    pub fn between(&self, from: usize, to: usize) -> i64 {
        match self {
            Self::Places { metric, places } => metric.between(&places[from], &places[to]),
            Self::Matrix { weights, .. } => weights.at(from, to),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn distance(metric: Metric, a: [f64; 2], b: [f64; 2]) -> i64 {
        Distances::from_coordinates(metric, &[a, b]).between(0, 1)
    }

    #[test]
    fn each_plane_metric_rounds_its_own_way() {
        let from_origin = |metric| {
            [[3.0, 4.0], [1.0, 1.0], [2.5, 0.0], [30.0, 10.0], [0.0, 0.0]]
                .map(|to| distance(metric, [0.0, 0.0], to))
        };
        assert_eq!(from_origin(Metric::Rounded), [5, 1, 3, 32, 0]);
        assert_eq!(from_origin(Metric::Ceiling), [5, 2, 3, 32, 0]);
        assert_eq!(from_origin(Metric::Att), [2, 1, 1, 10, 0]);
    }

    #[test]
    fn a_map_has_the_longitude_first() {
        let mapped = |metric| Distances::from_coordinates(metric, &[[48.30, -2.15]]).coordinates();
        assert_eq!(mapped(Metric::Att), Some(vec![[48.30, -2.15]]));
        let [east, north] = mapped(Metric::Geographic).unwrap()[0];
        assert!((east + 2.25).abs() < 1e-4 && (north - 48.5).abs() < 1e-4);
    }

    #[test]
    fn the_globe_is_measured_in_degrees_and_minutes() {
        // A degree of a great circle is 111.32 km, and the rule adds 1 before it truncates.
        assert_eq!(distance(Metric::Geographic, [0.0, 0.0], [0.0, 1.0]), 112);
        assert_eq!(distance(Metric::Geographic, [-0.30, 7.0], [0.30, 7.0]), 112);
        assert_eq!(distance(Metric::Geographic, [0.0, 179.0], [0.0, -179.0]), 223);
        assert_eq!(distance(Metric::Geographic, [48.51, 2.21], [48.51, 2.21]), 1);
    }

    #[test]
    fn the_longest_tour_fits_its_type_with_room_for_a_move() {
        let far = MAX_COORDINATE;
        let longest = distance(Metric::Ceiling, [-far, -far], [far, far]);
        assert!(longest.checked_mul(3 * MAX_CITIES as i64).is_some());
        let corners = Distances::from_coordinates(Metric::Manhattan, &[[-far; 3], [far; 3]]);
        assert!(corners.between(0, 1).checked_mul(MAX_CITIES as i64 + 8).is_some());
        assert!((MAX_WEIGHT as i64).checked_mul(3 * MAX_MATRIX_CITIES as i64).is_some());
    }
}
