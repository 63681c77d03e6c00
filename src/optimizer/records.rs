//! Telling whether a population still improves.

use super::Solution;
use crate::{Cost, Point};

/// The best of the generations' leaders, and of their members at some lower rank.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Records<Found> {
    records: Option<(Found, Found)>,
    /// The generations since either improved.
    pub idle: u32,
}

impl<Found> Default for Records<Found> {
    fn default() -> Self {
        Self { records: None, idle: 0 }
    }
}

impl<P: ?Sized + Point, C: Cost> Records<Solution<P, C>> {
    pub fn best(&self) -> Option<&Solution<P, C>> {
        self.records.as_ref().map(|(best, _)| best)
    }

    /// Notes a generation, and returns the best point of all.
    pub fn note(&mut self, leader: &Solution<P, C>, follower: &Solution<P, C>) -> &Solution<P, C> {
        let (best, best_follower) =
            self.records.get_or_insert_with(|| (leader.clone(), follower.clone()));
        self.idle += 1;
        if leader.score() < best.score() {
            *best = leader.clone();
            self.idle = 0;
        }
        if follower.score() < best_follower.score() {
            *best_follower = follower.clone();
            self.idle = 0;
        }
        best
    }
}
