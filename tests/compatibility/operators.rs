//! The genetic algorithm's operators, ready-made and one's own.

use std::borrow::{Borrow, BorrowMut};

use microbat::extend::Score;
use microbat::operators::*;
use microbat::prelude::*;

fn stays_in<S: SearchSpace>(
    space: S,
    crossovers: &[&dyn Crossover<S>],
    mutations: &[&dyn Mutation<S>],
) {
    let rng = &mut Rng::new(1);
    for (crossover, mutation) in
        crossovers.iter().flat_map(|x| mutations.iter().map(move |m| (x, m)))
    {
        crossover.validate(&space).and(mutation.validate(&space)).unwrap();
        let (a, b) = (space.sample(rng), space.sample(rng));
        let mut child = crossover.cross(&space, a.borrow(), b.borrow(), rng);
        mutation.mutate(&space, child.borrow_mut(), rng);
        assert_eq!(space.fault(child.borrow()), None);
    }
}

#[test]
fn children_stay_in_their_space() {
    stays_in(
        PermutationSpace::new(9),
        &[&PartiallyMappedCrossover, &OrderCrossover, &CycleCrossover, &EdgeCrossover],
        &[&SwapMutation, &InsertMutation, &ReverseMutation, &ScrambleMutation],
    );
    stays_in(
        BitstringSpace::new(9),
        &[&OnePointCrossover, &TwoPointCrossover, &KPointCrossover::new(3)],
        &[&FlipMutation::default(), &FlipMutation::new(0.5)],
    );
    stays_in(IntegerSpace::new(vec![1..=6; 9]), &[&UniformCrossover], &[&ResetMutation::new(0.5)]);
    stays_in(
        RealSpace::new(vec![0.0..=1.0; 9]),
        &[&SimulatedBinaryCrossover::new(10.0)],
        &[&GaussianMutation::new(0.5).deviation(0.1), &PolynomialMutation::new(0.5).index(20.0)],
    );
    stays_in(SubsetSpace::new(9, 3), &[&SpaceDefault], &[&SpaceDefault]);
}

#[test]
fn selections_favour_the_better() {
    let scores = [5, 1].map(|cost| Score::new(cost, Direction::Minimize));
    let rng = &mut Rng::new(1);
    for picks in [
        TournamentSelection::new(3).select(&scores, 1_000, rng),
        RankSelection::new(1.9).select(&scores, 1_000, rng),
        RouletteSelection::new(10.0).select(&scores, 1_000, rng),
    ] {
        assert!(picks.len() == 1_000 && picks.iter().sum::<usize>() > 600);
    }
}

/// Picks the first member, copies it, and sets it to a solution of eight queens.
struct Rigged;

impl Selection for Rigged {
    fn select<C: Cost>(&self, _: &[Score<C>], count: usize, _: &mut Rng) -> Vec<usize> {
        vec![0; count]
    }
}

impl Crossover<PermutationSpace> for Rigged {
    fn cross(&self, _: &PermutationSpace, a: &[usize], _: &[usize], _: &mut Rng) -> Vec<usize> {
        a.to_vec()
    }
}

impl Mutation<PermutationSpace> for Rigged {
    fn mutate(&self, _: &PermutationSpace, board: &mut [usize], _: &mut Rng) {
        board.copy_from_slice(&[4, 6, 0, 3, 1, 7, 5, 2]);
    }
}

#[test]
fn ones_own_operators_are_used() -> microbat::Result<()> {
    let genetic = GeneticAlgorithm::default().selection(Rigged).crossover(Rigged).mutation(Rigged);
    let starts = [[0, 1, 2, 3, 4, 5, 6, 7], [7, 6, 5, 4, 3, 2, 1, 0]];
    let outcome = crate::queens(8, genetic.population(2)).start_from(starts).run()?;
    assert_eq!(outcome.best(), [4, 6, 0, 3, 1, 7, 5, 2]);
    Ok(())
}
