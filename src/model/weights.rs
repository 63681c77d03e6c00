//! A weight for each hard place, which rises while the place is broken and otherwise falls.

use super::engine::{Engine, Nodes};
use super::number::HARD;
use super::{ModelSpace, Number};
use crate::Rng;
use crate::objective::Adjustment;

/// The random moves that are tried to find the units of the rules.
const PROBES: usize = 4_000;

/// A small model gets only this many for each variable.
const PROBES_PER_VARIABLE: usize = 16;

/// At full leniency, the weights of a rule are at rest while this many of its places are broken.
const TOLERATED_PLACES: f64 = 10.0;

/// With more hard rules than this, each tolerates fewer places in proportion. A user may have given one rule
/// a name for each nurse.
const MOST_RULES: f64 = 8.0;

/// No larger share of a rule's places is tolerated.
const LARGEST_TOLERATED_SHARE: f64 = 0.8;

/// A fall in all the weights of a rule takes long, so falls are saved up until their logarithm is this.
const LEAST_FALL: f64 = 0.01;

/// Adjustments are put off until the engine has done this much work for each broken place.
const WORK_PER_RAISE: u64 = 16;

/// Weights grow by a factor of e only once the engine has done this much work for each broken place. If
/// they outran the search, they would chase violations from place to place and wreck the soft cost.
const WORK_PER_GROWTH: f64 = 3_000.0;

/// The bounds of a weight, as multiples of the first. Past them it could not come back in time.
const LIGHTEST: f64 = 1e-6;
const HEAVIEST: f64 = 1e6;

/// The usual change in the cost of one place of each rule, or 0 if none is seen near `point`. Weights are
/// in these units, so that the scale of a hard rule does not matter. At a fault, `step` is the move that met it.
pub fn find_units<S: ModelSpace, N: Number>(
    engine: &mut Engine<S, N, impl Nodes<S, N>>,
    point: &S::Point,
    step: &mut S::Move,
) -> Option<Vec<f64>> {
    let (parts, places) = (engine.parts, engine.ledger.places.clone());
    // The sum of each rule's changes, and their number.
    let mut changes = vec![(0.0, 0.0); parts.rules.len()];
    let mut note = |rule: usize, change: f64| {
        changes[rule] = (changes[rule].0 + change, changes[rule].1 + 1.0);
    };
    let mut needs_probes = false;
    for rule in 0..parts.rules.len() {
        for place in places.in_rule(rule) {
            match engine.nodes.unit(place) {
                Some(unit) => note(rule, unit),
                None => needs_probes = true,
            }
        }
    }
    let probes =
        if needs_probes { PROBES.min(PROBES_PER_VARIABLE * parts.space.size()) } else { 0 };
    let rng = &mut Rng::new(0);
    for _ in 0..probes {
        parts.space.draw_move(point, step, rng);
        engine.inspect(point, step, |ledger| {
            for entry in ledger.trail().iter().filter(|entry| entry.level == HARD) {
                let place = entry.place as usize;
                let rule = parts.all[places.owner(place)].rule;
                note(rule as usize, f64::abs(ledger.cost(place).as_() - entry.old.as_()));
            }
        })?;
    }
    Some(changes.into_iter().map(|(sum, count)| sum / f64::max(count, 1.0)).collect())
}

/// Adapts the weights of one walk.
pub struct Weights {
    /// See [`find_units`]. A rule whose unit is not known has no weight until it is found broken.
    pub units: Vec<f64>,
    /// For each rule, the share of its places that are tolerated at full leniency.
    tolerated: Vec<f64>,
    /// For each rule, the logarithm of the fall that has been saved up.
    falls: Vec<f64>,
    /// The adjustments that have been put off, as one.
    due: Adjustment,
    /// The engine's work at the last adjustment.
    adjusted_at: u64,
}

impl Weights {
    /// Gives the `engine` the `saved` weights, or else the first ones.
    pub fn new<S: ModelSpace, N: Number>(
        engine: &mut Engine<S, N, impl Nodes<S, N>>,
        units: Vec<f64>,
        saved: &[f64],
    ) -> Self {
        let places = engine.ledger.places.clone();
        // A search that makes more tables as it goes numbers its places anew.
        let is_saved = saved.len() == places.count;
        let rules = engine.parts.rules.len();
        let hard_rules = (0..rules).filter(|&rule| places.count_in_rule(rule) > 0).count();
        let for_each_rule = TOLERATED_PLACES * (MOST_RULES / hard_rules as f64).min(1.0);
        let mut tolerated = Vec::with_capacity(units.len());
        for (rule, &unit) in units.iter().enumerate() {
            let first = if unit > 0.0 { 1.0 / unit } else { 0.0 };
            for place in places.in_rule(rule) {
                engine.set_weight(place, if is_saved { saved[place] } else { first });
            }
            let count = places.count_in_rule(rule);
            tolerated.push((for_each_rule / count as f64).min(LARGEST_TOLERATED_SHARE));
        }
        let falls = vec![0.0; units.len()];
        Self {
            units,
            tolerated,
            falls,
            due: Adjustment::default(),
            adjusted_at: engine.ledger.work,
        }
    }

    pub fn adjust<S: ModelSpace, N: Number>(
        &mut self,
        engine: &mut Engine<S, N, impl Nodes<S, N>>,
        point: &S::Point,
        adjustment: Adjustment,
    ) {
        self.due = Adjustment { growth: self.due.growth + adjustment.growth, ..adjustment };
        // While very many places are broken, raising them all often would take most of the time.
        let broken = engine.ledger.broken[HARD].len() as u64;
        let work = engine.ledger.work - self.adjusted_at;
        if work < WORK_PER_RAISE * broken {
            return;
        }
        self.adjusted_at = engine.ledger.work;
        let Adjustment { growth, leniency, .. } = std::mem::take(&mut self.due);
        let growth = growth.min(work as f64 / (WORK_PER_GROWTH * broken.max(1) as f64));
        self.raise_broken(engine, point, libm::exp(growth));
        for (fall, tolerated) in self.falls.iter_mut().zip(&self.tolerated) {
            *fall += growth * leniency * tolerated;
        }
        self.lower(engine, LEAST_FALL);
    }

    fn raise_broken<S: ModelSpace, N: Number>(
        &mut self,
        engine: &mut Engine<S, N, impl Nodes<S, N>>,
        point: &S::Point,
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
            if self.units[rule] == 0.0 {
                self.units[rule] = engine.ledger.cost(place).as_();
                for other in places.in_rule(rule) {
                    engine.set_weight(other, 1.0 / self.units[rule]);
                }
            }
            let weight = engine.ledger.weight(place) * factor;
            engine.set_weight(place, weight.min(HEAVIEST / self.units[rule]));
        }
    }

    /// Makes each fall that has been saved up, if its logarithm is over the `least`.
    pub fn lower<S: ModelSpace, N: Number>(
        &mut self,
        engine: &mut Engine<S, N, impl Nodes<S, N>>,
        least: f64,
    ) {
        let places = engine.ledger.places.clone();
        for rule in 0..self.units.len() {
            if self.falls[rule] <= least || self.units[rule] == 0.0 {
                continue;
            }
            let factor = libm::exp(-std::mem::take(&mut self.falls[rule]));
            for place in places.in_rule(rule) {
                let weight = engine.ledger.weight(place) * factor;
                engine.set_weight(place, weight.max(LIGHTEST / self.units[rule]));
            }
        }
    }
}
