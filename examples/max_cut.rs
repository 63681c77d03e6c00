//! Max-cut, as a [`Model`] with a term for each edge.
//!
//! Split the vertices of a graph in two, so that the edges between the sides weigh the most.
//!
//! `cargo run --release --example max_cut -- G14.txt --time-limit 1`

mod support;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::{Choice, Limits};
use support::readers::{decimal, graph_file};
use support::{input, output};

/// Gives each vertex a side. An edge is its two ends and its weight.
fn cut(
    vertices: usize,
    edges: &[(usize, usize, i64)],
    args: &Args,
) -> Result<Outcome<[bool], Constrained<i64, i64>>, Failure> {
    let mut model = Model::new(BitstringSpace::new(vertices));
    for &(a, b, weight) in edges {
        model.soft("cut").term([a, b], move |sides| if sides[0] == sides[1] { 0 } else { weight });
    }
    let mut search = args.limits.apply(model.search(Hybrid::default()).maximize());
    if args.check_tracker {
        search = search.check_tracker();
    }
    Ok(search.run()?)
}

/// Cuts a graph in two. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// A graph: the numbers of vertices and edges, then each edge's two vertices (from 1) and
    /// weight [default: 100 vertices, 400 random edges]
    file: Option<PathBuf>,
    /// Compare each price that the model gives with a recount
    #[arg(long)]
    check_tracker: bool,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    limits: Limits,
}

fn solve(args: Args) -> Result<String, Failure> {
    let graph_file::Instance { vertices, edges, places } = match &args.file {
        Some(file) => args.choice.of(input::load(file, graph_file::read)?)?,
        None => {
            let mut rng = Rng::new(1);
            let edges = (0..400).map(|_| rng.pair(100)).map(|(a, b)| (a, b, 1)).collect();
            graph_file::Instance { vertices: 100, edges, places: 0 }
        }
    };
    let outcome = cut(vertices, &edges, &args)?;
    let sides = outcome.best();
    let weight = decimal::shown(outcome.cost().value(), places);
    let summary = output::summary(&outcome, &["cost"], |units| decimal::shown(units, places));
    let side = output::numbered((0..sides.len()).filter(|&vertex| sides[vertex] == sides[0]));
    Ok(format!("{summary}\n\ncut of weight {weight}, the side of vertex 1:\n{side}"))
}

fn main() -> ExitCode {
    output::finish(solve(Args::parse()))
}
