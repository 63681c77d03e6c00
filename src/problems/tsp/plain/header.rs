//! What the names in a header say about its columns.

use crate::problems::table::Row;
use crate::problems::words::{is_one_of, quoted};
use crate::{Error, Result};

#[rustfmt::skip]
const UNITS: &[&str] = &[
    "cm", "deg", "degrees", "ft", "km", "m", "meters", "metres", "mi", "miles", "mm", "px", "°",
];

/// Words that may stand beside the letter of an axis, longest first.
const FILLERS: &[&str] = &["coordinates", "coordinate", "position", "coords", "coord", "pos"];

#[derive(Clone, Copy, PartialEq)]
enum Axis {
    X,
    Y,
    Z,
    Latitude,
    Longitude,
}

impl Axis {
    #[inline]
    fn named(name: &str) -> Option<Self> {
        let name = name.split(['(', '[']).next()?.to_lowercase();
        let words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !UNITS.contains(word));
        let on_the_globe = words.clone().find_map(|word| match word {
            "lat" | "latitude" => Some(Self::Latitude),
            "lon" | "lng" | "long" | "longitude" => Some(Self::Longitude),
            _ => None,
        });
        let bare = FILLERS.iter().fold(String::from_iter(words), |s, word| s.replace(word, ""));
        match bare.as_str() {
            "x" | "easting" => Some(Self::X),
            "y" | "northing" => Some(Self::Y),
            "z" => Some(Self::Z),
            _ => on_the_globe,
        }
    }
}

/// A row that names the coordinates.
pub struct Header {
    pub line: usize,
    pub width: usize,
    /// The columns of x, y and perhaps z; or of the latitude and the longitude.
    pub axes: Vec<usize>,
    pub on_the_globe: bool,
    /// The column that is called `name`, `city` or the like.
    pub names: Option<usize>,
}

impl Header {
    /// Where spaces part the fields, a unit in brackets is no column of its own.
    #[inline]
    pub fn read(row: Row, is_spaced: bool) -> Result<Option<Self>> {
        let names = row.fields().filter(|name| !(is_spaced && name.starts_with(['(', '['])));
        let named = Vec::from_iter(names.clone().map(Axis::named));
        let column = |axis| named.iter().position(|&other| other == Some(axis));
        let plane = column(Axis::X).zip(column(Axis::Y));
        let Some((first, second)) = plane.or(column(Axis::Latitude).zip(column(Axis::Longitude)))
        else {
            return Ok(None);
        };
        let axes = Vec::from_iter([first, second].into_iter().chain(plane.and(column(Axis::Z))));
        let is_twin = |at: usize| axes.iter().any(|&axis| axis != at && named[axis] == named[at]);
        if let Some((_, twin)) = names.clone().enumerate().find(|&(at, _)| is_twin(at)) {
            let cause = format!("{} is a second column for one coordinate; keep one", quoted(twin));
            return Err(Error::parse(row.line(), cause));
        }
        let is_name = |name: &str| is_one_of(name, &["name", "city", "label"]);
        let (width, names) = (named.len(), names.clone().position(is_name));
        Ok(Some(Self { line: row.line(), width, axes, on_the_globe: plane.is_none(), names }))
    }

    /// Whether `row` gives the unit of each coordinate.
    #[inline]
    pub fn has_units_in(&self, row: Row) -> bool {
        self.axes
            .iter()
            .all(|&column| UNITS.contains(&row.field(column).trim_matches(['(', ')', '[', ']'])))
    }
}
