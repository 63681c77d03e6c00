//! Tuning an external solver on several workers: the quickest settings that are accurate enough and fit in memory.
//!
//! `cargo run --release --features program --example simulator -- --log trials.csv`
//!
//! Run it again to go on from that log, which may be opened at any time. So that there is nothing to
//! install, the example starts itself as the solver, which sometimes crashes and sometimes hangs.

mod support;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, Subcommand};
use microbat::extend::Columns;
use microbat::prelude::*;
use microbat::{CostOf, Failure, Program};
use support::output::{self, Report};
use support::watch;

fn solve(args: &Args) -> Result<Report, Failure> {
    // The solver prints its seconds, and then by how much its error and its memory are over their limits.
    let solver = Program::new(std::env::current_exe()?)
        .arg("solver")
        .timeout(Duration::from_secs(1))
        .returning::<Constrained<f64, [f64; 2]>>();
    if !args.random_loads {
        return tune(solver, 100, args);
    }
    let on_a_random_load = |p: &Parameters, rng: &mut Rng| {
        let run = solver.clone().arg(format!("--load={}", 0.7 + 0.6 * rng.unit())).run(p)?;
        Ok::<_, Failure>(Constrained::on_average(
            run.value(),
            [run.constraints()[0], run.constraints()[1]],
        ))
    };
    tune(Noisy::new(on_a_random_load), 2_000, args)
}

fn tune<O>(objective: O, usual_runs: u64, args: &Args) -> Result<Report, Failure>
where
    O: Objective<ParameterSpace> + Sync,
    CostOf<O, ParameterSpace>: Columns,
{
    let space = ParameterSpace::new()
        .log_integer("cells", 100..=1_000_000)
        .log_real("tolerance", 1e-8..=1e-1)
        .choice("method", ["sor", "multigrid"])
        .when("method", "sor", |space| space.real("relaxation", 1.0..=2.0))
        .when("method", "multigrid", |space| space.integer("levels", 2..=12));
    let mut search = Search::new(objective, space, Hybrid::default())
        .max_evaluations(args.evaluations.unwrap_or(usual_runs))
        .tolerate_failures()
        .threads(args.workers)
        .all_cores();
    if let Some(log) = &args.log {
        search = search.start_from_log(log).log_to(log);
    }
    Ok(Report::from(watch::watched(search).run()?.to_string()))
}

/// Stands in for a real solver, with formulas for its time, its error and its memory.
fn run_solver(settings: &Solver) -> ExitCode {
    let cells = f64::from(settings.cells);
    let (sweeps, copies) = match (settings.relaxation, settings.levels) {
        (Some(1.95..), _) => {
            eprintln!("the iteration diverged");
            return ExitCode::FAILURE;
        }
        (Some(relaxation), _) => (40.0 + 900.0 * (relaxation - 1.85).powi(2), 1.0),
        // With more levels than the mesh can be halved, it never ends.
        (None, Some(levels)) if 2_f64.powi(levels) > cells => (f64::INFINITY, 1.0),
        (None, levels) => {
            let levels = f64::from(levels.unwrap_or(2));
            (8.0 + cells.sqrt() / 2_f64.powf(levels) + levels, 1.0 + 0.25 * levels)
        }
    };
    let seconds = 1e-4 * cells * sweeps * -settings.tolerance.log10();
    let error = settings.load * (0.1 / cells.sqrt() + 2.0 * settings.tolerance);
    let megabytes = 0.02 * cells * copies;
    let pause = if seconds.is_finite() { 1e-3 * seconds.sqrt().min(200.0) } else { 3_600.0 };
    std::thread::sleep(Duration::from_secs_f64(pause));
    println!("{seconds} {} {}", error - 1e-3, megabytes - 500.0);
    ExitCode::SUCCESS
}

/// Tunes a solver's mesh and method, under limits on its error and its memory.
#[derive(Parser)]
struct Args {
    /// How many runs of the solver go on at once
    #[arg(long, default_value_t = 4)]
    workers: usize,
    /// How many runs to make [default: 100, or 2000 with random loads]
    #[arg(long)]
    evaluations: Option<u64>,
    /// Add each run to this CSV file, and start from those that it has
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Give each run a random load, and keep to the limits on average
    #[arg(long)]
    random_loads: bool,
    #[command(subcommand)]
    role: Option<Role>,
}

#[derive(Subcommand)]
enum Role {
    /// Be the solver, for one run
    Solver(Solver),
}

#[derive(clap::Args)]
struct Solver {
    #[arg(long)]
    cells: u32,
    #[arg(long)]
    tolerance: f64,
    #[arg(long)]
    method: String,
    #[arg(long)]
    relaxation: Option<f64>,
    #[arg(long)]
    levels: Option<i32>,
    #[arg(long, default_value_t = 1.0)]
    load: f64,
}

fn main() -> ExitCode {
    let args = Args::parse();
    match &args.role {
        Some(Role::Solver(settings)) => run_solver(settings),
        None => output::finish(solve(&args)),
    }
}
