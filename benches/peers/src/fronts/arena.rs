//! One problem as genoxide sees it, and a run of one of genoxide's methods on it.

use std::array::from_fn;
use std::fmt;
use std::sync::Arc;

use genoxide::Objective::Minimize;
use genoxide::multi::moead::MoeadCrossover;
use genoxide::multi::{
    Decomposition, Moead, MultiObjectiveAlgorithm, Nsga2, Scores, SmsEmoa, das_dennis,
};
use genoxide::prelude::{Crossover, Mutate, Representation, StreamRng};

use super::dominance::non_dominated;
use super::{Front, MOST_OBJECTIVES, Reading, Values};
use crate::Result;

pub const POPULATION: usize = 100;
pub const UNSCALED: Values = [1.0; MOST_OBJECTIVES];

type Cross<R, G> = dyn Fn(&R, &mut G, &mut G, &mut StreamRng) + Send + Sync;
type Change<R, G> = dyn Fn(&R, &mut G, &mut StreamRng) + Send + Sync;
type Read<'a, G> = dyn Fn(&G) -> Reading + Send + Sync + 'a;

/// A crossover and a mutation behind one type, so that a method is compiled once for a space.
#[derive(Clone)]
pub struct Operators<R: Representation> {
    pub name: &'static str,
    recombines: bool,
    cross: Arc<Cross<R, R::Genome>>,
    change: Arc<Change<R, R::Genome>>,
}

impl<R: Representation> Operators<R> {
    pub fn new(
        name: &'static str,
        crossover: impl Crossover<R> + 'static,
        mutation: impl Mutate<R> + 'static,
    ) -> Self {
        Self {
            name,
            recombines: crossover.recombines(),
            cross: Arc::new(move |space, a, b, rng| crossover.crossover(space, a, b, rng)),
            change: Arc::new(move |space, genome, rng| mutation.mutate(space, genome, rng)),
        }
    }
}

impl<R: Representation> fmt::Debug for Operators<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl<R: Representation> Crossover<R> for Operators<R> {
    fn crossover(&self, space: &R, a: &mut R::Genome, b: &mut R::Genome, rng: &mut StreamRng) {
        (self.cross)(space, a, b, rng);
    }

    fn recombines(&self) -> bool {
        self.recombines
    }
}

impl<R: Representation> Mutate<R> for Operators<R> {
    fn mutate(&self, space: &R, genome: &mut R::Genome, rng: &mut StreamRng) {
        (self.change)(space, genome, rng);
    }
}

/// A method, with its settings other than the operators.
#[derive(Clone, Copy)]
pub enum Scheme {
    Nsga2,
    SmsEmoa { offspring: usize },
    Moead { decomposition: Decomposition, neighbor_mating: f64, scaled: bool },
}

/// What differs between the runs of one setting.
#[derive(Clone, Copy)]
pub struct Run {
    pub seed: u64,
    pub budget: u64,
    /// The divisors of the objectives, for the settings that scale them.
    pub spans: Values,
}

pub struct Arena<'a, R: Representation> {
    pub space: R,
    pub count: usize,
    pub read: Box<Read<'a, R::Genome>>,
}

impl<R: Representation> Arena<'_, R> {
    /// Runs a method. MOEA/D takes `mixer` for its crossover, as it knows more than the others do.
    pub fn run(
        &self,
        scheme: Scheme,
        operators: &Operators<R>,
        mixer: impl MoeadCrossover<R>,
        run: Run,
    ) -> Result<Front> {
        // The divisions give 100, 105 and 126 weight vectors.
        match self.count {
            2 => self.run_with::<2>(scheme, operators, mixer, 99, run),
            3 => self.run_with::<3>(scheme, operators, mixer, 13, run),
            5 => self.run_with::<5>(scheme, operators, mixer, 5, run),
            count => Err(format!("a problem needs 2, 3 or 5 objectives, not {count}").into()),
        }
    }

    fn run_with<const M: usize>(
        &self,
        scheme: Scheme,
        operators: &Operators<R>,
        mixer: impl MoeadCrossover<R>,
        divisions: usize,
        run: Run,
    ) -> Result<Front> {
        let (space, senses) = (self.space.clone(), [Minimize; M]);
        match scheme {
            Scheme::Nsga2 => {
                let method = Nsga2::builder(space, senses)
                    .population_size(POPULATION)
                    .crossover(operators.clone())
                    .mutate(operators.clone());
                self.drive(&mut method.seed(run.seed).build()?, run.budget, UNSCALED)
            }
            Scheme::SmsEmoa { offspring } => {
                let method = SmsEmoa::builder(space, senses)
                    .population_size(POPULATION)
                    .offspring(offspring)
                    .crossover(operators.clone())
                    .mutate(operators.clone());
                self.drive(&mut method.seed(run.seed).build()?, run.budget, UNSCALED)
            }
            Scheme::Moead { decomposition, neighbor_mating, scaled } => {
                let method = Moead::builder(space, senses, das_dennis::<M>(divisions))
                    .decomposition(decomposition)
                    .neighbor_mating(neighbor_mating)
                    .crossover(mixer)
                    .mutate(operators.clone());
                let spans = if scaled { run.spans } else { UNSCALED };
                self.drive(&mut method.seed(run.seed).build()?, run.budget, spans)
            }
        }
    }

    /// Calls the function exactly `budget` times. The front is that of every feasible point seen,
    /// and not only of the last population.
    fn drive<const M: usize>(
        &self,
        method: &mut dyn MultiObjectiveAlgorithm<M, Genome = R::Genome>,
        budget: u64,
        spans: Values,
    ) -> Result<Front> {
        let (mut feasible, mut left) = (Vec::new(), budget as usize);
        // A generation of copies asks for nothing, so the generations need a limit of their own.
        for _ in 0..budget.saturating_mul(10) {
            let mut score = |genome| {
                let Reading { values, violation } = (self.read)(genome);
                feasible.extend((violation == 0.0).then_some(values));
                Scores::constrained(from_fn(|i| values[i] / spans[i]), violation)
            };
            let scores: Vec<Scores<M>> = method.ask().iter().take(left).map(&mut score).collect();
            left -= scores.len();
            if left == 0 {
                break;
            }
            method.tell(&scores)?;
        }
        Ok(non_dominated(feasible, M))
    }
}
