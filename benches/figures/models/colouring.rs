//! Colouring DSJC250.5 as a term for each edge, beside Hertz and de Werra's TabuCol.

use std::time::{Duration, Instant};

use microbat::prelude::*;

use super::readers::colouring_file::{self, Instance};
use crate::Result;
use crate::measure::{header, timed};

const TIME: Duration = Duration::from_secs(30);

/// With Galinier and Hao's tenure: up to 9 steps, and 0.6 for each vertex in a clash.
fn tabu_col(graph: &Instance, colours: usize, rng: &mut Rng) -> Vec<usize> {
    let (began, mut neighbours) = (Instant::now(), vec![Vec::new(); graph.vertices]);
    let mut of = Vec::from_iter((0..graph.vertices).map(|_| rng.below(colours)));
    let (mut beside, mut free_at) = (vec![0i32; of.len() * colours], vec![0; of.len() * colours]);
    for (a, b) in graph.edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
        neighbours[a].push(b);
        beside[a * colours + of[b]] += 1;
    }
    let mut clashes = graph.edges.iter().filter(|&&[a, b]| of[a] == of[b]).count() as i32;
    let (mut fewest, mut best) = (clashes, Vec::new());
    for step in (0usize..).take_while(|step| step % 1024 > 0 || began.elapsed() < TIME) {
        let (mut least, mut clashing) = (i32::MAX, 0);
        for (vertex, row) in beside.chunks_exact(colours).enumerate() {
            let now = row[of[vertex]];
            if now == 0 {
                continue;
            }
            clashing += 1;
            for (colour, change) in row.iter().map(|count| count - now).enumerate() {
                let is_free =
                    || free_at[vertex * colours + colour] <= step || clashes + change < fewest;
                if change <= least && colour != of[vertex] && is_free() {
                    best.truncate(if change < least { 0 } else { best.len() });
                    best.push((vertex, colour));
                    least = change;
                }
            }
        }
        if clashing == 0 {
            break;
        } else if least < i32::MAX {
            let (vertex, new) = best[rng.below(best.len())];
            let old = std::mem::replace(&mut of[vertex], new);
            for &other in &neighbours[vertex] {
                beside[other * colours + old] -= 1;
                beside[other * colours + new] += 1;
            }
            free_at[vertex * colours + old] = step + 1 + rng.below(10) + 6 * clashing / 10;
            clashes += least;
            fewest = fewest.min(clashes);
        }
    }
    of
}

pub fn print(seeds: u64) -> Result<()> {
    let graph = colouring_file::read(&super::read("colouring/DSJC250.5.col")?)?.into_first();
    header(
        &format!("DSJC250.5, for at most {TIME:?}: median of {seeds} seeds"),
        &["colours", "model", "solved", "TabuCol", "solved"],
    );
    for colours in [30, 29, 28] {
        let mut times = [Vec::new(), Vec::new()];
        for seed in 1..=seeds {
            let (outcome, time) = timed(|| {
                let space = IntegerSpace::new(vec![1..=colours; graph.vertices]);
                let mut model = Model::new(space.categorical(0..graph.vertices));
                for &edge in &graph.edges {
                    model.hard("edges").term(edge, |ends| i64::from(ends[0] == ends[1]));
                }
                model.search(Hybrid::default()).seed(seed).time_limit(TIME).run()
            });
            let of = outcome?.best().to_vec();
            times[0].push(graph.edges.iter().all(|&[a, b]| of[a] != of[b]).then_some(time));
            let (of, time) = timed(|| tabu_col(&graph, colours as usize, &mut Rng::new(seed)));
            times[1].push(graph.edges.iter().all(|&[a, b]| of[a] != of[b]).then_some(time));
        }
        println!("| {colours} | {} | {} |", super::solved(&times[0]), super::solved(&times[1]));
    }
    Ok(())
}
