//! The tables of solution quality at a fixed number of evaluations.

use clap::ValueEnum;
use microbat::Hybrid;
use microbat::HybridPart;
use peers::problems::Problem;

use crate::Result;
use crate::comparison::{Cell, Comparison, Effort, Selection};
use crate::ours::{Distortion, Method, Task, UNDISTORTED};
use crate::peer::{Champion, Family};
use crate::score::Goal;

pub const PEER_TITLES: [&str; 4] =
    ["genoxide GA", "genoxide local search", "genoxide annealing", "best of genoxide"];

/// The cells under [`PEER_TITLES`].
pub fn peer_cells(goal: Goal, champion: impl Fn(Family) -> Result<Champion>) -> Result<Vec<Cell>> {
    let champions =
        [champion(Family::Ga)?, champion(Family::LocalSearch)?, champion(Family::Annealing)?];
    let medians = champions.each_ref().map(|champion| Cell::Median(champion.score));
    let best = champions.into_iter().min_by(|a, b| goal.rank(&a.score, &b.score));
    Ok(medians.into_iter().chain(best.map(Cell::Named)).collect())
}

pub fn beside_peers(
    selection: &Selection,
    effort: Effort,
    methods: &[Method],
    peers: bool,
) -> Result<()> {
    let methods = if methods.is_empty() { Method::value_variants() } else { methods };
    let titles = methods.iter().map(|method| method.title());
    compare(selection, effort, titles.chain(PEER_TITLES.into_iter().filter(|_| peers)), |problem| {
        let mut cells: Vec<_> =
            methods.iter().map(|method| method.runs(problem, effort)).collect::<Result<_>>()?;
        if peers {
            let champion = |family| effort.peer().champion(family, problem, effort.budget);
            cells.extend(peer_cells(Goal::of(problem, effort.budget), champion)?);
        }
        Ok(cells)
    })
}

pub fn small_budgets(selection: &Selection, effort: Effort) -> Result<()> {
    for budget in [effort.budget / 100, effort.budget / 10] {
        let effort = Effort { budget, ..effort };
        compare(selection, effort, ["Hybrid", "genoxide hill climbing"], |problem| {
            let climber = effort.peer().champion(Family::Climbing, problem, budget)?;
            Ok(vec![Method::Hybrid.runs(problem, effort)?, Cell::Named(climber)])
        })?;
    }
    Ok(())
}

pub fn scaling(selection: &Selection, effort: Effort) -> Result<()> {
    let distortions: [(&str, Distortion); 3] = [
        ("plain cost", UNDISTORTED),
        ("cost x 1e-9", |value| value * 1e-9),
        ("cost + 1e10", |value| value + 1e10),
    ];
    compare(selection, effort, distortions.map(|(title, _)| title), |problem| {
        let runs =
            |distortion| Task::new(problem, effort).distorted(distortion).runs(&Hybrid::default());
        distortions.iter().map(|&(_, distortion)| runs(distortion)).collect()
    })
}

pub fn ablation(selection: &Selection, effort: Effort) -> Result<()> {
    let variants = [
        ("default", Hybrid::default()),
        ("no loudness", Hybrid::default().loudness(0.0)),
        ("no bandit", Hybrid::default().without(HybridPart::Bandit)),
        ("no memory", Hybrid::default().without(HybridPart::Memory)),
        ("no echoes", Hybrid::default().without(HybridPart::Echoes)),
        ("no newcomers", Hybrid::default().without(HybridPart::Newcomers)),
        ("no crossover", Hybrid::default().without(HybridPart::Crossover)),
        ("pulse rate 0", Hybrid::default().pulse_rate(0.0)),
        ("one bat", Hybrid::default().population(1)),
    ];
    compare(selection, effort, variants.iter().map(|(title, _)| *title), |problem| {
        variants.iter().map(|(_, hybrid)| Task::new(problem, effort).runs(hybrid)).collect()
    })
}

fn compare<'a>(
    selection: &Selection,
    effort: Effort,
    titles: impl IntoIterator<Item = &'a str>,
    cells: impl Fn(&Problem) -> Result<Vec<Cell>>,
) -> Result<()> {
    let problems = selection.load()?;
    let mut comparison = Comparison::new(effort, titles);
    for problem in &problems {
        comparison.row(&problem.name, Goal::of(problem, effort.budget), &cells(problem)?);
    }
    comparison.finish();
    Ok(())
}
