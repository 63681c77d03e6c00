//! What a run achieved, measured the same way for every library.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Mutex;

use peers::problems::{Direction, Problem};

/// What a run aims for, and what it may spend.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub direction: Direction,
    pub optimum: Option<f64>,
    pub budget: u64,
}

impl Goal {
    pub fn of(problem: &Problem, budget: u64) -> Self {
        Self { direction: problem.direction, optimum: problem.optimum, budget }
    }

    pub fn sense(&self) -> &'static str {
        match self.direction {
            Direction::Minimize => "min",
            Direction::Maximize => "max",
        }
    }

    /// Orders the better score first: by value, then by evaluations to the optimum.
    pub fn rank(&self, a: &Score, b: &Score) -> Ordering {
        let loss = |score: &Score| self.direction.loss(score.value) + 0.0; // -0 ties with 0
        loss(a).total_cmp(&loss(b)).then(a.solved_at.cmp(&b.solved_at))
    }

    /// The middle score, or the worse of the middle two.
    pub fn median(&self, scores: &[Score]) -> Score {
        let mut scores = scores.to_vec();
        scores.sort_by(|a, b| self.rank(a, b));
        scores[scores.len() / 2]
    }
}

/// The best value of a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub value: f64,
    /// The evaluation that first gave the optimum.
    pub solved_at: Option<u64>,
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.solved_at {
            Some(evaluation) => write!(f, "@{evaluation}"),
            None if self.value.fract() == 0.0 => write!(f, "{}", self.value),
            None => write!(f, "{:.4}", self.value),
        }
    }
}

/// Watches the calls of an objective, so that no library's own bookkeeping is relied on.
///
/// A library that stops only between generations is credited with the very call that found the
/// optimum, and its calls past the budget are ignored.
pub struct Meter {
    goal: Goal,
    calls_and_best: Mutex<(u64, Score)>,
}

impl Meter {
    pub fn new(goal: Goal) -> Self {
        let worst = Score { value: goal.direction.loss(f64::INFINITY), solved_at: None };
        Self { goal, calls_and_best: Mutex::new((0, worst)) }
    }

    /// Notes one call's value, and hands it on.
    pub fn record(&self, value: f64) -> f64 {
        let (calls, best) = &mut *self.calls_and_best.lock().expect("no call panics");
        let Goal { direction, optimum, budget } = self.goal;
        *calls += 1;
        if *calls <= budget && direction.loss(value) < direction.loss(best.value) {
            *best = Score { value, solved_at: (optimum == Some(value)).then_some(*calls) };
        }
        value
    }

    pub fn score(&self) -> Score {
        self.calls_and_best.lock().expect("no call panics").1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOAL: Goal = Goal { direction: Direction::Maximize, optimum: Some(9.0), budget: 3 };

    fn score(values: &[f64]) -> Score {
        let meter = Meter::new(GOAL);
        for &value in values {
            meter.record(value);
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
}
