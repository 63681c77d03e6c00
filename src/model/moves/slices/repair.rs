//! Seeking a feasible point by weighing up the places that stay broken.
//!
//! This is Morris's breakout method, focused on one broken place at a time as WalkSAT is. Weights
//! rise in small steps and are forgotten, so that they shake the walk without hiding the violation.

use super::Writer;
use super::best::Best;
use super::suggest::visit_row;
use super::suspects::{draw_choice, is_change};
use crate::Rng;
use crate::model::Number;
use crate::model::engine::Trial;
use crate::model::engine::slices::{Blamed, SliceEngine, Spot};
use crate::model::moves::{Halted, Written};
use crate::model::number::HARD;
use crate::model::spaces::SliceSpace;
use crate::model::weights::find_units;
use crate::objective::Steering;

/// What a place counts more for each time that it could not be fixed at a gain.
const INCREMENT: f64 = 0.25;

/// The most variables that are tried for a broken place.
const MOST_VARIABLES: usize = 16;

/// The most choices for one that is not tabulated.
const MOST_CHOICES: u64 = 32;

/// No further variable is tried after so many such choices.
const MOST_TRIALS: u64 = 256;

/// After so many places in a row that could only be fixed at a loss, the last is fixed anyway.
const PATIENCE: usize = 32;

/// A move is judged by its violation plus its penalty. So the engine's weight of a place is what it counts
/// for less 1, and most weights are 0, which spares the tables some work.
pub struct Breakout {
    /// For each rule, what brings its costs to the scale of the rule with the most places.
    scales: Vec<f64>,
    /// Whether all of those are 1.
    is_uniform: bool,
    /// The place of each increment.
    increments: Vec<u32>,
    /// How many increments are due to be forgotten.
    due: f64,
}

impl Breakout {
    fn new<S: SliceSpace, N: Number>(engine: &mut SliceEngine<S, N>, units: &[f64]) -> Self {
        let places = engine.ledger.places.clone();
        let known = (0..units.len()).filter(|&rule| units[rule] > 0.0);
        let main = known.max_by_key(|&rule| places.count_in_rule(rule));
        let scale =
            |&unit: &f64| main.filter(|_| unit > 0.0).map_or(1.0, |main| units[main] / unit);
        let scales = Vec::from_iter(units.iter().map(scale));
        for (rule, scale) in scales.iter().enumerate().filter(|it| *it.1 != 1.0) {
            for place in places.in_rule(rule) {
                engine.set_weight(place, scale - 1.0);
            }
        }
        let is_uniform = scales.iter().all(|&scale| scale == 1.0);
        Self { scales, is_uniform, increments: Vec::new(), due: 0.0 }
    }

    /// Gives a `place` an increment, which lasts for about as many later ones as `memory` says.
    fn weigh_up<S: SliceSpace, N: Number>(
        &mut self,
        engine: &mut SliceEngine<S, N>,
        place: usize,
        memory: u32,
        rng: &mut Rng,
    ) {
        let mut add = |place: usize, increment: f64| {
            let scale = if self.is_uniform { 1.0 } else { self.scales[engine.rule_of(place)] };
            engine.set_weight(place, engine.ledger.weight(place) + increment * scale);
        };
        add(place, INCREMENT);
        self.increments.push(place as u32);
        self.due += self.increments.len() as f64 / f64::from(memory.max(2));
        while self.due >= 1.0 && !self.increments.is_empty() {
            add(self.increments.swap_remove(rng.below(self.increments.len())) as usize, -INCREMENT);
            self.due -= 1.0;
        }
    }
}

/// A variable and a choice for it.
type Candidate = (usize, i64);

impl<'m, S: SliceSpace, N: Number> Writer<'_, 'm, '_, S, N> {
    /// Writes the next move of a repair, unless nothing that is broken can change.
    pub(super) fn repair(&mut self, memory: u32, steering: &Steering) -> Written {
        if self.moves.breakout.is_none() {
            self.begin_repair(steering)?;
        }
        for patience in (0..PATIENCE).rev() {
            let Some(blamed) = self.engine.pick_broken(HARD, self.point, self.rng) else { break };
            let mut best = Best::default();
            let trials = self.offer_fixes(blamed, &mut best)?;
            steering.trials.set(steering.trials.get() + trials);
            if best.rank[0] >= 0.0
                && let Some(breakout) = &mut self.moves.breakout
            {
                breakout.weigh_up(self.engine, blamed.weighed_at, memory, self.rng);
            }
            if let Some((variable, choice)) =
                best.item.filter(|_| best.rank[0] <= 0.0 || patience == 0)
            {
                S::choose(variable, choice, self.step);
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[cold]
    fn begin_repair(&mut self, steering: &Steering) -> Result<(), Halted> {
        let mut learnt = steering.learnt.take();
        if learnt.units.len() != self.engine.parts.rules.len() {
            learnt.units = find_units(self.engine, self.point, self.step).ok_or(Halted::ByRule)?;
        }
        self.moves.breakout = Some(Breakout::new(self.engine, &learnt.units));
        steering.learnt.set(learnt);
        Ok(())
    }

    /// Offers the choices for some variables of a broken place, and says how many it had to price.
    fn offer_fixes(
        &mut self,
        blamed: Blamed<'m>,
        best: &mut Best<Candidate>,
    ) -> Result<u64, Halted> {
        let slots = blamed.variables.len();
        let (count, takes_all) = match blamed.spot {
            Spot::Clash(..) => (2, false),
            _ => (slots.min(MOST_VARIABLES), slots <= MOST_VARIABLES),
        };
        let mut trials = 0;
        for nth in 0..count {
            let variable = match takes_all {
                true => Some(blamed.variables[nth] as usize),
                false => self.implicate(blamed, nth == 0).map(|suspect| suspect.variable),
            };
            if let Some(variable) = variable.filter(|_| trials < MOST_TRIALS) {
                trials += self.offer_choices(variable, best)?;
            }
        }
        Ok(trials)
    }

    /// Offers the choices for `variable`, and says how many it had to price.
    fn offer_choices(
        &mut self,
        variable: usize,
        best: &mut Best<Candidate>,
    ) -> Result<u64, Halted> {
        let rank = |trial: Trial<N>| [trial.change.0[HARD].as_() + trial.penalty, 0.0];
        if !self.engine.nodes.has_closures || self.layout().is_tabulated(variable) {
            let rng = &mut *self.rng;
            visit_row(self.engine, self.point, variable, |choice, trial| {
                best.offer(rank(trial), (variable, choice), rng);
            });
            return Ok(0);
        }
        let last = self.layout().domains.of(variable).last_rank();
        let count = last.min(MOST_CHOICES - 1) + 1;
        for nth in 0..count {
            let choice = if last < MOST_CHOICES {
                let choice = self.layout().domains.of(variable).nth(nth);
                is_change::<S>(self.point, variable, choice).then_some(choice)
            } else {
                draw_choice(self.engine, self.point, variable, self.rng)
            };
            if let Some(choice) = choice {
                let trial = self.try_choice(variable, choice)?;
                best.offer(rank(trial), (variable, choice), self.rng);
            }
        }
        Ok(count)
    }
}
