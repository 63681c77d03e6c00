//! Graph colouring, as a [`Model`] with a term for each edge.
//!
//! Colour the vertices so that no edge joins two of one colour. How few colours will do?
//!
//! `cargo run --release --example colouring -- DSJC250.5.col --time-limit 1`

mod support;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::{Choice, Limits};
use support::readers::colouring_file::{self, Instance};
use support::{input, output};

fn rules(graph: &Instance, colours: i64) -> Model<'static, IntegerSpace> {
    let space = IntegerSpace::new(vec![0..=colours - 1; graph.vertices]);
    let mut model = Model::new(space.categorical(0..graph.vertices));
    for &edge in &graph.edges {
        model.hard("edges").term(edge, |ends| i64::from(ends[0] == ends[1]));
    }
    model
}

/// Searches for a colouring with this many `colours`, from a `known` colouring that has more.
fn recolour(
    graph: &Instance,
    colours: i64,
    known: &[i64],
    limits: &Limits,
) -> Result<Outcome<[i64], Constrained<i64, i64>>, Failure> {
    let model = rules(graph, colours);
    let start = Vec::from_iter(known.iter().map(|colour| colour % colours));
    Ok(limits.apply(model.search(Hybrid::default())).start_from([start]).run()?)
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

/// Colours a graph with ever fewer colours, until a search fails. The limits are for each search.
#[derive(Parser)]
struct Args {
    /// A DIMACS graph
    file: PathBuf,
    /// Try only this many colours
    #[arg(long, value_parser = clap::value_parser!(i64).range(1..=1_000_000))]
    colours: Option<i64>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    limits: Limits,
}

fn solve(args: Args) -> Result<String, Failure> {
    let graph = args.choice.of(input::load(&args.file, colouring_file::read)?)?;
    let count = |colours: &[i64]| colours.iter().max().map_or(0, |last| last + 1);
    let (mut best, mut report) = (first_fit(&graph), String::new());
    while count(&best) > args.colours.unwrap_or(2) {
        let colours = args.colours.unwrap_or(count(&best) - 1);
        let outcome = recolour(&graph, colours, &best, &args.limits)?;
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
    let colours = output::numbered(best.iter().map(|&colour| colour as usize));
    Ok(format!(
        "{report}\n{} colours, recounted, for each vertex in turn:\n{colours}",
        count(&best)
    ))
}

fn main() -> ExitCode {
    output::finish(solve(Args::parse()))
}
