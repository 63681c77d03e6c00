//! The textbook genetic algorithm for 8 queens, and what each way to run it on threads gains.
//!
//! `cargo run --release --example parallel_ga`

mod staged;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, value_parser};
use cpu_time::ProcessTime;
use microbat::Failure;
use microbat::operators::{OnePointCrossover, ResetMutation, RouletteSelection};
use microbat::prelude::*;
use microbat::problems::queens::{Board, attacking_pairs};
use staged::{Parallel, Staged};

const POPULATION: usize = 100;

/// A gene for each row holds the column of its queen. Columns may repeat.
fn boards(size: usize) -> IntegerSpace {
    IntegerSpace::new(vec![0..=size as i64 - 1; size])
}

fn columns(genes: &[i64]) -> Vec<usize> {
    genes.iter().map(|&column| column as usize).collect()
}

/// The pairs of queens that do not attack each other: 28 for a solved board of 8.
fn fitness(genes: &[i64]) -> u64 {
    let size = genes.len() as u64;
    size * (size - 1) / 2 - attacking_pairs(&columns(genes)) as u64
}

/// The wheel of raw fitness, on which a good board has about 27 and a poor one about 18.
fn selection() -> RouletteSelection {
    RouletteSelection::new(1.5)
}

/// 0.02 a gene on 8 queens, and as many changes a board on any other number.
fn mutation(size: usize) -> ResetMutation {
    ResetMutation::new(0.02 * 8.0 / size as f64)
}

fn textbook(options: &Options, out: &mut impl Write) -> Result<(), Failure> {
    let genetic = GeneticAlgorithm::default()
        .population(POPULATION)
        .elites(0)
        .selection(selection())
        .crossover(OnePointCrossover)
        .crossover_rate(1.0)
        .mutation(mutation(8))
        .mutation_rate(1.0);
    let (runs, mut solved) = (if options.quick { 5 } else { 100 }, Vec::new());
    for run in 0..runs {
        let search = Search::new(fitness, boards(8), genetic.clone()).maximize().target(28);
        let outcome = search.seed(options.seed.wrapping_add(run)).max_iterations(1_000).run()?;
        if outcome.cost() == 28 {
            solved.push(outcome);
        }
    }
    let count = solved.len();
    writeln!(
        out,
        "The textbook GA reached 28 within 1,000 generations in {count} of {runs} runs."
    )?;
    solved.sort_by_key(Outcome::iterations);
    if let Some(median) = solved.get(count / 2) {
        let (generations, board) = (median.iterations(), columns(median.best()));
        writeln!(out, "The median of those took {generations}:\n\n{}", Board::new(&board))?;
    }
    Ok(())
}

/// What one form is given to do.
#[derive(Clone, Copy)]
struct Work {
    size: usize,
    generations: u64,
    seed: u64,
}

struct Timing {
    wall: Duration,
    cpu: Duration,
    last_population: Vec<Vec<i64>>,
}

impl Work {
    fn evaluations(self) -> u64 {
        self.generations * POPULATION as u64
    }

    fn staged(self, parallel: Parallel) -> Staged {
        Staged {
            population: POPULATION,
            selection: selection(),
            mutation: mutation(self.size),
            parallel,
        }
    }

    /// There is no target, so that every form does the same amount of work.
    fn time(self, form: impl Optimizer<IntegerSpace>, threads: usize) -> Result<Timing, Failure> {
        let search = Search::new(fitness, boards(self.size), form).maximize().seed(self.seed);
        let started = ProcessTime::try_now()?;
        let mut run = search.max_evaluations(self.evaluations()).threads(threads).start()?;
        while run.step() {}
        let (cpu, members) = (started.try_elapsed()?, run.progress().population());
        let wall = run.finish()?.elapsed();
        let last_population = members.into_iter().map(Solution::into_point).collect();
        Ok(Timing { wall, cpu, last_population })
    }
}

fn compare(work: Work, options: &Options, out: &mut impl Write) -> Result<(), Failure> {
    let (threads, repeats) = (options.threads.into(), if options.quick { 1 } else { 3 });
    let median = |time: &dyn Fn() -> Result<Timing, Failure>| -> Result<Timing, Failure> {
        let mut timings = (0..repeats).map(|_| time()).collect::<Result<Vec<_>, _>>()?;
        timings.sort_by_key(|timing| timing.wall);
        Ok(timings.swap_remove(repeats / 2))
    };
    writeln!(out, "\n{} queens, {} generations, {threads} threads\n", work.size, work.generations)?;
    writeln!(out, "| form                | time, ms | cores busy | speed-up | last population |")?;
    writeln!(out, "|---------------------|---------:|-----------:|---------:|-----------------|")?;
    let sequential = median(&|| work.time(work.staged(Parallel::default()), 1))?;
    let mut row = |name: &str, timing: &Timing| -> io::Result<bool> {
        let same = timing.last_population == sequential.last_population;
        writeln!(
            out,
            "| {name:19} | {:8.1} | {:10.2} | {:8.2} | {:15} |",
            timing.wall.as_secs_f64() * 1e3,
            timing.cpu.div_duration_f64(timing.wall),
            sequential.wall.div_duration_f64(timing.wall),
            if same { "identical" } else { "different" },
        )?;
        Ok(same)
    };
    row("sequential", &sequential)?;
    for (name, crossover, mutation, evaluation) in [
        ("parallel crossover", true, false, false),
        ("parallel mutation", false, true, false),
        ("both", true, true, false),
        ("parallel evaluation", false, false, true),
        ("all three", true, true, true),
    ] {
        let parallel = Parallel { crossover, mutation, evaluation };
        if !row(name, &median(&|| work.time(work.staged(parallel), threads))?)? {
            return Err(format!("`{name}` bred another population than `sequential`").into());
        }
    }
    // The islands spend nine tenths of the evaluations apart, and the pool spends the rest.
    let apart = (work.evaluations() * 9 / 10).div_ceil(threads as u64);
    let islands = || Islands::new(work.staged(Parallel::default()), threads).interval(apart);
    row("pooled islands", &median(&|| work.time(islands().migration(Migration::Pool), threads))?)?;
    Ok(())
}

/// Solves 8 queens with the textbook GA, then times its parallel forms on a small and a large board.
#[derive(Parser)]
struct Options {
    /// The number of queens on the large board
    #[arg(long, default_value_t = 5_000, value_parser = value_parser!(u32).range(4..=100_000))]
    size: u32,
    /// The threads of the parallel forms, and the number of islands
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u16).range(1..=1_024))]
    threads: u16,
    /// The seed of the first run
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Do a small part of the work, too little for the times to mean much
    #[arg(long)]
    quick: bool,
}

fn run(options: &Options) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    textbook(options, &mut out)?;
    for (size, generations) in [(8, 5_000), (options.size as usize, 200)] {
        let generations = if options.quick { generations / 50 } else { generations };
        compare(Work { size, generations, seed: options.seed }, options, &mut out)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    if let Err(error) = run(&Options::parse()) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
