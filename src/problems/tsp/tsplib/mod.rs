//! Reads the TSPLIB format (G. Reinelt, "TSPLIB 95").

mod fixed;
mod layout;
mod remarks;
mod steps;

use std::collections::BTreeMap;
use std::fmt::Display;

use self::fixed::FixedEdges;
use self::layout::{LAYOUTS, Layout};
use self::remarks::is_remark;
use super::distances::{
    Distances, MAX_CITIES, MAX_COORDINATE, MAX_MATRIX_CITIES, MAX_WEIGHT, Metric,
};
use super::paths::Paths;
use crate::problems::scanner::Scanner;
use crate::problems::square::Square;
use crate::problems::words::{is_blank, is_line_end, quoted};
use crate::{Error, Result};

/// What a file states.
pub(super) struct Instance {
    pub distances: Distances,
    /// What a matrix of decimals was multiplied by to make it whole, or else 1.
    pub steps_per_unit: f64,
    pub fixed: Option<Paths>,
    /// The first line that asks for distances that are not whole, if one does.
    pub not_whole: Option<Error>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Symmetric,
    Asymmetric,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// With so many coordinates for each city.
    Coordinates(Metric, usize),
    /// As `Coordinates`, but Euclidean and with no rounding.
    Exact(usize),
    Explicit,
}

const KINDS: &[(&str, Kind)] = &[("TSP", Kind::Symmetric), ("ATSP", Kind::Asymmetric)];

const SOURCES: &[(&str, Source)] = &[
    ("EUC_2D", Source::Coordinates(Metric::Rounded, 2)),
    ("EUC_3D", Source::Coordinates(Metric::Spatial, 3)),
    ("MAN_2D", Source::Coordinates(Metric::Manhattan, 2)),
    ("MAN_3D", Source::Coordinates(Metric::Manhattan, 3)),
    ("MAX_2D", Source::Coordinates(Metric::Maximum, 2)),
    ("MAX_3D", Source::Coordinates(Metric::Maximum, 3)),
    ("CEIL_2D", Source::Coordinates(Metric::Ceiling, 2)),
    ("CEIL_3D", Source::Coordinates(Metric::SpatialCeiling, 3)),
    ("FLOOR_2D", Source::Coordinates(Metric::Floor, 2)),
    ("FLOOR_3D", Source::Coordinates(Metric::Floor, 3)),
    ("EXACT_2D", Source::Exact(2)),
    ("EXACT_3D", Source::Exact(3)),
    ("ATT", Source::Coordinates(Metric::Att, 2)),
    ("GEO", Source::Coordinates(Metric::Geographic, 2)),
    ("EXPLICIT", Source::Explicit),
];

const COORDINATE_TYPES: &[(&str, Option<usize>)] =
    &[("TWOD_COORDS", Some(2)), ("THREED_COORDS", Some(3)), ("NO_COORDS", None)];

/// Whether `text` is meant as a TSPLIB file, and not as plain coordinates: one of its lines starts
/// with `NODE_COORD_` or `EDGE_WEIGHT_`.
#[inline]
pub fn is_tsplib(text: &str) -> bool {
    text.split(is_line_end).map(|line| line.trim_start_matches(is_blank)).any(|line| {
        let starts = |key: &str| line.get(..key.len()).is_some_and(|s| s.eq_ignore_ascii_case(key));
        starts("NODE_COORD_") || starts("EDGE_WEIGHT_")
    })
}

#[inline]
pub(super) fn read(text: &str) -> Result<Instance> {
    let mut reader = Reader {
        scanner: Scanner::new(text),
        seen: Vec::new(),
        kind: None,
        cities: None,
        source: None,
        layout: None,
        axes: None,
        distances: None,
        steps_per_unit: 1.0,
        fixed: FixedEdges::default(),
        not_whole: None,
    };
    loop {
        let key = reader.scanner.next_key();
        match reader.scanner.keyword() {
            Some(keyword) if !keyword.eq_ignore_ascii_case("EOF") => reader.entry(keyword, key)?,
            _ => return reader.finish(),
        }
    }
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    /// The keywords met so far, of those that may appear once.
    seen: Vec<String>,
    kind: Option<Kind>,
    cities: Option<usize>,
    source: Option<Source>,
    layout: Option<Layout>,
    /// How many coordinates NODE_COORD_TYPE gives a city.
    axes: Option<usize>,
    distances: Option<Distances>,
    steps_per_unit: f64,
    fixed: FixedEdges,
    not_whole: Option<Error>,
}

impl Reader<'_> {
    /// Reads what follows one keyword, the first word of `key`. An unknown one that is no remark is
    /// refused: it might change the problem.
    #[inline]
    fn entry(&mut self, written: &str, key: &str) -> Result<()> {
        let keyword = written.to_ascii_uppercase();
        if self.seen.contains(&keyword) {
            return Err(self.scanner.error(format!("{keyword} appears twice")));
        }
        match keyword.as_str() {
            "TYPE" => self.kind = Some(self.choice(&keyword, KINDS)?),
            "DIMENSION" => self.cities = Some(self.scanner.count(&keyword, MAX_CITIES)?),
            "EDGE_WEIGHT_TYPE" => {
                self.source = Some(self.choice(&keyword, SOURCES)?);
                if let Some(Source::Exact(_)) = self.source {
                    self.note_not_whole("an EXACT type keeps the decimals of distances");
                }
            }
            // LKH-3 rounds distances to multiples of 1 / SCALE. The problem stays the same.
            "SCALE" => {
                if self.scanner.count(&keyword, u32::MAX as usize)? > 1 {
                    self.note_not_whole("SCALE keeps the decimals of distances");
                }
            }
            "FIXED_EDGES_SECTION" => self.fixed = FixedEdges::read(&mut self.scanner)?,
            "EDGE_WEIGHT_FORMAT" => self.layout = self.choice(&keyword, LAYOUTS)?,
            "NODE_COORD_TYPE" => self.axes = self.choice(&keyword, COORDINATE_TYPES)?,
            "NODE_COORD_SECTION" => self.places()?,
            "DISPLAY_DATA_SECTION" => drop(self.coordinates(2)?),
            "EDGE_WEIGHT_SECTION" => self.distances = Some(self.matrix()?),
            _ if is_remark(&keyword, key) => {
                self.scanner.value();
                return Ok(());
            }
            _ => return Err(self.scanner.error(self.why_unexpected(written))),
        }
        self.seen.push(keyword);
        Ok(())
    }

    fn note_not_whole(&mut self, cause: impl Display) {
        if self.not_whole.is_none() {
            let cause = format!("{cause}; `Cities::parse` reads such a file");
            self.not_whole = Some(self.scanner.error(cause));
        }
    }

    fn why_unexpected(&self, word: &str) -> String {
        let shown = quoted(word);
        match (&self.distances, word.parse::<f64>()) {
            (Some(distances), Ok(_)) => {
                format!("{shown} is a number too many for DIMENSION {}", distances.cities())
            }
            (None, Ok(_)) => format!("expected a TSPLIB keyword, but found the number {shown}"),
            (_, Err(_)) => format!(
                "{shown} is not a supported TSPLIB keyword, and may change the problem; \
                 if it is only a remark, put COMMENT: before it"
            ),
        }
    }

    fn choice<T: Copy>(&mut self, keyword: &str, choices: &[(&str, T)]) -> Result<T> {
        let value = self.scanner.value();
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(value));
        chosen.map(|&(_, choice)| choice).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            let (value, names) = (quoted(value), names.join(", "));
            self.scanner.error(format!("{keyword} {value} is not supported; these are: {names}"))
        })
    }

    fn given<T>(&self, value: Option<T>, what: &str) -> Result<T> {
        value.ok_or_else(|| self.scanner.error(format!("{what} must come before this section")))
    }

    #[inline]
    fn places(&mut self) -> Result<()> {
        let (metric, axes) = match self.given(self.source, "EDGE_WEIGHT_TYPE")? {
            Source::Coordinates(metric, axes) => (metric, axes),
            Source::Exact(2) => (Metric::Rounded, 2),
            Source::Exact(axes) => (Metric::Spatial, axes),
            // Beside a matrix, coordinates only say where to draw the cities.
            Source::Explicit => return self.coordinates(self.axes.unwrap_or(2)).map(drop),
        };
        if let Some(stated) = self.axes.filter(|&stated| stated != axes) {
            return Err(self.scanner.error(format!(
                "NODE_COORD_TYPE gives a city {stated} coordinates, but EDGE_WEIGHT_TYPE needs {axes}"
            )));
        }
        self.distances = Some(Distances::from_coordinates(metric, &self.coordinates(axes)?));
        Ok(())
    }

    /// Reads a number and `axes` coordinates for each city, in any order of cities.
    #[inline]
    fn coordinates(&mut self, axes: usize) -> Result<Vec<[f64; 3]>> {
        let cities = self.given(self.cities, "DIMENSION")?;
        // A map, because a table of all cities would be sized on the header's word.
        let mut listed = BTreeMap::new();
        for entry in 1..=cities {
            let city = self.scanner.integer(format_args!("city {entry} of {cities}"))?;
            if !(1..=cities as i64).contains(&city) {
                let cause = format!("cities are numbered from 1 to {cities}, but this is {city}");
                return Err(self.scanner.error(cause));
            }
            let mut coordinates = [0.0; 3];
            for coordinate in &mut coordinates[..axes] {
                *coordinate = self.coordinate(city)?;
            }
            if listed.insert(city, coordinates).is_some() {
                return Err(self.scanner.error(format!("city {city} is listed twice")));
            }
        }
        Ok(listed.into_values().collect())
    }

    #[inline]
    fn coordinate(&mut self, city: i64) -> Result<f64> {
        let value = self.scanner.real(format_args!("a coordinate of city {city}"))?;
        if value.abs() > MAX_COORDINATE {
            let cause = format!("the coordinate {value:e} is beyond ±{MAX_COORDINATE:e}");
            return Err(self.scanner.error(cause));
        }
        Ok(value)
    }

    #[inline]
    fn matrix(&mut self) -> Result<Distances> {
        self.given(self.source.filter(|&s| s == Source::Explicit), "EDGE_WEIGHT_TYPE: EXPLICIT")?;
        let layout = self.given(self.layout, "the EDGE_WEIGHT_FORMAT of the matrix")?;
        let cities = self.given(self.cities, "DIMENSION")?;
        if cities > MAX_MATRIX_CITIES {
            let cause = format!("DIMENSION is {cities}, but a matrix may have {MAX_MATRIX_CITIES}");
            return Err(self.scanner.error(cause + " cities at most"));
        }
        if layout != Layout::Full && self.kind == Some(Kind::Asymmetric) {
            return Err(self.scanner.error("TYPE: ATSP needs EDGE_WEIGHT_FORMAT: FULL_MATRIX"));
        }
        let must_mirror = layout == Layout::Full && self.kind == Some(Kind::Symmetric);
        let mut listed = Vec::new();
        for from in 0..cities {
            for to in layout.columns(from, cities) {
                let weight = self.weight(from + 1, to + 1)?;
                if must_mirror && to < from && weight != listed[to * cities + from] {
                    let (from, to) = (from + 1, to + 1);
                    return Err(self.scanner.error(format!(
                        "the weights from {from} to {to} and back differ, which needs TYPE: ATSP"
                    )));
                }
                listed.push(weight);
            }
        }
        self.steps_per_unit = steps::per_unit(&listed);
        let in_steps = |weight: f64| (weight * self.steps_per_unit).round() as i64;
        let listed = listed.into_iter().map(in_steps).collect();
        Ok(Distances::from_matrix(Square::new(cities, layout.unfold(listed, cities))))
    }

    #[inline]
    fn weight(&mut self, from: usize, to: usize) -> Result<f64> {
        let weight = self.scanner.real(format_args!("the weight from {from} to {to}"))?;
        if from == to {
            return Ok(0.0);
        }
        if weight.abs() > MAX_WEIGHT as f64 {
            let cause = format!("the weight {weight:e} is beyond ±{MAX_WEIGHT:e}");
            return Err(self.scanner.error(cause));
        }
        if weight.fract() != 0.0 {
            self.note_not_whole(format_args!(
                "expected a whole number for the weight from {from} to {to}, but found `{weight:?}`"
            ));
        }
        Ok(weight)
    }

    #[inline]
    fn finish(mut self) -> Result<Instance> {
        let missing = match self.source {
            None => "EDGE_WEIGHT_TYPE",
            Some(Source::Explicit) => "EDGE_WEIGHT_SECTION",
            Some(Source::Coordinates(..) | Source::Exact(_)) => "NODE_COORD_SECTION",
        };
        let Some(mut distances) = self.distances else {
            return Err(self.scanner.error(format!("the text ends with no {missing}")));
        };
        if let Some(word) = self.scanner.word() {
            return Err(self.scanner.error(format!("{} comes after EOF", quoted(word))));
        }
        // A fixed edge of an ATSP has a direction, even if every weight is the same both ways.
        if let Distances::Matrix { symmetric, .. } = &mut distances {
            *symmetric &= self.kind != Some(Kind::Asymmetric) || self.fixed.is_empty();
        }
        let fixed = self.fixed.join(distances.cities(), distances.is_symmetric())?;
        let (steps_per_unit, not_whole) = (self.steps_per_unit, self.not_whole);
        Ok(Instance { distances, steps_per_unit, fixed, not_whole })
    }
}
