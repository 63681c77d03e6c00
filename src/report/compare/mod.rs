//! Several optimizers, several seeds, one budget.

use std::fmt;
use std::sync::OnceLock;

use super::csv::{cost_field, csv_text};
use crate::cost::{Displayed, IsPareto};
use crate::error::ensure_within;
use crate::front::Cloud;
use crate::search::ensure_reference;
use crate::{Cost, CostOf, Direction, Error, Objective, Observer, Optimizer, Outcome, Point};
use crate::{Result, Search, SearchSpace, StopReason};

const MAX_SEEDS: usize = 100_000;

/// Starts a [`Comparison`] in which each search runs once per seed, for `evaluations` at most.
///
/// Runs are compared by their best cost or, for a [`Pareto`](crate::Pareto) cost, by the
/// [hypervolume](Outcome::hypervolume) of their fronts.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::Queens;
/// use microbat::report::compare;
///
/// let queens = Queens::new(30).greedy_start(false);
/// let comparison = compare(0..5, 2_000)
///     .run("tabu", || queens.search(TabuSearch::default()))?
///     .run("random", || queens.search(RandomSearch::default()))?;
/// println!("{comparison}");
/// let [tabu, random] = comparison.entries() else { unreachable!() };
/// assert!(tabu.worst().cost() < random.best().cost());
/// # Ok::<(), microbat::Error>(())
/// ```
pub fn compare<P: ?Sized + Point, C>(
    seeds: impl IntoIterator<Item = u64>,
    evaluations: u64,
) -> Comparison<P, C> {
    // One too many is kept, for `run` to refuse.
    let seeds = seeds.into_iter().take(MAX_SEEDS + 1).collect();
    Comparison { seeds, evaluations, reference: None, entries: Vec::new() }
}

/// The outcomes of several searches at an equal budget, from [`compare`]. It prints as a table.
#[must_use]
pub struct Comparison<P: ?Sized + Point, C> {
    seeds: Vec<u64>,
    evaluations: u64,
    reference: Option<Vec<f64>>,
    entries: Vec<Entry<P, C>>,
}

/// One search of a [`Comparison`], over all its seeds.
pub struct Entry<P: ?Sized + Point, C> {
    label: String,
    direction: Direction,
    outcomes: Vec<Outcome<P, C>>,
    /// It is empty for one objective. Each new entry may move it, so volumes are measured on demand.
    reference: Vec<f64>,
    hypervolumes: OnceLock<Hypervolumes>,
}

/// The hypervolume of each run.
#[derive(Clone, Default)]
struct Hypervolumes {
    values: Vec<f64>,
    /// Runs are ranked by these, as a value may be beyond the range of `f64`.
    logarithms: Vec<f64>,
}

impl<P: ?Sized + Point, C: Cost> Comparison<P, C> {
    /// Runs the search that `search` sets up, with each seed in turn and the comparison's budget,
    /// and adds it under `label`. Its other settings, such as a target or threads, are kept.
    ///
    /// # Errors
    /// The first error of a search; or [`Error::Setting`] unless there are from 1 to 100,000 seeds
    /// and all searches have one direction.
    pub fn run<O, S, A, W>(
        mut self,
        label: &str,
        mut search: impl FnMut() -> Search<O, S, A, W>,
    ) -> Result<Self>
    where
        O: Objective<S, Output: crate::IntoCost<Cost = C>>,
        S: SearchSpace<Point = P>,
        A: Optimizer<S>,
        W: Observer<P, CostOf<O, S>>,
    {
        ensure_within("seeds", self.seeds.len(), 1..=MAX_SEEDS)?;
        let mut shared = self.entries.first().map(|entry| entry.direction);
        let mut outcomes = Vec::new();
        for &seed in &self.seeds {
            let search = search().seed(seed).max_evaluations(self.evaluations);
            let direction = search.direction();
            if *shared.get_or_insert(direction) != direction {
                let value = format!("{direction:?}");
                return Err(Error::setting("direction", value, "that of the other searches"));
            }
            outcomes.push(search.run()?);
        }
        let direction = shared.unwrap_or_default();
        self.entries.push(Entry {
            label: label.to_owned(),
            direction,
            outcomes,
            reference: Vec::new(),
            hypervolumes: OnceLock::new(),
        });
        Ok(self.share_reference())
    }

    /// The reference point for hypervolumes, as in [`Outcome::hypervolume`]. By default it is past
    /// the worst of all fronts by a tenth of their range, so it moves as searches are added.
    ///
    /// # Errors
    /// [`Error::Setting`], unless it has one finite number for each objective.
    pub fn reference(self, reference: impl AsRef<[f64]>) -> Result<Self> {
        ensure_reference::<C>(reference.as_ref())?;
        Ok(Self { reference: Some(reference.as_ref().to_vec()), ..self }.share_reference())
    }

    fn share_reference(mut self) -> Self {
        let Some(first) = self.entries.first().filter(|_| C::IS_PARETO) else { return self };
        let reference = self.reference.clone().unwrap_or_else(|| {
            let runs = self.entries.iter().flat_map(|entry| &entry.outcomes);
            let (scale, cost) =
                (Cloud::of(runs.flat_map(Outcome::front)).scale(), first.outcomes[0].cost());
            let past = |nth: usize| {
                let (low, radius) = (scale.low[nth], scale.radius[nth]);
                let loss = if radius > 0.0 {
                    low + radius + 1.2 * radius
                } else {
                    low + low.abs().max(1.0)
                };
                cost.objective_at(nth).sign(first.direction) * loss.min(f64::MAX)
            };
            (0..C::OBJECTIVES).map(past).collect()
        });
        for entry in self.entries.iter_mut().filter(|entry| entry.reference != reference) {
            (entry.reference, entry.hypervolumes) = (reference.clone(), OnceLock::new());
        }
        self
    }

    /// The searches, in the order in which they were added.
    pub fn entries(&self) -> &[Entry<P, C>] {
        &self.entries
    }

    /// A row per run: `label,seed,cost,feasible,success,evaluations,seconds,stop_reason`.
    /// For a `Pareto` cost, `hypervolume` stands in place of `cost`.
    ///
    /// A label that a spreadsheet would take for a formula gets an apostrophe in front.
    pub fn results_csv(&self) -> String {
        let volumes = Vec::from_iter(self.entries.iter().flat_map(Entry::hypervolumes));
        let rows = self.runs().enumerate().map(|(nth, (label, run))| {
            let cost = volumes.get(nth).map_or_else(|| cost_field(&run.cost()), cost_field);
            let (seed, feasible) = (run.seed(), run.is_feasible());
            let (success, evaluations) = (succeeded(run), run.evaluations());
            let (seconds, reason) = (run.elapsed().as_secs_f64(), run.stop_reason());
            format!(
                "{label},{seed},{cost},{feasible},{success},{evaluations},{seconds:.6},{reason:?}\n"
            )
        });
        let cost = if C::IS_PARETO { "hypervolume" } else { "cost" };
        format!("label,seed,{cost},feasible,success,evaluations,seconds,stop_reason\n")
            + &rows.collect::<String>()
    }

    /// A row per entry in each run's [history](Outcome::history): `label,seed,evaluations,cost`.
    pub fn histories_csv(&self) -> String {
        let rows = self.runs().flat_map(|(label, run)| {
            run.history().iter().map(move |gain| {
                format!("{label},{},{},{}\n", run.seed(), gain.evaluations, cost_field(&gain.cost))
            })
        });
        "label,seed,evaluations,cost\n".to_owned() + &rows.collect::<String>()
    }

    /// A plot of the histories, which for a `Pareto` cost are of its first objective.
    #[cfg(feature = "plot")]
    pub fn convergence(&self) -> super::Convergence {
        self.entries.iter().fold(super::Convergence::new(), |plot, entry| {
            plot.outcomes(&entry.label, &entry.outcomes)
        })
    }

    /// Every run, with its label as a CSV field.
    fn runs(&self) -> impl Iterator<Item = (String, &Outcome<P, C>)> {
        let entries = self.entries.iter();
        entries.flat_map(|entry| entry.outcomes.iter().map(|run| (csv_text(&entry.label), run)))
    }
}

fn succeeded<P: ?Sized + Point, C: Cost>(run: &Outcome<P, C>) -> bool {
    matches!(run.stop_reason(), StopReason::Target | StopReason::Ideal)
}

impl<P: ?Sized + Point, C: Cost> Entry<P, C> {
    /// Its name in the table.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Its runs, in the order of the seeds.
    pub fn outcomes(&self) -> &[Outcome<P, C>] {
        &self.outcomes
    }

    /// For a [`Pareto`](crate::Pareto) cost, the hypervolume of each run from the comparison's
    /// [reference](Comparison::reference). Runs are then ranked by it. It is empty for other costs.
    /// A volume that is beyond the range of `f64` is given as NaN, and still ranks by its size.
    pub fn hypervolumes(&self) -> &[f64] {
        &self.measured().values
    }

    fn measured(&self) -> &Hypervolumes {
        self.hypervolumes.get_or_init(|| {
            let mut measured = Hypervolumes::default();
            if C::IS_PARETO {
                for run in &self.outcomes {
                    let volume = run.volume(&self.reference);
                    measured.values.push(volume.value().unwrap_or(f64::NAN));
                    // A volume that could not be measured ranks last.
                    measured.logarithms.push(volume.log2().max(f64::NEG_INFINITY));
                }
            }
            measured
        })
    }

    /// The run with the best cost.
    pub fn best(&self) -> &Outcome<P, C> {
        &self.outcomes[self.ranked()[0]]
    }

    /// The run with the median cost; of an even number, the worse of the middle two.
    pub fn median(&self) -> &Outcome<P, C> {
        &self.outcomes[self.ranked()[1]]
    }

    /// The run with the worst cost.
    pub fn worst(&self) -> &Outcome<P, C> {
        &self.outcomes[self.ranked()[2]]
    }

    /// How many runs stopped at their [target](Search::target), or at a cost that none can beat.
    pub fn successes(&self) -> usize {
        self.outcomes.iter().filter(|run| succeeded(run)).count()
    }

    /// The median of the evaluations to success, over all runs: none unless most succeeded.
    pub fn evaluations_to_target(&self) -> Option<u64> {
        let successes = self.outcomes.iter().filter(|run| succeeded(run));
        let mut counts: Vec<_> = successes.map(Outcome::evaluations).collect();
        counts.sort_unstable();
        counts.get(self.outcomes.len() / 2).copied()
    }

    /// The positions of the best, the median and the worst run.
    fn ranked(&self) -> [usize; 3] {
        let runs = &self.outcomes;
        let volume = |run| self.measured().logarithms.get(run).unwrap_or(&0.0);
        let mut order = Vec::from_iter(0..runs.len());
        order.sort_by(|&a, &b| {
            volume(b)
                .total_cmp(volume(a))
                .then_with(|| runs[a].cost().rank(&runs[b].cost(), self.direction))
        });
        [0, runs.len() / 2, runs.len() - 1].map(|rank| order[rank])
    }

    fn cells(&self) -> [String; 6] {
        let [best, median, worst] = self.ranked().map(|nth| {
            let (run, volume) = (&self.outcomes[nth], self.hypervolumes().get(nth));
            let figure = match volume {
                Some(volume) => format!("{volume:.5e}"),
                None => Displayed(&run.cost()).to_string(),
            };
            figure + if run.is_feasible() { "" } else { " (infeasible)" }
        });
        [
            super::one_line(&self.label),
            best,
            median,
            worst,
            format!("{}/{}", self.successes(), self.outcomes.len()),
            self.evaluations_to_target().map_or("-".into(), |count| count.to_string()),
        ]
    }
}

impl<P: ?Sized + Point, C: Cost> fmt::Display for Comparison<P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = [
            if C::IS_PARETO { "hypervolume" } else { "" },
            "best",
            "median",
            "worst",
            "success",
            "evaluations to target",
        ];
        let mut rows = vec![header.map(String::from)];
        rows.extend(self.entries.iter().map(Entry::cells));
        let widths: [_; 6] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
        });
        for (index, row) in rows.iter().enumerate() {
            for (column, (cell, width)) in row.iter().zip(widths).enumerate() {
                let padding = " ".repeat(width - cell.chars().count());
                match column {
                    0 => write!(f, "{}{cell}{padding}", if index > 0 { "\n" } else { "" })?,
                    _ => write!(f, "  {padding}{cell}")?,
                }
            }
        }
        let measured = self.entries.first().filter(|_| C::IS_PARETO);
        measured.map_or(Ok(()), |entry| write!(f, "\nmeasured from {:?}", entry.reference))
    }
}

impl<P: ?Sized + Point, C: Clone> Clone for Comparison<P, C> {
    fn clone(&self) -> Self {
        let (seeds, reference) = (self.seeds.clone(), self.reference.clone());
        Self { seeds, reference, entries: self.entries.clone(), ..*self }
    }
}

impl<P: ?Sized + Point, C: Clone> Clone for Entry<P, C> {
    fn clone(&self) -> Self {
        let (reference, hypervolumes) = (self.reference.clone(), self.hypervolumes.clone());
        Self {
            label: self.label.clone(),
            outcomes: self.outcomes.clone(),
            reference,
            hypervolumes,
            ..*self
        }
    }
}

impl<P: ?Sized + Point, C: Cost> fmt::Debug for Comparison<P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Comparison")
            .field("seeds", &self.seeds)
            .field("evaluations", &self.evaluations)
            .field("entries", &self.entries)
            .finish()
    }
}

impl<P: ?Sized + Point, C: Cost> fmt::Debug for Entry<P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry")
            .field("label", &self.label)
            .field("outcomes", &self.outcomes)
            .finish()
    }
}

#[cfg(test)]
mod tests;
