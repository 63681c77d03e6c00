//! A table with a row for each problem and a column for each contender.

use std::cmp::Ordering;

use peers::score::{Goal, Score};

use super::options::Runs;
use super::table;

/// A score for each seed, unless the contender is not run on this problem.
pub type Cell = Option<Vec<Score>>;

/// How the first column has done against one other, over the rows so far.
#[derive(Clone, Default)]
struct Record {
    medians: Vec<Ordering>,
    /// Every run against every run, which is less noisy than the medians.
    shares: Vec<f64>,
}

/// Prints rows, and then how the first column did against each of the others.
pub struct Comparison {
    first: String,
    records: Vec<Record>,
}

impl Comparison {
    pub fn new<'a>(runs: Runs, titles: impl IntoIterator<Item = &'a str>) -> Self {
        let titles: Vec<&str> = titles.into_iter().collect();
        println!("{} evaluations, median of {} seeds\n", runs.budget, runs.seeds.count);
        table::header(["problem", "optimum"].into_iter().chain(titles.iter().copied()));
        Self { first: titles[0].to_owned(), records: vec![Record::default(); titles.len() - 1] }
    }

    pub fn row(&mut self, name: &str, goal: Goal, cells: &[Cell]) {
        let optimum = goal.optimum.map_or("unknown".into(), |value| value.to_string());
        let lead = [format!("{name} ({})", goal.sense()), optimum];
        let text = |cell: &Cell| cell.as_ref().map_or("-".into(), |s| goal.median(s).to_string());
        table::row(lead.into_iter().chain(cells.iter().map(text)));
        for (record, other) in self.records.iter_mut().zip(&cells[1..]) {
            if let (Some(ours), Some(theirs)) = (&cells[0], other) {
                record.medians.push(goal.rank(&goal.median(ours), &goal.median(theirs)));
                record.shares.push(goal.win_share(ours, theirs));
            }
        }
    }

    pub fn finish(self) {
        self.summary("is better / level / worse", |record| {
            let [better, level, worse] = tally(&record.medians);
            Some(format!("{better} / {level} / {worse}"))
        });
        self.summary("wins, run against run (ties halved)", |record| {
            let percent = 100.0 * record.shares.iter().sum::<f64>() / record.shares.len() as f64;
            (!record.shares.is_empty()).then(|| format!("{percent:.0}%"))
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
