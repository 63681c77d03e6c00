//! The cut of G22 as a term for each edge, beside a table of gains that is written for it.

use std::time::Duration;

use microbat::prelude::*;

use super::readers::graph_file;
use crate::Result;
use crate::max_cut::Graph;
use crate::measure::{header, median};

const TIME: Duration = Duration::from_secs(5);

pub fn print(seeds: u64) -> Result<()> {
    let graph_file::Instance { vertices, edges, .. } =
        graph_file::read(&super::read("maxcut/G22.txt")?)?.into_first();
    let graph = Graph::new(vertices, edges.iter().map(|&(a, b, _)| (a, b)));
    let mut runs = [Vec::new(), Vec::new()];
    for seed in 1..=seeds {
        let mut model = Model::new(BitstringSpace::new(vertices));
        for &(a, b, weight) in &edges {
            model.soft("cut").term([a, b], move |sides| weight * i64::from(sides[0] != sides[1]));
        }
        let ours = model.search(Hybrid::default()).maximize().seed(seed).time_limit(TIME).run()?;
        runs[0].push((ours.cost().value(), ours.evaluations()));
        let search = Search::new(graph.by_ref(), BitstringSpace::new(vertices), Hybrid::default());
        let theirs = search.maximize().seed(seed).time_limit(TIME).run()?;
        runs[1].push((theirs.cost(), theirs.evaluations()));
    }
    header(
        &format!("G22 in {TIME:?}: {seeds} seeds"),
        &["", "median cut", "least", "most", "step"],
    );
    for (name, runs) in ["model", "tracker"].into_iter().zip(runs) {
        let (mut cuts, steps): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
        cuts.sort_unstable();
        let (least, most, step) =
            (cuts[0], cuts[cuts.len() - 1], TIME.as_nanos() as f64 / median(steps) as f64);
        println!("| {name} | {} | {least} | {most} | {step:.1} ns |", median(cuts));
    }
    Ok(())
}
