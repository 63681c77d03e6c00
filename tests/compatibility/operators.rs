//! The genetic algorithm's operators, of one's own.

use microbat::extend::Score;
use microbat::operators::*;
use microbat::prelude::*;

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
