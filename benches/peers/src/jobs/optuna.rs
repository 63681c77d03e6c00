//! The best costs that Optuna's TPE reaches on each job, which are kept in `optuna.tsv`.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use super::{Job, Variable, hash};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/optuna_tpe.py");
const RECORDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/optuna.tsv");
const HEADER: &str = "# job\tfingerprint\tsetting\tbudget\tbest cost for each seed from 1";

/// Optuna 5 is multivariate by default. Earlier releases were independent by default.
const SETTINGS: [&str; 2] = ["multivariate", "independent"];
const SEEDS: u64 = 15;
/// TPE does not know its budget, so one run serves both.
const BUDGETS: [usize; 2] = [100, 300];

/// Runs Optuna on each job that has no record, and saves after each. A job takes a few minutes.
///
/// `OPTUNA_PYTHON` names a Python that has Optuna, if `python3` does not.
pub fn record(jobs: &[Job]) -> io::Result<()> {
    for job in jobs.iter().filter(|job| recorded(job, BUDGETS[0]).is_empty()) {
        let rows = study(job)?;
        let old = fs::read_to_string(RECORDS).unwrap_or_default();
        let others = old.lines().filter(|line| line.split('\t').next() != Some(job.name));
        let mut lines = vec![HEADER];
        for line in others.chain(rows.iter().map(String::as_str)) {
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        fs::write(RECORDS, lines.join("\n") + "\n")?;
    }
    Ok(())
}

/// Each setting's name and its best cost for each seed, at a budget of 100 or 300.
///
/// It is empty if the job has no record, or has changed since.
pub fn recorded(job: &Job, budget: usize) -> Vec<(String, Vec<f64>)> {
    let (key, budget) = (key(job), budget.to_string());
    let read = |line: &str| {
        let mut fields = line.strip_prefix(&key)?.split('\t');
        let setting = fields.next()?.to_owned();
        fields.next().filter(|&field| field == budget)?;
        Some((setting, fields.map(|cost| cost.parse().ok()).collect::<Option<_>>()?))
    };
    fs::read_to_string(RECORDS).unwrap_or_default().lines().filter_map(read).collect()
}

/// How a job's rows begin. The costs are rounded, since their last digits vary by platform.
fn key(job: &Job) -> String {
    let text = job.probe(8).iter().fold(space(job), |text, cost| format!("{text} {cost:.3e}"));
    format!("{}\t{:016x}\t", job.name, hash(text.bytes()))
}

/// The variables as the script reads them.
fn space(job: &Job) -> String {
    let describe = |variable: &Variable| match variable {
        Variable::Real(low, high) => format!("real,{low},{high}"),
        Variable::LogReal(low, high) => format!("log,{low},{high}"),
        Variable::Integer(low, high) => format!("integer,{low},{high}"),
        Variable::Choice(count) => format!("choice,{count}"),
        Variable::Bit => "choice,2".to_owned(),
    };
    Vec::from_iter(job.variables.iter().map(describe)).join(" ")
}

/// Optuna's version as a comment, and then a row for each setting and budget.
fn study(job: &Job) -> io::Result<Vec<String>> {
    let python = env::var_os("OPTUNA_PYTHON").unwrap_or_else(|| "python3".into());
    let mut child =
        Command::new(python).arg(SCRIPT).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let rows = converse(job, &mut child);
    // The pipes are closed by now, which ends the script.
    child.wait()?;
    rows
}

fn converse(job: &Job, script: &mut Child) -> io::Result<Vec<String>> {
    let mut input = script.stdin.take().expect("it is piped");
    let mut output = BufReader::new(script.stdout.take().expect("it is piped")).lines();
    let mut send = |line: String| input.write_all((line + "\n").as_bytes());
    let mut receive =
        || output.next().unwrap_or_else(|| Err(io::Error::other("optuna_tpe.py stopped early")));

    let mut rows = vec![format!("# Optuna {}", receive()?)];
    let (key, trials) = (key(job), BUDGETS[1]);
    for setting in SETTINGS {
        let mut pair = BUDGETS.map(|budget| format!("{key}{setting}\t{budget}"));
        for seed in 1..=SEEDS {
            send(format!("{setting} {seed} {trials} {}", space(job)))?;
            let mut costs = Vec::new();
            for _ in 0..trials {
                let point: Result<Vec<f64>, _> = receive()?.split(' ').map(str::parse).collect();
                let cost = (job.cost)(&point.map_err(io::Error::other)?);
                send(cost.to_string())?;
                costs.push(cost);
            }
            for (row, budget) in pair.iter_mut().zip(BUDGETS) {
                let best = costs[..budget].iter().copied().fold(f64::INFINITY, f64::min);
                *row += &format!("\t{best}");
            }
        }
        rows.extend(pair);
    }
    Ok(rows)
}
