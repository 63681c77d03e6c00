//! Running Optuna in Python, and keeping its results in `optuna.tsv`.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, fs};

use crate::jobs::Variable;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/optuna_study.py");
const RECORDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/optuna.tsv");
const HEADER: &str = "# job\tfingerprint\tsetting\tbudget\tresult for each seed from 1";

/// One run of a sampler.
pub struct Study<'a> {
    /// The sampler's name in the script.
    pub sampler: &'a str,
    /// Its seed.
    pub seed: u64,
    /// The evaluations.
    pub trials: usize,
    /// How many of the numbers of an evaluation are objectives. Any others are limits.
    pub objectives: usize,
    /// The variables, as the script reads them.
    pub space: &'a str,
}

/// The script, while it runs.
pub struct Script {
    child: Child,
    output: io::Lines<BufReader<ChildStdout>>,
    /// Optuna's version, as a comment for the records.
    pub version: String,
}

impl Script {
    /// Starts the script. `OPTUNA_PYTHON` names a Python that has Optuna, if `python3` does not.
    pub fn start() -> io::Result<Self> {
        let python = env::var_os("OPTUNA_PYTHON").unwrap_or_else(|| "python3".into());
        let mut child = Command::new(python)
            .arg(SCRIPT)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let output = BufReader::new(child.stdout.take().expect("it is piped")).lines();
        let mut script = Self { child, output, version: String::new() };
        script.version = format!("# Optuna {}", script.receive()?);
        Ok(script)
    }

    /// Runs a `study`, for which `evaluate` gives the numbers of a point, or none if it crashes.
    pub fn run(
        &mut self,
        study: &Study<'_>,
        mut evaluate: impl FnMut(&[f64]) -> Vec<f64>,
    ) -> io::Result<()> {
        let Study { sampler, seed, trials, objectives, space } = *study;
        self.send(&format!("{sampler} {seed} {trials} {objectives} {space}"))?;
        for _ in 0..trials {
            let point: Result<Vec<f64>, _> = self.receive()?.split(' ').map(str::parse).collect();
            let numbers = evaluate(&point.map_err(io::Error::other)?);
            self.send(&Vec::from_iter(numbers.iter().map(f64::to_string)).join(" "))?;
        }
        Ok(())
    }

    fn send(&mut self, line: &str) -> io::Result<()> {
        writeln!(self.child.stdin.as_mut().expect("it is piped"), "{line}")
    }

    fn receive(&mut self) -> io::Result<String> {
        self.output.next().unwrap_or_else(|| Err(io::Error::other("the script stopped early")))
    }
}

impl Drop for Script {
    /// Waiting closes the script's input, which ends it.
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}

/// A `variable` as the script reads it.
pub fn describe(variable: &Variable) -> String {
    match variable {
        Variable::Real(low, high) => format!("real,{low},{high}"),
        Variable::LogReal(low, high) => format!("log,{low},{high}"),
        Variable::Integer(low, high) => format!("integer,{low},{high}"),
        Variable::Choice(count) => format!("choice,{count}"),
        Variable::Bit => "choice,2".to_owned(),
    }
}

/// How the rows of a job begin, given its `space` and the `probes` of some points. Those are rounded,
/// since their last digits vary by platform.
pub fn key(name: &str, space: &str, probes: &[f64]) -> String {
    let text = probes.iter().fold(space.to_owned(), |text, cost| format!("{text} {cost:.3e}"));
    format!("{name}\t{:016x}\t", crate::jobs::hash(text.bytes()))
}

/// The row for a `setting` and a `budget`.
pub fn row(key: &str, setting: &str, budget: usize, results: &[f64]) -> String {
    let results = Vec::from_iter(results.iter().map(f64::to_string));
    format!("{key}{setting}\t{budget}\t{}", results.join("\t"))
}

/// Saves these `rows` in place of those of the job with this `name`.
pub fn save(name: &str, rows: &[String]) -> io::Result<()> {
    let old = fs::read_to_string(RECORDS).unwrap_or_default();
    let others = old.lines().filter(|line| line.split('\t').next() != Some(name));
    let mut lines = vec![HEADER];
    for line in others.chain(rows.iter().map(String::as_str)) {
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    fs::write(RECORDS, lines.join("\n") + "\n")
}

/// Each setting's name and its result for each seed. It is empty if the job with this `key` has no
/// record at this `budget`, or has changed since.
pub fn recorded(key: &str, budget: usize) -> Vec<(String, Vec<f64>)> {
    let budget = budget.to_string();
    let read = |line: &str| {
        let mut fields = line.strip_prefix(key)?.split('\t');
        let setting = fields.next()?.to_owned();
        fields.next().filter(|&field| field == budget)?;
        Some((setting, fields.map(|cost| cost.parse().ok()).collect::<Option<_>>()?))
    };
    fs::read_to_string(RECORDS).unwrap_or_default().lines().filter_map(read).collect()
}
