//! Every optimizer, with the setters that the manual shows.

use microbat::HybridPart;
use microbat::prelude::*;

fn solves_five_queens(optimizers: [impl Optimizer<PermutationSpace>; 2]) {
    for optimizer in optimizers {
        let outcome = crate::queens(5, optimizer).max_evaluations(100_000).run().unwrap();
        assert_eq!(outcome.cost(), 0);
    }
}

#[test]
fn hybrid() {
    solves_five_queens([BaGaHybrid::classic(), Hybrid::default()]);
    let tuned = Hybrid::default().population(4).loudness(0.1).pulse_rate(0.5);
    let parts = [
        HybridPart::Bandit,
        HybridPart::Memory,
        HybridPart::Echoes,
        HybridPart::Crossover,
        HybridPart::Newcomers,
    ];
    solves_five_queens([tuned.clone(), parts.into_iter().fold(tuned, Hybrid::without)]);
}

#[test]
fn bat() {
    let tuned = BatAlgorithm::default().population(10).frequency(0.0..=1.0);
    let tuned = tuned.loudness(0.9).pulse_rate(0.5);
    solves_five_queens([BatAlgorithm::default(), tuned]);
}

#[test]
fn genetic() {
    let tuned = GeneticAlgorithm::default().population(20).elites(2);
    solves_five_queens([GeneticAlgorithm::default(), tuned.crossover_rate(0.5).mutation_rate(0.5)]);
}

#[test]
fn membranes() {
    let tuned = MembranePso::default().membranes(2).particles(3).weights(0.1, 0.2, 0.7);
    let tuned = tuned.mutation_rate(0.5).patience(10);
    solves_five_queens([MembranePso::default(), tuned]);
}

#[test]
fn annealing() {
    let tuned = SimulatedAnnealing::default().initial_acceptance(0.3);
    solves_five_queens([SimulatedAnnealing::default(), tuned]);
}

#[test]
fn tabu() {
    solves_five_queens([TabuSearch::default(), TabuSearch::default().tenure(1).candidates(20)]);
}

#[test]
fn ants() {
    let tuned = AntColony::default().population(5).local_search(false);
    solves_five_queens([AntColony::default(), tuned]);
}

#[test]
fn islands() {
    let islands = Islands::new(RandomSearch::default(), 3);
    for migration in [Migration::Ring, Migration::AllToAll, Migration::Pool] {
        let tuned = islands.clone().migration(migration).interval(100).migrants(2);
        solves_five_queens([islands.clone(), tuned]);
    }
}
