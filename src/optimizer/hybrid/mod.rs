//! The bat and genetic hybrid.

use super::{Halt, Optimizer, Proposal, Round, Solution, Walker};
use crate::{Cost, Rng, Score, SearchSpace};

/// The short name of [`BaGaHybrid`].
pub type Hybrid = BaGaHybrid;

/// The bat and genetic hybrid.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BaGaHybrid;

struct Descent<'a, S>(&'a S);

impl<S: SearchSpace, C: Cost> Walker<S, C> for Descent<'_, S> {
    fn propose(
        &mut self,
        _: usize,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Proposal {
        self.0.draw_move(point, step, rng);
        if rng.chance(0.5) { Proposal::Suggested } else { Proposal::Drawn }
    }

    fn choose(
        &mut self,
        _: &S::Point,
        current: &Score<C>,
        _: &[S::Move],
        scores: &[Score<C>],
        _: &mut Rng,
    ) -> Option<usize> {
        (0..scores.len()).min_by_key(|&slot| &scores[slot]).filter(|&slot| scores[slot] <= *current)
    }
}

impl<S: SearchSpace> Optimizer<S> for BaGaHybrid {
    type State<C: Cost> = Option<Solution<S::Point, C>>;

    fn start<C: Cost>(&self, _: &S, starts: Vec<Solution<S::Point, C>>) -> Self::State<C> {
        starts.into_iter().next()
    }

    fn advance<C: Cost>(
        &self,
        space: &S,
        state: &Self::State<C>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        let Some(bat) = state else { return Ok(round.spawn(1, rng)?.pop()) };
        Ok(Some(round.walk(bat, round.stride(), &mut Descent(space), rng)?.end))
    }
}
