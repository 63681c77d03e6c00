//! Time and memory on large boards.

use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use microbat::prelude::*;
use microbat::problems::queens::{Queens, attacks};

use crate::measure::{header, median, timed};
use crate::{Result, qs4};

const SEEDS: u64 = 5;
const WEIGHED_QUEENS: usize = 1_000_000;

fn recount(board: &[usize]) -> Result<()> {
    match attacks(board) {
        0 => Ok(()),
        left => Err(format!("{} queens ended with {left} attacks", board.len()).into()),
    }
}

/// The time and the evaluations that a solution takes.
fn solve(problem: &Queens, seed: u64) -> Result<(Duration, u64)> {
    let (outcome, time) = timed(|| problem.search(Hybrid::default()).seed(seed).run());
    let outcome = outcome?;
    recount(outcome.best())?;
    Ok((time, outcome.evaluations()))
}

pub fn beside_qs4() -> Result<()> {
    header(
        "N-Queens from a greedy start, median over seeds",
        &["queens", "seeds", "Hybrid", "QS4", "Hybrid / QS4"],
    );
    for (size, seeds) in [(100_000, 21), (1_000_000, 11), (10_000_000, 3)] {
        let (mut ours, mut dedicated) = (Vec::new(), Vec::new());
        for seed in 1..=seeds {
            ours.push(solve(&Queens::new(size), seed)?.0);
            let (board, time) = timed(|| qs4::solve(size, seed));
            recount(&board.into_iter().map(|column| column as usize).collect::<Vec<_>>())?;
            dedicated.push(time);
        }
        let (ours, dedicated) = (median(ours), median(dedicated));
        let ratio = ours.div_duration_f64(dedicated);
        println!("| {size} | {seeds} | {ours:.1?} | {dedicated:.1?} | {ratio:.2} |");
    }
    Ok(())
}

pub fn random_start() -> Result<()> {
    let caption = format!("N-Queens from a random start, median of {SEEDS} seeds");
    header(&caption, &["queens", "time", "evaluations a queen", "time / greedy start's"]);
    for size in [1_000, 10_000, 100_000, 1_000_000] {
        let medians = |problem: Queens| -> Result<_> {
            let runs = (1..=SEEDS).map(|seed| solve(&problem, seed));
            let (times, evaluations) = runs.collect::<Result<_>>()?;
            Ok((median(times), median(evaluations)))
        };
        let (time, evaluations) = medians(Queens::new(size).greedy_start(false))?;
        let ratio = time.div_duration_f64(medians(Queens::new(size))?.0);
        println!("| {size} | {time:.1?} | {:.1} | {ratio:.1} |", evaluations as f64 / size as f64);
    }
    Ok(())
}

pub fn memory() -> Result<()> {
    let caption =
        format!("Peak resident memory that solving {WEIGHED_QUEENS} queens adds to a process");
    header(&caption, &["start", "bytes a queen"]);
    for (start, greedy) in [("greedy", "true"), ("random", "false")] {
        // A process's peak never falls, so each start needs a fresh one.
        let child = Command::new(env::current_exe()?).args(["--weigh", greedy]).output()?;
        if !child.status.success() {
            return Err(String::from_utf8_lossy(&child.stderr).into());
        }
        let bytes: f64 = String::from_utf8(child.stdout)?.trim().parse()?;
        println!("| {start} | {:.1} |", bytes / WEIGHED_QUEENS as f64);
    }
    Ok(())
}

pub fn weigh(greedy_start: bool) -> Result<()> {
    let before = peak_resident_bytes()?;
    let problem = Queens::new(WEIGHED_QUEENS).greedy_start(greedy_start);
    let outcome = problem.search(Hybrid::default()).seed(1).run()?;
    println!("{}", peak_resident_bytes()? - before);
    recount(outcome.best())
}

fn peak_resident_bytes() -> Result<u64> {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok(1024 * kibibytes.ok_or("peak memory is read on Linux only")?.trim().parse::<u64>()?)
}
