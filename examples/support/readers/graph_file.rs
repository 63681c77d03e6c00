//! Reads a graph: the numbers of vertices and edges, then each edge's two vertices and weight.

use microbat::Result;
use microbat::problems::table::Row;

use super::collection::Collection;
use super::decimal::{Decimal, MAX_TOTAL};
use super::numbers::captions::mentions;
use super::numbers::{self, Format, Numbers, Size};

const FORMAT: Format = Format::new([
    Size { what: "the number of vertices", labels: &["vertices", "nodes", "n"] },
    Size { what: "the number of edges", labels: &["edges", "m"] },
]);

#[derive(Debug, PartialEq)]
pub struct Instance {
    pub vertices: usize,
    /// The two ends, from 0, and the weight.
    pub edges: Vec<(usize, usize, i64)>,
    /// Weights count in the last of so many decimal places.
    pub places: u32,
}

#[derive(Clone, Copy)]
enum Column {
    Vertex,
    Weight,
    Id,
}

pub fn read(text: &str) -> Result<Collection<Instance>> {
    numbers::read(text, &FORMAT, instance)
}

fn instance(numbers: &mut Numbers) -> Result<Instance> {
    let [vertices, count] = numbers.header()?;
    let vertices = vertices.whole("the number of vertices", 1..=1_000_000)?;
    let count = count.whole("the number of edges", 0..=30_000_000)?;
    let columns = columns(numbers, count)?;
    let (mut ends, mut weights) = (Vec::new(), Vec::new());
    for _ in 0..count {
        let mut weight = Decimal::new("1", 1.0);
        for column in columns {
            match column {
                Column::Vertex => ends.push(numbers.whole("a vertex", 1..=vertices)? - 1),
                Column::Weight => weight = numbers.next("a weight")?.signed_amount("a weight")?,
                Column::Id => _ = numbers.next("an id")?,
            }
        }
        weights.push(weight);
    }
    let places = numbers.places_for(&weights, "the weights", MAX_TOTAL)?;
    let edges = ends.chunks(2).zip(weights);
    let edges = edges.map(|(ends, weight)| (ends[0], ends[1], weight.in_units(places) as i64));
    Ok(Instance { vertices, edges: edges.collect(), places })
}

/// What the numbers of each of the `count` edges mean.
fn columns(numbers: &Numbers, count: usize) -> Result<&'static [Column]> {
    use Column::{Id, Vertex, Weight};
    let widths = numbers.widths();
    let are_rows_of = |width| !widths.is_empty() && widths.iter().all(|&other| other == width);
    if widths.len() != count && (are_rows_of(2) || are_rows_of(3)) {
        let cause = format!("the header says {count} edges, but {} follow", widths.len());
        return Err(numbers.miscount(cause));
    }
    // A row that lacks its weight would take the next row's first vertex for it.
    if widths.len() == count
        && widths.iter().any(|&width| width >= 3)
        && let Some(row) = widths.iter().position(|&width| width < 3)
        && let Some(cell) = numbers.ahead().nth(widths[..row].iter().sum())
    {
        return Err(cell.error("this line ends before a weight, which other edges have".into()));
    }
    let is_weight = |heading: &str| mentions(heading, &["weight", "w", "cost", "value"]);
    let is_id = |heading: &str| ["id", "edge", "index"].contains(&heading.to_lowercase().as_str());
    let names_a_weight = |row: &Row| row.fields().len() == 3 && is_weight(row.field(2));
    if are_rows_of(2) && numbers.captions_at(0).first().is_some_and(names_a_weight) {
        return Err(numbers.error("the caption below names a weight, but no edge has one".into()));
    }
    Ok(match numbers.headings()[..] {
        _ if are_rows_of(2) => &[Vertex, Vertex],
        [first, _, _] if is_weight(first) => &[Weight, Vertex, Vertex],
        [_, second, _] if is_weight(second) => &[Vertex, Weight, Vertex],
        [first, _, last] if is_id(first) && !is_weight(last) => &[Id, Vertex, Vertex],
        [first, _, _, last] if is_id(first) && is_weight(last) => &[Id, Vertex, Vertex, Weight],
        _ => &[Vertex, Vertex, Weight],
    })
}
