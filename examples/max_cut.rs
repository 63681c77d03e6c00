//! Max-cut, as a [`Model`] with a term for each edge.
//!
//! Split the vertices of a graph in two, so that the edges between the sides weigh the most.
//!
//! `cargo run --release --example max_cut -- G14.txt --time-limit 1`

#[path = "support/cell.rs"]
mod cell;
#[path = "support/collection.rs"]
mod collection;
#[path = "support/decimal.rs"]
mod decimal;
#[path = "support/graph_file.rs"]
mod graph_file;
#[path = "support/instance.rs"]
mod instance;
#[path = "support/numbers/mod.rs"]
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
    /// Compare each price that the model gives with a recount
    #[arg(long)]
    check_tracker: bool,
    #[command(flatten)]
    choice: collection::Choice,
    #[command(flatten)]
    limits: instance::Limits,
}

fn solve(args: Args) -> Result<String, Failure> {
    let graph_file::Instance { vertices, edges, places } = match &args.file {
        Some(file) => args.choice.of(instance::load(file, graph_file::read)?)?,
        None => {
            let mut rng = Rng::new(1);
            let edges = (0..400).map(|_| rng.pair(100)).map(|(a, b)| (a, b, 1)).collect();
            graph_file::Instance { vertices: 100, edges, places: 0 }
        }
    };
    let mut model = Model::new(BitstringSpace::new(vertices));
    for (a, b, weight) in edges {
        model.soft("cut").term([a, b], move |sides| if sides[0] == sides[1] { 0 } else { weight });
    }
    let search = args.limits.apply(model.search(Hybrid::default()).maximize());
    let outcome = if args.check_tracker { search.check_tracker() } else { search }.run()?;
    let (sides, cut) = (outcome.best(), decimal::shown(outcome.cost().value(), places));
    let summary = instance::summary(&outcome, &["cost"], |units| decimal::shown(units, places));
    let side = instance::numbered((0..sides.len()).filter(|&vertex| sides[vertex] == sides[0]));
    Ok(format!("{summary}\n\ncut of weight {cut}, the side of vertex 1:\n{side}"))
}

fn main() -> ExitCode {
    instance::finish(solve(Args::parse()))
}
