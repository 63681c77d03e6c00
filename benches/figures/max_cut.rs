//! A tracked step beside that of a dedicated annealer with the same table of gains.

use microbat::prelude::*;

use crate::Result;
use crate::measure::{header, median, timed};

const STEPS: u64 = 10_000_000;
const SEEDS: u64 = 9;

/// The annealer's first temperatures, as shares of the root of the degree. It gets the best.
const HEATS: [f64; 4] = [0.2, 0.3, 0.45, 0.7];

/// The annealer has the odds of so many losses in a table.
const LOSSES: usize = 32;

/// Each vertex's neighbours.
pub struct Graph(Vec<Vec<usize>>);

impl Graph {
    pub fn new(vertices: usize, edges: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut neighbours = vec![Vec::new(); vertices];
        for (a, b) in edges {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        Self(neighbours)
    }
}

impl Objective<BitstringSpace> for Graph {
    type Output = i64;

    fn evaluate(&self, sides: &[bool]) -> i64 {
        let one_side = self.0.iter().zip(sides).filter(|&(_, &side)| side);
        one_side.flat_map(|(others, _)| others).filter(|&&other| !sides[other]).count() as i64
    }

    fn tracker(&self) -> Option<impl Tracker<BitstringSpace, i64>> {
        Some(Gains(self, Vec::new()))
    }
}

/// What the cut gains if any one vertex changes sides.
struct Gains<'a>(&'a Graph, Vec<i64>);

impl Gains<'_> {
    #[inline]
    fn flip(&mut self, sides: &[bool], vertex: usize) {
        self.1[vertex] *= -1;
        for &other in &self.0.0[vertex] {
            self.1[other] += if sides[other] == sides[vertex] { -2 } else { 2 };
        }
    }
}

impl Tracker<BitstringSpace, i64> for Gains<'_> {
    fn reset(&mut self, sides: &[bool]) {
        let gain = |(others, side): (&Vec<usize>, &bool)| -> i64 {
            others.iter().map(|&other| if sides[other] == *side { 1 } else { -1 }).sum()
        };
        self.1 = self.0.0.iter().zip(sides).map(gain).collect();
    }

    #[inline]
    fn peek(&mut self, _: &[bool], cut: &i64, flips: &Flips) -> Option<i64> {
        let &[vertex] = flips.bits() else { return None };
        Some(cut + self.1[vertex])
    }

    #[inline]
    fn commit(&mut self, sides: &[bool], flips: &Flips) {
        self.flip(sides, flips.bits()[0]);
    }
}

/// Sweeps the vertices in order while the temperature falls to a fifth, and returns the best cut. The odds
/// of each loss are worked out once in a sweep.
fn anneal(graph: &Graph, mut temperature: f64, seed: u64) -> i64 {
    let (mut rng, mut gains) = (Rng::new(seed), Gains(graph, Vec::new()));
    let mut sides: Vec<_> = graph.0.iter().map(|_| rng.chance(0.5)).collect();
    gains.reset(&sides);
    let (mut cut, mut best, sweeps) = (graph.evaluate(&sides), 0, STEPS / sides.len() as u64);
    for _ in 0..sweeps {
        let odds: [u64; LOSSES] = std::array::from_fn(|loss| {
            ((-(loss as f64) / temperature).exp() * u64::MAX as f64) as u64
        });
        for vertex in 0..sides.len() {
            let gain = gains.1[vertex];
            if rng.bits() <= odds[(-gain).clamp(0, LOSSES as i64 - 1) as usize] {
                gains.flip(&sides, vertex);
                sides[vertex] ^= true;
                cut += gain;
                best = best.max(cut);
            }
        }
        temperature *= 0.2_f64.powf(1.0 / sweeps as f64);
    }
    best
}

pub fn print() -> Result<()> {
    header(
        &format!("Max-cut on random graphs: {STEPS} steps, median of {SEEDS} seeds"),
        &["vertices, edges", "Hybrid's cut", "annealer's", "Hybrid's step", "annealer's", "ratio"],
    );
    for (vertices, edges) in [(800, 4_700), (800, 19_000), (2_000, 20_000)] {
        let mut rng = Rng::new(0);
        let graph = Graph::new(vertices, (0..edges).map(|_| rng.pair(vertices)));
        let temperatures = HEATS.map(|heat| heat * (2.0 * edges as f64 / vertices as f64).sqrt());
        let trial = |&heat: &f64| (100..103).map(|seed| anneal(&graph, heat, seed)).sum::<i64>();
        let temperature = temperatures.into_iter().max_by_key(trial).unwrap_or(1.0);
        let mut runs = [Vec::new(), Vec::new()];
        for seed in 1..=SEEDS {
            let search =
                Search::new(graph.by_ref(), BitstringSpace::new(vertices), Hybrid::default());
            let (outcome, time) =
                timed(|| search.maximize().seed(seed).max_evaluations(STEPS).run());
            runs[0].push((outcome?.cost(), time));
            runs[1].push(timed(|| anneal(&graph, temperature, seed)));
        }
        let [(our_cut, ours), (their_cut, theirs)] = runs.map(|runs| {
            let (cuts, times): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
            (median(cuts), median(times).as_secs_f64() * 1e9 / STEPS as f64)
        });
        let times = format!("{ours:.1} ns | {theirs:.1} ns | {:.1}", ours / theirs);
        println!("| {vertices}, {edges} | {our_cut} | {their_cut} | {times} |");
    }
    Ok(())
}
