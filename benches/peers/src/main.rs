//! Runs microbat beside tuned peers, and prints Markdown tables.

mod cli;

use std::num::NonZero;
use std::process::ExitCode;

use clap::{Parser, Subcommand, value_parser};
use peers::peer::Peer;
use peers::yardstick::Effort;

use cli::options::{Budgets, Runs, Seeds, Selection};
use cli::variants::{self, Method};
use cli::{designs, fronts, penalties, quality, racing, reals, speed, tuning};

/// Runs microbat beside tuned peers, and prints Markdown tables.
///
/// A cell is a median over seeds: the best value within the budget or, after `@`, the evaluations
/// to the optimum. The reference and tuning sets read the folder that MICROBAT_DATA names.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// The default hybrid beside the best tuned peer, as recorded by `race`
    Quality {
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        budgets: Budgets,
        #[command(flatten)]
        seeds: Seeds,
        /// Give the hybrid, and not the peers, this many times the budget
        #[arg(long, default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
        multiple: u64,
        /// The threads that share the problems
        #[arg(long, default_value = "1")]
        threads: NonZero<usize>,
    },
    /// Tune the peers that have no record for a problem as it now is, and show all of their results
    Race {
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        budgets: Budgets,
        /// The peers to race
        #[arg(long, value_delimiter = ',', default_value = "annealer,genoxide")]
        peers: Vec<Peer>,
        /// Race those that have a record too
        #[arg(long)]
        redo: bool,
    },
    /// The problems, with their families and spaces
    List(Selection),
    /// microbat's optimizers beside each other; all but the hybrid on permutations and bits only
    Optimizers {
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        runs: Runs,
        /// The optimizers to run [default: all]
        #[arg(long, value_delimiter = ',')]
        optimizers: Vec<Method>,
    },
    /// The default hybrid with the cost scaled by 1e-9, and shifted by 1e10
    Scaling {
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        runs: Runs,
    },
    /// The default hybrid with each of its parts switched off in turn
    Ablation {
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        runs: Runs,
    },
    /// The share of targets reached on functions of real variables, beside CMA-ES with restarts
    Reals(reals::Options),
    /// A constrained cost beside the best of five fixed penalty weights
    Penalties(penalties::Options),
    /// The hypervolume of Pareto fronts, beside genoxide's NSGA-II, MOEA/D and SMS-EMOA
    Fronts(fronts::Options),
    /// 100 and 300 evaluations on mixed problems, beside Optuna's TPE and random search
    Small(tuning::Options),
    /// 100 evaluations under limits, with conditional settings or on two objectives, beside Optuna
    Designs(designs::Options),
    /// Simulations under a limit on a mean, judged by their true means
    Services(designs::Options),
    /// `ask_one` beside batches, with jobs of uneven length on a simulated clock
    Workers(designs::Options),
    /// A `Noisy` objective beside one sample and the mean of ten
    Noise(tuning::Options),
    /// Time per evaluation, and time to solve 1,000 queens, beside genoxide's local search
    Speed,
}

fn main() -> ExitCode {
    let printed = match Arguments::parse().command {
        Command::Quality { selection, budgets, seeds, multiple, threads } => {
            let effort = Effort { seeds: seeds.range(), multiple, threads };
            quality::print(&selection, &budgets.budget, &effort)
        }
        Command::Race { selection, budgets, peers, redo } => {
            racing::race(&selection, &budgets.budget, &peers, redo)
        }
        Command::List(selection) => racing::list(&selection),
        Command::Optimizers { selection, runs, optimizers } => {
            variants::optimizers(&selection, runs, &optimizers)
        }
        Command::Scaling { selection, runs } => variants::scaling(&selection, runs),
        Command::Ablation { selection, runs } => variants::ablation(&selection, runs),
        Command::Reals(options) => reals::print(&options),
        Command::Penalties(options) => penalties::print(&options),
        Command::Fronts(options) => fronts::print(&options),
        Command::Small(options) => tuning::small(&options),
        Command::Designs(options) => designs::designs(&options),
        Command::Services(options) => designs::services(&options),
        Command::Workers(options) => designs::workers(&options),
        Command::Noise(options) => tuning::noise(&options),
        Command::Speed => speed::print(),
    };
    if let Err(error) = printed {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
