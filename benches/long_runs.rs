//! What a progress bar, a checkpoint, kept solutions and asking cost, and whether memory stays flat.
//!
//! `cargo bench --features checkpoint,progress --bench long_runs [-- overhead | keeping | asking | memory]`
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

/// The least of five times that each way takes, as they take turns.
fn quickest<const N: usize>(
    run: impl Fn(usize) -> Result<(), Failure>,
) -> Result<[Duration; N], Failure> {
    let mut least = [Duration::MAX; N];
    for way in (0..N).cycle().take(5 * N) {
        let mut time = Duration::ZERO;
        timed(&mut time, || run(way))?;
        least[way] = least[way].min(time);
    }
    Ok(least)
}

fn keeping() -> Result<(), Failure> {
    println!(
        "time with keep_best, against none: a tracked descent of 100,000 queens (target for 1: under +10%)"
    );
    let (queens, counts) = (Queens::new(100_000).greedy_start(false), [None, Some(1), Some(10)]);
    let [none, one, ten] = quickest(|way| {
        let search = queens.search(Hybrid::default()).seed(1).max_evaluations(500_000);
        Ok(counts[way].into_iter().fold(search, Search::keep_best).run().map(drop)?)
    })?;
    for (count, time) in [(1, one), (10, ten)] {
        println!("  keep_best({count}): {:+.1}%", 100.0 * (time.div_duration_f64(none) - 1.0));
    }
    Ok(())
}

fn asking() -> Result<(), Failure> {
    const EVALUATIONS: u32 = 4_000;
    fn ask(optimizer: impl Optimizer<RealSpace>, batch: usize) -> Result<(), Failure> {
        let search = Search::external(RealSpace::new(vec![-5.0..=5.0; 1_000]), optimizer).seed(1);
        let mut search = search.batch(batch).max_evaluations(EVALUATIONS.into()).ask_and_tell()?;
        while let Some(candidates) = search.ask()? {
            for candidate in candidates {
                search
                    .tell(candidate.id(), candidate.point().iter().map(|x| x * x).sum::<f64>())?;
            }
        }
        Ok(())
    }
    println!("ask and tell on 1,000 reals, for an evaluation (target: under 50 microseconds)");
    let times: [_; 5] = quickest(|way| match way {
        0 => ask(Hybrid::default(), 1),
        1 => ask(Hybrid::default(), 8),
        2 => ask(GeneticAlgorithm::default(), 1),
        3 => ask(SimulatedAnnealing::default(), 1),
        _ => ask(TabuSearch::default(), 1),
    })?;
    for (name, time) in
        ["hybrid", "hybrid, batch 8", "genetic", "annealing", "tabu"].into_iter().zip(times)
    {
        println!("  {name:32}{:.1?}", time / EVALUATIONS);
    }
    Ok(())
}

fn main() -> Result<(), Failure> {
    type Part = (&'static str, fn() -> Result<(), Failure>);
    let parts: [Part; 4] =
        [("overhead", overhead), ("keeping", keeping), ("asking", asking), ("memory", memory)];
    let is_named = |(name, _): &&Part| std::env::args().any(|argument| argument == *name);
    let all = !parts.iter().any(|part| is_named(&part));
    parts.iter().filter(|part| all || is_named(part)).try_for_each(|(_, run)| run())
}
