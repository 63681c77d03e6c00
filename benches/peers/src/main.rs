//! Runs microbat beside genoxide, and prints Markdown tables.

mod colouring;
mod comparison;
mod ours;
mod peer;
mod quality;
mod score;
mod speed;
mod table;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use comparison::{Effort, Selection};
use ours::Method;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Runs microbat beside genoxide, and prints Markdown tables.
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
    /// microbat's optimizers beside genoxide's best GA, local search and annealing
    Quality {
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        effort: Effort,
        /// The optimizers to run [default: all]
        #[arg(long, value_delimiter = ',')]
        optimizers: Vec<Method>,
        /// Leave genoxide out
        #[arg(long)]
        no_peers: bool,
    },
    /// The default hybrid beside a hill climber with the best move, at 1/100 and 1/10 of the budget
    SmallBudgets {
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        effort: Effort,
    },
    /// The default hybrid with the cost scaled by 1e-9, and shifted by 1e10
    Scaling {
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        effort: Effort,
    },
    /// The default hybrid with each of its parts switched off in turn
    Ablation {
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        effort: Effort,
    },
    /// Graph colouring with categorical genes, beside genoxide
    Colouring(Effort),
    /// Time per evaluation, and time to solve 1,000 queens, beside genoxide's local search
    Speed,
}

fn main() -> ExitCode {
    let printed = match Arguments::parse().command {
        Command::Quality { selection, effort, optimizers, no_peers } => {
            quality::beside_peers(&selection, effort, &optimizers, !no_peers)
        }
        Command::SmallBudgets { selection, effort } => quality::small_budgets(&selection, effort),
        Command::Scaling { selection, effort } => quality::scaling(&selection, effort),
        Command::Ablation { selection, effort } => quality::ablation(&selection, effort),
        Command::Colouring(effort) => colouring::print(effort),
        Command::Speed => speed::print(),
    };
    if let Err(error) = printed {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
