//! The hypervolume of our Pareto fronts beside that of genoxide's.

use std::num::NonZero;

use clap::{Args, ValueEnum};
use peers::fronts::measure::Gauge;
use peers::fronts::{Front, Problem, genoxide, held_out, ours, published, tuning};
use peers::standing::Verdict;
use peers::{Result, parallel};

use super::options::{Seeds, keep};
use super::table;

const OURS: [ours::Method; 2] = [ours::Method::Hybrid, ours::Method::Nsga2];
/// Two medians are level if they differ by no more than this share of the peer's.
const LEVEL: f64 = 0.001;

#[derive(Args)]
#[command(mut_arg("count", |seeds| seeds.help("The runs of each method on each problem")))]
pub struct Options {
    /// The sets of problems
    #[arg(long, value_delimiter = ',', default_value = "published")]
    set: Vec<Set>,
    /// Only the problems whose name contains one of these
    #[arg(long, value_delimiter = ',')]
    problems: Vec<String>,
    #[command(flatten)]
    seeds: Seeds,
    /// The threads that share the runs
    #[arg(long, default_value = "1")]
    threads: NonZero<usize>,
    /// Multiply the first objective by this for our methods, and divide it again before measuring
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// Run only genoxide, whose fronts are kept in target/fronts for later runs
    #[arg(long)]
    peers_only: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Set {
    /// Problems with a known front or hypervolume, some read from MICROBAT_DATA
    Published,
    /// The problems on which defaults are tuned
    Tuning,
    /// Problems for the final verdict alone
    HeldOut,
}

pub fn print(options: &Options) -> Result<()> {
    if !(options.scale.is_finite() && options.scale > 0.0) {
        return Err("--scale must be a positive number".into());
    }
    let problems = load(options)?;
    let methods: &[_] = if options.peers_only { &[] } else { &OURS };
    println!(
        "Hypervolume as a share of the yardstick's, median of {} seeds\n",
        options.seeds.count
    );
    let mut titles = vec!["problem".to_string(), "objectives".to_string()];
    titles.extend(methods.iter().map(|method| format!("{method:?}")));
    titles.extend(genoxide::Method::ALL.map(|method| format!("genoxide {method}")));
    titles.extend(methods.first().map(|_| "verdict".to_string()));
    table::header(titles);

    let mut counts = vec![[0; 3]; methods.len()];
    for problem in &problems {
        for (counts, verdict) in counts.iter_mut().zip(compare(problem, methods, options)?) {
            counts[verdict as usize] += 1;
        }
    }
    for (method, [ahead, level, behind]) in methods.iter().zip(counts) {
        println!("\n{method:?} is ahead / level / behind: {ahead} / {level} / {behind}");
    }
    Ok(())
}

fn load(options: &Options) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for set in Set::value_variants().iter().filter(|set| options.set.contains(set)) {
        problems.extend(match set {
            Set::Published => published::problems()?,
            Set::Tuning => tuning::problems(),
            Set::HeldOut => held_out::problems(),
        });
    }
    keep(&mut problems, &options.problems, |problem, word| problem.name.contains(word))?;
    Ok(problems)
}

/// Prints a problem's row, with the verdict on the first of our `methods`, and returns how each of
/// them stands against the best peer.
fn compare(problem: &Problem, methods: &[ours::Method], options: &Options) -> Result<Vec<Verdict>> {
    let Options { threads, scale, .. } = *options;
    let seeds: Vec<u64> = options.seeds.range().collect();
    let peers = genoxide::champions(problem, &seeds, threads)?;
    let run = |method, seed| -> Result<Front> {
        let mut front = ours::front(problem, method, seed, scale)?;
        front.iter_mut().for_each(|point| point[0] /= scale);
        Ok(front)
    };
    let runs =
        |&method| parallel::map(&seeds, threads, |&seed| run(method, seed)).into_iter().collect();
    let ours: Vec<Vec<Front>> = methods.iter().map(runs).collect::<Result<_>>()?;

    let theirs = peers.iter().flatten().flat_map(|champion| &champion.fronts);
    let gauge = Gauge::new(problem, ours.iter().flatten().chain(theirs));
    let score =
        |fronts: &[Front]| median(parallel::map(fronts, threads, |front| gauge.score(front)));
    let ours: Vec<f64> = ours.iter().map(|fronts| score(fronts)).collect();

    let mut cells = vec![problem.name.clone(), problem.count.to_string()];
    cells.extend(ours.iter().map(|median| format!("{median:.4}")));
    let mut best = 0.0_f64;
    for champion in &peers {
        cells.push(champion.as_ref().map_or("-".into(), |champion| {
            let median = score(&champion.fronts);
            best = best.max(median);
            format!("{median:.4} ({})", champion.setting)
        }));
    }
    let verdicts: Vec<Verdict> = ours.iter().map(|&median| verdict(median, best)).collect();
    cells.extend(verdicts.first().map(Verdict::to_string));
    table::row(cells);
    Ok(verdicts)
}

fn median(mut scores: Vec<f64>) -> f64 {
    scores.sort_by(f64::total_cmp);
    scores[(scores.len() - 1) / 2].midpoint(scores[scores.len() / 2])
}

fn verdict(ours: f64, theirs: f64) -> Verdict {
    if (ours - theirs).abs() <= LEVEL * theirs {
        Verdict::Level
    } else if ours > theirs {
        Verdict::Ahead
    } else {
        Verdict::Behind
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn medians_within_a_thousandth_are_level() {
        let verdicts = [0.5006, 0.5004, 0.4996, 0.4994].map(|ours| verdict(ours, 0.5));
        assert_eq!(verdicts, [Verdict::Ahead, Verdict::Level, Verdict::Level, Verdict::Behind]);
        assert_eq!(verdict(0.0, 0.0), Verdict::Level);
        assert_eq!([median(vec![9.0, 1.0, 2.0]), median(vec![9.0, 1.0, 2.0, 4.0])], [2.0, 3.0]);
    }
}
