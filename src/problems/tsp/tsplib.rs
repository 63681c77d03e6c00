//! Reads the TSPLIB format (G. Reinelt, "TSPLIB 95").

use std::collections::BTreeMap;
use std::ops::Range;

use super::distances::{
    Distances, MAX_CITIES, MAX_COORDINATE, MAX_MATRIX_CITIES, MAX_WEIGHT, Metric,
};
use crate::Result;
use crate::problems::scanner::{Scanner, quoted};
use crate::problems::square::Square;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Symmetric,
    Asymmetric,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Coordinates(Metric),
    Explicit,
}

/// Which entries of each row a file lists.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Full,
    Upper,
    Lower,
    UpperAndDiagonal,
    LowerAndDiagonal,
}

const KINDS: &[(&str, Kind)] = &[("TSP", Kind::Symmetric), ("ATSP", Kind::Asymmetric)];

const SOURCES: &[(&str, Source)] = &[
    ("EUC_2D", Source::Coordinates(Metric::Rounded)),
    ("CEIL_2D", Source::Coordinates(Metric::Ceiling)),
    ("ATT", Source::Coordinates(Metric::Att)),
    ("GEO", Source::Coordinates(Metric::Geographic)),
    ("EXPLICIT", Source::Explicit),
];

/// One triangle of a symmetric matrix by columns is the other triangle by rows.
const LAYOUTS: &[(&str, Option<Layout>)] = &[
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

const COORDINATE_TYPES: &[(&str, ())] = &[("TWOD_COORDS", ()), ("NO_COORDS", ())];

impl Layout {
    fn columns(self, row: usize, cities: usize) -> Range<usize> {
        match self {
            Self::Full => 0..cities,
            Self::Upper => row + 1..cities,
            Self::Lower => 0..row,
            Self::UpperAndDiagonal => row..cities,
            Self::LowerAndDiagonal => 0..row + 1,
        }
    }

    /// The whole matrix, from the entries that the file listed.
    fn unfold(self, listed: Vec<i64>, cities: usize) -> Vec<i64> {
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

pub(super) fn read(text: &str) -> Result<Distances> {
    let mut reader = Reader {
        scanner: Scanner::new(text),
        seen: Vec::new(),
        kind: None,
        cities: None,
        source: None,
        layout: None,
        distances: None,
    };
    while let Some(keyword) = reader.scanner.keyword() {
        if keyword.eq_ignore_ascii_case("EOF") {
            break;
        }
        reader.entry(keyword)?;
    }
    reader.finish()
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    /// The keywords met so far, of those that may appear once.
    seen: Vec<String>,
    kind: Option<Kind>,
    cities: Option<usize>,
    source: Option<Source>,
    layout: Option<Layout>,
    distances: Option<Distances>,
}

impl Reader<'_> {
    /// Reads what follows one keyword. An unknown one is refused: it might change the problem.
    fn entry(&mut self, written: &str) -> Result<()> {
        let keyword = written.to_ascii_uppercase();
        if self.seen.contains(&keyword) {
            return Err(self.scanner.error(format!("{keyword} appears twice")));
        }
        match keyword.as_str() {
            "NAME" | "COMMENT" | "DISPLAY_DATA_TYPE" => {
                self.scanner.value();
                return Ok(());
            }
            "TYPE" => self.kind = Some(self.choice(&keyword, KINDS)?),
            "DIMENSION" => self.cities = Some(self.scanner.count(&keyword, MAX_CITIES)?),
            "EDGE_WEIGHT_TYPE" => self.source = Some(self.choice(&keyword, SOURCES)?),
            "EDGE_WEIGHT_FORMAT" => self.layout = self.choice(&keyword, LAYOUTS)?,
            "NODE_COORD_TYPE" => self.choice(&keyword, COORDINATE_TYPES)?,
            "NODE_COORD_SECTION" => {
                let source = self.given(self.source, "EDGE_WEIGHT_TYPE")?;
                let coordinates = self.coordinates()?;
                // Beside a matrix, coordinates only say where to draw the cities.
                if let Source::Coordinates(metric) = source {
                    self.distances = Some(Distances::from_coordinates(metric, &coordinates));
                }
            }
            "DISPLAY_DATA_SECTION" => drop(self.coordinates()?),
            "EDGE_WEIGHT_SECTION" => self.distances = Some(self.matrix()?),
            _ => return Err(self.scanner.error(self.why_unexpected(written))),
        }
        self.seen.push(keyword);
        Ok(())
    }

    fn why_unexpected(&self, word: &str) -> String {
        let shown = quoted(word);
        match (&self.distances, word.parse::<f64>()) {
            (Some(distances), Ok(_)) => {
                format!("{shown} is a number too many for DIMENSION {}", distances.cities())
            }
            (None, Ok(_)) => format!("expected a TSPLIB keyword, but found the number {shown}"),
            (_, Err(_)) => format!("{shown} is not a supported TSPLIB keyword"),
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

    /// Reads a number and two coordinates for each city, in any order of cities.
    fn coordinates(&mut self) -> Result<Vec<[f64; 2]>> {
        let cities = self.given(self.cities, "DIMENSION")?;
        // A map, because a table of all cities would be sized on the header's word.
        let mut listed = BTreeMap::new();
        for entry in 1..=cities {
            let city = self.scanner.integer(format_args!("city {entry} of {cities}"))?;
            if !(1..=cities as i64).contains(&city) {
                let cause = format!("cities are numbered from 1 to {cities}, but this is {city}");
                return Err(self.scanner.error(cause));
            }
            if listed.insert(city, [self.coordinate(city)?, self.coordinate(city)?]).is_some() {
                return Err(self.scanner.error(format!("city {city} is listed twice")));
            }
        }
        Ok(listed.into_values().collect())
    }

    fn coordinate(&mut self, city: i64) -> Result<f64> {
        let value = self.scanner.real(format_args!("a coordinate of city {city}"))?;
        if value.abs() > MAX_COORDINATE {
            let cause = format!("the coordinate {value:e} is beyond ±{MAX_COORDINATE:e}");
            return Err(self.scanner.error(cause));
        }
        Ok(value)
    }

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
        Ok(Distances::from_matrix(Square::new(cities, layout.unfold(listed, cities))))
    }

    fn weight(&mut self, from: usize, to: usize) -> Result<i64> {
        let weight = self.scanner.integer(format_args!("the weight from {from} to {to}"))?;
        if from != to && weight.unsigned_abs() > MAX_WEIGHT {
            let cause = format!("the weight {weight} is beyond ±{MAX_WEIGHT:e}");
            return Err(self.scanner.error(cause));
        }
        Ok(weight)
    }

    fn finish(mut self) -> Result<Distances> {
        let missing = match self.source {
            None => "EDGE_WEIGHT_TYPE",
            Some(Source::Explicit) => "EDGE_WEIGHT_SECTION",
            Some(Source::Coordinates(_)) => "NODE_COORD_SECTION",
        };
        let Some(distances) = self.distances else {
            return Err(self.scanner.error(format!("the text ends with no {missing}")));
        };
        match self.scanner.word() {
            Some(word) => Err(self.scanner.error(format!("{} comes after EOF", quoted(word)))),
            None => Ok(distances),
        }
    }
}
