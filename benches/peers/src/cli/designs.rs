//! Slow simulators: designs beside Optuna, limits on a mean, and workers with uneven jobs.

use clap::{Args, ValueEnum};
use microbat::HybridPart;
use microbat::prelude::*;
use peers::designs::ours::{Task, serve};
use peers::designs::{Design, held_out, optuna, tuning, workers};
use peers::{Result, jobs};

use super::options::{Seeds, keep};
use super::table;
use super::tuning::{summary, verdict};

/// A design is solved if it is within this share of the best known.
const SOLVED: f64 = 0.01;

/// A limit on a mean is met well at a cost within this share of the least.
const WELL_MET: f64 = 0.05;

#[derive(Args)]
pub struct Options {
    /// The set of problems. Optuna is run only on the held-out designs
    #[arg(long, default_value = "tuning")]
    set: Set,
    /// Only the problems whose name contains one of these
    #[arg(long, value_delimiter = ',')]
    problems: Vec<String>,
    /// The evaluations of each run [default: 20000 for `services`, 192 for `workers`]
    #[arg(long)]
    budget: Option<u64>,
    #[command(flatten)]
    seeds: Seeds,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Set {
    /// The problems on which defaults are tuned
    Tuning,
    /// Problems for the final verdict alone
    HeldOut,
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    summary(values.into_iter().collect())[1]
}

fn percent(share: f64) -> String {
    format!("{:.3}%", 100.0 * share)
}

pub fn designs(options: &Options) -> Result<()> {
    let kinds = match options.set {
        Set::Tuning => [tuning::constrained(), tuning::conditional(), tuning::fronts()],
        Set::HeldOut => [held_out::constrained(), held_out::conditional(), held_out::fronts()],
    };
    for (title, mut all) in ["Constrained", "Conditional", "Fronts"].into_iter().zip(kinds) {
        all.retain(|design| {
            options.problems.is_empty()
                || options.problems.iter().any(|it| design.name.contains(it))
        });
        if options.set == Set::HeldOut {
            optuna::record(&all)?;
        }
        println!(
            "{title}: the shortfall from the best known, median of {} seeds\n",
            options.seeds.count
        );
        print_designs(&all, options)?;
    }
    Ok(())
}

fn print_designs(all: &[Design], options: &Options) -> Result<()> {
    let budget = options.budget.unwrap_or(optuna::BUDGET as u64);
    table::header([
        "design",
        "variables",
        "Hybrid",
        "without the surrogate",
        "Optuna",
        "verdict",
        "a proposal",
        "Optuna's",
    ]);
    let (mut counts, mut solved, mut behind_plain) = ([0; 3], [0; 2], 0);
    for design in all {
        let runs = |hybrid: Hybrid| -> Result<Vec<_>> {
            options
                .seeds
                .range()
                .map(|seed| Task { design, hybrid: hybrid.clone(), budget, seed }.run())
                .collect()
        };
        let (ours, plain) =
            (runs(Hybrid::default())?, runs(Hybrid::default().without(HybridPart::Surrogate))?);
        let [shortfall, plain] = [&ours, &plain].map(|runs| median(runs.iter().map(|run| run.0)));
        let seconds = median(ours.iter().map(|run| run.1.as_secs_f64()));
        solved[0] += usize::from(shortfall <= SOLVED);
        behind_plain += usize::from(shortfall > plain);

        let mut of_peer = [String::new(), String::new(), String::new()];
        if let Some(record) = optuna::recorded(design).filter(|_| budget == optuna::BUDGET as u64) {
            let samplers = record.shortfalls.into_iter().map(summary);
            let peer =
                samplers.min_by(|a, b| a[1].total_cmp(&b[1])).ok_or("Optuna has no record")?;
            let verdict = verdict(shortfall, peer);
            counts[verdict as usize] += 1;
            solved[1] += usize::from(peer[1] <= SOLVED);
            of_peer = [
                percent(peer[1]),
                verdict.to_string(),
                format!("{:.0} ms", 1e3 * median(record.seconds)),
            ];
        }
        let ([peer, verdict, peer_time], time) = (of_peer, format!("{:.1} ms", 1e3 * seconds));
        let size = design.variables.len().to_string();
        table::row([
            design.name.to_owned(),
            size,
            percent(shortfall),
            percent(plain),
            peer,
            verdict,
            time,
            peer_time,
        ]);
    }
    let ([ahead, level, behind], [ours, theirs]) = (counts, solved);
    println!("\nWithin 1%: {ours} of {}, and Optuna {theirs}", all.len());
    println!("Ahead of / level with / behind Optuna: {ahead} / {level} / {behind}");
    println!("Behind the search without the surrogate: {behind_plain}\n");
    Ok(())
}

pub fn services(options: &Options) -> Result<()> {
    let mut all =
        if options.set == Set::Tuning { tuning::services() } else { held_out::services() };
    keep(&mut all, &options.problems, |service, word| service.name.contains(word))?;
    let samples = options.budget.unwrap_or(20_000);
    println!("{samples} samples, {} seeds\n", options.seeds.count);
    table::header([
        "simulation",
        "variables",
        "truly met",
        "called feasible",
        "called so wrongly",
        "met within 5%",
        "median excess",
    ]);
    let mut totals = [0; 4];
    for service in &all {
        let runs: Vec<_> = options
            .seeds
            .range()
            .map(|seed| serve(service, samples, seed))
            .collect::<Result<_>>()?;
        let mut counts = [0; 4];
        for run in &runs {
            let facts = [
                run.is_met,
                run.is_claimed,
                run.is_claimed && !run.is_met,
                run.is_met && run.excess <= WELL_MET,
            ];
            for (index, fact) in facts.into_iter().enumerate() {
                counts[index] += usize::from(fact);
                totals[index] += usize::from(fact);
            }
        }
        let mut cells = vec![service.name.to_owned(), service.variables.len().to_string()];
        cells.extend(counts.map(|count| count.to_string()));
        cells.push(percent(median(runs.iter().map(|run| run.excess))));
        table::row(cells);
    }
    let ([met, claimed, wrong, well], runs) = (totals, all.len() * options.seeds.count as usize);
    println!(
        "\nOf {runs} runs, {met} met the limit, {claimed} said so, {wrong} of them wrongly, and {well} met it within 5%"
    );
    Ok(())
}

pub fn workers(options: &Options) -> Result<()> {
    let mut all =
        if options.set == Set::Tuning { jobs::tuning::all() } else { jobs::held_out::all() };
    keep(&mut all, &options.problems, |job, word| job.name.contains(word))?;
    let budget = options.budget.unwrap_or(192);
    println!(
        "{budget} jobs, medians of {} seeds. The cost is the median that batches have half way.\n",
        options.seeds.count
    );
    table::header([
        "workers",
        "busy in batches",
        "busy with ask_one",
        "its time to that cost",
        "on the worst job",
        "its time in all",
    ]);
    for count in [8, 16] {
        let (mut busy, mut to_cost, mut in_all) =
            ([Vec::new(), Vec::new()], Vec::new(), Vec::new());
        for job in &all {
            let runs = |is_asynchronous| -> Result<Vec<_>> {
                options
                    .seeds
                    .range()
                    .map(|seed| workers::run(job, count, is_asynchronous, budget, seed))
                    .collect()
            };
            let both = [runs(false)?, runs(true)?];
            let cost = median(both[0].iter().map(|run| run.best_of_first(run.ends.len() / 2)));
            let ratio = |time: &dyn Fn(&workers::Timeline) -> f64| {
                median(both[1].iter().map(time)) / median(both[0].iter().map(time))
            };
            to_cost.push(ratio(&|run| run.time_to(cost)));
            in_all.push(ratio(&|run| run.ends.iter().map(|end| end.0).fold(0.0, f64::max)));
            for (busy, runs) in busy.iter_mut().zip(&both) {
                busy.extend(runs.iter().map(|run| run.busy));
            }
        }
        let ([_, usual, _, worst], [batches, ours]) = (summary(to_cost), busy.map(median));
        let mut cells = vec![count.to_string(), percent(batches), percent(ours)];
        cells.extend([usual, worst, median(in_all)].map(|ratio| format!("{ratio:.2}")));
        table::row(cells);
    }
    Ok(())
}
