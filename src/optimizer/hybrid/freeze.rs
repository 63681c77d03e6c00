//! Noticing that an annealing run has frozen, so that the rest of the budget can go to another.

use crate::{Cost, Score};

/// A change counts if it is above this share of the way from the colony's mark to the run's best score.
const SLIGHT_CHANGE: f64 = 0.03;

/// A run is frozen after this share of its length with no gain that counts.
const IDLE_SHARE: f64 = 0.15;

/// Watches the best score of each stretch of a run. A run that is too hot has no gains either, but it
/// seldom comes back to its best score, and a frozen one mostly does.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct FreezeWatch<C> {
    /// The score at the last gain that counted.
    level: Score<C>,
    /// The stage of cooling at that gain.
    pub stage: f64,
    /// The evaluations since then.
    idle: u64,
    /// Those of them in stretches that came back to that level.
    idle_at_level: u64,
}

impl<C: Cost> FreezeWatch<C> {
    /// Begins to watch at this `level`, which a run has at this `stage`.
    pub fn new(level: Score<C>, stage: f64) -> Self {
        Self { level, stage, idle: 0, idle_at_level: 0 }
    }

    /// Notes a stretch of so many `steps` with this `best` score, at the given `stage`. While a run
    /// `is_leaving` its start, a worse level counts as a new one too.
    pub fn note(
        &mut self,
        best: &Score<C>,
        steps: u64,
        stage: f64,
        mark: Option<&Score<C>>,
        is_leaving: bool,
    ) {
        let is_last_level = |level: usize| level + 1 == C::LEVELS;
        let range = mark.map(|mark| mark.gap(&self.level)).filter(|gap| is_last_level(gap.level));
        let change = best.gap(&self.level);
        let is_at_level = is_last_level(change.level)
            && change.size <= range.map_or(0.0, |range| SLIGHT_CHANGE * range.size);
        if !is_at_level && (is_leaving || *best < self.level) {
            *self = Self::new(best.clone(), stage);
            return;
        }
        self.idle += steps;
        if is_at_level {
            self.idle_at_level += steps;
        }
    }

    /// Whether a run of this `length` is frozen while enough is `left` of it for another. It must have had
    /// the time to try all the `moves` that lead from a point.
    pub fn is_frozen_early(&self, length: u64, left: u64, moves: u64) -> bool {
        let patience = ((IDLE_SHARE * length as f64) as u64).max(moves);
        self.idle > patience && left / 2 > patience && self.idle_at_level >= self.idle / 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Direction;

    /// Whether a run that began at 100, below a mark of 200, is frozen after stretches with these costs.
    fn freezes(costs: &[f64]) -> bool {
        let score = |cost| Score::new(cost, Direction::Minimize);
        let mut watch = FreezeWatch::new(score(100.0), 0.0);
        for &cost in costs {
            watch.note(&score(cost), 1_000, 0.5, Some(&score(200.0)), false);
        }
        watch.is_frozen_early(20_000, 10_000, 100)
    }

    #[test]
    fn only_a_run_that_stays_at_its_level_is_frozen() {
        assert!(freezes(&[100.0, 101.0, 99.0, 98.0]));
        assert!(!freezes(&[100.0, 100.0]));
        assert!(!freezes(&[130.0, 120.0, 100.0, 125.0]));
        assert!(!freezes(&[100.0, 100.0, 100.0, 90.0, 90.0]));
    }
}
