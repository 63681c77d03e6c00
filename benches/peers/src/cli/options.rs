//! The options that several commands share.

use std::ops::RangeInclusive;

use clap::{Args, value_parser};
use peers::Result;
use peers::problems::{self, Problem, Set};

#[derive(Args)]
pub struct Selection {
    /// The sets of problems
    #[arg(long, value_delimiter = ',', default_value = "reference")]
    set: Vec<Set>,
    /// Only these families
    #[arg(long, value_delimiter = ',')]
    family: Vec<String>,
    /// Only these kinds of space
    #[arg(long, value_delimiter = ',')]
    space: Vec<String>,
    /// Only the problems whose name contains one of these
    #[arg(long, value_delimiter = ',')]
    problems: Vec<String>,
    /// Add the further instances of the reference families
    #[arg(long)]
    extras: bool,
}

impl Selection {
    pub fn load(&self) -> Result<Vec<Problem>> {
        let load = if self.extras { problems::load_with_extras } else { problems::load };
        let mut all = load(&self.set)?;
        keep(&mut all, &self.family, |problem, word| problem.family == word)?;
        keep(&mut all, &self.space, |problem, word| problem.space() == word)?;
        keep(&mut all, &self.problems, |problem, word| problem.name.contains(word))?;
        Ok(all)
    }
}

/// Keeps the problems that fit one of the `words`, if any are given.
pub fn keep<T>(all: &mut Vec<T>, words: &[String], fits: fn(&T, &str) -> bool) -> Result<()> {
    if let Some(word) = words.iter().find(|word| !all.iter().any(|problem| fits(problem, word))) {
        return Err(format!("`{word}` matches none of the selected problems").into());
    }
    all.retain(|problem| words.is_empty() || words.iter().any(|word| fits(problem, word)));
    Ok(())
}

#[derive(Args, Clone, Copy)]
pub struct Runs {
    /// The evaluations of each run
    #[arg(long, default_value_t = 100_000, value_parser = value_parser!(u64).range(100..))]
    pub budget: u64,
    #[command(flatten)]
    pub seeds: Seeds,
}

#[derive(Args)]
pub struct Budgets {
    /// The evaluations of each run
    #[arg(long, value_delimiter = ',', default_value = "2000,100000")]
    #[arg(value_parser = value_parser!(u64).range(100..))]
    pub budget: Vec<u64>,
}

#[derive(Args, Clone, Copy)]
pub struct Seeds {
    /// Our runs on each problem
    #[arg(long = "seeds", default_value_t = 9, value_parser = value_parser!(u32).range(1..=10_000))]
    pub count: u32,
    /// The seed of the first run; the others follow it
    #[arg(long, default_value_t = 1)]
    first_seed: u32,
}

impl Seeds {
    pub fn range(self) -> RangeInclusive<u64> {
        let first = u64::from(self.first_seed);
        first..=first + u64::from(self.count - 1)
    }
}
