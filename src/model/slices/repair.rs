//! Looking for a feasible point by weighing up the places that stay broken.
//!
//! This is Morris's breakout method, focused on one broken place at a time as WalkSAT is. Weights
//! rise in small steps and are forgotten, so that they shake the walk without hiding the violation.

use super::SlicePricer;
use super::suggest::Blamed;
use crate::Rng;
use crate::model::Number;
use crate::model::number::HARD;
use crate::model::spaces::SliceSpace;

/// What a place counts more for each time that it could not be mended at a gain.
const INCREMENT: f64 = 0.25;

/// The most variables of a place that are tried, and the most choices for one that is not tabulated.
const MOST_VARIABLES: usize = 8;
const MOST_CHOICES: u64 = 32;

/// After so many places in a row that could only be mended at a loss, the last is mended anyway.
const PATIENCE: usize = 32;

#[derive(Default)]
pub struct Weights {
    /// Each place's increments; empty until a repair begins.
    pub of_place: Vec<u32>,
    /// The place of each increment.
    increments: Vec<u32>,
    /// How many increments are due to be forgotten.
    due: f64,
}

impl<S: SliceSpace, N: Number> SlicePricer<'_, '_, S, N> {
    /// An increment lasts for about as many later ones as `memory` says.
    pub(super) fn write_repair(
        &mut self,
        point: &S::Point,
        memory: u32,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Option<bool> {
        if self.weights.of_place.is_empty() {
            self.weights.of_place = vec![0; self.layout.places];
            self.gains.weighted = vec![0.0; self.layout.tables.gains];
        }
        for patience in (0..PATIENCE).rev() {
            let Some(blamed) = self.pick_broken(HARD, point, rng) else { break };
            let best = self.best_for(blamed, point, step, rng)?;
            if best.is_none_or(|(loss, ..)| loss >= 0.0) {
                self.weigh_up(blamed.weight, memory, rng);
            }
            if let Some((_, variable, choice)) =
                best.filter(|(loss, ..)| *loss <= 0.0 || patience == 0)
            {
                S::choose(variable, choice, step);
                return Some(true);
            }
        }
        // What is broken has no variable that can change.
        self.write_suggestion(point, step, rng)
    }

    /// The move for a place that loses least in weighted violation: the loss, variable and choice.
    #[inline]
    fn best_for(
        &mut self,
        blamed: Blamed,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Option<Option<(f64, usize, i64)>> {
        let (mut best, mut ties) = (None::<(f64, usize, i64)>, 0);
        let mut offer = |loss: f64, variable, choice, rng: &mut Rng| {
            if best.is_none_or(|(least, ..)| loss <= least) {
                ties = if best.is_some_and(|(least, ..)| loss == least) { ties + 1 } else { 1 };
                best = if ties == 1 || rng.below(ties) == 0 {
                    Some((loss, variable, choice))
                } else {
                    best
                };
            }
        };
        let is_clash = blamed.place >= self.layout.totals;
        let is_small = !is_clash && blamed.variables.len() <= MOST_VARIABLES;
        for nth in 0..if is_clash { 2 } else { blamed.variables.len().min(MOST_VARIABLES) } {
            let variable = match is_small {
                true => blamed.variables[nth] as usize,
                false => self.implicate(blamed, nth == 0, point, rng)?,
            };
            if self.layout.is_tabulated(variable) {
                let weighted = |it: &Self, at: usize| {
                    [it.gains.costs[at].0[HARD].as_() + INCREMENT * it.gains.weighted[at], 0.0]
                };
                if let Some((loss, choice)) = self.best_in_row(point, variable, rng, weighted) {
                    offer(loss, variable, choice, rng);
                }
                continue;
            }
            let (low, high) = self.parts.space.choices(variable);
            for nth in 0..=high.abs_diff(low).min(MOST_CHOICES - 1) {
                let choice = match high.abs_diff(low) < MOST_CHOICES {
                    true => {
                        Some(low + nth as i64).filter(|&it| Self::is_change(point, variable, it))
                    }
                    false => self.draw_choice(point, variable, rng),
                };
                let Some(choice) = choice else { continue };
                S::choose(variable, choice, step);
                let (change, mut weighted) = self.weigh(point, step)?;
                if let Some(row) = self.layout.tables.row(variable) {
                    let now = row.at(S::number(point[variable]));
                    weighted += self.gains.weighted[row.at(choice)] - self.gains.weighted[now];
                }
                offer(change.0[HARD].as_() + INCREMENT * weighted, variable, choice, rng);
            }
        }
        Some(best)
    }

    fn weigh_up(&mut self, place: usize, memory: u32, rng: &mut Rng) {
        let Weights { of_place, increments, due } = &mut self.weights;
        of_place[place] += 1;
        increments.push(place as u32);
        self.gains.reweigh(place, 1.0);
        *due += increments.len() as f64 / f64::from(memory.max(2));
        while *due >= 1.0 && !increments.is_empty() {
            let place = increments.swap_remove(rng.below(increments.len())) as usize;
            (of_place[place], *due) = (of_place[place] - 1, *due - 1.0);
            self.gains.reweigh(place, -1.0);
        }
    }
}
