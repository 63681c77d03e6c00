//! A table with a row for each problem and a column for each contender.

use std::cmp::Ordering;

use clap::{Args, ValueEnum, value_parser};
use peers::problems::{self, Problem};

use crate::peer::{Champion, Peer};
use crate::score::{Goal, Score};
use crate::{Result, table};

#[derive(Clone, Copy, ValueEnum)]
enum Set {
    /// The nine problems of the headline table
    Reference,
    /// Thirty-six more on which the defaults were tuned
    Tuning,
    /// Twelve of other kinds, on which nothing was tuned
    HeldOut,
}

#[derive(Args)]
pub struct Selection {
    /// The sets of problems
    #[arg(long, value_delimiter = ',', default_value = "reference")]
    set: Vec<Set>,
    /// Only these problems of those sets
    #[arg(long, value_delimiter = ',')]
    problems: Vec<String>,
}

impl Selection {
    pub fn load(&self) -> Result<Vec<Problem>> {
        let mut all = Vec::new();
        for set in &self.set {
            all.extend(match set {
                Set::Reference => problems::reference()?,
                Set::Tuning => problems::tuning()?,
                Set::HeldOut => problems::held_out(),
            });
        }
        let names: Vec<&str> = all.iter().map(|problem| problem.name.as_str()).collect();
        if let Some(unknown) = self.problems.iter().find(|name| !names.contains(&name.as_str())) {
            return Err(format!("`{unknown}` is not one of {}", names.join(", ")).into());
        }
        all.retain(|problem| self.problems.is_empty() || self.problems.contains(&problem.name));
        Ok(all)
    }
}

#[derive(Args, Clone, Copy)]
pub struct Effort {
    /// The evaluations of each run
    #[arg(long, default_value_t = 100_000, value_parser = value_parser!(u64).range(100..))]
    pub budget: u64,
    /// The runs behind each cell, seeded from 1
    #[arg(long, default_value_t = 11, value_parser = value_parser!(u64).range(1..=10_000))]
    pub seeds: u64,
    /// Run genoxide again, instead of reading its stored results
    #[arg(long)]
    pub redo: bool,
}

impl Effort {
    pub fn peer(self) -> Peer {
        Peer { seeds: self.seeds, redo: self.redo }
    }

    pub fn runs(self, run: impl FnMut(u64) -> Result<Score>) -> Result<Cell> {
        (1..=self.seeds).map(run).collect::<Result<_>>().map(Cell::Runs)
    }
}

pub enum Cell {
    /// A score for each seed.
    Runs(Vec<Score>),
    Median(Score),
    /// A median and the configuration that gave it.
    Named(Champion),
    /// The contender does not work on this space.
    Absent,
}

impl Cell {
    fn median(&self, goal: Goal) -> Option<Score> {
        match self {
            Self::Runs(scores) => Some(goal.median(scores)),
            Self::Median(score) | Self::Named(Champion { score, .. }) => Some(*score),
            Self::Absent => None,
        }
    }

    fn text(&self, goal: Goal) -> String {
        match self {
            Self::Named(Champion { name, score }) => format!("{score} ({name})"),
            _ => self.median(goal).map_or("-".into(), |score| score.to_string()),
        }
    }
}

/// How the first column has done against one other, over the rows so far.
#[derive(Clone, Default)]
struct Record {
    medians: Vec<Ordering>,
    /// Every run against every run, which is less noisy than the medians.
    runs: Vec<Ordering>,
}

/// Prints rows, and then how the first column did against each of the others.
pub struct Comparison {
    first: String,
    records: Vec<Record>,
}

impl Comparison {
    pub fn new<'a>(effort: Effort, titles: impl IntoIterator<Item = &'a str>) -> Self {
        let titles: Vec<&str> = titles.into_iter().collect();
        println!("{} evaluations, median of {} seeds\n", effort.budget, effort.seeds);
        table::header(["problem", "optimum"].into_iter().chain(titles.iter().copied()));
        Self { first: titles[0].to_owned(), records: vec![Record::default(); titles.len() - 1] }
    }

    pub fn row(&mut self, name: &str, goal: Goal, cells: &[Cell]) {
        let optimum = goal.optimum.map_or("unknown".into(), |value| value.to_string());
        let lead = [format!("{name} ({})", goal.sense()), optimum];
        table::row(lead.into_iter().chain(cells.iter().map(|cell| cell.text(goal))));
        for (record, other) in self.records.iter_mut().zip(&cells[1..]) {
            let medians = cells[0].median(goal).zip(other.median(goal));
            record.medians.extend(medians.map(|(a, b)| goal.rank(&a, &b)));
            if let (Cell::Runs(ours), Cell::Runs(theirs)) = (&cells[0], other) {
                record
                    .runs
                    .extend(ours.iter().flat_map(|a| theirs.iter().map(|b| goal.rank(a, b))));
            }
        }
    }

    pub fn finish(self) {
        self.summary("is better / level / worse", |record| {
            let [better, level, worse] = tally(&record.medians);
            Some(format!("{better} / {level} / {worse}"))
        });
        self.summary("wins, run against run (ties halved)", |record| {
            let [better, level, _] = tally(&record.runs);
            let percent = (100 * better + 50 * level) as f64 / record.runs.len() as f64;
            (!record.runs.is_empty()).then(|| format!("{percent:.0}%"))
        });
        println!();
    }

    fn summary(&self, title: &str, describe: impl Fn(&Record) -> Option<String>) {
        let cells: Vec<_> = self.records.iter().map(describe).collect();
        if cells.iter().any(Option::is_some) {
            let lead = [format!("**{} {title}**", self.first), String::new(), String::new()];
            table::row(lead.into_iter().chain(cells.into_iter().map(Option::unwrap_or_default)));
        }
    }
}

fn tally(results: &[Ordering]) -> [usize; 3] {
    [Ordering::Less, Ordering::Equal, Ordering::Greater]
        .map(|kind| results.iter().filter(|&&result| result == kind).count())
}
