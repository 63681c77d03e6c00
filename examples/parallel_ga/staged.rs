//! The textbook GA as an optimizer whose three stages can each be shared among threads.

use microbat::extend::{Halt, Round};
use microbat::operators::{Crossover, Mutation, Selection};
use microbat::operators::{OnePointCrossover, ResetMutation, RouletteSelection};
use microbat::prelude::*;

/// The stages that run on the search's threads. The others stay on the caller's.
#[derive(Clone, Copy, Default)]
pub struct Parallel {
    pub crossover: bool,
    pub mutation: bool,
    pub evaluation: bool,
}

pub struct Staged {
    pub population: usize,
    pub selection: RouletteSelection,
    pub mutation: ResetMutation,
    pub parallel: Parallel,
}

impl Optimizer<IntegerSpace> for Staged {
    type State<C: Cost> = Vec<Solution<[i64], C>>;

    fn start<C: Cost>(&self, _: &IntegerSpace, mut starts: Self::State<C>) -> Self::State<C> {
        starts.truncate(self.population);
        starts
    }

    fn advance<C: Cost>(
        &self,
        space: &IntegerSpace,
        members: &Self::State<C>,
        round: &mut impl Round<IntegerSpace, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        let (size, parallel) = (self.population, self.parallel);
        let boards = if members.is_empty() {
            stage(false, size, round, rng, |_, rng| space.sample(rng))?
        } else {
            let scores: Vec<_> = members.iter().map(|member| member.score().clone()).collect();
            let parents = self.selection.select(&scores, 2 * size, rng);
            let parent = |slot: usize| members[parents[slot]].point();
            let children = stage(parallel.crossover, size, round, rng, |index, rng| {
                OnePointCrossover.cross(space, parent(2 * index), parent(2 * index + 1), rng)
            })?;
            // A stage reads its inputs from many threads, so it changes a copy.
            stage(parallel.mutation, size, round, rng, |index, rng| {
                let mut mutant = children[index].clone();
                self.mutation.mutate(space, &mut mutant, rng);
                mutant
            })?
        };
        if parallel.evaluation {
            round.evaluate_all(boards)
        } else {
            boards.into_iter().map(|board| round.evaluate(board)).collect()
        }
    }

    fn capacity(&self, _: &IntegerSpace) -> usize {
        self.population
    }

    fn population<C: Cost>(&self, members: &Self::State<C>) -> Self::State<C> {
        members.clone()
    }
}

/// Makes `count` boards. Each has a random stream that depends on the generation, the stage and
/// its index alone, so it does not matter which thread makes it.
fn stage<C: Cost>(
    parallel: bool,
    count: usize,
    round: &mut impl Round<IntegerSpace, C>,
    rng: &mut Rng,
    make: impl Fn(usize, &mut Rng) -> Vec<i64> + Sync,
) -> Result<Vec<Vec<i64>>, Halt> {
    let seed = rng.bits();
    let board = |index: usize| make(index, &mut Rng::new(seed.wrapping_add(index as u64)));
    if parallel {
        round.build(count, &mut Rng::new(seed), |index, _| board(index))
    } else {
        Ok((0..count).map(board).collect())
    }
}
