//! Prints microbat's figures of speed, memory and reliability as Markdown tables.

mod fronts;
mod max_cut;
mod measure;
mod models;
mod parallel;
mod qs4;
mod queens;
mod steps;
mod success;

use std::process::ExitCode;

use clap::{Parser, ValueEnum};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Prints figures of speed, memory and reliability. Compare times only as ratios within one run.
#[derive(Parser)]
struct Arguments {
    /// The sections to print [default: all]
    sections: Vec<Section>,
    /// Runs of each model
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u64).range(1..=1000))]
    seeds: u64,
    /// Passed by `cargo bench`. Without it or a section, as under `cargo test`, nothing runs
    #[arg(long, hide = true)]
    bench: bool,
    /// Prints the peak bytes of one solve, from a greedy start or not, in a process of its own
    #[arg(long, hide = true)]
    weigh: Option<bool>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Section {
    /// N-Queens beside the dedicated solver QS4
    Queens,
    /// N-Queens from a random board
    RandomStart,
    /// Peak memory for each queen (Linux only)
    Memory,
    /// How often the one-line call solves N-Queens
    Success,
    /// A step with max-cut's table of gains, beside a dedicated annealer's
    MaxCut,
    /// A move on lists and on groups, in a small point and a large one
    Steps,
    /// Two threads beside one, with a slow objective
    Threads,
    /// Two threads beside one at every cost of an evaluation, on an idle machine and a busy one
    Sharing,
    /// All cores beside one, with a quick closure, a slow one and a tracker
    AllCores,
    /// The evaluations that a batch of 8 wastes
    Batch,
    /// Two islands on two threads beside one, with quick objectives
    Islands,
    /// A model of a million queens, beside their tracker
    ModelQueens,
    /// A model of 3-SAT, beside probSAT
    ModelSat,
    /// A model of max-cut, beside its tracker. This and the next two read MICROBAT_DATA
    ModelMaxCut,
    /// A model of colouring, beside TabuCol
    ModelColouring,
    /// A model of routing
    ModelRouting,
    /// What time windows add to a step
    ModelTimeWindows,
    /// A model of generalised assignment
    ModelAssignment,
    /// Models of car sequencing, a league and a makespan, beside tuned annealers
    ModelHeldOut,
    /// The time to keep a Pareto front
    Front,
    /// A model with two objectives, beside a closure
    ModelFront,
}

fn print(Arguments { sections, seeds, bench, weigh }: Arguments) -> Result<()> {
    if let Some(greedy_start) = weigh {
        return queens::weigh(greedy_start);
    }
    let sections = if sections.is_empty() && bench { Section::value_variants() } else { &sections };
    for section in sections {
        match section {
            Section::Queens => queens::beside_qs4(),
            Section::RandomStart => queens::random_start(),
            Section::Memory => queens::memory(),
            Section::Success => success::print(),
            Section::MaxCut => max_cut::print(),
            Section::Steps => steps::print(),
            Section::Threads => parallel::threads(),
            Section::Sharing => parallel::sharing(),
            Section::AllCores => parallel::all_cores(),
            Section::Batch => parallel::batch(),
            Section::Islands => parallel::islands(),
            Section::ModelQueens => models::queens::print(seeds),
            Section::ModelSat => models::sat::print(seeds),
            Section::ModelMaxCut => models::max_cut::print(seeds),
            Section::ModelColouring => models::colouring::print(seeds),
            Section::ModelRouting => models::routing::print(seeds),
            Section::ModelTimeWindows => models::time_windows::print(seeds),
            Section::ModelAssignment => models::assignment::print(seeds),
            Section::ModelHeldOut => models::held_out::print(seeds),
            Section::Front => fronts::keeping(),
            Section::ModelFront => fronts::models(seeds),
        }?;
        println!();
    }
    Ok(())
}

fn main() -> ExitCode {
    print(Arguments::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
