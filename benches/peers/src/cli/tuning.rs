//! Small budgets beside Optuna's TPE, and noise beside plain averaging.

use clap::{Args, ValueEnum};
use microbat::prelude::*;
use peers::noise::functions::{self, Distortion};
use peers::standing::Verdict;
use peers::{Result, jobs, noise};

use super::options::{Seeds, keep};
use super::table;

const SAMPLES: u64 = 20_000;

/// A simulation's optimum is known no better than this, so a smaller gap counts as this.
const EXACT: f64 = 1e-8;

#[derive(Args)]
#[command(mut_arg("count", |seeds| seeds.default_value("15")))]
pub struct Options {
    /// The set of problems
    #[arg(long, default_value = "tuning")]
    set: Set,
    /// Only the problems whose name contains one of these
    #[arg(long, value_delimiter = ',')]
    problems: Vec<String>,
    #[command(flatten)]
    seeds: Seeds,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Set {
    /// The problems on which defaults are tuned
    Tuning,
    /// Simulations of other families, which were watched during tuning
    Validation,
    /// Problems for the final verdict alone
    HeldOut,
    /// For `noise`, simulations with rare, skewed or multiplicative noise, on which it is tuned
    Skewed,
    /// More of those, which were watched during tuning
    SkewedValidation,
    /// More of those, for the final verdict alone
    SkewedHeldOut,
    /// For `noise`, the functions of `reals` with normal noise
    Additive,
    /// The same with a log-normal factor
    Multiplicative,
    /// The same with rare outliers
    Outliers,
}

/// The lower quartile, the median, the upper quartile and the worst.
pub fn summary(mut costs: Vec<f64>) -> [f64; 4] {
    costs.sort_by(f64::total_cmp);
    let (last, quarter) = (costs.len() - 1, costs.len() / 4);
    [quarter, last / 2, last - quarter, last].map(|at| costs[at])
}

/// Whether our `median` is outside the quartiles of a peer's [`summary`].
pub fn verdict(median: f64, [better, _, worse, _]: [f64; 4]) -> Verdict {
    match median {
        _ if median < better => Verdict::Ahead,
        _ if median > worse => Verdict::Behind,
        _ => Verdict::Level,
    }
}

pub fn small(options: &Options) -> Result<()> {
    let mut jobs = match options.set {
        Set::Tuning => jobs::tuning::all(),
        Set::HeldOut => jobs::held_out::all(),
        _ => return Err("only `noise` has that set".into()),
    };
    keep(&mut jobs, &options.problems, |job, word| job.name.contains(word))?;
    jobs::optuna::record(&jobs)?;
    for budget in [100, 300] {
        println!("{budget} evaluations, median and (worst) of {} seeds\n", options.seeds.count);
        table::header([
            "job",
            "variables",
            "Hybrid",
            "TPE",
            "its quartiles",
            "verdict",
            "random",
            "a proposal",
        ]);
        let (mut counts, mut behind_random) = ([0; 3], [0; 2]);
        for job in &jobs {
            let ours = options
                .seeds
                .range()
                .map(|seed| jobs::ours::run(job, Hybrid::default(), budget, seed));
            let (ours, times): (Vec<_>, Vec<_>) = ours.collect::<Result<_>>()?;
            let random = options
                .seeds
                .range()
                .map(|seed| Ok(jobs::ours::run(job, RandomSearch::default(), budget, seed)?.0));
            let ([_, median, _, worst], random) =
                (summary(ours), summary(random.collect::<Result<_>>()?));
            let settings = jobs::optuna::recorded(job, budget as usize)
                .into_iter()
                .map(|(_, costs)| summary(costs));
            let quartiles @ [better, peer, worse, _] =
                settings.min_by(|a, b| a[1].total_cmp(&b[1])).ok_or("Optuna has no record")?;
            let verdict = verdict(median, quartiles);
            counts[verdict as usize] += 1;
            behind_random[0] += usize::from(median > random[1]);
            behind_random[1] += usize::from(worst > random[3]);
            table::row([
                job.name.to_owned(),
                job.variables.len().to_string(),
                format!("{median:.4} ({worst:.4})"),
                format!("{peer:.4}"),
                format!("{better:.4} to {worse:.4}"),
                verdict.to_string(),
                format!("{:.4} ({:.4})", random[1], random[3]),
                format!(
                    "{:.0} µs",
                    1e6 * summary(times.iter().map(|time| time.as_secs_f64()).collect())[1]
                ),
            ]);
        }
        let ([ahead, level, behind], [median, worst]) = (counts, behind_random);
        println!("\nAhead of / level with / behind TPE: {ahead} / {level} / {behind}");
        println!("Behind random search: {median} in the median, {worst} in the worst run\n");
    }
    Ok(())
}

pub fn noise(options: &Options) -> Result<()> {
    let mut all = match options.set {
        Set::Tuning => noise::tuning::all(),
        Set::Validation => noise::validation::all(),
        Set::HeldOut => noise::held_out::all(),
        Set::Skewed => noise::skewed_tuning::all(),
        Set::SkewedValidation => noise::skewed_validation::all(),
        Set::SkewedHeldOut => noise::skewed_held_out::all(),
        Set::Additive => functions::all(Distortion::Additive),
        Set::Multiplicative => functions::all(Distortion::Multiplicative),
        Set::Outliers => functions::all(Distortion::Outliers),
    };
    let is_simulated = !matches!(options.set, Set::Additive | Set::Multiplicative | Set::Outliers);
    // A mean of ten mostly misses a rare loss, so there plain averaging gets a larger one too.
    let is_skewed = matches!(options.set, Set::Skewed | Set::SkewedValidation | Set::SkewedHeldOut);
    let means = if is_skewed { &[1, 10, 100][..] } else { &[1, 10] };
    let solved = if is_simulated { EXACT } else { functions::SOLVED };
    keep(&mut all, &options.problems, |simulation, word| simulation.name.contains(word))?;
    println!("The true gap after {SAMPLES} samples, median of {} seeds\n", options.seeds.count);
    let mut header = vec!["simulation".to_owned(), "shared noise".to_owned(), "Noisy".to_owned()];
    header.extend(means.iter().map(|samples| format!("mean of {samples}")));
    header.extend(["ratio".to_owned(), "within two errors".to_owned()]);
    table::header(header);
    let (mut covered, mut ratios) = (0, Vec::new());
    for simulation in &all {
        let runs = |averaged| -> Result<Vec<_>> {
            options
                .seeds
                .range()
                .map(|seed| noise::ours::run(simulation, averaged, SAMPLES, seed))
                .collect()
        };
        let median_gap =
            |runs: &[noise::ours::Run]| summary(runs.iter().map(|run| run.gap).collect())[1];
        let ours = runs(None)?;
        let (gap, mut plain_gaps) = (median_gap(&ours), Vec::new());
        for &samples in means {
            plain_gaps.push(median_gap(&runs(Some(samples))?));
        }
        let within = ours.iter().filter(|run| run.is_covered).count();
        covered += within;
        let shared = if simulation.shares_noise { "yes" } else { "no" };
        let mut cells = vec![simulation.name.to_owned(), shared.to_owned()];
        cells.extend([gap].iter().chain(&plain_gaps).map(|gap| format!("{gap:.4}")));
        let ratio =
            gap.max(solved) / plain_gaps.into_iter().fold(f64::INFINITY, f64::min).max(solved);
        ratios.push(ratio);
        cells.extend([format!("{ratio:.2}"), within.to_string()]);
        table::row(cells);
    }
    println!(
        "\nWithin two standard errors: {covered} of {}",
        all.len() * options.seeds.count as usize
    );
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let [below, above] =
        [f64::lt, f64::gt].map(|is| ratios.iter().filter(|it| is(it, &1.0)).count());
    println!("The ratios: {below} below 1, {above} above, with a geometric mean of {mean:.2}");
    Ok(())
}
