//! What the examples that solve an instance file share: their flags, reading and reporting.

#![allow(dead_code, reason = "each example uses a part")]

#[path = "cores.rs"]
pub mod cores;
#[path = "text.rs"]
pub mod text;
#[path = "watch.rs"]
mod watch;

use std::fmt::Display;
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

/// An outcome's summary, in which `show` rewrites the units of the lines with these `names`.
pub fn summary(outcome: &impl Display, names: &[&str], show: impl Fn(i128) -> String) -> String {
    let rewritten = |line: &str| {
        let mut words = line.split_whitespace();
        words.next().filter(|name| names.contains(name))?;
        let units = words.next()?;
        Some(line.replacen(units, &show(units.parse().ok()?), 1))
    };
    let text = outcome.to_string();
    Vec::from_iter(text.lines().map(|line| rewritten(line).unwrap_or_else(|| line.into())))
        .join("\n")
}

/// What a search found. It is printed even if the program then fails.
pub struct Report {
    pub text: String,
    pub failures: Vec<Failure>,
}

impl From<String> for Report {
    fn from(text: String) -> Self {
        Self { text, failures: Vec::new() }
    }
}

impl Report {
    /// Makes it a failure if `result`, such as that of writing a picture, is one.
    pub fn requiring(mut self, result: Result<(), Failure>) -> Self {
        self.failures.extend(result.err());
        self
    }

    /// Makes it a failure if the plan breaks a hard rule.
    pub fn requiring_feasible(mut self, is_feasible: bool) -> Self {
        if !is_feasible {
            self.failures.push("no plan was found that keeps every hard rule".into());
        }
        self
    }
}

/// Prints a report and any errors, and gives the exit code to match.
pub fn finish(report: Result<impl Into<Report>, Failure>) -> ExitCode {
    let failures = match report.map(Into::into) {
        Ok(Report { text, mut failures }) => {
            let printed = writeln!(io::stdout(), "{text}");
            // A reader such as `head` may leave before the end of a long tour.
            let error = printed.err().filter(|error| error.kind() != ErrorKind::BrokenPipe);
            failures.extend(error.map(Failure::from));
            failures
        }
        Err(error) => vec![error],
    };
    for failure in &failures {
        eprintln!("error: {failure}");
    }
    if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
