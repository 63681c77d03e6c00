//! The list of real functions.

use super::Landscape;
use super::frame::Layout::{self, Cube, Loose, MixedUnits, NearCorner, OnBounds};
use super::shapes::{self, Shape};
use Group::{IllConditioned, Moderate, Rugged, Separable, WeakStructure};

/// What makes a function hard. All but the separable ones are rotated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// A sum over the variables, smooth or rugged.
    Separable,
    /// Bowls, valleys and steps of moderate condition.
    Moderate,
    /// Axes of very different scales, and sharp ridges.
    IllConditioned,
    /// Many local optima over a global trend.
    Rugged,
    /// Local optima that say little about the global one.
    WeakStructure,
}

impl Group {
    /// The name in tables.
    pub fn name(self) -> &'static str {
        ["separable", "moderate", "ill-conditioned", "rugged", "weak structure"][self as usize]
    }
}

/// Every function, with those of a group together.
pub const LANDSCAPES: &[Landscape] = &[
    landscape("sphere", Separable, shapes::ellipsoid, 1.0, Cube(-100.0, 100.0)),
    landscape("axis-ellipsoid", Separable, shapes::ellipsoid, 1e5, Loose),
    landscape("axis-ripples", Separable, shapes::ripples, 4.0, MixedUnits),
    landscape("axis-chirp", Separable, shapes::chirp, 2.0, Cube(0.0, 500.0)),
    landscape("bowl-on-bounds", Moderate, shapes::ellipsoid, 100.0, OnBounds),
    landscape("lopsided", Moderate, shapes::lopsided, 10.0, NearCorner),
    landscape("winding-valley", Moderate, shapes::winding_valley, 60.0, Cube(-2.0, 3.0)),
    landscape("bananas", Moderate, shapes::bananas, 80.0, MixedUnits),
    landscape("stairs", Moderate, shapes::stairs, 20.0, Cube(-5.0, 5.0)),
    landscape("ellipsoid", IllConditioned, shapes::ellipsoid, 3e6, MixedUnits),
    landscape("cigar", IllConditioned, shapes::cigar, 5e5, Loose),
    landscape("quartic-disc", IllConditioned, shapes::quartic_disc, 1e5, Cube(-1.0, 1.0)),
    landscape("bent-ridge", IllConditioned, shapes::bent_ridge, 40.0, Cube(10.0, 30.0)),
    landscape("creases", IllConditioned, shapes::creases, 300.0, Cube(-5.0, 5.0)),
    landscape("pyramid", IllConditioned, shapes::pyramid, 100.0, Cube(0.0, 0.01)),
    landscape("ripples", Rugged, shapes::ripples, 4.0, Cube(-5.0, 5.0)),
    landscape("funnel", Rugged, shapes::funnel, 10.0, Cube(-30.0, 30.0)),
    landscape("zigzags", Rugged, shapes::zigzags, 10.0, MixedUnits),
    landscape("moats", Rugged, shapes::moats, 5.0, Cube(0.0, 1.0)),
    landscape("wells", WeakStructure, shapes::wells, 30.0, Cube(0.0, 10.0)),
    landscape("two-funnels", WeakStructure, shapes::two_funnels, 3.0, MixedUnits),
    landscape("beats", WeakStructure, shapes::beats, 3.0, Cube(-500.0, 500.0)),
    landscape("crater", WeakStructure, shapes::crater, 4.0, Cube(-1.0, 4.0)),
];

const fn landscape(
    name: &'static str,
    group: Group,
    shape: Shape,
    condition: f64,
    layout: Layout,
) -> Landscape {
    Landscape { name, group, shape, condition, layout }
}
