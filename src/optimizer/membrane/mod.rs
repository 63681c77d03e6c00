//! Particle swarms inside membranes.

mod skin;

use std::borrow::{Borrow, BorrowMut};

use self::skin::{Particle, Skin};
use super::incumbent::draw_or_suggest;
use super::{Halt, Optimizer, Proposal, Round, Signature, Solution, Walker, ensure_room, room_for};
use crate::error::ensure_within;
use crate::{Cost, Error, Owned, Result, Rng, Score, SearchSpace};

/// Particle swarms in separate membranes, which now and then pass on their best point.
///
/// With [`ask_one`](crate::AskTell::ask_one), an iteration waits for all answers of the last.
///
/// It searches any space. By default, 4 membranes hold 5 particles each, and an iteration has four rules:
///
/// 1. **Flight.** Each particle goes to a [blend](SearchSpace::blend) of its position, its own best
///    and its membrane's best. Bests are replaced on ties too.
/// 2. **Mutation.** A blend that equals one of the three is [mutated](SearchSpace::mutate), as are
///    half of the others. If the objective has a [`Tracker`](crate::Tracker), each membrane's
///    leader also makes a short descent.
/// 3. **Communication.** Every 100 iterations, the best point of all replaces the worst particle of
///    the worst membrane.
/// 4. **Restart.** A membrane starts afresh once it has gained nothing for 100 iterations, nor for
///    as long as its last gain took.
///
/// The membranes, their communication and the conditional mutation are after Singh and Deep
/// (Applied Soft Computing, 2016), who used them on Sudoku. The rules' details, the restart, the
/// descent and all defaults are ours. There is no velocity, since most spaces cannot subtract
/// points: the weight of the current position stands in for inertia.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::attacks;
///
/// let swarms = MembranePso::default().membranes(2).particles(10);
/// let outcome = Search::new(attacks, PermutationSpace::new(12), swarms).seed(1).run()?;
/// assert_eq!(outcome.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct MembranePso {
    membranes: usize,
    particles: usize,
    inertia: f64,
    cognitive: f64,
    social: f64,
    mutation_rate: f64,
    communication_interval: u64,
    patience: u64,
}

impl Default for MembranePso {
    fn default() -> Self {
        Self {
            membranes: 4,
            particles: 5,
            inertia: 0.02,
            cognitive: 0.08,
            social: 0.9,
            mutation_rate: 0.5,
            communication_interval: 100,
            patience: 100,
        }
    }
}

impl MembranePso {
    /// How many membranes there are; 1 gives a flat swarm. Default 4.
    #[must_use]
    pub fn membranes(mut self, count: usize) -> Self {
        self.membranes = count;
        self
    }

    /// How many particles each membrane holds. Default 5.
    #[must_use]
    pub fn particles(mut self, count: usize) -> Self {
        self.particles = count;
        self
    }

    /// How much a particle takes from its position, from its own best and from its membrane's
    /// best: each from 0 to 1, and not all 0. Default 0.02, 0.08 and 0.9.
    #[must_use]
    pub fn weights(mut self, inertia: f64, cognitive: f64, social: f64) -> Self {
        (self.inertia, self.cognitive, self.social) = (inertia, cognitive, social);
        self
    }

    /// The chance that a blend is mutated although it is new, from 0 to 1. Default 0.5.
    #[must_use]
    pub fn mutation_rate(mut self, chance: f64) -> Self {
        self.mutation_rate = chance;
        self
    }

    /// How many iterations pass between communications. Default 100.
    #[must_use]
    pub fn communication_interval(mut self, iterations: u64) -> Self {
        self.communication_interval = iterations;
        self
    }

    /// The fewest iterations without a gain after which a membrane starts afresh. Default 100.
    #[must_use]
    pub fn patience(mut self, iterations: u64) -> Self {
        self.patience = iterations;
        self
    }

    /// The PSO rule and the mutation: where a particle goes next.
    fn fly<S: SearchSpace, C: Cost>(
        &self,
        space: &S,
        particle: &Particle<Solution<S::Point, C>>,
        leader: &Particle<Solution<S::Point, C>>,
        rng: &mut Rng,
    ) -> Owned<S> {
        let donors = [
            (leader.best.point(), self.social),
            (particle.best.point(), self.cognitive),
            (particle.position.point(), self.inertia),
        ];
        let mut next = space.blend(&donors, rng);
        if rng.chance(self.mutation_rate) || donors.iter().any(|&(donor, _)| donor == next.borrow())
        {
            space.mutate(next.borrow_mut(), rng);
        }
        next
    }
}

impl<S: SearchSpace> Optimizer<S> for MembranePso {
    type State<C: Cost> = Skin<Solution<S::Point, C>>;

    fn start<C: Cost>(&self, _: &S, starts: Vec<Solution<S::Point, C>>) -> Self::State<C> {
        Skin::new(self.membranes, starts.into_iter().take(self.membranes * self.particles))
    }

    fn validate_objectives(&self, count: usize) -> Result<()> {
        super::ensure_one_objective("MembranePso", count)
    }

    fn signature(&self) -> Signature {
        Signature::new("MembranePso", 1).settings(self)
    }

    fn advance<C: Cost>(
        &self,
        space: &S,
        state: &Self::State<C>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        let mut skin = state.clone();
        let vacancies = skin.vacancies(self.particles);
        if vacancies > 0 {
            skin.fill(self.particles, round.spawn(vacancies, rng)?);
            return Ok(skin);
        }

        let flock: Vec<_> = skin.particles_with_leaders().collect();
        let positions = round.build(flock.len(), rng, |index, rng| {
            let [particle, leader] = flock[index];
            self.fly(space, particle, leader, rng)
        })?;
        let mut positions = round.evaluate_all(positions)?;
        if round.capabilities().is_tracked {
            for position in positions.iter_mut().step_by(self.particles) {
                *position = round.walk(position, round.stride(), &mut Descent(space), rng)?.end;
            }
        }
        skin.advance(positions);

        if skin.iteration().is_multiple_of(self.communication_interval) {
            skin.communicate();
        }
        skin.dissolve_stale(self.patience);
        Ok(skin)
    }

    fn validate(&self, space: &S) -> Result<()> {
        ensure_room("membranes", self.membranes, 1, space)?;
        ensure_within("particles", self.particles, 1..=room_for(space) / self.membranes)?;
        for weight in [self.inertia, self.cognitive, self.social] {
            ensure_within("weights", weight, 0.0..=1.0)?;
        }
        if self.inertia + self.cognitive + self.social == 0.0 {
            return Err(Error::setting("weights", "all 0", "above 0 in total"));
        }
        ensure_within("mutation_rate", self.mutation_rate, 0.0..=1.0)?;
        ensure_within("communication_interval", self.communication_interval, 1..=u64::MAX)?;
        ensure_within("patience", self.patience, 1..=u64::MAX)
    }

    fn capacity(&self, _: &S) -> usize {
        self.membranes.saturating_mul(self.particles)
    }

    fn population<C: Cost>(&self, skin: &Self::State<C>) -> Vec<Solution<S::Point, C>> {
        skin.particles_with_leaders().map(|[particle, _]| particle.best.clone()).collect()
    }

    fn welcome<C: Cost>(
        &self,
        _: &S,
        skin: &mut Self::State<C>,
        migrants: &[Solution<S::Point, C>],
    ) {
        for migrant in migrants {
            skin.take_in(migrant);
        }
    }
}

/// On a tracked walk, takes the first move on offer that is no worse.
struct Descent<'a, S>(&'a S);

impl<S: SearchSpace, C: Cost> Walker<S, C> for Descent<'_, S> {
    fn propose(
        &mut self,
        _: usize,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Proposal {
        draw_or_suggest(self.0, true, point, step, rng)
    }

    fn choose(
        &mut self,
        _: &S::Point,
        current: &Score<C>,
        _: &[S::Move],
        scores: &[Score<C>],
        _: &mut Rng,
    ) -> Option<usize> {
        scores.iter().position(|score| score <= current)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BitstringSpace, Search};

    #[test]
    fn bad_settings_are_named() {
        let default = MembranePso::default;
        for (name, optimizer) in [
            ("membranes", default().membranes(0)),
            ("membranes", default().membranes(usize::MAX)),
            ("particles", default().particles(0)),
            ("particles", default().membranes(1_000).particles(1_001)),
            ("weights", default().weights(0.0, 0.0, 0.0)),
            ("weights", default().weights(f64::NAN, 0.5, 0.5)),
            ("mutation_rate", default().mutation_rate(1.1)),
            ("communication_interval", default().communication_interval(0)),
            ("patience", default().patience(0)),
        ] {
            let error = optimizer.validate(&BitstringSpace::new(8)).unwrap_err();
            assert!(
                matches!(error, Error::Setting { name: named, .. } if named == name),
                "{error}"
            );
        }
    }

    #[test]
    fn a_lone_particle_keeps_moving() {
        let ones = |bits: &[bool]| bits.iter().filter(|&&bit| bit).count();
        let lone = MembranePso::default().membranes(1).particles(1).mutation_rate(0.0);
        let search = Search::new(ones, BitstringSpace::new(30), lone);
        assert_eq!(search.seed(1).max_evaluations(1_000).run().unwrap().cost(), 0);
    }
}
