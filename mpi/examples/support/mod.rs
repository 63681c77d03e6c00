//! What the two examples share: their flags, stopping on a signal, and a report that only rank 0 prints.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use microbat::{Cancel, Cost, Failure, Point, SearchResult};
use microbat_mpi::Cluster;

/// The time between two saves of a checkpoint.
pub const SAVE_EVERY: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Common {
    /// The seed of the search
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// Save to this file every second and on SIGTERM, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
}

/// Joins the cluster and searches. Standard output gets the best cost and point alone, so that
/// runs on different numbers of ranks can be compared; the rest goes to standard error.
pub fn main<P: ?Sized + Point, C: Cost>(
    search: impl FnOnce(&Cluster, &Cancel) -> SearchResult<P, C>,
) -> ExitCode {
    let (cluster, cancel) = match join() {
        Ok(joined) => joined,
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    };
    let result = search(&cluster, &cancel);
    let code = if result.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    if cluster.rank() == 0
        && let Err(error) = report(result, cluster.size())
    {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    code
}

/// A scheduler sends SIGTERM to every rank before it kills them. Each must outlive that, even a
/// worker that heeds no cancel, so that the search can end in order and save.
fn join() -> Result<(Cluster, Cancel), Failure> {
    let cancel = Cancel::new();
    let on_signal = cancel.clone();
    ctrlc::set_handler(move || on_signal.cancel())?;
    Ok((Cluster::join()?, cancel))
}

fn report<P: ?Sized + Point, C: Cost>(
    result: SearchResult<P, C>,
    ranks: usize,
) -> Result<(), Failure> {
    if let Some(outcome) = result.as_ref().map_or_else(|error| error.outcome(), Some) {
        writeln!(io::stdout(), "{:?}\n{:?}", outcome.cost(), outcome.best())?;
        let (evaluations, time) = (outcome.evaluations(), outcome.elapsed());
        let (rate, reason) = (evaluations as f64 / time.as_secs_f64(), outcome.stop_reason());
        eprintln!("{ranks} ranks, {evaluations} evaluations, {time:.2?}, {rate:.0}/s: {reason}");
    }
    Ok(result.map(drop)?)
}
