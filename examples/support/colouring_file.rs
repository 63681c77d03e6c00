//! Reads a DIMACS graph: `c` remarks, `p edge` with the numbers of vertices and edges, and `e` lines.

use std::ops::RangeInclusive;

use microbat::problems::table::{Row, Table};
use microbat::{Error, Result};

#[derive(Debug, PartialEq)]
pub struct Instance {
    pub vertices: usize,
    /// Each edge once, from 0 and with the lower end first. Loops are left out, as is the custom.
    pub edges: Vec<[usize; 2]>,
}

pub fn read(text: &str) -> Result<Instance> {
    // A remark is free text, whose quotes and commas must not pass for a table's.
    let is_remark = |line: &&str| {
        let mut line = line.trim_start_matches([' ', '\t', '"', '\u{feff}']).chars();
        matches!(line.next(), Some('c' | 'C' | '%')) && !line.next().is_some_and(char::is_numeric)
    };
    let text = text.replace("\r\n", "\n");
    let lines = text.split(['\n', '\r']).map(|line| if is_remark(&line) { "" } else { line });
    let table = Table::parse(&Vec::from_iter(lines).join("\n"))?;
    let mut rows = table.rows();
    let is = |row: &Row, kind| row.field(0).eq_ignore_ascii_case(kind);
    let Some(header) = rows.next().filter(|row| is(row, "p") && row.fields().len() == 4) else {
        let line = table.rows().next().map_or(1, Row::line);
        return Err(Error::parse(line, "a DIMACS graph must start with `p edge VERTICES EDGES`"));
    };
    let vertices = whole(header, 2, "the number of vertices", 1..=1_000_000)?;
    let count = whole(header, 3, "the number of edges", 0..=30_000_000)?;
    let mut edges = Vec::new();
    for row in rows {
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

fn whole(row: Row, column: usize, what: &str, range: RangeInclusive<usize>) -> Result<usize> {
    let (number, (low, high)) = (row.number(column, what)?, range.into_inner());
    if number.fract() != 0.0 || !(low as f64..=high as f64).contains(&number) {
        let cause = format!("{what} is {number}, but must be a whole number from {low} to {high}");
        return Err(Error::parse(row.line(), cause));
    }
    Ok(number as usize)
}
