//! The bat and genetic hybrid.

mod bandit;
mod classic;
mod colony;
mod echoes;
mod flight;
mod pilot;

use classic::Classic;
use colony::Colony;

use super::{Halt, Optimizer, Round, Signature, Solution, ensure_room, room_for, sort_best_first};
use crate::error::ensure_within;
use crate::{Cost, Result, Rng, SearchSpace};

/// The short name of [`BaGaHybrid`].
pub type Hybrid = BaGaHybrid;

/// The bat and genetic hybrid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BaGaHybrid {
    classic: bool,
    population: Option<usize>,
    loudness: Option<f64>,
    pulse_rate: Option<f64>,
}

impl BaGaHybrid {
    /// The method of the paper: 50 bats, with loudness and pulse rate 0.5.
    pub fn classic() -> Self {
        Self { classic: true, ..Self::default() }
    }

    /// The most bats in the colony, at least 1.
    #[must_use]
    pub fn population(self, bats: usize) -> Self {
        Self { population: Some(bats), ..self }
    }

    /// The loudness, from 0 to 1.
    #[must_use]
    pub fn loudness(self, loudness: f64) -> Self {
        Self { loudness: Some(loudness), ..self }
    }

    /// The pulse rate, from 0 to 1.
    #[must_use]
    pub fn pulse_rate(self, rate: f64) -> Self {
        Self { pulse_rate: Some(rate), ..self }
    }
}

impl<S: SearchSpace> Optimizer<S> for BaGaHybrid {
    type State<C: Cost> = Colony<S::Point, S::Memory, C>;

    fn start<C: Cost>(&self, space: &S, mut starts: Vec<Solution<S::Point, C>>) -> Self::State<C> {
        starts.truncate(self.capacity(space));
        Colony::new(starts)
    }

    fn signature(&self) -> Signature {
        Signature::new("BaGaHybrid", 1).settings(self)
    }

    fn advance<C: Cost>(
        &self,
        space: &S,
        colony: &Self::State<C>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        if self.classic {
            let classic = Classic {
                population: self.capacity(space),
                loudness: self.loudness.unwrap_or(0.5),
                pulse_rate: self.pulse_rate.unwrap_or(0.5),
            };
            return classic.advance(space, &colony.bats, round, rng).map(Colony::new);
        }
        let mut colony = colony.clone();
        colony.advance(space, round, rng)?;
        Ok(colony)
    }

    fn validate(&self, space: &S) -> Result<()> {
        ensure_room("population", self.capacity(space), 1, space)?;
        ensure_within("loudness", self.loudness.unwrap_or(0.0), 0.0..=1.0)?;
        ensure_within("pulse_rate", self.pulse_rate.unwrap_or(0.0), 0.0..=1.0)
    }

    fn capacity(&self, space: &S) -> usize {
        self.population.unwrap_or_else(|| room_for(space).min(50))
    }

    fn population<C: Cost>(&self, colony: &Self::State<C>) -> Vec<Solution<S::Point, C>> {
        colony.population()
    }

    fn welcome<C: Cost>(
        &self,
        space: &S,
        colony: &mut Self::State<C>,
        migrants: &[Solution<S::Point, C>],
    ) {
        colony.bats.extend_from_slice(migrants);
        sort_best_first(&mut colony.bats);
        colony.bats.truncate(self.capacity(space));
    }
}
