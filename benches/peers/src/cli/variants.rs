//! The default hybrid beside variants of itself, and beside microbat's other optimizers.

use clap::ValueEnum;
use microbat::HybridPart;
use microbat::prelude::*;
use peers::Result;
use peers::ours::{Distortion, Task};
use peers::score::{Goal, Score};

use super::comparison::{Cell, Comparison};
use super::options::{Runs, Selection};

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Method {
    Hybrid,
    Classic,
    Ga,
    Bat,
    Membrane,
    Annealing,
    Tabu,
    Ants,
    Random,
}

impl Method {
    fn run(self, task: Task) -> Option<Result<Score>> {
        match self {
            Self::Hybrid => Some(task.hybrid(&Hybrid::default())),
            Self::Classic => task.other(Hybrid::classic()),
            Self::Ga => task.other(GeneticAlgorithm::default()),
            Self::Bat => task.other(BatAlgorithm::default()),
            Self::Membrane => task.other(MembranePso::default()),
            Self::Annealing => task.other(SimulatedAnnealing::default()),
            Self::Tabu => task.other(TabuSearch::default()),
            Self::Ants => task.on_permutations(AntColony::default()),
            Self::Random => task.other(RandomSearch::default()),
        }
    }
}

pub fn optimizers(selection: &Selection, runs: Runs, methods: &[Method]) -> Result<()> {
    let methods = if methods.is_empty() { Method::value_variants() } else { methods };
    let titled: Vec<_> = methods.iter().map(|&method| (format!("{method:?}"), method)).collect();
    compare(selection, runs, &titled, |method, task| method.run(task))
}

pub fn scaling(selection: &Selection, runs: Runs) -> Result<()> {
    let distortions: [(&str, Distortion); 3] = [
        ("plain cost", |value| value),
        ("cost x 1e-9", |value| value * 1e-9),
        ("cost + 1e10", |value| value + 1e10),
    ];
    compare(selection, runs, &distortions, |&distortion, task| {
        Some(task.distorted(distortion).hybrid(&Hybrid::default()))
    })
}

/// This column of the ablation shows how much of a difference luck makes.
const OTHER_SEEDS: &str = "default, other seeds";

pub fn ablation(selection: &Selection, runs: Runs) -> Result<()> {
    let variants = [
        ("default", Hybrid::default()),
        (OTHER_SEEDS, Hybrid::default()),
        ("no loudness", Hybrid::default().loudness(0.0)),
        ("no bandit", Hybrid::default().without(HybridPart::Bandit)),
        ("no memory", Hybrid::default().without(HybridPart::Memory)),
        ("no echoes", Hybrid::default().without(HybridPart::Echoes)),
        ("no newcomers", Hybrid::default().without(HybridPart::Newcomers)),
        ("no crossover", Hybrid::default().without(HybridPart::Crossover)),
        ("no averaging", Hybrid::default().without(HybridPart::Averaging)),
        ("no covariance", Hybrid::default().without(HybridPart::Covariance)),
        ("pulse rate 0", Hybrid::default().pulse_rate(0.0)),
        ("one bat", Hybrid::default().population(1)),
    ];
    let variants = variants.map(|(title, hybrid)| {
        let skipped_seeds = if title == OTHER_SEEDS { runs.seeds.count.into() } else { 0 };
        (title, (hybrid, skipped_seeds))
    });
    compare(selection, runs, &variants, |(hybrid, skipped_seeds), task| {
        Some(task.with_later_seed(*skipped_seeds).hybrid(hybrid))
    })
}

fn compare<T>(
    selection: &Selection,
    runs: Runs,
    contenders: &[(impl AsRef<str>, T)],
    run: impl Fn(&T, Task) -> Option<Result<Score>>,
) -> Result<()> {
    let problems = selection.load()?;
    let mut comparison = Comparison::new(runs, contenders.iter().map(|(title, _)| title.as_ref()));
    for problem in &problems {
        let cell = |(_, contender): &(_, T)| -> Result<Cell> {
            let tasks = runs.seeds.range().map(|seed| Task::new(problem, runs.budget, seed));
            tasks.map(|task| run(contender, task).transpose()).collect()
        };
        let cells: Vec<Cell> = contenders.iter().map(cell).collect::<Result<_>>()?;
        comparison.row(&problem.name, Goal::of(problem, runs.budget), &cells);
    }
    comparison.finish();
    Ok(())
}
