//! Ant colony optimisation.

mod trails;

use trails::{Scent, Trails};

use super::annealing::Metropolis;
use super::{Halt, Optimizer, Round, Signature, Solution, ensure_room, sort_best_first};
use crate::error::ensure_within;
use crate::{Cost, Error, PermutationSpace, Result, Rng, SearchSpace};

/// How many orders lay pheromone in a round: the leader, and then the best ants.
const RANKS: usize = 4;

/// A rank-based ant system (Bullnheimer, Hartl and Strauss, 1999) for permutations, with the trail
/// floor, local search and restarts of the MAX-MIN ant system (Stützle and Hoos, 2000).
///
/// In a round, each ant builds an order item by item, guided by pheromone. Then the leader, the
/// best order since the last restart, climbs for a [stride](super::Evaluate::stride). It and the three best
/// ants lay pheromone in the ratio 4 : 3 : 2 : 1. After 100 rounds and 10 more per item without a
/// gain, the trails and the leader are forgotten.
/// With [`ask_one`](crate::AskTell::ask_one), a round waits for all answers of the last.
///
/// It departs from the sources because it knows nothing of the problem. Deposits go by rank alone,
/// so the scale of the cost does not matter. There are no distances to guide an ant. Half the ants
/// follow trails between neighbours, as on a tour, and half trails on positions, as in an assignment.
///
/// An ant takes quadratic time, and more than [`MAX_ITEMS`](Self::MAX_ITEMS) items are refused.
///
/// | setting | default |
/// |---|---|
/// | [`population`](Self::population) | 20 |
/// | [`evaporation`](Self::evaporation) | 0.2 |
/// | [`local_search`](Self::local_search) | on |
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::attacks;
///
/// let ants = AntColony::default().population(30).local_search(false);
/// let outcome = Search::new(attacks, PermutationSpace::new(8), ants).seed(1).run()?;
/// assert_eq!(outcome.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct AntColony {
    population: usize,
    evaporation: f64,
    local_search: bool,
}

impl Default for AntColony {
    fn default() -> Self {
        Self { population: 20, evaporation: 0.2, local_search: true }
    }
}

impl AntColony {
    /// The most items that it searches; their trails take 32 MB.
    pub const MAX_ITEMS: usize = 2_000;

    /// The number of ants, at least 1. A round has more if the [batch](super::Budget::batch) is larger.
    #[must_use]
    pub fn population(self, ants: usize) -> Self {
        Self { population: ants, ..self }
    }

    /// The share of the pheromone that a round replaces, above 0 and at most 1.
    #[must_use]
    pub fn evaporation(self, share: f64) -> Self {
        Self { evaporation: share, ..self }
    }

    /// Whether the leader climbs. Without this, only ants make orders, and no tracker is used.
    #[must_use]
    pub fn local_search(self, local_search: bool) -> Self {
        Self { local_search, ..self }
    }
}

/// The state of [`AntColony`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Nest<C> {
    trails: Trails,
    leader: Solution<[usize], C>,
    rounds_without_gain: usize,
}

impl<C: Cost> Nest<C> {
    fn new(leader: Solution<[usize], C>) -> Self {
        Self { trails: Trails::even(leader.point().len()), leader, rounds_without_gain: 0 }
    }

    /// Lets `rival` lead if it is no worse.
    fn consider(&mut self, rival: &Solution<[usize], C>) {
        if rival.score() < self.leader.score() {
            self.rounds_without_gain = 0;
        }
        if rival.score() <= self.leader.score() {
            self.leader = rival.clone();
        }
    }

    /// Replaces a `share` of the pheromone by that of the leader and the first of `ants`.
    fn lay_trails(&mut self, ants: &[Solution<[usize], C>], share: f64) {
        let ranks = RANKS.min(1 + ants.len());
        let total = ranks * (ranks + 1) / 2;
        self.trails.evaporate(share);
        for (weight, ant) in (1..=ranks).rev().zip([&self.leader].into_iter().chain(ants)) {
            self.trails.deposit(ant.point(), share * weight as f64 / total as f64);
        }
    }
}

impl Optimizer<PermutationSpace> for AntColony {
    type State<C: Cost> = Option<Nest<C>>;

    fn start<C: Cost>(
        &self,
        _: &PermutationSpace,
        starts: Vec<Solution<[usize], C>>,
    ) -> Option<Nest<C>> {
        starts.into_iter().next().map(Nest::new)
    }

    fn validate_objectives(&self, count: usize) -> Result<()> {
        super::ensure_one_objective("AntColony", count)
    }

    fn signature(&self) -> Signature {
        Signature::new("AntColony", 1).settings(self)
    }

    fn advance<C: Cost>(
        &self,
        space: &PermutationSpace,
        state: &Option<Nest<C>>,
        round: &mut impl Round<PermutationSpace, C>,
        rng: &mut Rng,
    ) -> Result<Option<Nest<C>>, Halt> {
        let (count, patience) =
            (self.population.max(round.budget().batch), 100 + 10 * space.size());
        let Some(nest) = state.as_ref().filter(|nest| nest.rounds_without_gain < patience) else {
            let ants = round.spawn(count, rng)?;
            return Ok(ants.into_iter().min_by(|a, b| a.score().cmp(b.score())).map(Nest::new));
        };
        let mut ants = round.build_and_evaluate(count, rng, |_, rng| {
            let scent = if rng.chance(0.5) { Scent::Position } else { Scent::Neighbour };
            nest.trails.follow(scent, rng)
        })?;
        sort_best_first(&mut ants);

        let mut nest = nest.clone();
        nest.rounds_without_gain += 1;
        nest.consider(&ants[0]);
        if self.local_search {
            let mut climber = Metropolis::frozen(space, round.capabilities().is_tracked);
            nest.consider(&round.walk(&nest.leader, round.stride(), &mut climber, rng)?.end);
        }
        nest.lay_trails(&ants, self.evaporation);
        Ok(Some(nest))
    }

    fn validate(&self, space: &PermutationSpace) -> Result<()> {
        ensure_within("size", space.size(), 0..=Self::MAX_ITEMS)?;
        ensure_room("population", self.population, 1, space)?;
        if !(self.evaporation > 0.0 && self.evaporation <= 1.0) {
            return Err(Error::setting("evaporation", self.evaporation, "above 0 and at most 1"));
        }
        Ok(())
    }

    /// Each row of the two tables of trails takes the room of a point.
    fn capacity(&self, space: &PermutationSpace) -> usize {
        self.population.max(space.size().saturating_mul(2))
    }

    fn population<C: Cost>(&self, state: &Option<Nest<C>>) -> Vec<Solution<[usize], C>> {
        state.iter().map(|nest| nest.leader.clone()).collect()
    }

    fn welcome<C: Cost>(
        &self,
        _: &PermutationSpace,
        state: &mut Option<Nest<C>>,
        migrants: &[Solution<[usize], C>],
    ) {
        if let Some((nest, migrant)) = state.as_mut().zip(migrants.first()) {
            nest.consider(migrant);
        }
    }
}
