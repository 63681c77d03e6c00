//! The genetic algorithm.

#[cfg(test)]
mod tests;

use std::borrow::Borrow;

use super::{Halt, Optimizer, Round, Signature, Solution, ensure_room, room_for, sort_best_first};
use crate::error::ensure_within;
use crate::operators::{
    Breeding, Crossover, Mutation, Selection, SpaceDefault, TournamentSelection,
};
use crate::{Cost, Owned, Result, Rng, SearchSpace};

const USUAL_POPULATION: usize = 60;

/// The generational genetic algorithm with elitism, after Holland (1975) and De Jong (1975).
///
/// A round is a generation: the elites stay, and every other member gives way to a child. A child
/// is the crossover of two selected parents, or else a copy of the first, and may then be mutated.
/// With [`ask_one`](crate::AskTell::ask_one), a generation waits for all answers of the last.
///
/// | setting | default |
/// |---|---|
/// | [`population`](Self::population) | 60, or as many as fit in [`MAX_TOTAL_SIZE`](crate::MAX_TOTAL_SIZE) |
/// | [`elites`](Self::elites) | a third of the population |
/// | [`selection`](Self::selection) | tournaments of 4 |
/// | [`crossover`](Self::crossover), [`crossover_rate`](Self::crossover_rate) | [the space's](SearchSpace::crossover), 0.5 |
/// | [`mutation`](Self::mutation), [`mutation_rate`](Self::mutation_rate) | [the space's](SearchSpace::mutate), 0.8 |
///
/// Unlike the textbook's, a crossover gives one child, and a child that equals a parent keeps that
/// parent's cost without an evaluation. Of two members that tie, the younger ranks first, so that
/// the population drifts across plateaus.
///
/// ```
/// use microbat::operators::{FlipMutation, TwoPointCrossover};
/// use microbat::prelude::*;
///
/// let genetic = GeneticAlgorithm::default()
///     .population(30)
///     .elites(2)
///     .crossover(TwoPointCrossover)
///     .mutation(FlipMutation::new(0.01));
/// let ones = |bits: &[bool]| bits.iter().filter(|&&bit| bit).count();
/// assert_eq!(Search::new(ones, BitstringSpace::new(64), genetic).seed(1).run()?.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct GeneticAlgorithm<P = TournamentSelection, X = SpaceDefault, M = SpaceDefault> {
    numbers: Numbers,
    selection: P,
    crossover: X,
    mutation: M,
}

/// The settings that are not operators.
#[derive(Clone, Debug, PartialEq)]
struct Numbers {
    population: Option<usize>,
    elites: Option<usize>,
    crossover_rate: f64,
    mutation_rate: f64,
}

// Not derived: `GeneticAlgorithm::default()` could then not infer its operators.
impl Default for GeneticAlgorithm {
    fn default() -> Self {
        Self {
            numbers: Numbers {
                population: None,
                elites: None,
                crossover_rate: 0.5,
                mutation_rate: 0.8,
            },
            selection: TournamentSelection::new(4),
            crossover: SpaceDefault,
            mutation: SpaceDefault,
        }
    }
}

impl<P, X, M> GeneticAlgorithm<P, X, M> {
    /// The number of members, from 2 to [`MAX_POPULATION`](crate::MAX_POPULATION).
    pub fn population(mut self, members: usize) -> Self {
        self.numbers.population = Some(members);
        self
    }

    /// How many of the best members live on into the next generation: fewer than the population.
    pub fn elites(mut self, members: usize) -> Self {
        self.numbers.elites = Some(members);
        self
    }

    /// The chance, from 0 to 1, that a child has two parents and is not a copy of one.
    pub fn crossover_rate(mut self, rate: f64) -> Self {
        self.numbers.crossover_rate = rate;
        self
    }

    /// The chance, from 0 to 1, that a child is mutated. A rate per gene belongs to the mutation.
    pub fn mutation_rate(mut self, rate: f64) -> Self {
        self.numbers.mutation_rate = rate;
        self
    }

    /// How parents are chosen: a [`Selection`].
    pub fn selection<T>(self, selection: T) -> GeneticAlgorithm<T, X, M> {
        let Self { numbers, crossover, mutation, .. } = self;
        GeneticAlgorithm { numbers, selection, crossover, mutation }
    }

    /// How two parents make a child: a [`Crossover`] for the space.
    pub fn crossover<T>(self, crossover: T) -> GeneticAlgorithm<P, T, M> {
        let Self { numbers, selection, mutation, .. } = self;
        GeneticAlgorithm { numbers, selection, crossover, mutation }
    }

    /// How a child is changed: a [`Mutation`] for the space.
    pub fn mutation<T>(self, mutation: T) -> GeneticAlgorithm<P, X, T> {
        let Self { numbers, selection, crossover, .. } = self;
        GeneticAlgorithm { numbers, selection, crossover, mutation }
    }

    fn breed<S>(&self, space: &S, a: &S::Point, b: &S::Point, rng: &mut Rng) -> Owned<S>
    where
        S: SearchSpace,
        X: Crossover<S>,
        M: Mutation<S>,
    {
        let Numbers { crossover_rate, mutation_rate, .. } = self.numbers;
        let Self { crossover, mutation, .. } = self;
        Breeding { crossover, crossover_rate, mutation, mutation_rate }.child(space, a, b, rng)
    }
}

impl<S, P, X, M> Optimizer<S> for GeneticAlgorithm<P, X, M>
where
    S: SearchSpace,
    P: Selection,
    X: Crossover<S>,
    M: Mutation<S>,
{
    /// The members, best first.
    type State<C: Cost> = Vec<Solution<S::Point, C>>;

    fn start<C: Cost>(&self, space: &S, mut starts: Self::State<C>) -> Self::State<C> {
        starts.truncate(self.capacity(space));
        starts
    }

    fn validate_objectives(&self, count: usize) -> Result<()> {
        super::ensure_one_objective("GeneticAlgorithm", count)
    }

    fn signature(&self) -> Signature {
        Signature::new("GeneticAlgorithm", 1).settings(&self.numbers)
    }

    fn advance<C: Cost>(
        &self,
        space: &S,
        members: &Self::State<C>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        let size = self.capacity(space);
        if members.len() < size {
            let mut first = round.spawn(size - members.len(), rng)?;
            first.extend_from_slice(members);
            sort_best_first(&mut first);
            return Ok(first);
        }
        let elites = self.numbers.elites.unwrap_or(size / 3);
        let scores: Vec<_> = members.iter().map(|member| member.score().clone()).collect();
        let parents = self.selection.select(&scores, 2 * (size - elites), rng);
        let children = round.build(size - elites, rng, |index, rng| {
            let [a, b] = [0, 1].map(|side| &members[parents[2 * index + side]]);
            let child = self.breed(space, a.point(), b.point(), rng);
            ([a, b].into_iter().find(|parent| parent.point() == child.borrow()), child)
        })?;
        let (mut new, mut copies) = (Vec::new(), Vec::new());
        for (same_as, child) in children {
            match same_as {
                Some(parent) => copies.push(parent.clone()),
                None => new.push(child),
            }
        }
        let mut next = round.evaluate_all(new)?;
        next.append(&mut copies);
        next.extend_from_slice(&members[..elites]);
        sort_best_first(&mut next);
        Ok(next)
    }

    fn validate(&self, space: &S) -> Result<()> {
        let size = self.capacity(space);
        ensure_room("population", size, 2, space)?;
        ensure_within("elites", self.numbers.elites.unwrap_or(0), 0..=size - 1)?;
        ensure_within("crossover_rate", self.numbers.crossover_rate, 0.0..=1.0)?;
        ensure_within("mutation_rate", self.numbers.mutation_rate, 0.0..=1.0)?;
        self.selection.validate()?;
        self.crossover.validate(space)?;
        self.mutation.validate(space)
    }

    fn capacity(&self, space: &S) -> usize {
        self.numbers.population.unwrap_or(USUAL_POPULATION.min(room_for(space)))
    }

    fn population<C: Cost>(&self, members: &Self::State<C>) -> Vec<Solution<S::Point, C>> {
        members.clone()
    }

    /// Migrants that the population lacks displace its worst members, if they are better.
    fn welcome<C: Cost>(
        &self,
        space: &S,
        members: &mut Self::State<C>,
        migrants: &[Solution<S::Point, C>],
    ) {
        let lacks = |migrant: &&Solution<S::Point, C>| {
            let better = members.partition_point(|member| member.score() < migrant.score());
            let mut tied = members[better..].iter().take_while(|m| m.score() == migrant.score());
            tied.all(|member| member.point() != migrant.point())
        };
        let mut newcomers = migrants.iter().filter(lacks).cloned().collect();
        members.append(&mut newcomers);
        sort_best_first(members);
        members.truncate(self.capacity(space));
    }
}
