//! How islands and farms scale with ranks, and what they send: `cargo bench`.
//!
//! It starts itself under `mpirun` on this machine. Islands need two free cores.

#[path = "../tests/ranks/launch.rs"]
mod launch;

use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use launch::{ORDERS, launch};
use microbat::extend::Transport;
use microbat::prelude::*;
use microbat::problems::queens::{Queens, attacks};
use microbat::{Failure, Result};
use microbat_mpi::Cluster;

const ISLANDS: usize = 8;
const REPEATS: usize = 5;

/// A cluster that notes the bytes of each gathering.
struct Metered<'a>(&'a Cluster, AtomicUsize);

impl Transport for Metered<'_> {
    fn rank(&self) -> usize {
        self.0.rank()
    }

    fn size(&self) -> usize {
        self.0.size()
    }

    fn all_gather(&self, bytes: &[u8]) -> Vec<Vec<u8>> {
        let all = self.0.all_gather(bytes);
        self.1.fetch_add(all.iter().map(Vec::len).sum(), Relaxed);
        all
    }

    fn send(&self, rank: usize, bytes: &[u8]) {
        self.0.send(rank, bytes);
    }

    fn receive(&self) -> (usize, Vec<u8>) {
        self.0.receive()
    }
}

/// Evaluations a second, and bytes an exchange.
fn islands<O>(
    cluster: &Cluster,
    objective: O,
    size: usize,
    interval: u64,
    budget: u64,
) -> Result<[f64; 2]>
where
    O: Objective<PermutationSpace, Output = usize>,
{
    let metered = Metered(cluster, AtomicUsize::new(0));
    let islands = Islands::new(Hybrid::default(), ISLANDS);
    let islands = if interval > 0 { islands.interval(interval) } else { islands };
    let search = Search::new(objective, PermutationSpace::new(size), islands).seed(1).keep_going();
    let outcome = search.max_evaluations(budget).run_spread(&metered)?;
    let bytes = metered.1.into_inner() as f64 / outcome.iterations() as f64;
    Ok([budget as f64 / outcome.elapsed().as_secs_f64(), bytes])
}

/// Evaluations a second, of an objective that takes this long, asleep or `busy`.
fn farm(
    cluster: &Cluster,
    optimizer: impl Optimizer<PermutationSpace>,
    each: Duration,
    busy: bool,
    budget: u64,
) -> Result<[f64; 2]> {
    let slow = |board: &[usize]| {
        let began = Instant::now();
        std::thread::sleep(if busy { Duration::ZERO } else { each });
        while began.elapsed() < each {}
        black_box(attacks(board))
    };
    let search = Search::new(slow, PermutationSpace::new(100), optimizer).seed(1);
    let outcome = search.max_evaluations(budget).run_farmed(cluster)?;
    Ok([budget as f64 / outcome.elapsed().as_secs_f64(), 0.0])
}

fn be_a_rank(case: &str) -> Result<(), Failure> {
    let cluster = &Cluster::join()?;
    let (genetic, nap) = (GeneticAlgorithm::default().population(64), Duration::from_millis(20));
    let naps = if cluster.size() == 1 { 40 } else { 320 };
    let [rate, bytes] = match case {
        "closure" => islands(cluster, attacks, 100, 0, 500_000),
        "closure, long" => islands(cluster, attacks, 100, 50_000, 1_600_000),
        "tracker" => islands(cluster, Queens::new(1_000), 1_000, 0, 4_000_000),
        "tracker, long" => islands(cluster, Queens::new(1_000), 1_000, 250_000, 6_000_000),
        "genetic" => farm(cluster, genetic, nap, false, naps),
        "hybrid" => farm(cluster, Hybrid::default(), nap, false, naps),
        _ => farm(cluster, genetic, Duration::from_micros(20), true, 10_000),
    }?;
    if cluster.rank() == 0 {
        println!("{rate} {bytes}");
    }
    Ok(())
}

/// The rates on one rank and on `ranks`, and the bytes. Each rate is the best of several runs that
/// take turns, as other work on the machine can only slow a run.
fn measure(case: &str, ranks: usize, repeats: usize) -> Result<[f64; 3], Failure> {
    let (mut rates, mut bytes) = ([0f64; 2], 0.0);
    for _ in 0..repeats {
        for (best, ranks) in rates.iter_mut().zip([1, ranks]) {
            let (_, printed) = launch(ranks, case, &[]);
            let figures = printed.trim().split_once(' ').ok_or("the job failed")?;
            (*best, bytes) = (best.max(figures.0.parse()?), figures.1.parse()?);
        }
    }
    Ok([rates[0], rates[1], bytes])
}

fn main() -> Result<(), Failure> {
    if let Ok(case) = std::env::var(ORDERS) {
        return be_a_rank(&case);
    }
    println!("{ISLANDS} hybrid islands, 2 ranks against 1 (target: 1.7x)");
    for (case, title) in [
        ("closure", "100 queens, closure, default interval"),
        ("closure, long", "100 queens, closure, interval 50,000"),
        ("tracker", "1,000 queens, tracker, default interval"),
        ("tracker, long", "1,000 queens, tracker, interval 250,000"),
    ] {
        let [one, two, bytes] = measure(case, 2, REPEATS)?;
        println!(
            "  {title:42}{:.2}x ({one:.0} -> {two:.0}/s), {bytes:.0} bytes an exchange",
            two / one
        );
    }
    println!("a farm of 8 workers against one process, 20 ms an evaluation (target: 6.5x)");
    for case in ["genetic", "hybrid"] {
        let [one, eight, _] = measure(case, 9, 1)?;
        println!("  {case:42}{:.2}x ({one:.1} -> {eight:.1}/s)", eight / one);
    }
    let [local, farmed, _] = measure("overhead", 2, REPEATS)?;
    println!("farming adds {:.1} microseconds an evaluation", 1e6 / farmed - 1e6 / local);
    Ok(())
}
