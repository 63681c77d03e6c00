//! What the examples that solve an instance file share: their flags, reading and reporting.

#[path = "cores.rs"]
pub mod cores;
#[path = "text.rs"]
pub mod text;
#[path = "watch.rs"]
mod watch;

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use microbat::Failure;
use microbat::prelude::*;

use self::text::{decode, seconds};

/// With neither limit, a search ends when it stalls.
#[derive(clap::Args)]
pub struct Limits {
    /// Stop after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Stop after this many evaluations
    #[arg(long)]
    evaluations: Option<u64>,
    /// The seed of the search [default: a new one each time]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    cores: cores::Cores,
}

impl Limits {
    /// Sets those that were given, and adds the progress bar and Ctrl-C.
    pub fn apply<O: Objective<S> + Sync, S: SearchSpace, A: Optimizer<S>>(
        &self,
        mut search: Search<O, S, A>,
    ) -> Search<O, S, A> {
        if let Some(limit) = self.time_limit {
            search = search.time_limit(limit);
        }
        if let Some(evaluations) = self.evaluations {
            search = search.max_evaluations(evaluations);
        }
        if let Some(seed) = self.seed {
            search = search.seed(seed);
        }
        watch::watched(self.cores.apply(search))
    }
}

/// Hands the text of a file to `parse`, and puts the file's name before any error.
pub fn load<T>(path: &Path, parse: impl Fn(&str) -> microbat::Result<T>) -> Result<T, Failure> {
    let named = |error: &dyn std::error::Error| format!("{}: {error}", path.display());
    let bytes = read(path).map_err(|error| named(&error))?;
    Ok(parse(&decode(&bytes)).map_err(|error| named(&error))?)
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    const MOST_BYTES: u64 = 1 << 30;
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    // A pipe has no length to check beforehand.
    if file.metadata()?.len() > MOST_BYTES
        || file.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES
    {
        return Err(io::Error::other("the file is longer than 1 GiB"));
    }
    Ok(bytes)
}

/// Items as the files number them: from 1.
pub fn numbered(items: impl IntoIterator<Item = usize>) -> String {
    Vec::from_iter(items.into_iter().map(|item| (item + 1).to_string())).join(" ")
}

/// Prints a report or an error, and gives the exit code to match.
pub fn finish(report: Result<String, Failure>) -> ExitCode {
    let printed = report.and_then(|report| match writeln!(io::stdout(), "{report}") {
        // A reader such as `head` may leave before the end of a long tour.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    });
    match printed {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
