//! Prints reports and errors, saves files, and chooses the exit code.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use microbat::Failure;
use microbat::report::csv_text;

/// Items as the files number them: from 1.
pub fn numbered(items: impl IntoIterator<Item = usize>) -> String {
    Vec::from_iter(items.into_iter().map(|item| (item + 1).to_string())).join(" ")
}

/// The `rows` as CSV. An id of plain letters and digits stands as it is, and any other text is quoted.
pub fn csv(rows: &[Vec<String>]) -> String {
    let field = |text: &String| {
        let is_plain = text.chars().all(char::is_alphanumeric);
        if is_plain { text.clone() } else { csv_text(text) }
    };
    rows.iter().map(|row| Vec::from_iter(row.iter().map(field)).join(",") + "\n").collect()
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

/// The exit code of an example that prints as it goes: 0 if solved, 1 if not, and 2 on an error.
pub fn exit_code(is_solved: Result<bool, Failure>) -> ExitCode {
    match is_solved {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Writes `contents` to `path` if there is one, and puts the file's name before any error.
pub fn save(
    path: Option<&Path>,
    contents: impl FnOnce() -> Result<String, Failure>,
) -> Result<(), Failure> {
    let Some(path) = path else { return Ok(()) };
    Ok(std::fs::write(path, contents()?).map_err(|error| format!("{}: {error}", path.display()))?)
}
