//! The weights of a model that has routes. Each hard rule has one *level* for all its places, at which it is
//! broken a part of the time.
//!
//! If each list had a weight of its own, every item would end up in the list with the lightest. A place only gets a
//! *boost* over the level while its rule is stuck, so that the violation is made to move elsewhere.

use crate::model::engine::{Engine, Nodes};
use crate::model::number::HARD;
use crate::model::{ModelSpace, Number};
use crate::objective::Adjustment;

/// The most growth of one adjustment. A short run would otherwise swing from one extreme to the other.
const MOST_GROWTH: f64 = 0.2;

/// A level is at rest while so many places are broken on average. A large violation counts as several.
const TOLERATED_PLACES: f64 = 0.3;

/// The logarithm of a level changes by this share of the growth for each place too many, up to so many.
const LEVEL_PACE: f64 = 0.25;
const MOST_COUNTED: f64 = 3.5;

/// A usual violation costs at least so many temperatures.
const LEAST_TEMPERATURES: f64 = 5.0;

/// A level is at most this multiple of the first. It may have to outweigh a huge cost for each vehicle.
const HEAVIEST: f64 = 1e12;

/// A rule is stuck if it has not been seen to hold for this much growth.
const STUCK_AFTER: f64 = 2.0;

/// The shares of the growth by which the logarithm of a boost changes: while its rule is stuck and its place is
/// broken, while only other places are, and otherwise.
const BOOST_PACE: f64 = 1.5;
const STUCK_DECAY: f64 = -0.05;
const DECAY: f64 = -1.0;

const LARGEST_BOOST: f64 = 30.0;

pub struct ByRule {
    /// See [`Learnt::droughts`](crate::objective::Learnt::droughts).
    pub droughts: Vec<f64>,
}

impl ByRule {
    pub fn adjust<S: ModelSpace, N: Number>(
        &mut self,
        engine: &mut Engine<S, N, impl Nodes<S, N>>,
        units: &mut [f64],
        Adjustment { growth, temperature, price, .. }: Adjustment,
    ) {
        let (places, growth) = (engine.ledger.places.clone(), growth.min(MOST_GROWTH));
        let [boosted, waiting, relaxed] =
            [BOOST_PACE, STUCK_DECAY, DECAY].map(|pace| libm::exp(pace * growth));
        for (rule, broken) in count_broken(engine, units).into_iter().enumerate() {
            let unit = units[rule];
            if unit == 0.0 {
                continue;
            }
            self.droughts[rule] = if broken > 0.0 { self.droughts[rule] + growth } else { 0.0 };
            let is_stuck = self.droughts[rule] > STUCK_AFTER;
            let lightest =
                places.in_rule(rule).map(|place| engine.ledger.weight(place)).reduce(f64::min);
            let old = lightest.filter(|&weight| weight > 0.0).unwrap_or(1.0 / unit);
            let change =
                libm::exp(LEVEL_PACE * growth * (broken.min(MOST_COUNTED) - TOLERATED_PLACES));
            let level = (old * change)
                .max(LEAST_TEMPERATURES * temperature / price / unit)
                .min(HEAVIEST / unit);
            for place in places.in_rule(rule) {
                let factor = match engine.ledger.cost(place) > N::zero() {
                    _ if !is_stuck => relaxed,
                    true => boosted,
                    false => waiting,
                };
                let boost = factor * engine.ledger.weight(place) / old;
                engine.set_weight(place, level * boost.clamp(1.0, LARGEST_BOOST));
            }
        }
    }
}

/// How many places of each rule are broken. A rule whose unit is not known gets that of its first violation.
fn count_broken<S: ModelSpace, N: Number>(
    engine: &Engine<S, N, impl Nodes<S, N>>,
    units: &mut [f64],
) -> Vec<f64> {
    let (broken, mut counts) = (&engine.ledger.broken[HARD], vec![0.0; units.len()]);
    for place in (0..broken.len()).map(|position| broken.get(position)) {
        let (rule, cost) = (engine.rule_of(place), engine.ledger.cost(place).as_());
        if units[rule] == 0.0 {
            units[rule] = cost;
        }
        counts[rule] += f64::max(1.0, cost / units[rule]);
    }
    counts
}
