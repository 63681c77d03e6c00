//! Max-cut, as a custom [`Problem`] with a tracker that keeps the gain of every single move.
//!
//! Split the vertices of a graph in two, so that the edges between the sides weigh the most.
//!
//! `cargo run --release --example max_cut -- G14.txt --time-limit 1`

#[path = "support/graph_file.rs"]
mod graph_file;
#[path = "support/instance.rs"]
mod instance;
#[path = "support/numbers.rs"]
mod numbers;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;

/// Cuts a graph in two. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// A graph: the numbers of vertices and edges, then each edge's two vertices (from 1) and
    /// weight [default: 100 vertices, 400 random edges]
    file: Option<PathBuf>,
    /// Compare each price that the tracker gives with a recount
    #[arg(long)]
    check_tracker: bool,
    #[command(flatten)]
    limits: instance::Limits,
}

struct Graph {
    /// For each vertex, the far end and the weight of each of its edges.
    edges: Vec<Vec<(usize, i64)>>,
}

impl Graph {
    fn new(vertices: usize, list: Vec<(usize, usize, i64)>) -> Self {
        let mut edges = vec![Vec::new(); vertices];
        // A loop is never cut.
        for (a, b, weight) in list.into_iter().filter(|(a, b, _)| a != b) {
            edges[a].push((b, weight));
            edges[b].push((a, weight));
        }
        Self { edges }
    }

    /// The edges of `vertex`, each with what the cut gains if `vertex` alone changes sides.
    fn gains(&self, sides: &[bool], vertex: usize) -> impl Iterator<Item = (usize, i64)> {
        self.edges[vertex].iter().map(move |&(other, weight)| {
            (other, if sides[other] == sides[vertex] { weight } else { -weight })
        })
    }

    fn random(rng: &mut Rng) -> Self {
        Self::new(100, (0..400).map(|_| rng.pair(100)).map(|(a, b)| (a, b, 1)).collect())
    }
}

impl Objective<BitstringSpace> for Graph {
    type Output = i64;

    fn evaluate(&self, sides: &[bool]) -> i64 {
        let one_side = self.edges.iter().zip(sides).filter(|&(_, &side)| side);
        let leaving = one_side.flat_map(|(edges, _)| edges).filter(|&&(other, _)| !sides[other]);
        leaving.map(|&(_, weight)| weight).sum()
    }

    fn tracker(&self) -> Option<impl Tracker<BitstringSpace, i64>> {
        Some(Gains { graph: self, of_vertex: Vec::new() })
    }
}

impl Problem for Graph {
    type Space = BitstringSpace;

    fn space(&self) -> BitstringSpace {
        BitstringSpace::new(self.edges.len())
    }

    fn direction(&self) -> Direction {
        Direction::Maximize
    }
}

/// Knows what the cut gains if any one vertex changes sides, so that pricing that is a look-up.
struct Gains<'a> {
    graph: &'a Graph,
    of_vertex: Vec<i64>,
}

impl Tracker<BitstringSpace, i64> for Gains<'_> {
    fn reset(&mut self, sides: &[bool]) {
        let gain = |vertex| self.graph.gains(sides, vertex).map(|(_, gain)| gain).sum::<i64>();
        self.of_vertex = (0..sides.len()).map(gain).collect();
    }

    /// Moves of several vertices are declined, so the walk draws another.
    fn peek(&mut self, _: &[bool], cut: &i64, flips: &Flips) -> Option<i64> {
        let &[vertex] = flips.bits() else { return None };
        Some(cut + self.of_vertex[vertex])
    }

    fn commit(&mut self, sides: &[bool], flips: &Flips) {
        let vertex = flips.bits()[0];
        self.of_vertex[vertex] *= -1;
        for (other, gain) in self.graph.gains(sides, vertex) {
            self.of_vertex[other] -= 2 * gain;
        }
    }
}

fn solve(args: Args) -> Result<String, Failure> {
    let graph = match &args.file {
        Some(file) => {
            let graph_file::Instance { vertices, edges } = instance::load(file, graph_file::read)?;
            Graph::new(vertices, edges)
        }
        None => Graph::random(&mut Rng::new(1)),
    };
    let search = args.limits.apply(graph.search(Hybrid::default()));
    let outcome = if args.check_tracker { search.check_tracker() } else { search }.run()?;
    let sides = outcome.best();
    let side = instance::numbered((0..sides.len()).filter(|&vertex| sides[vertex] == sides[0]));
    Ok(format!("{outcome}\n\ncut of weight {}, the side of vertex 1:\n{side}", outcome.cost()))
}

fn main() -> ExitCode {
    instance::finish(solve(Args::parse()))
}
