//! How good a tour or an assignment `Hybrid::default()` finds in a few seconds, with a tracker.
//!
//! `MICROBAT_DATA=folder cargo bench --bench trackers -- --seeds 3 pr1002 uniform`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use microbat::problems::qap::Qap;
use microbat::problems::tsp::Tsp;

/// Files, their best known costs, and the percentage above those that a median should not pass.
const PUBLIC: [(&str, &str, i64, f64); 5] = [
    ("pr1002", "tsplib/pr1002.tsp", 259_045, 1.0),
    ("pr2392", "tsplib/pr2392.tsp", 378_032, 2.0),
    ("sko100a", "qaplib/sko100a.dat", 152_002, 0.1),
    ("tai50b", "qaplib/tai50b.dat", 458_821_517, 0.5),
    ("tai100a", "qaplib/tai100a.dat", 21_044_752, 1.5),
];

/// Cities are spread evenly over this many squares, each of this side, in a square of side 10^6.
const GENERATED: [(&str, usize, f64); 3] =
    [("uniform", 1, 1e6), ("clustered", 100, 1e4), ("duplicates", 1000, 0.0)];

/// Prints how far above the best known cost a timed search ends, and what it does for a huge tour.
#[derive(Parser)]
struct Args {
    /// Any of pr1002, pr2392, sko100a, tai50b, tai100a, uniform, clustered and duplicates; the
    /// first five are read from the folder in MICROBAT_DATA [default: all]
    instances: Vec<String>,
    /// Runs of each public instance; a generated one has one run
    #[arg(long, default_value_t = 11, value_parser = clap::value_parser!(u64).range(1..=1000))]
    seeds: u64,
    /// The seed of the first run
    #[arg(long, default_value_t = 1)]
    first_seed: u32,
    /// The time limit of a run [default: 5, or 10 for a generated instance]
    #[arg(long)]
    seconds: Option<f64>,
    /// The size of a generated instance
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(..=10_000_000))]
    cities: u32,
    /// Run each seed of a public instance on all cores too
    #[arg(long)]
    all_cores: bool,
    /// Start tours at random
    #[arg(long)]
    random_start: bool,
    /// Have the tour's tracker suggest no moves
    #[arg(long)]
    no_suggestions: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

impl Args {
    fn wants(&self, name: &str) -> bool {
        self.instances.is_empty() || self.instances.iter().any(|wanted| wanted == name)
    }

    fn configure(&self, tsp: Tsp) -> Tsp {
        tsp.greedy_start(!self.random_start).suggestions(!self.no_suggestions)
    }

    fn run<P>(
        &self,
        problem: &P,
        run: u64,
        seconds: f64,
        all_cores: bool,
    ) -> Result<Outcome<[usize], i64>, Failure>
    where
        P: Problem<Space = PermutationSpace> + Objective<PermutationSpace, Output = i64> + Sync,
    {
        let limit = Duration::try_from_secs_f64(self.seconds.unwrap_or(seconds))?;
        let seed = u64::from(self.first_seed) + run;
        let search = problem.search(Hybrid::default()).seed(seed).time_limit(limit);
        Ok(if all_cores { search.all_cores() } else { search }.run()?)
    }
}

fn public_instances(args: &Args) -> Result<(), Failure> {
    let wanted = Vec::from_iter(PUBLIC.into_iter().filter(|(name, ..)| args.wants(name)));
    if wanted.is_empty() {
        return Ok(());
    }
    let folder = std::env::var_os("MICROBAT_DATA").map(PathBuf::from);
    let folder = folder.ok_or("set MICROBAT_DATA to the folder that holds tsplib/ and qaplib/")?;
    println!("Percent above the best known cost, over {} seeds\n", args.seeds);
    println!("| instance | median | least | most | aim | million evaluations a second |");
    println!("|---|---|---|---|---|---|");
    for (name, file, best_known, aim) in wanted {
        let text =
            std::fs::read_to_string(folder.join(file)).map_err(|e| format!("{file}: {e}"))?;
        // The two ways take turns, so that the machine's moods fall on both.
        let ways = 1 + u64::from(args.all_cores);
        let runs = (0..ways * args.seeds).map(|turn| (turn / ways, turn % ways == 1));
        let outcomes: Vec<_> = if file.ends_with(".tsp") {
            let tsp = args.configure(Tsp::from_tsplib(&text)?);
            runs.map(|(run, all)| args.run(&tsp, run, 5.0, all)).collect::<Result<_, _>>()?
        } else {
            let qap = Qap::from_qaplib(&text)?;
            runs.map(|(run, all)| args.run(&qap, run, 5.0, all)).collect::<Result<_, _>>()?
        };
        for (way, cores) in ["", ", all cores"].into_iter().enumerate().take(ways as usize) {
            let mut outcomes = Vec::from_iter(outcomes[way..].iter().step_by(ways as usize));
            outcomes.sort_by_key(|outcome| outcome.cost());
            let middle = outcomes.len() / 2;
            let [median, least, most] = [middle, 0, outcomes.len() - 1].map(|rank| {
                100.0 * (outcomes[rank].cost() - best_known) as f64 / best_known as f64
            });
            let rate = million_a_second(outcomes[middle]);
            println!(
                "| {name}{cores} | {median:.3} | {least:.3} | {most:.3} | {aim:.1} | {rate:.1} |"
            );
        }
    }
    println!();
    Ok(())
}

fn generated_instances(args: &Args) -> Result<(), Failure> {
    let wanted = Vec::from_iter(GENERATED.into_iter().filter(|(name, ..)| args.wants(name)));
    if wanted.is_empty() {
        return Ok(());
    }
    println!("{} cities\n", args.cities);
    println!(
        "| instance | set-up | search | first tour | last tour | shorter by | \
         million evaluations a second | peak memory so far |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for (name, squares, side) in wanted {
        let coordinates = scatter(args.cities, squares, side);
        let started = Instant::now();
        let tsp = args.configure(Tsp::from_coordinates(&coordinates)?);
        let set_up = started.elapsed();
        let outcome = args.run(&tsp, 0, 10.0, false)?;
        // The history of a long run is thinned, so the same seed is run again for its start.
        let start = tsp.search(Hybrid::default()).seed(outcome.seed()).max_evaluations(1).run()?;
        let (first, last, search) = (start.cost(), outcome.cost(), outcome.elapsed());
        let gain = 100.0 * (first - last) as f64 / first as f64;
        let (rate, memory) = (million_a_second(&outcome), peak_memory());
        let memory = memory.map_or("unknown".into(), |bytes| format!("{} MB", bytes / 1_000_000));
        println!(
            "| {name} | {set_up:.2?} | {search:.2?} | {first} | {last} | {gain:.2}% | \
             {rate:.2} | {memory} |"
        );
    }
    Ok(())
}

fn scatter(cities: u32, squares: usize, side: f64) -> Vec<[f64; 2]> {
    let mut rng = Rng::new(0);
    let mut near = |corner: [f64; 2], side: f64| corner.map(|x| x + side * rng.unit());
    let corners: Vec<_> = (0..squares).map(|_| near([0.0; 2], 1e6 - side)).collect();
    corners.iter().cycle().take(cities as usize).map(|&corner| near(corner, side)).collect()
}

fn million_a_second(outcome: &Outcome<[usize], i64>) -> f64 {
    outcome.evaluations() as f64 / outcome.elapsed().as_secs_f64() / 1e6
}

/// The most bytes that this process has had in memory, where Linux tells.
fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(1024 * kibibytes.parse::<u64>().ok()?)
}

fn report(args: &Args) -> Result<(), Failure> {
    let known = [&PUBLIC.map(|row| row.0)[..], &GENERATED.map(|row| row.0)].concat();
    if let Some(name) = args.instances.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("`{name}` is not one of {}", known.join(", ")).into());
    }
    public_instances(args)?;
    generated_instances(args)
}

fn main() -> ExitCode {
    let args = Args::parse();
    // `cargo test --all-targets` runs this too, without `--bench`, and should not take minutes.
    if !args.bench && args.instances.is_empty() {
        return ExitCode::SUCCESS;
    }
    report(&args).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
