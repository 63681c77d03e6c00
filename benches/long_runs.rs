//! What a progress bar and a checkpoint cost, and whether memory stays flat.
//!
//! `cargo bench --features checkpoint,progress --bench long_runs [-- overhead | memory]`
//!
//! The bar draws only on a terminal, so run it in one, or under `script -qec '...' /dev/null`.

use std::io::IsTerminal;
use std::path::Path;
use std::time::{Duration, Instant};

use microbat::Failure;
use microbat::prelude::*;
use microbat::problems::queens::{Queens, attacks};

const EVERY: Duration = Duration::from_secs(1);

/// Each search takes about this long, so that it saves on the way and at both ends.
const LENGTH: Duration = Duration::from_millis(1_300);
const PAIRS: usize = 5;

/// The seconds that a search takes: bare, or with a bar and a checkpoint in this file.
type Timed<'a> = &'a dyn Fn(u64, Option<&Path>) -> Result<f64, Failure>;

fn time<A>(
    search: Search<impl Objective<PermutationSpace, Output = usize>, PermutationSpace, A>,
    budget: u64,
    file: Option<&Path>,
) -> Result<f64, Failure>
where
    A: Optimizer<PermutationSpace, State<usize>: serde::Serialize + serde::de::DeserializeOwned>,
{
    let mut search = search.seed(1).keep_going().max_evaluations(budget);
    if let Some(file) = file {
        search = search.progress_bar().checkpoint(file, EVERY);
    }
    let began = Instant::now();
    search.run()?;
    Ok(began.elapsed().as_secs_f64())
}

fn overhead() -> Result<(), Failure> {
    let bar = if std::io::stderr().is_terminal() { "a bar" } else { "NO BAR (no terminal)" };
    println!("time with {bar} and a checkpoint every second, against bare (target: under +3%)");
    let (queens, board) = (Queens::new(1_000), || PermutationSpace::new(100));
    let cases: [(&str, Timed<'_>); 3] = [
        ("hybrid, 100 queens, closure", &|budget, file| {
            time(Search::new(attacks, board(), Hybrid::default()), budget, file)
        }),
        ("hybrid, 1,000 queens, tracker", &|budget, file| {
            time(queens.search(Hybrid::default()), budget, file)
        }),
        ("genetic, 100 queens, closure", &|budget, file| {
            time(Search::new(attacks, board(), GeneticAlgorithm::default()), budget, file)
        }),
    ];
    for (title, timed) in cases {
        let budget = (LENGTH.as_secs_f64() * 3e5 / timed(300_000, None)?) as u64;
        let mut ratios = Vec::new();
        for pair in 0..PAIRS {
            let folder = tempfile::tempdir()?;
            let (file, mut seconds) = (folder.path().join("checkpoint"), [0.0; 2]);
            // The two take turns to go first.
            for which in [pair % 2, 1 - pair % 2] {
                seconds[which] = timed(budget, (which == 1).then_some(&file))?;
            }
            ratios.push(100.0 * (seconds[1] / seconds[0] - 1.0));
        }
        ratios.sort_by(f64::total_cmp);
        let (least, median, most) = (ratios[0], ratios[PAIRS / 2], ratios[PAIRS - 1]);
        println!("  {title:32}{median:+.1}% (from {least:+.1}% to {most:+.1}%)");
    }
    Ok(())
}

fn memory() -> Result<(), Failure> {
    println!("hybrid, 1,000 queens, tracker, with a bar and a checkpoint (target: flat)");
    for budget in [1_000_000, 10_000_000, 100_000_000] {
        let folder = tempfile::tempdir()?;
        let (file, queens, mut timed) = (folder.path().join("run"), Queens::new(1_000), Ok(0.0));
        let search = || time(queens.search(Hybrid::default()), budget, Some(&file));
        let peak = allocation_counter::measure(|| timed = search()).bytes_max / 1024;
        let (seconds, saved) = (timed?, std::fs::metadata(&file)?.len() / 1024);
        println!(
            "  {budget:>9} evaluations: heap peak {peak} KiB, file {saved} KiB, {seconds:.1} s"
        );
    }
    Ok(())
}

fn main() -> Result<(), Failure> {
    let is_named = |part| std::env::args().any(|argument| argument == part);
    if !is_named("memory") {
        overhead()?;
    }
    if !is_named("overhead") {
        memory()?;
    }
    Ok(())
}
