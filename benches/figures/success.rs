//! How often a search with no options solves N-Queens, given a user's own quadratic count.

use microbat::prelude::*;

use crate::Result;
use crate::measure::{header, median};

fn attacks(board: &[usize]) -> usize {
    let attacked = |(row, &column): (usize, &usize)| {
        board[row + 1..]
            .iter()
            .zip(1..)
            .filter(|&(other, gap)| other.abs_diff(column) == gap)
            .count()
    };
    2 * board.iter().enumerate().map(attacked).sum::<usize>()
}

pub fn print() -> Result<()> {
    header(
        "N-Queens with no option but the seed; median evaluations and stops at a row's last size",
        &[
            "optimizer",
            "queens",
            "solved, at the worst size",
            "evaluations to the best",
            "in all",
            "stop",
        ],
    );
    let hybrid = Hybrid::default();
    row("Hybrid", &hybrid, attacks, 4..=30, 100)?;
    for (size, runs) in [(50, 100), (100, 100), (500, 1), (2, 100), (3, 100)] {
        row("Hybrid", &hybrid, attacks, size..=size, runs)?;
    }
    for size in [20, 100] {
        row("Hybrid, float cost", &hybrid, |board| attacks(board) as f64, size..=size, 10)?;
    }
    for size in [8, 20] {
        row("GeneticAlgorithm", &GeneticAlgorithm::default(), attacks, size..=size, 100)?;
        row("BatAlgorithm", &BatAlgorithm::default(), attacks, size..=size, 100)?;
    }
    Ok(())
}

fn row<C: Cost>(
    name: &str,
    optimizer: &(impl Optimizer<PermutationSpace> + Clone),
    cost: fn(&[usize]) -> C,
    sizes: std::ops::RangeInclusive<usize>,
    runs: u64,
) -> Result<()> {
    let (first, last) = (*sizes.start(), *sizes.end());
    let (mut fewest_solved, mut outcomes) = (usize::MAX, Vec::new());
    for size in sizes {
        outcomes.clear();
        for seed in 1..=runs {
            let search = Search::new(cost, PermutationSpace::new(size), optimizer.clone());
            outcomes.push(search.seed(seed).run()?);
        }
        let solved = outcomes.iter().filter(|outcome| attacks(outcome.best()) == 0).count();
        fewest_solved = fewest_solved.min(solved);
    }
    let last_gains = outcomes.iter().filter_map(|outcome| outcome.history().last());
    let to_best = median(last_gains.map(|gain| gain.evaluations).collect());
    let in_all = median(outcomes.iter().map(Outcome::evaluations).collect());
    let mut stops: Vec<_> =
        outcomes.iter().map(|outcome| outcome.stop_reason().to_string()).collect();
    stops.sort();
    stops.dedup();
    let sizes = if first == last { first.to_string() } else { format!("{first} to {last}") };
    println!(
        "| {name} | {sizes} | {fewest_solved} of {runs} | {to_best} | {in_all} | {} |",
        stops.join("; ")
    );
    Ok(())
}
