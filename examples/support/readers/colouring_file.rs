//! Reads a DIMACS graph: `c` remarks, `p edge` with the numbers of vertices and edges, and `e` lines.

use microbat::problems::table::{Row, Table};
use microbat::{Error, Result};

use super::cell::whole;
use super::collection::Collection;

const NO_HEADER: &str = "a DIMACS graph must start with `p edge VERTICES EDGES`";

#[derive(Debug, PartialEq)]
pub struct Instance {
    pub vertices: usize,
    /// Each edge once, from 0 and with the lower end first. Loops are left out, as is the custom.
    pub edges: Vec<[usize; 2]>,
}

pub fn read(text: &str) -> Result<Collection<Instance>> {
    // A remark is free text, whose quotes and commas must not pass for a table's.
    let is_remark = |line: &&str| {
        let mut line = line.trim_start_matches([' ', '\t', '"', '\u{feff}']).chars();
        matches!(line.next(), Some('c' | 'C' | '%')) && !line.next().is_some_and(char::is_numeric)
    };
    let text = text.replace("\r\n", "\n");
    let lines = text.split(['\n', '\r']).map(|line| if is_remark(&line) { "" } else { line });
    let table = Table::parse(&Vec::from_iter(lines).join("\n"))?;
    let mut rows = Vec::from_iter(table.rows());
    let is_end_mark =
        |field: &str| ["EOF", "END", "0", "-1"].contains(&field.to_uppercase().as_str());
    rows.pop_if(|row| row.fields().all(is_end_mark));
    if rows.is_empty() {
        return Err(Error::parse(1, NO_HEADER));
    }
    let mut all = Collection::default();
    for graph in rows.chunk_by(|_, next| !is(next, "p")) {
        all.push(instance(graph[0], &graph[1..])?, None);
    }
    Ok(all)
}

fn is(row: &Row, kind: &str) -> bool {
    row.field(0).eq_ignore_ascii_case(kind)
}

fn instance(header: Row, rows: &[Row]) -> Result<Instance> {
    if !is(&header, "p") || header.fields().len() != 4 {
        return Err(Error::parse(header.line(), NO_HEADER));
    }
    let vertices = whole(header, 2, "the number of vertices", 1..=1_000_000)?;
    let count = whole(header, 3, "the number of edges", 0..=30_000_000)?;
    let mut edges = Vec::new();
    for &row in rows {
        if !is(&row, "e") || row.fields().len() != 3 {
            return Err(Error::parse(row.line(), "expected `e` and two vertices, with no weight"));
        }
        let [a, b] = [1, 2].map(|column| whole(row, column, "a vertex", 1..=vertices));
        let (a, b) = (a? - 1, b? - 1);
        edges.push([a.min(b), a.max(b)]);
    }
    let listed = edges.len();
    edges.sort_unstable();
    edges.dedup();
    // An edge may be listed from both ends, and counted so or not.
    if ![listed, edges.len(), 2 * edges.len()].contains(&count) {
        let cause = format!("the header says {count} edges, but {listed} follow");
        return Err(Error::parse(header.line(), cause));
    }
    edges.retain(|[a, b]| a != b);
    Ok(Instance { vertices, edges })
}
