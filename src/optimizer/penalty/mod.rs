//! Weighing a violation against the value, in a walk.

mod mean;
mod weights;

use std::cmp::Ordering;

use mean::{GeometricMean, is_real_change};
use weights::Weights;

use crate::{Cost, Gap, Score};

/// The bounds on the price, as multiples of the *exchange rate*: the usual change in value for a change
/// in violation. Without bounds the price would drift out of reach while it made no difference.
const LEAST_PRICE: f64 = 0.17;
const HIGHEST_PRICE: f64 = 1e4;

/// The exchange rate is known after so many moves that change both.
const MOVES_TO_LEARN: f64 = 20.0;

/// The share by which the price falls at a feasible step, at first and at last.
const FIRST_FALL: f64 = 0.02;
const LAST_FALL: f64 = 0.001;

/// How soon the first of those gives way to the last.
const SETTLING: f64 = 0.1;

/// The price's rise at an infeasible step, as a share of that fall.
const RISE: f64 = 0.01;

/// How that share grows as the walk stays infeasible.
const RISE_GROWTH: f64 = 0.06;

/// The price of a violation, in units of the value. It falls while the walk is feasible and rises
/// while it is not, so that the walk works along the boundary, and crosses it now and then.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Penalty {
    stage: Stage,
    price: f64,
    exchange_rate: GeometricMean,
    /// The share by which the price falls at a feasible step.
    fall: f64,
    /// How long the walk has been infeasible: the sum of the falls that it has missed.
    away: f64,
    /// They make one violation of several constraints.
    weights: Weights,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
enum Stage {
    /// The exchange rate is not known yet, so the violation comes first.
    #[default]
    Learning,
    /// The violation has a price, though the walk has never been feasible.
    Approaching,
    /// No price has led to a feasible point, so the violation comes first until there is one.
    Repairing,
    /// The violation has a price, and the walk has been feasible.
    Trading,
}

impl Penalty {
    /// How `score` stands to `other`, and how far apart they are.
    #[inline(always)]
    pub fn compare<C: Cost>(&mut self, score: &Score<C>, other: &Score<C>) -> (Ordering, Gap) {
        let (order, gap) = score.compare(other);
        // Several constraints may change though their sum does not.
        if (gap.level + 1 < C::LEVELS || C::CONSTRAINTS > 1)
            && let Some((new, old)) = score.cost().zip(other.cost())
            && let Some((loss, level)) = self.loss(new, old, score)
        {
            return (loss.total_cmp(&0.0), Gap::new(loss.abs()).after(level));
        }
        (order, gap)
    }

    /// What is lost on going from `old` to `new`, the cost of `score`, and at which level of the cost.
    /// It is `None` if the costs' own order is to decide.
    #[inline]
    fn loss<C: Cost>(&mut self, new: &C, old: &C, score: &Score<C>) -> Option<(f64, usize)> {
        let mut weighted = None;
        if C::CONSTRAINTS > 1 {
            let rise = self.weights.rise(new, old);
            weighted = Some(rise.is_normal().then_some(rise)?);
        }
        if let Some([plain, value]) = new.trade_off(old, score.direction()) {
            let violation = weighted.unwrap_or(plain);
            if is_real_change(value, old.plot_value()) {
                self.learn(value / violation);
            }
            let loss = self.price * violation + value;
            if matches!(self.stage, Stage::Approaching | Stage::Trading) && loss.is_finite() {
                return Some((loss, C::LEVELS - 1));
            }
        }
        Some((weighted?, 0))
    }

    /// Notes what a move has paid in value for each unit of violation, and keeps the price within bounds.
    fn learn(&mut self, rate: f64) {
        self.exchange_rate.note(rate);
        if self.stage == Stage::Learning && self.exchange_rate.count >= MOVES_TO_LEARN {
            self.begin(Stage::Approaching);
        }
        let usual = self.exchange_rate.get();
        let highest = (HIGHEST_PRICE * usual).min(f64::MAX);
        if self.stage == Stage::Approaching && self.price > highest {
            self.stage = Stage::Repairing;
        }
        self.price = self.price.max(LEAST_PRICE * usual).min(highest);
    }

    /// Enters a `stage` with a price, which starts at the exchange rate.
    fn begin(&mut self, stage: Stage) {
        self.stage = stage;
        self.price = self.exchange_rate.get();
        self.fall = FIRST_FALL;
    }

    /// Notes that the walk stands at `current` for one step.
    #[inline]
    pub fn note<C: Cost>(&mut self, current: &Score<C>) {
        if C::LEVELS == 1 {
            return;
        }
        match current.cost() {
            Some(cost) if cost.is_feasible() => self.note_feasible(),
            cost => {
                if C::CONSTRAINTS > 1
                    && let Some(cost) = cost
                {
                    self.weights.note(cost);
                }
                // It takes longer to meet many constraints at once, and a price that ran away would freeze the walk.
                self.away += self.fall / libm::sqrt(C::CONSTRAINTS.max(1) as f64);
                self.price *= 1.0 + self.fall * (RISE + RISE_GROWTH * self.away).min(1.0);
            }
        }
        if self.fall > LAST_FALL {
            self.fall *= 1.0 - SETTLING * self.fall;
        }
    }

    #[inline]
    fn note_feasible(&mut self) {
        match self.stage {
            Stage::Learning if self.exchange_rate.count == 0.0 => return,
            Stage::Learning | Stage::Repairing => self.begin(Stage::Trading),
            Stage::Approaching | Stage::Trading => self.stage = Stage::Trading,
        }
        self.price = (self.price * (1.0 - self.fall)).max(1e-300);
        self.away = 0.0;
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
