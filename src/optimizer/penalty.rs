//! Weighing a violation against the value, in a walk.

use std::cmp::Ordering;

use crate::{Cost, Gap, Score};

/// The price at first, at least and at most, as a multiple of the usual change in value for a
/// change in violation. Without bounds it would drift out of reach while it made no difference.
const PRICE: [f64; 3] = [1.5, 0.17, 1e4];
/// The share by which it falls at a feasible step, at first and at last, and how soon that settles.
const FALL: [f64; 2] = [0.02, 0.001];
const SETTLING: f64 = 0.1;
/// Its rise at an infeasible step, as a share of that fall, and how that grows as the walk stays away.
const RISE: f64 = 0.01;
const RISE_GROWTH: f64 = 0.06;

/// The price of a violation, in units of the value. It falls while the walk is feasible and rises
/// while it is not, so that the walk works along the boundary, and crosses it now and then.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Penalty {
    price: f64,
    /// The recent changes in violation and in value.
    changes: [f64; 2],
    /// 0 until the walk has been feasible. Until then the violation comes first, whatever the value.
    fall: f64,
    /// How long the walk has been infeasible: the sum of the falls that it has missed.
    away: f64,
}

impl Penalty {
    /// How `score` stands to `other`, and how far apart they are.
    #[inline(always)]
    pub fn compare<C: Cost>(&mut self, score: &Score<C>, other: &Score<C>) -> (Ordering, Gap) {
        let (order, gap) = score.compare(other);
        if gap.level + 1 < C::LEVELS
            && let Some((new, old)) = score.cost().zip(other.cost())
            && let Some(losses) = new.trade_off(old, score.direction())
            && let Some(loss) = self.loss(losses)
        {
            return (loss.total_cmp(&0.0), Gap::new(loss.abs()).after(C::LEVELS - 1));
        }
        (order, gap)
    }

    /// The net loss of a move that loses this much in violation and in value, if they can be weighed.
    #[inline]
    fn loss(&mut self, [violation, value]: [f64; 2]) -> Option<f64> {
        let [violations, values] = self.changes.map(|sum| 0.99 * sum);
        let changes = [violations + violation.abs(), values + value.abs()];
        if changes.iter().all(|sum| sum.is_finite()) {
            self.changes = changes;
        }
        let ([first, least, most], even) = (PRICE, changes[1] / changes[0]);
        if even.is_normal() {
            let price = if self.fall > 0.0 { self.price } else { first * even };
            self.price = price.max(least * even).min(most * even).min(f64::MAX);
        }
        Some(self.price * violation + value).filter(|loss| self.fall > 0.0 && loss.is_finite())
    }

    /// Notes that the walk stands at `current` for one step.
    #[inline]
    pub fn note<C: Cost>(&mut self, current: &Score<C>) {
        if C::LEVELS == 1 || self.price == 0.0 {
            return;
        }
        if current.cost().is_some_and(C::is_feasible) {
            self.fall = if self.fall > 0.0 { self.fall } else { FALL[0] };
            (self.price, self.away) = ((self.price * (1.0 - self.fall)).max(1e-300), 0.0);
        } else {
            self.away += self.fall;
            self.price *= 1.0 + self.fall * (RISE + RISE_GROWTH * self.away).min(1.0);
        }
        if self.fall > FALL[1] {
            self.fall *= 1.0 - SETTLING * self.fall;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Constrained, Direction};

    #[test]
    fn the_price_comes_back_soon_however_long_it_made_no_difference() {
        let score = |value, by| Score::new(Constrained::new(value, by), Direction::Minimize);
        let (inside, outside) = (score(5.0, 0.0), score(4.0, 1.0));
        let mut penalty = Penalty::default();
        let mut is_worth_crossing_after = |steps, at| {
            let mut step = |_| {
                penalty.note(at);
                penalty.compare(&outside, &inside).0.is_lt()
            };
            (0..steps).map(&mut step).fold(false, |_, last| last)
        };
        assert!(!is_worth_crossing_after(1_000, &outside));
        assert!(is_worth_crossing_after(200_000, &inside));
        assert!(!is_worth_crossing_after(10_000, &outside));
        assert!(!is_worth_crossing_after(200_000, &outside));
        assert!(is_worth_crossing_after(10_000, &inside));
    }
}
