//! Time beside genoxide's local search, as ratios within one run.

use std::time::Instant;

use genoxide::prelude as gx;
use microbat::prelude::*;
use microbat::problems::queens::{Queens, attacks};
use peers::{Result, problems};

use super::table;

const SEEDS: u64 = 7;
const ITEMS: usize = 100;
const EVALUATIONS: u64 = 1_000_000;

pub fn print() -> Result<()> {
    println!("Median time of {SEEDS} seeds, the two taking turns\n");
    table::header([
        "task",
        "Hybrid",
        "genoxide local search",
        "Hybrid / genoxide",
        "genoxide / Hybrid",
    ]);
    // Nearly every move ties on the first, and nearly every move loses on the second.
    permutation_overhead("the first item", |order| order[0] as f64)?;
    permutation_overhead("a weighted sum", |order| {
        order.iter().zip(0_u32..).map(|(&item, place)| item as u32 * place).sum::<u32>().into()
    })?;
    queens()
}

fn permutation_overhead(name: &str, cost: impl Fn(&[usize]) -> f64 + Copy + Sync) -> Result<()> {
    let ours = |seed| {
        let search = Search::new(cost, PermutationSpace::new(ITEMS), Hybrid::default());
        spent(search.seed(seed).max_evaluations(EVALUATIONS).run()?.evaluations())
    };
    let theirs =
        |seed| spent(climb(ITEMS, cost, gx::Stop::evaluations(EVALUATIONS), seed)?.evaluations());
    let task = format!("an evaluation of {name} of {ITEMS} items");
    race(&task, ("ns", 1e9 / EVALUATIONS as f64), ours, theirs)
}

fn spent(evaluations: u64) -> Result<()> {
    if evaluations == EVALUATIONS { Ok(()) } else { Err("a run did not spend its budget".into()) }
}

/// microbat has its tracker. genoxide has no such interface, and gets a recount in linear time.
fn queens() -> Result<()> {
    const QUEENS: usize = 1000;
    let problems::Objective::Permutation(recount) = problems::queens::<QUEENS>().objective else {
        unreachable!("a board is a permutation")
    };
    let recount = |board: &[usize]| recount(board).value();
    let solved = |board: &[usize]| match attacks(board) {
        0 => Ok(()),
        left => Err(format!("a run ended with {left} attacks").into()),
    };
    let problem = Queens::new(QUEENS).greedy_start(false);
    let ours = |seed| solved(problem.search(Hybrid::default()).seed(seed).run()?.best());
    let theirs = |seed| solved(climb(QUEENS, recount, gx::Stop::target(0.0), seed)?.best_genome());
    race(&format!("{QUEENS} queens from a random start"), ("ms", 1e3), ours, theirs)
}

/// genoxide's hill climbing with swaps, which is its best configuration on queens.
fn climb(
    size: usize,
    cost: impl Fn(&[usize]) -> f64 + Sync,
    stop: gx::Stop,
    seed: u64,
) -> Result<gx::Outcome<gx::Order>> {
    let search =
        gx::LocalSearch::builder(gx::Permutation::new(size)?).neighbor(gx::SwapMutation::new());
    let search = search.minimize().seed(seed).build()?;
    Ok(gx::Engine::new(search, |order: &gx::Order| cost(order)).stop_when(stop).run()?)
}

fn race(
    task: &str,
    (unit, per_second): (&str, f64),
    ours: impl Fn(u64) -> Result<()>,
    theirs: impl Fn(u64) -> Result<()>,
) -> Result<()> {
    let contenders: [&dyn Fn(u64) -> Result<()>; 2] = [&ours, &theirs];
    let mut times = [Vec::new(), Vec::new()];
    for seed in 1..=SEEDS {
        for (run, times) in contenders.iter().zip(&mut times) {
            let start = Instant::now();
            run(seed)?;
            times.push(start.elapsed());
        }
    }
    let [ours, theirs] = times.map(|mut times| {
        times.sort();
        times[times.len() / 2].as_secs_f64() * per_second
    });
    table::row([
        task.to_owned(),
        format!("{ours:.2} {unit}"),
        format!("{theirs:.2} {unit}"),
        format!("{:.4}", ours / theirs),
        format!("{:.2}", theirs / ours),
    ]);
    Ok(())
}
