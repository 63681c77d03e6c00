//! NSGA-II, the usual genetic algorithm for several objectives.

use std::borrow::Borrow;

use super::{Halt, Optimizer, Round, Signature, Solution, room_for};
use crate::error::ensure_within;
use crate::front::{Cloud, fronts};
use crate::operators::{Breeding, Crossover, Mutation, SpaceDefault};
use crate::{Cost, Point, Result, Rng, SearchSpace};

const USUAL_POPULATION: usize = 100;

/// Sorting a generation may take the square of this.
const LARGEST_POPULATION: usize = 10_000;

/// NSGA-II, of Deb, Pratap, Agarwal and Meyarivan (2002): the baseline for a [`Pareto`](crate::Pareto) cost.
///
/// A round is a generation, with as many children as members. Parents are the winners of binary
/// tournaments, and the better half of members and children lives on. Both go by non-dominated
/// rank, and then by crowding distance.
/// With [`ask_one`](crate::AskTell::ask_one), a generation waits for all answers of the last.
///
/// | setting | default |
/// |---|---|
/// | [`population`](Self::population) | 100, or as many as fit in [`MAX_TOTAL_SIZE`](crate::MAX_TOTAL_SIZE) |
/// | [`crossover`](Self::crossover), [`crossover_rate`](Self::crossover_rate) | [the space's](SearchSpace::crossover), 0.9 |
/// | [`mutation`](Self::mutation), [`mutation_rate`](Self::mutation_rate) | [the space's](SearchSpace::mutate), 1 |
///
/// Unlike the paper's, a crossover gives one child, a child that equals a parent is dropped without
/// an evaluation, and the outcome's front is of all points evaluated, not of the last population.
///
/// ```
/// use microbat::operators::PolynomialMutation;
/// use microbat::prelude::*;
///
/// let near_both = |x: &[f64]| Pareto([x[0].hypot(x[1]), (x[0] - 1.0).hypot(x[1])]);
/// let nsga2 = Nsga2::default().mutation(PolynomialMutation::default());
/// let search = Search::new(near_both, RealSpace::new(vec![-5.0..=5.0; 2]), nsga2);
/// assert!(search.seed(1).max_evaluations(5_000).run()?.hypervolume([1.0, 1.0])? > 0.49);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Nsga2<X = SpaceDefault, M = SpaceDefault> {
    population: Option<usize>,
    crossover_rate: f64,
    mutation_rate: f64,
    crossover: X,
    mutation: M,
}

// Not derived: `Nsga2::default()` could then not infer its operators.
impl Default for Nsga2 {
    fn default() -> Self {
        let (crossover, mutation) = (SpaceDefault, SpaceDefault);
        Self { population: None, crossover_rate: 0.9, mutation_rate: 1.0, crossover, mutation }
    }
}

impl<X, M> Nsga2<X, M> {
    /// The number of members, from 2 to 10,000.
    pub fn population(self, members: usize) -> Self {
        Self { population: Some(members), ..self }
    }

    /// The chance, from 0 to 1, that a child has two parents and is not a copy of one.
    pub fn crossover_rate(self, rate: f64) -> Self {
        Self { crossover_rate: rate, ..self }
    }

    /// The chance, from 0 to 1, that a child is mutated. A rate per gene belongs to the mutation.
    pub fn mutation_rate(self, rate: f64) -> Self {
        Self { mutation_rate: rate, ..self }
    }

    /// How two parents make a child: a [`Crossover`] for the space.
    pub fn crossover<T>(self, crossover: T) -> Nsga2<T, M> {
        let Self { population, crossover_rate, mutation_rate, mutation, .. } = self;
        Nsga2 { population, crossover_rate, mutation_rate, crossover, mutation }
    }

    /// How a child is changed: a [`Mutation`] for the space.
    pub fn mutation<T>(self, mutation: T) -> Nsga2<X, T> {
        let Self { population, crossover_rate, mutation_rate, crossover, .. } = self;
        Nsga2 { population, crossover_rate, mutation_rate, crossover, mutation }
    }
}

/// The best `count` of `solutions` by the crowded comparison, best first.
fn survivors<P: ?Sized + Point, C: Cost>(
    solutions: Vec<Solution<P, C>>,
    count: usize,
) -> Vec<Solution<P, C>> {
    let least_crowded_first = |front: Vec<Solution<P, C>>| {
        let mut ranked =
            Vec::from_iter(Cloud::of(&front).crowding_distances().into_iter().zip(front));
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|(_, solution)| solution)
    };
    fronts(solutions).into_iter().flat_map(least_crowded_first).take(count).collect()
}

impl<S: SearchSpace, X: Crossover<S>, M: Mutation<S>> Optimizer<S> for Nsga2<X, M> {
    /// The members, best first by the crowded comparison.
    type State<C: Cost> = Vec<Solution<S::Point, C>>;

    fn start<C: Cost>(&self, space: &S, starts: Self::State<C>) -> Self::State<C> {
        survivors(starts, self.capacity(space))
    }

    fn advance<C: Cost>(
        &self,
        space: &S,
        members: &Self::State<C>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        let size = self.capacity(space);
        let Self { ref crossover, crossover_rate, ref mutation, mutation_rate, .. } = *self;
        let breeding = Breeding { crossover, crossover_rate, mutation, mutation_rate };
        let breed = |_, rng: &mut Rng| {
            let [a, b] = [(); 2].map(|()| rng.pair(size)).map(|(a, b)| members[a.min(b)].point());
            let child = breeding.child(space, a, b, rng);
            (child.borrow() != a && child.borrow() != b).then_some(child)
        };
        let mut all = if members.len() < size {
            round.spawn(size - members.len(), rng)?
        } else {
            let children = round.build(size, rng, breed)?;
            round.evaluate_all(children.into_iter().flatten().collect())?
        };
        all.extend_from_slice(members);
        Ok(survivors(all, size))
    }

    fn validate(&self, space: &S) -> Result<()> {
        ensure_within(
            "population",
            self.capacity(space),
            2..=room_for(space).min(LARGEST_POPULATION),
        )?;
        ensure_within("crossover_rate", self.crossover_rate, 0.0..=1.0)?;
        ensure_within("mutation_rate", self.mutation_rate, 0.0..=1.0)?;
        self.crossover.validate(space)?;
        self.mutation.validate(space)
    }

    fn signature(&self) -> Signature {
        let settings = (self.population, self.crossover_rate, self.mutation_rate);
        Signature::new("Nsga2", 1).settings(settings)
    }

    fn capacity(&self, space: &S) -> usize {
        self.population.unwrap_or(USUAL_POPULATION.min(room_for(space)))
    }

    fn population<C: Cost>(&self, members: &Self::State<C>) -> Vec<Solution<S::Point, C>> {
        members.clone()
    }

    /// Migrants that the population lacks compete with its members, as children do.
    fn welcome<C: Cost>(
        &self,
        space: &S,
        members: &mut Self::State<C>,
        migrants: &[Solution<S::Point, C>],
    ) {
        for migrant in migrants {
            if !migrant.is_among(members) {
                members.push(migrant.clone());
            }
        }
        *members = survivors(std::mem::take(members), self.capacity(space));
    }
}
