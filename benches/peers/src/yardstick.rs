//! A `Hybrid` against the recorded peers.

use std::num::NonZero;
use std::ops::RangeInclusive;

use microbat::Hybrid;

use crate::ours::Task;
use crate::peer::{Champion, Peer, Records};
use crate::problems::Problem;
use crate::score::{Goal, Score};
use crate::standing::{Standing, Totals};
use crate::{Result, parallel};

/// What our side spends.
#[derive(Clone, Debug)]
pub struct Effort {
    /// The seeds of our runs on each problem.
    pub seeds: RangeInclusive<u64>,
    /// Our budget, as a multiple of the peers'.
    pub multiple: u64,
    /// The threads that share the problems. The results do not depend on it.
    pub threads: NonZero<usize>,
}

impl Default for Effort {
    /// Seeds 1 to 9, the peers' budget, and one thread.
    fn default() -> Self {
        Self { seeds: 1..=9, multiple: 1, threads: NonZero::<usize>::MIN }
    }
}

/// Problems, each with the best of its tuned peers at one budget.
pub struct Yardstick {
    budget: u64,
    entries: Vec<(Problem, Peer, Champion)>,
}

impl Yardstick {
    /// Looks up the peers. It fails if one has not been raced on a problem as that now is.
    pub fn new(problems: Vec<Problem>, budget: u64) -> Result<Self> {
        let (records, mut entries) = (Records::read()?, Vec::new());
        for problem in problems {
            let recorded = |&peer: &Peer| match records.get(&problem, budget, peer) {
                Some(champion) => Ok((peer, champion)),
                None => Err(format!(
                    "{} has no record for {} as it now is; run `race --budget {budget}` on its set",
                    peer.name(),
                    problem.name
                )),
            };
            let peers: std::result::Result<Vec<_>, _> =
                Peer::all_for(&problem).iter().map(recorded).collect();
            let goal = Goal::of(&problem, budget);
            let (peer, champion) = (peers?.into_iter())
                .min_by(|(_, a), (_, b)| goal.rank(&goal.median(&a.runs), &goal.median(&b.runs)))
                .expect("the annealer works on every problem");
            entries.push((problem, peer, champion.clone()));
        }
        Ok(Self { budget, entries })
    }

    /// A smooth score for tuning, from 0 to 1: [`Standing::score`], averaged within each family
    /// and then over families. A half is a draw.
    pub fn score(&self, hybrid: &Hybrid, effort: &Effort) -> Result<f64> {
        Ok(Totals::by_family(&self.standings(hybrid, effort)?).score())
    }

    /// Runs `hybrid` on every problem.
    pub fn standings(&self, hybrid: &Hybrid, effort: &Effort) -> Result<Vec<Standing<'_>>> {
        if self.entries.is_empty() || effort.seeds.is_empty() {
            return Err("a comparison needs a problem and a seed".into());
        }
        let budget = self.budget.saturating_mul(effort.multiple);
        let run = |problem, seed| -> Result<Score> {
            let score = Task::new(problem, budget, seed).hybrid(hybrid)?;
            // Otherwise a larger budget would be no help where both sides reach the optimum.
            Ok(Score { solved_at: score.solved_at.map(|at| at.div_ceil(effort.multiple)), ..score })
        };
        let runs = |problem| -> Result<Vec<_>> {
            effort.seeds.clone().map(|seed| run(problem, seed)).collect()
        };
        let results = parallel::map(&self.entries, effort.threads, |entry| runs(&entry.0));
        let standings =
            self.entries.iter().zip(results).map(|((problem, peer, champion), ours)| {
                Ok(Standing {
                    problem,
                    goal: Goal::of(problem, self.budget),
                    ours: ours?,
                    peer: *peer,
                    champion,
                })
            });
        standings.collect()
    }
}
