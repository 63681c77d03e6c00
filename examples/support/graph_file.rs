//! Reads a graph: the numbers of vertices and edges, then each edge's two vertices and weight.

use microbat::Result;
use microbat::problems::table::Table;

use super::numbers::Numbers;

#[derive(Debug, PartialEq)]
pub struct Instance {
    pub vertices: usize,
    /// The two ends, from 0, and the weight.
    pub edges: Vec<(usize, usize, i64)>,
}

pub fn read(text: &str) -> Result<Instance> {
    let table = Table::parse(text)?;
    let mut numbers = Numbers::new(&table)?;
    let vertices = numbers.whole("the number of vertices", 1..=1_000_000)?;
    let count = numbers.whole("the number of edges", 0..=30_000_000)? as usize;
    let widths = numbers.widths();
    let is_weighted = widths.len() != count || widths.iter().any(|&width| width != 2);
    let mut edges = Vec::new();
    for _ in 0..count {
        let a = numbers.whole("a vertex", 1..=vertices)? as usize - 1;
        let b = numbers.whole("a vertex", 1..=vertices)? as usize - 1;
        let range = -1_000_000_000..=1_000_000_000;
        edges.push((a, b, if is_weighted { numbers.whole("a weight", range)? } else { 1 }));
    }
    numbers.end().map(|()| Instance { vertices: vertices as usize, edges })
}
