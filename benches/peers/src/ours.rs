//! microbat on a black box: a plain closure, and optimizers at their defaults.

use clap::ValueEnum;
use microbat::MembranePso;
use microbat::prelude::*;
use peers::problems::{self, Problem};

use crate::Result;
use crate::comparison::{Cell, Effort};
use crate::score::{Goal, Meter, Score};

/// What the optimizer is shown in place of a value. Scores are of the true values.
pub type Distortion = fn(f64) -> f64;

pub const UNDISTORTED: Distortion = |value| value;

#[derive(Clone, Copy, ValueEnum)]
pub enum Method {
    Hybrid,
    Classic,
    Ga,
    Bat,
    Membrane,
    Annealing,
    Tabu,
    Ants,
    Random,
}

impl Method {
    pub fn title(self) -> &'static str {
        match self {
            Self::Hybrid => "Hybrid",
            Self::Classic => "Hybrid::classic",
            Self::Ga => "GeneticAlgorithm",
            Self::Bat => "BatAlgorithm",
            Self::Membrane => "MembranePso",
            Self::Annealing => "SimulatedAnnealing",
            Self::Tabu => "TabuSearch",
            Self::Ants => "AntColony",
            Self::Random => "RandomSearch",
        }
    }

    pub fn runs(self, problem: &Problem, effort: Effort) -> Result<Cell> {
        let task = Task::new(problem, effort);
        match self {
            Self::Hybrid => task.runs(&Hybrid::default()),
            Self::Classic => task.runs(&Hybrid::classic()),
            Self::Ga => task.runs(&GeneticAlgorithm::default()),
            Self::Bat => task.runs(&BatAlgorithm::default()),
            Self::Membrane => task.runs(&MembranePso::default()),
            Self::Annealing => task.runs(&SimulatedAnnealing::default()),
            Self::Tabu => task.runs(&TabuSearch::default()),
            Self::Ants => task.permutation_runs(&AntColony::default()),
            Self::Random => task.runs(&RandomSearch::default()),
        }
    }
}

/// A problem, and how it is put to an optimizer.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    problem: &'a Problem,
    effort: Effort,
    distortion: Distortion,
}

impl<'a> Task<'a> {
    pub fn new(problem: &'a Problem, effort: Effort) -> Self {
        Self { problem, effort, distortion: UNDISTORTED }
    }

    pub fn distorted(self, distortion: Distortion) -> Self {
        Self { distortion, ..self }
    }

    pub fn runs<A>(self, optimizer: &A) -> Result<Cell>
    where
        A: Optimizer<PermutationSpace> + Optimizer<BitstringSpace> + Clone,
    {
        match &self.problem.objective {
            problems::Objective::Permutation(_) => self.permutation_runs(optimizer),
            problems::Objective::Bits(value) => {
                self.runs_in(&BitstringSpace::new(self.problem.size), optimizer, value)
            }
        }
    }

    fn permutation_runs(
        self,
        optimizer: &(impl Optimizer<PermutationSpace> + Clone),
    ) -> Result<Cell> {
        match &self.problem.objective {
            problems::Objective::Permutation(value) => {
                self.runs_in(&PermutationSpace::new(self.problem.size), optimizer, value)
            }
            problems::Objective::Bits(_) => Ok(Cell::Absent),
        }
    }

    fn runs_in<S: SearchSpace + Clone>(
        self,
        space: &S,
        optimizer: &(impl Optimizer<S> + Clone),
        value: &dyn Fn(&S::Point) -> f64,
    ) -> Result<Cell> {
        let goal = Goal::of(self.problem, self.effort.budget);
        self.effort
            .runs(|seed| run(space.clone(), optimizer.clone(), value, self.distortion, goal, seed))
    }
}

pub fn run<S: SearchSpace>(
    space: S,
    optimizer: impl Optimizer<S>,
    value: &dyn Fn(&S::Point) -> f64,
    distortion: Distortion,
    goal: Goal,
    seed: u64,
) -> Result<Score> {
    let meter = Meter::new(goal);
    let objective = |point: &S::Point| distortion(meter.record(value(point)));
    let mut search =
        Search::new(objective, space, optimizer).seed(seed).max_evaluations(goal.budget);
    if goal.direction == problems::Direction::Maximize {
        search = search.maximize();
    }
    if let Some(optimum) = goal.optimum {
        search = search.target(distortion(optimum));
    }
    search.run()?;
    Ok(meter.score())
}
