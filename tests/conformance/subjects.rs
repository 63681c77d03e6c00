//! The optimizers and spaces under test.

use microbat::prelude::*;

use crate::harness::{Subject, TestSpace, improving, subject};
use crate::outside::{Climber, Dice};
use crate::spaces;

/// The optimizers that search any space, with their defaults.
fn general<S: TestSpace>() -> Vec<Subject> {
    vec![
        subject::<S>("hybrid", Hybrid::default()),
        subject::<S>("classic hybrid", BaGaHybrid::classic()),
        subject::<S>("bat", BatAlgorithm::default()),
        subject::<S>("genetic", GeneticAlgorithm::default()),
        subject::<S>("membrane", MembranePso::default()),
        subject::<S>("annealing", SimulatedAnnealing::default()),
        subject::<S>("tabu", TabuSearch::default()),
        subject::<S>("random", RandomSearch::default()),
    ]
}

/// Each optimizer, on a space that suits it.
fn with_improving_objectives() -> Vec<Subject> {
    let islands = Islands::new(Hybrid::default(), 3).interval(40);
    vec![
        improving::<PrecedenceSpace>("hybrid", Hybrid::default()),
        improving::<PrecedenceSpace>("classic hybrid", BaGaHybrid::classic()),
        improving::<PrecedenceSpace>("bat", BatAlgorithm::default()),
        improving::<PrecedenceSpace>("genetic", GeneticAlgorithm::default()),
        improving::<PrecedenceSpace>("membrane", MembranePso::default()),
        improving::<PrecedenceSpace>("tabu", TabuSearch::default()),
        improving::<IntegerSpace>("annealing", SimulatedAnnealing::default()),
        improving::<RealSpace>("hybrid", Hybrid::default()),
        improving::<RealSpace>("CMA-ES", CmaEs::default()),
        improving::<PermutationSpace>("ants", AntColony::default()),
        improving::<PermutationSpace>("NSGA-II", Nsga2::default().population(20)),
        improving::<BitstringSpace>("random", RandomSearch::default()),
        improving::<BitstringSpace>("islands", islands),
    ]
}

/// Whether `MICROBAT_THOROUGH` was set at the build, as it is by `.ci/run`.
pub const IS_THOROUGH: bool = option_env!("MICROBAT_THOROUGH").is_some();

/// A [`sample`] of the subjects, or [`all`] in a thorough build. Only those are compiled.
pub fn chosen() -> impl Iterator<Item = Subject> {
    // The compiler still walks through a branch that is not taken, but not through a constant's.
    const SUBJECTS: fn() -> Vec<Subject> = if IS_THOROUGH { all } else { sample };
    // The output of a failed test then ends with the subject at fault.
    SUBJECTS().into_iter().inspect(|subject| println!("{}", subject.name()))
}

fn sample() -> Vec<Subject> {
    vec![
        subject::<PermutationSpace>("hybrid", Hybrid::default()),
        subject::<BitstringSpace>("genetic", GeneticAlgorithm::default()),
        subject::<Dice>("tabu", TabuSearch::default()),
        subject::<spaces::Mixed>("annealing", SimulatedAnnealing::default()),
        improving::<PrecedenceSpace>("hybrid", Hybrid::default()),
    ]
}

/// Each pair of an optimizer's type and a space takes a second or so to compile. More settings of
/// the same type are free.
fn all() -> Vec<Subject> {
    let forgetful = GeneticAlgorithm::default().population(6).elites(0).mutation_rate(1.0);
    let special = vec![
        subject::<PermutationSpace>("ants", AntColony::default()),
        subject::<PermutationSpace>("genetic without elites", forgetful),
        subject::<PermutationSpace>("climber", Climber { steps: 50 }),
        subject::<BitstringSpace>("climber", Climber { steps: 50 }),
    ];
    [general::<PermutationSpace>(), general::<BitstringSpace>(), general::<Dice>(), special]
        .into_iter()
        .flatten()
        .chain(general::<spaces::Mixed>())
        .chain(spaces::alone())
        .chain(general::<spaces::Plans>())
        .chain([subject::<PermutationSpace>("NSGA-II", Nsga2::default().population(20))])
        .chain(with_improving_objectives())
        .collect()
}

impl TestSpace for PermutationSpace {
    const NAME: &str = "permutations";

    fn of_size(size: usize) -> Self {
        Self::new(size)
    }

    fn write_genes(order: &[usize], genes: &mut Vec<f64>) {
        genes.extend(order.iter().map(|&item| item as f64));
    }
}

impl TestSpace for BitstringSpace {
    const NAME: &str = "bits";

    fn of_size(size: usize) -> Self {
        Self::new(size)
    }

    fn write_genes(bits: &[bool], genes: &mut Vec<f64>) {
        genes.extend(bits.iter().map(|&bit| f64::from(bit)));
    }
}

impl TestSpace for Dice {
    const NAME: &str = "dice";

    fn of_size(size: usize) -> Self {
        Self(size)
    }

    fn write_genes(faces: &[u8], genes: &mut Vec<f64>) {
        genes.extend(faces.iter().map(|&face| f64::from(face)));
    }
}
