//! Graph colouring: a problem of integer genes that have no order.

use microbat::prelude::*;
use peers::problems::{Direction, planted_graph};

use crate::Result;
use crate::comparison::{Comparison, Effort};
use crate::ours::{UNDISTORTED, run};
use crate::quality::{PEER_TITLES, peer_cells};
use crate::score::Goal;

/// Vertices, edges and colours: from loose to about as tight as a colourable random graph gets.
const GRAPHS: [(usize, usize, usize); 4] =
    [(100, 200, 3), (150, 600, 4), (200, 1000, 5), (100, 1500, 9)];

pub fn print(effort: Effort) -> Result<()> {
    let goal = Goal { direction: Direction::Minimize, optimum: Some(0.0), budget: effort.budget };
    let mut comparison =
        Comparison::new(effort, ["Hybrid", "GeneticAlgorithm"].into_iter().chain(PEER_TITLES));
    for (vertices, edge_count, colours) in GRAPHS {
        let edges = planted_graph(vertices, edge_count, colours);
        let clashes =
            |colour: &[i64]| edges.iter().filter(|&&(u, v)| colour[u] == colour[v]).count() as f64;
        let palette = 0..=colours as i64 - 1;
        let space = IntegerSpace::new(vec![palette.clone(); vertices]).categorical(0..vertices);
        let mut cells = vec![
            effort.runs(|seed| {
                run(space.clone(), Hybrid::default(), &clashes, UNDISTORTED, goal, seed)
            })?,
            effort.runs(|seed| {
                run(space.clone(), GeneticAlgorithm::default(), &clashes, UNDISTORTED, goal, seed)
            })?,
        ];
        let name = format!("{vertices} vertices, {edge_count} edges, {colours} colours");
        let champion = |family| {
            effort.peer().integer_champion(
                family,
                &name,
                vec![palette.clone(); vertices],
                goal,
                clashes,
            )
        };
        cells.extend(peer_cells(goal, champion)?);
        comparison.row(&name, goal, &cells);
    }
    comparison.finish();
    Ok(())
}
