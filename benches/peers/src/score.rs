//! What a run achieved, measured the same way for every library.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Mutex;

use microbat::Constrained;

use crate::problems::{Direction, Problem};

/// What a run aims for, and what it may spend.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// Which way is better.
    pub direction: Direction,
    /// The value that ends a run, where one is known.
    pub optimum: Option<f64>,
    /// The evaluations of a run.
    pub budget: u64,
}

impl Goal {
    /// The goal of a run on `problem`.
    pub fn of(problem: &Problem, budget: u64) -> Self {
        Self { direction: problem.direction, optimum: problem.optimum, budget }
    }

    /// The direction, for tables.
    pub fn sense(&self) -> &'static str {
        match self.direction {
            Direction::Minimize => "min",
            Direction::Maximize => "max",
        }
    }

    /// Orders the better score first: by violation, by value, then by evaluations to the optimum.
    pub fn rank(&self, a: &Score, b: &Score) -> Ordering {
        let loss = |score: &Score| self.direction.loss(score.value) + 0.0; // -0 ties with 0
        (a.violation.total_cmp(&b.violation))
            .then(loss(a).total_cmp(&loss(b)))
            .then(a.solved_at.cmp(&b.solved_at))
    }

    /// The better quartile, the median and the worse quartile: of 11, the 3rd, 6th and 9th.
    pub fn quartiles(&self, scores: &[Score]) -> [Score; 3] {
        let mut scores = scores.to_vec();
        scores.sort_by(|a, b| self.rank(a, b));
        let count = scores.len();
        [count / 4, count / 2, count - 1 - count / 4].map(|place| scores[place])
    }

    /// The middle score, or the worse of the middle two.
    pub fn median(&self, scores: &[Score]) -> Score {
        self.quartiles(scores)[1]
    }

    /// The share of all pairs of runs that `ours` win. A tie counts half.
    pub fn win_share(&self, ours: &[Score], theirs: &[Score]) -> f64 {
        let pairs = ours.iter().flat_map(|a| theirs.iter().map(move |b| self.rank(a, b)));
        let halves: i32 = pairs.map(|order| 1 - order as i32).sum();
        f64::from(halves) / (2 * ours.len() * theirs.len()) as f64
    }

    /// As [`win_share`](Self::win_share), but the margin counts, so that it still moves when one
    /// side wins every pair. A lead of `d` is worth `1/2 + d / (2 (|d| + s))`, where `s` is the
    /// mean difference between two of `theirs` in the measure that ranks the pair.
    pub fn smooth_share(&self, ours: &[Score], theirs: &[Score]) -> f64 {
        let measures = |score: &Score| {
            let evaluations = score.solved_at.unwrap_or(self.budget) as f64;
            [score.violation, self.direction.loss(score.value), evaluations.ln()]
        };
        let mean = |runs: &[Score], of_leads: &dyn Fn([f64; 3]) -> f64| {
            let pairs = runs.iter().flat_map(|a| theirs.iter().map(move |b| [a, b].map(measures)));
            let sum: f64 = pairs.map(|[a, b]| of_leads([0, 1, 2].map(|m| b[m] - a[m]))).sum();
            sum / (runs.len() * theirs.len()) as f64
        };
        let spreads = [0, 1, 2].map(|m| mean(theirs, &|leads| leads[m].abs()));
        mean(ours, &|leads| {
            let deciding = leads.into_iter().zip(spreads).find(|&(lead, _)| lead != 0.0);
            deciding.map_or(0.5, |(lead, spread)| 0.5 + lead / (2.0 * (lead.abs() + spread)))
        })
    }
}

/// The best point of a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// Its value.
    pub value: f64,
    /// How far it breaks the constraints.
    pub violation: f64,
    /// The evaluation that first gave the optimum.
    pub solved_at: Option<u64>,
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = |x: f64| if x.fract() == 0.0 { x.to_string() } else { format!("{x:.4}") };
        match self.solved_at {
            Some(evaluation) => write!(f, "@{evaluation}"),
            None if self.violation > 0.0 => write!(f, "infeasible by {}", number(self.violation)),
            None => f.write_str(&number(self.value)),
        }
    }
}

/// Watches the calls of an objective, so that no library's own bookkeeping is relied on.
///
/// A library that stops only between generations is credited with the very call that found the
/// optimum, and its calls past the budget are ignored.
pub(crate) struct Meter {
    goal: Goal,
    calls_and_best: Mutex<(u64, Score)>,
}

impl Meter {
    pub fn new(goal: Goal) -> Self {
        let worst = Score { value: 0.0, violation: f64::INFINITY, solved_at: None };
        Self { goal, calls_and_best: Mutex::new((0, worst)) }
    }

    /// Notes one call's cost, and hands it on.
    pub fn record(&self, cost: Constrained<f64>) -> Constrained<f64> {
        let (calls, best) = &mut *self.calls_and_best.lock().expect("no call panics");
        *calls += 1;
        let (value, violation) = (cost.value(), cost.violation() + 0.0);
        let solved = violation == 0.0 && self.goal.optimum == Some(value);
        let score = Score { value, violation, solved_at: solved.then_some(*calls) };
        if *calls <= self.goal.budget && self.goal.rank(&score, best).is_lt() {
            *best = score;
        }
        cost
    }

    pub fn score(&self) -> Score {
        self.calls_and_best.lock().expect("no call panics").1
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub const GOAL: Goal = Goal { direction: Direction::Maximize, optimum: Some(9.0), budget: 3 };

    /// The score of a run that saw these values.
    pub fn score(values: &[f64]) -> Score {
        let meter = Meter::new(GOAL);
        for &value in values {
            meter.record(Constrained::feasible(value));
        }
        meter.score()
    }

    #[test]
    fn the_first_optimal_call_counts_and_none_past_the_budget() {
        assert_eq!(score(&[1.0, 9.0, 9.0]).to_string(), "@2");
        assert_eq!(score(&[1.0, 4.0, 2.0, 9.0]).to_string(), "4");
    }

    #[test]
    fn solving_sooner_ranks_higher() {
        let scores = [score(&[9.0]), score(&[8.0]), score(&[1.0, 9.0])];
        assert_eq!(GOAL.median(&scores).to_string(), "@2");
    }

    #[test]
    fn an_infeasible_point_solves_nothing_and_yields_to_any_feasible_one() {
        let meter = Meter::new(GOAL);
        meter.record(Constrained::new(9.0, 2.0));
        assert_eq!(meter.score().to_string(), "infeasible by 2");
        meter.record(Constrained::feasible(1.0));
        assert_eq!(meter.score().to_string(), "1");
    }

    #[test]
    fn the_smooth_share_tells_a_narrow_loss_from_a_wide_one() {
        // The spread of these is 1.
        let theirs = [score(&[4.0]), score(&[6.0])];
        let share = |value| GOAL.smooth_share(&[score(&[value])], &theirs);
        assert_eq!([3.0, 5.0, 7.0].map(share), [0.1875, 0.5, 0.8125]);
        assert!(0.0 < share(-90.0) && share(-90.0) < share(-80.0));
        let [soon, late] = [score(&[9.0]), score(&[1.0, 9.0])];
        assert!((GOAL.smooth_share(&[soon], &[soon, late]) - 2.0 / 3.0).abs() < 1e-12);
    }

    #[test]
    fn a_tie_is_half_a_win() {
        let [low, high] = [score(&[1.0]), score(&[2.0])];
        assert_eq!(GOAL.win_share(&[high], &[low, high]), 0.75);
    }
}
