//! Reads the edges that every tour must take.

use crate::problems::scanner::Scanner;
use crate::problems::tsp::paths::Paths;
use crate::{Error, Result};

/// The line of each edge, and its cities as the file numbers them.
#[derive(Default)]
pub struct FixedEdges(Vec<(usize, [i64; 2])>);

impl FixedEdges {
    /// Reads pairs of cities up to a `-1`, the next keyword or the end of the text.
    pub fn read(scanner: &mut Scanner) -> Result<Self> {
        let mut edges = Vec::new();
        while scanner.clone().word().is_some_and(|word| !word.starts_with(char::is_alphabetic)) {
            let from = scanner.integer("the first city of a fixed edge")?;
            if from == -1 {
                if scanner.clone().word() == Some("-1") {
                    scanner.word();
                }
                break;
            }
            let to = scanner.integer("the second city of a fixed edge")?;
            edges.push((scanner.line(), [from, to]));
        }
        Ok(Self(edges))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The paths that the edges make, if there are any.
    pub fn join(self, cities: usize, symmetric: bool) -> Result<Option<Paths>> {
        if self.is_empty() {
            return Ok(None);
        }
        let mut paths = Paths::new(cities, symmetric);
        for (line, ends @ [first, second]) in self.0 {
            let error =
                |fault| Error::parse(line, format!("the fixed edge {first} {second} {fault}"));
            if !ends.iter().all(|city| (1..=cities as i64).contains(city)) {
                return Err(error(format!("must join cities from 1 to {cities}")));
            }
            let [from, to] = ends.map(|city| city as usize - 1);
            if !(paths.has(from, to) || paths.is_closed_by(from, to) || paths.join(from, to)) {
                return Err(error("makes a fork or a short cycle, which no tour has".into()));
            }
        }
        Ok(Some(paths))
    }
}
