//! What a progress bar and a checkpoint cost, and whether memory stays flat.
//!
//! `cargo bench --features checkpoint,progress --bench long_runs [-- overhead | memory]`
//!
//! The bar draws only on a terminal, so run it in one, or under `script -qec '...' /dev/null`.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use microbat::Failure;
use microbat::prelude::*;
use microbat::problems::queens::{Queens, attacks};

const EVERY: Duration = Duration::from_secs(1);

/// Two searches take turns of this length, so that a change in the machine's speed hits both alike.
const TURN: Duration = Duration::from_millis(5);
const LENGTH: Duration = Duration::from_secs(3);

fn endless<O: Objective<S>, S: SearchSpace, A: Optimizer<S>>(
    search: Search<O, S, A>,
) -> Search<O, S, A> {
    search.seed(1).keep_going().max_evaluations(u64::MAX)
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    *total += began.elapsed();
    result
}

/// Plays the same rounds bare and with a bar and a checkpoint, and prints the difference in time.
fn race<O, A>(
    title: &str,
    search: impl Fn() -> Search<O, PermutationSpace, A>,
) -> Result<(), Failure>
where
    O: Objective<PermutationSpace, Output = usize>,
    A: Optimizer<PermutationSpace, State<usize>: serde::Serialize + serde::de::DeserializeOwned>,
{
    let (folder, [mut bare_time, mut full_time]) = (tempfile::tempdir()?, [Duration::ZERO; 2]);
    let full = endless(search()).progress_bar().checkpoint(folder.path().join("run"), EVERY);
    let mut bare = timed(&mut bare_time, || endless(search()).start())?;
    let mut full = timed(&mut full_time, || full.start())?;
    while bare_time < LENGTH {
        let began = Instant::now();
        let rounds = timed(&mut bare_time, || {
            (0..).take_while(|_| began.elapsed() < TURN && bare.step()).count()
        });
        let began = Instant::now();
        // This side reads the clock as often as the other.
        timed(&mut full_time, || {
            (0..rounds).all(|_| began.elapsed() < Duration::MAX && full.step())
        });
    }
    let (bare, full) =
        (timed(&mut bare_time, || bare.finish())?, timed(&mut full_time, || full.finish())?);
    assert_eq!((bare.evaluations(), bare.best()), (full.evaluations(), full.best()));
    let each = bare_time.as_secs_f64() * 1e9 / bare.evaluations() as f64;
    let extra = 100.0 * (full_time.div_duration_f64(bare_time) - 1.0);
    println!("  {title:32}{extra:+.1}% on {each:.0} ns an evaluation");
    Ok(())
}

/// The watched search saves and draws by the wall clock while it runs only half the time, so it
/// does so twice as often for its work as it would alone.
fn overhead() -> Result<(), Failure> {
    let bar = if std::io::stderr().is_terminal() { "a bar" } else { "NO BAR (no terminal)" };
    println!("time with {bar} and a checkpoint every second, against bare (target: under +3%)");
    let (queens, board) = (Queens::new(1_000), || PermutationSpace::new(100));
    race("hybrid, 100 queens, closure", || Search::new(attacks, board(), Hybrid::default()))?;
    race("hybrid, 1,000 queens, tracker", || queens.search(Hybrid::default()))?;
    race("genetic, 100 queens, closure", || {
        Search::new(attacks, board(), GeneticAlgorithm::default())
    })
}

fn memory() -> Result<(), Failure> {
    println!("hybrid, 1,000 queens, tracker, with a bar and a checkpoint (target: flat)");
    for budget in [1_000_000, 10_000_000, 100_000_000] {
        let folder = tempfile::tempdir()?;
        let (file, queens, mut found) = (folder.path().join("run"), Queens::new(1_000), None);
        let search = endless(queens.search(Hybrid::default())).max_evaluations(budget);
        let search = search.progress_bar().checkpoint(&file, EVERY);
        let peak = allocation_counter::measure(|| found = Some(search.run())).bytes_max / 1024;
        found.transpose()?;
        let saved = std::fs::metadata(&file)?.len() / 1024;
        println!("  {budget:>9} evaluations: heap peak {peak} KiB, file {saved} KiB");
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
