//! What the moves so far say of the cost's shape: its plateaus and its walls.

use crate::space::Feedback;

/// The weight of the latest move in a share.
const RECENCY: f64 = 0.001;

/// A tie earns this share of what a usual change does. In a cruise, all ties together earn at most
/// about the second share of what all changes do, or moves that only tie would crowd out the rest.
const TIE_REWARD: f64 = 0.1;
const TIES_SHARE: f64 = 0.12;

/// On bits, a rise of more than this many usual ones is a wall, such as a penalty.
const WALL: f64 = 10.0;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Terrain {
    /// The shares of recent moves that were novel ties, and novel changes that were accepted.
    pub ties: f64,
    changes: f64,
    /// The share of recent uphill moves that hit a wall.
    walls: f64,
    /// The mean change of a recent accepted move, which is the unit of reward.
    usual_change: f64,
    /// The mean rise of a recent uphill move that hit no wall.
    pub usual_rise: f64,
    /// The moves since the cost last changed.
    pub idle: u64,
}

impl Default for Terrain {
    fn default() -> Self {
        Self { ties: 0.0, changes: 0.1, walls: 0.0, usual_change: 0.0, usual_rise: 0.0, idle: 0 }
    }
}

#[inline]
fn count(share: &mut f64, happened: bool) {
    // The floor keeps a share from fading into subnormal numbers, which are slow.
    *share += RECENCY * (if happened { 1.0 } else { 1e-9 } - *share);
}

impl Terrain {
    #[inline]
    pub fn note_move(&mut self, Feedback { change, accepted }: Feedback, novel: bool) {
        let changed = accepted && change != 0.0;
        count(&mut self.ties, novel && change == 0.0);
        count(&mut self.changes, novel && changed);
        self.idle = if changed { 0 } else { self.idle + 1 };
    }

    /// Off bits, many ordinary moves are far worse than the rest, so only an endless rise is a wall.
    #[inline]
    pub fn note_rise(&mut self, rise: f64, binary: bool) {
        let steep = binary && rise > WALL * self.usual_rise.max(self.usual_change);
        let wall = steep || rise.is_infinite();
        if !wall {
            self.usual_rise += 0.01 * (rise - self.usual_rise);
        }
        count(&mut self.walls, wall);
    }

    /// The reward for an accepted move: how far it takes the cost, up or down.
    #[inline]
    pub fn reward(&mut self, distance: f64, cruising: bool) -> f64 {
        if distance == 0.0 || distance.is_infinite() {
            let share = TIES_SHARE * self.changes / self.ties.max(0.01) + 0.001;
            return if cruising { share.min(TIE_REWARD) } else { TIE_REWARD };
        }
        if self.usual_change == 0.0 {
            self.usual_change = distance;
        }
        let reward = (distance / self.usual_change).min(4.0);
        self.usual_change *= 0.95 + 0.05 * reward;
        reward
    }

    /// By how much to divide the loudness. A bat that can drift across ties has less need to
    /// climb; and one that makes up for the walls that refuse it climbs far too much elsewhere.
    pub fn damping(&self) -> f64 {
        (1.0 + 30.0 * self.ties.min(0.05)) * (1.0 + 15.0 * self.walls)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_a_cruise_a_tie_earns_less_the_more_ties_outnumber_changes() {
        let tie_reward = |ties_per_change: usize| {
            let mut terrain = Terrain::default();
            for turn in 0..20_000 {
                let change = f64::from(turn % (ties_per_change + 1) == 0);
                terrain.note_move(Feedback::new(change, true), true);
            }
            assert_eq!(terrain.reward(0.0, false), TIE_REWARD);
            terrain.reward(0.0, true)
        };
        assert_eq!(tie_reward(1), TIE_REWARD);
        assert!((0.002..0.005).contains(&tie_reward(40)), "{}", tie_reward(40));
    }

    #[test]
    fn walls_are_told_from_slopes_at_any_scale() {
        let damping = |rises: [f64; 3], binary: bool| {
            let mut terrain = Terrain::default();
            terrain.reward(rises[0], true);
            (0..30_000).for_each(|turn| terrain.note_rise(rises[turn % 3], binary));
            terrain.damping().round()
        };
        for scale in [1e-9, 1e9] {
            assert_eq!(damping([1.0, 8.0, 30.0].map(|rise| rise * scale), true), 1.0);
            assert_eq!(damping([1.0, 8.0, 300.0].map(|rise| rise * scale), true), 6.0);
            assert_eq!(damping([1.0, 8.0, 300.0].map(|rise| rise * scale), false), 1.0);
        }
        assert_eq!(damping([1.0, 8.0, f64::INFINITY], false), 6.0);
    }
}
