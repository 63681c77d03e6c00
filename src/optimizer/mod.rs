//! Optimizers: the methods, and what they have in common.

mod annealing;
mod ants;
mod arrivals;
mod bat;
mod cma;
mod genetic;
mod hybrid;
mod incumbent;
mod islands;
mod membrane;
mod move_counts;
pub(crate) mod noise;
mod nsga2;
mod penalty;
pub(crate) mod race;
mod random;
mod records;
pub(crate) mod retreat;
mod round;
mod signature;
mod tabu;
mod temperature;
mod vectors;
pub(crate) mod walk;

pub use annealing::SimulatedAnnealing;
pub use ants::AntColony;
pub(crate) use arrivals::{Arrival, Arrivals, Event};
pub use bat::BatAlgorithm;
pub use cma::CmaEs;
pub use genetic::GeneticAlgorithm;
pub use hybrid::{BaGaHybrid, Hybrid, HybridPart};
pub use islands::{Islands, Migration};
pub use membrane::MembranePso;
pub use move_counts::MoveCounts;
pub use nsga2::Nsga2;
pub use random::RandomSearch;
pub(crate) use round::{Bookkeeping, SMALL_BUDGET, Sealed};
pub use round::{Budget, Capabilities, Evaluate, Round, Sampler};
pub use signature::Signature;
pub use tabu::TabuSearch;
pub(crate) use walk::ProposalNote;
pub use walk::{Proposal, Walked, Walker};

use crate::error::ensure_within;
use crate::{Cost, Result, Rng, SearchSpace, Solution};

/// The most points that a population or batch may hold: a million.
pub const MAX_POPULATION: usize = 1_000_000;

/// The most variables that a population or batch may hold over all its points: 250 million.
pub const MAX_TOTAL_SIZE: usize = 250_000_000;

/// The sign that a round must end early. Pass it up with `?`; the driver knows the reason.
#[derive(Debug)]
pub struct Halt(pub(crate) ());

/// Plays a round of the optimizer `A` in which answers come in any order.
pub(crate) type AdvanceAsynchronously<A, S, C, T = <A as Optimizer<S>>::State<C>> =
    fn(&A, &S, &T, &mut Arrivals<'_, S, C>, &mut Rng) -> Result<T, Halt>;

/// A search method. The value holds settings only; a search's progress is its [`State`](Self::State).
///
/// [`advance`](Self::advance) must depend on nothing but its arguments. The driver may then cut a
/// round short and repeat it, which is how every optimizer gets threads, islands, ask and tell,
/// and checkpoints for nothing. Keep rounds to a generation, or a [stride](Evaluate::stride).
///
/// ```
/// use microbat::extend::{Halt, Round};
/// use microbat::prelude::*;
/// use std::borrow::BorrowMut;
///
/// /// Keeps the best of a parent and its ten mutants.
/// struct OnePlusTen;
///
/// impl<S: SearchSpace> Optimizer<S> for OnePlusTen {
///     type State<C: Cost> = Option<Solution<S::Point, C>>;
///
///     fn start<C: Cost>(&self, _: &S, starts: Vec<Solution<S::Point, C>>) -> Self::State<C> {
///         starts.into_iter().next()
///     }
///
///     fn advance<C: Cost>(
///         &self,
///         space: &S,
///         parent: &Self::State<C>,
///         round: &mut impl Round<S, C>,
///         rng: &mut Rng,
///     ) -> Result<Self::State<C>, Halt> {
///         let Some(parent) = parent else { return Ok(round.spawn(1, rng)?.pop()) };
///         let mutants = round.build(10, rng, |_, rng| {
///             let mut mutant = parent.point().to_owned();
///             space.mutate(mutant.borrow_mut(), rng);
///             mutant
///         })?;
///         let family = round.evaluate_all(mutants)?.into_iter().chain([parent.clone()]);
///         Ok(family.min_by(|a, b| a.score().cmp(b.score())))
///     }
/// }
///
/// let ones = |bits: &[bool]| bits.iter().filter(|&&bit| bit).count();
/// assert_eq!(optimize(ones, BitstringSpace::new(40), OnePlusTen)?.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot search `{S}`",
    note = "`Hybrid::default()` searches every space; some optimizers and operators fit only one"
)]
pub trait Optimizer<S: SearchSpace>: Sync {
    /// Everything that the method carries from one round to the next.
    type State<C: Cost>: Clone + Send + Sync + 'static;

    /// The state before the first round, given the warm starts: best first, maybe none, and
    /// maybe more than there is room for.
    fn start<C: Cost>(&self, space: &S, starts: Vec<Solution<S::Point, C>>) -> Self::State<C>;

    /// Plays one round, and returns the next state.
    ///
    /// # Errors
    /// [`Halt`], from `round`.
    fn advance<C: Cost>(
        &self,
        space: &S,
        state: &Self::State<C>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt>;

    /// Plays one round on a [`Noisy`](crate::Noisy) objective. By default that is
    /// [`advance`](Self::advance), for which each evaluation is a mean of samples. Override it to
    /// take single samples.
    ///
    /// # Errors
    /// [`Halt`], from `round`.
    fn advance_noisy<C: Cost>(
        &self,
        space: &S,
        state: &Self::State<C>,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        self.advance(space, state, round, rng)
    }

    /// How it plays a round if it can always name a further point, however many are out.
    #[doc(hidden)]
    fn asynchronous<C: Cost>(&self) -> Option<AdvanceAsynchronously<Self, S, C>> {
        None
    }

    /// Checks the settings before a search.
    ///
    /// # Errors
    /// [`Error::Setting`](crate::Error::Setting), naming the one at fault.
    fn validate(&self, _space: &S) -> Result<()> {
        Ok(())
    }

    /// Checks that it can search a cost with this `count` of [objectives](Cost::OBJECTIVES). By default
    /// it can: the driver keeps the front of whatever is evaluated. But the order of [`Score`](crate::extend::Score)s
    /// leads to one end of it, so go by their [`dominance`](crate::extend::Score::dominance), or refuse.
    ///
    /// # Errors
    /// [`Error::Setting`](crate::Error::Setting), naming the optimizer.
    fn validate_objectives(&self, _count: usize) -> Result<()> {
        Ok(())
    }

    /// What a checkpoint knows this optimizer by. By default: the type's name, revision 0 and no
    /// settings.
    fn signature(&self) -> Signature {
        Signature::new(crate::space::bare_name::<Self>(), 0)
    }

    /// How many points a state holds at most, so that sizes can be checked.
    fn capacity(&self, _space: &S) -> usize {
        1
    }

    /// The solutions that `state` holds, in any order: for observers, migration and checkpoints.
    fn population<C: Cost>(&self, _state: &Self::State<C>) -> Vec<Solution<S::Point, C>> {
        Vec::new()
    }

    /// The points that are likeliest to have the best mean under noise, the likeliest first. The
    /// driver races them for its answer. By default they are the best three of the population.
    fn favourites<C: Cost>(&self, _space: &S, state: &Self::State<C>) -> Vec<crate::Owned<S>> {
        best_points(self.population(state))
    }

    /// Takes in migrants from another island, best first, without growing past its capacity.
    fn welcome<C: Cost>(
        &self,
        _space: &S,
        _state: &mut Self::State<C>,
        _migrants: &[Solution<S::Point, C>],
    ) {
    }
}

/// The most points of `space` that may be held at once.
pub(crate) fn room_for(space: &impl SearchSpace) -> usize {
    (MAX_TOTAL_SIZE / space.size().max(1)).min(MAX_POPULATION)
}

/// Refuses a number of points that is below `least`, or that would take too much memory.
pub(crate) fn ensure_room(
    name: &'static str,
    points: usize,
    least: usize,
    space: &impl SearchSpace,
) -> Result<()> {
    ensure_within(name, points, least..=room_for(space))
}

/// Refuses several objectives, for the optimizer of this `name`.
fn ensure_one_objective(name: &str, count: usize) -> Result<()> {
    let expected = "`Hybrid::default()`, `Nsga2` or `RandomSearch` for a `Pareto` cost";
    if count > 1 { Err(crate::Error::setting("optimizer", name, expected)) } else { Ok(()) }
}

/// Puts `record` in place of the worst of `solutions`, if it beats them all.
fn keep_record<P: ?Sized + crate::Point, C: Cost>(
    solutions: &mut [Solution<P, C>],
    record: &Solution<P, C>,
) {
    if solutions.iter().all(|solution| record.score() < solution.score())
        && let Some(worst) = solutions.iter_mut().max_by(|a, b| a.score().cmp(b.score()))
    {
        *worst = record.clone();
    }
}

/// The best few points of `solutions`, best first.
fn best_points<P: ?Sized + crate::Point, C: Cost>(
    mut solutions: Vec<Solution<P, C>>,
) -> Vec<P::Owned> {
    sort_best_first(&mut solutions);
    solutions.into_iter().take(3).map(Solution::into_point).collect()
}

/// Sorts the best to the front, keeping the order of ties.
pub(crate) fn sort_best_first<P: ?Sized + crate::Point, C: Cost>(solutions: &mut [Solution<P, C>]) {
    solutions.sort_by(|a, b| a.score().cmp(b.score()));
}

/// The indices of `solutions`, best first, with ties in their own order.
pub(crate) fn order_of_scores<P: ?Sized + crate::Point, C: Cost>(
    solutions: &[Solution<P, C>],
) -> Vec<usize> {
    order_by(solutions.len(), &|a, b| solutions[a].score().cmp(solutions[b].score()))
}

/// The indices below `count`, in the order that `compare` gives them. The function is not generic, so
/// the sort is compiled once, and not again in each program.
fn order_by(count: usize, compare: &dyn Fn(usize, usize) -> std::cmp::Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    order.sort_by(|&a, &b| compare(a, b));
    order
}
