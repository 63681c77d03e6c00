//! Finding the scale of the soft cost.

use std::rc::Rc;

use super::losses;
use crate::objective::{Request, Steering};
use crate::optimizer::{Proposal, Walker};
use crate::{Cost, Rng, Score, SearchSpace};

/// The share of the changes that are below a small one.
const SMALL_SHARE: f64 = 0.01;

/// A small change is at least this share of the mean, or most of a run would be frozen.
const LEAST_RATIO: f64 = 1e-4;

/// After so many requests for a small move that come to nothing, a random one is tried.
const MOST_MISSES: u32 = 8;

/// How much a random move changes the soft cost, if it changes it.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Scale {
    pub mean: f64,
    pub small: f64,
    /// Whether the soft cost is the model's own. If a tracker has rescaled it, or made it one objective of
    /// several, the model's guidance is in the wrong unit.
    pub is_plain: bool,
}

impl Scale {
    /// With only hard rules, the temperature is measured against their first weights alone.
    pub const WITHOUT_SOFT_COST: Self = Self { mean: 1.0, small: 0.5, is_plain: false };
}

/// Tries random moves, and takes none.
pub struct Probe<'a, S> {
    space: &'a S,
    steering: &'a Rc<Steering>,
    /// The loss by each move that changes the soft cost, and the model's guidance for it.
    losses: Vec<[f64; 2]>,
    /// Whether each change so far has been the model's own.
    is_plain: bool,
    /// Whether the model has routes, on which it tries small moves and not random ones.
    is_on_routes: bool,
    /// The proposals since the last evaluation.
    proposals: u32,
}

impl<'a, S> Probe<'a, S> {
    pub fn new(space: &'a S, steering: &'a Rc<Steering>, is_on_routes: bool) -> Self {
        if is_on_routes {
            steering.request.set(Request::Neighbourhood(0));
        }
        Self { space, steering, losses: Vec::new(), is_plain: true, is_on_routes, proposals: 0 }
    }

    /// The scale, unless no move has changed the soft cost.
    pub fn scale(self) -> Option<Scale> {
        let is_plain = self.is_plain;
        let size =
            |&[loss, guidance]: &[f64; 2]| f64::abs(if is_plain { loss + guidance } else { loss });
        let mut changes = Vec::from_iter(self.losses.iter().map(size).filter(|&size| size > 0.0));
        if self.is_on_routes {
            // The few moves that free a vehicle would swamp a mean.
            changes.sort_by(f64::total_cmp);
            let median = *changes.get(changes.len() / 2)?;
            return Some(Scale { mean: median, small: changes[0], is_plain });
        }
        let count = changes.len() as f64;
        let mean: f64 = changes.iter().map(|change| change / count).sum();
        // A swap changes the cost by a difference, which may be far less than any one change.
        let differences = changes.windows(2).map(|two| (two[0] - two[1]).abs());
        let mut sizes = Vec::from_iter(differences.filter(|&size| size > LEAST_RATIO * mean));
        sizes.append(&mut changes);
        sizes.sort_by(f64::total_cmp);
        let small = *sizes.get((SMALL_SHARE * sizes.len() as f64) as usize)?;
        Some(Scale { mean, small: small.max(LEAST_RATIO * mean), is_plain })
    }
}

impl<S: SearchSpace, C: Cost> Walker<S, C> for Probe<'_, S> {
    fn propose(
        &mut self,
        _: usize,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Proposal {
        self.proposals += 1;
        if self.is_on_routes && self.proposals <= MOST_MISSES {
            return Proposal::Suggested;
        }
        self.space.draw_move(point, step, rng);
        Proposal::Drawn
    }

    fn choose(
        &mut self,
        _: &S::Point,
        current: &Score<C>,
        _: &[S::Move],
        scores: &[Score<C>],
        _: &mut Rng,
    ) -> Option<usize> {
        self.proposals = 0;
        let [_, change] = losses(&scores[0], current)?;
        let effect = self.steering.effect.take();
        let rounding = current.gap(current).rounding;
        if change.is_finite() && change.abs() > 2.0 * rounding {
            self.is_plain &= (change.abs() - effect.value.abs()).abs() <= 2.0 * rounding;
            self.losses.push([change, effect.guidance]);
        }
        None
    }

    fn steering(&self) -> Option<Rc<Steering>> {
        Some(Rc::clone(self.steering))
    }
}
