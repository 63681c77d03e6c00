//! Designs that a slow simulator judges: under limits, with conditional settings, or by two objectives.

pub mod held_out;
pub mod optuna;
pub mod ours;
pub mod tuning;
pub mod workers;

use crate::dice::Dice;
use crate::jobs::Variable;

/// The most limits of a design.
pub const MOST_LIMITS: usize = 12;

/// What a simulator says of one design.
#[derive(Clone, Debug, PartialEq)]
pub struct Response {
    /// One or two numbers to minimise.
    pub objectives: Vec<f64>,
    /// Each limit holds at 0 or below.
    pub limits: Vec<f64>,
}

/// A variable that exists only while an earlier choice exists and has a certain option.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Condition {
    /// The variable's index.
    pub variable: usize,
    /// The choice's index.
    pub choice: usize,
    /// The option's index.
    pub option: usize,
}

/// The best that is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Best {
    /// The least feasible value of the one objective.
    Least(f64),
    /// The hypervolume of the feasible front of two objectives.
    Front {
        /// The corner from which it is measured.
        reference: [f64; 2],
        /// The hypervolume.
        hypervolume: f64,
    },
}

/// A deterministic simulator, which gives `None` where it crashes. A variable that does not exist is NaN.
pub type Simulator = Box<dyn Fn(&[f64]) -> Option<Response> + Send + Sync>;

/// Something to design.
pub struct Design {
    /// Its name in tables.
    pub name: &'static str,
    /// Its settings.
    pub variables: Vec<Variable>,
    /// At most one for each variable, in the order of the variables.
    pub conditions: Vec<Condition>,
    /// The best that is known.
    pub best: Best,
    /// What judges it.
    pub simulate: Simulator,
}

impl Design {
    /// How many objectives it has.
    pub fn objectives(&self) -> usize {
        if matches!(self.best, Best::Least(_)) { 1 } else { 2 }
    }

    /// A random point.
    pub fn draw(&self, dice: &mut Dice) -> Vec<f64> {
        let mut point = Vec::from_iter(self.variables.iter().map(|of| of.at(dice.unit())));
        for condition in &self.conditions {
            if point[condition.choice] != condition.option as f64 {
                point[condition.variable] = f64::NAN;
            }
        }
        point
    }

    /// How far the feasible `responses` fall short of the best known, as a share of it. With one
    /// objective it is infinite if there are none.
    pub fn shortfall(&self, responses: &[Response]) -> f64 {
        let is_feasible = |response: &&Response| response.limits.iter().all(|&limit| limit <= 0.0);
        let mut points =
            Vec::from_iter(responses.iter().filter(is_feasible).map(|it| &it.objectives));
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        match self.best {
            Best::Least(least) => {
                points.first().map_or(f64::INFINITY, |best| (best[0] - least) / least.abs())
            }
            Best::Front { reference: [right, mut ceiling], hypervolume } => {
                let mut covered = 0.0;
                for point in points {
                    covered += (right - point[0]).max(0.0) * (ceiling - point[1]).max(0.0);
                    ceiling = ceiling.min(point[1]);
                }
                1.0 - covered / hypervolume
            }
        }
    }
}

/// A cost, and a quantity whose mean must be at most 0.
pub type Pair = [f64; 2];

/// A random simulation under a limit on a mean, such as a service level.
pub struct Service {
    /// Its name in tables.
    pub name: &'static str,
    /// Its settings.
    pub variables: Vec<Variable>,
    /// The least mean cost among the points that meet the limit. It is above 0.
    pub least: f64,
    /// One run.
    pub sample: Run,
    /// The true means, for judging a result.
    pub means: Means,
}

/// One run of a [`Service`].
pub type Run = Box<dyn Fn(&[f64], &mut Dice) -> Pair + Send + Sync>;

/// The true means of a [`Service`].
pub type Means = Box<dyn Fn(&[f64]) -> Pair + Send + Sync>;
