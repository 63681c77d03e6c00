//! Graph colouring, as a [`Model`] with a term for each edge.
//!
//! Colour the vertices so that no edge joins two of one colour. How few colours will do?
//!
//! `cargo run --release --example colouring -- DSJC250.5.col --time-limit 1`

#[path = "support/cell.rs"]
mod cell;
#[path = "support/collection.rs"]
mod collection;
#[path = "support/colouring_file.rs"]
mod colouring_file;
#[path = "support/decimal.rs"]
mod decimal;
#[path = "support/instance.rs"]
mod instance;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use colouring_file::Instance;
use microbat::Failure;
use microbat::prelude::*;

/// Colours a graph with ever fewer colours, until a search fails. The limits are for each search.
#[derive(Parser)]
struct Args {
    /// A DIMACS graph
    file: PathBuf,
    /// Try only this many colours
    #[arg(long, value_parser = clap::value_parser!(i64).range(1..=1_000_000))]
    colours: Option<i64>,
    #[command(flatten)]
    choice: collection::Choice,
    #[command(flatten)]
    limits: instance::Limits,
}

fn rules(graph: &Instance, colours: i64) -> Model<'static, IntegerSpace> {
    let space = IntegerSpace::new(vec![0..=colours - 1; graph.vertices]);
    let mut model = Model::new(space.categorical(0..graph.vertices));
    for &edge in &graph.edges {
        model.hard("edges").term(edge, |ends| i64::from(ends[0] == ends[1]));
    }
    model
}

/// Gives each vertex in turn the first colour that no neighbour has yet.
fn first_fit(graph: &Instance) -> Vec<i64> {
    let (mut taken, mut colours) = (vec![Vec::new(); graph.vertices], Vec::new());
    let mut edges = graph.edges.iter().peekable();
    for vertex in 0..graph.vertices {
        taken[vertex].sort_unstable();
        colours
            .push(taken[vertex].iter().fold(0, |free, &colour| free + i64::from(colour == free)));
        while let Some(&[_, later]) = edges.next_if(|edge| edge[0] == vertex) {
            taken[later].push(colours[vertex]);
        }
    }
    colours
}

fn solve(args: Args) -> Result<String, Failure> {
    let graph = args.choice.of(instance::load(&args.file, colouring_file::read)?)?;
    let count = |colours: &[i64]| colours.iter().max().map_or(0, |last| last + 1);
    let (mut best, mut report) = (first_fit(&graph), String::new());
    while count(&best) > args.colours.unwrap_or(2) {
        let colours = args.colours.unwrap_or(count(&best) - 1);
        let model = rules(&graph, colours);
        let start = Vec::from_iter(best.iter().map(|colour| colour % colours));
        let outcome =
            args.limits.apply(model.search(Hybrid::default())).start_from([start]).run()?;
        let (time, clashes) = (outcome.elapsed(), outcome.cost().violation());
        report += &format!("{colours} colours: {clashes} clashes after {time:.2?}\n");
        match args.colours {
            _ if clashes == 0 => best = outcome.best().to_vec(),
            Some(_) => {
                return Err(format!("no colouring was found, with {}", report.trim_end()).into());
            }
            None => break,
        }
    }
    if graph.edges.iter().any(|&[a, b]| best[a] == best[b]) {
        return Err("the colouring fails its recount".into());
    }
    let colours = instance::numbered(best.iter().map(|&colour| colour as usize));
    Ok(format!(
        "{report}\n{} colours, recounted, for each vertex in turn:\n{colours}",
        count(&best)
    ))
}

fn main() -> ExitCode {
    instance::finish(solve(Args::parse()))
}
