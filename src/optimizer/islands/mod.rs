//! Several copies of one optimizer, which search apart and trade their best points.

use super::{Halt, Optimizer, Round, Sampler, Signature, Solution, room_for, sort_best_first};
use crate::cost::IsPareto;
use crate::error::ensure_within;
use crate::front::fronts;
use crate::{Cost, Result, Rng, SearchSpace};

const MOST_ISLANDS: usize = 4_096;

/// The evaluations of an island between two exchanges, by default.
const USUAL_INTERVAL: u64 = 2_000;

/// With a tracker, the default interval is this many strides.
const TRACKED_STRIDES: u64 = 8;

/// Runs several copies of any optimizer side by side, one per [thread](crate::Search::threads).
///
/// This is the way to use cores when an objective is quick or has a tracker, since the threads
/// meet only when the islands trade points. The result is the same on any number of threads.
///
/// The islands share the budget evenly, and warm starts are dealt out among them in turn. A round
/// is one [interval](Self::interval), or 1,000 rounds of the optimizer if that is less; stalling is
/// judged between rounds. A lone island is just the optimizer itself.
/// With [`ask_one`](crate::AskTell::ask_one), a round waits for all answers of the last.
///
/// This is the coarse-grained island model, with synchronous migration of copies of the best.
/// By default each island sends 1 migrant round a [ring](Migration::Ring). On a
/// [`Pareto`](crate::Pareto) cost the best are random non-dominated points, but copies of
/// [`Hybrid`](crate::Hybrid) share one front, whatever the migration.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::attacks;
///
/// let islands = Islands::new(Hybrid::default(), 4).migration(Migration::AllToAll);
/// let outcome = Search::new(attacks, PermutationSpace::new(20), islands).seed(1).run()?;
/// assert_eq!(outcome.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Islands<A> {
    optimizer: A,
    count: usize,
    migration: Migration,
    interval: Option<u64>,
    migrants: usize,
}

/// What happens on [`Islands`] at the end of an interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Migration {
    /// Each island sends migrants to the next, and the last to the first.
    #[default]
    Ring,
    /// Each island sends migrants to every other.
    AllToAll,
    /// The islands merge for good: the optimizer goes on as one, from the best of all their points.
    Pool,
}

impl<A> Islands<A> {
    /// `count` copies of `optimizer`: from 1 to 4,096, as far as the limits on a population allow.
    pub fn new(optimizer: A, count: usize) -> Self {
        Self { optimizer, count, migration: Migration::Ring, interval: None, migrants: 1 }
    }

    /// Where migrants go.
    #[must_use]
    pub fn migration(mut self, migration: Migration) -> Self {
        self.migration = migration;
        self
    }

    /// How many evaluations each island makes between exchanges, at least 1 and rounded up to
    /// whole rounds of the optimizer. The default is 2,000, or with a tracker 8
    /// [strides](super::Evaluate::stride), which is long enough for threads to pay.
    #[must_use]
    pub fn interval(mut self, evaluations: u64) -> Self {
        self.interval = Some(evaluations);
        self
    }

    /// How many of its best points an island sends copies of, or all that it has if that is fewer.
    /// With 0, the islands are independent runs. Pooling ignores this.
    #[must_use]
    pub fn migrants(mut self, count: usize) -> Self {
        self.migrants = count;
        self
    }

    /// Advances several islands side by side, and has them trade if the interval is over.
    fn advance_interval<S: SearchSpace, C: Cost>(
        &self,
        space: &S,
        state: &Archipelago<A::State<C>>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Archipelago<A::State<C>>, Halt>
    where
        A: Optimizer<S>,
    {
        let is_tracked = round.capabilities().is_tracked;
        let usual = if is_tracked { TRACKED_STRIDES * round.stride() } else { USUAL_INTERVAL };
        let interval = self.interval.unwrap_or(usual);
        let due_in = interval.saturating_sub(state.apart_for).max(1);

        let before = round.budget().spent;
        let mut islands = round.advance_apart(&self.optimizer, &state.islands, due_in, rng)?;
        let spent = round.budget().spent - before;
        let mut apart_for = state.apart_for + spent.div_ceil(self.count as u64);
        if apart_for >= interval {
            self.exchange(space, &mut islands, rng);
            apart_for = 0;
        }
        Ok(Archipelago { islands, apart_for })
    }

    fn exchange<S: SearchSpace, C: Cost>(
        &self,
        space: &S,
        islands: &mut Vec<A::State<C>>,
        rng: &mut Rng,
    ) where
        A: Optimizer<S>,
    {
        let sent = if self.migration == Migration::Pool { usize::MAX } else { self.migrants };
        // All leave before any arrive, so that a point makes one hop per exchange.
        let emigrants = islands.iter().map(|island| {
            let mut group = self.optimizer.population(island);
            if !C::IS_PARETO {
                sort_best_first(&mut group);
            } else {
                // No part of a front is better than another.
                let mut fronts = fronts(group);
                for front in &mut fronts {
                    rng.shuffle(front);
                }
                group = fronts.concat();
            }
            group.truncate(sent);
            group
        });
        let mut emigrants: Vec<_> = emigrants.collect();
        match self.migration {
            Migration::Ring => {
                emigrants.rotate_right(1);
                for (island, group) in islands.iter_mut().zip(emigrants) {
                    self.optimizer.welcome(space, island, &group);
                }
            }
            Migration::AllToAll => {
                let mut ranked = Vec::new();
                for (home, group) in emigrants.iter().enumerate() {
                    ranked.extend(group.iter().map(|migrant| (home, migrant)));
                }
                match C::IS_PARETO {
                    true => rng.shuffle(&mut ranked),
                    false => ranked.sort_by_key(|(_, migrant)| migrant.score()),
                }
                let room = self.optimizer.capacity(space).max(1);
                for (here, island) in islands.iter_mut().enumerate() {
                    let foreign = ranked.iter().filter(|(home, _)| *home != here);
                    let group: Vec<_> = foreign.take(room).map(|&(_, best)| best.clone()).collect();
                    self.optimizer.welcome(space, island, &group);
                }
            }
            Migration::Pool => {
                let mut pool = emigrants.concat();
                sort_best_first(&mut pool);
                *islands = vec![self.optimizer.start(space, pool)];
            }
        }
    }
}

/// The state of [`Islands`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Archipelago<T> {
    islands: Vec<T>,
    /// The evaluations per island since the last exchange.
    apart_for: u64,
}

impl<T> Archipelago<T> {
    fn of_one(island: T) -> Self {
        Self { islands: vec![island], apart_for: 0 }
    }
}

impl<S: SearchSpace, A: Optimizer<S>> Optimizer<S> for Islands<A> {
    type State<C: Cost> = Archipelago<A::State<C>>;

    fn start<C: Cost>(&self, space: &S, starts: Vec<Solution<S::Point, C>>) -> Self::State<C> {
        let dealt = |first| starts.iter().skip(first).step_by(self.count).cloned().collect();
        let islands = (0..self.count).map(|island| self.optimizer.start(space, dealt(island)));
        Archipelago { islands: islands.collect(), apart_for: 0 }
    }

    fn signature(&self) -> Signature {
        let settings = (self.count, self.migration, self.interval, self.migrants);
        Signature::new("Islands", 1).settings(settings).of(&self.optimizer.signature())
    }

    fn advance<C: Cost>(
        &self,
        space: &S,
        state: &Self::State<C>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        match &state.islands[..] {
            [lone] => self.optimizer.advance(space, lone, round, rng).map(Archipelago::of_one),
            _ => self.advance_interval(space, state, round, rng),
        }
    }

    fn advance_noisy<C: Cost>(
        &self,
        space: &S,
        state: &Self::State<C>,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        match &state.islands[..] {
            [lone] => {
                self.optimizer.advance_noisy(space, lone, round, rng).map(Archipelago::of_one)
            }
            _ => self.advance_interval(space, state, round, rng),
        }
    }

    fn validate(&self, space: &S) -> Result<()> {
        self.optimizer.validate(space)?;
        let fitting = room_for(space) / self.optimizer.capacity(space).max(1);
        ensure_within("count", self.count, 1..=fitting.clamp(1, MOST_ISLANDS))?;
        ensure_within("interval", self.interval.unwrap_or(1), 1..=u64::MAX)
    }

    fn validate_objectives(&self, count: usize) -> Result<()> {
        self.optimizer.validate_objectives(count)
    }

    fn capacity(&self, space: &S) -> usize {
        self.optimizer.capacity(space).saturating_mul(self.count)
    }

    fn population<C: Cost>(&self, state: &Self::State<C>) -> Vec<Solution<S::Point, C>> {
        state.islands.iter().flat_map(|island| self.optimizer.population(island)).collect()
    }

    fn favourites<C: Cost>(&self, space: &S, state: &Self::State<C>) -> Vec<crate::Owned<S>> {
        let first = |island| self.optimizer.favourites::<C>(space, island).into_iter().next();
        state.islands.iter().filter_map(first).collect()
    }

    /// Migrants from outside land on the first island, and spread from there.
    fn welcome<C: Cost>(
        &self,
        space: &S,
        state: &mut Self::State<C>,
        migrants: &[Solution<S::Point, C>],
    ) {
        if let Some(first) = state.islands.first_mut() {
            self.optimizer.welcome(space, first, migrants);
        }
    }
}

#[cfg(test)]
mod tests;
