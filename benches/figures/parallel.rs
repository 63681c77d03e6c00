//! What a second thread gains, and what it costs in evaluations.

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use microbat::prelude::*;
use microbat::problems::queens::{Queens, attacks};

use crate::Result;
use crate::measure::{header, median, timed};

const REPEATS: usize = 3;
const TITLES: [&str; 5] =
    ["search", "evaluations a second, 1 thread", "2 threads", "speed-up", "same result"];

/// Real work rather than a wait on the clock, which would pass even on one shared core.
fn churn(steps: u64) {
    black_box((0..black_box(steps)).fold(1_u64, |state, step| state.wrapping_mul(state) ^ step));
}

fn steps_lasting(time: Duration) -> u64 {
    const PROBE: u64 = 10_000_000;
    let probe = median((0..REPEATS).map(|_| timed(|| churn(PROBE)).1).collect());
    (PROBE as f64 * time.div_duration_f64(probe)) as u64
}

pub fn threads() -> Result<()> {
    fn slow_queens(
        name: &str,
        optimizer: impl Optimizer<PermutationSpace> + Clone,
        steps: u64,
    ) -> Result<()> {
        let slow = |board: &[usize]| {
            churn(steps);
            attacks(board)
        };
        speed_up(name, |threads| {
            let search = Search::new(slow, PermutationSpace::new(200), optimizer.clone());
            Ok(search.seed(1).max_evaluations(4_000).threads(threads).run()?)
        })
    }
    let steps = steps_lasting(Duration::from_micros(200));
    header(&format!("200 queens at 200 microseconds an evaluation, median of {REPEATS}"), &TITLES);
    slow_queens("Hybrid", Hybrid::default(), steps)?;
    slow_queens("GeneticAlgorithm", GeneticAlgorithm::default(), steps)?;
    slow_queens("BatAlgorithm", BatAlgorithm::default(), steps)?;
    println!("\nTwo threads that share nothing gain {:.2} on this machine.", ceiling());
    Ok(())
}

/// A cost on any order that takes this many steps of work, and has no optimum to stop at.
fn costly(steps: u64) -> impl Fn(&[usize]) -> i64 + Copy {
    move |order| {
        churn(steps);
        order[..8].iter().zip(1..).map(|(&item, weight)| (item as i64 * weight) % 101).sum()
    }
}

/// The evaluations that `run(true)` makes for each that `run(false)` does: the median of turns.
fn ratio(turns: u64, run: impl Fn(bool, u64) -> Result<u64>) -> Result<f64> {
    let thousandths = (1..=turns).map(|seed| Ok(1_000 * run(true, seed)? / run(false, seed)?));
    Ok(median(thousandths.collect::<Result<_>>()?) as f64 / 1e3)
}

pub fn sharing() -> Result<()> {
    fn two_against_one(
        optimizer: impl Optimizer<PermutationSpace> + Clone,
        steps: u64,
        runs: u64,
    ) -> Result<f64> {
        ratio(runs, |two, seed| {
            let search = Search::new(costly(steps), PermutationSpace::new(100), optimizer.clone());
            let search = search.seed(seed).threads(1 + usize::from(two));
            Ok(search.time_limit(Duration::from_millis(250)).run()?.evaluations())
        })
    }
    let titles = ["an evaluation", "Hybrid, idle", "busy", "GeneticAlgorithm, idle", "busy"];
    header(
        "Evaluations in 0.25 s on 2 threads against 1, median of 31, or 9 from 10µs; busy is beside four spinning threads",
        &titles,
    );
    for nanoseconds in [20, 500, 2_000, 10_000, 50_000, 200_000, 1_000_000, 5_000_000] {
        let cost = Duration::from_nanos(nanoseconds);
        let steps = steps_lasting(cost);
        // On a busy machine one pair of runs is off by a tenth, which matters where the ratio is near 1.
        let runs = if nanoseconds < 10_000 { 31 } else { 9 };
        let hybrid = || two_against_one(Hybrid::default(), steps, runs);
        let genetic = || two_against_one(GeneticAlgorithm::default(), steps, runs);
        let ratios = [hybrid()?, while_busy(hybrid)?, genetic()?, while_busy(genetic)?];
        println!("| {cost:?} | {} |", ratios.map(|ratio| format!("{ratio:.2}")).join(" | "));
    }
    Ok(())
}

fn while_busy<T>(work: impl FnOnce() -> T) -> T {
    let done = AtomicBool::new(false);
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                while !done.load(Relaxed) {
                    churn(1_000);
                }
            });
        }
        let result = work();
        done.store(true, Relaxed);
        result
    })
}

pub fn all_cores() -> Result<()> {
    fn row<O: Objective<PermutationSpace> + Sync>(
        name: &str,
        search: impl Fn() -> Search<O, PermutationSpace, Hybrid>,
    ) -> Result<()> {
        let ratio = ratio(7, |all, seed| {
            let search = search().seed(seed).keep_going().time_limit(Duration::from_millis(500));
            Ok(if all { search.all_cores() } else { search }.run()?.evaluations())
        })?;
        println!("| {name} | {ratio:.2} |");
        Ok(())
    }
    header(
        "Evaluations in 0.5 s with all_cores() against one core, median of 7",
        &["objective", "ratio"],
    );
    for cost in [1, 10, 30, 1_000].map(Duration::from_micros) {
        let closure = costly(steps_lasting(cost));
        let search = || Search::new(closure, PermutationSpace::new(100), Hybrid::default());
        row(&format!("a closure of {cost:?}"), search)?;
    }
    let queens = Queens::new(1_000);
    row("the tracker of 1,000 queens", || queens.search(Hybrid::default()))?;
    println!("\nTwo threads that share nothing gain {:.2} on this machine.", ceiling());
    Ok(())
}

/// The speed-up of perfectly parallel work.
fn ceiling() -> f64 {
    let steps = steps_lasting(Duration::from_millis(200));
    let time = |threads: u64| {
        let share = || {
            thread::scope(|scope| {
                (0..threads).for_each(|_| drop(scope.spawn(|| churn(steps / threads))))
            })
        };
        median((0..REPEATS).map(|_| timed(share).1).collect())
    };
    time(1).div_duration_f64(time(2))
}

pub fn islands() -> Result<()> {
    let islands = || Islands::new(Hybrid::default(), 2);
    header(
        &format!("Two islands of Hybrid on 200 queens, kept going, median of {REPEATS}"),
        &TITLES,
    );
    speed_up("closure", |threads| {
        let search = Search::new(attacks, PermutationSpace::new(200), islands());
        Ok(search.seed(1).keep_going().max_evaluations(1_000_000).threads(threads).run()?)
    })?;
    let problem = Queens::new(200);
    speed_up("tracker", |threads| {
        let search = problem.search(islands());
        Ok(search.seed(1).keep_going().max_evaluations(10_000_000).threads(threads).run()?)
    })
}

fn speed_up(name: &str, run: impl Fn(usize) -> Result<Outcome<[usize], usize>>) -> Result<()> {
    let (mut times, mut results) = ([Vec::new(), Vec::new()], Vec::new());
    for _ in 0..REPEATS {
        for (threads, times) in (1..).zip(&mut times) {
            let (outcome, time) = timed(|| run(threads));
            let outcome = outcome?;
            times.push(time);
            results.push((outcome.evaluations(), outcome.into_best()));
        }
    }
    let [one, two] = times.map(|times| results[0].0 as f64 / median(times).as_secs_f64());
    let same = if results.iter().all(|result| *result == results[0]) { "yes" } else { "NO" };
    println!("| {name} | {one:.0} | {two:.0} | {:.2} | {same} |", two / one);
    Ok(())
}

pub fn batch() -> Result<()> {
    const SEEDS: u64 = 51;
    let evaluations = |batch| -> Result<u64> {
        let mut counts = Vec::new();
        for seed in 1..=SEEDS {
            let search = Search::new(attacks, PermutationSpace::new(200), Hybrid::default());
            let outcome = search.seed(seed).batch(batch).max_evaluations(1_000_000).run()?;
            counts.push(outcome.evaluations());
        }
        Ok(median(counts))
    };
    let caption =
        format!("Evaluations that Hybrid takes to solve 200 queens, median of {SEEDS} seeds");
    header(&caption, &["batch(1)", "batch(8)", "ratio"]);
    let (one, eight) = (evaluations(1)?, evaluations(8)?);
    println!("| {one} | {eight} | {:.2} |", eight as f64 / one as f64);
    Ok(())
}
