//! A constrained cost beside plain costs with fixed penalty weights.

use clap::{Args, ValueEnum};
use microbat::prelude::*;
use peers::Result;
use peers::ours::Task;
use peers::problems::{Problem, tight};
use peers::score::{Goal, Score};
use peers::standing::Verdict;

use super::options::{Runs, keep};
use super::table;

#[derive(Args)]
#[command(mut_arg("count", |seeds| seeds.default_value("11")))]
pub struct Options {
    #[command(flatten)]
    runs: Runs,
    /// Only the problems whose name contains one of these
    #[arg(long, value_delimiter = ',')]
    problems: Vec<String>,
    /// Multiply every weight by this, to look between them or past an end
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// The optimizers to run
    #[arg(long, value_delimiter = ',', default_value = "hybrid")]
    optimizers: Vec<Method>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Method {
    Hybrid,
    Annealing,
    Tabu,
}

impl Method {
    fn scores(self, problem: &Problem, runs: Runs, weight: Option<f64>) -> Result<Vec<Score>> {
        let run = |task: Task| match self {
            Self::Hybrid => task.penalised(Hybrid::default(), weight),
            Self::Annealing => task.penalised(SimulatedAnnealing::default(), weight),
            Self::Tabu => task.penalised(TabuSearch::default(), weight),
        };
        runs.seeds.range().map(|seed| run(Task::new(problem, runs.budget, seed))).collect()
    }
}

pub fn print(options: &Options) -> Result<()> {
    if !(options.scale.is_finite() && options.scale > 0.0) {
        return Err("--scale must be a positive number".into());
    }
    let mut problems = tight::problems();
    keep(&mut problems, &options.problems, |(problem, _), word| problem.name.contains(word))?;
    let runs = options.runs;
    for &method in &options.optimizers {
        println!("{method:?}, {} evaluations, median of {} seeds\n", runs.budget, runs.seeds.count);
        let weights = ["w / 9", "w / 3", "w", "3 w", "9 w"];
        let best = ["best weight", "its quartiles", "verdict"];
        table::header(["problem", "Constrained", "weight w"].iter().chain(&weights).chain(&best));
        let mut counts = [0; 3];
        for (problem, weights) in &problems {
            let weights = weights.map(|weight| weight * options.scale);
            counts[compare(method, problem, &weights, runs)? as usize] += 1;
        }
        let [ahead, level, behind] = counts;
        println!("\nConstrained is ahead / level / behind: {ahead} / {level} / {behind}\n");
    }
    Ok(())
}

/// Prints a problem's row, and returns how the constrained cost stands against the best weight.
fn compare(method: Method, problem: &Problem, weights: &[f64; 5], runs: Runs) -> Result<Verdict> {
    let goal = Goal::of(problem, runs.budget);
    let ours = method.scores(problem, runs, None)?;
    let penalised = weights.iter().map(|&weight| method.scores(problem, runs, Some(weight)));
    let penalised: Vec<Vec<Score>> = penalised.collect::<Result<_>>()?;
    let medians: Vec<Score> = penalised.iter().map(|scores| goal.median(scores)).collect();
    let best = (0..weights.len()).min_by(|&a, &b| goal.rank(&medians[a], &medians[b]));
    let best = best.expect("there are weights");
    let note = if best == 0 || best == weights.len() - 1 { " (at an end)" } else { "" };
    let [better, _, worse] = goal.quartiles(&penalised[best]);
    let verdict = Verdict::of(goal, &ours, &penalised[best]);

    let mut cells = vec![format!("{} ({})", problem.name, goal.sense())];
    cells.extend([goal.median(&ours).to_string(), format!("{:.2}", weights[2])]);
    cells.extend(medians.iter().map(Score::to_string));
    cells.extend([format!("{:.2}{note}", weights[best]), format!("{better} to {worse}")]);
    cells.push(verdict.to_string());
    table::row(cells);
    Ok(verdict)
}
