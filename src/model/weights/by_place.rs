//! A weight for each hard place, which rises while the place is broken and otherwise falls.

use crate::model::engine::{Engine, Nodes};
use crate::model::number::HARD;
use crate::model::places::Places;
use crate::model::{ModelSpace, Number};
use crate::objective::Adjustment;

/// At full leniency, the weights of a rule are at rest while this many of its places are broken.
const TOLERATED_PLACES: f64 = 10.0;

/// With more hard rules than this, each tolerates fewer places in proportion. A user may have given one rule
/// a name for each nurse.
const MOST_RULES: f64 = 8.0;

/// No larger share of a rule's places is tolerated.
const LARGEST_TOLERATED_SHARE: f64 = 0.8;

/// A fall in all the weights of a rule takes long, so falls are saved up until their logarithm is this.
const LEAST_FALL: f64 = 0.01;

/// Weights grow by a factor of e only once the engine has done this much work for each broken place. If
/// they outran the search, they would chase violations from place to place and wreck the soft cost.
const WORK_PER_GROWTH: f64 = 3_000.0;

/// The bounds of a weight, as multiples of the first. Past them it could not come back in time.
const LIGHTEST: f64 = 1e-6;
const HEAVIEST: f64 = 1e6;

pub struct ByPlace {
    /// For each rule, the share of its places that are tolerated at full leniency.
    tolerated: Vec<f64>,
    /// For each rule, the logarithm of the fall that has been saved up.
    falls: Vec<f64>,
}

impl ByPlace {
    pub fn new(places: &Places, rules: usize) -> Self {
        let hard_rules = (0..rules).filter(|&rule| places.count_in_rule(rule) > 0).count();
        let for_each_rule = TOLERATED_PLACES * (MOST_RULES / hard_rules as f64).min(1.0);
        let tolerated =
            |rule| (for_each_rule / places.count_in_rule(rule) as f64).min(LARGEST_TOLERATED_SHARE);
        Self { tolerated: (0..rules).map(tolerated).collect(), falls: vec![0.0; rules] }
    }

    /// Makes an adjustment, since the last of which the engine has done so much `work`.
    pub fn adjust<S: ModelSpace, N: Number>(
        &mut self,
        engine: &mut Engine<S, N, impl Nodes<S, N>>,
        point: &S::Point,
        units: &mut [f64],
        Adjustment { growth, leniency, .. }: Adjustment,
        work: u64,
    ) {
        let broken = engine.ledger.broken[HARD].len().max(1);
        let growth = growth.min(work as f64 / (WORK_PER_GROWTH * broken as f64));
        Self::raise_broken(engine, point, units, libm::exp(growth));
        for (fall, tolerated) in self.falls.iter_mut().zip(&self.tolerated) {
            *fall += growth * leniency * tolerated;
        }
        self.lower(engine, units, LEAST_FALL);
    }

    fn raise_broken<S: ModelSpace, N: Number>(
        engine: &mut Engine<S, N, impl Nodes<S, N>>,
        point: &S::Point,
        units: &mut [f64],
        factor: f64,
    ) {
        let places = engine.ledger.places.clone();
        for position in (0..engine.ledger.broken[HARD].len()).rev() {
            let listed = engine.ledger.broken[HARD].get(position);
            let Some(place) = engine.nodes.weighed_at(listed, point) else {
                engine.ledger.broken[HARD].set(listed, false);
                continue;
            };
            let rule = engine.rule_of(place);
            if units[rule] == 0.0 {
                units[rule] = engine.ledger.cost(place).as_();
                for other in places.in_rule(rule) {
                    engine.set_weight(other, 1.0 / units[rule]);
                }
            }
            let weight = engine.ledger.weight(place) * factor;
            engine.set_weight(place, weight.min(HEAVIEST / units[rule]));
        }
    }

    /// Makes each fall that has been saved up, if its logarithm is over the `least`.
    pub fn lower<S: ModelSpace, N: Number>(
        &mut self,
        engine: &mut Engine<S, N, impl Nodes<S, N>>,
        units: &[f64],
        least: f64,
    ) {
        let places = engine.ledger.places.clone();
        for (rule, &unit) in units.iter().enumerate() {
            if self.falls[rule] <= least || unit == 0.0 {
                continue;
            }
            let factor = libm::exp(-std::mem::take(&mut self.falls[rule]));
            for place in places.in_rule(rule) {
                let weight = engine.ledger.weight(place) * factor;
                engine.set_weight(place, weight.max(LIGHTEST / unit));
            }
        }
    }
}
