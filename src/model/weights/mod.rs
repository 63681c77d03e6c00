//! The weights of hard places, and when they are adjusted.

mod by_place;
mod by_rule;
mod units;

pub use units::find_units;

use super::engine::{Engine, Nodes};
use super::number::HARD;
use super::{ModelSpace, Number};
use crate::objective::{Adjustment, Learnt};
use by_place::ByPlace;
use by_rule::ByRule;

/// Adjustments are put off until the engine has done this much work for each place that they change.
const WORK_PER_PLACE: u64 = 16;

enum Policy {
    ByPlace(ByPlace),
    ByRule(ByRule),
}

/// Adapts the weights of one walk.
pub struct Weights {
    /// See [`find_units`]. A rule whose unit is not known has no weight until it is found broken.
    units: Vec<f64>,
    policy: Policy,
    /// The adjustments that have been put off, as one.
    due: Adjustment,
    /// The engine's work at the last adjustment.
    adjusted_at: u64,
}

impl Weights {
    /// Gives the `engine` the weights that have been `learnt`, or else the first ones. The units must be known.
    pub fn new<S: ModelSpace, N: Number>(
        engine: &mut Engine<S, N, impl Nodes<S, N>>,
        Learnt { units, weights, mut droughts, .. }: Learnt,
        has_routes: bool,
    ) -> Self {
        let places = engine.ledger.places.clone();
        // A search that makes more tables as it goes numbers its places anew.
        let is_saved = weights.len() == places.count;
        for (rule, &unit) in units.iter().enumerate() {
            let first = if unit > 0.0 { 1.0 / unit } else { 0.0 };
            for place in places.in_rule(rule) {
                engine.set_weight(place, if is_saved { weights[place] } else { first });
            }
        }
        let policy = if has_routes {
            droughts.resize(units.len(), 0.0);
            Policy::ByRule(ByRule { droughts })
        } else {
            Policy::ByPlace(ByPlace::new(&places, units.len()))
        };
        Self { units, policy, due: Adjustment::default(), adjusted_at: engine.ledger.work }
    }

    pub fn adjust<S: ModelSpace, N: Number>(
        &mut self,
        engine: &mut Engine<S, N, impl Nodes<S, N>>,
        point: &S::Point,
        adjustment: Adjustment,
    ) {
        self.due = Adjustment { growth: self.due.growth + adjustment.growth, ..adjustment };
        // With very many places, changing their weights often would take most of the time.
        let places = match self.policy {
            Policy::ByPlace(_) => engine.ledger.broken[HARD].len(),
            Policy::ByRule(_) => engine.ledger.places.count,
        };
        let work = engine.ledger.work - self.adjusted_at;
        if work < WORK_PER_PLACE * places as u64 {
            return;
        }
        self.adjusted_at = engine.ledger.work;
        let due = std::mem::take(&mut self.due);
        match &mut self.policy {
            Policy::ByPlace(policy) => policy.adjust(engine, point, &mut self.units, due, work),
            Policy::ByRule(policy) => policy.adjust(engine, &mut self.units, due),
        }
    }

    /// What the next walk is to know of the weights.
    pub fn into_learnt<S: ModelSpace, N: Number>(
        self,
        engine: &mut Engine<S, N, impl Nodes<S, N>>,
    ) -> Learnt {
        let droughts = match self.policy {
            Policy::ByPlace(mut policy) => {
                policy.lower(engine, &self.units, 0.0);
                Vec::new()
            }
            Policy::ByRule(policy) => policy.droughts,
        };
        Learnt {
            units: self.units,
            weights: engine.ledger.weights().to_vec(),
            droughts,
            ..Learnt::default()
        }
    }
}
