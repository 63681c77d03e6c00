//! What the phases share: the best points so far, and what has been learnt about the problem.

use super::coverage::Coverage;
use super::moves::Experience;
use crate::{Cost, Point, SearchSpace, Solution};

/// A *bat*: a point with its score. Saved types take it as their parameter `Bat`, so that they can
/// derive their traits without any bound on the space.
pub type BatOf<S, C> = Solution<<S as SearchSpace>::Point, C>;

pub type ColonyOf<S, C> = Colony<BatOf<S, C>, <S as SearchSpace>::Memory>;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Colony<Bat, Memory> {
    /// The points at which phases have ended, best first. There is at least one after the opening.
    pub bats: Vec<Bat>,
    /// Whether the search began at a warm start.
    pub is_warm: bool,
    /// What has been learnt about moves, once a walk has begun.
    pub experience: Option<Experience<Memory>>,
    /// The variables that covariance adaptation searches, as the opening has found them.
    pub coverage: Coverage,
    /// A point that the first descent reached early on. A run that is worse than that is too hot to be of use.
    pub mark: Option<Bat>,
}

impl<P: ?Sized + Point, C: Cost, M> Colony<Solution<P, C>, M> {
    /// A colony of these warm `starts`, which are best first.
    pub fn new(starts: Vec<Solution<P, C>>) -> Self {
        Self {
            is_warm: !starts.is_empty(),
            bats: starts,
            experience: None,
            coverage: Coverage::None,
            mark: None,
        }
    }

    /// Whether the first descent has ended, and so has set the units of the temperature.
    pub fn has_opened(&self) -> bool {
        self.experience.as_ref().is_some_and(|experience| experience.acceptance.is_calibrated)
    }

    /// The best bat. It panics before the opening has ended, unless the search is warm.
    pub fn best(&self) -> &Solution<P, C> {
        &self.bats[0]
    }

    /// Takes in a bat that is not here yet, and keeps the best so many as there is `room` for.
    pub fn admit(&mut self, bat: Solution<P, C>, room: usize) {
        if !bat.is_among(&self.bats) {
            let rank = self.bats.partition_point(|other| other.score() < bat.score());
            self.bats.insert(rank, bat);
            self.bats.truncate(room);
        }
    }
}
