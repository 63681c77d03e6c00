//! Finding the scale of each hard rule.

use crate::Rng;
use crate::model::engine::{Engine, Nodes};
use crate::model::number::HARD;
use crate::model::{ModelSpace, Number};

/// The random moves that are tried to find the units of the rules.
const PROBES: usize = 4_000;

/// A small model gets only this many for each variable.
const PROBES_PER_VARIABLE: usize = 16;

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
