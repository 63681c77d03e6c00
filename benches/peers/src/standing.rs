//! How our runs on a problem stand against the best peer's, and totals over problems.

use std::collections::BTreeMap;
use std::fmt;

use crate::peer::{Champion, Peer};
use crate::problems::Problem;
use crate::score::{Goal, Score};

/// Where our median lies against the peer's quartiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Better than the better quartile.
    Ahead,
    /// On or between the quartiles.
    Level,
    /// Worse than the worse quartile.
    Behind,
}

impl Verdict {
    /// Where the median of `ours` lies against the quartiles of `theirs`.
    pub fn of(goal: Goal, ours: &[Score], theirs: &[Score]) -> Self {
        let ours = goal.median(ours);
        let [better, _, worse] = goal.quartiles(theirs);
        if goal.rank(&ours, &better).is_lt() {
            Self::Ahead
        } else if goal.rank(&ours, &worse).is_gt() {
            Self::Behind
        } else {
            Self::Level
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["ahead", "level", "behind"][*self as usize])
    }
}

/// Our runs on one problem, beside those of the peer with the best median.
pub struct Standing<'a> {
    /// The problem.
    pub problem: &'a Problem,
    /// The goal of the peer's runs.
    pub goal: Goal,
    /// Our runs, with evaluations to the optimum divided by our multiple of the budget.
    pub ours: Vec<Score>,
    /// The best peer.
    pub peer: Peer,
    /// Its setting and runs.
    pub champion: &'a Champion,
}

impl Standing<'_> {
    /// Whether we are ahead, level or behind.
    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.goal, &self.ours, &self.champion.runs)
    }

    /// From 0 to 1, where a half is a draw: see [`Goal::smooth_share`].
    pub fn score(&self) -> f64 {
        self.goal.smooth_share(&self.ours, &self.champion.runs)
    }

    /// The difference of the medians as a share of the larger, in the measure that ranks them.
    pub fn gap(&self) -> f64 {
        let (a, b) = (self.goal.median(&self.ours), self.goal.median(&self.champion.runs));
        let (a, b) = match a.solved_at.zip(b.solved_at) {
            Some((a, b)) => (a as f64, b as f64),
            None if a.violation != b.violation => (a.violation, b.violation),
            None => (a.value, b.value),
        };
        if a == b { 0.0 } else { (a - b).abs() / a.abs().max(b.abs()) }
    }
}

/// Totals over problems, or over families.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    /// How many are ahead, level and behind.
    pub counts: [usize; 3],
    scores: f64,
}

impl Totals {
    /// Each problem counts once.
    pub fn by_problem(standings: &[Standing]) -> Self {
        let mut totals = Self::default();
        standings.iter().for_each(|standing| totals.add(standing.verdict(), standing.score()));
        totals
    }

    /// Each family counts once, with the verdict and score of its own totals.
    pub fn by_family(standings: &[Standing]) -> Self {
        let mut totals = Self::default();
        for family in Self::grouped(standings, |problem| problem.family).values() {
            totals.add(family.verdict(), family.score());
        }
        totals
    }

    /// The totals of each group of problems.
    pub fn grouped(
        standings: &[Standing],
        group: fn(&Problem) -> &'static str,
    ) -> BTreeMap<&'static str, Self> {
        let mut groups = BTreeMap::<_, Self>::new();
        for standing in standings {
            let totals = groups.entry(group(standing.problem)).or_default();
            totals.add(standing.verdict(), standing.score());
        }
        groups
    }

    /// Ahead if more are ahead than behind, and so on.
    pub fn verdict(&self) -> Verdict {
        let [ahead, _, behind] = self.counts;
        match ahead.cmp(&behind) {
            std::cmp::Ordering::Greater => Verdict::Ahead,
            std::cmp::Ordering::Equal => Verdict::Level,
            std::cmp::Ordering::Less => Verdict::Behind,
        }
    }

    /// The mean score.
    pub fn score(&self) -> f64 {
        self.scores / self.counts.iter().sum::<usize>() as f64
    }

    fn add(&mut self, verdict: Verdict, score: f64) {
        self.counts[verdict as usize] += 1;
        self.scores += score;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::queens;
    use crate::score::tests::{GOAL, score};

    #[test]
    fn the_quartiles_decide_and_a_family_counts_once() {
        let runs = (11..=21).map(|value| score(&[value.into()])).collect();
        let champion = &Champion { setting: String::new(), runs };
        let [a, b] = ["a", "b"].map(|family| Problem { family, ..queens::<4>() });
        let standings = [(&a, 19.5), (&a, 19.0), (&a, 13.0), (&b, 12.5)].map(|(problem, value)| {
            let ours = vec![score(&[value])];
            Standing { problem, goal: GOAL, ours, peer: Peer::Annealer, champion }
        });
        let verdicts = standings.each_ref().map(|standing| standing.verdict().to_string());
        assert_eq!(verdicts, ["ahead", "level", "level", "behind"]);
        assert_eq!(Totals::by_problem(&standings).counts, [1, 2, 1]);
        let families = Totals::by_family(&standings);
        assert_eq!(families.counts, [1, 0, 1]);
        let [a1, a2, a3, b1] = standings.each_ref().map(Standing::score);
        assert!((families.score() - ((a1 + a2 + a3) / 3.0 + b1) / 2.0).abs() < 1e-12);
    }
}
