//! microbat on a black box: a plain closure of the whole point.

use microbat::prelude::*;

use crate::Result;
use crate::problems::{self, Function, Objective, Problem};
use crate::score::{Goal, Meter, Score};

/// What the optimizer is shown in place of a value. Scores are of the true values.
pub type Distortion = fn(f64) -> f64;

/// One run: a problem, and how it is put to an optimizer.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    problem: &'a Problem,
    goal: Goal,
    seed: u64,
    distortion: Distortion,
}

impl<'a> Task<'a> {
    /// A run of `budget` evaluations.
    pub fn new(problem: &'a Problem, budget: u64, seed: u64) -> Self {
        Self { problem, goal: Goal::of(problem, budget), seed, distortion: |value| value }
    }

    /// The same run, with the values distorted.
    pub fn distorted(self, distortion: Distortion) -> Self {
        Self { distortion, ..self }
    }

    /// The same run, with a seed that is greater `by` so much.
    pub fn with_later_seed(self, by: u64) -> Self {
        Self { seed: self.seed + by, ..self }
    }

    /// Runs `hybrid`, on any problem.
    pub fn hybrid(self, hybrid: &Hybrid) -> Result<Score> {
        let size = self.problem.size;
        match &self.problem.objective {
            Objective::Permutation(f) => self.either(PermutationSpace::new(size), hybrid, f),
            Objective::Bits(f) => self.either(BitstringSpace::new(size), hybrid, f),
            Objective::Integers(space, f) => self.either(space.clone(), hybrid, f),
            Objective::Subset(items, f) => self.either(SubsetSpace::new(*items, size), hybrid, f),
            Objective::OrderAndIntegers(genes, f) => {
                self.either((PermutationSpace::new(size), genes.clone()), hybrid, f)
            }
            Objective::BitsAndReals(reals, f) => {
                self.either((BitstringSpace::new(size), reals.clone()), hybrid, f)
            }
            Objective::User(space, f) => self.either(space.clone(), hybrid, f),
        }
    }

    /// Runs another optimizer, if the problem is of permutations or bits and has a plain cost.
    /// Each further space or cost would compile the whole driver once more for each optimizer.
    pub fn other<A>(self, optimizer: A) -> Option<Result<Score>>
    where
        A: Optimizer<PermutationSpace> + Optimizer<BitstringSpace>,
    {
        match &self.problem.objective {
            Objective::Bits(f) if !self.problem.constrained => {
                Some(self.plain(BitstringSpace::new(self.problem.size), optimizer, f))
            }
            _ => self.on_permutations(optimizer),
        }
    }

    /// Runs an optimizer, if the problem is of permutations and has a plain cost.
    pub fn on_permutations(
        self,
        optimizer: impl Optimizer<PermutationSpace>,
    ) -> Option<Result<Score>> {
        match &self.problem.objective {
            Objective::Permutation(f) if !self.problem.constrained => {
                Some(self.plain(PermutationSpace::new(self.problem.size), optimizer, f))
            }
            _ => None,
        }
    }

    /// Runs an optimizer on a plain cost that pays `weight` for each unit of violation or, with no
    /// weight, on the constrained cost. Either way, the score is the best feasible point evaluated.
    pub fn penalised<A>(self, optimizer: A, weight: Option<f64>) -> Result<Score>
    where
        A: Optimizer<PermutationSpace> + Optimizer<BitstringSpace> + Optimizer<IntegerSpace>,
    {
        let size = self.problem.size;
        match &self.problem.objective {
            Objective::Permutation(f) => {
                self.weighted(PermutationSpace::new(size), optimizer, f, weight)
            }
            Objective::Bits(f) => self.weighted(BitstringSpace::new(size), optimizer, f, weight),
            Objective::Integers(space, f) => self.weighted(space.clone(), optimizer, f, weight),
            _ => Err(format!("penalties are not run on the space of {}", self.problem.name).into()),
        }
    }

    fn weighted<S: SearchSpace>(
        self,
        space: S,
        optimizer: impl Optimizer<S>,
        function: &Function<S::Point>,
        weight: Option<f64>,
    ) -> Result<Score> {
        // A penalty lowers a value that is maximised.
        match weight.map(|weight| self.goal.direction.loss(weight)) {
            Some(weight) => {
                self.run(space, optimizer, function, &|value, violation| value + weight * violation)
            }
            None => self.run(space, optimizer, function, &Constrained::new),
        }
    }

    fn either<S: SearchSpace>(
        self,
        space: S,
        hybrid: &Hybrid,
        function: &Function<S::Point>,
    ) -> Result<Score> {
        if self.problem.constrained {
            self.run(space, hybrid.clone(), function, &Constrained::new)
        } else {
            self.plain(space, hybrid.clone(), function)
        }
    }

    fn plain<S: SearchSpace>(
        self,
        space: S,
        optimizer: impl Optimizer<S>,
        function: &Function<S::Point>,
    ) -> Result<Score> {
        self.run(space, optimizer, function, &|value, _| value)
    }

    /// `show` makes the optimizer's cost from a value and a violation.
    fn run<S: SearchSpace, C: Cost>(
        self,
        space: S,
        optimizer: impl Optimizer<S>,
        function: &Function<S::Point>,
        show: &(dyn Fn(f64, f64) -> C + Sync),
    ) -> Result<Score> {
        let Self { goal, seed, distortion, .. } = self;
        let meter = Meter::new(goal);
        let objective = |point: &S::Point| {
            let cost = meter.record(function(point));
            show(distortion(cost.value()), cost.violation())
        };
        let mut search =
            Search::new(objective, space, optimizer).seed(seed).max_evaluations(goal.budget);
        if goal.direction == problems::Direction::Maximize {
            search = search.maximize();
        }
        if let Some(optimum) = goal.optimum {
            search = search.target(show(distortion(optimum), 0.0));
        }
        search.run()?;
        Ok(meter.score())
    }
}
